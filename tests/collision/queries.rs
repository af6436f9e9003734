//! `SpatialQuery`, against asking each collider in turn.

use bevy::prelude::*;
use bevy_overlap::geometry::Placed;
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::app::{TestApp, ball_at};
use crate::oracle::{Kind, direction, in_cube};

#[test]
fn every_query_matches_brute_force() {
    let (mut app, rng) = (TestApp::new(), &mut Rng::with_seed(5));
    let mut all = Vec::new();
    // Batches on different frames land in different trees.
    for batch in [600, 100, 20] {
        for _ in 0..batch {
            let transform = Transform::from_translation(in_cube(rng, 12.0))
                .looking_to(*direction::<Vec3>(rng), Vec3::Y);
            let layers = CollisionLayers::new(1 << rng.u32(..3), 0);
            all.push((
                app.spawn((
                    Collider3d::from(Kind::random(rng, 1.0, true).shape()),
                    transform,
                    layers,
                )),
                layers,
            ));
        }
        app.frame();
    }
    app.ask(move |spatial: SpatialQuery3d| {
        for seed in 0..100 {
            let rng = &mut Rng::with_seed(seed);
            let (mask, excluded) = (
                rng.u32(1..8),
                all.iter().map(|it| it.0).filter(|_| rng.u32(..4) == 0).collect::<Vec<_>>(),
            );
            let filter =
                SpatialQueryFilter::from_mask(mask).with_excluded_entities(excluded.clone());
            let seen = all.iter().filter(|(entity, layers)| {
                layers.memberships & mask != 0 && !excluded.contains(entity)
            });
            let seen: Vec<_> =
                seen.map(|&(entity, _)| (entity, spatial.get(entity).unwrap())).collect();
            let ranked = |cost: &dyn Fn(Placed<Vec3>) -> Option<f32>| {
                let mut costs: Vec<f32> =
                    seen.iter().filter_map(|&(_, placed)| cost(placed)).collect();
                costs.sort_by(f32::total_cmp);
                costs
            };
            let same_best = |ours: Option<f32>, costs: Vec<f32>| {
                assert!((ours.unwrap_or(-1.0) - costs.first().unwrap_or(&-1.0)).abs() < 1e-4)
            };
            let same_set = |mut ours: Vec<Entity>, probe: Placed<Vec3>| {
                ours.sort_by_key(|entity| entity.index_u32());
                assert_eq!(
                    ours,
                    seen.iter()
                        .filter(|it| it.1.overlaps(probe))
                        .map(|it| it.0)
                        .collect::<Vec<_>>()
                );
            };

            let (point, way) = (
                in_cube::<Vec3>(rng, 13.0),
                if rng.bool() { direction(rng) } else { Dir3::NEG_Z.into() },
            );
            let (collider, pose) =
                (Collider3d::from(Kind::random(rng, 1.0, true).shape()), Pose::from(point));
            let (dot, cube) =
                (Shape::hypersphere(0.0).unwrap(), Shape::cuboid(Vec3::splat(2.0)).unwrap());
            let probe = collider.shape().unwrap().at(&pose);

            let ray_costs = ranked(&|it| it.cast_ray(point, way, 30.0).map(|hit| hit.distance));
            let (ours, truth): (Vec<f32>, Vec<f32>) = (
                spatial
                    .ray_hits(point, way, 30.0, &filter)
                    .iter()
                    .map(|hit| hit.distance)
                    .collect::<Vec<_>>(),
                ray_costs.clone(),
            );
            assert!(
                ours.len() == truth.len()
                    && ours.iter().zip(truth).all(|(a, b)| (a - b).abs() < 1e-4)
            );
            same_best(
                spatial.cast_ray(point, way, 30.0, &filter).map(|hit| hit.distance),
                ray_costs,
            );
            same_best(
                spatial.cast_shape(&collider, point, way, 30.0, &filter).map(|hit| hit.distance),
                ranked(&|it| probe.cast_shape(way, 30.0, it).map(|hit| hit.distance)),
            );
            same_best(
                spatial.project_point(point, &filter).map(|it| it.point.distance(point)),
                ranked(&|it| Some(it.project_point(point).distance(point))),
            );
            same_best(
                spatial.closest_points(&collider, point, 1.0, &filter).map(|it| it.distance),
                ranked(&|it| Some(probe.distance(it)).filter(|&distance| distance <= 1.0)),
            );
            same_set(spatial.point_intersections(point, &filter), dot.at(&pose));
            same_set(spatial.shape_intersections(&collider, point, &filter), probe);
            same_set(
                spatial.aabb_intersections(Aabb::around(point, Vec3::splat(2.0)), &filter),
                cube.at(&pose),
            );
        }
    });
}

fn ray_down(spatial: SpatialQuery3d) -> Option<f32> {
    spatial.cast_ray(Vec3::Y * 10.0, Dir3::NEG_Y, f32::INFINITY, &default()).map(|hit| hit.distance)
}

