//! The tests that the broad phase's candidates go through.

use super::body::{Key, Occupant};
use super::broad::{BroadPhase, NarrowPhase, PairKey, PairSet};
use super::passage::Passage;
use crate::geometry::Vector;

pub(super) struct BodyTests<'a, V: Vector, K> {
    pub bodies: &'a [Occupant<V, K>],
    pub broad: &'a BroadPhase<V>,
}

/// The same, with the pairs of the last step, which still hold where neither body has moved.
pub(super) struct Retests<'a, V: Vector, K> {
    pub tests: &'a BodyTests<'a, V, K>,
    pub pairs: &'a PairSet,
}

impl<V: Vector, K: Key> BodyTests<'_, V, K> {
    #[inline(always)]
    fn both(&self, key: PairKey) -> [&Occupant<V, K>; 2] {
        let [a, b] = key.ids();
        [&self.bodies[a as usize], &self.bodies[b as usize]]
    }

    /// Whether either body's path began in this step.
    fn is_launched(&self, key: PairKey) -> bool {
        let mut paths = self.both(key).into_iter().filter_map(|body| body.path.as_ref());
        paths.any(|path| path.first_step == self.broad.step())
    }

    /// Whether the two overlap now or met on the way. Leaving an overlap is not meeting, unless the
    /// swept body was launched from there.
    #[inline(always)]
    fn meet(&self, key: PairKey) -> bool {
        let [a, b] = self.both(key);
        let overlap = a.placed().overlaps(b.placed());
        if !either_is_swept(a, b) {
            return overlap;
        }
        overlap || {
            let Passage { leaving, entering, .. } = Passage::of(a, b);
            entering.is_some() || leaving.is_some() && self.is_launched(key)
        }
    }

    /// Whether the two were apart at some time in the step, and then met.
    pub fn meet_afresh(&self, key: PairKey) -> bool {
        let [a, b] = self.both(key);
        // A mover that is not swept has no path, so it cannot be known to have been apart.
        let has_path =
            |slot| self.bodies[slot as usize].path.is_some() || !self.broad.moved_this_step(slot);
        either_is_swept(a, b)
            && key.ids().into_iter().all(has_path)
            && Passage::of(a, b).afresh.is_some()
    }

    /// How far through the step the two met. It is 1 for a pair that only overlaps now.
    pub fn meeting_time(&self, key: PairKey) -> f32 {
        let [a, b] = self.both(key);
        let Passage { leaving, entering, afresh } = Passage::of(a, b);
        let at_launch = leaving.filter(|_| self.is_launched(key));
        let first = at_launch.or(afresh).or(entering).or(leaving);
        first.map_or(1.0, |meeting| meeting.impact.fraction)
    }
}

#[inline(always)]
fn either_is_swept<V: Vector, K>(a: &Occupant<V, K>, b: &Occupant<V, K>) -> bool {
    a.path.is_some() | b.path.is_some()
}

impl<V: Vector, K: Key> NarrowPhase for Retests<'_, V, K> {
    #[inline(always)]
    fn quick_test(&self, [a, b]: [u32; 2]) -> [bool; 2] {
        let a = &self.tests.bodies[a as usize];
        let b = &self.tests.bodies[b as usize];
        let is_wanted = a.accepts(b);
        let [may, must] = a.placed().spheres_overlap(b.placed());
        [is_wanted & (may | either_is_swept(a, b)), is_wanted & must]
    }

    #[inline(always)]
    fn prefetch(&self, id: u32) -> u32 {
        self.tests.bodies[id as usize].shape.prefetch()
    }

    #[inline]
    fn test(&self, key: PairKey) -> bool {
        let [a, b] = key.ids();
        if self.tests.broad.moved_this_step(a) | self.tests.broad.moved_this_step(b) {
            self.tests.meet(key)
        } else {
            self.pairs.contains(key)
        }
    }
}
