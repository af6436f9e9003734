//! Shapes and the questions one can ask of them, in any dimension and with no ECS.
//!
//! Projection is the one primitive. A convex shape is whatever has a [`Support`] point in every
//! direction, and so a [`Shadow`], an interval, on every axis. Two shapes are apart when some axis
//! separates their shadows.
//!
//! A [`Shape`] at a [`Pose`] is [`Placed`], and answers every query:
//!
//! ```
//! use bevy::math::Vec3;
//! use bevy_overlap::geometry::{Pose, Shape};
//!
//! let (ball, block) = (Shape::hypersphere(1.0)?, Shape::cuboid(Vec3::ONE)?);
//! let beside = Pose::from(Vec3::X * 1.5);
//! let contact = ball.at(&Pose::default()).contact(block.at(&beside)).unwrap();
//! assert_eq!((contact.normal, contact.depth), (Vec3::X, 0.5));
//! # Ok::<(), bevy_overlap::geometry::ShapeError>(())
//! ```

mod aabb;
mod error;
#[cfg(feature = "mesh")]
mod mesh;
mod pose;
mod precise;
mod query;
mod shadow;
mod shape;
mod support;
pub mod tolerance;
mod trajectory;
pub(crate) mod tree;
mod unit;
mod vector;

pub use aabb::Aabb;
pub use error::ShapeError;
#[cfg(feature = "mesh")]
pub(crate) use mesh::*;
pub use pose::Pose;
pub use query::{ClosestPoints, Contact, Hit, Impact, Placed};
pub(crate) use query::{Moving, Scenery, Separation, searches};
pub use shadow::Shadow;
pub use shape::{Shape, ToShape};
pub use support::{ConvexOutline, Hypersphere, ParametricCurve, SearchStep, Support};
pub use trajectory::Trajectory;
pub use unit::Unit;
pub(crate) use vector::greater;
pub use vector::{Element, VecN, Vector};
