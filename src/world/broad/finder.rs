//! Finds and tests every pair of overlapping boxes of which one is moving.

use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

use bevy::platform::time::Instant;

use super::pair_set::PairKey;
use super::phase::BroadPhase;
use crate::geometry::Vector;
use crate::geometry::tree::{Join, NodePair};
use crate::threads;

/// Waking threads also pays if the last search took this long.
const LONG: Duration = Duration::from_micros(150);

/// The trees descend on one thread until they make this many pairs of nodes, which become the jobs.
const FRONTIER: usize = 128;
const JOBS_PER_TREE: usize = 64;

/// Candidates are tested this many at a time, while their bodies are still in the nearest cache.
const BATCH: usize = 128;

/// Decides which pairs of overlapping boxes are pairs of overlapping things.
pub(crate) trait NarrowPhase: Sync {
    /// Whether a pair may overlap, and whether it must.
    fn quick_test(&self, ids: [u32; 2]) -> [bool; 2];
    /// Reads memory that `test` will need, and returns any bits of it.
    fn prefetch(&self, id: u32) -> u32;
    /// Settles a pair that the quick test did not.
    fn test(&self, key: PairKey) -> bool;
}

/// Holds only working memory.
#[derive(Default)]
pub(crate) struct PairFinder {
    frontier: Vec<NodePair>,
    /// A tree's number, and a part of the frontier.
    jobs: Vec<(usize, Range<usize>)>,
    workers: Vec<Worker>,
    last_took: Duration,
    /// What the last search found.
    pub found: Vec<u64>,
}

impl Clone for PairFinder {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Default)]
#[repr(align(128))] // No two share a cache line.
struct Worker {
    pairs: Vec<NodePair>,
    spare: Vec<NodePair>,
    candidates: Vec<[u32; 2]>,
    found: Vec<PairKey>,
    tested: usize,
}

impl Worker {
    /// Descends until there are `enough` pairs of nodes or none, and tests the items met on the way.
    fn descend<V: Vector>(&mut self, join: Join<V>, enough: usize, narrow: &impl NarrowPhase) {
        join.descend(&mut self.pairs, &mut self.spare, &mut self.candidates, enough);
        for batch in self.candidates.chunks(BATCH) {
            // No branch or address hangs on the quick test, so many bodies are fetched from memory at once.
            let mut verdicts = [[false; 2]; BATCH];
            batch
                .iter()
                .zip(&mut verdicts)
                .for_each(|(&ids, verdict)| *verdict = narrow.quick_test(ids));
            // Every key is written and only the kept ones counted, since the answers are a coin toss.
            let [mut kept, mut unsure] = [[PairKey::default(); BATCH]; 2];
            let mut kept_count = 0;
            let mut unsure_count = 0;
            for (&ids, [may, must]) in batch.iter().zip(verdicts) {
                kept[kept_count] = PairKey::new(ids);
                unsure[unsure_count] = PairKey::new(ids);
                kept_count += usize::from(must);
                unsure_count += usize::from(may & !must);
            }
            self.tested += kept_count + unsure_count;
            let unsure = &unsure[..unsure_count];
            black_box(
                unsure
                    .iter()
                    .flat_map(|key| key.ids())
                    .fold(0, |all, id| all ^ narrow.prefetch(id)),
            );
            for &key in unsure {
                kept[kept_count] = key;
                kept_count += usize::from(narrow.test(key));
            }
            self.found.extend(&kept[..kept_count]);
        }
        self.candidates.clear();
    }
}

impl PairFinder {
    /// Fills `found` with the overlapping pairs, in no fixed order. Returns how many passed the quick test.
    pub fn find<V: Vector>(&mut self, broad: &BroadPhase<V>, narrow: &impl NarrowPhase) -> usize {
        let started = Instant::now();
        let pool = threads::compute_pool();
        let worthwhile = broad.mover_count() >= threads::MANY_MOVERS || self.last_took > LONG;
        let threads = if worthwhile { pool.thread_num() + 1 } else { 1 };
        self.workers.resize_with(self.workers.len().max(threads), Worker::default);
        let join = |number| Some(Join(broad.tree(0)?, broad.tree(number)?));

        self.frontier.clear();
        self.jobs.clear();
        for (number, join) in (0..).map_while(join).enumerate() {
            let worker = &mut self.workers[0];
            let start = self.frontier.len();
            worker.pairs.extend(join.roots());
            worker.descend(join, FRONTIER, narrow);
            let size = worker.pairs.len().div_ceil(JOBS_PER_TREE).max(1);
            self.frontier.append(&mut worker.pairs);
            let end = self.frontier.len();
            self.jobs.extend(
                (start..end).step_by(size).map(|from| (number, from..end.min(from + size))),
            );
        }
        threads::share(
            pool,
            &mut self.workers[..threads],
            self.jobs.iter().cloned(),
            |worker, (number, part)| {
                if let Some(join) = join(number) {
                    worker.pairs.extend_from_slice(&self.frontier[part]);
                    worker.descend(join, usize::MAX, narrow);
                }
            },
        );

        self.found.clear();
        for worker in &mut self.workers {
            self.found.extend(worker.found.drain(..).map(|key| key.0));
        }
        self.last_took = started.elapsed();
        self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.tested)).sum()
    }
}
