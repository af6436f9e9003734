//! Reads a Bevy mesh without panicking, wherever its data is.

use bevy::mesh::{Mesh, PrimitiveTopology};
use glam::Vec3;

use super::ShapeError;

fn unreadable(cause: impl ToString) -> ShapeError {
    ShapeError::BadMesh(cause.to_string())
}

pub(crate) fn mesh_positions(
    mesh: &Mesh,
) -> Result<impl ExactSizeIterator<Item = Vec3>, ShapeError> {
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?.as_float3();
    Ok(positions
        .ok_or_else(|| unreadable("its positions are not three floats each"))?
        .iter()
        .map(|&p| p.into()))
}

/// The indices, or each vertex in turn if there are none.
pub(crate) fn mesh_indices(mesh: &Mesh) -> Result<Vec<u32>, ShapeError> {
    Ok(match mesh.try_indices_option().map_err(unreadable)? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..mesh_positions(mesh)?.len() as u32).collect(),
    })
}

pub(crate) fn mesh_triangles(mesh: &Mesh) -> Result<Vec<[u32; 3]>, ShapeError> {
    let indices = mesh_indices(mesh)?;
    match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => Ok(indices.as_chunks().0.to_vec()),
        PrimitiveTopology::TriangleStrip => Ok(indices.array_windows().copied().collect()),
        other => Err(unreadable(format_args!("it is a {other:?}, which has no triangles"))),
    }
}
