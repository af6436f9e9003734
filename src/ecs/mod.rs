//! The plugin: components in, events and queries out.
//!
//! Each frame, [`sync`] copies what changed into a dimension's [`space`], which finds the pairs,
//! and [`events`] reports the differences. [`collisions`] and [`spatial_query`] read the result.

mod body;
mod collider;
mod collisions;
mod diagnostics;
mod dimension;
mod events;
mod flight;
#[cfg(feature = "gizmos")]
mod gizmos;
mod layers;
#[cfg(feature = "mesh")]
mod mesh;
mod moves;
mod narrow;
#[cfg(feature = "picking")]
mod picking;
mod plugin;
mod registry;
mod slide;
mod space;
mod spatial_query;
mod sync;

pub use collider::{Collider, Collider2d, Collider3d, Collider4d, Swept};
pub use collisions::{Collisions, Collisions2d, Collisions3d, Collisions4d};
pub use diagnostics::OverlapDiagnosticsPlugin;
pub use dimension::{Dimension, HyperPosition};
pub use events::{CollisionEnd, CollisionStart, InvalidCollider};
#[cfg(feature = "gizmos")]
pub use gizmos::{OverlapGizmos, OverlapGizmosPlugin};
pub use layers::{CollisionLayers, SpatialQueryFilter};
#[cfg(feature = "picking")]
pub use picking::OverlapPickingPlugin;
pub use plugin::{OverlapPlugin, OverlapSystems, sync_colliders};
pub use slide::{Slide, Touch};
pub use spatial_query::{
    Nearest, SpatialHit, SpatialQuery, SpatialQuery2d, SpatialQuery3d, SpatialQuery4d,
};
