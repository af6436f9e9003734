//! Shapes, poses and dimensions that Parry lacks, judged by the oracle alone.

use bevy::prelude::*;
use bevy_overlap::geometry::{Pose, Shape, Support, Unit, VecN, Vector};
use fastrand::Rng;

use crate::oracle::{
    Body, Kind, Rivals, Trial, between, climb, direction, in_cube, rotation, run_trials,
};

fn judge_pair<V: Vector>(rng: &mut Rng, exotic: bool) -> Result<(), String> {
    let trial = Trial::<V>::random(rng, exotic);
    trial.judge(&Rivals { axes: Vec::new(), disagree: true }, rng).map_err(|fault| {
        let [a, b] = [&trial.a, &trial.b].map(|body| format!("{:?}", body.kind));
        format!("{fault} in {a:.200} and {b:.200}")
    })
}

fn check_pairs<V: Vector>(count: u64) {
    run_trials(count, |rng| judge_pair::<V>(rng, true));
}

#[test]
fn stretched_and_curved_pairs_in_2d() {
    check_pairs::<Vec2>(3_000);
}

#[test]
fn stretched_and_curved_pairs_in_3d() {
    check_pairs::<Vec3>(3_000);
}

#[test]
fn pairs_in_4d() {
    check_pairs::<Vec4>(500);
}

#[test]
fn pairs_in_5d() {
    check_pairs::<VecN<5>>(100);
}

#[test]
#[ignore = "takes minutes"]
fn pairs_at_length() {
    check_pairs::<Vec2>(100_000);
    check_pairs::<Vec3>(100_000);
}

fn check_rays_and_bounds<V: Vector>(count: u64) {
    run_trials(count, |rng| {
        let Trial { b: target, .. } = Trial::<V>::random(rng, true);
        let target = Body { pose: target.pose.shifted(-target.pose.translation()), ..target };
        let (placed, size) = (target.placed(), target.size);
        let tolerance = f64::from(1e-4 * size);
        let origin = if rng.bool() {
            in_cube(rng, 3.0 * size)
        } else {
            V::axis(rng.usize(..V::DIM)) * (3.0 * size)
        };
        let way =
            Unit::new(if rng.bool() { in_cube::<V>(rng, size) - origin } else { -origin }).unwrap();
        let ray = Body {
            kind: Kind::Ball(0.0),
            shape: Shape::hypersphere(0.0).unwrap(),
            pose: origin.into(),
            size,
        };
        let outside = |point: V, hint: V, rng: &mut _| {
            climb([hint].into_iter(), 200, rng, &|axis| {
                f64::from(axis.dot(point)) - target.height(axis)
            })
        };
        let right = match placed.cast_ray(origin, way, 10.0 * size) {
            Some(hit) => {
                let on_plane = (f64::from(hit.normal.dot(hit.point)) - target.height(hit.normal))
                    .abs()
                    <= tolerance;
                outside(hit.point, hit.normal, rng) <= tolerance
                    && (hit.distance == 0.0 || on_plane && hit.normal.dot(*way) <= 1e-3)
            }
            None => {
                let path = Shape::capsule(V::ZERO, *way * (10.0 * size), 0.0).unwrap();
                path.at(&ray.pose)
                    .contact(placed)
                    .is_none_or(|contact| f64::from(contact.depth) <= tolerance)
            }
        };
        let (axis, bounds) = (direction::<V>(rng), placed.bounds());
        let near = |ours: f32, truth: f64| (f64::from(ours) - truth).abs() <= tolerance;
        let shadows_are_right = near(placed.project(axis).max, target.height(*axis))
            && (0..V::DIM).all(|i| {
                near(bounds.max[i], target.height(V::axis(i)))
                    && near(-bounds.min[i], target.height(-V::axis(i)))
            });
        (right && shadows_are_right).then_some(()).ok_or_else(|| {
            format!("ray {right} from {origin:?} along {way:?} at {:?}", target.kind)
        })
    });
}

#[test]
fn rays_and_bounds_match_the_formulas() {
    check_rays_and_bounds::<Vec2>(5_000);
    check_rays_and_bounds::<Vec3>(10_000);
    check_rays_and_bounds::<Vec4>(1_000);
}

