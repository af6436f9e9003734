//! A character on an obstacle course, with no `App`.

use bevy::prelude::*;
use bevy_overlap::geometry::{Pose, Shape, ToShape, Vector};
use bevy_overlap::motion::{Character, CharacterStep};
use bevy_overlap::world::Body;
use fastrand::Rng;

use crate::oracle::{between, direction};
use crate::sliding::{Level, add, block, mesh_of};

const RATES: [f32; 3] = [20.0, 60.0, 240.0];

#[derive(Clone)]
struct Runner<V: Vector> {
    level: Level<V>,
    character: Character<V, usize>,
    rate: f32,
    what: String,
}

impl<V: Vector> Runner<V> {
    /// It has dropped onto whatever is under `start`.
    fn new(
        mut level: Level<V>,
        shape: Shape<V>,
        start: V,
        character: Character<V, usize>,
        rate: f32,
    ) -> Self {
        let what = format!("{:?} at {rate} Hz", shape.vertices().map(|it| it.len()));
        level.insert(0, Body::new(shape, start).character());
        let mut runner = Self { level, character, rate, what };
        runner.run(V::ZERO, 0.5, |_| {});
        runner
    }

    fn position(&self) -> V {
        self.level.get(0).unwrap().pose.translation()
    }

    fn step(&mut self, wish: V) -> CharacterStep<V, usize> {
        let up = self.character.gravity.normalize_or_zero();
        self.character.velocity = wish + up * self.character.velocity.dot(up);
        let step = self.character.step(&self.level, 0, 1.0 / self.rate).unwrap();
        self.level.set_pose(0, step.position);
        if let Some(shape) = step.new_shape.clone() {
            self.level.insert(0, Body::new(shape, step.position).character());
        }
        step
    }

    /// Returns how far it got.
    fn run(&mut self, wish: V, seconds: f32, mut each: impl FnMut(&mut Self)) -> V {
        let start = self.position();
        for _ in 0..(seconds * self.rate).round() as u32 {
            self.step(wish);
            each(self);
        }
        self.position() - start
    }

    fn walk(&mut self, wish: V, seconds: f32) -> V {
        self.run(wish, seconds, |it| {
            assert!(it.character.is_grounded(), "{} fell at {:?}", it.what, it.position())
        })
    }

    fn jump_if_grounded(&mut self, speed: f32) {
        if self.character.is_grounded() {
            self.character.velocity[1] = speed;
        }
    }
}

/// Each is 0.8 wide and 1.8 tall.
fn bodies() -> [Shape<Vec3>; 3] {
    [
        Capsule3d::new(0.4, 1.0).to_shape(),
        Cuboid::new(0.8, 1.8, 0.8).to_shape(),
        Cylinder::new(0.4, 1.8).to_shape(),
    ]
    .map(Result::unwrap)
}

/// Every body at every rate, with its feet at `start`.
fn runners(level: &Level<Vec3>, start: Vec3) -> impl Iterator<Item = Runner<Vec3>> {
    let character = Character::new(Vec3::NEG_Y * 20.0)
        .with_max_slope(45_f32.to_radians())
        .with_step_height(0.3);
    let all = bodies().into_iter().flat_map(|body| RATES.map(|rate| (body.clone(), rate)));
    all.map(move |(body, rate)| {
        Runner::new(level.clone(), body, start + Vec3::Y * 0.95, character.clone(), rate)
    })
}

fn floor() -> Level<Vec3> {
    let mut level = Level::new();
    block(&mut level, vec3(-50.0, -1.0, -50.0), vec3(50.0, 0.0, 50.0));
    level
}

/// A mesh through the points `(x, y)` of a profile, 20 wide along z.
fn strip(profile: &[Vec2]) -> Shape<Vec3> {
    let vertices = profile.iter().flat_map(|point| [point.extend(-10.0), point.extend(10.0)]);
    let triangles = (0..2 * profile.len() as u32 - 2).map(|i| [i, i + 1, i + 2]);
    Shape::trimesh(vertices, triangles).unwrap()
}

