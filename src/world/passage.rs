//! What two bodies did to each other along their swept paths.

use smallvec::SmallVec;

use super::body::{Key, Occupant};
use crate::geometry::searches::for_each_impact;
use crate::geometry::{Impact, Moving, Separation, Trajectory, Vector};

/// Two bodies were apart before an impact if they were at one of these shares of the way to it.
const BEFORE_IMPACT: [f32; 2] = [0.99, 0.5];

/// A body that touches another at both ends of a step has left it only if it got this share of its
/// size away. A chord lifts a little off a curved floor, and that is no bounce.
const LIFT_OFF: f32 = 0.1;

/// An impact on the second body, and the part of the first that made it.
#[derive(Clone, Copy)]
pub(super) struct Meeting<V> {
    pub impact: Impact<V>,
    pub own_part: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Passage<V> {
    /// An overlap at the start of the step.
    pub leaving: Option<Meeting<V>>,
    /// The first piece that they entered on the way.
    pub entering: Option<Meeting<V>>,
    /// The first that they entered after being wholly apart.
    pub afresh: Option<Meeting<V>>,
}

impl<V: Vector> Passage<V> {
    #[inline(never)]
    pub fn of<K: Key>(a: &Occupant<V, K>, b: &Occupant<V, K>) -> Self {
        if a.trajectory().is_none() && b.trajectory().is_none() {
            return Self { leaving: None, entering: None, afresh: None };
        }
        let trajectories = [a, b].map(last_trajectory);
        let moving_a = Moving { shape: &a.shape, trajectory: &trajectories[0] };
        let moving_b = Moving { shape: &b.shape, trajectory: &trajectories[1] };
        let mut leaving = None;
        let mut entries = SmallVec::<[Meeting<V>; 4]>::new();
        for_each_impact(moving_a, moving_b, 1.0, &mut |impact, own_part| {
            let meeting = Meeting { impact, own_part };
            if impact.fraction > 0.0 {
                entries.push(meeting);
            } else {
                leaving = Some(meeting);
            }
            // From an overlap, any later entry may be the first from outside.
            if leaving.is_some() { 1.0 } else { impact.fraction }
        });
        entries.sort_by(|a, b| a.impact.fraction.total_cmp(&b.impact.fraction));
        let entering = entries.first().copied();
        if leaving.is_none() || entering.is_none() {
            return Self { leaving, entering, afresh: entering };
        }

        let is_apart = |fraction: f32, clearance: f32| {
            let [pose_a, pose_b] = trajectories.each_ref().map(|it| it.pose_at(fraction));
            let separation = a.shape.at(&pose_a).separation(b.shape.at(&pose_b), clearance);
            matches!(separation, Separation::OutOfRange)
        };
        let size = a.placed().reach().min(b.placed().reach());
        let clearance = if is_apart(1.0, 0.0) { 0.0 } else { LIFT_OFF * size };
        let afresh = entries.into_iter().find(|Meeting { impact, .. }| {
            BEFORE_IMPACT.iter().any(|share| is_apart(share * impact.fraction, clearance))
        });
        Self { leaving, entering, afresh }
    }
}

/// A body that is not swept is taken to have stood where it is now.
pub(super) fn last_trajectory<V: Vector, K: Key>(body: &Occupant<V, K>) -> Trajectory<V> {
    body.trajectory().copied().unwrap_or_else(|| Trajectory::straight(body.pose, V::ZERO))
}
