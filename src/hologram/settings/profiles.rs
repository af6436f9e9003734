//! What common machines are like, and what a GRBL controller says of itself.

use std::path::Path;

use super::error::SettingsError;
use super::fields::MachineSettings;
use super::value::Dialect;
use crate::hologram::error::HologramError;
use crate::hologram::files;

/// Each as the listing that it would give. Those of GRBL, the Shapeokos and the X-Carve are the
/// defaults in GRBL 1.1's source. Kits and printers vary, so the other two are only typical.
const PROFILES: [(&str, Dialect, &str); 6] = [
    (
        "grbl",
        Dialect::Grbl,
        "$11=0.01 $12=0.002 $100=250 $101=250 $110=500 $111=500 $112=500 $120=10 $121=10 $122=10",
    ),
    (
        "3018",
        Dialect::Grbl,
        "$11=0.01 $12=0.002 $100=800 $101=800 $110=1000 $111=1000 $112=600 $120=30 $121=30 $122=30",
    ),
    (
        "shapeoko-2",
        Dialect::Grbl,
        "$11=0.02 $12=0.002 $100=40 $101=40 $110=5000 $111=5000 $112=500 $120=250 $121=250 $122=50",
    ),
    (
        "shapeoko-3",
        Dialect::Grbl,
        "$11=0.02 $12=0.01 $100=40 $101=40 $110=5000 $111=5000 $112=5000 $120=400 $121=400 $122=400",
    ),
    (
        "x-carve",
        Dialect::Grbl,
        "$11=0.02 $12=0.002 $100=40 $101=40 $110=8000 $111=8000 $112=500 $120=500 $121=500 $122=50",
    ),
    (
        "ender-3",
        Dialect::Marlin,
        "$11=0.01 $12=0.002 $100=80 $101=80 $110=6000 $111=6000 $112=300 $120=500 $121=500 $122=100",
    ),
];

impl MachineSettings {
    /// The names that [`describe`](Self::describe) knows.
    pub fn profiles() -> impl Iterator<Item = &'static str> {
        PROFILES.iter().map(|&(name, ..)| name)
    }

    /// Takes the controller, steps, speeds and accelerations from one of the
    /// [`profiles`](Self::profiles), or from a file that holds what GRBL answers to `$$`.
    pub fn describe(&mut self, profile_or_file: impl AsRef<Path>) -> Result<(), HologramError> {
        let path = profile_or_file.as_ref();
        let is_named = |name: &str| path.as_os_str().eq_ignore_ascii_case(name);
        if let Some(&(_, dialect, listing)) = PROFILES.iter().find(|(name, ..)| is_named(name)) {
            self.read_grbl_listing(listing)?;
            self.dialect = dialect;
            return Ok(());
        }
        if !path.exists() {
            let names = Self::profiles().collect::<Vec<_>>().join(", ");
            return Err(SettingsError::BadValue {
                key: "machine",
                value: path.display().to_string(),
                expected: format!("one of {names}, or a file that holds GRBL's answer to $$"),
            }
            .into());
        }
        self.read_grbl_listing(&files::read_text(path)?).map_err(HologramError::in_file(path))
    }

    /// Reads GRBL's answer to `$$`, with whatever a sender has written round its lines.
    pub fn read_grbl_listing(&mut self, listing: &str) -> Result<(), SettingsError> {
        let entries: Vec<(u32, f64)> = listing.split('$').filter_map(entry).collect();
        // In a console's log, the last word on a setting stands.
        let find = |wanted| entries.iter().rfind(|&&(number, _)| number == wanted).map(|it| it.1);
        let need = |number| {
            find(number).filter(|&value| value > 0.0).ok_or_else(|| {
                SettingsError::Syntax(format!(
                    "it gives no ${number} above zero: save all of GRBL's answer to $$"
                ))
            })
        };
        *self = Self {
            dialect: Dialect::Grbl,
            steps_per_mm: Some([need(100)?, need(101)?]),
            acceleration: Some([need(120)?, need(121)?, need(122)?]),
            rapid_feed: need(110)?.min(need(111)?),
            z_rapid_feed: Some(need(112)?),
            junction_deviation: find(11).unwrap_or(self.junction_deviation),
            // The listing has three decimals, so a finer tolerance shows as zero.
            arc_tolerance: need(12).unwrap_or(self.arc_tolerance),
            ..self.clone()
        };
        Ok(())
    }
}

/// The number and the value at the start of `100=250.000 (x, step/mm)`.
fn entry(text: &str) -> Option<(u32, f64)> {
    let (number, rest) = text.split_once('=')?;
    let (value, _) = fast_float2::parse_partial(rest.trim_start()).ok()?;
    Some((number.trim().parse().ok()?, value))
}
