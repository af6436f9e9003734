//! PLY, through `ply-rs-bw`.

use glam::Vec3;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use super::ModelError;
use super::builder::{Builder, Topology, within};
use crate::hologram::limits;

/// What matters of any element.
struct Element {
    position: Vec3,
    indices: Vec<u32>,
}

/// Ends one triangle strip and starts the next.
const RESTART: u32 = u32::MAX;

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { position: Vec3::NAN, indices: Vec::new() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let number = property.to_f32_lossy().unwrap_or(f32::NAN);
        match (name, property) {
            ("x", _) => self.position.x = number,
            ("y", _) => self.position.y = number,
            ("z", _) => self.position.z = number,
            ("vertex1" | "vertex2", Property::Int(index)) => self.indices.push(index as u32),
            ("vertex1" | "vertex2", Property::UInt(index)) => self.indices.push(index),
            ("vertex1" | "vertex2", _) => self.indices.push(number as u32),
            ("vertex_indices" | "vertex_index", Property::ListInt(list)) => {
                self.indices = list.into_iter().map(|i| i as u32).collect()
            }
            ("vertex_indices" | "vertex_index", list) => match list.to_u32_list() {
                Some(indices) => self.indices = indices,
                None => return PropertyAccessResult::UnsupportedType,
            },
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let (parser, mut reader, malformed) =
        (Parser::<Element>::new(), Reader::new(bytes), ModelError::malformed("PLY"));
    let header = parser.read_header(&mut reader).map_err(&malformed)?;
    for definition in header.elements.values() {
        within(definition.count, limits::TRIANGLES, "elements")?;
        if definition.count > reader.get_ref().len() {
            return Err(ModelError::Truncated(format!(
                "its header promises {} of `{}`",
                definition.count, definition.name
            )));
        }
        for element in
            parser.read_payload_for_element(&mut reader, definition, &header).map_err(&malformed)?
        {
            match definition.name.as_str() {
                "vertex" => _ = builder.vertex(element.position)?,
                "face" | "edge" => builder.face(&element.indices)?,
                "tristrips" => {
                    let mut strips = element.indices.split(|&index| index == RESTART);
                    strips
                        .try_for_each(|strip| builder.primitive(Topology::TriangleStrip, strip))?;
                }
                _ => {}
            }
        }
    }
    Ok(())
}
