//! Specular holograms: fine grooves whose glints form a 3D image.
//!
//! A polished groove glints where it is square to the sum of the directions to the lamp and the eye.
//! Curved rightly, its glint stays on the line from the eye through a chosen point, so two eyes see
//! that point (Brand, "Specular Holography", 2011). [`Hologram::build`] runs the stages in order:
//!
//! 1. `layout` fits a [`Model`] to the plate.
//! 2. `points` samples it.
//! 3. `occlusion` finds the azimuths from which each point is seen.
//! 4. `optics` gives each point its groove.
//! 5. `clearance` shifts and trims the grooves apart, the nearer point winning.
//! 6. `order` plans the tool's route.
//!
//! Then [`Hologram::export`] writes a [`Format`], and an [`Engraving`] reads it back and finds its
//! glints. Lengths are millimetres, from the plate's lower left corner: x right, y up, z toward the
//! viewer.
//!
//! ```
//! use bevy::math::Vec3;
//! use bevy_overlap::hologram::{Format, Hologram, Model, Settings};
//!
//! let corners = vec![Vec3::ZERO, Vec3::X, Vec3::new(0.5, 1.0, -0.5)];
//! let model = Model::from_triangles("sail", corners, vec![[0, 1, 2]])?;
//! let hologram = Hologram::build(&model, &Settings::default())?;
//! assert!(hologram.report().light_kept > 0.9);
//! assert!(hologram.export(Format::Gcode).contains("G2 "));
//! # Ok::<(), bevy_overlap::hologram::HologramError>(())
//! ```

mod build;
mod calibrate;
mod clearance;
mod curve;
mod error;
mod export;
mod files;
mod layout;
pub mod limits;
mod model;
mod occlusion;
mod optics;
mod order;
mod points;
mod preview;
mod progress;
mod report;
mod settings;

pub use build::{Cut, Hologram, Removal};
pub use calibrate::calibration_plate;
pub use curve::Bezier;
pub use error::HologramError;
pub use export::Format;
pub use files::write_files;
pub use model::{Model, ModelError};
pub use preview::{Camera, Engraving, Picture};
pub use progress::Stage;
pub use report::{Bounds, Report};
pub use settings::{Dialect, Field, Placement, Sample, Settings, SettingsError, Units, Up};
