//! `move_and_slide`.

use bevy::prelude::*;
use bevy_overlap::geometry::Vector;
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::app::TestApp;
use crate::oracle::{Kind, between, direction, in_cube};

/// Each step of a walk at a steady wished-for velocity, a tenth of a second at a time.
fn walk<V: Dimension>(
    app: &mut TestApp,
    body: Collider<V>,
    start: V,
    velocity: V,
    steps: usize,
) -> Vec<Slide<V>> {
    app.frame();
    app.ask(move |spatial: SpatialQuery<V>| {
        let mut position = start;
        let mut step = || {
            let slide = spatial.move_and_slide(&body, position, velocity, 0.1, &default());
            position = slide.position;
            slide
        };
        (0..steps).map(|_| step()).collect::<Vec<_>>()
    })
}

fn tiles(columns: std::ops::Range<i32>, rows: std::ops::Range<i32>, size: f32) -> TestApp {
    let mut app = TestApp::new();
    for (x, y) in columns.flat_map(|x| rows.clone().map(move |y| (x, y))) {
        app.spawn((
            Collider2d::aabb(Vec2::splat(size / 2.0)),
            Transform::from_xyz(x as f32 * size, (y as f32 + 0.5) * size, 0.0),
        ));
    }
    app
}

#[test]
fn tile_seams_never_catch_or_bump() {
    for size in [1.0, 32.0] {
        for body in [
            Collider2d::aabb(Vec2::splat(0.4 * size)),
            Circle::new(0.4 * size).into(),
            Capsule2d::new(0.2 * size, 0.4 * size).into(),
        ] {
            let steps = walk(
                &mut tiles(-2..60, -1..0, size),
                body,
                Vec2::Y * 0.4 * size,
                vec2(3.7, -2.0) * size,
                150,
            );
            for (count, slide) in steps.iter().enumerate() {
                assert!(
                    (slide.position.x / size - 0.37 * (count + 1) as f32).abs() < 1e-3,
                    "{slide:?}"
                );
                assert!((slide.position.y - steps[0].position.y).abs() < 1e-4 * size, "{slide:?}");
                assert!(
                    !slide.touches.is_empty()
                        && slide.touches.iter().all(|touch| touch.normal.y > 0.999),
                    "{slide:?}"
                );
            }
        }
    }
}

#[test]
fn a_corridor_of_the_bodys_own_width_lets_it_through() {
    for body in [0.5, 0.4975]
        .into_iter()
        .flat_map(|half| [Collider2d::aabb(Vec2::splat(half)), Collider2d::hypersphere(half)])
    {
        let mut app = tiles(-2..9, -1..0, 1.0);
        for (x, y) in (-2..9).map(|x| (x as f32, 1.5)).chain([(7.0, 0.5)]) {
            app.spawn((Collider2d::aabb(Vec2::splat(0.5)), Transform::from_xyz(x, y, 0.0)));
        }
        let steps = walk(&mut app, body, Vec2::Y * 0.5, vec2(4.0, -1.0), 20);
        assert!(
            steps[9].position.abs_diff_eq(vec2(4.0, 0.5), 0.004)
                && steps[19].position.abs_diff_eq(vec2(5.993, 0.5), 0.008),
            "{:?} {:?}",
            steps[9],
            steps[19]
        );
    }
}

#[test]
fn a_mesh_floor_is_as_smooth() {
    let floor = Plane3d::default().mesh().size(60.0, 60.0).subdivisions(40).build();
    for body in [
        Collider3d::from(Capsule3d::new(0.4, 1.0)),
        Cylinder::new(0.4, 1.8).into(),
        Cuboid::new(0.8, 1.8, 0.8).into(),
    ] {
        let mut app = TestApp::new();
        app.spawn(Collider3d::trimesh_from_mesh(&floor).unwrap());
        let end =
            walk(&mut app, body, vec3(-20.0, 0.9, -10.0), vec3(4.0, -5.0, 1.5), 100).pop().unwrap();
        assert!(end.position.abs_diff_eq(vec3(20.0, 0.91, 5.0), 0.02), "{end:?}");
    }
}

