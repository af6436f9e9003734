//! The events and messages.

use std::fmt;

use bevy::prelude::*;

use crate::geometry::ShapeError;

/// Two colliders began to overlap.
///
/// It is one message for the pair, and one observer trigger for each collider and each owner.
/// [`Collisions::contact`](crate::Collisions::contact) gives the depth, normal and point.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[type_path = "bevy_overlap::ecs::events"]
#[non_exhaustive]
pub struct CollisionStart {
    /// One of the two colliders. For an observer it is what that observes, which may be the owner.
    pub entity: Entity,
    /// The other collider.
    pub other: Entity,
    /// The first collider, even where `entity` is its owner.
    pub collider: Entity,
    /// The [`CollisionOwner`](crate::CollisionOwner) of `collider`, or else `collider` itself.
    pub owner: Entity,
    /// The same for `other`.
    pub other_owner: Entity,
}

/// Two colliders stopped overlapping. Every [`CollisionStart`] gets exactly one, so either entity
/// may have been despawned. A step reports its ends before its starts.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[type_path = "bevy_overlap::ecs::events"]
#[non_exhaustive]
pub struct CollisionEnd {
    /// One of the two colliders. For an observer it is what that observes, which may be the owner.
    pub entity: Entity,
    /// The other collider.
    pub other: Entity,
    /// The first collider, even where `entity` is its owner.
    pub collider: Entity,
    /// The [`CollisionOwner`](crate::CollisionOwner) of `collider`, or else `collider` itself.
    pub owner: Entity,
    /// The same for `other`.
    pub other_owner: Entity,
}

/// A collider meets nothing, because of its shape or its transform. This is sent, and logged, once
/// for each collider. It collides again as soon as it is mended.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InvalidCollider {
    /// The collider's entity.
    pub entity: Entity,
    /// What is wrong with the shape, or `None` if the transform is not finite or has collapsed.
    pub shape_error: Option<ShapeError>,
}

impl fmt::Display for InvalidCollider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the collider of {} is ignored: ", self.entity)?;
        match &self.shape_error {
            Some(error) => error.fmt(f),
            None => f.write_str(
                "its transform is not finite, or has collapsed to no size along an axis",
            ),
        }
    }
}