/// A floor, a slope 10 long that starts at x = 0, and a plateau: as a mesh, and as hulls.
fn ramps(degrees: f32) -> [Level<Vec3>; 2] {
    let top = Vec2::from_angle(degrees.to_radians()) * 10.0;
    let mut mesh = Level::new();
    add(
        &mut mesh,
        strip(&[vec2(-50.0, 0.0), Vec2::ZERO, top / 2.0, top, top + Vec2::X * 50.0]),
        Vec3::ZERO,
    );
    let mut hulls = floor();
    let wedge = [Vec2::ZERO, top, top.with_y(0.0)]
        .into_iter()
        .flat_map(|it| [it.extend(-10.0), it.extend(10.0)]);
    add(&mut hulls, Shape::convex_hull(wedge).unwrap(), Vec3::ZERO);
    block(&mut hulls, vec3(top.x, 0.0, -10.0), vec3(50.0, top.y, 10.0));
    [mesh, hulls]
}

#[test]
fn it_walks_and_stands_on_slopes_up_to_its_limit() {
    for degrees in (5..=45).step_by(5).map(|it| it as f32) {
        let slope = Vec2::from_angle(degrees.to_radians());
        for mut runner in ramps(degrees).iter().flat_map(|level| runners(level, Vec3::X * -2.0)) {
            let what = format!("{} on {degrees}°", runner.what);
            runner.walk(Vec3::X * 4.0, 1.0);
            let along = runner.walk(Vec3::X * 4.0, 1.0);
            assert!(along.abs_diff_eq(slope.extend(0.0) * 4.0, 0.02), "{what}: {along}");
            assert!(
                runner
                    .character
                    .ground()
                    .unwrap()
                    .normal
                    .abs_diff_eq(slope.perp().extend(0.0), 2e-3),
                "{what}"
            );
            runner.walk(Vec3::ZERO, 0.1);
            assert_eq!(runner.walk(Vec3::ZERO, 1.0), Vec3::ZERO, "{what}");
            let across = runner.walk(Vec3::Z * 4.0, 0.5);
            assert!(across.abs_diff_eq(Vec3::Z * 2.0, 0.02), "{what}: {across}");
            runner.walk(Vec3::X * 9.0, 1.0);
            assert!(
                (runner.position().y - 10.0 * slope.y - 0.91).abs() < 0.01,
                "{what}: {}",
                runner.position()
            );
            runner.walk(Vec3::X * -12.0, 2.0);
            assert!((runner.position().y - 0.91).abs() < 0.01, "{what}");
        }
    }
}

#[test]
fn it_climbs_no_steeper_slope_and_slides_off_one() {
    for degrees in (50..=85).step_by(5).map(|it| it as f32) {
        for level in ramps(degrees) {
            for mut runner in runners(&level, Vec3::X * -2.0) {
                let what = format!("{} on {degrees}°", runner.what);
                let pushed = runner.walk(vec3(8.0, 0.0, 1.0), 2.0);
                assert!(pushed.y.abs() < 0.02 && (pushed.z - 2.0).abs() < 0.05, "{what}: {pushed}");
                assert!(
                    (runner.character.wall().unwrap().normal.y - degrees.to_radians().cos()).abs()
                        < 2e-3,
                    "{what}"
                );
                runner.run(Vec3::X * 8.0, 4.0, |it| {
                    it.jump_if_grounded(6.0);
                    assert!(it.position().y < 0.92 + 36.0 / 40.0, "{what}: {}", it.position());
                });
            }
            let halfway =
                (Vec2::from_angle(degrees.to_radians()) * 5.0).extend(0.0) + vec3(-0.5, 0.1, 0.0);
            for mut runner in runners(&level, halfway) {
                runner.run(Vec3::X * 3.0, 1.5, |_| {});
                assert!(
                    runner.character.is_grounded() && runner.position().y < 0.93,
                    "{} on {degrees}°",
                    runner.what
                );
            }
        }
    }
}

