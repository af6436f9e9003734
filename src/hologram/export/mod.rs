//! The files that a hologram is written as.

mod arcs;
mod dxf;
mod gcode;
mod svg;
mod text;

use std::path::Path;

pub(super) use arcs::{Arc, STRAY, fit_arcs};
pub(super) use gcode::{APPROACH_HEIGHT, Program};
use text::Text;

use super::{Cut, Hologram, HologramError, files};
use crate::broad::threads;

/// A kind of file that [`Hologram::export`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Cubic Béziers, at true size.
    Svg,
    /// Arcs, in the dialect of the settings.
    Gcode,
    /// Arcs, as AutoCAD R12.
    Dxf,
    /// The points that are seen, as `x,y,z`.
    Csv,
    /// The [`Report`](super::Report).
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

impl Hologram {
    /// The text of a file. Save it with [`write_files`](super::write_files).
    pub fn export(&self, format: Format) -> String {
        match format {
            Format::Svg => svg::write(self),
            Format::Gcode => gcode::write(self),
            Format::Dxf => dxf::write(self),
            Format::Csv => self.points().fold(Text::from("x,y,z\n"), |mut text, point| {
                text.number(point.x, 5)
                    .push(",")
                    .number(point.y, 5)
                    .push(",")
                    .number(point.z, 5)
                    .push("\n");
                text
            }),
            Format::Json => {
                return serde_json::to_string_pretty(&self.report)
                    .expect("a report has only text keys")
                    + "\n";
            }
        }
        .finish()
    }

    /// Appends what `write` makes of each batch of cuts, in cutting order, using every thread.
    fn write_cuts(
        &self,
        text: &mut Text,
        batch: usize,
        write: impl Fn(&mut Text, &mut dyn Iterator<Item = Cut>) + Sync,
    ) {
        text.append_all(threads::map_ranges(self.route.len(), batch, |range| {
            let mut part = Text::with_capacity(range.len() * 192);
            write(&mut part, &mut range.map(|index| self.cut(index)));
            part
        }));
    }
}

/// A name with nothing in it that a controller or an XML parser could act on.
fn harmless(name: &str) -> String {
    name.chars()
        .take(48)
        .map(|it| if it.is_ascii_alphanumeric() || "._- ".contains(it) { it } else { '_' })
        .collect()
}
