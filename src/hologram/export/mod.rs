//! The files that a hologram is written as, and the programs that help to set a machine up.

mod calibrate;
mod dxf;
mod format;
mod gcode;
mod program;
mod remarks;
mod svg;
mod text;

pub use calibrate::calibration_plate;
pub use format::Format;
pub use gcode::outline_pass;
pub(super) use remarks::read_remarks;
use text::Text;

use super::build::Hologram;

impl Hologram {
    /// The text of a file. Save it with [`write_files`](super::write_files).
    pub fn export(&self, format: Format) -> String {
        match format {
            Format::Svg => svg::write(self).finish(),
            Format::Gcode => gcode::write(self, 0..self.grooves.len()).finish(),
            Format::Dxf => dxf::write(self).finish(),
            Format::Csv => self.csv().finish(),
            Format::Json => {
                serde_json::to_string_pretty(&self.report).expect("a report has only text keys")
                    + "\n"
            }
        }
    }

    fn csv(&self) -> Text {
        const DECIMALS: u32 = 5;
        let mut text = Text::from("x,y,z\n");
        for point in self.points() {
            for (coordinate, after) in point.to_array().into_iter().zip([",", ",", "\n"]) {
                text.number(coordinate, DECIMALS).push(after);
            }
        }
        text
    }
}
