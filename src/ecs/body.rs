//! The plugin's copy of one collider, and the exact test between two.

use bevy::prelude::*;

use super::CollisionLayers;
use crate::geometry::{Aabb, Contact, Hit, Placed, Pose, Shape, Unit, Vector};

pub(super) struct Body<V: Vector> {
    pub pose: Pose<V>,
    pub shape: Shape<V>,
    pub entity: Entity,
    pub layers: CollisionLayers,
    /// How far a swept body has come since the last step.
    pub motion: V,
    pub swept: bool,
    pub upright: bool,
    /// Its collider has no shape, so `shape` is a stand-in.
    pub inert: bool,
    /// It has been reported as invalid.
    pub reported: bool,
}

impl<V: Vector> Body<V> {
    /// A body that is inert until it is given a shape and a pose.
    pub fn new(entity: Entity) -> Self {
        Self {
            pose: Pose::default(),
            shape: Shape::POINT,
            entity,
            layers: CollisionLayers::default(),
            motion: V::ZERO,
            swept: false,
            upright: false,
            inert: true,
            reported: false,
        }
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

    /// Whether the two overlap now or met on the way. Moving out of a `known` overlap is not meeting.
    #[inline(always)]
    pub fn meets(&self, other: &Self, known: impl FnOnce() -> bool) -> bool {
        self.placed().overlaps(other.placed())
            | ((self.swept | other.swept)
                && self.impact(other).is_some_and(|hit| hit.distance > 0.0 || !known()))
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
