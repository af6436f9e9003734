//! Applies a frame's moves to the bodies, on every thread when there are many.
//!
//! Moves are filed by slot into bins, and each bin has a run of the bodies and their boxes to itself.

use super::Dimension;
use super::body::Body;
use crate::broad::Forest;
use crate::broad::threads::{self, MANY_MOVERS};

const SLOTS_IN_BIN: usize = 512;

/// Where in the ECS a body's new pose is.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub slot: u32,
    pub table: u32,
    pub row: u32,
}

#[derive(Default)]
pub(super) struct Moves {
    bins: Vec<Bin>,
}

#[derive(Default)]
#[repr(align(128))] // No two share a cache line.
struct Bin {
    moves: Vec<Move>,
    any_differed: bool,
}

impl Moves {
    #[inline(always)]
    pub fn push(&mut self, change: Move) {
        match self.bins.get_mut(change.slot as usize / SLOTS_IN_BIN) {
            Some(bin) => bin.moves.push(change),
            None => self.push_to_new_bin(change),
        }
    }

    #[cold]
    fn push_to_new_bin(&mut self, change: Move) {
        self.bins.resize_with(change.slot as usize / SLOTS_IN_BIN + 1, Bin::default);
        self.push(change);
    }

    /// Moves the bodies, and the boxes of those that were moving already.
    pub fn apply<V: Dimension>(
        &mut self,
        bodies: &mut [Body<V>],
        forest: &mut Forest<V>,
        tables: &[&[V::Global]],
    ) {
        let (pool, count) =
            (threads::compute_pool(), self.bins.iter().map(|bin| bin.moves.len()).sum::<usize>());
        let mut workers = vec![(); if count >= MANY_MOVERS { pool.thread_num() + 1 } else { 1 }];
        let (entries, step) = forest.entries_mut();
        let runs = bodies.chunks_mut(SLOTS_IN_BIN).zip(entries.chunks_mut(SLOTS_IN_BIN));
        let jobs = self.bins.iter_mut().zip(runs).filter(|(bin, _)| !bin.moves.is_empty());
        threads::share(pool, &mut workers, jobs, |(), (bin, (bodies, entries))| {
            bin.moves.retain(|&Move { slot, table, row }| {
                let (body, entry) = (
                    &mut bodies[slot as usize % SLOTS_IN_BIN],
                    &mut entries[slot as usize % SLOTS_IN_BIN],
                );
                let differs = body.move_to(V::pose(&tables[table as usize][row as usize]));
                bin.any_differed |= differs;
                differs
                    && !(body.is_valid()
                        && body.flight.is_none()
                        && entry.try_move(body.item(), step))
            });
        });
        if self.bins.iter_mut().fold(false, |any, bin| any | std::mem::take(&mut bin.any_differed))
        {
            forest.note_moves();
        }
    }

    /// The slots that need more than [`Self::apply`] did: the woken, the swept and the invalid.
    pub fn take_unfinished(&mut self) -> impl Iterator<Item = u32> {
        self.bins.iter_mut().flat_map(|bin| bin.moves.drain(..)).map(|change| change.slot)
    }
}
