//! Where tiles, triangles or colliders meet flush, the seam has no normal of its own.

use bevy::prelude::*;
use bevy_overlap::geometry::Vector;
use bevy_overlap::prelude::*;
use bevy_overlap::world::{Body, CollisionWorld, QueryFilter};
use fastrand::Rng;

use crate::oracle::{Kind, Trial, between, in_cube, rotation, run_trials};

/// Something made of unit cells, built in several ways. Its top is at y = 0.
fn floors<V: Vector>(cells: &[V::Cell]) -> Vec<(&'static str, Vec<(V, Shape<V>)>)> {
    let center = |cell: &V::Cell| V::from_fn(|i| cell[i] as f32 + 0.5);
    let tile = Shape::cuboid(V::splat(0.5)).unwrap();
    let hull = Shape::convex_hull(tile.vertices().unwrap()).unwrap();
    let each = |shape: &Shape<V>| {
        cells.iter().map(|cell| (center(cell), shape.clone())).collect::<Vec<_>>()
    };
    vec![
        ("boxes", each(&tile)),
        ("hulls", each(&hull)),
        ("a compound", vec![(V::ZERO, Shape::compound(each(&tile)).unwrap())]),
        ("voxels", vec![(V::ZERO, Shape::voxels(V::splat(1.0), cells.iter().copied()).unwrap())]),
    ]
}

fn floors_2d() -> Vec<(&'static str, Vec<(Vec2, Shape<Vec2>)>)> {
    let mut all =
        floors::<Vec2>(&Vec::from_iter((-6..6).flat_map(|x| [ivec2(x, -1), ivec2(x, -2)])));
    let line = Shape::polyline((-6..=6).map(|x| vec2(x as f32, 0.0))).unwrap();
    let fan = [vec2(0.0, -3.0), vec2(-6.0, 0.0), Vec2::ZERO, vec2(6.0, 0.0)];
    all.push(("a polyline", vec![(Vec2::ZERO, line)]));
    all.push((
        "triangles",
        vec![(Vec2::ZERO, Shape::trimesh(fan, [[0, 1, 2], [0, 2, 3]]).unwrap())],
    ));
    all
}

fn floors_3d() -> Vec<(&'static str, Vec<(Vec3, Shape<Vec3>)>)> {
    let cells = (-4..4).flat_map(|x| (-4..4).flat_map(move |z| [ivec3(x, -1, z), ivec3(x, -2, z)]));
    let mut all = floors::<Vec3>(&Vec::from_iter(cells));
    let shape = |mesh: Mesh| Collider3d::trimesh_from_mesh(&mesh).unwrap().shape().unwrap().clone();
    let plane = shape(Plane3d::default().mesh().size(8.0, 8.0).subdivisions(7).build());
    let block = shape(Cuboid::new(4.0, 2.0, 8.0).into());
    let field = Shape::<Vec3>::heightfield(vec![vec![0.0; 9]; 9], vec3(8.0, 1.0, 8.0)).unwrap();
    all.push(("a mesh", vec![(Vec3::ZERO, plane)]));
    all.push(("a heightfield", vec![(Vec3::ZERO, field)]));
    all.push(("two box meshes", [-2.0, 2.0].map(|x| (vec3(x, -1.0, 0.0), block.clone())).into()));
    all
}

/// The world as given, and then turned, scaled and moved.
fn frames<V: Vector>() -> impl Iterator<Item = Pose<V>> {
    (0..6).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let scale = [1.0, 16.0, 0.1][seed as usize % 3];
        let axes = if seed < 3 { V::array(V::axis) } else { rotation::<V>(rng) };
        Pose::new(
            V::array(|i| axes[i] * scale),
            if seed < 2 { V::ZERO } else { in_cube(rng, 9.0 * scale) },
        )
    })
}

fn placed_in<V: Vector>(frame: &Pose<V>, position: V) -> Pose<V> {
    Pose::new(*frame.axes(), frame.transform_point(position))
}

fn world_of<V: Vector>(frame: &Pose<V>, parts: &[(V, Shape<V>)]) -> CollisionWorld<V, usize> {
    let mut world = CollisionWorld::new();
    for (key, (position, shape)) in parts.iter().enumerate() {
        world.insert(
            key + 1,
            Body::new(shape.clone(), placed_in(frame, *position)).with_owner(usize::MAX),
        );
    }
    world
}

/// Each reaches 0.25 from its origin along every axis.
fn movers<V: Vector>() -> [Shape<V>; 3] {
    let capsule = Shape::capsule(V::axis(1) * -0.15, V::axis(1) * 0.15, 0.1);
    [Shape::cuboid(V::splat(0.25)), Shape::hypersphere(0.25), capsule].map(Result::unwrap)
}

