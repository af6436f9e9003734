//! `holo preview` and `holo views`.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

use bevy_overlap::hologram::{
    Engraving, Field, Model, Picture, Settings, Viewpoint, contact_sheet, limits,
};
use clap::{Args, value_parser};

use crate::failure::Failure;
use crate::flags::{SettingsFlags, showing_only};
use crate::outputs;

const SWEEP_FRAMES: u32 = 48;
/// The sweep stops just short of the view range, where the glints go out.
const SWEEP_REACH: f64 = 0.95;

/// The settings that overrule a toolpath's header, or say what a machine makes of it.
fn changes_preview(field: &Field) -> bool {
    let others = ["origin", "dialect", "steps_per_mm", "arc_tolerance"];
    field.part == "plate" && !["margin", "stripe"].contains(&field.name)
        || others.contains(&field.name)
}

#[derive(Args)]
#[command(mut_args = showing_only(changes_preview))]
pub struct Preview {
    /// A G-code or SVG file
    toolpath: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The eye's angle to the right of straight ahead
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true, value_name = "degrees", value_parser = angle)]
    azimuth: f64,
    /// Draw the left eye's view beside the right eye's
    #[arg(long)]
    stereo: bool,
    /// Draw both eyes' views in one, for red-cyan glasses
    #[arg(long, conflicts_with = "stereo")]
    anaglyph: bool,
    /// Write an animated PNG of the eye sweeping over the view range
    #[arg(long, conflicts_with = "azimuth")]
    sweep: bool,
    /// The length of a view's longer side
    #[arg(long, default_value_t = 800, value_parser = value_parser!(u32).range(16..=i64::from(limits::PICTURE_SIDE)))]
    pixels: u32,
    #[command(flatten)]
    pub settings: SettingsFlags,
}

fn angle(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|degrees: &f64| degrees.abs() <= 85.0)
        .ok_or("it must be from -85 to 85")
}

fn check_output(output: &Path, input: &Path, flags: &SettingsFlags) -> Result<(), Failure> {
    outputs::check_extension(output, &["png", "apng"], ".png")?;
    let inputs: Vec<PathBuf> = flags.file.iter().cloned().chain([input.into()]).collect();
    outputs::check(&[output], &inputs)
}

impl Preview {
    pub fn run(&self) -> Result<String, Failure> {
        check_output(&self.output, &self.toolpath, &self.settings)?;
        let engraving = Engraving::load_with(&self.toolpath, |settings| {
            if let Some(file) = &self.settings.file {
                *settings = Settings::load(file)?;
            }
            self.settings.overrule(settings)
        })?;
        let viewpoint = Viewpoint::new(&engraving.plate).turned(self.azimuth);
        let draw = match (self.stereo, self.anaglyph) {
            (true, _) => Engraving::stereo_pair,
            (_, true) => Engraving::anaglyph,
            _ => Engraving::picture,
        };
        let frame = engraving.frame();
        let png = Picture::encode_png(if self.sweep { SWEEP_FRAMES } else { 1 }, |number| {
            let phase = TAU * f64::from(number) / f64::from(SWEEP_FRAMES);
            let swing = SWEEP_REACH * engraving.plate.view_range * phase.sin();
            draw(&engraving, &viewpoint.turned(swing), frame, self.pixels)
        })?;
        outputs::write(vec![(self.output.clone(), png)])?;
        Ok(format!(
            "Wrote {}: {} glints, seen from {}° under a lamp at {}°\n",
            self.output.display(),
            engraving.glints(&viewpoint).len(),
            self.azimuth,
            engraving.plate.light_altitude,
        ))
    }
}

#[derive(Args)]
#[command(mut_args = showing_only(|field| field.part != "machine" && !["turn", "tilt"].contains(&field.name)))]
pub struct Views {
    /// A model's file
    model: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The length of each view's longer side
    #[arg(long, default_value_t = 440, value_parser = value_parser!(u32).range(16..=i64::from(limits::PICTURE_SIDE / 4)))]
    pixels: u32,
    #[command(flatten)]
    pub settings: SettingsFlags,
}

impl Views {
    pub fn run(&self) -> Result<String, Failure> {
        let settings = self.settings.resolve()?;
        check_output(&self.output, &self.model, &self.settings)?;
        let sheet = contact_sheet(&Model::load(&self.model)?, &settings, self.pixels)?;
        outputs::write(vec![(self.output.clone(), Picture::encode_png(1, |_| sheet.clone())?)])?;
        Ok(format!(
            "Wrote {}: give holo build the flags under the best view\n",
            self.output.display()
        ))
    }
}
