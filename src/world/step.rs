//! Brings the pairs up to date, and lists what changed.

use bevy::platform::collections::HashSet;

use super::bodies::CollisionWorld;
use super::body::Key;
use super::broad::PairKey;
use super::narrow::{BodyTests, Retests};
use crate::geometry::Vector;

/// Two bodies that overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair<K> {
    /// Their keys.
    pub keys: [K; 2],
    /// Their owners, in the same order. A body that was given none is its own.
    pub owners: [K; 2],
}

/// What one [`CollisionWorld::step`] changed. A pair may both end and start, in that order.
pub struct Step<'a, V: Vector, K> {
    world: &'a CollisionWorld<V, K>,
    /// The pairs whose shapes had to be looked at.
    pub(crate) tested: usize,
}

impl<V: Vector, K: Key> Step<'_, V, K> {
    /// The pairs that began to overlap. Those of swept bodies come in the order that they happened.
    pub fn started(&self) -> impl ExactSizeIterator<Item = Pair<K>> {
        self.world.pairs.started.iter().map(|&key| self.world.pair(key))
    }

    /// The pairs that stopped overlapping, or lost a member.
    pub fn ended(&self) -> impl ExactSizeIterator<Item = Pair<K>> {
        self.world.pairs.ended.iter().map(|&key| self.world.pair(key))
    }
}

impl<V: Vector, K: Key> CollisionWorld<V, K> {
    /// Finds the pairs that overlap now, or that met on the way since the last step.
    pub fn step(&mut self) -> Step<'_, V, K> {
        if self.refused.is_empty() { self.run_step(None) } else { self.step_with(|_, _| true) }
    }

    /// The same, with only the pairs that `keep` accepts. It is asked about every pair that
    /// overlaps, at every step, so a change of its mind starts or ends the pair.
    pub fn step_with(&mut self, mut keep: impl FnMut(K, K) -> bool) -> Step<'_, V, K> {
        self.run_step(Some(&mut keep))
    }

    fn run_step(&mut self, keep: Option<&mut dyn FnMut(K, K) -> bool>) -> Step<'_, V, K> {
        self.advance_paths();
        self.pairs.started.clear();
        self.pairs.ended.clear();
        let tested = if self.broad.begin_step() { self.update_pairs() } else { 0 };
        if let Some(keep) = keep {
            self.filter_pairs(keep);
        }
        self.broad.end_step();
        self.free.append(&mut self.leaving);
        Step { world: self, tested }
    }

    /// Makes each swept body's motion since the last step the trajectory that this one tests. A
    /// body that has stopped gets none, which ends the hits that it made in passing.
    fn advance_paths(&mut self) {
        // A slot that has changed hands may be there twice.
        self.active_paths.sort_unstable();
        self.active_paths.dedup();
        let count = self.active_paths.len();
        for index in 0..count {
            let slot = self.active_paths[index];
            let body = &mut self.bodies[slot as usize];
            if let Some(path) = &mut body.path {
                path.arrive_at(&body.pose);
                path.is_listed = false;
                self.commit(slot);
            }
        }
        self.active_paths.drain(..count);
    }

    /// Returns how many pairs were tested.
    fn update_pairs(&mut self) -> usize {
        let Self { bodies, broad, pairs, finder, .. } = self;
        let tests = BodyTests { bodies, broad };
        let tested = finder.find(broad, &Retests { tests: &tests, pairs });
        pairs.update(&mut finder.found, |slot| broad.is_resting(slot));
        if !self.active_paths.is_empty() {
            pairs.restart(|key| tests.meet_afresh(key));
            // Times are not negative, so their bits sort as they do.
            pairs.started.sort_by_cached_key(|&key| tests.meeting_time(key).to_bits());
        }
        tested
    }

    fn filter_pairs(&mut self, keep: &mut dyn FnMut(K, K) -> bool) {
        let Self { bodies, pairs, refused, .. } = self;
        pairs.ended.retain(|key| !refused.remove(key));
        let new: HashSet<PairKey> = pairs.started.iter().copied().collect();
        let mut accepted = Vec::new();
        let mut withdrawn = Vec::new();
        for key in pairs.iter() {
            let [a, b] = key.ids().map(|slot| bodies[slot as usize].key);
            if keep(a, b) {
                accepted.extend(refused.take(&key));
            } else if refused.insert(key) && !new.contains(&key) {
                withdrawn.push(key);
            }
        }
        pairs.started.retain(|key| !refused.contains(key));
        pairs.started.append(&mut accepted);
        pairs.ended.append(&mut withdrawn);
    }

    #[inline]
    pub(super) fn pair(&self, key: PairKey) -> Pair<K> {
        let [a, b] = key.ids().map(|slot| self.body(slot));
        Pair { keys: [a.key, b.key], owners: [a.owner, b.owner] }
    }
}
