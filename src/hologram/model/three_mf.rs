//! 3MF: a zip of XML parts, whose objects are meshes or placed copies of other objects.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::str::FromStr;

use glam::{DAffine3, DVec3};
use usvg::roxmltree::{Document, Node};
use zip::ZipArchive;

use super::builder::{Builder, Topology, within};
use super::error::ModelError;
use crate::hologram::{files, limits};

/// Components nested deeper than this must be inside themselves.
const DEEPEST: usize = 64;

fn malformed(cause: impl ToString) -> ModelError {
    ModelError::malformed("3MF")(cause)
}

/// An object of some part, and where it goes.
#[derive(Clone)]
struct Placed {
    part: String,
    object: String,
    transform: DAffine3,
}

#[derive(Default)]
struct Object {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    components: Vec<Placed>,
}

struct Part {
    objects: HashMap<String, Object>,
    build: Vec<Placed>,
}

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(malformed)?;
    let root = root_part(&unzip(&mut archive, "_rels/.rels")?)?;
    let mut load = |name: &str| read_part(name, &unzip(&mut archive, name)?);
    let first = load(&root)?;
    let mut pending: Vec<_> = first.build.iter().rev().map(|item| (item.clone(), 0)).collect();
    let mut parts = HashMap::from([(root, first)]);
    let mut copies = 0;
    while let Some((Placed { part, object, transform }, depth)) = pending.pop() {
        copies += 1;
        within(copies, limits::TRIANGLES, "placed objects")?;
        if depth > DEEPEST {
            return Err(malformed(format_args!("object {object} is a component of itself")));
        }
        if !parts.contains_key(&part) {
            parts.insert(part.clone(), load(&part)?);
        }
        let missing = || malformed(format_args!("{part} has no object {object}"));
        let object = parts[&part].objects.get(&object).ok_or_else(missing)?;
        let positions = object.vertices.iter().map(|&vertex| transform.transform_point3(vertex));
        builder.mesh(positions, Topology::Triangles, object.triangles.as_flattened())?;
        for component in &object.components {
            let transform = transform * component.transform;
            pending.push((Placed { transform, ..component.clone() }, depth + 1));
        }
    }
    builder.model.z_up = true;
    Ok(())
}

fn unzip(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Result<String, ModelError> {
    let name = name.trim_start_matches('/');
    let file = archive.by_name(name).map_err(|cause| malformed(format_args!("{name}: {cause}")))?;
    within(file.size() as usize, limits::FILE_BYTES as usize, "bytes in a part")?;
    let mut bytes = Vec::new();
    file.take(limits::FILE_BYTES).read_to_end(&mut bytes).map_err(malformed)?;
    Ok(files::decode(&bytes).into_owned())
}

fn root_part(relationships: &str) -> Result<String, ModelError> {
    let xml = Document::parse(relationships).map_err(malformed)?;
    let is_model = |node: &Node| node.attribute("Type").is_some_and(|it| it.ends_with("/3dmodel"));
    let model = xml.descendants().find(is_model).ok_or_else(|| malformed("it names no model"))?;
    attribute(model, "Target")
}

fn read_part(name: &str, text: &str) -> Result<Part, ModelError> {
    let xml = Document::parse(text).map_err(malformed)?;
    let mut objects = HashMap::new();
    for node in named(xml.root(), "object") {
        let mut object = Object::default();
        for vertex in named(node, "vertex") {
            let [x, y, z] = ["x", "y", "z"].map(|axis| attribute(vertex, axis));
            object.vertices.push(DVec3::new(x?, y?, z?));
        }
        for triangle in named(node, "triangle") {
            let [a, b, c] = ["v1", "v2", "v3"].map(|corner| attribute(triangle, corner));
            object.triangles.push([a?, b?, c?]);
        }
        for component in named(node, "component") {
            object.components.push(placed(component, name)?);
        }
        objects.insert(attribute(node, "id")?, object);
    }
    let build = named(xml.root(), "item").map(|item| placed(item, name));
    Ok(Part { objects, build: build.collect::<Result<_, _>>()? })
}

fn named<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |node| node.has_tag_name(name))
}

fn placed(node: Node, own_part: &str) -> Result<Placed, ModelError> {
    // The production extension's `path`, under whichever prefix.
    let part = node.attributes().find(|it| it.name() == "path").map_or(own_part, |it| it.value());
    let transform = match node.attribute("transform") {
        None => DAffine3::IDENTITY,
        Some(text) => {
            let numbers: Option<Vec<f64>> =
                text.split_whitespace().map(|it| it.parse().ok()).collect();
            let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
            let wrong = || malformed(format_args!("the transform {text:?} is not 12 numbers"));
            DAffine3::from_cols_array(&numbers.ok_or_else(wrong)?)
        }
    };
    Ok(Placed { part: part.into(), object: attribute(node, "objectid")?, transform })
}

fn attribute<T: FromStr>(node: Node, name: &str) -> Result<T, ModelError> {
    node.attribute(name).and_then(|text| text.trim().parse().ok()).ok_or_else(|| {
        malformed(format_args!("a <{}> has no usable `{name}`", node.tag_name().name()))
    })
}
