//! Construction, reading, unusual colliders, and the measurement behind the scan's crossover.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_overlap::geometry::{ConvexOutline, Support, Vector};
use bevy_overlap::hologram::Model;
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::Options;
use crate::apps::SceneApp;
use crate::models::{files, ring};
use crate::parry::solid::vector;
use crate::scene::{Scene, Twist, random_direction, random_point};
use crate::table::{Table, median, race, seconds, time};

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
    let ours = || Shape::trimesh(positions.iter().copied(), triangles.iter().copied()).unwrap();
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

pub fn crossover(options: &Options) -> Vec<Table> {
    let (mut table, rng) = (
        Table::new("Scan or dichotomy", &["Vertices", "Scan", "Dichotomy"]),
        &mut Rng::with_seed(options.seed),
    );
    let turns: Vec<Vec2> = (0..10_000).map(|_| random_direction(rng, 2).truncate()).collect();
    for count in [8, 32, 64, 128, 192] {
        let outline =
            ConvexOutline::new((0..count).map(|i| Vec2::from_angle(i as f32 * TAU / count as f32)))
                .unwrap();
        // Each direction hangs on the last answer, as in GJK.
        let chain = |support: &dyn Fn(Vec2) -> Vec2| {
            _ = black_box(turns.iter().fold(Vec2::X, |last, turn| support(turn.rotate(last))))
        };
        // The library scans up to 192 vertices, and the table shows where the two would cross.
        let times = race(
            9,
            [
                &mut || chain(&|way| outline.support(Dir2::new_unchecked(way.normalize()).into())),
                &mut || chain(&|way| outline.vertices()[outline.search(way.normalize(), drop)]),
            ],
        );
        let [scan, dichotomy] = times.map(|seconds| time(seconds / 1e4));
        table.row([count.to_string(), scan, dichotomy]);
    }
    vec![table]
}
