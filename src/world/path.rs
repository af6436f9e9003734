//! Where a swept body has been.

use crate::geometry::{Pose, Trajectory, Vector};

#[derive(Clone)]
pub(super) struct SweptPath<V: Vector> {
    /// Where the next step's trajectory starts.
    pub from: Pose<V>,
    /// Where the point that it has turned about is now, unless that is its origin.
    pub pivot: Option<V>,
    /// The last step's, if it moved.
    pub trajectory: Option<Trajectory<V>>,
    /// The number of the first step since it was launched.
    pub first_step: u32,
    /// It is on the world's list of paths.
    pub is_listed: bool,
}

impl<V: Vector> SweptPath<V> {
    pub fn new(from: Pose<V>, first_step: u32) -> Self {
        Self { from, pivot: None, trajectory: None, first_step, is_listed: false }
    }

    /// Whether the next step has a trajectory to test, or the last one's to forget.
    pub fn is_active(&self, pose: &Pose<V>) -> bool {
        self.trajectory.is_some() || self.from != *pose
    }

    /// Makes the way to `pose` the trajectory that this step tests.
    pub fn arrive_at(&mut self, pose: &Pose<V>) {
        let from = std::mem::replace(&mut self.from, *pose);
        let pivot = self.pivot.take();
        let has_moved = from != *pose && from.is_valid() && pose.is_valid();
        self.trajectory = has_moved.then(|| {
            let trajectory = Trajectory::between(from, *pose);
            pivot.map_or(trajectory, |pivot| trajectory.ending_about(pivot))
        });
    }
}
