//! Settings as TOML. A job file is the same, with a table for each subject.

use std::path::Path;

use toml::{Table, Value};

use super::error::SettingsError;
use super::fields::{MachineSettings, Settings, SubjectSettings};
use super::value::Placement;
use crate::hologram::error::HologramError;
use crate::hologram::files;

pub(in crate::hologram) const VERSION: i64 = 2;

/// The keys of a subject's table that say what it is.
pub(in crate::hologram) const SOURCE_KEYS: [&str; 4] = ["model", "depth_map", "text", "font"];

pub(in crate::hologram) struct SettingsFile {
    pub settings: Settings,
    /// For each subject, the values of its [`SOURCE_KEYS`], and its settings.
    pub subjects: Vec<([Option<String>; 4], SubjectSettings)>,
}

impl SettingsFile {
    pub fn load(path: &Path) -> Result<Self, HologramError> {
        let text = files::read_text(path)?;
        Self::parse(&text, files::folder(path)).map_err(HologramError::in_file(path))
    }

    /// The files that it names are looked for in `folder`.
    fn parse(text: &str, folder: &Path) -> Result<Self, HologramError> {
        let syntax = |error: toml::de::Error| SettingsError::Syntax(error.to_string());
        let mut table: Table = text.parse().map_err(syntax)?;
        let version = table.remove("version").as_ref().map_or(VERSION.to_string(), as_text);
        let subjects = table.remove("subject");
        let machine = table.remove("machine").as_ref().map(as_text);

        let mut settings = Settings::default();
        if let Some(machine) = machine {
            let is_profile =
                MachineSettings::profiles().any(|it| it.eq_ignore_ascii_case(&machine));
            settings.machine.describe(if is_profile {
                machine.into()
            } else {
                folder.join(machine)
            })?;
        }
        match version.parse() {
            Ok(1.0) => settings.read_version_1(&table)?,
            Ok(2.0) => settings.set_all(&entries(&table))?,
            _ => return Err(SettingsError::Version(version).into()),
        }
        settings.machine.height_map = settings.machine.height_map.map(|path| folder.join(path));

        let subjects = match subjects {
            None => Vec::new(),
            Some(Value::Array(tables)) => tables,
            Some(table) => vec![table],
        };
        let subjects = subjects.into_iter().map(|table| read_subject(table, &settings));
        Ok(Self { subjects: subjects.collect::<Result<_, _>>()?, settings })
    }
}

/// What a subject's table leaves out, it takes from the top of the file.
fn read_subject(
    table: Value,
    shared: &Settings,
) -> Result<([Option<String>; 4], SubjectSettings), SettingsError> {
    let Value::Table(mut table) = table else {
        return Err(SettingsError::Syntax("each subject must be a [[subject]] table".into()));
    };
    let source = SOURCE_KEYS.map(|key| table.remove(key).map(|value| joined(&value, "\n")));
    let mut settings = shared.clone();
    for (key, text) in entries(&table) {
        let name = key.replace('-', "_");
        if Settings::FIELDS.iter().any(|field| field.name == name && field.part != "subject") {
            return Err(SettingsError::Syntax(format!(
                "`{key}` is for the whole plate, so it must come before the first [[subject]]"
            )));
        }
        settings.set(key, &text)?;
    }
    Ok((source, settings.subject))
}

impl Settings {
    /// Reads a settings file. What it leaves out keeps its default. Of a job file, this reads what
    /// comes before the subjects.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HologramError> {
        Ok(SettingsFile::load(path.as_ref())?.settings)
    }

    /// Reads the text of a settings file.
    pub fn from_toml(text: &str) -> Result<Self, SettingsError> {
        match SettingsFile::parse(text, Path::new("")) {
            Ok(file) => Ok(file.settings),
            Err(HologramError::Settings(error)) => Err(error),
            Err(other) => Err(SettingsError::Syntax(other.to_string())),
        }
    }

    /// The text of a settings file that holds every setting.
    pub fn to_toml(&self) -> String {
        format!("version = {VERSION}\n{}", to_table(self, |_| true))
    }

    /// Version 1 had other defaults, and its numbers were always millimetres.
    fn read_version_1(&mut self, table: &Table) -> Result<(), SettingsError> {
        self.subject.placement = Placement::Behind;
        self.subject.gap = Some(2.0);
        self.subject.spacing = Some(1.5);
        self.machine.clearance = Some(0.1);
        self.machine.cut_depth = 0.05;
        entries(table).iter().try_for_each(|(key, text)| self.set(key, text))
    }
}

/// The lines of TOML for the settings that are in the `wanted` parts, and are set.
pub(in crate::hologram) fn to_table(settings: &Settings, wanted: impl Fn(&str) -> bool) -> String {
    let mut settings = settings.clone();
    // The file may be saved in any folder.
    settings.machine.height_map = settings.machine.height_map.map(|path| files::absolute(&path));
    let table = Table::try_from(&settings).unwrap_or_default();
    let fields = Settings::FIELDS.iter().filter(|field| wanted(field.part));
    let line = |name: &str, unit: &str| {
        let value = table.get(name)?;
        let text = joined(value, ",");
        let unit = if unit == "WxH" { "mm" } else { unit };
        Some(match settings.check_unambiguous(name, &text) {
            Ok(()) => format!("{name} = {value}\n"),
            Err(_) => format!("{name} = \"{text}{unit}\"\n"),
        })
    };
    fields.filter_map(|field| line(field.name, field.unit)).collect()
}

fn entries(table: &Table) -> Vec<(&str, String)> {
    let separator = |key: &str| if matches!(key, "header" | "footer") { "\n" } else { "," };
    table.iter().map(|(key, value)| (key.as_str(), joined(value, separator(key)))).collect()
}

fn joined(value: &Value, separator: &str) -> String {
    match value {
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(separator),
        other => as_text(other),
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
