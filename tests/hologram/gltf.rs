//! glTF files, with the extensions that exporters use.

use bevy::prelude::*;
use bevy_overlap::hologram::Model;
use serde_json::{Value, json};

use crate::models::{ONE_TRIANGLE, TRIANGLE, facts, floats, read};

pub fn gltf(nodes: &str, mode: u32, uri: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":{nodes},
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"mode":{mode}}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[2,1,0]}}],
        "bufferViews":[{{"buffer":0,"byteLength":36}}],"buffers":[{{"byteLength":36{uri}}}]}}"#
    )
}

pub fn embedded_gltf(nodes: &str, mode: u32) -> String {
    let data: String = floats(&TRIANGLE).iter().map(|byte| format!("%{byte:02x}")).collect();
    gltf(nodes, mode, &format!(r#","uri":"data:application/octet-stream,{data}""#))
}

pub fn glb() -> Vec<u8> {
    let json = format!("{:600}", gltf(r#"[{"mesh":0}]"#, 4, ""));
    let number = |value: u32| value.to_le_bytes();
    [
        b"glTF",
        &number(2)[..],
        &number(664),
        &number(600),
        b"JSON",
        json.as_bytes(),
        &number(36),
        b"BIN\0",
        &floats(&TRIANGLE),
    ]
    .concat()
}

#[test]
fn gltf_follows_nodes_instances_and_buffers_beside_it() {
    let nodes =
        r#"[{"children":[1,2],"scale":[2,2,2]},{"mesh":0},{"mesh":0,"translation":[0,0,5]}]"#;
    assert_eq!(facts(&read("a.gltf", embedded_gltf(nodes, 5))), (2, 8.0, vec3(4.0, 2.0, 10.0)));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a b.bin"), floats(&TRIANGLE)).unwrap();
    std::fs::write(
        folder.path().join("a.gltf"),
        gltf(r#"[{"mesh":0}]"#, 6, r#","uri":"a%20b.bin""#),
    )
    .unwrap();
    assert_eq!(facts(&Model::load(folder.path().join("a.gltf")).unwrap()), ONE_TRIANGLE);
}

/// The one triangle's file, to be changed.
struct File(Value);

impl File {
    fn new(nodes: Value) -> Self {
        Self(serde_json::from_str(&embedded_gltf(&nodes.to_string(), 4)).unwrap())
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let data: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
        let buffer = self
            .push("buffers", json!({"byteLength": bytes.len(), "uri": format!("data:,{data}")}));
        self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}))
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, count: u32, shape: &str) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape}),
        )
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn facts(&self) -> (usize, f32, Vec3) {
        facts(&read("a.gltf", self.0.to_string()))
    }
}

#[test]
fn what_does_not_change_the_shape_is_ignored() {
    let mut file = File::new(json!([{"mesh": 0}]));
    file.0["extensionsRequired"] =
        json!(["EXT_texture_webp", "KHR_texture_basisu", "KHR_animation_pointer"]);
    file.0["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    file.0["animations"] =
        json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}], "samplers": []}]);
    file.primitive()["attributes"]["_CUSTOM"] = json!(0);
    assert_eq!(file.facts(), ONE_TRIANGLE);
}

#[test]
fn hidden_nodes_and_their_children_are_left_out() {
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    let far = json!({"mesh": 0, "translation": [9, 9, 9]});
    let nodes = json!([
        {"mesh": 0, "children": [1, 3]},
        {"scale": [0, 0, 0], "translation": [5, 5, 5], "children": [2]}, far,
        {"mesh": 0, "extensions": hidden, "children": [4]}, far,
    ]);
    assert_eq!(File::new(nodes).facts(), ONE_TRIANGLE);
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let nodes = json!([{"children": [1, 2]}, {"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 0, 3]}]);
    let mut file = File::new(nodes);
    file.primitive()["attributes"]["JOINTS_0"] = file.accessor(&[0; 12], 5121, 3, "VEC4").into();
    let weights = floats(&[1.0, 0.0, 0.0, 0.0].repeat(3));
    file.primitive()["attributes"]["WEIGHTS_0"] = file.accessor(&weights, 5126, 3, "VEC4").into();
    let unbind = floats(&Mat4::from_translation(Vec3::NEG_Z).to_cols_array());
    file.0["skins"] =
        json!([{"joints": [2], "inverseBindMatrices": file.accessor(&unbind, 5126, 1, "MAT4")}]);
    assert_eq!(file.facts(), (1, 1.0, vec3(2.0, 1.0, 2.0)));
}

#[test]
fn gpu_instances_are_each_placed() {
    let mut file = File::new(json!([{"mesh": 0, "translation": [0, 0, 1]}]));
    let translations = file.accessor(&floats(&[0.0, 0.0, 0.0, 10.0, 0.0, 0.0]), 5126, 2, "VEC3");
    let scales = file.accessor(&floats(&[1.0, 1.0, 1.0, 2.0, 2.0, 2.0]), 5126, 2, "VEC3");
    let attributes = json!({"TRANSLATION": translations, "SCALE": scales});
    file.0["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    assert_eq!(file.facts(), (2, 5.0, vec3(14.0, 2.0, 1.0)));
}

/// The triangle as normalised shorts in eight bytes a vertex, for a node that scales it by (2, 1, 1).
fn quantised() -> Vec<u8> {
    [0, 0, 0, 0, i16::MAX, 0, 0, 0, 0, i16::MAX, 0, 0].map(i16::to_le_bytes).concat()
}

#[test]
fn quantised_positions_read_plain_or_packed_by_meshopt() {
    use meshoptimizer_rs::codec::encode_vertex_buffer;

    let mut file = File::new(json!([{"mesh": 0, "scale": [2, 1, 1]}]));
    let accessor = file.accessor(&quantised(), 5122, 3, "VEC3");
    file.0["accessors"][accessor]["normalized"] = json!(true);
    file.0["bufferViews"][1]["byteStride"] = json!(8);
    file.primitive()["attributes"]["POSITION"] = accessor.into();
    assert_eq!(file.facts(), ONE_TRIANGLE);

    let encoding = meshoptimizer_rs::codec::VertexEncoding::new(0, 2).unwrap();
    let packed = encode_vertex_buffer(&quantised(), 3, 8, encoding, &mut default()).unwrap();
    file.view(&packed);
    // The view's own buffer is only a placeholder.
    file.0["buffers"][1] = json!({"byteLength": 24});
    let meshopt = json!({"buffer": 2, "byteLength": packed.len(), "byteStride": 8, "count": 3, "mode": "ATTRIBUTES"});
    file.0["bufferViews"][1]["extensions"] = json!({"EXT_meshopt_compression": meshopt});
    assert_eq!(file.facts(), ONE_TRIANGLE);
}

#[test]
fn draco_meshes_read() {
    use draco_core::{
        DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder,
        PointAttribute, PointIndex,
    };

    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, &floats(&TRIANGLE));
    let mut mesh = Mesh::new();
    mesh.set_num_points(3);
    mesh.add_attribute(positions);
    mesh.add_face([0, 1, 2].map(PointIndex));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let mut file = File::new(json!([{"mesh": 0}]));
    file.0["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    let draco = json!({"bufferView": file.view(packed.data()), "attributes": {"POSITION": 0}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": draco});
    assert_eq!(file.facts(), ONE_TRIANGLE);
}
