//! Shapes of many parts: which part an answer names, and outlines of any kind.

use bevy::prelude::*;
use bevy_overlap::prelude::*;
use bevy_overlap::world::{Body, CollisionWorld, QueryFilter};

use crate::oracle::{in_cube, run_trials};

/// Squares across x at 3, 1 and 2, each of two triangles.
fn three_walls() -> Shape<Vec3> {
    let square =
        |x: f32| [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[y, z]| vec3(x, y, z));
    let triangles = [0, 4, 8].into_iter().flat_map(|i| [[i, i + 1, i + 2], [i, i + 2, i + 3]]);
    Shape::trimesh([3.0, 1.0, 2.0].into_iter().flat_map(square), triangles).unwrap()
}

#[test]
fn every_answer_names_its_part() {
    let walls = three_walls();
    let ball = Shape::hypersphere(0.1).unwrap();
    let origin = Pose::default();
    let mesh = walls.at(&origin);
    let start = Pose::from(vec3(0.0, -0.5, 0.5));
    assert_eq!(mesh.cast_ray(vec3(0.0, 0.5, -0.5), Dir3::X, 9.0).unwrap().part, 2);
    assert_eq!(ball.at(&start).cast_shape(Dir3::X, 9.0, mesh).unwrap().part, 3);
    assert_eq!(ball.cast_along(&Trajectory::straight(start, Vec3::X * 9.0), mesh).unwrap().part, 3);
    let closest = mesh.closest_points(ball.at(&start.shifted(Vec3::X * 2.7))).unwrap();
    assert_eq!((closest.part_a, closest.part_b), (1, 0));
    let contact = ball.at(&start.shifted(Vec3::X * 2.05)).contact(mesh).unwrap();
    assert_eq!((contact.part_a, contact.part_b, contact.flipped().part_a), (0, 5, 5));

    let nested = Shape::compound([
        (Vec3::Y * 9.0, ball.clone()),
        (Vec3::X, walls),
        (Vec3::Z * 9.0, ball.clone()),
    ])
    .unwrap();
    assert_eq!(nested.piece_count(), 8);
    let mut world = CollisionWorld::new();
    world.insert((), Body::new(nested, origin));
    let all = &QueryFilter::default();
    assert_eq!(
        world.cast_ray(Vec3::ZERO, Dir3::X, 9.0, all).map(|it| (it.part, it.distance)),
        Some((1, 2.0))
    );
    assert_eq!(world.project_point(Vec3::Z * 8.0, all).unwrap().part, 2);
    assert_eq!(world.move_and_slide(ball.at(&origin), Vec3::Z * 20.0, 1.0, all).touches[0].part, 2);
}

#[test]
fn a_ray_gives_every_crossing_once() {
    let distances = |hits: Vec<bevy_overlap::geometry::Hit<_>>| {
        Vec::from_iter(hits.iter().map(|hit| hit.distance))
    };
    for y in [0.3, 0.0] {
        assert_eq!(
            distances(three_walls().at(&default()).ray_hits(Vec3::Y * y, Dir3::X, 9.0)),
            [1.0, 2.0, 3.0]
        );
    }
    assert_eq!(
        distances(three_walls().at(&default()).ray_hits(Vec3::ZERO, Dir3::X, 2.5)),
        [1.0, 2.0]
    );
    let comb = Shape::voxels(Vec3::ONE, [1, 2, 3, 6, 7].map(|x| IVec3::X * x)).unwrap();
    assert_eq!(
        distances(comb.at(&default()).ray_hits(vec3(0.0, 0.5, 0.5), Dir3::X, 9.0)),
        [1.0, 6.0]
    );
    assert_eq!(
        distances(comb.at(&default()).ray_hits(vec3(2.5, 0.5, 0.5), Dir3::X, 9.0)),
        [0.0, 3.5]
    );
}

fn winding(outline: &[Vec2], point: Vec2) -> i32 {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    (edges.map(|(&a, &b)| (a - point).angle_to(b - point)).sum::<f32>() / std::f32::consts::TAU)
        .round() as i32
}

fn area(shape: &Shape<Vec2>) -> f32 {
    let mut area = 0.0;
    shape.at(&default()).for_each_piece(|piece| {
        let corners = piece.shape.vertices().unwrap();
        area += corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .map(|(a, b)| a.perp_dot(*b) / 2.0)
            .sum::<f32>()
            .abs();
    });
    area
}