/// Eight steps from x = 0 to a landing: as boxes, and as a mesh.
fn stairs(rise: f32, tread: f32) -> [Level<Vec3>; 2] {
    let corner = |i: u32, j: u32| vec2(i as f32 * tread, j as f32 * rise);
    let mut boxes = floor();
    for i in 0..8 {
        block(&mut boxes, corner(i, i).extend(-10.0), corner(0, i + 1).with_x(50.0).extend(10.0));
    }
    let steps = (0..8).flat_map(|i| [corner(i, i), corner(i, i + 1)]);
    let mut mesh = Level::new();
    add(
        &mut mesh,
        strip(&Vec::from_iter(
            [vec2(-50.0, 0.0)].into_iter().chain(steps).chain([vec2(50.0, 8.0 * rise)]),
        )),
        Vec3::ZERO,
    );
    [boxes, mesh]
}

#[test]
fn it_takes_stairs_at_any_speed_and_never_leaves_them() {
    for (rise, tread) in [(0.05, 0.3), (0.18, 0.28), (0.3, 0.3), (0.3, 1.0)] {
        for level in stairs(rise, tread) {
            for (wish, mut runner) in
                [vec3(0.5, 0.0, 0.0), vec3(4.0, 0.0, 2.0), vec3(15.0, 0.0, 0.0)]
                    .into_iter()
                    .flat_map(|wish| runners(&level, Vec3::NEG_X).map(move |it| (wish, it)))
            {
                let what = format!("{} at {wish} on {rise} by {tread}", runner.what);
                let seconds = (8.0 * tread + 3.0) / wish.x;
                let up = runner.run(wish, seconds, |it| {
                    let ground = it
                        .character
                        .ground()
                        .unwrap_or_else(|| panic!("{what} fell at {}", it.position()));
                    assert!(ground.normal.y > 0.999, "{what}: {ground:?}");
                });
                assert!(
                    (up.y - 8.0 * rise).abs() < 0.012 && up.x < wish.x * seconds + 0.5,
                    "{what}: {up}"
                );
                runner.what = what.clone();
                runner.walk(-wish, 1.3 * seconds);
                assert!((runner.position().y - 0.91).abs() < 0.012, "{what}");
            }
        }
    }
}

#[test]
fn it_never_mounts_a_step_that_is_too_tall() {
    for level in [0.305, 0.35, 0.45, 1.0].into_iter().flat_map(|rise| stairs(rise, 1.0)) {
        for wish in [vec3(0.5, 0.0, 0.0), vec3(3.0, 0.0, 3.0), vec3(20.0, 0.0, 0.0)] {
            for mut runner in runners(&level, Vec3::NEG_X) {
                let moved = runner.walk(wish, 2.0);
                assert!(
                    moved.y.abs() < 0.012
                        && moved.x < 0.65
                        && (moved.z - 2.0 * wish.z).abs() < 0.05,
                    "{}: {moved}",
                    runner.what
                );
            }
        }
    }
}

#[test]
fn a_jump_is_as_high_at_any_rate_and_a_ceiling_ends_it() {
    let mut level = floor();
    let ceiling = block(&mut level, vec3(5.0, 2.2, -9.0), vec3(9.0, 3.0, 9.0));
    for mut runner in runners(&level, Vec3::ZERO) {
        runner.jump_if_grounded(10.0);
        assert!(runner.step(Vec3::ZERO).left_ground);
        let mut top = 0.0_f32;
        let landing = std::iter::repeat_with(|| runner.step(Vec3::ZERO)).find_map(|step| {
            top = top.max(step.position.y);
            step.landing_speed
        });
        assert!(
            (top - 3.41).abs() < 0.01 && (landing.unwrap() - 10.0).abs() < 0.6,
            "{top} {landing:?}"
        );

        runner.walk(Vec3::X * 7.0, 1.0);
        runner.jump_if_grounded(10.0);
        let hits: Vec<_> = (0..(0.3 * runner.rate) as u32)
            .flat_map(|_| runner.step(Vec3::ZERO).hits)
            .flatten()
            .collect();
        assert!(
            matches!(hits[..], [hit] if hit.entity == ceiling && hit.normal.y < -0.999)
                && runner.character.is_grounded(),
            "{hits:?}"
        );
    }
}

