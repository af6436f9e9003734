//! Sweeps that turn, against dense sub-stepping.

use bevy::prelude::*;
use bevy_overlap::geometry::Vector;
use bevy_overlap::prelude::*;
use bevy_overlap::world::{Body, CollisionWorld};
use fastrand::Rng;

use crate::app::Heard::{End, Start};
use crate::app::{TestApp, pair};
use crate::oracle::{Kind, between, direction, in_cube, run_trials};

const SUB_STEPS: u32 = 300;

fn random_shape<V: Vector>(rng: &mut Rng) -> Shape<V> {
    match rng.u32(..5) {
        0 => Shape::cuboid(V::from_fn(|i| if i == 0 { 2.0 } else { 0.02 })).unwrap(),
        1 => Shape::compound(
            (0..3).map(|_| (in_cube::<V>(rng, 1.5), Kind::random(rng, 0.4, false).shape())),
        )
        .unwrap(),
        _ => Kind::random(rng, 1.0, true).shape(),
    }
}

/// Two transforms, turned by less than half a circle.
fn random_way<V: Vector>(rng: &mut Rng) -> [Transform; 2] {
    let mut turn = |most: f32| {
        let axis = if V::DIM == 2 { Vec3::Z } else { *direction::<Vec3>(rng) };
        Quat::from_axis_angle(axis, between(rng, -most, most))
    };
    let [first, then] = [turn(3.0), turn(3.0)];
    let start = Transform::from_translation(in_cube::<V>(rng, 3.0).resize()).with_rotation(first);
    let translation = if rng.bool() { start.translation } else { in_cube::<V>(rng, 3.0).resize() };
    let scale = if rng.u32(..4) == 0 { Vec3::ONE + in_cube::<Vec3>(rng, 0.5) } else { Vec3::ONE };
    [start, Transform { translation, rotation: then * first, scale }]
}

/// The pose on the way, by Bevy's own interpolation.
fn pose_at<V: Vector>([start, end]: [Transform; 2], fraction: f32) -> Pose<V> {
    let translation = start.translation.lerp(end.translation, fraction);
    let turn = (end.rotation * start.rotation.inverse()).to_scaled_axis();
    let rotation = Quat::from_scaled_axis(turn * fraction) * start.rotation;
    Transform { translation, rotation, scale: start.scale.lerp(end.scale, fraction) }
        .compute_affine()
        .into()
}

/// A hit must be a touch, and no sub-step before it, or anywhere in a miss, may overlap.
fn judge(hit: Option<f32>, signed_gap: impl Fn(f32) -> f32) -> Result<(), String> {
    let mut earlier = (0..=SUB_STEPS)
        .map(|i| i as f32 / SUB_STEPS as f32)
        .filter(|&it| hit.is_none_or(|hit| it < hit));
    match (earlier.find(|&fraction| signed_gap(fraction) < -1e-3), hit) {
        (Some(fraction), _) => Err(format!("it missed an overlap at {fraction}, and gave {hit:?}")),
        (_, Some(hit)) if signed_gap(hit) > 1e-3 => Err(format!("it invented a hit at {hit}")),
        _ => Ok(()),
    }
}

fn signed_gap<V: Vector>(a: (&Shape<V>, Pose<V>), b: (&Shape<V>, Pose<V>)) -> f32 {
    let [a, b] = [a.0.at(&a.1), b.0.at(&b.1)];
    a.contact(b).map_or_else(|| a.distance(b), |contact| -contact.depth)
}

fn check_casts<V: Vector>() {
    let mut hits = 0;
    run_trials(400, |rng| {
        let mover = random_shape::<V>(rng);
        let target = if rng.u32(..8) == 0 {
            Shape::half_space(direction::<V>(rng))
        } else {
            random_shape(rng)
        };
        let way = random_way::<V>(rng);
        let at = Pose::from(in_cube::<V>(rng, 1.5));
        let trajectory = Trajectory::between(pose_at::<V>(way, 0.0), pose_at::<V>(way, 1.0));
        let hit = mover.cast_along(&trajectory, target.at(&at));
        if let Some(hit) = hit.filter(|hit| hit.fraction > 0.0) {
            hits += 1;
            assert!((target.at(&at).project_point(hit.point) - hit.point).length() < 1e-3);
            assert!(!target.at(&at).contains_point(hit.point + hit.normal * 1e-3));
        }
        judge(hit.map(|hit| hit.fraction), |it| {
            signed_gap((&mover, pose_at(way, it)), (&target, at))
        })
    });
    assert!(hits > 30, "{hits}");
}

#[test]
fn a_turning_cast_matches_sub_stepping() {
    check_casts::<Vec2>();
    check_casts::<Vec3>();
}

