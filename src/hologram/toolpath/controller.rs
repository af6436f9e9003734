//! What a controller makes of an arc.

use glam::DVec2;

use crate::hologram::settings::{Dialect, MachineSettings};

/// Stock Marlin's longest chord, in millimetres.
const MARLIN_CHORD: f64 = 1.0;
/// LinuxCNC follows arcs exactly. Chords within this, in millimetres, take the same time.
pub(super) const LINUXCNC_TOLERANCE: f64 = 0.001;

/// The end of each chord that the controller cuts for an arc from `start` about `center`.
pub(in crate::hologram) fn chord_ends(
    start: DVec2,
    center: DVec2,
    sweep: f64,
    machine: &MachineSettings,
) -> impl Iterator<Item = DVec2> + use<> {
    let spoke = start - center;
    let radius = spoke.length();
    let length = sweep.abs() * radius;
    // GRBL rounds the count down.
    let within =
        |tolerance: f64| (length / 2.0 / (tolerance * (2.0 * radius - tolerance)).sqrt()) as u32;
    let count = match machine.dialect {
        Dialect::Grbl => within(machine.arc_tolerance),
        Dialect::LinuxCnc => within(LINUXCNC_TOLERANCE),
        Dialect::Marlin => (length / MARLIN_CHORD).ceil() as u32,
    }
    .max(1);
    let turn = DVec2::from_angle(sweep / f64::from(count));
    (0..count).scan(spoke, move |spoke, _| {
        *spoke = turn.rotate(*spoke);
        Some(center + *spoke)
    })
}

/// Where the motors stop for a point in work coordinates.
pub(in crate::hologram) fn on_lattice(point: DVec2, machine: &MachineSettings) -> DVec2 {
    machine.lattice().map(DVec2::from).map_or(point, |steps| (point * steps).round() / steps)
}
