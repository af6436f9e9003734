//! The tests that the broad phase's candidates go through.

use super::Dimension;
use super::body::Body;
use crate::broad::{Forest, NarrowPhase, PairKey, PairSet};

pub(super) struct BodyTests<'a, V: Dimension> {
    pub bodies: &'a [Body<V>],
    pub forest: &'a Forest<V>,
    /// As of the last step.
    pub pairs: &'a PairSet,
}

impl<V: Dimension> NarrowPhase for BodyTests<'_, V> {
    #[inline(always)]
    fn glance(&self, [a, b]: [u32; 2]) -> [bool; 2] {
        self.bodies[a as usize].glance(&self.bodies[b as usize])
    }

    #[inline(always)]
    fn prefetch(&self, id: u32) -> u32 {
        self.bodies[id as usize].shape.prefetch()
    }

    #[inline]
    fn test(&self, key: PairKey) -> bool {
        let [a, b] = key.ids();
        if self.forest.moved_this_step(a) | self.forest.moved_this_step(b) {
            self.bodies[a as usize].meets(&self.bodies[b as usize], self.forest.step())
        } else {
            self.pairs.contains(key)
        }
    }
}
