//! What `move_and_slide` promises, in cases that once broke it and over random levels.

use bevy::prelude::*;
use bevy_overlap::geometry::{Pose, Shape, ToShape, Vector};
use bevy_overlap::motion::{MoveAndSlideConfig, Slide};
use bevy_overlap::world::{Body, CollisionWorld};
use fastrand::Rng;

use crate::oracle::{between, direction, in_cube, rotation, run_trials};

pub type Level<V> = CollisionWorld<V, usize>;

/// Adds a body, and returns its key. The keys start at 1.
pub fn add<V: Vector>(level: &mut Level<V>, shape: Shape<V>, pose: impl Into<Pose<V>>) -> usize {
    let key = level.len() + 1;
    level.insert(key, Body::new(shape, pose));
    key
}

pub fn block<V: Vector>(level: &mut Level<V>, min: V, max: V) -> usize {
    add(level, Shape::cuboid((max - min) * 0.5).unwrap(), (min + max) * 0.5)
}

pub fn mesh_of(mesh: impl Into<Mesh>) -> Shape<Vec3> {
    let corners: Vec<Vec3> = mesh.into().triangles().unwrap().flat_map(|it| it.vertices).collect();
    let triangles = (0..corners.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    Shape::trimesh(corners, triangles).unwrap()
}

fn mesh_floor() -> Level<Vec3> {
    let mut level = Level::new();
    add(
        &mut level,
        mesh_of(Plane3d::default().mesh().size(20.0, 20.0).subdivisions(19)),
        Vec3::ZERO,
    );
    level
}

fn tiles(cells: impl IntoIterator<Item = [i32; 2]>) -> Level<Vec2> {
    let mut level = Level::new();
    for corner in cells.into_iter().map(|cell| IVec2::from(cell).as_vec2() * 16.0) {
        block(&mut level, corner, corner + 16.0);
    }
    level
}

fn capsule() -> Shape<Vec3> {
    Capsule3d::new(0.4, 1.0).to_shape().unwrap()
}

fn slide<V: Vector>(level: &Level<V>, body: &Shape<V>, from: V, velocity: V) -> Slide<V, usize> {
    level.move_and_slide(body.at(&from.into()), velocity, 1.0 / 60.0, &default())
}

fn slide_on<V: Vector>(level: &Level<V>, body: &Shape<V>, from: V, velocity: V, moves: usize) -> V {
    (0..moves).fold(from, |from, _| slide(level, body, from, velocity).position)
}

#[test]
fn a_sunk_body_leaves_straight_up() {
    for start in [vec3(0.0, 0.49, 0.0), vec3(0.3, 0.1, 0.9), vec3(0.5, 0.8, 0.5)] {
        let end = slide(&mesh_floor(), &capsule(), start, Vec3::ZERO).position;
        assert!(end.abs_diff_eq(start.with_y(0.9106), 1e-3), "{end}");
    }
    let body = Shape::cuboid(vec2(6.0, 12.0)).unwrap();
    for start in [vec2(0.0, 4.0), vec2(5.9, 11.0), vec2(1.0, -7.0)] {
        let end = slide(&tiles((-2..2).flat_map(|x| [[x, -1], [x, -2]])), &body, start, Vec2::ZERO)
            .position;
        assert!(end.abs_diff_eq(start.with_y(12.134), 1e-2), "{end}");
    }
}

#[test]
fn a_crate_pushes_a_body_through_neither_wall_nor_floor() {
    let mut level = mesh_floor();
    block(&mut level, vec3(-0.2, 0.0, -9.0), vec3(0.0, 3.0, 9.0));
    block(&mut level, vec3(0.0, 0.0, -1.0), vec3(2.0, 2.0, 1.0));
    let out = slide(&level, &capsule(), vec3(0.5, 0.911, 0.0), Vec3::ZERO);
    assert!(
        !out.crushed && out.position.abs().abs_diff_eq(vec3(0.5, 0.911, 1.4106), 2e-3),
        "{out:?}"
    );
}

#[test]
fn a_body_under_a_press_stays_and_is_crushed() {
    for bottom in [1.7, 1.2, 0.85, 0.5] {
        let mut level = mesh_floor();
        block(&mut level, vec3(-4.0, bottom, -4.0), vec3(4.0, bottom + 0.5, 4.0));
        let out = slide(&level, &capsule(), Vec3::Y * 0.911, Vec3::X);
        assert!(out.crushed && out.position == Vec3::Y * 0.911, "{bottom}: {out:?}");
    }
}

#[test]
fn a_body_inside_a_solid_mesh_leaves_by_the_nearest_face() {
    let corners: Vec<Vec3> = Mesh::from(Cuboid::from_length(10.0))
        .triangles()
        .unwrap()
        .flat_map(|it| it.vertices)
        .collect();
    let mut level = Level::new();
    add(
        &mut level,
        Shape::solid_mesh(corners, (0..12).map(|i| [3 * i, 3 * i + 1, 3 * i + 2])).unwrap(),
        Vec3::ZERO,
    );
    let end = slide(&level, &capsule(), vec3(1.0, 0.0, 3.0), Vec3::ZERO).position;
    assert!(end.abs_diff_eq(vec3(1.0, 0.0, 5.4106), 2e-3), "{end}");
}

#[test]
fn neither_a_corner_nor_a_lip_launches_a_body() {
    let body = Shape::cuboid(Vec2::splat(8.0)).unwrap();
    let past = slide(&tiles([[-1, -1]]), &body, vec2(8.04, 10.0), Vec2::NEG_Y * 600.0);
    assert_eq!(past.velocity, Vec2::NEG_Y * 600.0);
    assert!(past.position.abs_diff_eq(vec2(8.04, 0.0), 1e-4));

    for height in [0.004, 0.008, 0.011, 0.02] {
        let mut level = mesh_floor();
        block(&mut level, vec3(1.0, -1.0, -9.0), vec3(9.0, height, 9.0));
        let body = Shape::cuboid(vec3(0.4, 0.9, 0.4)).unwrap();
        let mut position = Vec3::Y * 0.9;
        for _ in 0..30 {
            let next = slide(&level, &body, position, vec3(8.0, -1.0, 0.0));
            position = next.position;
            assert!(next.velocity.y <= 1e-3 && position.y < 0.93, "{height}: {next:?}");
        }
    }
}

#[test]
fn what_fits_exactly_fits() {
    for body in [Shape::cuboid(Vec2::splat(8.0)).unwrap(), Shape::hypersphere(8.0).unwrap()] {
        let shaft = tiles((-6..0).flat_map(|y| [[-1, y], [1, y]]));
        for height in [8.0, 8.113, 20.0] {
            let end = slide_on(&shaft, &body, vec2(8.0, height), Vec2::NEG_Y * 120.0, 30);
            assert!(end.abs_diff_eq(vec2(8.0, height - 60.0), 0.5), "{end}");
        }
        let corridor = tiles((-3..8).map(|x| [x, -1]).chain((0..8).map(|x| [x, 1])));
        for (speed, fall) in [(120.0, 0.0), (120.0, 60.0), (30.0, 15.0)] {
            let end = slide_on(
                &corridor,
                &body,
                vec2(-20.0, 8.113),
                vec2(speed, -fall),
                (4_800.0 / speed) as usize,
            );
            assert!(end.x > 55.0 && (end.y - 8.0).abs() < 0.01, "{end}");
        }
        let too_low = Shape::cuboid(vec2(8.0, 8.05)).unwrap();
        assert!(slide_on(&corridor, &too_low, vec2(-20.0, 8.2), vec2(120.0, -60.0), 40).x < -8.0);
    }
}

#[test]
fn the_skin_can_be_set() {
    for skin in [0.002, 0.1] {
        let config = MoveAndSlideConfig::default().with_skin_width(skin);
        let end = mesh_floor().move_and_slide_with(
            capsule().at(&(Vec3::Y * 3.0).into()),
            Vec3::NEG_Y,
            9.0,
            &config,
            &default(),
        );
        assert!(
            (end.position.y - 0.9 - skin).abs() < 1e-4
                && end.touches[0].normal.abs_diff_eq(Vec3::Y, 1e-5)
        );
    }
}

#[test]
fn a_concave_body_slides_by_its_pieces() {
    let leg = Shape::cuboid(vec2(1.0, 4.0)).unwrap();
    let arch = Shape::compound([(Vec2::X * -12.0, leg.clone()), (Vec2::X * 12.0, leg)]).unwrap();
    let level = tiles((-4..4).map(|x| [x, -1]).chain([[0, 0]]));
    let end = slide_on(&level, &arch, vec2(8.0, 30.0), Vec2::NEG_Y * 120.0, 30);
    assert!(end.abs_diff_eq(vec2(8.0, 4.13), 0.05), "{end}");
    let end = slide_on(&level, &arch, end, vec2(120.0, -60.0), 30);
    assert!(end.abs_diff_eq(vec2(10.87, 4.13), 0.05), "{end}");
}

/// A closed room from -6 to 6 of `unit`, with its middle clear.
fn random_level<V: Vector>(rng: &mut Rng, unit: f32) -> Level<V> {
    let mut level = Level::new();
    let is_wall = |cell: &V::Cell| (0..V::DIM).any(|i| cell[i] == -7 || cell[i] == 6);
    let cells = (0..14_i32.pow(V::DIM as u32))
        .map(|index| V::cell(|i| index / 14_i32.pow(i as u32) % 14 - 7));
    let is_rubble = |cell: &V::Cell, rng: &mut Rng| {
        rng.u32(..14) == 0 && (0..V::DIM).any(|i| cell[i].abs() > 2)
    };
    let cells: Vec<_> = cells.filter(|cell| is_wall(cell) || is_rubble(cell, rng)).collect();
    if rng.bool() {
        add(&mut level, Shape::voxels(V::splat(unit), cells).unwrap(), V::ZERO);
    } else {
        for corner in cells.iter().map(|cell| V::from_fn(|i| cell[i] as f32 * unit)) {
            block(&mut level, corner, corner + V::splat(unit));
        }
    }
    for _ in 0..3 * V::DIM {
        let place = |rng: &mut Rng| {
            Pose::new(rotation::<V>(rng), *direction::<V>(rng) * (between(rng, 4.5, 6.0) * unit))
        };
        let slab = Shape::cuboid(V::from_fn(|_| between(rng, 0.1, 1.5) * unit)).unwrap();
        add(&mut level, slab, place(rng));
        let corners: Vec<V> = (0..4).map(|_| in_cube(rng, 1.5 * unit)).collect();
        let sheet = if V::DIM == 2 {
            Shape::polyline(corners)
        } else {
            Shape::trimesh(corners, [[0, 1, 2], [0, 2, 3]])
        };
        add(&mut level, sheet.unwrap(), place(rng));
    }
    level
}

fn random_body<V: Vector>(rng: &mut Rng, unit: f32) -> Shape<V> {
    let radius = between(rng, 0.2, 0.5) * unit;
    let top = V::axis(1) * (between(rng, 0.1, 0.5) * unit);
    let cylinder = Cylinder::new(radius, 3.0 * radius).to_shape();
    match rng.u32(..4) {
        0 => Shape::hypersphere(radius).unwrap(),
        1 => Shape::capsule(-top, top, radius).unwrap(),
        2 if V::DIM == 3 => {
            (&cylinder.unwrap() as &dyn std::any::Any).downcast_ref().cloned().unwrap()
        }
        _ => Shape::cuboid(V::splat(radius) + top).unwrap(),
    }
}

fn check_moves<V: Vector>(trials: u64) {
    run_trials(trials, |rng| {
        let unit = [1.0, 16.0][rng.usize(..2)];
        let level = random_level::<V>(rng, unit);
        let body = random_body::<V>(rng, unit);
        let skin = 0.005 * body.at(&default()).bounds().size().length();
        let mut position = V::ZERO;
        for _ in 0..12 {
            let velocity = *direction::<V>(rng) * ([5.0, 30.0, 900.0][rng.usize(..3)] * unit);
            let mut rested = 0;
            for _ in 0..40 {
                let next = slide(&level, &body, position, velocity);
                let moved = (next.position - position).length();
                let fault = match () {
                    () if next.crushed => "it is crushed",
                    () if (0..V::DIM).any(|i| next.position[i].abs() > 6.0 * unit) => {
                        "it left the room"
                    }
                    () if next.velocity.length() > velocity.length() * 1.0001 => "it gained speed",
                    () if moved > velocity.length() / 60.0 * 1.0001 + 2.0 * skin => {
                        "it went too far"
                    }
                    () if rested > 2 && moved > 0.0 => "it stirred from rest",
                    () if !level
                        .shape_intersections(body.at(&next.position.into()), &default())
                        .is_empty() =>
                    {
                        "it overlaps"
                    }
                    () => "",
                };
                if !fault.is_empty() {
                    return Err(format!(
                        "{fault}: from {position:?} at {velocity:?} to {next:?} as {body:?}"
                    ));
                }
                rested =
                    if next.velocity == V::ZERO && moved < skin / 8.0 { rested + 1 } else { 0 };
                position = next.position;
            }
        }
        Ok(())
    });
}

#[test]
fn no_move_gains_speed_overshoots_or_stirs_from_rest() {
    check_moves::<Vec2>(150);
    check_moves::<Vec3>(60);
}

fn check_squeezes<V: Vector>(trials: u64) {
    let [mut freed, mut crushed] = [0; 2];
    run_trials(trials, |rng| {
        let unit = [1.0, 16.0][rng.usize(..2)];
        let clear = random_level::<V>(rng, unit);
        let body = random_body::<V>(rng, unit);
        for _ in 0..10 {
            let start = slide_on(&clear, &body, V::ZERO, *direction::<V>(rng) * (900.0 * unit), 1);
            let mut level = clear.clone();
            let intruder = Shape::cuboid(V::from_fn(|_| between(rng, 0.2, 2.0) * unit)).unwrap();
            let axes = if rng.bool() { rotation::<V>(rng) } else { V::array(V::axis) };
            add(&mut level, intruder, Pose::new(axes, start + in_cube::<V>(rng, 1.2 * unit)));
            let out = slide(&level, &body, start, V::ZERO);
            let contacts = level.shape_contacts(body.at(&out.position.into()), &default());
            let is_right = if out.crushed {
                crushed += 1;
                out.position == start
            } else {
                freed += 1;
                clear.has_line_of_sight(start, out.position, &default())
                    && contacts.iter().all(|it| it.contact.depth < 2e-3 * unit)
            };
            if !is_right {
                return Err(format!("from {start:?} to {out:?} with {contacts:?} as {body:?}"));
            }
        }
        Ok(())
    });
    assert!(freed > crushed && crushed > 10, "{freed} {crushed}");
}

#[test]
fn a_squeezed_body_gets_free_on_its_own_side_or_stays() {
    check_squeezes::<Vec2>(100);
    check_squeezes::<Vec3>(50);
}