#[test]
fn a_sync_on_demand_shows_this_frames_changes_and_sends_nothing() {
    let mut app = TestApp::new();
    app.frame();
    let sync = |app: &mut TestApp| sync_colliders(app.world_mut()).unwrap();
    let parent = app.spawn(Transform::from_xyz(0.0, 2.0, 0.0));
    (0..2).for_each(|_| _ = app.spawn((ball_at(0.0, 1.0, 0.0), ChildOf(parent))));
    assert_eq!(app.ask(ray_down), None);
    sync(&mut app);
    assert_eq!(app.ask(ray_down), Some(6.5));
    app.entity(parent).despawn();
    sync(&mut app);
    assert_eq!(app.ask(ray_down), None);
    assert_eq!(app.frame(), []);
}

#[test]
fn queries_follow_moves_while_time_is_paused() {
    let mut app = TestApp::with(OverlapPlugin::new(FixedPostUpdate));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let ball = app.spawn(ball_at(0.0, 0.0, 0.0));
    app.frame();
    app.transform(ball).translation.y = 5.0;
    app.frame();
    assert_eq!(app.ask(ray_down), Some(4.5));
}

#[test]
fn queries_that_are_not_numbers_find_nothing() {
    let mut app = TestApp::new();
    app.spawn(ball_at(0.0, 0.0, 0.0));
    app.spawn(Collider3d::half_space(Dir3::Y));
    app.frame();
    app.ask(|spatial: SpatialQuery3d| {
        let (filter, ball) = (default(), Collider3d::hypersphere(1.0));
        assert_eq!(spatial.cast_ray(Vec3::NAN, Dir3::X, 1.0, &filter), None);
        assert_eq!(spatial.cast_ray(Vec3::ZERO, Dir3::X, f32::NAN, &filter), None);
        assert_eq!(spatial.cast_shape(&ball, Vec3::INFINITY, Dir3::X, 1.0, &filter), None);
        assert_eq!(
            spatial.aabb_intersections(Aabb { min: Vec3::MIN, max: Vec3::MAX }, &filter).len(),
            2
        );
        assert_eq!(spatial.project_point(Vec3::NAN, &filter), None);
        assert_eq!(
            spatial.shape_intersections(&Collider3d::hypersphere(-1.0), Vec3::ZERO, &filter),
            []
        );
        assert_eq!(
            spatial.move_and_slide(&ball, Vec3::Y * 5.0, Vec3::NAN, 1.0, &filter).position,
            Vec3::Y * 5.0
        );
    });
}

#[test]
fn casts_down_the_seams_of_a_flat_floor_find_it_level() {
    let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let comb = [
        [0, 5],
        [0, 0],
        [1, 0],
        [2, 3],
        [3, 0],
        [4, 0],
        [5, 3],
        [6, 0],
        [7, 0],
        [7, 5],
        [5, 5],
        [2, 5],
    ];
    let mut app = TestApp::new();
    app.spawn(Collider2d::polygon(comb.map(|corner| IVec2::from(corner).as_vec2())).unwrap());
    for (x, z) in (7..12).flat_map(|x| (0..5).map(move |z| (x as f32, z as f32))) {
        app.spawn((Collider2d::convex_hull(square).unwrap(), Transform::from_xyz(x, 4.0, 0.0)));
        app.spawn((Collider3d::from(Cuboid::default()), Transform::from_xyz(x, 0.0, z)));
    }
    app.frame();
    app.ask(|flat: SpatialQuery2d, solid: SpatialQuery3d| {
        let all = &default();
        for from in (2..22).map(|half| vec2(half as f32 / 2.0, 9.0)) {
            let block = flat.cast_shape(&Rectangle::default().into(), from, Dir2::NEG_Y, 9.0, all);
            for hit in [flat.cast_ray(from, Dir2::NEG_Y, 9.0, all), block] {
                assert!(hit.unwrap().normal.y > 0.999, "{from} {hit:?}");
            }
        }
        for from in (0..64).map(|i| ivec3(15 + i % 8, 6, i / 8).as_vec3() / 2.0) {
            for body in [Cylinder::default().into(), Cuboid::default().into()] {
                let hit = solid.cast_shape(&body, from, Dir3::NEG_Y, 9.0, all).unwrap();
                assert!(
                    hit.normal.y > 0.999 && (hit.distance - 2.0).abs() < 1e-4,
                    "{from} {hit:?}"
                );
            }
        }
    });
}

#[test]
fn a_box_with_no_far_side_is_still_exact() {
    let mut app = TestApp::new();
    let floor = app.spawn(Collider2d::half_space(Dir2::Y));
    let ball = app.spawn((Collider2d::hypersphere(1.0), Transform::from_xyz(4.0, 9.0, 0.0)));
    app.frame();
    app.ask(move |spatial: SpatialQuery2d| {
        let beyond =
            |min| spatial.aabb_intersections(Aabb { min, max: Vec2::INFINITY }, &default());
        assert_eq!(beyond(vec2(4.72, 9.72)), []);
        assert_eq!(beyond(vec2(4.7, 9.7)), [ball]);
        assert_eq!(beyond(vec2(6.0, 0.01)), []);
        assert_eq!(beyond(vec2(6.0, -0.01)), [floor]);
        assert_eq!(beyond(Vec2::NAN), []);
    });
}
