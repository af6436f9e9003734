//! Why a hologram could not be made.

use std::path::PathBuf;

use super::limits;
use super::model::ModelError;
use super::settings::SettingsError;

/// Why a hologram could not be made, written or read back.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HologramError {
    /// A model or toolpath is not usable.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A setting is not usable.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A file was read, but what it holds is not usable.
    #[error("{}: {source}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<HologramError>,
    },
    /// A file's extension names no known format.
    #[error("{}: the name must end in {expected}", path.display())]
    UnknownFormat {
        /// The file.
        path: PathBuf,
        /// The extensions that would do.
        expected: &'static str,
    },
    /// The grooves would leave the plate at any size.
    #[error(
        "the grooves cannot fit inside the margin: lower `depth`, `gap`, `view_range` or `margin`, or enlarge `plate`"
    )]
    NoRoom,
    /// The grooves would leave the plate at the size asked for.
    #[error("at that `size` the grooves leave the margin; the most that fits is {largest:.1} mm")]
    TooLarge {
        /// The largest size that fits, in millimetres.
        largest: f64,
    },
    /// The grooves would leave the plate at the height of text asked for.
    #[error(
        "at that `text_height` the grooves leave the margin; the most that fits is {largest:.1} mm"
    )]
    TextTooLarge {
        /// The largest height that fits, in millimetres.
        largest: f64,
    },
    /// The spacing asks for too many points.
    #[error("that needs about {0:.0} points, but the limit is {limit}: raise `spacing`", limit = limits::POINTS)]
    TooManyPoints(f64),
    /// The light or the eye is so placed that no groove can serve them.
    #[error(
        "some grooves would be too flat to cut as arcs: lower `depth` or `view_range`, or raise \
         `lamp_distance` or `eye_distance`"
    )]
    TooFlat,
    /// No point was sampled, or none can be seen.
    #[error(
        "there is nothing to cut: no point was sampled where it can be seen; try another `sample` or `turn`"
    )]
    NothingToCut,
    /// A job has nothing to show.
    #[error("there is no subject: name a model or a text")]
    NoSubject,
    /// A job cannot be saved, because this model was made in code.
    #[error("the job cannot be saved, because its subject {0:?} is in no file")]
    NoSource(String),
    /// Not even one point can be cut within the time budget.
    #[error("nothing can be cut in so short a `time_budget`")]
    NoTime,
    /// One of the caller's own points cannot be shown.
    #[error("the point {0} is not over the plate, or is too far from its surface")]
    BadPoint(glam::DVec3),
    /// One of several subjects is at fault.
    #[error("subject {number} ({name}): {source}")]
    InSubject {
        /// Counted from 1.
        number: usize,
        /// Its model's name.
        name: String,
        /// What is wrong with it.
        source: Box<HologramError>,
    },
    /// A height map cannot be followed.
    #[error("the height map {0}")]
    HeightMap(String),
    /// The cuts asked for are not among those that there are.
    #[error("there is no such cut: they are numbered from 1 to {0}")]
    NoSuchCut(usize),
    /// A picture could not be made.
    #[error("the picture cannot be made: {0}")]
    Picture(String),
    /// The caller stopped the build.
    #[error("the build was cancelled")]
    Cancelled,
}

impl HologramError {
    pub(super) fn io(path: &std::path::Path) -> impl Fn(std::io::Error) -> Self {
        |source| Self::Io { path: path.to_owned(), source }
    }

    pub(super) fn in_file<E: Into<Self>>(path: &std::path::Path) -> impl Fn(E) -> Self {
        |source| Self::InFile { path: path.to_owned(), source: Box::new(source.into()) }
    }
}
