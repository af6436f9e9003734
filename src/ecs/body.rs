//! The plugin's copy of one collider, and the exact test between two.

use bevy::prelude::*;

use super::flight::{Flight, Passage};
use super::{Collider, CollisionLayers, Dimension};
use crate::geometry::tree::Item;
use crate::geometry::{Contact, Placed, Pose, Shape, Vector};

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
            self.flight = Some(Box::new(Flight::new(self.first_step)));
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
    pub fn launch_from(&mut self, start: Option<V>, step: u32) {
        if let Some(flight) = &mut self.flight {
            flight.first_step = step;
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

    #[inline(always)]
    fn either_is_launched(&self, other: &Self, step: u32) -> bool {
        [self, other].iter().filter_map(|body| body.flight.as_ref()).any(|it| it.first_step == step)
    }

    /// Whether the two overlap now or met on the way. Leaving an overlap is not meeting, unless the
    /// swept body was launched from there in this very `step`.
    #[inline(always)]
    pub fn meets(&self, other: &Self, step: u32) -> bool {
        let overlap = self.placed().overlaps(other.placed());
        if !self.either_is_swept(other) {
            return overlap;
        }
        overlap || {
            let Passage { leaving, entering, .. } = Passage::of(self, other);
            entering.is_some() || leaving.is_some() && self.either_is_launched(other, step)
        }
    }

    /// Whether the two were apart at some time in the last step, and then met.
    #[inline(always)]
    pub fn meets_afresh(&self, other: &Self) -> bool {
        self.either_is_swept(other) && Passage::of(self, other).entered_from_outside
    }

    /// How far through the `step` the two met. It is 1 for a pair that only overlaps now.
    pub fn meeting_time(&self, other: &Self, step: u32) -> f32 {
        let Passage { leaving, entering, .. } = Passage::of(self, other);
        let at_launch = leaving.filter(|_| self.either_is_launched(other, step));
        at_launch.or(entering).or(leaving).map_or(1.0, |impact| impact.time)
    }

    pub fn contact(&self, other: &Self) -> Option<Contact<V>> {
        let Passage { leaving, entering, entered_from_outside } = Passage::of(self, other);
        let now = (!entered_from_outside).then(|| self.placed().contact(other.placed())).flatten();
        now.or(entering.or(leaving).map(|impact| impact.contact))
    }
}
