//! `holo preview`.

use std::f64::consts::TAU;
use std::path::PathBuf;

use bevy_overlap::hologram::{
    Camera, Engraving, Format, HologramError, Picture, limits, write_files,
};
use clap::{Args, value_parser};
use glam::DVec2;

use crate::flags::{SettingsFlags, showing_only};
use crate::{Failure, check_outputs};

const SWEEP_FRAMES: u32 = 48;

/// The settings that describe the light, and where the plate's centre is.
const RELEVANT: &[&str] =
    &["plate", "origin", "light_altitude", "view_range", "lamp_distance", "eye_distance"];

#[derive(Args)]
#[command(mut_args = showing_only(RELEVANT))]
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
    settings: SettingsFlags,
}

fn angle(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|degrees: &f64| degrees.abs() <= 85.0)
        .ok_or("it must be from -85 to 85")
}

impl Preview {
    pub fn run(self) -> Result<String, Failure> {
        let settings = self.settings.resolve()?;
        if !self
            .output
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("png") || it.eq_ignore_ascii_case("apng"))
        {
            return Err(HologramError::UnknownFormat { path: self.output, expected: ".png" }.into());
        }
        check_outputs(&[&self.output], [&self.toolpath].into_iter().chain(&self.settings.file))?;
        let (engraving, mut camera) =
            (Engraving::load(&self.toolpath)?, Camera::new(&settings).turned(self.azimuth));
        if Format::of(&self.toolpath)? == Format::Gcode {
            camera.center -= DVec2::from(settings.origin);
        }
        let [min, max] = engraving.bounds();
        let border = 0.03 * (max - min).max_element();
        let draw = match (self.stereo, self.anaglyph) {
            (true, _) => Engraving::stereo_pair,
            (_, true) => Engraving::anaglyph,
            _ => Engraving::picture,
        };
        let png = Picture::encode_png(if self.sweep { SWEEP_FRAMES } else { 1 }, |frame| {
            let swing = 0.98
                * settings.view_range
                * (TAU * f64::from(frame) / f64::from(SWEEP_FRAMES)).sin();
            draw(&engraving, &camera.turned(swing), [min - border, max + border], self.pixels)
        })?;
        write_files([(&self.output, png)])?;
        let (curves, glints) = (engraving.curves.len(), engraving.glints(&camera).len());
        let (output, eye, lamp) = (self.output.display(), self.azimuth, settings.light_altitude);
        Ok(format!(
            "Wrote {output}: {glints} glints on {curves} curves, seen from {eye}° under a lamp at {lamp}°\n"
        ))
    }
}