fn check_floors<V: Vector>(floors: Vec<(&str, Vec<(V, Shape<V>)>)>) {
    let all = &QueryFilter::default();
    let flat = |x: f32, y: f32, z: f32| V::from_fn(|i| [x, y, z][i]);
    for (name, parts) in &floors {
        for frame in frames::<V>() {
            let mut world = world_of(&frame, parts);
            let scale = frame.axes()[0].length();
            let way = |local: V| Unit::new(frame.transform_vector(local)).unwrap();
            let up = *way(V::axis(1));
            let check = |what: &str, normal: V| {
                assert!((normal - up).length() < 2e-3, "{what} on {name}: {normal:?} for {up:?}")
            };

            for heading in [
                flat(2.0, -1.0, 0.0),
                flat(-4.0, -1.0, 0.0),
                flat(1.0, -1.0, 1.0),
                flat(0.0, -1.0, 0.0),
            ] {
                for seam in [V::ZERO, flat(0.0, 0.0, 0.3)] {
                    let origin = frame.transform_point(seam - heading * 4.0);
                    check("a ray", world.cast_ray(origin, way(heading), 1e3, all).unwrap().normal);
                    for (mover, side) in
                        movers::<V>().iter().flat_map(|it| [(it, 0.25), (it, -0.25), (it, 0.0)])
                    {
                        let start = placed_in(&frame, seam + flat(side, 0.25, 0.0) - heading);
                        let hit =
                            world.cast_shape(mover.at(&start), way(heading), 1e3, all).unwrap();
                        assert!((hit.distance / scale - heading.length()).abs() < 1e-3, "{name}");
                        check("a cast", hit.normal);
                        let travel = frame.transform_vector(heading * 2.0);
                        let impact = world.cast_shape_along(
                            mover,
                            &Trajectory::straight(start, travel),
                            all,
                        );
                        check("a cast along a trajectory", impact.unwrap().normal);
                    }
                }
            }

            for mover in movers::<V>() {
                for (x, depth) in
                    [(-0.24, 0.1), (0.05, 0.05), (0.02, 0.3), (-0.25, 0.0), (0.0, 0.0), (0.09, 0.2)]
                {
                    // Sunk past its middle, a body leaves a thin surface by the other side.
                    if depth > 0.25
                        && parts.len() <= 2
                        && !["voxels", "a compound", "triangles"].contains(name)
                    {
                        continue;
                    }
                    let pose = placed_in(&frame, flat(x, 0.25 - depth + f32::EPSILON * -20.0, 0.4));
                    let contacts = world.shape_contacts(mover.at(&pose), all);
                    assert!(
                        (contacts[0].contact.depth / scale - depth).abs() < 1e-3,
                        "{name} {contacts:?}"
                    );
                    contacts.iter().for_each(|it| {
                        check(&format!("a contact at {x}, {depth}"), -it.contact.normal)
                    });

                    world.insert(0, Body::new(mover.clone(), pose));
                    world.step();
                    for other in world.colliding_with(0) {
                        check("a pair", world.contact(other, 0).unwrap().normal);
                    }
                    world.remove(0);
                    check(
                        "a cast from inside",
                        world
                            .cast_shape(mover.at(&pose), way(V::axis(0)), 1.0, all)
                            .unwrap()
                            .normal,
                    );
                    for heading in
                        [V::axis(0), -V::axis(0), flat(1.0, 0.0, 1.0), flat(1.0, 1.0, 0.0)]
                    {
                        let hit = world.cast_shape_onward(
                            mover.at(&pose),
                            way(heading),
                            2.5 * scale,
                            all,
                        );
                        assert!(hit.is_none(), "{name} at {x}, {depth}: {hit:?}");
                    }
                    let into = world.cast_shape_onward(
                        mover.at(&pose),
                        way(flat(1.0, -0.1, 0.0)),
                        1.0,
                        all,
                    );
                    assert_eq!(into.unwrap().distance, 0.0);
                }
            }
        }
    }
}

#[test]
fn a_floor_has_one_normal_in_2d() {
    check_floors(floors_2d());
}

#[test]
fn a_floor_has_one_normal_in_3d() {
    check_floors(floors_3d());
}

