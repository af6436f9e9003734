//! Every pair of shapes that Parry also has, with each disagreement settled by the oracle.

use crate::oracle::{Body, Kind, Rivals, Trial, run_trials};

macro_rules! compare_with {
    ($parry:ident, $vector:ident, $pose:expr, $hull:expr, $frustum:expr) => {
        mod $parry {
            use ::$parry::math::{Pose, Vector};
            use ::$parry::query::{self, ShapeCastOptions};
            use ::$parry::shape::*;
            use bevy::math::$vector;

            use super::*;

            fn theirs(vector: $vector) -> Vector {
                vector.to_array().into()
            }

            fn ours(vector: Vector) -> $vector {
                vector.to_array().into()
            }

            fn convert(body: &Body<$vector>) -> Option<(Pose, SharedShape)> {
                let shape = match &body.kind {
                    &Kind::Ball(radius) => SharedShape::ball(radius),
                    &Kind::Cuboid(half) => SharedShape::new(Cuboid::new(theirs(half))),
                    &Kind::Capsule { half_length, radius } => {
                        SharedShape::capsule_y(half_length, radius)
                    }
                    Kind::Hull(points) => {
                        match *points.iter().copied().map(theirs).collect::<Vec<_>>() {
                            [a, b] => SharedShape::segment(a, b),
                            // In 2D, Parry wants its triangles anticlockwise.
                            [a, b, c] if (b - a).x * (c - a).y < (b - a).y * (c - a).x => {
                                SharedShape::triangle(a, c, b)
                            }
                            [a, b, c] => SharedShape::triangle(a, b, c),
                            ref points => $hull(points)?,
                        }
                    }
                    Kind::Rounded(inner, border_radius) => {
                        let Kind::Cuboid(half) = **inner else { return None };
                        SharedShape::new(RoundShape {
                            inner_shape: Cuboid::new(theirs(half)),
                            border_radius: *border_radius,
                        })
                    }
                    &Kind::Frustum { half_height, bottom, top } => {
                        $frustum(half_height, bottom, top)?
                    }
                    Kind::Ellipsoid(_) => return None,
                };
                Some(($pose(body.pose.axes().map(theirs), theirs(body.pose.translation())), shape))
            }

            /// Parry's axes, and whether any of its answers differs from ours.
            fn second_opinion(trial: &Trial<$vector>) -> Option<Rivals<$vector>> {
                let ((pose_a, a), (pose_b, b)) = (convert(&trial.a)?, convert(&trial.b)?);
                let (our_a, our_b, tolerance) =
                    (trial.a.placed(), trial.b.placed(), trial.tolerance() as f32);
                let overlaps =
                    query::intersection_test(&pose_a, &*a, &pose_b, &*b).ok()?.intersecting;
                let contact = query::contact(&pose_a, &*a, &pose_b, &*b, f32::MAX).ok()??;
                let options = ShapeCastOptions::with_max_time_of_impact(trial.reach);
                let cast = query::cast_shapes(
                    &pose_a,
                    theirs(*trial.direction),
                    &*a,
                    &pose_b,
                    Vector::ZERO,
                    &*b,
                    options,
                )
                .ok()?;

                let signed =
                    our_a.contact(our_b).map_or(our_a.distance(our_b), |contact| -contact.depth);
                let travel =
                    our_a.cast_shape(trial.direction, trial.reach, our_b).map(|hit| hit.distance);
                let agree = (overlaps == our_a.overlaps(our_b) || signed.abs() <= tolerance)
                    && (contact.dist - signed).abs() <= tolerance
                    && (travel.unwrap_or(-1e9) - cast.map_or(-1e9, |hit| hit.time_of_impact)).abs()
                        <= tolerance;
                let axes = [contact.normal1]
                    .into_iter()
                    .chain(cast.map(|hit| pose_a.rotation * hit.normal1));
                Some(Rivals { axes: axes.map(ours).collect(), disagree: !agree })
            }

            pub fn compare(count: u64) {
                let mut disagreements = 0;
                run_trials(count, |rng| {
                    let trial = Trial::<$vector>::random(rng, false);
                    let opinion = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                        second_opinion(&trial)
                    }));
                    let rivals = opinion
                        .ok()
                        .flatten()
                        .unwrap_or(Rivals { axes: Vec::new(), disagree: true });
                    disagreements += u64::from(rivals.disagree);
                    trial.judge(&rivals, rng).map_err(|fault| {
                        format!("{fault} in {:?} and {:?}", trial.a.kind, trial.b.kind)
                    })
                });
                println!("{disagreements} of {count} trials needed the oracle");
                assert!(
                    disagreements < count / 2,
                    "Parry should mostly agree, but differs in {disagreements}"
                );
            }

            #[test]
            fn overlap_is_the_same_away_from_the_boundary() {
                run_trials(5_000, |rng| {
                    let trial = std::iter::repeat_with(|| Trial::<$vector>::random(rng, false))
                        .find(|trial| {
                            trial.a.size == 1.0
                                && trial.b.size == 1.0
                                && trial.a.pose.axes()[0].x != 1.0
                        })
                        .unwrap();
                    let (a, b) = (trial.a.placed(), trial.b.placed());
                    let ((pose_a, shape_a), (pose_b, shape_b)) =
                        (convert(&trial.a).unwrap(), convert(&trial.b).unwrap());
                    let clear = a.contact(b).map_or(a.distance(b), |contact| contact.depth) > 0.01;
                    let same = query::intersection_test(&pose_a, &*shape_a, &pose_b, &*shape_b)
                        .unwrap()
                        .intersecting
                        == a.overlaps(b);
                    (same || !clear).then_some(()).ok_or_else(|| format!("{trial:?}"))
                });
            }

            #[test]
            fn quickly() {
                compare(20_000);
            }

            #[test]
            #[ignore = "takes minutes"]
            fn at_length() {
                compare(5_000_000);
            }
        }
    };
}

compare_with!(
    parry2d,
    Vec2,
    |[x, _]: [Vector; 2], translation| Pose::new(translation, x.to_angle()),
    SharedShape::convex_hull,
    |_, _, _| None
);

compare_with!(
    parry3d,
    Vec3,
    |[x, y, z]: [Vector; 3], translation| {
        Pose::from_parts(
            translation,
            ::parry3d::math::Rotation::from_mat3(&::parry3d::math::Matrix::from_cols(x, y, z)),
        )
    },
    SharedShape::convex_hull,
    |half_height, radius, top| Some(if top == 0.0 {
        SharedShape::cone(half_height, radius)
    } else {
        SharedShape::cylinder(half_height, radius)
    })
);
