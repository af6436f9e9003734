//! `holo calibrate` and `holo outline`, which come before the first real plate.

use std::path::{Path, PathBuf};

use bevy_overlap::hologram::{
    Field, Format, HologramError, Settings, SettingsError, calibration_plate, outline_pass,
    parse_feed, parse_length,
};
use clap::Args;

use crate::failure::Failure;
use crate::flags::{SettingsFlags, showing_only};
use crate::outputs;

fn moves_the_tool(field: &Field) -> bool {
    let groups = ["Plate", "Cutting", "Your own G-code"];
    let others = ["dialect", "acceleration", "rapid_feed", "cut_depth"];
    groups.contains(&field.group) && field.name != "time_budget" || others.contains(&field.name)
}

#[derive(Args)]
#[command(mut_args = showing_only(moves_the_tool))]
pub struct Calibrate {
    /// The G-code file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The cut depth of each row
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "0.02,0.04,0.06,0.08,0.1",
        value_name = "mm,..."
    )]
    depths: Vec<String>,
    /// The feed of each column
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "250,500,750,1000",
        value_name = "mm/min,..."
    )]
    feeds: Vec<String>,
    #[command(flatten)]
    pub settings: SettingsFlags,
}

#[derive(Args)]
#[command(mut_args = showing_only(moves_the_tool))]
pub struct Outline {
    /// The G-code file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    pub settings: SettingsFlags,
}

fn prepare(output: &Path, flags: &SettingsFlags) -> Result<Settings, Failure> {
    if Format::of(output).ok() != Some(Format::Gcode) {
        let expected = ".nc, .gcode, .ngc, .gc or .tap";
        return Err(HologramError::UnknownFormat { path: output.into(), expected }.into());
    }
    let settings = flags.resolve()?;
    outputs::check(&[output], &flags.inputs(&settings.machine))?;
    Ok(settings)
}

/// The values of `flag`, each held to the rules of the setting `like`.
fn trials(
    texts: &[String],
    [flag, like]: [&'static str; 2],
    parse: fn(&str) -> Option<f64>,
    settings: &Settings,
) -> Result<Vec<f64>, HologramError> {
    for text in texts {
        let mut trial = settings.clone();
        let mut checked = trial.set_all(&[(like, text.clone())]).and_then(|()| trial.validate());
        if let Err(SettingsError::BadValue { key, .. } | SettingsError::Ambiguous { key, .. }) =
            &mut checked
        {
            *key = flag;
        }
        checked?;
    }
    Ok(texts.iter().filter_map(|text| parse(text)).collect())
}

impl Calibrate {
    pub fn run(&self) -> Result<String, Failure> {
        let settings = prepare(&self.output, &self.settings)?;
        let depths = trials(&self.depths, ["depths", "cut_depth"], parse_length, &settings)?;
        let feeds = trials(&self.feeds, ["feeds", "feed"], parse_feed, &settings)?;
        outputs::write(vec![(
            self.output.clone(),
            calibration_plate(&settings, &depths, &feeds)?,
        )])?;
        Ok(format!(
            "Wrote {}: {} rows of cut depth by {} columns of feed\n",
            self.output.display(),
            depths.len(),
            feeds.len()
        ))
    }
}

impl Outline {
    pub fn run(&self) -> Result<String, Failure> {
        let settings = prepare(&self.output, &self.settings)?;
        outputs::write(vec![(self.output.clone(), outline_pass(&settings)?)])?;
        let height = settings.machine.park_height.max(settings.machine.safe_height);
        Ok(format!(
            "Wrote {}: the plate's edge, traced {height} mm above it\n",
            self.output.display()
        ))
    }
}
