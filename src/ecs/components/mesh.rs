//! Colliders from Bevy meshes.

use bevy::prelude::*;

use super::collider::{Collider, Collider3d};
use super::dimension::Dimension;
use crate::geometry::{ShapeError, Vector, mesh_positions, mesh_triangles};

impl<V: Dimension> Collider<V> {
    /// The convex hull of a mesh's vertices. In 2D, z is ignored.
    pub fn convex_hull_from_mesh(mesh: &Mesh) -> Result<Self, ShapeError> {
        Self::convex_hull(mesh_positions(mesh)?.map(Vector::resize))
    }

    /// A mesh's own triangles, from a list or a strip. In 2D, z is ignored.
    pub fn trimesh_from_mesh(mesh: &Mesh) -> Result<Self, ShapeError> {
        Self::trimesh(mesh_positions(mesh)?.map(Vector::resize), mesh_triangles(mesh)?)
    }
}

impl Collider3d {
    /// A closed mesh's triangles, and all that they hold.
    pub fn solid_mesh_from_mesh(mesh: &Mesh) -> Result<Self, ShapeError> {
        Self::solid_mesh(mesh_positions(mesh)?, mesh_triangles(mesh)?)
    }
}