#[test]
fn it_rests_in_an_acute_corner_and_jumps_out_of_a_funnel() {
    let mut level = floor();
    for side in [-1.0, 1.0] {
        add(
            &mut level,
            Shape::cuboid(vec3(9.0, 2.0, 0.01)).unwrap(),
            Isometry3d::new(Vec3::X * 5.0, Quat::from_rotation_y(0.2 * side)),
        );
    }
    for mut runner in runners(&level, vec3(0.0, 0.0, 0.2)) {
        runner.walk(vec3(6.0, 0.0, 1.0), 1.5);
        assert_eq!(runner.walk(vec3(6.0, 0.0, 1.0), 1.0), Vec3::ZERO, "{}", runner.what);
        assert!(runner.walk(Vec3::NEG_X, 1.0).x < -0.99);
    }

    let mut funnel = Level::new();
    let rim = (0..5).map(|i| (Vec2::from_angle(i as f32 * 1.2566) * 3.0).extend(6.0).xzy());
    add(
        &mut funnel,
        Shape::trimesh(rim.chain([Vec3::ZERO]), (0..5).map(|i| [i, (i + 1) % 5, 5])).unwrap(),
        Vec3::ZERO,
    );
    for mut runner in runners(&funnel, vec3(0.5, 3.5, 0.2)) {
        runner.run(Vec3::ZERO, 2.0, |_| {});
        assert!(runner.walk(Vec3::ZERO, 1.0).length() < 1e-3, "{}", runner.what);
        runner.jump_if_grounded(10.0);
        assert!(runner.run(Vec3::ZERO, 0.5, |_| {}).y > 2.4);
    }
}

#[test]
fn it_rides_a_platform_with_no_lag_or_drift() {
    let mut level = Level::new();
    let platform = block(&mut level, vec3(-4.0, -0.5, -4.0), vec3(4.0, 0.0, 4.0));
    let pose_at = |time: f32| {
        let sway = vec3(3.0 * time.sin(), 4.0 * (3.0 * time).sin() - 0.25, time);
        Isometry3d::new(sway, Quat::from_rotation_y(1.5 * time))
    };
    for mut runner in runners(&level, vec3(2.0, 0.0, 1.0)) {
        let aboard = pose_at(0.0).inverse_transform_point(runner.position());
        for time in (1..=(10.0 * runner.rate) as u32).map(|i| i as f32).collect::<Vec<_>>() {
            let pose = pose_at(time / runner.rate);
            runner.level.set_pose(platform, pose);
            let position = runner.step(Vec3::ZERO).position;
            let drift = pose.inverse_transform_point(position).distance(aboard);
            assert!(
                drift < 0.01 && runner.character.is_grounded(),
                "{}: {drift} at step {time}",
                runner.what
            );
        }
    }
}

#[test]
fn it_keeps_a_platforms_or_a_conveyors_speed_in_a_jump() {
    for is_conveyor in [false, true] {
        for mut runner in runners(&floor(), Vec3::ZERO) {
            runner.level.set_surface_velocities(is_conveyor.then_some((1, Vec3::X * 3.0)));
            let mut jumps = 0;
            let carry = |it: &mut Runner<Vec3>| {
                let pose = it
                    .level
                    .get(1)
                    .unwrap()
                    .pose
                    .shifted(Vec3::X * if is_conveyor { 0.0 } else { 3.0 / it.rate });
                it.level.set_pose(1, pose);
            };
            carry(&mut runner);
            let moved = runner.run(Vec3::Z, 3.0, |it| {
                carry(it);
                if jumps == 0 && it.position().x > 1.0 {
                    it.jump_if_grounded(10.0);
                    jumps += 1;
                }
            });
            assert!(moved.abs_diff_eq(vec3(9.0, 0.0, 3.0), 0.16), "{}: {moved}", runner.what);
        }
    }
}

