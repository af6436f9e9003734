//! Components that change how a collider behaves. Their hooks are in `sync::hooks`.

use bevy::prelude::*;

/// Tests a collider all along its way since the last step, so that it cannot tunnel.
///
/// It travels straight and turns the shorter way, about its own origin or that of the parent that
/// swung it. The way begins where the entity's `Transform` was when this was inserted or the entity
/// enabled, so to teleport one, move it and insert `Swept` again. Two swept colliders are tested
/// against each other's motion too. Hits start in the order that they happened.
#[derive(Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_overlap::ecs::collider"] // Saved scenes know it by this name.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Swept;

/// A collider that gives events and never blocks movement, such as a trigger or a pick-up.
#[derive(Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_overlap"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sensor;

/// Switches off the entity's collider, and leaves the rest of it as it is.
#[derive(Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_overlap"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ColliderDisabled;

/// Makes one thing of the colliders at and under this entity, such as a model's hit boxes or a
/// level's tiles.
///
/// They never meet each other. Events and hits name the owner, its observers hear them, and a filter
/// that excludes it excludes them all. An owner under another is a thing of its own.
#[derive(Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_overlap"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CollisionOwner;

/// A collider that blocks only what comes from its own +y side, as a platform to jump up through.
/// It changes movement alone: events and queries see it from every side.
#[derive(Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_overlap"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OneWay;

/// Makes a collider a conveyor, which carries the characters on it at this velocity, in its own
/// space. 2D ignores z.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[type_path = "bevy_overlap"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SurfaceVelocity(pub Vec3);