#[test]
fn a_wall_on_a_floor_keeps_its_own_normal() {
    let cells = Vec::from_iter((-6..3).map(|x| ivec2(x, -1)).chain([ivec2(2, 0), ivec2(2, 1)]));
    for (name, parts) in floors::<Vec2>(&cells) {
        let world = world_of(&Pose::default(), &parts);
        let all = &QueryFilter::default();
        let block = Shape::cuboid(Vec2::splat(0.25)).unwrap();
        let resting = Pose::from(vec2(-4.0, 0.25));
        let hit = world.cast_shape_onward(block.at(&resting), Dir2::X, 9.0, all).unwrap();
        assert!(
            (hit.distance - 5.75).abs() < 1e-4 && hit.normal.abs_diff_eq(Vec2::NEG_X, 1e-4),
            "{name} {hit:?}"
        );

        let pressed = Pose::from(vec2(1.85, 0.24));
        let deepest = world.shape_contacts(block.at(&pressed), all)[0].contact;
        assert!(
            (deepest.depth - 0.1).abs() < 1e-4 && deepest.normal.abs_diff_eq(Vec2::X, 1e-4),
            "{name} {deepest:?}"
        );
        let seam_in_wall =
            world.cast_ray(vec2(1.0, 3.0), Dir2::from_xy(1.0, -2.0).unwrap(), 9.0, all);
        assert!(seam_in_wall.unwrap().normal.abs_diff_eq(Vec2::NEG_X, 1e-4), "{name}");
    }
}

#[test]
fn a_cast_along_a_floor_meets_a_ramp_by_its_slope() {
    let ground =
        Shape::polyline([vec2(-9.0, 0.0), vec2(-2.0, 0.0), Vec2::ZERO, vec2(4.0, 3.0)]).unwrap();
    let block = Shape::cuboid(Vec2::ONE).unwrap();
    let hit = block
        .at(&vec2(-5.0, 1.0).into())
        .cast_shape_onward(Dir2::X, 9.0, ground.at(&default()))
        .unwrap();
    assert!(
        (hit.distance - 4.0).abs() < 1e-4 && hit.normal.abs_diff_eq(vec2(-0.6, 0.8), 1e-3),
        "{hit:?}"
    );
    assert_eq!(hit.part, 2);
}

#[test]
fn a_swept_hit_on_a_seam_has_the_floors_normal() {
    let mut world = world_of(&Pose::default(), &floors_2d()[0].1);
    world
        .insert(0, Body::new(Shape::cuboid(Vec2::splat(0.25)).unwrap(), vec2(-2.25, 1.25)).swept());
    world.step();
    world.set_pose(0, vec2(-0.23, 0.24));
    assert_eq!(world.step().started().len(), 2);
    for tile in world.colliding_with(0) {
        assert!(world.contact(tile, 0).unwrap().normal.abs_diff_eq(Vec2::Y, 1e-4));
    }
}

#[test]
fn balls_in_a_heap_make_no_surface() {
    let mut world = CollisionWorld::new();
    for (key, position) in [vec2(0.0, 0.0), vec2(1.5, 0.0), vec2(0.5, 0.0)].into_iter().enumerate()
    {
        world.insert(key, Body::new(Shape::hypersphere(1.0).unwrap(), position));
    }
    world.step();
    let contact = world.contact(0, 1).unwrap();
    assert_eq!((contact.normal, contact.depth), (Vec2::X, 0.5));
}

fn touch_is_one_thing<V: Vector>() {
    run_trials(4_000, |rng| {
        let Trial { a, mut b, direction, .. } = Trial::<V>::random(rng, true);
        if rng.u32(..8) == 0 {
            b.shape = Shape::half_space(direction);
        } else if rng.u32(..8) == 0 {
            b.shape = Shape::compound([(V::ZERO, b.shape), (V::axis(0), Kind::Ball(0.1).shape())])
                .unwrap();
        }
        // To within a few roundings of touching.
        if let Some(closest) = a.placed().closest_points(b.placed()) {
            b.pose = b
                .pose
                .shifted(closest.normal * (closest.distance * between(rng, -1.0, -0.999_998)));
        }
        let at_once = a
            .placed()
            .cast_shape(direction, 1.0, b.placed())
            .is_some_and(|hit| hit.distance == 0.0);
        (at_once == a.placed().overlaps(b.placed()))
            .then_some(())
            .ok_or(format!("{at_once} for {a:?} and {b:?}"))
    });
}

#[test]
fn a_cast_stops_at_once_exactly_when_the_shapes_overlap() {
    touch_is_one_thing::<Vec2>();
    touch_is_one_thing::<Vec3>();
}

#[test]
fn a_cast_that_ends_in_an_exact_touch_hits() {
    for frame in frames::<Vec3>() {
        let way = Unit::new(frame.axes()[0]).unwrap();
        for shape in [Shape::hypersphere(0.5).unwrap(), Shape::cuboid(Vec3::splat(0.5)).unwrap()] {
            let [start, end] =
                [0.0, 3.0].map(|x| Pose::new(*frame.axes(), frame.transform_vector(Vec3::X * x)));
            assert!(
                shape
                    .at(&start)
                    .cast_shape(way, 2.0 * frame.axes()[0].length(), shape.at(&end))
                    .is_some()
            );
            assert!(
                shape
                    .at(&start)
                    .cast_shape(way, 1.999 * frame.axes()[0].length(), shape.at(&end))
                    .is_none()
            );
        }
    }
}
