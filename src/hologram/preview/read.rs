//! Reads a toolpath back from its file.

use std::path::Path;

use kurbo::PathSeg;

use super::engraving::Engraving;
use super::gcode;
use crate::hologram::curve::Bezier;
use crate::hologram::error::HologramError;
use crate::hologram::export::{Format, read_remarks};
use crate::hologram::files;
use crate::hologram::model::{ModelError, svg_paths};
use crate::hologram::settings::Settings;

impl Engraving {
    /// Reads an SVG or G-code file, with the plate and the light that its header gives.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HologramError> {
        Self::load_with(path, |_| Ok(()))
    }

    /// The same, letting `change` overrule the header. If it sets a machine's steps, the arcs of a
    /// G-code file become the chords that this machine would really cut.
    pub fn load_with(
        path: impl AsRef<Path>,
        change: impl FnOnce(&mut Settings) -> Result<(), HologramError>,
    ) -> Result<Self, HologramError> {
        let path = path.as_ref();
        Self::read(path, &files::read(path).map_err(HologramError::io(path))?, change)
    }

    /// Reads a file that is already in memory. `path` gives its format.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, HologramError> {
        Self::read(path.as_ref(), bytes, |_| Ok(()))
    }

    fn read(
        path: &Path,
        bytes: &[u8],
        change: impl FnOnce(&mut Settings) -> Result<(), HologramError>,
    ) -> Result<Self, HologramError> {
        let Ok(format @ (Format::Svg | Format::Gcode)) = Format::of(path) else {
            let expected = ".svg, .nc, .gcode, .ngc, .gc or .tap";
            return Err(HologramError::UnknownFormat { path: path.into(), expected });
        };
        let text = files::decode(bytes);
        let mut settings = read_remarks(&text).map_err(HologramError::in_file(path))?;
        change(&mut settings)?;
        settings.validate()?;
        let mut engraving = Self { plate: settings.plate, ..Self::default() };
        let read = match format {
            Format::Svg => read_svg(&text).map(|curves| engraving.curves = curves),
            _ => gcode::read(&text, &settings.machine, &mut engraving),
        };
        read.map_err(HologramError::in_file(path))?;
        if engraving.is_blank() {
            let cause = "it has no arcs or curves to glint".into();
            let error = ModelError::Malformed { format: "as a hologram", cause };
            return Err(HologramError::in_file(path)(error));
        }
        Ok(engraving)
    }
}

/// Straight lines are left out, since they do not glint, and so is the plate's own outline.
fn read_svg(text: &str) -> Result<Vec<Bezier>, ModelError> {
    let paths = svg_paths(text, "plate")?;
    let curves =
        paths.iter().flat_map(|path| path.segments()).filter(|it| !matches!(it, PathSeg::Line(_)));
    Ok(curves.map(|segment| Bezier::of(segment.to_cubic())).collect())
}
