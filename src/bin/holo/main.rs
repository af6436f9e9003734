//! `holo`: from a model to a specular hologram's toolpaths, with no window.

mod flags;
mod preview;
mod summary;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bevy_overlap::hologram::{
    Format, Hologram, HologramError, Model, calibration_plate, write_files,
};
use clap::{Args, Parser};
use flags::SettingsFlags;
use indicatif::{ProgressBar, ProgressStyle};

/// Makes specular holograms: fine grooves whose glints form a 3D image.
#[derive(Parser)]
#[command(name = "holo", version, max_term_width = 100)]
enum Command {
    /// Turn a model into toolpaths
    #[command(
        after_help = "Example:\n  holo build teapot.obj -o plate.nc -o plate.svg --plate 120x80"
    )]
    Build(Build),
    /// Draw the glints of an exported G-code or SVG file
    #[command(after_help = "Example:\n  holo preview plate.nc -o sweep.png --sweep")]
    Preview(preview::Preview),
    /// Write a labelled test plate that tries several cut depths and feeds, for a lamp at 45°
    Calibrate(Calibrate),
}

#[derive(Args)]
struct Build {
    /// An STL, OBJ, PLY, glTF, GLB or SVG file
    model: PathBuf,
    /// A file to write: .nc, .gcode or .ngc, .svg, .dxf, or .csv for the points. It can repeat
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write the figures and settings as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the settings used as TOML
    #[arg(long, value_name = "FILE")]
    save_settings: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingsFlags,
}

#[derive(Args)]
#[command(mut_args = flags::showing_only(&[
    "plate", "margin", "dialect", "units", "origin", "cut_depth", "safe_height", "park_height", "feed",
    "plunge_feed", "rapid_feed", "one_way", "header", "footer",
]))]
struct Calibrate {
    /// The G-code file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The cut depth of each row, in mm
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "0.02,0.04,0.06,0.08,0.1",
        value_name = "MM,..."
    )]
    depths: Vec<f64>,
    /// The feed of each column, in mm/min
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "300,600,900,1200",
        value_name = "FEED,..."
    )]
    feeds: Vec<f64>,
    #[command(flatten)]
    settings: SettingsFlags,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Hologram(#[from] HologramError),
    #[error("{}: it is an input, and will not be overwritten", .0.display())]
    OwnInput(PathBuf),
    #[error("{}: it is named for two outputs", .0.display())]
    Twice(PathBuf),
    #[error("{}: its folder does not exist", .0.display())]
    NoFolder(PathBuf),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Build(command) => command.run(),
        Command::Preview(command) => command.run(),
        Command::Calibrate(command) => command.run(),
    };
    // A closed pipe is no reason to panic once the files are written.
    match outcome {
        Ok(summary) => {
            _ = write!(std::io::stdout(), "{summary}");
            ExitCode::SUCCESS
        }
        Err(failure) => {
            _ = writeln!(std::io::stderr(), "error: {failure}");
            ExitCode::FAILURE
        }
    }
}

impl Build {
    fn run(self) -> Result<String, Failure> {
        let settings = self.settings.resolve()?;
        let mut exports = self
            .output
            .iter()
            .map(|path| Ok((path, Format::of(path)?)))
            .collect::<Result<Vec<_>, Failure>>()?;
        exports.extend(self.report.iter().map(|path| (path, Format::Json)));
        let outputs: Vec<&PathBuf> =
            exports.iter().map(|&(path, _)| path).chain(&self.save_settings).collect();
        check_outputs(&outputs, [&self.model].into_iter().chain(&self.settings.file))?;

        // It shows only on a terminal.
        let style = ProgressStyle::with_template("{msg:10} {bar:40} {percent:>3}%")
            .expect("the template is valid");
        let bar = ProgressBar::new(100)
            .with_style(style)
            .with_message("Reading")
            .with_finish(indicatif::ProgressFinish::AndClear);
        bar.tick();
        let hologram =
            Hologram::build_with_progress(&Model::load(&self.model)?, &settings, |stage, done| {
                bar.set_position((done * 100.0) as u64);
                bar.set_message(stage.to_string());
                ControlFlow::Continue(())
            })?;
        bar.set_message("Writing");
        let files = exports.iter().map(|&(path, format)| (path, hologram.export(format)));
        write_files(files.chain(self.save_settings.iter().map(|path| (path, settings.to_toml()))))?;
        Ok(summary::of_build(hologram.report(), &outputs))
    }
}

impl Calibrate {
    fn run(self) -> Result<String, Failure> {
        if Format::of(&self.output).ok() != Some(Format::Gcode) {
            return Err(HologramError::UnknownFormat {
                path: self.output,
                expected: ".nc, .gcode, .ngc, .gc or .tap",
            }
            .into());
        }
        check_outputs(&[&self.output], &self.settings.file)?;
        write_files([(
            &self.output,
            calibration_plate(&self.settings.resolve()?, &self.depths, &self.feeds)?,
        )])?;
        let (rows, columns) = (self.depths.len(), self.feeds.len());
        Ok(format!(
            "Wrote {}: {rows} rows of cut depth by {columns} columns of feed\n",
            self.output.display()
        ))
    }
}

/// Refuses, before any work is done, outputs that would fail or lose something.
fn check_outputs<'a>(
    outputs: &[&PathBuf],
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let inputs: Vec<PathBuf> =
        inputs.into_iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut seen = Vec::new();
    for &output in outputs {
        let folder = Path::new(".")
            .join(output.parent().unwrap_or(output))
            .canonicalize()
            .map_err(|_| Failure::NoFolder(output.clone()))?;
        let target = output
            .canonicalize()
            .unwrap_or_else(|_| folder.join(output.file_name().unwrap_or_default()));
        if inputs.contains(&target) {
            return Err(Failure::OwnInput(output.clone()));
        }
        if seen.contains(&target) {
            return Err(Failure::Twice(output.clone()));
        }
        seen.push(target);
    }
    Ok(())
}
