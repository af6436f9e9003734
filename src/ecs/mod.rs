//! The plugin: components in, events and queries out.
//!
//! Users add [`components`], or have `scenes` make them. Each frame, [`sync`] copies what changed in them into one
//! [`CollisionWorld`](crate::world::CollisionWorld) for each dimension. That finds the pairs, and
//! [`report`] tells the app. [`query`] puts questions to the same world, [`characters`] walk through it,
//! [`display`] draws and picks
//! it, and [`plugin`] puts it all in order.

mod characters;
mod components;
mod display;
mod plugin;
mod query;
mod report;
#[cfg(feature = "mesh")]
mod scenes;
mod stages;
mod sync;

pub use characters::{
    CharacterCrushed, CharacterHit, CharacterLanded, CharacterLeftGround, CharacterSystems,
};
pub use components::*;
#[cfg(any(feature = "gizmos", feature = "picking"))]
pub use display::*;
pub use plugin::OverlapPlugin;
pub use query::*;
pub use report::{
    AddPairFilter, CollidingEntities, CollisionEnd, CollisionStart, Collisions, Collisions2d,
    Collisions3d, Collisions4d, InvalidCollider, OverlapDiagnosticsPlugin,
};
#[cfg(feature = "mesh")]
pub use scenes::{ColliderConstructor, ColliderConstructorHierarchy, ColliderRule, CollidersReady};
pub use stages::{OverlapSystems, sync_colliders};

pub use crate::collision_layers;
pub use crate::motion::MoveAndSlideConfig;
pub use crate::world::CollisionLayers;
