//! Settings by name, to and from text.

use super::error::SettingsError;
use super::fields::Settings;
use super::measure::Measure;
use super::value::Units;

/// Below these, a number is far likelier to be inches than millimetres.
const INCH_SIZED: [(&str, f64); 9] = [
    ("plate", 15.0),
    ("margin", 1.0),
    ("clearance", 0.02),
    ("groove_width", 0.01),
    ("cut_depth", 0.01),
    ("safe_height", 0.3),
    ("park_height", 2.0),
    ("feed", 80.0),
    ("plunge_feed", 30.0),
];

impl Settings {
    /// Sets one setting from text, in any letter case. `-` and `_` are the same in a name.
    /// Lengths, speeds and times may carry a unit, as in `4in`, `10mm/s` or `2h`.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), SettingsError> {
        let key = name.replace('-', "_");
        let (field, value) = self
            .values_mut()
            .find(|(field, _)| field.name == key)
            .ok_or_else(|| SettingsError::UnknownKey(name.into()))?;
        let measure = Measure::of(field.unit);
        let axes = match field.unit {
            "WxH" | "STEPS" => 2,
            "MM/S2" => 3,
            _ => 1,
        };
        // One number serves for every axis.
        let copies = if measure.split(text).is_some() { axes } else { 1 };
        value.assign(&vec![text; copies].join(","), measure).map_err(|expected| {
            SettingsError::BadValue { key: field.name, value: text.into(), expected }
        })
    }

    /// Sets several. If the G-code is then to be in inches, a bare number that makes sense only as
    /// inches is refused, since it would be taken as millimetres.
    pub fn set_all(&mut self, changes: &[(impl AsRef<str>, String)]) -> Result<(), SettingsError> {
        for (name, text) in changes {
            self.set(name.as_ref(), text)?;
        }
        changes.iter().try_for_each(|(name, text)| self.check_unambiguous(name.as_ref(), text))
    }

    /// One setting as text that [`set`](Self::set) reads.
    pub fn get(&self, name: &str) -> Option<String> {
        self.values().find(|(field, _)| field.name == name).map(|(_, value)| value.text())
    }

    /// Refuses a number with no unit that is probably meant in the inches of the G-code.
    pub fn check_unambiguous(&self, name: &str, text: &str) -> Result<(), SettingsError> {
        let key = name.replace('-', "_");
        let Some(&(key, limit)) = INCH_SIZED.iter().find(|(name, _)| *name == key) else {
            return Ok(());
        };
        let bare = Measure::Plain.parse_list(text).map(|numbers| numbers[0]);
        match bare
            .filter(|&value| self.machine.units == Units::Inch && 0.0 < value && value < limit)
        {
            Some(value) => {
                let is_speed = key.ends_with("feed");
                let [metric, imperial] = if is_speed { ["mm/min", "in/min"] } else { ["mm", "in"] };
                Err(SettingsError::Ambiguous { key, value, metric, imperial })
            }
            None => Ok(()),
        }
    }
}
