//! Collision detection for Bevy, in 2D, 3D and beyond, with no physics engine.
//!
//! Add the [`OverlapPlugin`] and give entities a [`Collider2d`] or a [`Collider3d`]. Then hear
//! [`CollisionStart`] and [`CollisionEnd`], read [`Collisions`], ask a [`SpatialQuery`], and let a
//! [`Character2d`] or a [`Character3d`] walk among them.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_overlap::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, TransformPlugin, OverlapPlugin::default()));
//! app.world_mut().spawn(Collider2d::from(Circle::new(1.0)));
//! app.world_mut().spawn((Collider2d::aabb(Vec2::ONE), Transform::from_xyz(1.5, 0.0, 0.0)));
//! app.update();
//! assert_eq!(app.world().resource::<Messages<CollisionStart>>().len(), 1);
//! ```
//!
//! The same work needs no ECS: [`geometry`] has shapes, [`world`] many of them, and [`motion`]
//! moves one among the rest.
//!
//! | Feature | Adds |
//! |---|---|
//! | `gizmos` | `OverlapGizmosPlugin`, which draws colliders and contacts |
//! | `image` | 2D colliders from the alpha of a Bevy `Image` |
//! | `mesh` | Colliders from a Bevy `Mesh` or a whole scene, and holograms from a `Mesh` |
//! | `picking` | `OverlapPickingPlugin`, a backend for `bevy_picking` |
//! | `serde` | Saving and loading colliders and layers |
//! | `hologram` | The `hologram` module: from a model to a specular hologram's toolpaths |
//! | `cli` | The `holo` command |

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod ecs;
pub mod geometry;
#[cfg(feature = "hologram")]
pub mod hologram;
pub mod motion;
mod threads;
pub mod world;

pub use ecs::*;

/// What a game needs. Nothing here clashes with Bevy's prelude.
pub mod prelude {
    pub use crate::ecs::*;
    pub use crate::geometry::{
        Aabb, Contact, ParametricCurve, Pose, Shape, ShapeError, ToShape, Trajectory, Unit, VecN,
    };
}

/// The code in the README and the manual is compiled and run as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/colliders.md")]
#[doc = include_str!("../docs/levels.md")]
#[doc = include_str!("../docs/characters.md")]
struct Manual;
