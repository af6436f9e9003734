//! The plugin's copy of one collider, and the exact test between two.

use bevy::prelude::*;

use super::{Collider, CollisionLayers, Dimension};
use crate::geometry::tree::Item;
use crate::geometry::{Contact, Hit, Placed, Pose, Shape, Unit, Vector};

pub(super) struct Body<V: Vector> {
    pub pose: Pose<V>,
    pub shape: Shape<V>,
    pub entity: Entity,
    pub layers: CollisionLayers,
    /// Only for a swept body.
    pub flight: Option<Box<Flight<V>>>,
    /// The number of the first step to see it.
    pub first_step: u32,
    upright: bool,
    /// Its collider has no shape, so `shape` is a stand-in.
    inert: bool,
    /// It has been reported as invalid.
    pub reported: bool,
}

pub(super) struct Flight<V> {
    /// How far it has come since the last step.
    pub untested: V,
    /// How far it came in the last step, which ended where the untested part begins.
    pub path: V,
    /// It is on the space's list of flights.
    pub is_listed: bool,
}

/// Where two bodies first touched on their paths.
struct Impact<V> {
    /// How far through the step, from 0 to 1.
    time: f32,
    contact: Contact<V>,
}

impl<V: Dimension> Body<V> {
    /// A body that is inert until it is updated.
    pub fn new(entity: Entity, first_step: u32) -> Self {
        let (pose, shape, layers) = (Pose::default(), Shape::POINT, CollisionLayers::default());
        Self {
            pose,
            shape,
            entity,
            layers,
            flight: None,
            first_step,
            upright: false,
            inert: true,
            reported: false,
        }
    }

    pub fn update(
        &mut self,
        collider: &Collider<V>,
        layers: Option<&CollisionLayers>,
        swept: bool,
        pose: Pose<V>,
    ) {
        // Only a body that was there before has come from somewhere.
        self.flight = self.flight.take().filter(|_| swept && !self.inert);
        self.inert = collider.shape().map(|shape| self.shape = shape.clone()).is_err();
        (self.layers, self.upright) = (layers.copied().unwrap_or_default(), collider.is_upright());
        self.move_to(pose);
        if swept && self.flight.is_none() {
            self.flight =
                Some(Box::new(Flight { untested: V::ZERO, path: V::ZERO, is_listed: false }));
        }
    }

    /// Takes a new pose, and says whether it differs.
    #[inline(always)]
    pub fn move_to(&mut self, pose: Pose<V>) -> bool {
        let old = std::mem::replace(&mut self.pose, pose);
        if self.upright {
            self.pose = self.pose.upright();
        }
        if let Some(flight) = self.flight.as_mut().filter(|_| old.is_valid() && pose.is_valid()) {
            flight.untested = flight.untested + (pose.translation() - old.translation());
        }
        old != self.pose
    }

    /// Starts a swept body's next path afresh, from `start` or else from where it is.
    pub fn launch_from(&mut self, start: Option<V>) {
        if let Some(flight) = &mut self.flight {
            let start = start.filter(|&start| Pose::from(start).is_valid() && self.pose.is_valid());
            flight.untested = start.map_or(V::ZERO, |start| self.pose.translation() - start);
        }
    }

    /// What the broad phase knows of it: a box round everywhere that it has been in the step.
    #[inline(always)]
    pub fn item(&self) -> Item<V> {
        let here = self.placed().padded_bounds();
        let bounds =
            self.flight.as_ref().map_or(here, |flight| here.union(&here.shifted(-flight.path)));
        Item { bounds, groups: self.layers.groups() }
    }

    #[inline(always)]
    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        !self.inert & self.pose.is_valid()
    }

    #[inline(always)]
    fn either_is_swept(&self, other: &Self) -> bool {
        self.flight.is_some() | other.flight.is_some()
    }

    /// A test with no branches, by layers and spheres: whether the two may meet, and whether they must.
    #[inline(always)]
    pub fn glance(&self, other: &Self) -> [bool; 2] {
        let (wanted, [may, must]) = (
            self.layers.interacts_with(other.layers),
            self.placed().spheres_overlap(other.placed()),
        );
        [wanted & (may | self.either_is_swept(other)), wanted & must]
    }

    /// Whether the two overlap now or met on the way. Leaving an overlap is not meeting, unless the
    /// swept body began there in this very `step`.
    #[inline(always)]
    pub fn meets(&self, other: &Self, step: u32) -> bool {
        let overlap = self.placed().overlaps(other.placed());
        if !self.either_is_swept(other) {
            return overlap;
        }
        let is_new =
            [self, other].iter().any(|body| body.flight.is_some() && body.first_step == step);
        overlap
            || self.impacts(other).is_some_and(|[leaving, entering]| {
                entering.is_some() || leaving.is_some() && is_new
            })
    }

    /// How far through the step the two first touched. It is 1 for a pair that only overlaps now.
    pub fn meeting_time(&self, other: &Self) -> f32 {
        self.impacts(other).into_iter().flatten().flatten().next().map_or(1.0, |impact| impact.time)
    }

    pub fn contact(&self, other: &Self) -> Option<Contact<V>> {
        let [leaving, entering] =
            self.impacts(other).unwrap_or_default().map(|impact| impact.map(|it| it.contact));
        let now = || self.placed().contact(other.placed());
        if leaving.is_some() { now().or(entering).or(leaving) } else { entering.or_else(now) }
    }

    /// An overlap at the start of the paths, and the first piece that they entered on the way.
    #[inline(never)]
    fn impacts(&self, other: &Self) -> Option<[Option<Impact<V>>; 2]> {
        let [(start, path), (other_start, other_path)] =
            [self, other].map(|body| match &body.flight {
                Some(flight) => (body.pose.shifted(-flight.untested - flight.path), flight.path),
                None => (body.pose, V::ZERO),
            });
        let (direction, mut limit) = (Unit::new(path - other_path)?, (path - other_path).length());
        let (length, mut impacts) = (limit, [None, None]);
        self.shape.at(&start).for_each_hit(
            (*direction, 0.0),
            length,
            other.shape.at(&other_start),
            |Hit { distance, point, normal }| {
                let time = if distance > 0.0 { distance / length } else { 0.0 };
                let contact =
                    Contact { normal: -normal, depth: 0.0, point: point + other_path * time };
                impacts[usize::from(distance > 0.0)] = Some(Impact { time, contact });
                limit = if distance > 0.0 { distance } else { limit };
                limit
            },
        );
        Some(impacts)
    }
}
