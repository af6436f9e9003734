//! Keeps cuts apart, since grooves that cross or crowd spoil each other's polish.
//!
//! There are two passes, and in both the point that comes first wins. [`shift`] lays each groove,
//! piece by piece, into the room that is left on a map of the plate. The map is coarse, so it saves
//! light but promises nothing. [`trim`] then enforces the clearance exactly, on the curves
//! themselves, and keeps them off the margin and the hole.

mod crowding;
mod occupancy;
mod rules;
pub(super) mod shift;
pub(super) mod trim;

pub(super) use rules::Rules;
