//! Constructors: true shapes, clear errors, and saving.

use std::f32::consts::{PI, TAU};

use bevy::math::bounding::{Bounded2d, Bounded3d};
use bevy::prelude::*;
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::oracle::{between, direction, in_cube, run_trials};

fn star(t: f32) -> Vec2 {
    Vec2::from_angle(t * TAU) * (1.0 + 0.5 * (5.0 * t * TAU).cos())
}

fn heart(t: f32) -> Vec2 {
    let t = t * TAU;
    vec2(
        16.0 * t.sin().powi(3),
        13.0 * t.cos() - 5.0 * (2.0 * t).cos() - 2.0 * (3.0 * t).cos() - (4.0 * t).cos(),
    ) / 12.0
}

fn superellipse(t: f32) -> Vec2 {
    Vec2::from_angle(t * TAU).map(|x| x.abs().powf(0.4).copysign(x))
}

/// Compares a shape with the crossing count of `outline`, at points more than `margin` from it.
fn assert_fills(shape: &Shape<Vec2>, outline: &[Vec2], margin: f32, rng: &mut Rng) {
    let edges = || outline.iter().zip(outline.iter().cycle().skip(1));
    for _ in 0..200 {
        let point = outline[rng.usize(..outline.len())]
            + in_cube::<Vec2>(rng, 1.0) * [4.0 * margin, 1.0][rng.usize(..2)];
        if edges()
            .all(|(&a, &b)| Segment2d::new(a, b).closest_point(point).distance(point) > margin)
        {
            let crosses = |(a, b): &(&Vec2, &Vec2)| {
                (a.y > point.y) != (b.y > point.y)
                    && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
            };
            assert_eq!(
                shape.at(&Pose::default()).contains_point(point),
                edges().filter(crosses).count() % 2 == 1,
                "at {point}"
            );
        }
    }
}

#[test]
fn curves_collide_as_their_true_shape() {
    for (curve, convex) in [(star as fn(f32) -> Vec2, false), (heart, false), (superellipse, true)]
    {
        let shape = Shape::parametric(ParametricCurve::new(curve)).unwrap();
        assert_eq!(shape.piece_count() == 1, convex);
        let outline: Vec<Vec2> = (0..8_000).map(|i| curve(i as f32 / 8_000.0)).collect();
        assert_fills(&shape, &outline, 3.5e-4, &mut Rng::with_seed(1));
    }
    let rough = Shape::parametric(ParametricCurve::new(star).with_tolerance(0.01)).unwrap();
    assert!(
        rough.piece_count() < Shape::parametric(ParametricCurve::new(star)).unwrap().piece_count()
    );
}

