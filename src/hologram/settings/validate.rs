//! Each setting's range, and the settings against each other.

use super::error::SettingsError;
use super::fields::{Field, Settings};
use super::value::{Blank, Dialect, Units};

/// The longest line of G-code that every controller takes.
pub(in crate::hologram) const LINE_LENGTH: usize = 70;
/// Grooves wider than this, in millimetres, are not a hologram's.
const WIDEST_GROOVE: f64 = 2.0;

impl Settings {
    /// Checks each setting's range, and the settings against each other. Building does this first.
    pub fn validate(&self) -> Result<(), SettingsError> {
        for (Field { name, range, .. }, value) in self.values() {
            let in_range = value.numbers().iter().all(|number| range.contains(number));
            self.require(in_range, name, format!("from {} to {}", range.start(), range.end()))?;
        }
        self.validate_subject()?;
        self.validate_plate()?;
        self.validate_machine()
    }

    fn require(
        &self,
        holds: bool,
        key: &'static str,
        expected: impl Into<String>,
    ) -> Result<(), SettingsError> {
        if holds {
            return Ok(());
        }
        let value = self.get(key).unwrap_or_default();
        Err(SettingsError::BadValue { key, value, expected: expected.into() })
    }

    fn is_on_plate(&self, x: f64, y: f64) -> bool {
        x <= self.plate.size[0] && y <= self.plate.size[1]
    }

    fn validate_subject(&self) -> Result<(), SettingsError> {
        let subject = &self.subject;
        self.require(!subject.sample.is_empty(), "sample", "at least one way of sampling")?;
        let on_plate = subject.at.is_none_or(|[x, y]| self.is_on_plate(x, y));
        self.require(on_plate, "at", "on the plate")?;
        let range = self.plate.view_range;
        let in_view = subject.seen_from.is_none_or(|[from, to]| from.max(-range) < to.min(range));
        let expected = format!("from left to right, and meet the `view_range` of ±{range}°");
        self.require(in_view, "seen_from", expected)
    }

    fn validate_plate(&self) -> Result<(), SettingsError> {
        let plate = &self.plate;
        let [width, height] = plate.size;
        self.require(2.0 * plate.margin < width.min(height), "margin", "less than half the plate")?;
        let is_disc = plate.blank != Blank::Round || width == height;
        self.require(is_disc, "plate", "one diameter, for a round `blank`")?;
        let on_plate = plate.hole.is_none_or(|[x, y, _]| self.is_on_plate(x, y));
        self.require(on_plate, "hole", "on the plate")?;

        // Over the top of the plate, the lamp must stay well above the eye's mirror image.
        let lift = plate.light_altitude.to_radians().sin();
        let nearness =
            |distance: Option<f64>| distance.map_or(0.0, |distance| width.max(height) / distance);
        let lamp = nearness(plate.lamp_distance);
        let eye = nearness(plate.eye_distance);
        let key = if lamp > eye { "lamp_distance" } else { "eye_distance" };
        let expected = "farther, for a plate this large under a light this low";
        self.require(lamp + eye <= lift, key, expected)?;

        // A stripe must be long enough to cut where the groove is steepest.
        let least = (5.0 * plate.view_range.to_radians().sin() / lift).ceil() / 10.0;
        let is_tall_enough = plate.stripe.is_none_or(|band| band >= least);
        self.require(is_tall_enough, "stripe", format!("at least {least} for this light and view"))
    }

    fn validate_machine(&self) -> Result<(), SettingsError> {
        let machine = &self.machine;
        let stock_marlin = machine.dialect != Dialect::Marlin || machine.units == Units::Mm;
        self.require(stock_marlin, "units", "mm for Marlin, whose stock builds ignore inches")?;
        let expected = format!(
            "less, since a rigid tip would cut {:.1} mm wide: if yours is spring-loaded, give the \
             `groove_width` that it cuts",
            machine.cut_width()
        );
        self.require(machine.least_clearance() <= WIDEST_GROOVE, "cut_depth", expected)?;

        let is_plain = |line: &str| {
            line.len() <= LINE_LENGTH && line.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        };
        for (key, code) in [("header", &machine.header), ("footer", &machine.footer)] {
            let expected = format!("printable ASCII, in lines of up to {LINE_LENGTH} characters");
            self.require(code.lines().all(is_plain), key, expected)?;
        }
        Ok(())
    }
}
