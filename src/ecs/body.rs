//! The plugin's copy of one collider, and the exact test between two.

use bevy::prelude::*;

use super::{Collider, CollisionLayers, Dimension};
use crate::geometry::tree::Item;
use crate::geometry::{Aabb, Contact, Hit, Placed, Pose, Shape, Unit, Vector};

pub(super) struct Body<V: Vector> {
    pub pose: Pose<V>,
    pub shape: Shape<V>,
    pub entity: Entity,
    pub layers: CollisionLayers,
    /// How far a swept body has come since the last step.
    pub motion: V,
    pub swept: bool,
    /// It is on the list of those whose motion must be forgotten.
    pub in_flight: bool,
    upright: bool,
    /// Its collider has no shape, so `shape` is a stand-in.
    inert: bool,
    /// It has been reported as invalid.
    pub reported: bool,
}

impl<V: Dimension> Body<V> {
    /// A body that is inert until it is given a shape and a pose.
    pub fn new(entity: Entity) -> Self {
        Self {
            pose: Pose::default(),
            shape: Shape::POINT,
            entity,
            layers: CollisionLayers::default(),
            motion: V::ZERO,
            swept: false,
            in_flight: false,
            upright: false,
            inert: true,
            reported: false,
        }
    }

    /// Copies all but the pose.
    pub fn describe(
        &mut self,
        collider: &Collider<V>,
        layers: Option<&CollisionLayers>,
        swept: bool,
    ) {
        self.inert = collider.shape().map(|shape| self.shape = shape.clone()).is_err();
        (self.layers, self.swept, self.upright) =
            (layers.copied().unwrap_or_default(), swept, collider.is_upright());
    }

    /// Takes a new pose, and says whether it differs.
    #[inline(always)]
    pub fn move_to(&mut self, pose: Pose<V>) -> bool {
        let old = std::mem::replace(&mut self.pose, pose);
        if self.upright {
            self.pose = self.pose.upright();
        }
        if self.swept && old.is_valid() && self.pose.is_valid() {
            self.motion = self.motion + (self.pose.translation() - old.translation());
        }
        old != self.pose
    }

    pub fn teleport(&mut self, pose: Pose<V>) {
        self.move_to(pose);
        self.motion = V::ZERO;
    }

    /// What the broad phase knows of it.
    #[inline(always)]
    pub fn item(&self) -> Item<V> {
        Item { bounds: self.bounds(), groups: self.layers.groups() }
    }

    #[inline(always)]
    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        !self.inert & self.pose.is_valid()
    }

    /// A box round everywhere it has been since the last step.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb<V> {
        let bounds = self.placed().padded_bounds();
        if self.swept { bounds.union(&bounds.shifted(-self.motion)) } else { bounds }
    }

    /// A test with no branches, by layers and spheres: whether the two may meet, and whether they must.
    #[inline(always)]
    pub fn glance(&self, other: &Self) -> [bool; 2] {
        let (wanted, [may, must]) = (
            self.layers.interacts_with(other.layers),
            self.placed().spheres_overlap(other.placed()),
        );
        [wanted & (may | self.swept | other.swept), wanted & must]
    }

    /// Whether the two overlap now or met on the way. Moving out of a `known` overlap is not meeting.
    #[inline(always)]
    pub fn meets(&self, other: &Self, known: impl FnOnce() -> bool) -> bool {
        let overlap = self.placed().overlaps(other.placed());
        if self.swept | other.swept {
            overlap || self.impact(other).is_some_and(|hit| hit.distance > 0.0 || !known())
        } else {
            overlap
        }
    }

    pub fn contact(&self, other: &Self) -> Option<Contact<V>> {
        let impact = self.impact(other);
        let at_impact =
            impact.map(|hit| Contact { normal: -hit.normal, depth: 0.0, point: hit.point });
        match impact {
            Some(hit) if hit.distance > 0.0 => at_impact,
            _ => self.placed().contact(other.placed()).or(at_impact),
        }
    }

    /// Where the two first touched along their paths.
    #[inline(never)]
    fn impact(&self, other: &Self) -> Option<Hit<V>> {
        let motion = self.motion - other.motion;
        let (direction, length) = (Unit::new(motion)?, motion.length());
        let (start, other_start) =
            (self.pose.shifted(-self.motion), other.pose.shifted(-other.motion));
        let hit =
            self.shape.at(&start).cast_shape(direction, length, other.shape.at(&other_start))?;
        let share = if hit.distance > 0.0 { hit.distance / length } else { 0.0 };
        Some(Hit { point: hit.point + other.motion * share, ..hit })
    }
}