#[test]
fn an_outline_may_touch_itself() {
    let polygon =
        |corners: &[[i32; 2]]| Shape::polygon(corners.iter().map(|&it| IVec2::from(it).as_vec2()));
    assert_eq!(area(&polygon(&[[0, 0], [4, 0], [4, 2], [2, 0], [0, 2]]).unwrap()), 4.0);
    let pixels_at_a_corner = [[0, 0], [1, 0], [1, 1], [2, 1], [2, 2], [1, 2], [1, 1], [0, 1]];
    assert_eq!(area(&polygon(&pixels_at_a_corner).unwrap()), 2.0);
    let slit = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 1], [1, 1], [1, 2], [2, 2], [2, 1], [0, 1]];
    assert_eq!(area(&polygon(&slit).unwrap()), 8.0);
    assert_eq!(
        polygon(&[[0, 0], [1, 0], [1, 1], [1, 0], [2, -1], [1, 0]]).unwrap_err(),
        ShapeError::NoArea
    );
}

#[test]
fn scribbles_and_holes_match_the_winding_number() {
    run_trials(100, |rng| {
        let on_grid = rng.bool();
        let mut scribble = |count, half| {
            let corner = |_| {
                Some(in_cube::<Vec2>(rng, half)).map(|it| if on_grid { it.round() } else { it })
            };
            Vec::from_iter((0..count).filter_map(corner))
        };
        let [outline, hole] = [scribble(12, 5.0), scribble(5, 3.0)];
        let whole = Shape::polygon(outline.clone()).unwrap();
        let holed = Shape::polygon_with_holes(outline.clone(), [hole.clone()]).unwrap();
        for point in (0..100).map(|_| in_cube::<Vec2>(rng, 5.0)) {
            let is_inside = winding(&outline, point) != 0;
            assert_eq!(whole.at(&default()).contains_point(point), is_inside);
            assert_eq!(
                holed.at(&default()).contains_point(point),
                is_inside && winding(&hole, point) == 0
            );
        }
        Ok(())
    });
    let rng = &mut fastrand::Rng::with_seed(1);
    assert_eq!(
        Shape::polygon((0..20_000).map(|_| in_cube(rng, 1.0))).unwrap_err(),
        ShapeError::TooTangled
    );
}

#[test]
fn an_aabb_turns_as_part_of_a_compound() {
    let turned = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let compound = Collider2d::compound([(turned, Collider2d::aabb(vec2(3.0, 1.0)))]).unwrap();
    assert!(
        compound.shape().unwrap().at(&default()).bounds().max.abs_diff_eq(vec2(1.0, 3.0), 1e-4)
    );
}

#[test]
fn rings_match_their_formulas() {
    let torus = Torus { major_radius: 2.0, minor_radius: 0.5 }.to_shape().unwrap();
    let annulus = Annulus::new(1.0, 2.0).to_shape().unwrap();
    run_trials(300, |rng| {
        let point = in_cube::<Vec3>(rng, 3.0);
        let to_torus = (vec2(point.xz().length() - 2.0, point.y).length() - 0.5).max(0.0);
        let to_annulus = ((point.xy().length() - 1.5).abs() - 0.5).max(0.0);
        assert!(
            (torus.at(&default()).project_point(point).distance(point) - to_torus).abs() < 5e-4
        );
        assert!(
            (annulus.at(&default()).project_point(point.xy()).distance(point.xy()) - to_annulus)
                .abs()
                < 5e-4
        );
        Ok(())
    });
    assert!(Annulus::new(2.0, 1.0).to_shape().is_err());
}

#[test]
fn shorthands_take_whole_lengths() {
    let flat = |it: Collider2d| it.shape().unwrap().at(&default()).bounds().size();
    let solid = |it: Collider3d| it.shape().unwrap().at(&default()).bounds().size();
    assert_eq!(flat(Collider2d::rectangle(2.0, 3.0)), vec2(2.0, 3.0));
    assert_eq!(flat(Collider2d::ellipse(2.0, 3.0)), vec2(4.0, 6.0));
    assert_eq!(flat(Collider2d::capsule_y(1.0, 3.0)), vec2(2.0, 5.0));
    assert_eq!(solid(Collider3d::cuboid(1.0, 2.0, 3.0)), vec3(1.0, 2.0, 3.0));
    assert_eq!(solid(Collider3d::cylinder(1.0, 5.0)), vec3(2.0, 5.0, 2.0));
    assert_eq!(solid(Collider3d::cone(1.0, 5.0)), vec3(2.0, 5.0, 2.0));
    assert!(Collider2d::regular_polygon(1.0, 2).shape().is_err());
}
