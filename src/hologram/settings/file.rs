//! Settings as TOML.

use std::path::Path;

use toml::{Table, Value};

use super::{Settings, SettingsError};
use crate::hologram::{HologramError, files};

const VERSION: f64 = 1.0;

impl Settings {
    /// Reads a settings file. What it leaves out keeps its default.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HologramError> {
        let path = path.as_ref();
        let bytes = files::read(path).map_err(HologramError::io(path))?;
        Self::from_toml(&String::from_utf8_lossy(&bytes)).map_err(HologramError::in_file(path))
    }

    /// Reads the text of a settings file.
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        let mut table: Table = text
            .parse()
            .map_err(|error: toml::de::Error| SettingsError::Syntax(error.to_string()))?;
        if let Some(version) = table.remove("version").as_ref().map(as_text)
            && version.parse() != Ok(VERSION)
        {
            return Err(SettingsError::Version(version));
        }
        let mut settings = Self::default();
        for (key, value) in &table {
            let is_code = matches!(key.as_str(), "header" | "footer");
            let text = match value {
                Value::Array(items) => items
                    .iter()
                    .map(as_text)
                    .collect::<Vec<_>>()
                    .join(if is_code { "\n" } else { "," }),
                other => as_text(other),
            };
            settings.set(key, &text)?;
        }
        Ok(settings)
    }

    /// The text of a settings file that holds every setting.
    pub fn to_toml(&self) -> String {
        let keys = toml::to_string(self).expect("numbers, words and lists of them are all TOML");
        format!("version = {VERSION}\n{keys}")
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
