//! Builds the shape of each mesh once, off the main thread.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool};

use super::constructor::ColliderConstructor;
use crate::ecs::components::{Collider, Collider2d, Collider3d, Dimension};
use crate::geometry::{Shape, ShapeError, Vector, mesh_positions, mesh_triangles};

#[derive(Clone)]
pub enum AnyCollider {
    Flat(Collider2d),
    Solid(Collider3d),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MeshSource {
    pub id: AssetId<Mesh>,
    pub is_flat: bool,
}

type Key = (MeshSource, std::mem::Discriminant<ColliderConstructor>);

enum Entry {
    Building(Task<AnyCollider>),
    Built(AnyCollider),
}

#[derive(Default)]
pub struct Cache(HashMap<Key, Entry>);

impl Cache {
    /// The collider, unless its mesh is still loading or its shape is still being built.
    pub fn get(
        &mut self,
        constructor: ColliderConstructor,
        source: Option<MeshSource>,
        meshes: Option<&Assets<Mesh>>,
    ) -> Option<AnyCollider> {
        use AnyCollider::{Flat, Solid};
        use ColliderConstructor as Kind;
        Some(match constructor {
            Kind::TrimeshFromMesh | Kind::SolidMeshFromMesh | Kind::ConvexHullFromMesh => {
                self.get_from_mesh(constructor, source?, meshes?)?
            }
            Kind::Sphere { radius } => Solid(Collider3d::sphere(radius)),
            Kind::Cuboid { x_length, y_length, z_length } => {
                Solid(Collider3d::cuboid(x_length, y_length, z_length))
            }
            Kind::Cylinder { radius, height } => Solid(Collider3d::cylinder(radius, height)),
            Kind::Cone { radius, height } => Solid(Collider3d::cone(radius, height)),
            Kind::Capsule { radius, height } => Solid(Collider3d::capsule_y(radius, height)),
            Kind::Circle { radius } => Flat(Collider2d::circle(radius)),
            Kind::Rectangle { x_length, y_length } => {
                Flat(Collider2d::rectangle(x_length, y_length))
            }
            Kind::Capsule2d { radius, height } => Flat(Collider2d::capsule_y(radius, height)),
        })
    }

    fn get_from_mesh(
        &mut self,
        constructor: ColliderConstructor,
        source: MeshSource,
        meshes: &Assets<Mesh>,
    ) -> Option<AnyCollider> {
        let key = (source, std::mem::discriminant(&constructor));
        if !self.0.contains_key(&key) {
            self.0.insert(
                key,
                Entry::Building(start_building(constructor, source, meshes.get(source.id)?)),
            );
        }
        let entry = self.0.get_mut(&key)?;
        let collider = match entry {
            Entry::Built(collider) => return Some(collider.clone()),
            Entry::Building(task) => check_ready(task)?,
        };
        *entry = Entry::Built(collider.clone());
        Some(collider)
    }

    pub fn forget(&mut self, is_stale: impl Fn(AssetId<Mesh>) -> bool) {
        self.0.retain(|(source, _), _| !is_stale(source.id));
    }
}

/// A mesh that cannot be used gives an inert collider, which is reported like any other.
fn start_building(
    constructor: ColliderConstructor,
    source: MeshSource,
    mesh: &Mesh,
) -> Task<AnyCollider> {
    let positions = mesh_positions(mesh).map(Vec::from_iter);
    let triangles = mesh_triangles(mesh);
    AsyncComputeTaskPool::get_or_init(TaskPool::default).spawn(async move {
        if source.is_flat {
            AnyCollider::Flat(Collider::new(skin(constructor, positions, triangles)))
        } else if constructor == ColliderConstructor::SolidMeshFromMesh {
            AnyCollider::Solid(Collider::new(
                positions.and_then(|it| Shape::solid_mesh(it, triangles?)),
            ))
        } else {
            AnyCollider::Solid(Collider::new(skin(constructor, positions, triangles)))
        }
    })
}

/// The hull or the triangles. In 2D, triangles are solid already.
fn skin<V: Dimension>(
    constructor: ColliderConstructor,
    positions: Result<Vec<Vec3>, ShapeError>,
    triangles: Result<Vec<[u32; 3]>, ShapeError>,
) -> Result<Shape<V>, ShapeError> {
    let points = positions?.into_iter().map(Vector::resize);
    if constructor == ColliderConstructor::ConvexHullFromMesh {
        Shape::convex_hull(points)
    } else {
        Shape::trimesh(points, triangles?)
    }
}
