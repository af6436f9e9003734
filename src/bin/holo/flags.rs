//! A flag for each setting, laid over an optional settings file.

use std::path::PathBuf;

use bevy_overlap::hologram::{Field, HologramError, MachineSettings, Settings, SettingsError};
use clap::{Arg, ArgMatches, Command, value_parser};

use crate::failure::Failure;

#[derive(Default)]
pub struct SettingsFlags {
    pub file: Option<PathBuf>,
    machine: Option<PathBuf>,
    given: Vec<(&'static str, String)>,
}

impl SettingsFlags {
    /// The defaults or the settings file, with the flags laid over them.
    pub fn resolve(&self) -> Result<Settings, HologramError> {
        let mut settings =
            self.file.as_ref().map_or_else(|| Ok(Settings::default()), Settings::load)?;
        self.overrule(&mut settings)?;
        settings.validate()?;
        Ok(settings)
    }

    /// Lays the flags alone over `settings`.
    pub fn overrule(&self, settings: &mut Settings) -> Result<(), HologramError> {
        if let Some(machine) = &self.machine {
            settings.machine.describe(machine)?;
        }
        Ok(settings.set_all(&self.given)?)
    }

    /// The files that the settings come from.
    pub fn inputs(&self, machine: &MachineSettings) -> Vec<PathBuf> {
        self.file.iter().chain(&self.machine).chain(&machine.height_map).cloned().collect()
    }

    /// The failure, in terms of what was typed.
    pub fn explain(&self, mut failure: Failure) -> String {
        match &mut failure {
            // What is wrong in a file goes by the file's own keys.
            Failure::Hologram(HologramError::InFile { source, .. })
                if matches!(**source, HologramError::Settings(_)) =>
            {
                failure.to_string()
            }
            Failure::Hologram(HologramError::Settings(SettingsError::BadValue {
                key,
                value,
                ..
            })) => {
                if let Some((_, typed)) = self.given.iter().find(|(name, _)| name == key) {
                    value.clone_from(typed);
                }
                as_flags(&failure.to_string())
            }
            _ => as_flags(&failure.to_string()),
        }
    }
}

/// With each setting that the library names as `max_shift` named as --max-shift.
pub fn as_flags(message: &str) -> String {
    let others = ["machine", "font", "depths", "feeds"];
    let names = Settings::FIELDS.iter().map(|field| field.name).chain(others);
    names.fold(message.into(), |message: String, name| {
        message.replace(&format!("`{name}`"), &format!("--{}", name.replace('_', "-")))
    })
}

impl clap::Args for SettingsFlags {
    fn augment_args(command: Command) -> Command {
        let file = Arg::new("settings")
            .long("settings")
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf));
        let profiles = MachineSettings::profiles().collect::<Vec<_>>().join(", ");
        let machine = Arg::new("machine")
            .long("machine")
            .value_name("NAME|FILE")
            .value_parser(value_parser!(PathBuf))
            .help(format!(
                "Take the machine's steps, speeds and accelerations from a file that holds GRBL's \
                 answer to $$, or from a profile: {profiles}"
            ));
        let mut command = command
            .arg(file.help("Read settings from a TOML file. Flags override it"))
            .arg(machine)
            .args_override_self(true);
        for field in Settings::FIELDS {
            command = command.next_help_heading(field.group);
            let default = Settings::default()
                .get(field.name)
                .filter(|text| !["", "none", "false"].contains(&text.as_str()));
            let default = default.map_or(String::new(), |text| {
                format!(
                    " [default: {}]",
                    text.replace(',', if field.unit == "WxH" { "x" } else { "," })
                )
            });
            let long: &'static str = field.name.replace('_', "-").leak();
            let flag = Arg::new(field.name)
                .long(long)
                .value_name(field.unit)
                .help(format!("{}{default}", field.help));
            command = command.arg(match field.unit {
                "true|false" => {
                    flag.num_args(0..=1).require_equals(true).default_missing_value("true")
                }
                _ => flag.allow_hyphen_values(true),
            });
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SettingsFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = Settings::FIELDS
            .iter()
            .filter_map(|field| Some((field.name, matches.get_one::<String>(field.name)?.clone())));
        let [file, machine] = ["settings", "machine"].map(|name| matches.get_one(name).cloned());
        Ok(Self { file, machine, given: given.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Hides from a command's help the settings that do nothing there.
pub fn showing_only(is_relevant: fn(&Field) -> bool) -> impl Fn(Arg) -> Arg {
    move |flag| {
        let name = flag.get_id().as_str();
        let is_idle =
            Settings::FIELDS.iter().any(|field| field.name == name && !is_relevant(field));
        flag.hide(is_idle)
    }
}
