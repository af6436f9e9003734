//! Growth with size, work that has no peer, and the measurement behind the scan's crossover.

use std::f32::consts::TAU;
use std::fmt::Write;
use std::hint::black_box;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_overlap::geometry::{ConvexOutline, Vector};
use bevy_overlap::hologram::{Format, Hologram, Model, Settings};
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::Options;
use crate::apps::SceneApp;
use crate::frames::time_scene;
use crate::memory::{held_by, usage};
use crate::parry::solid::vector;
use crate::scene::{Scene, Twist, random_direction, random_point};
use crate::table::{Table, median, race, ratio, seconds, time};

fn ring(triangles: usize) -> Model {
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

pub fn scaling(options: &Options) -> Vec<Table> {
    let mut table = Table::new("Ten times the size", &["From", "Time", "Memory"]);
    let mut row = |name: &str, [small, large]: [[f64; 2]; 2]| {
        table.row([name.into(), ratio(large[0] / small[0]), ratio(large[1] / small[1])])
    };
    let colliders = |count| {
        let scene = || Scene::new(3, [count, 0], true, Twist::None, options.seed);
        let ([empty, ours, ..], _) = time_scene(scene(), false);
        [ours - empty, held_by(SceneApp::ours, &Arc::new(scene()))]
    };
    row("10,000 colliders", [10_000, 100_000].map(colliders));
    // The depth is fixed, so that each groove has as many neighbours on a larger plate.
    let hologram = |(triangles, side): (usize, f64)| {
        let (model, mut settings) = (ring(triangles), Settings::default());
        (settings.plate, settings.size, settings.depth) =
            ([side + 50.0; 2], Some(side), Some(20.0));
        let build = || Hologram::build(&model, &settings).unwrap().export(Format::Gcode);
        [race(3, [&mut || _ = build()])[0], usage(build).peak]
    };
    row("A hologram of 100,000 triangles", [(100_000, 100.0), (1_000_000, 100.0)].map(hologram));
    row("A hologram 250 mm wide, by area", [(10_000, 250.0), (10_000, 790.6)].map(hologram));
    vec![table]
}

pub fn others(options: &Options) -> Vec<Table> {
    let (mut table, rng) = (
        Table::new("Other work", &["Work", "Ours", "Parry", "Lead"]),
        &mut Rng::with_seed(options.seed),
    );
    for count in [16, 10_000] {
        let points: Vec<Vec3> = (0..count).map(|_| random_point(rng, 3)).collect();
        let theirs: Vec<_> = points.iter().copied().map(vector).collect();
        let times = race(
            21,
            [&mut || _ = black_box(Collider3d::convex_hull(points.iter().copied())), &mut || {
                _ = parry3d::shape::SharedShape::convex_hull(&theirs)
            }],
        );
        table.versus(&format!("Making a hull of {count} points"), times);
    }
    let model = ring(100_000);
    let (positions, triangles) =
        (model.positions().iter().map(|it| it.as_vec3()).collect::<Vec<_>>(), model.triangles());
    let ours =
        || Shape::triangle_mesh(positions.iter().copied(), triangles.iter().copied()).unwrap();
    let theirs = || {
        parry3d::shape::TriMesh::new(
            positions.iter().copied().map(vector).collect(),
            triangles.to_vec(),
        )
        .unwrap()
    };
    table.versus(
        "Making a mesh of 100,000 triangles",
        race(7, [&mut || _ = ours(), &mut || _ = theirs()]),
    );
    let (ours, theirs, origin) = (ours(), theirs(), Pose::default());
    let rays: Vec<_> = (0..10_000)
        .map(|_| (random_direction(rng, 3) * 2.0, random_point(rng, 3)))
        .map(|(from, to)| (from, Dir3::new(to - from).unwrap()))
        .collect();
    let mut our_rays = || {
        rays.iter()
            .for_each(|&(from, way)| _ = black_box(ours.at(&origin).cast_ray(from, way, 9.0)))
    };
    let mut their_rays = || {
        use parry3d::query::{Ray, RayCast};
        rays.iter().for_each(|&(from, way)| {
            _ = black_box(theirs.cast_local_ray_and_get_normal(
                &Ray::new(vector(from), vector(*way)),
                9.0,
                true,
            ))
        });
    };
    table.versus(
        "A ray at that mesh",
        race(7, [&mut our_rays, &mut their_rays]).map(|seconds| seconds / 1e4),
    );

    let mut alone =
        |name: &str, seconds| table.row([name.into(), time(seconds), String::new(), String::new()]);
    let level = Arc::new(Scene::new(3, [0, 100_000], true, Twist::None, options.seed));
    // The second frame is when still colliders get their own tree.
    let first_frame = |make: fn(&Arc<Scene>) -> SceneApp| {
        median(
            (0..3)
                .map(|_| make(&level))
                .map(|mut app| seconds(|| (0..2).for_each(|frame| app.update(frame))))
                .collect(),
        )
    };
    alone(
        "The first two frames of a level of 100,000",
        first_frame(SceneApp::ours) - first_frame(SceneApp::empty),
    );
    let star = |t: f32| Vec2::from_angle(t * TAU) * (0.5 + 0.2 * (5.0 * t * TAU).cos());
    alone("Making a parametric star", race(21, [&mut || _ = Collider2d::parametric(star)])[0]);
    let ellipse = Collider2d::parametric(|t| Vec2::from_angle(t * TAU) * vec2(0.6, 0.4)).unwrap();
    alone(
        "A frame of 10,000 parametric ellipses",
        crowd(ellipse, Transform::from_translation, rng),
    );
    alone(
        "A frame of 10,000 parametric stars",
        crowd(Collider2d::parametric(star).unwrap(), Transform::from_translation, rng),
    );
    alone(
        "A frame of 10,000 4D hyperspheres",
        crowd(Collider4d::hypersphere(0.5), HyperPosition::<Vec4>, rng),
    );
    for (name, bytes) in files(&model) {
        alone(
            &format!("Reading 100,000 triangles from `{name}`"),
            race(5, [&mut || _ = Model::from_bytes(name, &bytes).unwrap()])[0],
        );
    }
    vec![table]
}

/// A whole frame of one collider, scattered afresh each time.
fn crowd<V: Dimension, P: Vector>(
    collider: Collider<V>,
    place: fn(P) -> V::Local,
    rng: &mut Rng,
) -> f64 {
    let (mut app, side) = (App::new(), 30_000_f32.powf((V::DIM as f32).recip()));
    app.add_plugins((MinimalPlugins, TransformPlugin, OverlapPlugin::default()));
    let entities: Vec<Entity> =
        app.world_mut().spawn_batch(std::iter::repeat_n(collider, 10_000)).collect();
    let mut frame = |_| {
        app.world_mut().insert_batch(
            entities
                .iter()
                .map(|&entity| (entity, place(V::from_fn(|_| rng.f32() * side).resize()))),
        );
        seconds(|| app.update())
    };
    median((0..15).map(&mut frame).collect())
}

/// One model in each format that holds triangles.
fn files(model: &Model) -> [(&'static str, Vec<u8>); 6] {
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

pub fn crossover(options: &Options) -> Vec<Table> {
    let (mut table, rng) = (
        Table::new("Scan or dichotomy", &["Vertices", "Scan", "Dichotomy"]),
        &mut Rng::with_seed(options.seed),
    );
    let turns: Vec<Vec2> = (0..10_000).map(|_| random_direction(rng, 2).truncate()).collect();
    for count in [8, 32, 64, 128, 192, 256, 1024] {
        let outline =
            ConvexOutline::new((0..count).map(|i| Vec2::from_angle(i as f32 * TAU / count as f32)))
                .unwrap();
        // Each direction hangs on the last answer, as in GJK.
        let chain = |support: &dyn Fn(Vec2) -> Vec2| {
            _ = black_box(turns.iter().fold(Vec2::X, |last, turn| support(turn.rotate(last))))
        };
        let scanned = outline.clone().with_scan(true);
        let times = race(
            9,
            [&mut || chain(&|way| scanned.farthest(way)), &mut || {
                chain(&|way| outline.vertices()[outline.search(way, drop)])
            }],
        );
        let [scan, dichotomy] = times.map(|seconds| time(seconds / 1e4));
        table.row([count.to_string(), scan, dichotomy]);
    }
    vec![table]
}