#[test]
fn a_compound_answers_as_the_best_of_its_parts() {
    run_trials(1_500, |rng| {
        let pose = |rng: &mut _, spread| {
            let axes = rotation::<Vec3>(rng).map(|axis| axis * between(rng, 0.5, 1.5));
            Pose::new(axes, in_cube(rng, spread))
        };
        let parts: Vec<_> =
            (0..20).map(|_| (pose(rng, 5.0), Kind::random(rng, 1.0, false).shape())).collect();
        let (whole, whole_pose) = (Shape::compound(parts).unwrap(), pose(rng, 1.0));
        let (other, other_pose) = (Kind::random(rng, 1.0, false).shape(), pose(rng, 7.0));
        let (whole, other, way) =
            (whole.at(&whole_pose), other.at(&other_pose), direction::<Vec3>(rng));
        let answers = |target: bevy_overlap::geometry::Placed<Vec3>| {
            [
                target.distance(other),
                other.contact(target).map_or(1.0, |contact| -contact.depth),
                other.cast_shape(way, 20.0, target).map_or(99.0, |hit| hit.distance),
                target.cast_shape(way, 20.0, other).map_or(99.0, |hit| hit.distance),
                target
                    .cast_ray(other_pose.translation(), way, 20.0)
                    .map_or(99.0, |hit| hit.distance),
                f32::from(!target.overlaps(other)),
            ]
        };
        let mut best = [f32::MAX; 6];
        whole
            .for_each_piece(|piece| best = std::array::from_fn(|i| best[i].min(answers(piece)[i])));
        let same = answers(whole).iter().zip(best).all(|(a, b)| (a - b).abs() < 1e-3);
        same.then_some(()).ok_or_else(|| format!("{:?} is not {best:?}", answers(whole)))
    });
}

#[test]
fn a_half_space_is_a_very_large_box() {
    run_trials(1_000, |rng| {
        let pose = Pose::new(
            rotation::<Vec3>(rng).map(|axis| axis * between(rng, 0.5, 2.0)),
            in_cube(rng, 1.0),
        );
        let plane = Shape::half_space(Dir3::Y);
        let slab =
            Shape::compound([(Vec3::NEG_Y * 200.0, Shape::cuboid(Vec3::splat(200.0)).unwrap())])
                .unwrap();
        let (other, other_pose) = (
            Kind::random(rng, 1.0, true).shape(),
            Pose::new(rotation::<Vec3>(rng), in_cube(rng, 3.0)),
        );
        let (other, way) = (other.at(&other_pose), direction::<Vec3>(rng));
        let [exact, approximate] = [&plane, &slab].map(|ground| {
            let ground = ground.at(&pose);
            let signed =
                other.contact(ground).map_or(ground.distance(other), |contact| -contact.depth);
            let cast = other.cast_shape(way, 5.0, ground).map_or(5.0, |hit| hit.distance);
            Vec3::new(
                signed,
                cast,
                ground.cast_ray(other_pose.translation(), way, 5.0).map_or(5.0, |hit| hit.distance),
            )
        });
        exact
            .abs_diff_eq(approximate, 0.02)
            .then_some(())
            .ok_or_else(|| format!("{exact} is not {approximate}"))
    });
}

#[test]
fn two_half_spaces_are_apart_only_back_to_back() {
    let (floor, ceiling, wall) =
        (Shape::half_space(Dir2::Y), Shape::half_space(Dir2::NEG_Y), Shape::half_space(Dir2::X));
    let (origin, above) = (Pose::default(), Pose::from(Vec2::Y * 3.0));
    assert_eq!(floor.at(&origin).distance(ceiling.at(&above)), 3.0);
    assert!(floor.at(&above).overlaps(ceiling.at(&origin)));
    assert_eq!(floor.at(&origin).contact(wall.at(&above)).unwrap().depth, 0.0);
}

#[test]
fn a_custom_support_function_works_in_six_dimensions() {
    let corners: Vec<VecN<6>> = (0..6).flat_map(|i| [VecN::axis(i), -VecN::axis(i)]).collect();
    let cross_polytope = Shape::custom(move |way| corners.support(way)).unwrap();
    let (ball, origin, away) =
        (Shape::hypersphere(0.5).unwrap(), Pose::default(), Pose::from(VecN::splat(1.0)));
    let to_face = 5.0 / 6_f32.sqrt();
    assert!((cross_polytope.at(&origin).distance(ball.at(&away)) - (to_face - 0.5)).abs() < 1e-5);
    let depth = cross_polytope.at(&origin).contact(ball.at(&origin)).unwrap().depth;
    assert!((depth - (0.5 + 6_f32.sqrt().recip())).abs() < 1e-5);
}
