//! A world with no `App`.

use bevy::prelude::*;
use bevy_overlap::prelude::*;
use bevy_overlap::world::{Body, CollisionWorld, QueryFilter};

use crate::oracle::{Kind, direction, in_cube, run_trials};

fn ball(x: f32) -> Body<Vec2, char> {
    Body::new(Shape::hypersphere(1.0).unwrap(), Vec2::X * x)
}

/// How many pairs ended and started.
fn step(world: &mut CollisionWorld<Vec2, char>) -> [usize; 2] {
    let step = world.step();
    [step.ended().len(), step.started().len()]
}

#[test]
fn queries_see_each_change_at_once_and_a_clone_goes_its_own_way() {
    let first = |world: &CollisionWorld<Vec2, char>| {
        world.cast_ray(Vec2::ZERO, Dir2::X, 99.0, &default()).map(|hit| (hit.entity, hit.distance))
    };
    let mut world = CollisionWorld::new();
    world.insert('a', ball(5.0));
    assert_eq!(first(&world), Some(('a', 4.0)));
    world.insert('b', ball(4.0));
    assert_eq!(first(&world), Some(('b', 3.0)));
    assert_eq!([(); 3].map(|_| step(&mut world)), [[0, 1], [0, 0], [0, 0]]);

    let mut clone = world.clone();
    assert!(world.set_pose('b', Vec2::X * 9.0) && clone.remove('a') && !clone.remove('a'));
    assert_eq!([first(&world), first(&clone)], [Some(('a', 4.0)), Some(('b', 3.0))]);
    assert_eq!([step(&mut world), step(&mut clone)], [[1, 0]; 2]);
    assert_eq!([world.len(), clone.len(), clone.iter().count()], [2, 1, 1]);
    assert!(
        world.set_pose('a', Vec2::NAN)
            && world.get('a').is_none()
            && !world.set_pose('z', Vec2::ZERO)
    );
    assert_eq!(first(&world), Some(('b', 8.0)));
}

#[test]
fn a_swept_body_can_be_teleported() {
    let mut world = CollisionWorld::new();
    world.insert('w', ball(0.0));
    world.insert('b', ball(-9.0).swept());
    world.set_pose('b', Vec2::X * 9.0);
    assert_eq!(step(&mut world), [0, 1]);
    world.teleport('b', Vec2::X * -9.0);
    assert_eq!(step(&mut world), [1, 0]);
}

#[test]
fn a_filter_that_changes_its_mind_starts_and_ends_a_pair_at_rest() {
    let mut world = CollisionWorld::new();
    world.insert('a', ball(0.0));
    world.insert('b', ball(1.0));
    let mut was_kept = false;
    for keeps in [false, false, false, true, true, false, true, false] {
        let step = world.step_with(|_, _| keeps);
        assert_eq!(
            [step.ended().len(), step.started().len()],
            [was_kept && !keeps, keeps && !was_kept].map(usize::from)
        );
        assert_eq!(
            [world.pair_count(), world.pairs().count(), world.colliding_with('a').count()],
            [usize::from(keeps); 3]
        );
        assert_eq!([world.has_pair('a', 'b'), world.contact('b', 'a').is_some()], [keeps; 2]);
        was_kept = keeps;
    }
    let mut unfiltered = world.clone();
    assert_eq!(step(&mut unfiltered), [0, 1]);
    world.remove('a');
    assert_eq!(step(&mut world), [0, 0]);
}

#[test]
fn lists_of_answers_match_brute_force() {
    run_trials(20, |rng| {
        let mut world = CollisionWorld::new();
        for key in 0..200 {
            let mut body =
                Body::new(Kind::<Vec3>::random(rng, 1.0, false).shape(), in_cube::<Vec3>(rng, 8.0));
            body.is_sensor = key % 3 == 0;
            world.insert(key, body.with_owner(1_000 + key % 5));
        }
        let is_odd = |key: u32| key % 2 == 1;
        let choice = rng.usize(..3);
        let filter = QueryFilter::from_excluded_entities([1_002, 1]);
        let filter = [filter.clone(), filter.clone().without_sensors(), filter.only_sensors()]
            [choice]
            .clone();
        let filter = &filter.with_predicate(&is_odd);
        let is_seen = |key: u32| {
            is_odd(key)
                && key % 5 != 2
                && key != 1
                && [true, !key.is_multiple_of(3), key.is_multiple_of(3)][choice]
        };
        let seen: Vec<_> =
            world.iter().filter(|&(key, _)| is_seen(key)).map(|(_, placed)| placed).collect();
        let shape = Kind::<Vec3>::random(rng, 2.5, false).shape();
        let pose = Pose::from(in_cube::<Vec3>(rng, 6.0));
        let (probe, way) = (shape.at(&pose), direction::<Vec3>(rng));
        let assert_sorted = |ours: Vec<f32>, mut truth: Vec<f32>, count: usize| {
            truth.sort_by(f32::total_cmp);
            truth.truncate(count);
            assert!(
                ours.len() == truth.len()
                    && ours.iter().zip(&truth).all(|(a, b)| (a - b).abs() < 1e-4),
                "{ours:?} {truth:?}"
            );
        };

        for count in [0, 1, 4, 500] {
            let ours =
                world.k_nearest(probe, count, 7.0, filter).iter().map(|it| it.distance).collect();
            assert_sorted(
                ours,
                seen.iter().map(|&it| probe.distance(it)).filter(|&it| it <= 7.0).collect(),
                count,
            );
        }
        let ours = world.shape_hits(probe, way, 9.0, filter).iter().map(|it| it.distance).collect();
        assert_sorted(
            ours,
            seen.iter().filter_map(|&it| Some(probe.cast_shape(way, 9.0, it)?.distance)).collect(),
            500,
        );
        assert_eq!(
            world.shape_contacts(probe, filter).len(),
            seen.iter().filter(|&&it| probe.overlaps(it)).count()
        );
        for _ in 0..30 {
            let [from, to] = [0; 2].map(|_| in_cube::<Vec3>(rng, 8.0));
            let sight = Shape::capsule(from, to, 0.0).unwrap();
            assert_eq!(
                world.has_line_of_sight(from, to, filter),
                !seen.iter().any(|it| it.overlaps(sight.at(&default())))
            );
        }
        Ok(())
    });
}
