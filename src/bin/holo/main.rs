//! `holo`: from a model to a specular hologram's toolpaths, with no window.

mod build;
mod failure;
mod flags;
mod outputs;
mod preview;
mod setup;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

/// Makes specular holograms: fine grooves whose glints form a 3D image.
#[derive(Parser)]
#[command(name = "holo", version, max_term_width = 100)]
enum Command {
    /// Turn a model, a drawing, a picture, a text or a job file into toolpaths
    #[command(after_help = "Examples:
  holo build teapot.obj -o plate.nc --plate 120x80 --machine 3018
  holo build --text \"Ada 2027\" -o plate.svg
  holo build job.toml -o plate.nc")]
    Build(build::Build),
    /// Draw the glints of an exported G-code or SVG file, under the light that its header gives
    #[command(after_help = "Example:\n  holo preview plate.nc -o sweep.png --sweep")]
    Preview(preview::Preview),
    /// Draw a model's hologram from sixteen sides, to choose a turn and a tilt
    Views(preview::Views),
    /// Write a labelled test plate that tries several cut depths and feeds
    Calibrate(setup::Calibrate),
    /// Write a pass that traces the plate's edge above it, to check the set-up
    Outline(setup::Outline),
}

fn main() -> ExitCode {
    let command = Command::parse();
    let (outcome, flags) = match &command {
        Command::Build(command) => (command.run(), &command.settings),
        Command::Preview(command) => (command.run(), &command.settings),
        Command::Views(command) => (command.run(), &command.settings),
        Command::Calibrate(command) => (command.run(), &command.settings),
        Command::Outline(command) => (command.run(), &command.settings),
    };
    // A closed pipe is no reason to panic once the files are written.
    match outcome {
        Ok(summary) => {
            _ = write!(std::io::stdout(), "{summary}");
            ExitCode::SUCCESS
        }
        Err(failure) => {
            _ = writeln!(std::io::stderr(), "error: {}", flags.explain(failure));
            ExitCode::FAILURE
        }
    }
}
