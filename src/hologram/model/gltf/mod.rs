//! glTF and GLB: the meshes that the default scene shows, where it shows them.

mod buffers;
mod primitive;
mod schema;

use std::path::Path;

use buffers::Buffers;
use glam::{DMat3, DMat4};
use schema::{Attributes, Document, Mesh, Node, compose, entry, malformed};

use super::builder::{Builder, within};
use super::error::ModelError;
use crate::hologram::limits;

/// A mesh, and each place where it is shown.
struct Shown<'a> {
    mesh: &'a Mesh,
    places: Vec<DMat4>,
    joints: Option<Vec<DMat4>>,
}

pub(super) fn read(bytes: &[u8], folder: &Path, builder: &mut Builder) -> Result<(), ModelError> {
    let container = unpack(bytes)?;
    let json = container.as_ref().map_or(bytes, |glb| &glb.json);
    let document: Document = serde_json::from_slice(json).map_err(malformed)?;
    let buffers =
        Buffers::new(&document, folder, container.as_ref().and_then(|it| it.bin.as_deref()));
    let shown = scene(&document, &buffers)?;
    check_size(&document, &shown)?;
    for Shown { mesh, places, joints } in &shown {
        for primitive in &mesh.primitives {
            let geometry = primitive::read(primitive, joints.as_deref(), &buffers)?;
            for place in places {
                let positions = geometry.positions.iter().map(|&it| place.transform_point3(it));
                builder.mesh(positions, geometry.topology, &geometry.indices)?;
            }
        }
    }
    Ok(())
}

/// The chunks of a GLB, or `None` for plain JSON.
fn unpack(bytes: &[u8]) -> Result<Option<gltf::Glb<'_>>, ModelError> {
    const HEADER: usize = 12;
    let [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] = *bytes else { return Ok(None) };
    if !(HEADER..=bytes.len()).contains(&(u32::from_le_bytes([a, b, c, d]) as usize)) {
        return Err(ModelError::Truncated("it is not as long as its header says".into()));
    }
    gltf::Glb::from_slice(bytes).map(Some).map_err(malformed)
}

fn scene<'a>(document: &'a Document, buffers: &Buffers) -> Result<Vec<Shown<'a>>, ModelError> {
    if document.scenes.is_empty() {
        let alone = |mesh| Shown { mesh, places: vec![DMat4::IDENTITY], joints: None };
        return Ok(document.meshes.iter().map(alone).collect());
    }
    let mut in_world = vec![None; document.nodes.len()];
    let mut visible = Vec::new();
    let roots = &entry(&document.scenes, document.scene, "scene")?.nodes;
    let mut pending: Vec<_> = roots.iter().map(|&root| (root, DMat4::IDENTITY, true)).collect();
    while let Some((index, parent, parent_shows)) = pending.pop() {
        let node = entry(&document.nodes, index, "node")?;
        let transform = parent * node.transform();
        if in_world[index].replace(transform).is_some() {
            return Err(malformed(format_args!(
                "node {index} has two parents, or is its own ancestor"
            )));
        }
        let shows = parent_shows && node.extensions.visibility.visible != Some(false);
        if let Some(mesh) = node.mesh.filter(|_| shows) {
            visible.push((node, entry(&document.meshes, mesh, "mesh")?, transform));
        }
        pending.extend(node.children.iter().map(|&child| (child, transform, shows)));
    }

    let show = |(node, mesh, transform): (&Node, &'a Mesh, DMat4)| {
        let joints =
            node.skin.map(|skin| joints(document, skin, &in_world, buffers)).transpose()?;
        // A skinned mesh goes where its joints are, whatever its own node says.
        let transform = if joints.is_some() { DMat4::IDENTITY } else { transform };
        let instances = instances(&node.extensions.instancing.attributes, buffers)?;
        let places = instances.into_iter().map(|instance| transform * instance);
        Ok(Shown { mesh, places: places.filter(has_area).collect(), joints })
    };
    visible.into_iter().map(show).collect()
}

/// Exporters hide a node by scaling it to nothing.
fn has_area(transform: &DMat4) -> bool {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_mat4(*transform);
    let areas = [x_axis.cross(y_axis), y_axis.cross(z_axis), z_axis.cross(x_axis)];
    areas.iter().any(|area| area.length_squared() != 0.0)
}

/// What each joint of a skin does to the vertices that follow it.
fn joints(
    document: &Document,
    skin: usize,
    in_world: &[Option<DMat4>],
    buffers: &Buffers,
) -> Result<Vec<DMat4>, ModelError> {
    let skin = entry(&document.skins, skin, "skin")?;
    let unbind = skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |it| buffers.read(it))?;
    let joint = |(number, &node): (usize, &usize)| {
        let pose = entry(in_world, node, "node")?.unwrap_or(DMat4::IDENTITY);
        Ok(pose * unbind.get(number).map_or(DMat4::IDENTITY, DMat4::from_cols_array))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// The transforms of GPU instancing, or just one that does nothing.
fn instances(attributes: &Attributes, buffers: &Buffers) -> Result<Vec<DMat4>, ModelError> {
    let vectors = |name| attributes.get(name).map_or(Ok(Vec::new()), |&it| buffers.read(it));
    let translations = vectors("TRANSLATION")?;
    let scales = vectors("SCALE")?;
    let rotations = attributes.get("ROTATION").map_or(Ok(Vec::new()), |&it| buffers.read(it))?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    let instance = |index: usize| {
        let translation = translations.get(index).copied().unwrap_or_default();
        compose(translation, rotations.get(index).copied(), scales.get(index).copied())
    };
    Ok((0..count).map(instance).collect())
}

/// A small file can show a large mesh very many times.
fn check_size(document: &Document, shown: &[Shown]) -> Result<(), ModelError> {
    let mut total = 0_usize;
    for Shown { mesh, places, .. } in shown {
        for primitive in &mesh.primitives {
            let accessors = primitive.indices.iter().chain(primitive.attributes.get("POSITION"));
            let counts = accessors.filter_map(|&it| document.accessors.get(it)).map(|it| it.count);
            let triangles = counts.max().unwrap_or(0) / 3 + 1;
            total = total.saturating_add(triangles.saturating_mul(places.len()));
            within(total, limits::TRIANGLES, "triangles")?;
        }
    }
    Ok(())
}
