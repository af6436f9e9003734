//! A flag for each setting, laid over an optional settings file.

use std::path::PathBuf;

use bevy_overlap::hologram::{HologramError, Settings};
use clap::{Arg, ArgMatches, Command, value_parser};

#[derive(Default)]
pub struct SettingsFlags {
    pub file: Option<PathBuf>,
    given: Vec<(&'static str, String)>,
}

impl SettingsFlags {
    pub fn resolve(&self) -> Result<Settings, HologramError> {
        let mut settings =
            self.file.as_ref().map_or_else(|| Ok(Settings::default()), Settings::load)?;
        self.given.iter().try_for_each(|(name, text)| settings.set(name, text))?;
        settings.validate()?;
        Ok(settings)
    }
}

impl clap::Args for SettingsFlags {
    fn augment_args(command: Command) -> Command {
        let file = Arg::new("settings")
            .long("settings")
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf));
        let mut command = command
            .arg(file.help("Read settings from a TOML file. Flags override it"))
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
        Ok(Self { file: matches.get_one("settings").cloned(), given: given.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Hides from a command's help the settings that do nothing there.
pub fn showing_only(relevant: &'static [&str]) -> impl Fn(Arg) -> Arg {
    move |flag| {
        let name = flag.get_id().as_str();
        let is_idle =
            Settings::FIELDS.iter().any(|field| field.name == name) && !relevant.contains(&name);
        flag.hide(is_idle)
    }
}
