//! Model files, as people really save them.

use bevy::prelude::*;
use bevy_overlap::hologram::Model;

use crate::build;
use crate::gltf::{embedded_gltf, glb, gltf};

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    Model::from_bytes(name, bytes.as_ref()).unwrap()
}

pub fn area(model: &Model) -> f32 {
    model
        .triangles()
        .iter()
        .map(|corners| {
            Triangle3d { vertices: corners.map(|i| model.positions()[i as usize].as_vec3()) }.area()
        })
        .sum()
}

/// The triangle count, the area, and the highest corner.
pub fn facts(model: &Model) -> (usize, f32, Vec3) {
    (model.triangles().len(), area(model), model.bounds()[1].as_vec3())
}

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 1.0, 0.0];
pub const ONE_TRIANGLE: (usize, f32, Vec3) = (1, 1.0, vec3(2.0, 1.0, 0.0));
const STL: &str = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1e0 0\nendloop\nendfacet\nendsolid a\n";
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";

pub fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn binary_stl() -> Vec<u8> {
    [
        format!("{:80}", "solid, but binary").as_bytes(),
        &[1, 0, 0, 0],
        &[0; 12],
        &floats(&TRIANGLE),
        &[0; 2],
    ]
    .concat()
}

#[test]
fn text_files_read_alike_however_they_are_saved() {
    let obj = "# made by hand\nmtllib missing.mtl\nv 0 0 0\nv 2 0 0 1 1 1\nv 0 +1 0\nv 9 9 9\nvt 0 0\nf 1/1/1 2//1 \\\n -2 # last\n";
    let ply = format!(
        "{PLY}element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n2 0 0\n0 1 0\n3 0 1 2\n"
    );
    for (name, text) in [
        ("a.OBJ", obj),
        ("a.stl", STL),
        ("a.ply", &ply),
        ("a.gltf", &embedded_gltf(r#"[{"mesh":0}]"#, 4)),
    ] {
        for saved in [
            text.into(),
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            text.trim_end().into(),
            format!("{text}\n\n"),
        ] {
            assert_eq!(facts(&read(name, &saved)), ONE_TRIANGLE, "{saved}");
        }
    }
    for saved in [
        STL.to_uppercase(),
        format!(" {STL}"),
        STL.replace(' ', "\t"),
        STL.replace(" a", " 月 vertex"),
        STL.replace('\n', "\r"),
    ] {
        assert_eq!(facts(&read("a.stl", &saved)), ONE_TRIANGLE, "{saved}");
    }
    assert_eq!(facts(&read("a.obj", [b"o caf\xe9\n", obj.as_bytes()].concat())), ONE_TRIANGLE);
    assert_eq!(read("a.stl", STL.repeat(2)).triangles().len(), 2);
}

#[test]
fn binary_files_read() {
    let header = PLY.replace("ascii", "binary_little_endian")
        + "element tristrips 1\nproperty list uchar char vertex_indices\nend_header\n";
    let strips = [
        header.replace("uchar char", "uchar int").as_bytes(),
        &floats(&TRIANGLE),
        &[4],
        &[0, 1, 2, -1].map(i32::to_le_bytes).concat(),
    ]
    .concat();
    for (name, bytes) in [("a.STL", binary_stl()), ("a.ply", strips), ("a.glb", glb())] {
        assert_eq!(facts(&read(name, bytes)), ONE_TRIANGLE, "{name}");
    }
}

#[test]
fn a_concave_face_keeps_its_notch_and_hides_its_diagonals() {
    let ell = read("a.obj", "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6");
    assert_eq!((ell.triangles().len(), area(&ell)), (4, 3.0));
    let bent = read("a.obj", "v 0 0 0\nv 3 0 4\nv 3 3 0\nv 0 3 4\nf 1 2 3 4");
    let hologram =
        build(&bent, "size=15 depth=20 placement=behind spacing=5 sample=edges crease_angle=0");
    assert_eq!(hologram.points().len() + hologram.hidden_points().len(), 4 * 5);
}

#[test]
fn survey_coordinates_keep_their_precision() {
    let header = PLY
        .replace("float", "double")
        .replace("element", "comment \u{1}\nelement")
        .bytes()
        .map(|byte| if byte == 1 { 0xe9 } else { byte })
        .collect::<Vec<_>>();
    let ply =
        [&header[..], b"end_header\n5412345.1 0 0\n5412345.2 0.1 0\n5412345.3 0 0\n"].concat();
    for model in
        [read("a.ply", ply), read("a.obj", "v 5412345.1 0 0\nv 5412345.2 0.1 0\nv 5412345.3 0 0")]
    {
        let hologram = build(&model, "size=20");
        assert_eq!(
            hologram.points().map(|point| point.x.round()).collect::<Vec<_>>(),
            [40.0, 50.0, 60.0]
        );
        assert!(hologram.report().warnings[0].contains("cloud of points"));
    }
}

#[test]
fn wireframes_and_clouds_make_holograms() {
    let points = |name, text: &str| build(&read(name, text), "size=30 spacing=1").points().len();
    assert_eq!(points("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 3"), 61);
    assert_eq!(points("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0"), 3);
    assert_eq!(points("a.ply", &format!("{PLY}end_header\n0 0 0\n2 0 0\n0 1 0\n")), 3);
}

#[test]
fn text_ply_reads_as_scripts_write_it() {
    let header = format!(
        "{PLY}property float nx\nelement face 1\nproperty list uchar int vertex_index\nend_header\n"
    );
    for body in [
        "0. .0 0 nan\n2. 0 -0. -nan(ind)\n\n0 1. 0 .5\n\n3 0 1 2",
        "\n0 0 0 inf\n2e0\t0 0 1\n 0 +1 0 1 \n3 0 1 2\n",
    ] {
        assert_eq!(facts(&read("a.ply", format!("{header}{body}"))), ONE_TRIANGLE, "{body}");
    }
}

fn three_mf(parts: &[(&str, &str)]) -> Vec<u8> {
    let relationships = r#"<Relationships><Relationship Target="/3D/main.model"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in parts.iter().chain(&[("_rels/.rels", relationships)]) {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_3mf_places_components_from_other_parts() {
    let part = r#"<model xmlns="urn:core"><resources><object id="7"><mesh><vertices><vertex x="0" y="0" z="0"/>
        <vertex x="2" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources></model>"#;
    let main = r#"<model xmlns="urn:core" xmlns:q="urn:production"><resources><object id="7"><components>
        <component q:path="/3D/part.model" objectid="7"/>
        <component q:path="/3D/part.model" objectid="7" transform="0 1 0 -1 0 0 0 0 1 5 0 3"/></components></object>
        </resources><build><item objectid="7" transform="2 0 0 0 2 0 0 0 2 0 0 1"/></build></model>"#;
    let model = read("a.3mf", three_mf(&[("3D/main.model", main), ("3D/part.model", part)]));
    assert_eq!(facts(&model), (2, 8.0, vec3(10.0, 4.0, 7.0)));
    let circular = main.replace(r#"q:path="/3D/part.model""#, "");
    let error = Model::from_bytes("a.3mf", &three_mf(&[("3D/main.model", &circular)])).unwrap_err();
    assert!(error.to_string().contains("component of itself"), "{error}");
}

#[test]
fn bad_files_name_their_fault() {
    let one_node = embedded_gltf(r#"[{"mesh":0}]"#, 4);
    let cases: Vec<(&str, Vec<u8>, &str)> = vec![
        ("a.obj", "".into(), "empty"),
        ("a.obj", "# nothing".into(), "empty"),
        ("a.obj", "v 0 0 0\nv 1,5 0 0\n".into(), "line 2: expected a number, but found \"1,5\""),
        ("a.obj", "v 0 0 0\nv 1 0".into(), "truncated"),
        ("a.obj", "v 0 0 0\nf 1 2 3".into(), "beyond the 1"),
        ("a.obj", "v 0 0 0\nf 0 1 1".into(), "vertex's number"),
        ("a.obj", "v nan 0 0".into(), "not a finite"),
        ("a.stl", STL[..STL.len() - 12].into(), "truncated"),
        ("a.stl", [binary_stl(), vec![0; 50]].concat(), "but it holds 2"),
        ("a.stl", binary_stl()[..120].into(), "promises 1 triangles"),
        ("a.ply", format!("{PLY}end_header\n0 0 0\n").into(), "truncated"),
        (
            "a.ply",
            format!("{PLY}element face 4000000000\nend_header\n0 0 0\n0 0 0\n0 0 0\n").into(),
            "limit",
        ),
        ("a.glb", glb()[..640].into(), "truncated"),
        ("a.gltf", one_node.replace("VEC3", "VEC2").into(), "accessor 0"),
        ("a.gltf", one_node.replace(r#""count":3"#, r#""count":4000000000"#).into(), "limit"),
        ("a.gltf", embedded_gltf(r#"[{"children":[0]}]"#, 4).into(), "own ancestor"),
        ("a.gltf", gltf(r#"[{"mesh":0}]"#, 4, r#","uri":"gone.bin""#).into(), "gone.bin"),
        ("a.svg", r#"<svg><path d="M0 0A1 2 0 0 1 4 1e60"/></svg>"#.into(), "coordinate 1e60"),
        ("a.step", "x".into(), "export it as STL or 3MF"),
        ("a.blend", "x".into(), "must end in .stl"),
        ("a.3mf", "x".into(), "not valid 3MF"),
        ("a.png", "x".into(), "not valid PNG"),
        ("a.dxf", "x\ny".into(), "not valid DXF"),
    ];
    for (name, bytes, cause) in cases {
        let message = Model::from_bytes(name, &bytes).unwrap_err().to_string();
        assert!(message.starts_with(name) && message.contains(cause), "{message}");
    }
}
