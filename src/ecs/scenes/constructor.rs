//! Components that describe colliders in plain data.

use bevy::prelude::*;

use crate::ecs::components::CollisionOwner;
use crate::world::CollisionLayers;

/// Gives its entity a collider, and keeps it up to date. Unlike a `Collider`, it is plain data that
/// an inspector, a scene file, `bsn!` or Blender can write.
///
/// The variants that need a mesh take the entity's `Mesh3d` or `Mesh2d`. On an entity with neither,
/// such as a glTF node, they apply to its children. Each mesh's shape is built once, off the main
/// thread, and again when the mesh changes.
#[derive(
    Component, Reflect, Clone, Copy, Debug, Default, PartialEq, bevy::ecs::VariantDefaults,
)]
#[reflect(Component, Default, PartialEq)]
#[type_path = "bevy_overlap"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each field is the argument of the constructor that is named")]
pub enum ColliderConstructor {
    /// The mesh's triangles, with no inside.
    #[default]
    TrimeshFromMesh,
    /// The mesh's triangles and all that they hold.
    SolidMeshFromMesh,
    /// The convex hull of the mesh's vertices.
    ConvexHullFromMesh,
    /// [`Collider3d::sphere`](crate::Collider3d::sphere)
    Sphere { radius: f32 },
    /// [`Collider3d::cuboid`](crate::Collider3d::cuboid)
    Cuboid { x_length: f32, y_length: f32, z_length: f32 },
    /// [`Collider3d::cylinder`](crate::Collider3d::cylinder)
    Cylinder { radius: f32, height: f32 },
    /// [`Collider3d::cone`](crate::Collider3d::cone)
    Cone { radius: f32, height: f32 },
    /// A 3D capsule along y. `height` is that of its straight part.
    Capsule { radius: f32, height: f32 },
    /// [`Collider2d::circle`](crate::Collider2d::circle)
    Circle { radius: f32 },
    /// [`Collider2d::rectangle`](crate::Collider2d::rectangle)
    Rectangle { x_length: f32, y_length: f32 },
    /// A 2D capsule along y. `height` is that of its straight part.
    Capsule2d { radius: f32, height: f32 },
}

impl ColliderConstructor {
    pub(super) fn needs_mesh(self) -> bool {
        matches!(self, Self::TrimeshFromMesh | Self::SolidMeshFromMesh | Self::ConvexHullFromMesh)
    }
}

/// Gives a collider to every mesh at or under its entity, whenever that appears: a whole glTF
/// scene, say. It makes the entity their [`CollisionOwner`].
///
/// A rule for a name holds for the entity with that `Name` and all under it, and the nearest wins.
/// An entity that has a collider or a [`ColliderConstructor`] of its own keeps that.
///
/// ```
/// # use bevy_overlap::prelude::*;
/// let level = ColliderConstructorHierarchy::new(ColliderConstructor::TrimeshFromMesh)
///     .with_constructor_for_name("Exit", ColliderConstructor::SolidMeshFromMesh)
///     .with_sensor_for_name("Exit")
///     .without_constructor_for_name("Grass");
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[require(CollisionOwner)]
#[reflect(Component, Default, PartialEq)]
#[type_path = "bevy_overlap"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ColliderConstructorHierarchy {
    /// For the meshes that no rule gives another.
    pub default_constructor: Option<ColliderConstructor>,
    /// The same for layers.
    pub default_layers: Option<CollisionLayers>,
    /// At most one for each name.
    pub rules: Vec<ColliderRule>,
}

/// What a [`ColliderConstructorHierarchy`] does with one name. What it leaves unset comes from above.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Default, PartialEq)]
#[type_path = "bevy_overlap"]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ColliderRule {
    /// The whole `Name` of a node or a mesh.
    pub name: String,
    /// It gets no collider.
    pub is_skipped: bool,
    /// What it collides as.
    pub constructor: Option<ColliderConstructor>,
    /// What it collides with.
    pub layers: Option<CollisionLayers>,
    /// It is a [`Sensor`](crate::Sensor).
    pub is_sensor: bool,
}

/// Every mesh as its own triangles.
impl Default for ColliderConstructorHierarchy {
    fn default() -> Self {
        Self::new(ColliderConstructor::TrimeshFromMesh)
    }
}

impl ColliderConstructorHierarchy {
    /// With `None`, only the meshes that a rule names get colliders.
    pub fn new(default_constructor: impl Into<Option<ColliderConstructor>>) -> Self {
        Self {
            default_constructor: default_constructor.into(),
            default_layers: None,
            rules: Vec::new(),
        }
    }

    /// Sets [`default_layers`](Self::default_layers).
    pub fn with_default_layers(self, layers: CollisionLayers) -> Self {
        Self { default_layers: Some(layers), ..self }
    }

    /// Builds what has this name in another way.
    pub fn with_constructor_for_name(self, name: &str, constructor: ColliderConstructor) -> Self {
        self.with_rule(name, |rule| {
            rule.constructor = Some(constructor);
            rule.is_skipped = false;
        })
    }

    /// Gives what has this name no collider.
    pub fn without_constructor_for_name(self, name: &str) -> Self {
        self.with_rule(name, |rule| rule.is_skipped = true)
    }

    /// Puts what has this name in other layers.
    pub fn with_layers_for_name(self, name: &str, layers: CollisionLayers) -> Self {
        self.with_rule(name, |rule| rule.layers = Some(layers))
    }

    /// Makes what has this name a [`Sensor`](crate::Sensor).
    pub fn with_sensor_for_name(self, name: &str) -> Self {
        self.with_rule(name, |rule| rule.is_sensor = true)
    }

    fn with_rule(mut self, name: &str, edit: impl FnOnce(&mut ColliderRule)) -> Self {
        match self.rules.iter_mut().find(|rule| rule.name == name) {
            Some(rule) => edit(rule),
            None => edit(self.rules.push_mut(ColliderRule { name: name.into(), ..default() })),
        }
        self
    }
}

/// Triggered on an entity with a [`ColliderConstructor`] or a [`ColliderConstructorHierarchy`] when
/// the last collider that it was waiting for has been added, and again after each rebuild. Let the
/// player in then, and there is a floor to stand on.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollidersReady {
    /// The entity that has the constructor.
    pub entity: Entity,
}
