//! Which boxes overlap, from one step to the next, at a cost that follows what moved.
//!
//! The [`Forest`] keeps moving and resting boxes in separate trees. The [`PairFinder`] joins the
//! moving tree with itself and with the others, and the [`PairSet`] turns each step's pairs into
//! starts and ends.

mod finder;
mod forest;
mod pair_set;
pub(crate) mod threads;

pub(crate) use finder::{NarrowPhase, PairFinder};
pub(crate) use forest::Forest;
pub(crate) use pair_set::{PairKey, PairSet};
