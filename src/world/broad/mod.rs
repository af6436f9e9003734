//! Which boxes overlap, from one step to the next, at a cost that follows what moved.
//!
//! The [`BroadPhase`] keeps moving and resting boxes in separate trees. The [`PairFinder`] joins
//! the moving tree with itself and with the others, and the [`PairSet`] turns each step's pairs
//! into starts and ends.

mod finder;
mod pair_set;
mod phase;

pub(super) use finder::{NarrowPhase, PairFinder};
pub(super) use pair_set::{PairKey, PairSet};
pub(super) use phase::BroadPhase;
