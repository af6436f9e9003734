//! Bare Parry, with no ECS and no events, behind one face for both dimensions.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_overlap::prelude::Dimension;

use crate::frames::{Engine, Pairs};
use crate::scene::{Kind, Scene};

/// Each answer is a number, or -1 for none.
pub trait Parry: Dimension {
    type Body;
    fn body(kind: &Kind, transform: Transform) -> Self::Body;
    fn overlap(a: &Self::Body, b: &Self::Body) -> f32;
    fn depth(a: &Self::Body, b: &Self::Body) -> f32;
    fn distance(a: &Self::Body, b: &Self::Body) -> f32;
    fn cast(a: &Self::Body, direction: Self, limit: f32, b: &Self::Body) -> f32;
    fn ray(origin: Self, direction: Self, limit: f32, target: &Self::Body) -> f32;
    fn engine(scene: &Arc<Scene>) -> Box<dyn Engine>;
}

macro_rules! parry {
    ($module:ident, $parry:ident, $vector:ident, $rotation:expr, $other:expr) => {
        pub mod $module {
            use ::$parry::math::{Pose, Rotation, Vector};
            use ::$parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
            use ::$parry::query::{self, Ray, ShapeCastOptions};
            use ::$parry::shape::{self, SharedShape};
            use rayon::prelude::*;

            use super::*;

            pub fn vector(ours: impl bevy_overlap::geometry::Vector) -> Vector {
                ours.resize::<$vector>().to_array().into()
            }

            fn pose(transform: Transform) -> Pose {
                Pose::from_parts(vector(transform.translation), $rotation(transform.rotation))
            }

            impl Parry for $vector {
                type Body = (Pose, SharedShape);

                fn body(kind: &Kind, transform: Transform) -> Self::Body {
                    let shape = match *kind {
                        Kind::Ball(radius) => SharedShape::ball(radius),
                        Kind::Cuboid(half) => SharedShape::new(shape::Cuboid::new(vector(half))),
                        Kind::Capsule(half, radius) => SharedShape::capsule_y(half, radius),
                        Kind::Hull(ref points) if points.len() < 100 => SharedShape::convex_hull(
                            &points.iter().copied().map(vector).collect::<Vec<_>>(),
                        )
                        .unwrap(),
                        Kind::Triangle([a, b, c]) => {
                            SharedShape::triangle(vector(a), vector(b), vector(c))
                        }
                        ref other => $other(other),
                    };
                    (pose(transform), shape)
                }

                #[inline]
                fn overlap(a: &Self::Body, b: &Self::Body) -> f32 {
                    query::intersection_test(&a.0, &*a.1, &b.0, &*b.1).unwrap().intersecting.into()
                }

                #[inline]
                fn depth(a: &Self::Body, b: &Self::Body) -> f32 {
                    query::contact(&a.0, &*a.1, &b.0, &*b.1, 0.0)
                        .unwrap()
                        .map_or(-1.0, |contact| -contact.dist)
                }

                #[inline]
                fn distance(a: &Self::Body, b: &Self::Body) -> f32 {
                    query::distance(&a.0, &*a.1, &b.0, &*b.1).unwrap().distance
                }

                #[inline]
                fn cast(a: &Self::Body, direction: Self, limit: f32, b: &Self::Body) -> f32 {
                    let options = ShapeCastOptions::with_max_time_of_impact(limit);
                    let hit = query::cast_shapes(
                        &a.0,
                        vector(direction),
                        &*a.1,
                        &b.0,
                        Vector::ZERO,
                        &*b.1,
                        options,
                    );
                    hit.unwrap().map_or(-1.0, |hit| hit.time_of_impact)
                }

                #[inline]
                fn ray(origin: Self, direction: Self, limit: f32, target: &Self::Body) -> f32 {
                    let ray = Ray::new(vector(origin), vector(direction));
                    target
                        .1
                        .cast_ray_and_get_normal(&target.0, &ray, limit, true)
                        .map_or(-1.0, |hit| hit.time_of_impact)
                }

                fn engine(scene: &Arc<Scene>) -> Box<dyn Engine> {
                    Box::new(World::new(scene))
                }
            }

            pub struct World {
                scene: Arc<Scene>,
                pub bodies: Vec<(Pose, SharedShape)>,
                movers: usize,
                moving: Bvh,
                pub still: Bvh,
                workspace: BvhWorkspace,
                pairs: Vec<(u32, u32)>,
            }

            impl World {
                pub fn new(scene: &Arc<Scene>) -> Self {
                    let body = |(index, body): (usize, &crate::scene::Body)| {
                        $vector::body(&body.kind, scene.transform(index, 0))
                    };
                    let bodies: Vec<_> = scene.bodies.iter().enumerate().map(body).collect();
                    let movers = scene.bodies.iter().filter(|body| body.moves).count();
                    let tree = |range: std::ops::Range<usize>| {
                        Bvh::from_iter(
                            BvhBuildStrategy::Binned,
                            bodies[range]
                                .iter()
                                .map(|(pose, shape)| shape.compute_aabb(pose))
                                .enumerate(),
                        )
                    };
                    let (moving, still) = (tree(0..movers), tree(movers..bodies.len()));
                    Self {
                        scene: scene.clone(),
                        bodies,
                        movers,
                        moving,
                        still,
                        workspace: default(),
                        pairs: Vec::new(),
                    }
                }

                fn detect(&mut self, frame: usize) {
                    let Self { scene, bodies, moving, still, workspace, .. } = self;
                    let movers = &bodies[..self.movers];
                    let boxes: Vec<_> = movers
                        .par_iter()
                        .with_min_len(1024)
                        .map(|(pose, shape)| shape.compute_aabb(pose))
                        .collect();
                    for (index, &aabb) in boxes.iter().enumerate() {
                        if scene.is_replaced(index, frame) {
                            moving.remove(index as u32);
                        }
                        moving.insert_or_update_partially(aabb, index as u32, 0.0);
                    }
                    moving.optimize_incremental(workspace);
                    moving.refit_parallel(workspace);
                    let mut candidates = moving.traverse_bvtt_single_tree_parallel::<false>();
                    if !still.is_empty() {
                        let against_still = |(index, aabb)| {
                            still
                                .intersect_aabb(aabb)
                                .map(move |other| (index as u32, other + movers.len() as u32))
                        };
                        candidates
                            .par_extend(boxes.par_iter().enumerate().flat_map_iter(against_still));
                    }
                    let overlap = |&(a, b): &(u32, u32)| {
                        $vector::overlap(&bodies[a as usize], &bodies[b as usize]) > 0.0
                    };
                    self.pairs =
                        candidates.into_par_iter().with_min_len(128).filter(overlap).collect();
                }
            }

            impl Engine for World {
                fn step(&mut self, frame: usize) -> f64 {
                    (0..self.movers).for_each(|index| {
                        self.bodies[index].0 = pose(self.scene.transform(index, frame))
                    });
                    crate::table::seconds(|| self.detect(frame))
                }

                fn pairs(&self) -> Pairs {
                    self.pairs
                        .iter()
                        .map(|&(a, b)| [a.min(b) as usize, a.max(b) as usize])
                        .collect()
                }
            }
        }
    };
}

parry!(
    flat,
    parry2d,
    Vec2,
    |turn: Quat| Rotation::new((turn * Vec3::X).truncate().to_angle()),
    |kind: &Kind| {
        // Parry's own clean-up would remove every vertex of a polygon this fine.
        let Kind::Hull(points) = kind else { unreachable!("the other kinds are 3D") };
        SharedShape::convex_polyline_unmodified(points.iter().copied().map(vector).collect())
            .unwrap()
    }
);
parry!(solid, parry3d, Vec3, |turn: Quat| Rotation::from_array(turn.to_array()), |kind: &Kind| {
    match *kind {
        Kind::Cylinder(half, radius) => SharedShape::cylinder(half, radius),
        Kind::Cone(half, radius) => SharedShape::cone(half, radius),
        _ => unreachable!("the other kinds are in both dimensions"),
    }
});
