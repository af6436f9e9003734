//! Applies a frame's moves to the bodies, on every thread when there are many.
//!
//! Moves are filed by slot into bins, and each bin has a part of the bodies and their boxes to itself.

use super::Dimension;
use super::body::Body;
use crate::broad::Forest;
use crate::broad::threads::{self, MANY_MOVERS};

const SLOTS_IN_BIN: u32 = 512;

/// Bodies in a row of slots, whose new poses are in as many rows of one table. Entities that were
/// spawned together stay together in both.
#[derive(Clone, Copy)]
struct Run {
    slot: u32,
    table: u32,
    row: u32,
    len: u32,
}

#[derive(Default)]
pub(super) struct Moves {
    bins: Vec<Bin>,
    count: usize,
}

#[derive(Default)]
#[repr(align(128))] // No two share a cache line.
struct Bin {
    runs: Vec<Run>,
    unfinished: Vec<u32>,
    any_differed: bool,
}

impl Moves {
    /// Notes the slots of a table's rows that have moved, each as `(slot, row)`.
    #[inline(always)]
    pub fn extend(&mut self, table: u32, mut moved: impl Iterator<Item = (u32, u32)>) {
        let start = |(slot, row)| Run { slot, table, row, len: 1 };
        let Some(mut run) = moved.next().map(start) else { return };
        for (slot, row) in moved {
            if (slot, row) == (run.slot + run.len, run.row + run.len) && slot % SLOTS_IN_BIN > 0 {
                run.len += 1;
            } else {
                self.file(std::mem::replace(&mut run, start((slot, row))));
            }
        }
        self.file(run);
    }

    #[inline(always)]
    fn file(&mut self, run: Run) {
        let bin = (run.slot / SLOTS_IN_BIN) as usize;
        if bin >= self.bins.len() {
            self.bins.resize_with(bin + 1, Bin::default);
        }
        self.bins[bin].runs.push(run);
        self.count += run.len as usize;
    }

    /// Moves the bodies, and the boxes of those that were moving already.
    pub fn apply<V: Dimension>(
        &mut self,
        bodies: &mut [Body<V>],
        forest: &mut Forest<V>,
        tables: &[&[V::Global]],
    ) {
        let (pool, is_many) =
            (threads::compute_pool(), std::mem::take(&mut self.count) >= MANY_MOVERS);
        let mut workers = vec![(); if is_many { pool.thread_num() + 1 } else { 1 }];
        let ((entries, step), size) = (forest.entries_mut(), SLOTS_IN_BIN as usize);
        let parts = bodies.chunks_mut(size).zip(entries.chunks_mut(size));
        let jobs = self.bins.iter_mut().zip(parts).filter(|(bin, _)| !bin.runs.is_empty());
        threads::share(pool, &mut workers, jobs, |(), (bin, (bodies, entries))| {
            for Run { slot, table, row, len } in bin.runs.drain(..) {
                let first = slot as usize % size;
                let own = bodies[first..].iter_mut().zip(&mut entries[first..]);
                let globals = &tables[table as usize][row as usize..][..len as usize];
                for (((body, entry), global), slot) in own.zip(globals).zip(slot..) {
                    if body.move_to(V::pose(global)) {
                        bin.any_differed = true;
                        let is_plain = body.is_valid() && body.flight.is_none();
                        if !(is_plain && entry.try_move(body.item(), step)) {
                            bin.unfinished.push(slot);
                        }
                    }
                }
            }
        });
        if self.bins.iter_mut().fold(false, |any, bin| any | std::mem::take(&mut bin.any_differed))
        {
            forest.note_moves();
        }
    }

    /// The slots that need more than [`Self::apply`] did: the woken, the swept and the invalid.
    pub fn take_unfinished(&mut self) -> impl Iterator<Item = u32> {
        self.bins.iter_mut().flat_map(|bin| bin.unfinished.drain(..))
    }
}
