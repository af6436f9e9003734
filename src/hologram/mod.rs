//! Specular holograms: fine grooves whose glints form a 3D image.
//!
//! A polished groove glints where it is square to the sum of the directions to the lamp and the eye.
//! Curved rightly, its glint stays on the line from the eye through a chosen point, so two eyes see
//! that point (Brand, "Specular Holography", 2011). A build runs the stages in order, and each uses
//! only those before it:
//!
//! 1. `layout` poses each [`Model`], presses its depth into a relief, and fits it to the plate.
//! 2. `points` draws its lines and stipples its tone.
//! 3. `occlusion` finds the azimuths from which each point is seen.
//! 4. `optics` gives each point its groove.
//! 5. `clearance` shifts and trims the grooves apart.
//! 6. `order` plans the tool's route.
//! 7. `toolpath` makes the machine's moves, and simulates them for the [`Report`].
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
//! assert!(hologram.report().glints > 1000);
//! assert!(hologram.export(Format::Gcode).contains("G2 "));
//! # Ok::<(), bevy_overlap::hologram::HologramError>(())
//! ```
//!
//! A [`Job`] puts several subjects on one plate. You can also enter at the fourth stage with your own
//! points, and leave with the grooves:
//!
//! ```
//! use bevy::math::{DVec2, DVec3};
//! use bevy_overlap::hologram::{Hologram, Settings};
//!
//! let helix = (0..200).map(|step| {
//!     let round = DVec2::from_angle(0.1 * f64::from(step));
//!     DVec3::new(50.0 + 20.0 * round.x, 20.0 + 0.3 * f64::from(step), 8.0 * round.y)
//! });
//! let hologram = Hologram::from_points("helix", helix, &Settings::default())?;
//! assert!(hologram.cuts().flat_map(|cut| cut.beziers()).count() >= 200);
//! # Ok::<(), bevy_overlap::hologram::HologramError>(())
//! ```

mod blank;
mod build;
mod clearance;
mod curve;
mod error;
mod export;
mod files;
mod front_view;
mod grid;
mod grooves;
mod job;
mod layout;
mod likeness;
pub mod limits;
mod model;
mod occluders;
mod occlusion;
mod optics;
mod order;
mod points;
mod preview;
mod progress;
mod quantile;
mod report;
mod scene;
mod settings;
mod slab;
mod toolpath;

pub use build::Hologram;
pub use curve::{Bezier, Cut};
pub use error::HologramError;
pub use export::{Format, calibration_plate, outline_pass};
pub use files::{check_writable, write_files};
pub use grooves::Removal;
pub use job::{Job, Subject};
pub use model::{Model, ModelError, Source};
pub use points::Point;
pub use preview::{Engraving, Picture, Viewpoint, contact_sheet};
pub use progress::Stage;
pub use report::{Bounds, Report, SubjectReport};
pub use settings::{
    Blank, Dialect, Field, Fill, MachineSettings, Placement, PlateSettings, Sample, Settings,
    SettingsError, SubjectSettings, Units, Up, parse_feed, parse_length, parse_minutes,
};
pub use toolpath::Minutes;
