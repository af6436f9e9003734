//! Keeps cuts apart, since grooves that cross or crowd spoil each other's polish.
//!
//! There are two passes, and in both the nearer point wins. [`shift`] lays each groove, piece by
//! piece, into the room that is left on a map of the plate. The map is coarse, so it saves light
//! but promises nothing. [`trim`] then enforces the clearance exactly, on the curves themselves.

mod crowding;
mod occupancy;
pub(super) mod shift;
pub(super) mod trim;

use super::Settings;
use super::export::STRAY;
use super::optics::Groove;

/// The clearance, with room on each side for arcs that stray from the Béziers and for rounding.
fn kept_apart(settings: &Settings) -> f64 {
    settings.clearance + 2.0 * (STRAY + 0.0005)
}

/// The narrowest piece of a groove that is worth a plunge.
fn least_width(groove: &Groove, settings: &Settings) -> f64 {
    let widest =
        settings.stripe.map_or(groove.half_width(), |band| groove.half_width().min(band / 2.0));
    (0.7 * widest).clamp(0.12, 0.45)
}
