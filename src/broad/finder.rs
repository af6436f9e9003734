//! Finds and tests every pair of overlapping boxes of which one is moving.

use std::ops::Range;
use std::time::Duration;

use bevy::platform::time::Instant;

use super::{Forest, PairKey, threads};
use crate::geometry::Vector;
use crate::geometry::tree::{Join, NodePair};

/// Waking threads also pays if the last search took this long.
const LONG: Duration = Duration::from_micros(150);

/// The trees descend on one thread until they make this many pairs of nodes, which become the jobs.
const FRONTIER: usize = 128;
const JOBS_PER_TREE: usize = 64;

/// Holds only working memory.
#[derive(Default)]
pub(crate) struct PairFinder {
    frontier: Vec<NodePair>,
    /// A tree's number, and a part of the frontier.
    jobs: Vec<(usize, Range<usize>)>,
    workers: Vec<Worker>,
    last_took: Duration,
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
    fn descend<V: Vector>(
        &mut self,
        join: Join<V>,
        enough: usize,
        (glance, test): (&impl Fn([u32; 2]) -> [bool; 2], &impl Fn(PairKey) -> bool),
    ) {
        join.descend(&mut self.pairs, &mut self.spare, &mut self.candidates, enough);
        // Every key is written and only the kept ones counted, so no branch hangs on an answer. That
        // lets the first pass fetch many bodies from memory at once, ready for the second.
        let start = self.found.len();
        self.found.resize(start + self.candidates.len(), PairKey::default());
        let (keys, mut kept, mut unsure) = (&mut self.found[start..], 0, 0);
        for index in 0..self.candidates.len() {
            let ids = self.candidates[index];
            let [may, must] = glance(ids);
            (keys[kept], self.candidates[unsure]) = (PairKey::new(ids), ids);
            kept += usize::from(must);
            unsure += usize::from(may & !must);
        }
        self.tested += kept + unsure;
        for key in self.candidates.drain(..).take(unsure).map(PairKey::new) {
            keys[kept] = key;
            kept += usize::from(test(key));
        }
        self.found.truncate(start + kept);
    }
}

impl PairFinder {
    /// Fills `found` with the overlapping pairs, in no fixed order. `glance` says whether a pair may
    /// overlap and whether it must, and `test` settles the rest. Returns how many may.
    pub fn find<V: Vector>(
        &mut self,
        forest: &Forest<V>,
        glance: impl Fn([u32; 2]) -> [bool; 2] + Sync,
        test: impl Fn(PairKey) -> bool + Sync,
        found: &mut Vec<u64>,
    ) -> usize {
        let started = Instant::now();
        let pool = threads::compute_pool();
        let worthwhile = forest.mover_count() >= threads::MANY_MOVERS || self.last_took > LONG;
        let threads = if worthwhile { pool.thread_num() + 1 } else { 1 };
        self.workers.resize_with(self.workers.len().max(threads), Worker::default);
        let join = |number| Some(Join(forest.tree(0)?, forest.tree(number)?));

        self.frontier.clear();
        self.jobs.clear();
        for (number, join) in (0..).map_while(join).enumerate() {
            let (worker, start) = (&mut self.workers[0], self.frontier.len());
            worker.pairs.extend(join.roots());
            worker.descend(join, FRONTIER, (&glance, &test));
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
                    worker.descend(join, usize::MAX, (&glance, &test));
                }
            },
        );

        found.clear();
        self.workers
            .iter_mut()
            .for_each(|worker| found.extend(worker.found.drain(..).map(|key| key.0)));
        self.last_took = started.elapsed();
        self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.tested)).sum()
    }
}
