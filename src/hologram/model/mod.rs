//! A model, and the readers for each kind of file.
//!
//! Every reader hands what it finds to the `builder`, which keeps it within the limits. Drawings,
//! texts and pictures also leave a sheet of tone, which takes the place of a solid's shading.

mod builder;
mod data;
mod dxf;
mod error;
mod extrude;
mod gltf;
mod lettering;
mod load;
mod obj;
mod picture;
mod ply;
mod stl;
mod svg;
mod three_mf;
mod words;

pub(super) use data::{Kind, bounds};
pub use data::{Model, Source};
pub use error::ModelError;
pub(super) use lettering::Typeface;
pub(super) use svg::svg_paths;
