//! Shadows on an axis: dichotomy against the linear scan, and the closed forms against formulas.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_overlap::geometry::*;

use crate::oracle::{between, direction, run_trials};

fn close(a: Shadow, b: Shadow, tolerance: f32) -> Result<(), String> {
    ((a.min - b.min).abs().max((a.max - b.max).abs()) <= tolerance)
        .then_some(())
        .ok_or_else(|| format!("{a:?} is not {b:?}"))
}

#[test]
fn points_spheres_and_boxes_project_in_any_dimension() {
    let axis = Unit::new(VecN([2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])).unwrap();
    assert_eq!([VecN::splat(3.0)].project(axis), Shadow::point(3.0));
    assert_eq!(
        Hypersphere { center: VecN::splat(3.0), radius: 2.0 }.project(axis),
        Shadow { min: 1.0, max: 5.0 }
    );
    let diagonal = Unit::new(Vec4::new(1.0, -1.0, 1.0, -1.0)).unwrap();
    assert_eq!(
        Aabb { min: Vec4::ZERO, max: Vec4::ONE }.project(diagonal),
        Shadow { min: -1.0, max: 1.0 }
    );
    assert_eq!([Vec3::ZERO, Vec3::NAN, Vec3::INFINITY].map(Unit::new), [None; 3]);
}

#[test]
fn the_box_of_overlap_tells_touching_from_apart() {
    let square = Aabb { min: Vec2::ZERO, max: Vec2::splat(2.0) };
    let overlap = |x, y| {
        square.intersection(&square.shifted(Vec2::new(x, y))).map(|overlap| overlap.measure())
    };
    assert_eq!(
        [overlap(1.0, 0.5), overlap(2.0, 0.0), overlap(2.1, 0.0)],
        [Some(1.5), Some(0.0), None]
    );
    let cube = Aabb::around(Vec3::ZERO, Vec3::ONE);
    assert_eq!(
        cube.intersection(&cube.shifted(Vec3::ONE)),
        Some(Aabb { min: Vec3::ZERO, max: Vec3::ONE })
    );
}

#[test]
fn polygon_dichotomy_equals_the_linear_scan() {
    run_trials(1_000, |rng| {
        // Snapping to a grid makes repeats, straight runs and edges square to the axes.
        let (count, grid) =
            ([1, 2, 3, 8, 70, 1_000][rng.usize(..6)], [1.0, 8.0, 1e6][rng.usize(..3)]);
        let (radii, winding) = (
            Vec2::new(between(rng, 0.0, 9.0), between(rng, 0.0, 9.0)),
            [TAU, -TAU][rng.usize(..2)],
        );
        let corner =
            |i| (Vec2::from_angle(winding * i as f32 / count as f32) * radii * grid).round() / grid;
        let points: Vec<Vec2> = (0..count).map(corner).collect();
        let outline = ConvexOutline::new(points.clone()).unwrap();
        let corners = outline.vertices();
        let edges = corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .take(8)
            .filter_map(|(&a, &b)| Unit::new((a - b).perp()));
        for axis in edges.chain([Dir2::X.into(), Dir2::Y.into(), direction(rng)]) {
            let mut steps = 0;
            let [min, max] =
                [-*axis, *axis].map(|way| corners[outline.search(way, |_| steps += 1)].dot(*axis));
            close(Shadow { min, max }, points.project(axis), 4e-6)?;
            close(outline.project(axis), points.project(axis), 4e-6)?;
            assert!(steps <= 2 * (corners.len().ilog2() + 1));
        }
        Ok(())
    });
}

#[test]
fn curve_dichotomy_and_sampling_meet_the_ellipse_formula() {
    run_trials(500, |rng| {
        let (radii, phase, axis) = (
            Vec2::new(between(rng, 0.1, 5.0), between(rng, 0.1, 5.0)),
            rng.f32(),
            direction::<Vec2>(rng),
        );
        let speed = [TAU, -TAU][rng.usize(..2)];
        let ellipse = ParametricCurve::new(move |t| Vec2::from_angle(speed * (t + phase)) * radii);
        let with_slope = ellipse
            .clone()
            .with_derivative(move |t| Vec2::from_angle(speed * (t + phase)).perp() * radii * speed);
        let truth = Shadow::point(0.0).grown((radii * *axis).length());
        close(ellipse.project_by_sampling(axis, 2_000), truth, 2e-5)?;
        close(ellipse.project_by_dichotomy(axis, 12), truth, 1e-5)?;
        close(ellipse.project_by_dichotomy(axis, u32::MAX), truth, 1e-5)?;
        close(with_slope.project_by_dichotomy(axis, 12), truth, 1e-5)?;
        close(Shape::parametric(ellipse).unwrap().at(&Pose::default()).project(axis), truth, 1e-4)
    });
}

#[test]
fn curve_dichotomy_is_not_fooled_by_a_long_flat_side() {
    // The base of this dome takes up nine tenths of the period.
    let dome = ParametricCurve::new(|t| {
        if t < 0.9 { Vec2::X * (t / 0.45 - 1.0) } else { Vec2::from_angle((t - 0.9) * 5.0 * TAU) }
    });
    close(dome.project_by_dichotomy(Dir2::Y.into(), 16), Shadow { min: 0.0, max: 1.0 }, 1e-5)
        .unwrap();
}

#[test]
fn a_derivative_picks_the_side_to_look_on() {
    let circle = ParametricCurve::new(|t| Vec2::from_angle(t * TAU));
    let misled = circle.clone().with_derivative(|t| -Vec2::from_angle(t * TAU).perp());
    assert!(circle.search(Vec2::Y, 12, drop).y > 0.9999);
    assert!(misled.search(Vec2::Y, 12, drop).y < 0.9);
}
