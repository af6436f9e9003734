//! One primitive's vertices and indices, whether plain or packed by Draco.

use draco_core::{DecoderBuffer, MeshDecoder};
use glam::{DMat4, DVec3};

use super::buffers::Buffers;
use super::schema::{Primitive, entry, malformed};
use crate::hologram::model::builder::Topology;
use crate::hologram::model::error::ModelError;

pub(super) struct Geometry {
    pub positions: Vec<DVec3>,
    pub topology: Topology,
    pub indices: Vec<u32>,
}

struct Reader<'a, 'file> {
    primitive: &'a Primitive,
    buffers: &'a Buffers<'file>,
    draco: Option<draco_core::Mesh>,
}

/// With a skin's `joints`, the positions are posed by them.
pub(super) fn read(
    primitive: &Primitive,
    joints: Option<&[DMat4]>,
    buffers: &Buffers,
) -> Result<Geometry, ModelError> {
    let decode = |view| {
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(buffers.view(view)?), &mut mesh)
            .map_err(ModelError::malformed("Draco data"))?;
        Ok(mesh)
    };
    let draco = primitive.extensions.draco.as_ref().map(|it| decode(it.buffer_view)).transpose()?;
    let reader = Reader { primitive, buffers, draco };

    let mut positions: Vec<_> =
        reader.attribute("POSITION")?.into_iter().map(DVec3::from).collect();
    if let Some(joints) = joints {
        reader.pose(&mut positions, joints)?;
    }
    let mut indices: Vec<u32> = match (&reader.draco, primitive.indices) {
        _ if positions.is_empty() => Vec::new(),
        (Some(mesh), _) => mesh.faces().as_flattened().iter().map(|point| point.0).collect(),
        (None, Some(accessor)) => {
            buffers.read(accessor)?.into_iter().map(|[it]| it as u32).collect()
        }
        (None, None) => (0..positions.len() as u32).collect(),
    };
    let topology = match primitive.mode.filter(|_| reader.draco.is_none()) {
        Some(0) => Topology::Points,
        Some(1) => Topology::Lines,
        Some(2) => {
            indices.extend(indices.first().copied());
            Topology::LineStrip
        }
        Some(3) => Topology::LineStrip,
        Some(4) | None => Topology::Triangles,
        Some(5) => Topology::TriangleStrip,
        Some(6) => {
            indices =
                indices.array_windows().skip(1).flat_map(|&[b, c]| [indices[0], b, c]).collect();
            Topology::Triangles
        }
        Some(mode) => return Err(malformed(format_args!("{mode} is no primitive's mode"))),
    };
    Ok(Geometry { positions, topology, indices })
}

impl Reader<'_, '_> {
    /// It is empty if the primitive has no such attribute.
    fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>, ModelError> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let packed =
            self.primitive.extensions.draco.as_ref().and_then(|it| it.attributes.get(name));
        let Some((mesh, &id)) = self.draco.as_ref().zip(packed) else {
            return self.buffers.read(accessor);
        };
        let missing = || ModelError::malformed("Draco data")(format!("it has no {name}"));
        let attribute = mesh.attribute_by_unique_id(id as u32).ok_or_else(missing)?;
        let numbers = attribute.read_f32s(mesh.num_points(), N);
        let elements = numbers.as_chunks().0.iter().map(|element| element.map(f64::from));
        self.buffers.normalize(accessor, elements.collect())
    }

    /// Each vertex goes to the weighted mean of where its joints take it.
    fn pose(&self, positions: &mut [DVec3], joints: &[DMat4]) -> Result<(), ModelError> {
        let mut sums = vec![(DVec3::ZERO, 0.0); positions.len()];
        let has_set = |set: &u32| self.primitive.attributes.contains_key(&format!("JOINTS_{set}"));
        for set in (0..).take_while(has_set) {
            let members = self.attribute::<4>(&format!("JOINTS_{set}"))?;
            let weights = self.attribute::<4>(&format!("WEIGHTS_{set}"))?;
            let influences = members.into_iter().zip(weights);
            for ((&position, (sum, total)), (members, weights)) in
                positions.iter().zip(&mut sums).zip(influences)
            {
                for (member, weight) in members.into_iter().zip(weights).filter(|it| it.1 > 0.0) {
                    *sum += entry(joints, member as usize, "joint")?.transform_point3(position)
                        * weight;
                    *total += weight;
                }
            }
        }
        for (position, (sum, total)) in positions.iter_mut().zip(sums) {
            if total > 0.0 {
                *position = sum / total;
            }
        }
        Ok(())
    }
}
