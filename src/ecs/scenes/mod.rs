//! Colliders that are made from meshes once those have loaded.
//!
//! A [`constructor`] says what an entity, or every mesh under it, should collide as. The [`system`]
//! finds the entities that this concerns, and the [`cache`] builds each mesh's shape once.

mod cache;
mod constructor;
mod system;

pub use constructor::{
    ColliderConstructor, ColliderConstructorHierarchy, ColliderRule, CollidersReady,
};
pub(super) use system::add_constructors;