#[test]
fn concave_polygons_collide_as_their_true_shape() {
    run_trials(100, |rng| {
        let (count, winding) = (rng.u32(4..40), [TAU, -TAU][rng.usize(..2)]);
        let corner =
            |i| Vec2::from_angle(winding * i as f32 / count as f32) * between(rng, 0.2, 2.0);
        let outline: Vec<Vec2> = (0..count).map(corner).collect();
        assert_fills(&Shape::polygon(outline.clone()).unwrap(), &outline, 1e-4, rng);
        Ok(())
    });
    let ell = [[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [1, 1], [1, 2], [0, 2], [0, 0]]
        .map(|p| IVec2::from(p).as_vec2());
    assert!(Shape::polygon(ell).unwrap().piece_count() <= 3);
}

#[test]
fn primitives_have_the_bounds_that_bevy_gives_them() {
    fn flat(primitive: impl ToShape<Vector = Vec2> + Bounded2d) {
        let turn = Isometry2d::new(Vec2::ONE, Rot2::radians(0.7));
        let (ours, theirs) =
            (primitive.to_shape().unwrap().at(&turn.into()).bounds(), primitive.aabb_2d(turn));
        assert!(
            ours.min.abs_diff_eq(theirs.min, 1e-4) && ours.max.abs_diff_eq(theirs.max, 1e-4),
            "{ours:?} {theirs:?}"
        );
    }
    fn solid(primitive: impl ToShape<Vector = Vec3> + Bounded3d) {
        let turn = Isometry3d::new(Vec3::ONE, Quat::from_euler(EulerRot::XYZ, 0.3, 0.9, 2.0));
        let (shape, pose, theirs) =
            (primitive.to_shape().unwrap(), turn.into(), primitive.aabb_3d(turn));
        for (i, axis) in Dir3::AXES.into_iter().enumerate() {
            let ours = shape.at(&pose).project(axis);
            assert!(
                (ours.min - theirs.min[i]).abs() + (ours.max - theirs.max[i]).abs() < 1e-4,
                "{ours:?} {theirs:?}"
            );
        }
    }
    flat(Ellipse::new(1.0, 3.0));
    flat(RegularPolygon::new(2.0, 7));
    flat(Rhombus::new(1.0, 3.0));
    flat(Capsule2d::new(0.5, 3.0));
    flat(CircularSector::new(2.0, 0.9));
    flat(CircularSegment::new(2.0, 2.2));
    solid(Cone::new(1.0, 3.0));
    solid(ConicalFrustum { radius_top: 2.0, radius_bottom: 0.5, height: 1.0 });
    solid(Triangle3d::default());
    solid(Extrusion::new(Ellipse::new(1.0, 2.0), 3.0));
    solid(Extrusion::new(RegularPolygon::new(1.0, 5), 3.0));
}

#[test]
fn a_wide_sector_keeps_its_notch_even_when_extruded() {
    let sector = Extrusion::new(CircularSector::new(1.0, 0.75 * PI), 2.0).to_shape().unwrap();
    let holds = |x, y| sector.at(&Pose::default()).contains_point(vec3(x, y, 0.9));
    assert_eq!(
        [holds(0.0, 0.9), holds(0.6, -0.5), holds(0.0, -0.3), holds(0.8, 0.8)],
        [true, true, false, false]
    );
}

#[test]
fn a_parametric_surface_is_within_tolerance_and_must_be_convex() {
    let radii = vec3(1.0, 2.0, 0.5);
    let ring = |u: f32, across: Vec2| {
        vec3(across.x * (u * TAU).cos(), across.y, across.x * (u * TAU).sin())
    };
    let egg =
        Shape::parametric_surface(|u, v| ring(u, Vec2::from_angle((v - 0.5) * PI)) * radii, 1e-3)
            .unwrap();
    for axis in (0..500).map(|seed| direction::<Vec3>(&mut Rng::with_seed(seed))) {
        assert!(
            (egg.at(&Pose::default()).project(axis).max - (radii * *axis).length()).abs() < 4e-3
        );
    }
    let torus =
        Collider3d::parametric_surface(|u, v| ring(u, Vec2::X * 2.0 + Vec2::from_angle(v * TAU)));
    assert!(matches!(torus, Err(ShapeError::NotConvex { .. })));
}

#[test]
fn meshes_become_hulls_and_surfaces() {
    let mesh = Mesh::from(Torus::new(1.0, 2.0));
    let down = |collider: Collider3d, x| {
        collider
            .shape()
            .unwrap()
            .at(&Pose::default())
            .cast_ray(vec3(x, 3.0, 0.0), Dir3::NEG_Y, 9.0)
            .map(|hit| hit.distance)
    };
    assert!(
        (down(Collider3d::convex_hull_from_mesh(&mesh).unwrap(), 0.0).unwrap() - 2.5).abs() < 1e-4
    );
    assert!((down(Collider3d::trimesh_from_mesh(&mesh).unwrap(), 1.5).unwrap() - 2.5).abs() < 1e-4);
    assert_eq!(down(Collider3d::trimesh_from_mesh(&mesh).unwrap(), 0.0), None);
    assert!(
        Collider3d::trimesh_from_mesh(&Mesh::from(Segment3d::default()))
            .unwrap_err()
            .to_string()
            .contains("no triangles")
    );
}

#[test]
fn no_ray_slips_between_triangles() {
    let mesh = Sphere::new(1.0).mesh().ico(2).unwrap();
    let (globe, origin) = (Collider3d::trimesh_from_mesh(&mesh).unwrap(), Pose::default());
    for [a, b, _] in mesh.triangles().unwrap().map(|triangle| triangle.vertices) {
        for target in [a, a.midpoint(b)] {
            assert!(
                globe
                    .shape()
                    .unwrap()
                    .at(&origin)
                    .cast_ray(Vec3::ZERO, Dir3::new(target).unwrap(), 2.0)
                    .is_some()
            );
        }
    }
}

#[test]
fn bad_input_names_its_cause() {
    let bow_tie = [Vec2::ZERO, Vec2::ONE, Vec2::X, Vec2::Y];
    let curve = |curve: fn(f32) -> Vec2| Shape::parametric(ParametricCurve::new(curve));
    for (result, cause) in [
        (Shape::hypersphere(-1.0), "radius is -1"),
        (Shape::cuboid(vec2(1.0, f32::NAN)), "half extent is NaN"),
        (Shape::convex_hull([]), "0 points"),
        (Shape::polyline([Vec2::ZERO, Vec2::INFINITY]), "coordinate inf"),
        (Shape::trimesh(bow_tie, [[0, 1, 4]]), "vertex 4"),
        (Shape::compound([(Vec2::ZERO, Shape::half_space(Dir2::Y))]), "half-space"),
        (Shape::compound([(Vec2::NAN, Shape::hypersphere(1.0).unwrap())]), "pose"),
        (Shape::custom(|_| Vec2::NAN), "NaN"),
        (RegularPolygon { sides: u32::MAX, ..default() }.to_shape(), "more than"),
        (curve(Vec2::from_angle), "period must be 1"),
        (curve(|t| Vec2::splat((t - 0.5).sqrt())), "NaN"),
        (Shape::parametric(ParametricCurve::new(star).with_tolerance(0.0)), "tolerance is 0"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn saved_colliders_come_back_the_same() {
    fn round_trip<V: Dimension>(collider: Collider<V>) {
        let loaded: Collider<V> =
            serde_json::from_str(&serde_json::to_string(&collider).unwrap()).unwrap();
        let turned = Pose::new(crate::oracle::rotation::<V>(&mut Rng::with_seed(3)), V::ZERO);
        for point in (0..50).map(|seed| in_cube::<V>(&mut Rng::with_seed(seed), 2.0)) {
            let nearest =
                |it: &Collider<V>| it.shape().unwrap().at(&it.pose(turned)).project_point(point);
            assert!(
                ((nearest(&collider) - point).length() - (nearest(&loaded) - point).length()).abs()
                    < 5e-4,
                "{collider:?}"
            );
        }
    }
    round_trip(Collider2d::parametric(star).unwrap());
    round_trip(Collider2d::parametric(superellipse).unwrap());
    round_trip(Collider2d::from(CircularSector::new(1.0, 2.5)));
    round_trip(Collider2d::half_space(Dir2::NORTH_EAST));
    round_trip(Collider3d::aabb(vec3(1.0, 0.2, 0.5)));
    round_trip(Collider3d::from(Extrusion::new(Ellipse::new(1.0, 0.5), 1.0)));
    round_trip(
        Collider3d::compound([
            (Vec3::X, Cone::default().into()),
            (Vec3::Y, Capsule3d::default().into()),
        ])
        .unwrap()
        .rounded(0.1),
    );
    round_trip(Collider4d::hypersphere(1.0));

    let load = |text| serde_json::from_str::<Collider3d>(text).unwrap_err().to_string();
    assert!(load(r#"{"shape":{"hypersphere":{"radius":-2}}}"#).contains("radius is -2"));
    assert!(load(r#"{"shape":{"cuboid":{"half_extents":[1,1]}}}"#).contains("not 3-dimensional"));
    assert!(serde_json::to_string(&Collider2d::custom(|way: Unit<Vec2>| *way).unwrap()).is_err());
}

/// Users keep these in their own files, so the text here must never change.
#[test]
fn every_stored_form_of_a_collider_opens() {
    let ball = r#"{"hypersphere":{"radius":1}}"#;
    let arc = r#"{"arc":{"end":[1,0],"with_center":true}}"#;
    let raised = "[[1,0,0],[0,1,0],[0,0,1],[0,3,0]]";
    for (shape, top) in [
        (ball.into(), 1.0),
        (r#"{"cuboid":{"half_extents":[1,2,3]}}"#.into(), 2.0),
        (r#"{"ellipsoid":{"radii":[1,2,3]}}"#.into(), 2.0),
        (r#"{"hull":{"points":[[0,0,0],[1,5,0]]}}"#.into(), 5.0),
        (r#"{"frustum":{"half_height":2,"bottom_radius":1,"top_radius":0}}"#.into(), 2.0),
        (r#"{"half_space":{"normal":[0,1,0]}}"#.into(), 0.0),
        (format!(r#"{{"prism":{{"base":{arc},"half_depth":4}}}}"#), 1.0),
        (format!(r#"{{"rounded":{{"shape":{ball},"radius":0.5}}}}"#), 1.5),
        (
            format!(
                r#"{{"compound":{{"parts":[{{"shape":{ball}}},{{"pose":{raised},"shape":{ball}}}]}}}}"#
            ),
            4.0,
        ),
    ] {
        let text = format!(r#"{{"shape":{shape},"upright":false}}"#);
        let collider: Collider3d = serde_json::from_str(&text).unwrap();
        assert_eq!(
            collider.shape().unwrap().at(&Pose::default()).project(Dir3::Y).max,
            top,
            "{text}"
        );
    }
}

#[test]
fn a_gap_too_small_to_square_still_has_a_unit_normal() {
    let (tiny, origin) = (Vec2::splat(1e-24), Pose::default());
    let (ball, capsule) =
        (Shape::hypersphere(1e-24).unwrap(), Shape::capsule(tiny, tiny, 1e-24).unwrap());
    let contact = ball.at(&origin).contact(capsule.at(&origin)).unwrap();
    assert!(contact.normal.is_normalized() && contact.point.is_finite(), "{contact:?}");
}