#[test]
fn it_slides_along_a_crease_and_stops_in_a_corner() {
    let mut app = TestApp::new();
    let walls = [Dir3::Y, Dir3::X, Dir3::Z].map(|normal| app.spawn(Collider3d::half_space(normal)));
    let steps =
        walk(&mut app, Collider3d::hypersphere(0.5), vec3(1.0, 1.0, 10.0), Vec3::splat(-5.0), 30);
    assert!(
        steps[5].velocity.abs_diff_eq(Vec3::Z * -5.0, 1e-4)
            && (steps[5].position.z - 7.0).abs() < 1e-3,
        "{:?}",
        steps[5]
    );
    assert!(
        steps[29].position.abs_diff_eq(Vec3::splat(0.51), 0.005)
            && steps[29].velocity == Vec3::ZERO,
        "{:?}",
        steps[29]
    );
    assert!(walls.iter().all(|&wall| steps[29].touches.iter().any(|touch| touch.entity == wall)));
}

#[test]
fn round_bodies_slip_round_each_other() {
    for body in [Collider3d::from(Capsule3d::new(0.5, 1.0)), Cylinder::new(0.5, 2.0).into()] {
        let mut app = TestApp::new();
        app.spawn(body.clone());
        let steps = walk(&mut app, body, vec3(-3.0, 0.0, 0.2), Vec3::X * 2.0, 50);
        assert!(
            steps
                .iter()
                .all(|slide| slide.position.xz().length() >= 1.0 && slide.position.y.abs() < 1e-2)
        );
        assert!(steps[49].position.x > 3.0);
    }
}

#[test]
fn it_climbs_out_of_a_floor_however_deep() {
    for start in [vec2(0.45, 0.3), vec2(0.5, 0.0), vec2(0.5, -0.5), vec2(0.2, -1.1)] {
        for body in [Collider2d::hypersphere(0.4), Collider2d::aabb(Vec2::splat(0.4))] {
            let end = walk(&mut tiles(-9..9, -4..0, 1.0), body, start, Vec2::ZERO, 1).remove(0);
            assert!(
                (end.position.y - 0.405).abs() < 0.005 && (end.position.x - start.x).abs() < 0.45,
                "from {start}: {end:?}"
            );
        }
    }
}

#[test]
fn it_never_ends_inside_anything_or_passes_through_a_wall() {
    for seed in 0..30 {
        let (mut app, mut rng) = (TestApp::new(), Rng::with_seed(seed));
        app.spawn(Collider3d::trimesh_from_mesh(&Cuboid::from_length(12.0).into()).unwrap());
        for _ in 0..60 {
            let position = *direction::<Vec3>(&mut rng) * between(&mut rng, 3.0, 7.0);
            let transform = Transform::from_translation(position)
                .looking_to(*direction::<Vec3>(&mut rng), Vec3::Y);
            app.spawn((Collider3d::from(Kind::random(&mut rng, 1.0, true).shape()), transform));
        }
        app.frame();
        app.ask(move |spatial: SpatialQuery3d| {
            let (body, mut position) =
                (Collider3d::from(Kind::random(&mut rng, 0.5, true).shape()), Vec3::ZERO);
            let (mut velocity, mut travelled) = (Vec3::ZERO, 0.0);
            for step in 0..300 {
                if step % 15 == 0 {
                    velocity = in_cube::<Vec3>(&mut rng, 1.0) * [3.0, 300.0][rng.usize(..2)];
                }
                let next =
                    spatial.move_and_slide(&body, position, velocity, 0.1, &default()).position;
                travelled += Vector::length(next - std::mem::replace(&mut position, next));
                assert!(position.abs().max_element() < 6.5, "seed {seed} escaped");
                assert_eq!(
                    spatial.shape_intersections(&body, position, &default()),
                    [],
                    "seed {seed}, step {step}"
                );
            }
            assert!(travelled > 50.0);
        });
    }
}

#[test]
fn a_marble_stays_clear_of_a_vast_floor() {
    let (mut app, marble) = (TestApp::new(), Collider3d::hypersphere(0.05));
    let floor = Collider3d::from(Cuboid::new(4000.0, 1.0, 4000.0));
    app.spawn((floor, Transform::from_xyz(1990.0, -0.5, 1990.0)));
    let last = walk(&mut app, marble.clone(), Vec3::Y, vec3(1.0, -2.0, 0.0), 20).remove(19);
    assert!(last.position.y < 0.07 && last.position.x > 1.9, "{last:?}");
    app.spawn((marble, Transform::from_translation(last.position)));
    assert_eq!(app.frame(), []);
}
