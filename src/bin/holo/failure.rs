//! Why a command failed.

use std::path::PathBuf;

use bevy_overlap::hologram::HologramError;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Hologram(#[from] HologramError),
    #[error("{}: it is an input, and will not be overwritten", .0.display())]
    OwnInput(PathBuf),
    #[error("{}: it is named for two outputs", .0.display())]
    Twice(PathBuf),
    #[error("{}: its folder does not exist", .0.display())]
    NoFolder(PathBuf),
    #[error("{0}")]
    Usage(&'static str),
    #[error("an interrupt cannot be held off while the files are written: {0}")]
    Signals(std::io::Error),
}
