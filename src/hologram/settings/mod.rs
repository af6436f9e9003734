//! Everything that a maker can choose: what is shown, where, and how it is cut.
//!
//! Each setting is declared once in `fields`, with its default, range and help. The command line's
//! flags, the keys of a file and the studio's widgets all come from that declaration.

mod error;
mod fields;
mod file;
mod measure;
mod profiles;
mod text;
mod validate;
mod value;

pub use error::SettingsError;
pub use fields::{Field, MachineSettings, PlateSettings, Settings, SubjectSettings};
pub(super) use file::{SOURCE_KEYS, SettingsFile, VERSION, to_table};
pub(super) use measure::MM_PER_INCH;
pub use measure::{parse_feed, parse_length, parse_minutes};
pub(super) use validate::LINE_LENGTH;
pub use value::{Blank, Dialect, Fill, Placement, Sample, Units, Up};
