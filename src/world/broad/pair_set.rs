//! The pairs that overlap, and how each step changes them.
//!
//! Pairs with a moving member are a sorted list, which each step merges with its own. Pairs wholly
//! at rest are set aside where no step looks, until a member wakes.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::geometry::tree::{DIGIT_BITS, radix_sort};

/// Two ids, the lower in the high half, so that keys sort by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PairKey(pub(super) u64);

impl PairKey {
    #[inline(always)]
    pub fn new([a, b]: [u32; 2]) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    #[inline(always)]
    pub fn ids(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }

    fn both_ways(self) -> [u64; 2] {
        [self.0, self.0.rotate_left(32)]
    }
}

#[derive(Clone, Default)]
pub(crate) struct PairSet {
    active: Vec<u64>,
    /// Each pair both ways round, so that either member finds it.
    resting: BTreeSet<u64>,
    /// The active pairs the other way round, sorted when first asked for.
    reversed: OnceLock<Vec<u64>>,
    woken: Vec<u32>,
    spare: Vec<u64>,
    /// By the last update, in order.
    pub started: Vec<PairKey>,
    pub ended: Vec<PairKey>,
}

impl PairSet {
    pub fn len(&self) -> usize {
        self.active.len() + self.resting.len() / 2
    }

    pub fn contains(&self, key: PairKey) -> bool {
        self.active.binary_search(&key.0).is_ok() || self.resting.contains(&key.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = PairKey> {
        let resting = self.resting.iter().filter(|&&key| key < key.rotate_left(32));
        self.active.iter().chain(resting).map(|&key| PairKey(key))
    }

    /// The other member of each pair that `id` is in.
    pub fn partners(&self, id: u32) -> impl Iterator<Item = u32> {
        let reversed = self.reversed.get_or_init(|| {
            let mut keys: Vec<u64> = self.active.iter().map(|key| key.rotate_left(32)).collect();
            sort(&mut keys, &mut Vec::new());
            keys
        });
        let own = keys_of(id);
        let active = [&self.active, reversed].map(|keys| {
            &keys[keys.partition_point(|key| key < own.start())
                ..keys.partition_point(|key| key <= own.end())]
        });
        active.into_iter().flatten().chain(self.resting.range(own)).map(|&key| key as u32)
    }

    /// Notes that a resting box has moved or gone.
    pub fn wake(&mut self, id: u32) {
        self.woken.push(id);
    }

    /// Takes `found` to be all the pairs with a moving member, and lists the changes.
    pub fn update(&mut self, found: &mut Vec<u64>, is_resting: impl Fn(u32) -> bool) {
        self.reversed.take();
        self.recall_woken();
        sort(found, &mut self.spare);
        difference(&self.active, found, &mut self.ended, &mut self.started);
        std::mem::swap(&mut self.active, found);

        // A pair that was not looked for has not ended.
        let at_rest = self.ended.extract_if(.., |key| key.ids().into_iter().all(&is_resting));
        found.clear();
        found.extend(at_rest.flat_map(PairKey::both_ways));
        if found.len() > self.resting.len() {
            sort(found, &mut self.spare);
            self.resting.append(&mut found.iter().copied().collect());
        } else {
            self.resting.extend(found.iter());
        }
    }

    /// Ends and starts again each pair that lasted through the update, but `was_interrupted`.
    pub fn restart(&mut self, was_interrupted: impl Fn(PairKey) -> bool) {
        let new = self.started.len();
        let mut seen = 0;
        for key in self.active.iter().copied().map(PairKey) {
            if self.started[..new].get(seen) == Some(&key) {
                seen += 1;
            } else if was_interrupted(key) {
                self.ended.push(key);
                self.started.push(key);
            }
        }
    }

    fn recall_woken(&mut self) {
        let before = self.active.len();
        for id in self.woken.drain(..) {
            let start = self.active.len();
            self.active.extend(self.resting.extract_if(keys_of(id), |_| true));
            for key in &mut self.active[start..] {
                let reversed = key.rotate_left(32);
                self.resting.remove(&reversed);
                *key = reversed.min(*key);
            }
        }
        if self.active.len() > before {
            sort(&mut self.active, &mut self.spare);
        }
    }
}

fn keys_of(id: u32) -> std::ops::RangeInclusive<u64> {
    u64::from(id) << 32..=u64::from(id) << 32 | u64::from(u32::MAX)
}

fn sort(keys: &mut [u64], spare: &mut Vec<u64>) {
    let used = keys.iter().fold(0, |used, key| used | key);
    // With the halves moved together there are fewer digits to sort.
    let high = 32 - ((used >> 32) as u32).leading_zeros();
    let low = 32 - (used as u32).leading_zeros();
    let low_half = (1 << low) - 1;
    keys.iter_mut().for_each(|key| *key = *key >> 32 << low | *key & low_half);
    // Two passes over the top bits leave few ties, however large the ids are.
    let unsorted = (high + low).saturating_sub(2 * DIGIT_BITS);
    radix_sort(keys, spare, unsorted..high + low);
    keys.chunk_by_mut(|a, b| a >> unsorted == b >> unsorted)
        .filter(|ties| ties.len() > 1)
        .for_each(<[u64]>::sort_unstable);
    keys.iter_mut().for_each(|key| *key = *key >> low << 32 | *key & low_half);
}

/// Merges two sorted lists into what only the old one has and what only the new one has.
fn difference(mut old: &[u64], mut new: &[u64], gone: &mut Vec<PairKey>, come: &mut Vec<PairKey>) {
    gone.clear();
    come.clear();
    while let ([was, old_rest @ ..], [is, new_rest @ ..]) = (old, new) {
        if was == is {
            old = old_rest;
            new = new_rest;
        } else if was < is {
            gone.push(PairKey(*was));
            old = old_rest;
        } else {
            come.push(PairKey(*is));
            new = new_rest;
        }
    }
    gone.extend(old.iter().copied().map(PairKey));
    come.extend(new.iter().copied().map(PairKey));
}
