//! PLY, through `ply-rs-bw`. Its text parser refuses numbers that scanners and scripts do write,
//! such as `1.`, `.5` and `nan`, so the body of a text file is split into words here.

use glam::DVec3;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{
    ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult, PropertyType,
};

use super::builder::{Builder, Topology, within};
use super::error::ModelError;
use super::words::Words;
use crate::hologram::limits;

/// What matters of any element.
struct Element {
    position: DVec3,
    indices: Vec<u32>,
}

/// Ends one triangle strip and starts the next.
const RESTART: u32 = u32::MAX;

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { position: DVec3::NAN, indices: Vec::new() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let number = match property {
            Property::Double(number) => number,
            _ => property.to_f32_lossy().map_or(f64::NAN, f64::from),
        };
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
    let malformed = |error: ply_rs_bw::parser::ParseError| {
        let cause = error.to_string();
        let line =
            error.line().map_or(String::new(), |line| format!(", at line or element {line}"));
        ModelError::malformed("PLY")(format!(
            "{}{line}",
            cause.lines().next().unwrap_or_default().trim_end_matches('.')
        ))
    };
    // A comment in the header may be in any encoding.
    let (head, body) =
        bytes.split_at(bytes.windows(10).position(|word| word == b"end_header").unwrap_or(0));
    let parser = Parser::<Element>::new();
    let head = String::from_utf8_lossy(head);
    let mut reader = Reader::new(std::io::Read::chain(head.as_bytes(), body));
    let header = parser.read_header(&mut reader).map_err(malformed)?;
    let mut words = Words::new(bytes);
    words.skip_to(bytes.len() - body.len());
    words.skip_line();
    for definition in header.elements.values() {
        within(definition.count, limits::TRIANGLES, "elements")?;
        if definition.count > body.len() {
            return Err(ModelError::Truncated(format!(
                "its header promises {} of `{}`",
                definition.count, definition.name
            )));
        }
        let elements = if header.encoding == Encoding::Ascii {
            (0..definition.count).map(|_| read_text(&mut words, definition)).collect()
        } else {
            parser.read_payload_for_element(&mut reader, definition, &header).map_err(malformed)
        };
        for element in elements? {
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

/// One element, from the next line that is not blank.
fn read_text(words: &mut Words, definition: &ElementDef) -> Result<Element, ModelError> {
    let mut element = Element::new();
    words.skip_blank_lines();
    for property in definition.properties.values() {
        let value = match (&property.data_type, property.name.as_str()) {
            (PropertyType::List(..), _) => {
                let count = words.number()? as usize;
                let list = (0..count).map(|_| words.number().map(|index| index as i32));
                Property::ListInt(list.collect::<Result<_, _>>()?)
            }
            (_, "x" | "y" | "z" | "vertex1" | "vertex2") => Property::Double(words.number()?),
            // What is not used need not be a number: Windows writes `-nan(ind)` for a bad normal.
            _ => {
                words.on_line().ok_or_else(|| words.unexpected("a number", None))?;
                continue;
            }
        };
        _ = element.set_property(&property.name, value);
    }
    words.skip_line();
    Ok(element)
}