#[test]
fn a_moving_wall_pushes_it_until_it_is_crushed() {
    let mut level = floor();
    let piston = block(&mut level, vec3(-3.0, 0.0, -9.0), vec3(-1.0, 3.0, 9.0));
    block(&mut level, vec3(3.0, 0.0, -9.0), vec3(3.1, 3.0, 9.0));
    for mut runner in runners(&level, Vec3::ZERO) {
        let mut crushes = 0;
        for face in (0..(2.0 * runner.rate) as u32).map(|i| i as f32).collect::<Vec<_>>() {
            let face = -1.0 + 1.8 * face / runner.rate;
            runner.level.set_pose(piston, vec3(face - 1.0, 1.5, 0.0));
            let step = runner.step(Vec3::ZERO);
            crushes += u32::from(step.was_crushed);
            let is_ahead = runner.character.is_crushed() || step.position.x >= face + 0.399;
            assert!(
                is_ahead
                    && step.position.x < 2.601
                    && step.position.yz().abs_diff_eq(vec2(0.91, 0.0), 0.012),
                "{}: {step:?}",
                runner.what
            );
        }
        assert!(crushes == 1 && runner.character.is_crushed());
    }
}

#[test]
fn it_crouches_and_stands_only_where_there_is_room() {
    let mut level = floor();
    block(&mut level, vec3(2.0, 1.3, -9.0), vec3(4.0, 2.0, 9.0));
    for mut runner in runners(&level, Vec3::ZERO) {
        let standing = runner.level.get(0).unwrap().shape.clone();
        assert!(runner.walk(Vec3::X * 4.0, 1.0).x < 1.7);
        runner.character.request_shape(Capsule3d::new(0.4, 0.2).to_shape().unwrap());
        runner.walk(Vec3::X * 2.0, 0.5);
        runner.character.request_shape(standing);
        runner.walk(Vec3::ZERO, 0.2);
        assert!(
            runner.character.is_waiting_for_room() && (runner.position().y - 0.51).abs() < 0.01,
            "{}",
            runner.what
        );
        runner.walk(Vec3::X * 2.0, 1.5);
        assert!(
            !runner.character.is_waiting_for_room() && (runner.position().y - 0.91).abs() < 0.01
        );
    }
}

/// In pixels, with every default.
fn sprites(level: &Level<Vec2>, start: Vec2) -> impl Iterator<Item = Runner<Vec2>> {
    let bodies = [
        Rectangle::new(12.0, 24.0).to_shape().unwrap(),
        Capsule2d::new(6.0, 12.0).to_shape().unwrap(),
    ];
    let all = bodies.into_iter().flat_map(|body| RATES.map(|rate| (body.clone(), rate)));
    all.map(move |(body, rate)| {
        Runner::new(
            level.clone(),
            body,
            start + Vec2::Y * 13.0,
            Character::new(Vec2::NEG_Y * 900.0),
            rate,
        )
    })
}

