//! Applies a frame's moves to the bodies, on every thread when there are many.
//!
//! Moves are filed by slot into bins, and each bin has a run of the bodies to itself.

use super::Dimension;
use super::body::Body;
use crate::broad::threads::{self, MANY_MOVERS};
use crate::geometry::tree::Item;

const SLOTS_IN_BIN: usize = 512;

/// Where in the ECS a body's new pose is.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub slot: u32,
    pub table: u32,
    pub row: u32,
}

pub(super) struct Moves<V> {
    pub bins: Vec<Bin<V>>,
}

#[repr(align(128))] // No two share a cache line.
pub(super) struct Bin<V> {
    moves: Vec<Move>,
    /// The new boxes of the ordinary bodies.
    pub moved: Vec<Item<V>>,
    /// The slots of the swept and the invalid, which need more than a new box.
    pub unusual: Vec<u32>,
}

impl<V> Default for Moves<V> {
    fn default() -> Self {
        Self { bins: Vec::new() }
    }
}

impl<V: Dimension> Moves<V> {
    #[inline(always)]
    pub fn push(&mut self, change: Move) {
        let bin = change.slot as usize / SLOTS_IN_BIN;
        if bin >= self.bins.len() {
            self.bins.resize_with(bin + 1, || Bin {
                moves: Vec::new(),
                moved: Vec::new(),
                unusual: Vec::new(),
            });
        }
        self.bins[bin].moves.push(change);
    }

    /// Moves the bodies, and leaves in each bin what the broad phase must be told.
    pub fn apply(&mut self, bodies: &mut [Body<V>], tables: &[&[V::Global]]) {
        let (pool, count) =
            (threads::compute_pool(), self.bins.iter().map(|bin| bin.moves.len()).sum::<usize>());
        let mut workers = vec![(); if count >= MANY_MOVERS { pool.thread_num() + 1 } else { 1 }];
        let jobs = self
            .bins
            .iter_mut()
            .zip(bodies.chunks_mut(SLOTS_IN_BIN))
            .filter(|(bin, _)| !bin.moves.is_empty());
        threads::share(pool, &mut workers, jobs, |(), (bin, bodies)| {
            for Move { slot, table, row } in bin.moves.drain(..) {
                let body = &mut bodies[slot as usize % SLOTS_IN_BIN];
                if !body.move_to(V::pose(&tables[table as usize][row as usize])) {
                    continue;
                }
                if body.is_valid() & !body.swept {
                    bin.moved.push(body.item(slot));
                } else {
                    bin.unusual.push(slot);
                }
            }
        });
    }
}
