//! Shapes, and the constructors that check their input.
//!
//! [`kind`] says what a shape can be. The convex ones are in [`convex`], and are built by
//! [`basic`], [`primitives`] and [`parametric`]. The composites are [`compound`], [`indexed`],
//! [`solid`], [`heightfield`] and [`voxels`]; the last two are searched by [`slabs`]. A [`polygon`] or
//! a picture's [`pixels`] become a compound.

mod basic;
mod cell_set;
mod compound;
mod convex;
mod heightfield;
mod indexed;
mod kind;
mod parametric;
mod pixels;
mod polygon;
mod primitives;
mod rounded;
#[cfg(feature = "serde")]
mod saved;
mod slabs;
mod solid;
mod voxels;

pub(super) use convex::{Convex, Core};
pub use kind::Shape;
pub(super) use kind::{Composite, HalfSpace, Kind, Part};
pub use primitives::ToShape;
