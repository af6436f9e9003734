//! A model of any size, and its files.

use std::f32::consts::TAU;
use std::fmt::Write;

use bevy::prelude::*;
use bevy_overlap::hologram::Model;

pub fn ring(triangles: usize) -> Model {
    let sides = (triangles as f32 / 4.0).sqrt().round() as u32;
    let vertex = |i: u32| {
        let across =
            Vec2::X * 0.7 + Vec2::from_angle((i % sides) as f32 * TAU / sides as f32) * 0.3;
        Quat::from_rotation_x(1.0)
            * Quat::from_rotation_y((i / sides) as f32 * TAU / (2 * sides) as f32)
            * across.extend(0.0)
    };
    let step = |i: u32, around: u32, along: u32| {
        (i / sides + along) % (2 * sides) * sides + (i + around) % sides
    };
    let quad = |i: u32| [[i, step(i, 1, 0), step(i, 1, 1)], [i, step(i, 1, 1), step(i, 0, 1)]];
    let all = || 0..2 * sides * sides;
    Model::from_triangles("ring", all().map(vertex).collect(), all().flat_map(quad).collect())
        .unwrap()
}

/// One model in each format that holds triangles.
pub fn files(model: &Model) -> [(&'static str, Vec<u8>); 6] {
    let (positions, triangles) =
        (model.positions().iter().map(|it| it.as_vec3()).collect::<Vec<_>>(), model.triangles());
    let corners = |triangle: &[u32; 3]| triangle.map(|i| positions[i as usize]);
    let floats = |point: &Vec3| point.to_array().map(f32::to_le_bytes).concat();
    let indices = |triangle: &[u32; 3]| triangle.map(u32::to_le_bytes).concat();
    let text = |vertex: &str, face: &str, first: u32| {
        let mut text = String::new();
        positions.iter().for_each(|it| _ = writeln!(text, "{vertex}{} {} {}", it.x, it.y, it.z));
        triangles.iter().for_each(|it| {
            _ = writeln!(text, "{face} {} {} {}", it[0] + first, it[1] + first, it[2] + first)
        });
        text
    };
    let ply = |format| {
        let (vertices, faces) = (positions.len(), triangles.len());
        format!(
            "ply\nformat {format} 1.0\nelement vertex {vertices}\nproperty float x\nproperty float y\nproperty float z\nelement face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
        )
    };
    let facet = |triangle| {
        format!(
            "facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n",
            corners(triangle).map(|it| format!("vertex {} {} {}\n", it.x, it.y, it.z)).concat()
        )
    };
    let binary_facet = |triangle| {
        [vec![0; 12], corners(triangle).iter().flat_map(floats).collect(), vec![0; 2]].concat()
    };
    let (vertex_bytes, index_bytes): (Vec<u8>, Vec<u8>) =
        (positions.iter().flat_map(floats).collect(), triangles.iter().flat_map(indices).collect());
    let (split, size) = (vertex_bytes.len(), vertex_bytes.len() + index_bytes.len());
    let json = format!(
        r#"{{"asset":{{"version":"2.0"}},"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],"buffers":[{{"byteLength":{size}}}],
        "bufferViews":[{{"buffer":0,"byteLength":{size}}}],"accessors":[{{"bufferView":0,"componentType":5126,"count":{},"type":"VEC3","min":[-1,-1,-1],"max":[1,1,1]}},
        {{"bufferView":0,"byteOffset":{split},"componentType":5125,"count":{},"type":"SCALAR"}}]}}"#,
        positions.len(),
        3 * triangles.len()
    );
    let number = |value: usize| (value as u32).to_le_bytes();
    [
        ("text.obj", text("v ", "f", 1).into()),
        (
            "text.stl",
            format!("solid\n{}endsolid\n", triangles.iter().map(facet).collect::<String>()).into(),
        ),
        (
            "binary.stl",
            [
                &[0; 80][..],
                &number(triangles.len()),
                &triangles.iter().flat_map(binary_facet).collect::<Vec<_>>(),
            ]
            .concat(),
        ),
        ("text.ply", (ply("ascii") + &text("", "3", 0)).into()),
        (
            "binary.ply",
            [
                ply("binary_little_endian").into(),
                vertex_bytes.clone(),
                triangles.iter().flat_map(|it| [vec![3], indices(it)].concat()).collect(),
            ]
            .concat(),
        ),
        (
            "binary.glb",
            [
                b"glTF",
                &number(2)[..],
                &number(828 + size),
                &number(800),
                b"JSON",
                format!("{json:800}").as_bytes(),
                &number(size),
                b"BIN\0",
                &vertex_bytes,
                &index_bytes,
            ]
            .concat(),
        ),
    ]
}
