//! The kinds of file that are written.

use std::path::Path;

use crate::hologram::error::HologramError;
use crate::hologram::files;

/// A kind of file that [`Hologram::export`](crate::hologram::Hologram::export) writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Cubic Béziers, at true size.
    Svg,
    /// In the dialect of the settings: arcs, or lines where the machine's steps are known.
    Gcode,
    /// A polyline of arcs for each cut, as AutoCAD R12.
    Dxf,
    /// The points that are seen, as `x,y,z`.
    Csv,
    /// The [`Report`](crate::hologram::Report).
    Json,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, HologramError> {
        Ok(match files::extension(path.as_ref()).as_str() {
            "svg" => Self::Svg,
            "nc" | "gcode" | "ngc" | "gc" | "tap" => Self::Gcode,
            "dxf" => Self::Dxf,
            "csv" => Self::Csv,
            "json" => Self::Json,
            _ => {
                let expected = ".svg, .nc, .gcode, .ngc, .gc, .tap, .dxf, .csv or .json";
                return Err(HologramError::UnknownFormat { path: path.as_ref().into(), expected });
            }
        })
    }
}
