//! From cuts to a machine's moves, and what the machine then makes of them.
//!
//! A cut is followed by `arcs`, or by lines between points of the motors' `lattice`. `moves` adds
//! the travel, the plunge and the lift, at the heights of any `height_map`. `controller` breaks the
//! moves into the chords that are really run, `planner` times those, and `estimate` sums up.

mod arcs;
mod controller;
mod estimate;
mod height_map;
mod lattice;
mod moves;
mod planner;

pub(super) use arcs::{Arc, fit_arcs};
pub(super) use controller::{chord_ends, on_lattice};
pub use estimate::Minutes;
pub(super) use estimate::{SLOWEST_ACCELERATION, Timing, best_saving, glint_error};
pub(super) use height_map::HeightMap;
pub(super) use moves::{Motion, Move, Phase, Tool, stray};
