//! A small glTF level, with the named nodes that an editor would export.

use bevy::prelude::*;
use serde_json::{Value, json};

const GRASS: usize = 0;
const STONE: usize = 1;
const LEAVES: usize = 2;
const GOLD: usize = 3;
const COLORS: [[f32; 4]; 4] =
    [[0.12, 0.25, 0.12, 1.0], [0.4, 0.38, 0.35, 1.0], [0.2, 0.5, 0.1, 1.0], [0.9, 0.6, 0.1, 1.0]];

#[derive(Default)]
struct Document {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
}

impl Document {
    fn accessor(&mut self, points: &[[f32; 3]]) -> usize {
        let corners = || points.iter().map(|&point| Vec3::from(point));
        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| corners().reduce(pick).map(<[f32; 3]>::from));
        self.views.push(
            json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": 12 * points.len()}),
        );
        self.bytes.extend(points.iter().flatten().flat_map(|it| it.to_le_bytes()));
        let view = self.views.len() - 1;
        self.accessors.push(json!({
            "bufferView": view, "componentType": 5126, "type": "VEC3", "count": points.len(), "min": min, "max": max,
        }));
        view
    }

    fn mesh(&mut self, mesh: impl Into<Mesh>, material: usize) -> Result<usize> {
        let mesh = mesh.into().with_duplicated_vertices();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|it| it.as_float3());
        let positions = self.accessor(positions.ok_or("a mesh has no positions")?);
        self.meshes.push(
            json!({"primitives": [{"attributes": {"POSITION": positions}, "material": material}]}),
        );
        Ok(self.meshes.len() - 1)
    }

    fn node(
        &mut self,
        name: &str,
        mesh: usize,
        Transform { translation, rotation, .. }: Transform,
    ) {
        let translation = translation.to_array();
        self.nodes.push(json!({"name": name, "mesh": mesh, "translation": translation, "rotation": rotation.to_array()}));
    }

    fn glb(self) -> Vec<u8> {
        let material = |color| json!({"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}});
        let mut text = json!({
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": Vec::from_iter(0..self.nodes.len())}],
            "nodes": self.nodes,
            "meshes": self.meshes,
            "materials": COLORS.map(material),
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{"byteLength": self.bytes.len()}],
        })
        .to_string()
        .into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let header = [*b"glTF", length(2), length(28 + text.len() + self.bytes.len())].concat();
        [
            &header[..],
            &length(text.len()),
            b"JSON",
            &text,
            &length(self.bytes.len()),
            b"BIN\0",
            &self.bytes,
        ]
        .concat()
    }
}

/// A yard with stairs and a ramp up to a terrace, where the goal stands.
pub fn glb() -> Result<Vec<u8>> {
    let mut level = Document::default();
    let at = Transform::from_xyz;
    let ground = level.mesh(Plane3d::default().mesh().size(40.0, 40.0).subdivisions(3), GRASS)?;
    level.node("Ground", ground, at(0.0, 0.0, 0.0));
    let terrace = level.mesh(Cuboid::new(12.0, 1.0, 6.0), STONE)?;
    level.node("Terrace", terrace, at(0.0, 0.5, -9.0));
    let ramp = level.mesh(Cuboid::new(3.0, 0.2, 4.2), STONE)?;
    level.node("Ramp", ramp, at(0.0, 0.39, -4.0).with_rotation(Quat::from_rotation_x(0.245)));
    let step = level.mesh(Cuboid::new(3.0, 0.2, 2.0), STONE)?;
    for i in (0..5).map(|i| i as f32) {
        level.node("Step", step, at(4.0, 0.1 + 0.2 * i, -5.0 - 0.4 * i));
    }
    let pillar = level.mesh(Cylinder::new(0.5, 4.0).mesh().resolution(12), STONE)?;
    let bush = level.mesh(Sphere::new(0.8).mesh().uv(8, 5), LEAVES)?;
    for side in [-1.0, 1.0] {
        level.node("Pillar", pillar, at(5.0 * side, 3.0, -11.0));
        level.node("Bush", bush, at(6.0 * side, 0.4, 1.0));
    }
    let goal = level.mesh(Cuboid::new(2.0, 3.0, 2.0), GOLD)?;
    level.node("Goal", goal, at(0.0, 2.5, -10.0));
    Ok(level.glb())
}