#[test]
fn it_runs_over_tiles_and_their_slopes_in_pixels() {
    let mut level = Level::new();
    let ground =
        (-9..30).map(|x| ivec2(x, -1)).chain((3..30).map(|x| ivec2(x, 0))).chain([ivec2(12, 1)]);
    add(&mut level, Shape::voxels(Vec2::splat(16.0), ground).unwrap(), Vec2::ZERO);
    add(
        &mut level,
        Shape::convex_hull([vec2(32.0, 0.0), vec2(48.0, 0.0), vec2(48.0, 16.0)]).unwrap(),
        Vec2::ZERO,
    );
    for mut runner in sprites(&level, Vec2::ZERO) {
        runner.walk(Vec2::X * 150.0, 2.0);
        assert!(
            runner.position().abs_diff_eq(vec2(185.87, 28.13), 0.15),
            "{}: {}",
            runner.what,
            runner.position()
        );
        runner.walk(Vec2::X * -150.0, 2.0);
        assert!((runner.position().y - 12.13).abs() < 0.15);
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_and_drops_back() {
    let mut level = Level::new();
    block(&mut level, vec2(-500.0, -16.0), vec2(500.0, 0.0));
    let ledges = (0..6).flat_map(|x| [ivec2(x, 1), ivec2(x, 9)]);
    level.insert(
        9,
        Body::new(Shape::voxels(vec2(16.0, 8.0), ledges).unwrap(), Vec2::ZERO).one_way(),
    );
    for mut runner in sprites(&level, Vec2::X * -50.0) {
        assert!(
            runner.walk(Vec2::X * 100.0, 1.0).abs_diff_eq(Vec2::X * 100.0, 0.05),
            "{}",
            runner.what
        );
        runner.jump_if_grounded(400.0);
        runner.run(Vec2::ZERO, 1.0, |_| {});
        assert!(runner.walk(Vec2::X * -30.0, 1.0).abs_diff_eq(Vec2::X * -30.0, 0.05));
        for height in [80.0, 16.0, 0.0, 0.0] {
            assert!(
                (runner.position().y - 12.13 - height).abs() < 0.1,
                "{}: {}",
                runner.what,
                runner.position()
            );
            runner.character.drop_through();
            runner.run(Vec2::ZERO, 1.0, |_| {});
        }
    }
}

#[test]
fn it_walks_round_a_small_planet_and_slides_with_no_gravity() {
    let mut level = Level::new();
    add(&mut level, Shape::hypersphere(5.0).unwrap(), Vec2::ZERO);
    for rate in RATES {
        let ball = Shape::hypersphere(0.5).unwrap();
        let mut runner = Runner::new(
            level.clone(),
            ball,
            Vec2::Y * 5.6,
            Character::new(Vec2::NEG_Y * 10.0),
            rate,
        );
        runner.character.velocity = Vec2::X * 5.5;
        for _ in 0..(6.0 * rate) as u32 {
            runner.character.gravity = runner.position().normalize() * -10.0;
            let step = runner.character.step(&runner.level, 0, 1.0 / rate).unwrap();
            runner.level.set_pose(0, step.position);
            assert!(
                runner.character.is_grounded() && (step.position.length() - 5.507).abs() < 0.01
            );
        }
        assert!(
            (runner.position().angle_to(Vec2::Y) + std::f32::consts::TAU - 6.0).abs() < 0.05,
            "{}",
            runner.position()
        );

        runner.character.gravity = Vec2::ZERO;
        runner.level.set_pose(0, vec2(-9.0, 1.0));
        runner.run(Vec2::X * 9.0, 4.0, |it| {
            assert!(it.position().length() > 5.5 && !it.character.is_grounded())
        });
        assert!(runner.position().x > 9.0 && (runner.position().y - 5.5).abs() < 0.2);
    }
}

#[test]
fn a_crowd_that_presses_together_neither_overlaps_nor_shakes() {
    for body in bodies() {
        let mut level = floor();
        let starts = (0..12).map(|i| {
            (Vec2::from_angle(i as f32 * std::f32::consts::FRAC_PI_6) * 4.0).extend(0.92).xzy()
        });
        let mut crowd: Vec<_> = starts
            .zip(10..)
            .map(|(start, key)| (key, start, Character::new(Vec3::NEG_Y * 20.0)))
            .collect();
        crowd.iter().for_each(|&(key, start, _)| {
            level.insert(key, Body::new(body.clone(), start).character())
        });
        let mut last_moves = vec![Vec3::ZERO; crowd.len()];
        let mut reversals = 0;
        for _ in 0..240 {
            for ((key, position, character), last) in crowd.iter_mut().zip(&mut last_moves) {
                character.velocity = (-position.with_y(0.0)).clamp_length_max(1.0) * 4.0
                    + Vec3::Y * character.velocity.y;
                let moved = character.step(&level, *key, 1.0 / 60.0).unwrap().position - *position;
                reversals += u32::from(moved.dot(*last) < -1e-5);
                (*position, *last) = (*position + moved, moved);
            }
            crowd.iter().for_each(|&(key, position, _)| _ = level.set_pose(key, position));
            assert_eq!(level.step().started().len(), 0);
        }
        assert!(
            reversals < 12 && crowd.iter().all(|(_, it, _)| it.xz().length() < 2.5 && it.y < 0.93),
            "{reversals}"
        );
    }
}

/// Bumpy ground in a closed room, with ramps, stairs, pillars, low roofs and corners.
fn closed_course(rng: &mut Rng) -> Level<Vec3> {
    let mut level = Level::new();
    add(&mut level, mesh_of(Cuboid::new(30.0, 20.0, 30.0)), Vec3::Y * 9.0);
    let heights = (0..31).map(|_| (0..31).map(|_| between(rng, -0.25, 0.25)).collect()).collect();
    add(
        &mut level,
        Shape::<Vec3>::heightfield(heights, vec3(32.0, 1.0, 32.0)).unwrap(),
        Vec3::ZERO,
    );
    let steps = (0..5).flat_map(|x| (0..=x).flat_map(move |y| (0..6).map(move |z| ivec3(x, y, z))));
    let stairs = Shape::voxels(vec3(0.4, 0.25, 0.4), steps).unwrap();
    for i in 0..40 {
        let place = (*direction::<Vec2>(rng) * between(rng, 4.0, 14.0)).extend(0.0).xzy();
        let turn = Quat::from_rotation_y(between(rng, 0.0, 6.3));
        let (shape, height, tilt) = match i % 5 {
            0 => (Cuboid::new(4.0, 0.2, 2.0).to_shape().unwrap(), 0.3, (5 + 2 * i) as f32),
            1 => (Cylinder::new(0.4, 5.0).to_shape().unwrap(), 2.0, 0.0),
            2 => (stairs.clone(), -0.1, 0.0),
            3 => (mesh_of(Cuboid::new(3.0, 0.3, 3.0)), between(rng, 1.0, 2.6), 10.0),
            _ => (Sphere::new(1.0).to_shape().unwrap(), -0.4, 0.0),
        };
        add(
            &mut level,
            shape,
            Pose::from(Isometry3d::new(
                place.with_y(height),
                turn * Quat::from_rotation_z(tilt.to_radians()),
            )),
        );
    }
    level
}

fn wander(steps_each: u32) {
    for (seed, body) in bodies().into_iter().cycle().take(6).enumerate() {
        let rng = &mut Rng::with_seed(seed as u64);
        let mut runner = Runner::new(
            closed_course(rng),
            body,
            Vec3::Y * 2.0,
            Character::new(Vec3::NEG_Y * 20.0),
            60.0,
        );
        let mut failed_escapes = 0;
        for _ in 0..steps_each / 60 {
            let wish = (*direction::<Vec2>(rng) * between(rng, 2.0, 9.0)).extend(0.0).xzy();
            let moved = runner.run(wish, 1.0, |it| {
                if rng.u32(..60) == 0 {
                    it.jump_if_grounded(7.0);
                }
                let position = it.position();
                let contacts = it.level.shape_contacts(
                    it.level.get(0).unwrap(),
                    &bevy_overlap::world::QueryFilter::from_excluded_entities([0]),
                );
                let is_clear =
                    contacts.iter().all(|it| it.contact.depth < 1e-3) && !it.character.is_crushed();
                assert!(
                    position.xz().abs().max_element() < 15.0 && position.y > 0.5 && is_clear,
                    "seed {seed} at {position}: {contacts:?}"
                );
            });
            failed_escapes = if moved.length() < 0.05 { failed_escapes + 1 } else { 0 };
            assert!(failed_escapes < 40, "seed {seed} is stuck at {}", runner.position());
        }
    }
}

#[test]
fn a_random_walker_stays_in_the_level_and_never_sticks() {
    wander(8_000);
}

#[test]
#[ignore = "takes a minute"]
fn a_random_walker_lasts_a_million_steps() {
    wander(170_000);
}
