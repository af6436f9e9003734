//! Applies a frame's moves to the bodies, on every thread when there are many.
//!
//! Moves are filed by slot into bins, and each bin has a part of the bodies and their boxes to itself.

use super::bodies::CollisionWorld;
use super::body::Key;
use crate::geometry::{Pose, Vector};
use crate::threads::{self, MANY_MOVERS};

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
pub(crate) struct Moves {
    bins: Vec<Bin>,
    count: usize,
}

#[derive(Default)]
#[repr(align(128))] // No two share a cache line.
struct Bin {
    runs: Vec<Run>,
    /// The slots that threads cannot finish side by side: the woken, the swept and the invalid.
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
}

impl<V: Vector, K: Key> CollisionWorld<V, K> {
    /// Moves each body to the `pose` of its row in `tables`. Returns those whose pose is invalid.
    pub(crate) fn apply_moves<T: Sync>(
        &mut self,
        moves: &mut Moves,
        tables: &[&[T]],
        pose: impl Fn(&T) -> Pose<V> + Sync,
    ) -> Vec<K> {
        let pool = threads::compute_pool();
        let is_many = std::mem::take(&mut moves.count) >= MANY_MOVERS;
        let mut workers = vec![(); if is_many { pool.thread_num() + 1 } else { 1 }];
        let (entries, step) = self.broad.entries_mut();
        let size = SLOTS_IN_BIN as usize;
        let parts = self.bodies.chunks_mut(size).zip(entries.chunks_mut(size));
        let jobs = moves.bins.iter_mut().zip(parts).filter(|(bin, _)| !bin.runs.is_empty());
        threads::share(pool, &mut workers, jobs, |(), (bin, (bodies, entries))| {
            for Run { slot, table, row, len } in bin.runs.drain(..) {
                let first = slot as usize % size;
                let own = bodies[first..].iter_mut().zip(&mut entries[first..]);
                let rows = &tables[table as usize][row as usize..][..len as usize];
                for (((body, entry), row), slot) in own.zip(rows).zip(slot..) {
                    if body.move_to(pose(row)) {
                        bin.any_differed = true;
                        let is_plain = body.pose.is_valid() && body.path.is_none();
                        if !(is_plain && entry.try_move(body.item(), step)) {
                            bin.unfinished.push(slot);
                        }
                    }
                }
            }
        });

        let mut invalid = Vec::new();
        for bin in &mut moves.bins {
            if std::mem::take(&mut bin.any_differed) {
                self.broad.note_moves();
            }
            for slot in bin.unfinished.drain(..) {
                self.commit(slot);
                let body = self.body(slot);
                invalid.extend((!body.pose.is_valid()).then_some(body.key));
            }
        }
        invalid
    }
}
