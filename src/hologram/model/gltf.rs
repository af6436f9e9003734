//! glTF and GLB, through the `gltf` crate, which leaves buffers, nodes and strips to its caller.

use std::path::Path;

use glam::{DMat4, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::{Source, View};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Primitive, Semantic};

use super::ModelError;
use super::builder::{Builder, Topology, within};
use crate::hologram::{files, limits};

fn malformed(cause: impl ToString) -> ModelError {
    ModelError::malformed("glTF")(cause)
}

pub(super) fn read(bytes: &[u8], folder: &Path, builder: &mut Builder) -> Result<(), ModelError> {
    let (document, mut blob) = parse(bytes)?;
    let instances = instances(&document)?;
    let primitives = || {
        instances
            .iter()
            .flat_map(|(mesh, matrix)| mesh.primitives().map(move |primitive| (primitive, *matrix)))
    };
    let size = |primitive: Primitive| {
        primitive
            .indices()
            .into_iter()
            .chain(primitive.get(&Semantic::Positions))
            .map(|it| it.count())
            .max()
    };
    primitives().try_fold(0_usize, |total, (primitive, _)| {
        let total = total.saturating_add(size(primitive).unwrap_or(0) / 3 + 1);
        within(total, limits::TRIANGLES, "triangles").map(|()| total)
    })?;

    let load = |buffer: gltf::Buffer| match buffer.source() {
        Source::Bin => blob.take().ok_or_else(|| malformed("its binary chunk is missing")),
        Source::Uri(uri) => fetch(uri, folder),
    };
    let buffers: Vec<Vec<u8>> = document.buffers().map(load).collect::<Result<_, _>>()?;
    primitives().try_for_each(|(primitive, matrix)| add(&primitive, matrix, &buffers, builder))
}

fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>), ModelError> {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] = *bytes
        && !(12..=bytes.len()).contains(&(u32::from_le_bytes([a, b, c, d]) as usize))
    {
        return Err(ModelError::Truncated("it is not as long as its header says".into()));
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(malformed)?;
    let mut json = document.into_json();
    // Extensions for materials and textures do not change the shape.
    for extension in json
        .extensions_required
        .drain(..)
        .chain(json.extensions_used.iter().filter(|name| name.contains("instancing")).cloned())
    {
        let name = [
            ("draco", "Draco compression"),
            ("meshopt", "meshopt compression"),
            ("quantization", "quantised positions"),
            ("instancing", "GPU instancing"),
        ];
        if let Some((_, name)) = name.iter().find(|(key, _)| extension.contains(key)) {
            return Err(ModelError::Unsupported(format!(
                "{name} ({extension}): export it again without"
            )));
        }
    }
    // The crate's own validation indexes with these before it checks them.
    let mut attributes = json
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| primitive.attributes.values());
    if attributes.any(|accessor| accessor.value() >= json.accessors.len()) {
        return Err(malformed("a primitive names an accessor that does not exist"));
    }
    Ok((Document::from_json(json).map_err(malformed)?, blob))
}

/// Each mesh of the scene, once for every node that shows it.
fn instances(document: &Document) -> Result<Vec<(gltf::Mesh<'_>, DMat4)>, ModelError> {
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, DMat4::IDENTITY)).collect());
    };
    let (mut found, mut seen) = (Vec::new(), vec![false; document.nodes().len()]);
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, DMat4::IDENTITY)).collect();
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(malformed(format_args!(
                "node {} has two parents, or is its own ancestor",
                node.index()
            )));
        }
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        found.extend(node.mesh().map(|mesh| (mesh, matrix)));
        pending.extend(node.children().map(|child| (child, matrix)));
    }
    Ok(found)
}

fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>, ModelError> {
    if let Ok(url) = data_url::DataUrl::process(uri) {
        return Ok(url.decode_to_vec().map_err(malformed)?.0);
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    files::read(&folder.join(&*name))
        .map_err(|cause| malformed(format_args!("its buffer {name:?} cannot be read: {cause}")))
}

fn add(
    primitive: &Primitive,
    matrix: DMat4,
    buffers: &[Vec<u8>],
    builder: &mut Builder,
) -> Result<(), ModelError> {
    let Some(accessor) = primitive.get(&Semantic::Positions) else { return Ok(()) };
    check(&accessor, Dimensions::Vec3, &[DataType::F32])?;
    primitive.indices().map_or(Ok(()), |indices| {
        check(&indices, Dimensions::Scalar, &[DataType::U8, DataType::U16, DataType::U32])
    })?;

    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let short = || ModelError::Truncated("a buffer is shorter than its accessors need".into());
    let first = builder.vertex_count();
    for position in reader.read_positions().ok_or_else(short)?.take(accessor.count()) {
        builder.vertex(matrix.transform_point3(Vec3::from(position).into()))?;
    }
    let count = builder.vertex_count() - first;
    let shifted = |index: u32| {
        if index < count { Ok(first + index) } else { Err(ModelError::BadIndex(count as usize)) }
    };
    let mut indices: Vec<u32> = match primitive.indices() {
        Some(it) => reader
            .read_indices()
            .ok_or_else(short)?
            .into_u32()
            .take(it.count())
            .map(shifted)
            .collect::<Result<_, _>>()?,
        None => (first..first + count).collect(),
    };
    let topology = match primitive.mode() {
        Mode::Points => Topology::Points,
        Mode::Lines => Topology::Lines,
        Mode::LineStrip => Topology::LineStrip,
        Mode::Triangles => Topology::Triangles,
        Mode::TriangleStrip => Topology::TriangleStrip,
        Mode::LineLoop => {
            indices.extend(indices.first().copied());
            Topology::LineStrip
        }
        Mode::TriangleFan => {
            return indices
                .windows(2)
                .skip(1)
                .try_for_each(|rim| builder.face(&[indices[0], rim[0], rim[1]]));
        }
    };
    builder.primitive(topology, &indices)
}

/// The crate's reader panics on an accessor of the wrong type, or whose sizes overflow.
fn check(
    accessor: &Accessor,
    dimensions: Dimensions,
    types: &[DataType],
) -> Result<(), ModelError> {
    let small = |number: usize| number as u64 <= limits::FILE_BYTES;
    let readable = |view: View, offset, count, size| {
        count > 0
            && [view.offset(), view.length(), offset, count].into_iter().all(small)
            && view.stride().is_none_or(|stride| stride >= size)
    };
    let sound = accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && accessor.view().is_none_or(|view| {
            readable(view, accessor.offset(), accessor.count(), accessor.size())
        })
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            readable(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && readable(values.view(), values.offset(), sparse.count(), accessor.size())
        });
    sound.then_some(()).ok_or_else(|| {
        malformed(format_args!("accessor {} has the wrong type or size", accessor.index()))
    })
}
