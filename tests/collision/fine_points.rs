//! Small rules that no broader test would miss if they broke.

use bevy::prelude::*;
use bevy_overlap::geometry::{Pose, Shape};
use bevy_overlap::world::{Body, CollisionWorld};

fn square(half: f32) -> Shape<Vec2> {
    Shape::cuboid(Vec2::splat(half)).unwrap()
}

#[test]
fn neither_a_skewed_neighbour_nor_a_sensor_covers_a_face() {
    let skewed = Body::new(square(0.7), Isometry2d::new(Vec2::NEG_X, Rot2::degrees(30.0)));
    let flush_sensor = Body::new(square(1.0), Vec2::X * -2.0).sensor();
    for neighbour in [skewed, flush_sensor] {
        let mut world = CollisionWorld::new();
        world.insert(0, Body::new(square(0.2), Vec2::X * -1.1));
        world.insert(1, Body::new(square(1.0), Vec2::ZERO));
        world.insert(2, neighbour);
        world.step();
        let contact = world.contact(0, 1).unwrap();
        assert!(contact.normal.abs_diff_eq(Vec2::X, 1e-5) && (contact.depth - 0.1).abs() < 1e-5);
    }
}

#[test]
fn of_two_hits_at_once_a_cast_gives_the_one_that_most_faces_it() {
    let mut world = CollisionWorld::new();
    world.insert("floor", Body::new(Shape::half_space(Dir2::Y), Vec2::ZERO));
    world.insert("wall", Body::new(Shape::half_space(Dir2::NEG_X), Vec2::ZERO));
    let ball = Shape::hypersphere(0.5).unwrap();
    for (heading, faced) in [(vec2(2.0, -1.0), "wall"), (vec2(1.0, -2.0), "floor")] {
        let start = Pose::from(vec2(-0.5, 0.5) - heading);
        let hit = world.cast_shape(ball.at(&start), Dir2::new(heading).unwrap(), 9.0, &default());
        assert_eq!(hit.unwrap().entity, faced);
    }
}

#[test]
fn a_shape_that_all_but_touches_hits_only_if_it_heads_in() {
    let ball = Shape::hypersphere(1.0).unwrap();
    let poses = [Pose::default(), Pose::from(Vec2::X * 2.000_002)];
    let [a, b] = poses.each_ref().map(|pose| ball.at(pose));
    assert!(!a.overlaps(b) && a.cast_shape(Dir2::NEG_X, 1.0, b).is_none());
    assert!(a.cast_shape(Dir2::X, 1.0, b).is_some_and(|hit| hit.distance > 0.0));
}

#[test]
fn a_rounded_half_space_is_raised() {
    let floor = Shape::half_space(Dir2::Y).rounded(0.5).unwrap();
    assert_eq!(floor.at(&default()).project_point(Vec2::Y * 3.0), Vec2::Y * 0.5);
}

#[test]
fn a_limit_on_distance_is_in_the_world_whatever_the_scale() {
    let small = Pose::new([Vec2::X * 0.1, Vec2::Y * 0.1], Vec2::ZERO);
    let tile = Shape::voxels(Vec2::ONE, [IVec2::NEG_ONE]).unwrap();
    let nested = Shape::compound([(small, tile.clone())]).unwrap();
    for body in [Body::new(tile, small), Body::new(nested, Vec2::ZERO)] {
        let mut world = CollisionWorld::new();
        world.insert((), body);
        let probe = square(0.0);
        let nearest = world.closest_points(probe.at(&(Vec2::X * 0.5).into()), 0.6, &default());
        assert!((nearest.unwrap().distance - 0.5).abs() < 1e-5);
    }
}

#[test]
fn holes_that_go_opposite_ways_do_not_cancel() {
    let ring = |half: f32| {
        [vec2(-1.0, -1.0), vec2(1.0, -1.0), Vec2::ONE, vec2(-1.0, 1.0)].map(|it| it * half)
    };
    let mut backward = ring(1.0);
    backward.reverse();
    let frame = Shape::polygon_with_holes(ring(3.0), [ring(2.0), backward]).unwrap();
    assert!(!frame.at(&default()).contains_point(Vec2::ZERO));
}

#[test]
fn a_new_body_does_not_take_over_the_pairs_of_one_just_removed() {
    let mut world = CollisionWorld::new();
    world.insert('a', Body::new(square(1.0), Vec2::ZERO));
    world.insert('b', Body::new(square(1.0), Vec2::ZERO));
    world.step();
    world.remove('b');
    world.insert('c', Body::new(square(1.0), Vec2::ZERO));
    let step = world.step();
    let changes = step.ended().chain(step.started()).map(|pair| pair.keys);
    assert_eq!(Vec::from_iter(changes), [['a', 'b'], ['a', 'c']]);
}

#[test]
fn an_upright_body_is_launched_upright() {
    let mut plank = Body::new(Shape::cuboid(vec2(2.0, 0.1)).unwrap(), Vec2::ZERO).swept();
    plank.is_upright = true;
    let mut world = CollisionWorld::new();
    world.insert(0, plank);
    world.insert(1, Body::new(square(0.2), Vec2::ONE));
    world.teleport(0, Isometry2d::from(Rot2::degrees(80.0)));
    assert_eq!(world.step().started().len(), 0);
}

#[test]
fn a_compound_is_rounded_by_its_own_measure_whatever_its_parts_scales() {
    let doubled = Pose::new([Vec2::X * 2.0, Vec2::Y * 2.0], Vec2::ZERO);
    let shape = Shape::compound([(doubled, square(1.0))]).unwrap().rounded(0.5).unwrap();
    assert_eq!(shape.at(&default()).project(Dir2::X).max, 2.5);
}
