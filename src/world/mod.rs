//! Many shapes, known by your own keys: which overlap from step to step, and what a query finds.
//!
//! A [`CollisionWorld`] is a plain value that needs no `App`. The plugin keeps one for each
//! dimension, with entities as its keys.
//!
//! ```
//! use bevy::math::{Dir2, Vec2};
//! use bevy_overlap::geometry::Shape;
//! use bevy_overlap::world::{Body, CollisionWorld, QueryFilter};
//!
//! let mut world = CollisionWorld::new();
//! world.insert("wall", Body::new(Shape::cuboid(Vec2::ONE)?, Vec2::ZERO));
//! world.insert("ball", Body::new(Shape::hypersphere(0.5)?, Vec2::X * 5.0));
//! let hit = world.cast_ray(Vec2::X * 9.0, Dir2::NEG_X, 100.0, &QueryFilter::default());
//! assert_eq!(hit.unwrap().entity, "ball");
//!
//! world.set_pose("ball", Vec2::X);
//! assert_eq!(world.step().started().count(), 1);
//! # Ok::<(), bevy_overlap::geometry::ShapeError>(())
//! ```

// `bodies` stores each `body` in a slot, and its box in the `broad` phase. `moves` updates many at
// once. A `step` joins the boxes, puts the candidates through the `narrow` phase, and follows each
// swept `path` for its `passage` by other bodies. `pairs` and `queries` read the result.
mod bodies;
mod body;
mod broad;
mod filter;
mod found;
mod layers;
mod moves;
mod narrow;
mod pairs;
mod passage;
mod path;
mod queries;
mod step;

pub use bodies::CollisionWorld;
pub(crate) use body::Occupant;
pub use body::{Body, Key};
pub use filter::QueryFilter;
pub use found::{BodyContact, BodyHit, BodyImpact, NearestBody};
pub use layers::CollisionLayers;
pub(crate) use moves::Moves;
pub use step::{Pair, Step};
