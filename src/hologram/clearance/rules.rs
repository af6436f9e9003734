//! What both passes must hold to.

use crate::hologram::optics::{Groove, Optics};
use crate::hologram::points::Dot;
use crate::hologram::settings::{MachineSettings, PlateSettings};

/// What rounding in a file may move a cut by, in millimetres.
const ROUNDING: f64 = 0.0005;

#[derive(Clone, Copy)]
pub(in crate::hologram) struct Rules<'a> {
    pub optics: &'a Optics,
    pub plate: &'a PlateSettings,
    pub machine: &'a MachineSettings,
    /// How far the tool's path may be from the curves, in millimetres.
    pub stray: f64,
}

impl Rules<'_> {
    /// The clearance between the curves that leaves the asked one between the tool's paths.
    pub(super) fn kept_apart(&self) -> f64 {
        self.machine.least_clearance() + 2.0 * (self.stray + ROUNDING)
    }

    /// The narrowest piece of a groove that is worth a plunge, in millimetres.
    pub(super) fn least_width(&self, groove: &Groove) -> f64 {
        /// As a share of half the groove, and between these bounds in millimetres.
        const SHARE: f64 = 0.7;
        const BOUNDS: [f64; 2] = [0.12, 0.45];
        let half_width = groove.half_width();
        let widest = self.plate.stripe.map_or(half_width, |band| half_width.min(band / 2.0));
        (SHARE * widest).clamp(BOUNDS[0], BOUNDS[1])
    }

    /// The same for a piece that only some side views see.
    pub(super) fn worth_a_plunge(&self, point: &Dot, groove: &Groove) -> f64 {
        /// As a share of the groove, and at most in millimetres.
        const SHARE: f64 = 0.4;
        const WIDEST: f64 = 1.4;
        let can_be_spared = point.is_spare && self.plate.stripe.is_none();
        if can_be_spared { (SHARE * 2.0 * groove.half_width()).min(WIDEST) } else { 0.0 }
    }
}
