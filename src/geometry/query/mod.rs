//! Every question about one or two shapes.
//!
//! [`parts`] splits composites into the pieces that a question must look at. Each pair of pieces
//! is a [`pair`], classified once: one with a [`half_space`] has a single axis, and a convex one
//! takes the quickest [`method`], which is a [`closed_form`], the axes of [`boxes`], or [`gjk`].
//!
//! [`overlap`], [`contact`], [`ray`], [`cast`] and [`turning`] ask their questions of those pairs.
//! The last four put them to any [`scenery`], be it one shape or a whole world, and [`seam`] gives
//! their answers the normals of the surface as a whole.

mod answers;
mod boxes;
mod cast;
mod clearance;
mod closed_form;
mod contact;
mod convex_pair;
mod epa;
mod first_hit;
mod gjk;
mod half_space;
mod method;
mod overlap;
mod pair;
mod parts;
mod piece;
mod placed;
mod ray;
mod ray_entry;
mod scenery;
mod seam;
mod simplex;
mod turning;
mod wireframe;

pub(crate) use answers::Separation;
pub use answers::{ClosestPoints, Contact, Hit, Impact};
pub(super) use closed_form::nearest_on_segment;
pub use placed::Placed;
pub(super) use ray_entry::crosses_triangle;
pub(crate) use scenery::Scenery;
pub(crate) use turning::Moving;

/// The questions that can be put to any [`Scenery`].
pub(crate) mod searches {
    pub(crate) use super::cast::{cast_onward, cast_shape, shape_hits};
    pub(crate) use super::contact::{contact_among, for_each_contact};
    pub(crate) use super::first_hit::mend_impact;
    pub(crate) use super::ray::{cast_ray, ray_hits, ray_is_blocked};
    pub(crate) use super::turning::{cast_along, for_each_impact};
}