fn check_swept_pairs<V: Vector>() {
    let mut passing = 0;
    run_trials(400, |rng| {
        let shapes = [random_shape::<V>(rng), random_shape(rng)];
        let ways = [random_way::<V>(rng), random_way::<V>(rng)];
        let gap =
            |it| signed_gap((&shapes[0], pose_at(ways[0], it)), (&shapes[1], pose_at(ways[1], it)));
        if gap(0.0) <= 1e-3 {
            return Ok(());
        }
        let mut world = CollisionWorld::new();
        (0..2).for_each(|i| {
            world.insert(i, Body::new(shapes[i].clone(), pose_at::<V>(ways[i], 0.0)).swept())
        });
        world.step();
        (0..2).for_each(|i| _ = world.set_pose(i, pose_at::<V>(ways[i], 1.0)));
        let met = world.step().started().len() == 1;
        let least =
            (0..=SUB_STEPS).map(|i| gap(i as f32 / SUB_STEPS as f32)).fold(f32::MAX, f32::min);
        passing += u32::from(met && gap(1.0) > 0.0);
        // A touch between two sub-steps is no farther from them than anything moves in one.
        let is_right =
            if met { least < 0.05 && world.contact(0, 1).is_some() } else { least > -1e-3 };
        is_right.then_some(()).ok_or(format!("met is {met}, and the least gap is {least}"))
    });
    assert!(passing > 15, "{passing}");
}

#[test]
fn two_turning_swept_bodies_match_sub_stepping() {
    check_swept_pairs::<Vec2>();
    check_swept_pairs::<Vec3>();
}

#[test]
fn a_cast_can_turn_many_times_about_any_point() {
    let ball = Shape::hypersphere(0.1).unwrap();
    let screw = Trajectory::straight(Vec3::X, Vec3::Y * 10.0)
        .turning_about_axis(Vec3::Y * 20.0)
        .about(Vec3::ZERO);
    let on_helix = Quat::from_rotation_y(15.0) * Vec3::X + Vec3::Y * 7.5;
    let hit = ball.cast_along(&screw, ball.at(&on_helix.into())).unwrap();
    assert!((hit.fraction - (0.75 - 0.2 / 500_f32.sqrt())).abs() < 1e-4, "{hit:?}");
    assert!(ball.cast_along(&screw, ball.at(&(on_helix + Vec3::Y).into())).is_none());
}

#[test]
fn a_blade_in_a_hand_hits_what_its_arc_passes() {
    let mut app = TestApp::new();
    let hand = app.spawn(Transform::from_xyz(10.0, 0.0, 0.0));
    let blade = app.spawn((
        Collider2d::rectangle(1.0, 0.05),
        Transform::from_xyz(3.0, 0.0, 0.0),
        Swept,
        ChildOf(hand),
    ));
    let mut fly = |radius: f32| {
        let at = Vec2::from_angle(1.0) * radius + Vec2::X * 10.0;
        app.spawn((Collider2d::circle(0.05), Transform::from_translation(at.extend(0.0))))
    };
    let [on_arc, _on_chord] = [fly(3.3), fly(1.7)];
    assert_eq!(app.frame(), []);
    app.transform(hand).rotate_z(2.0);
    assert_eq!(app.frame(), [Start(pair(blade, on_arc))]);
    assert_eq!(app.frame(), [End(pair(blade, on_arc))]);
}

#[test]
fn a_turning_body_that_stays_in_contact_gets_one_start() {
    let mut app = TestApp::new();
    let floor = app.spawn(Collider2d::polyline((-5..60).map(|x| vec2(x as f32, 0.0))).unwrap());
    let plank =
        app.spawn((Collider2d::rectangle(2.0, 0.4), Transform::from_xyz(0.0, 0.15, 0.0), Swept));
    let bowl = (0..=64).map(|i| Vec2::from_angle(i as f32 / 10.0) * 10.0 + Vec2::Y * 50.0);
    let bowl = app.spawn(Collider2d::polyline(bowl).unwrap());
    let ball = app.spawn((Collider2d::circle(1.0), Transform::from_xyz(9.02, 50.0, 0.0), Swept));
    assert_eq!(app.frame(), [Start(pair(floor, plank)), Start(pair(bowl, ball))]);
    for _ in 0..30 {
        app.transform(plank).translation.x += 1.3;
        app.transform(plank).rotate_z(1.1);
        app.transform(ball).rotate_around(Vec3::Y * 50.0, Quat::from_rotation_z(0.19));
        assert_eq!(app.frame(), []);
    }
}

#[test]
fn a_sprite_that_flips_sweeps_nothing() {
    let mut app = TestApp::new();
    app.spawn((Collider2d::circle(0.1), Transform::from_xyz(0.0, 0.8, 0.0)));
    let plank = app.spawn((Collider2d::rectangle(2.0, 0.1), Swept));
    app.frame();
    app.transform(plank).scale.x = -1.0;
    assert_eq!(app.frame(), []);
}
