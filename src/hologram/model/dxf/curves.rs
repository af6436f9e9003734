//! The curves of a DXF drawing, as polylines.

use std::f64::consts::TAU;

use dxf::entities::Spline;
use glam::{DVec2, DVec3, DVec4};

/// A chord turns by at most this, in radians, which keeps it within 0.01% of the radius.
const TURN: f64 = 0.028;
/// The chords for each span of a spline.
const CHORDS_IN_SPAN: usize = 24;
/// The highest degree that AutoCAD allows.
const HIGHEST_DEGREE: usize = 25;

pub(super) fn point(point: &dxf::Point) -> DVec3 {
    DVec3::new(point.x, point.y, point.z)
}

pub(super) fn vector(vector: &dxf::Vector) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

/// Anticlockwise from one angle to another, or all round if they are the same.
pub(super) fn ellipse(center: DVec3, [major, minor]: [DVec3; 2], from: f64, to: f64) -> Vec<DVec3> {
    /// Files round a whole turn to as few as six decimals.
    const WHOLE: f64 = 1e-5;
    let sweep = (to - from).rem_euclid(TAU);
    let is_whole = !(WHOLE..TAU - WHOLE).contains(&sweep);
    let at = |angle: f64| center + major * angle.cos() + minor * angle.sin();
    // In quarters, so that a circle has a vertex at each of its extremes.
    let sweep = if is_whole { TAU } else { sweep };
    let chords = ((sweep / TURN).ceil() as u32).next_multiple_of(4);
    let mut points: Vec<_> =
        (0..chords).map(|chord| at(from + sweep * f64::from(chord) / f64::from(chords))).collect();
    points.push(at(if is_whole { from } else { to }));
    points
}

/// Each corner comes with the bulge of the side that leaves it: the tangent of a quarter of its turn.
pub(super) fn bulged(corners: &[(DVec3, f64)], closed: bool) -> Vec<DVec3> {
    let ends = corners.iter().skip(1).chain(corners.first().filter(|_| closed));
    let mut points = Vec::from_iter(corners.first().map(|&(first, _)| first));
    for (&(from, bulge), &(to, _)) in corners.iter().zip(ends) {
        let sweep = 4.0 * bulge.atan();
        let chords = (sweep.abs() / TURN).ceil() as u32;
        let aside = (to - from).truncate().perp() / (2.0 * (sweep / 2.0).tan());
        let center = from.midpoint(to) + aside.extend(0.0);
        points.extend((1..chords).map(|chord| {
            let turn = DVec2::from_angle(sweep * f64::from(chord) / f64::from(chords));
            center + turn.rotate((from - center).truncate()).extend(0.0)
        }));
        points.push(to);
    }
    points
}

/// A NURBS curve, or a smooth curve through the fit points where the file gives only those.
pub(super) fn spline(spline: &Spline) -> Vec<DVec3> {
    let degree = spline.degree_of_curve as usize;
    let knots = &spline.knot_values;
    let count = spline.control_points.len();
    if degree > HIGHEST_DEGREE || count <= degree || knots.len() != count + degree + 1 {
        return through(
            &spline.fit_points.iter().map(point).collect::<Vec<_>>(),
            spline.is_closed(),
        );
    }
    let weight = |index| spline.weight_values.get(index).copied().unwrap_or(1.0);
    let controls: Vec<DVec4> =
        (0..count).map(|i| point(&spline.control_points[i]).extend(1.0) * weight(i)).collect();
    let spans = (degree..count).filter(|&span| knots[span] < knots[span + 1]);
    let samples = spans.flat_map(|span| (0..=CHORDS_IN_SPAN).map(move |chord| (span, chord)));
    let sample = |(span, chord): (usize, usize)| {
        let t =
            knots[span] + (knots[span + 1] - knots[span]) * chord as f64 / CHORDS_IN_SPAN as f64;
        // De Boor's algorithm.
        let mut blend = controls[span - degree..=span].to_vec();
        for round in 1..=degree {
            for i in (round..=degree).rev() {
                let low = knots[span - degree + i];
                let high = knots[span + 1 + i - round];
                blend[i] = blend[i - 1].lerp(blend[i], (t - low) / (high - low));
            }
        }
        blend[degree].truncate() / blend[degree].w
    };
    samples.map(sample).collect()
}

fn through(points: &[DVec3], closed: bool) -> Vec<DVec3> {
    use bevy::math::cubic_splines::{CubicCardinalSpline, CubicGenerator, CyclicCubicGenerator};

    // Bevy's splines are in `f32`, so they are drawn near the origin.
    let first = points.first().copied().unwrap_or_default();
    let spline =
        CubicCardinalSpline::new_catmull_rom(points.iter().map(|&it| (it - first).as_vec3()));
    let curve = if closed { spline.to_curve_cyclic() } else { spline.to_curve() };
    let Ok(curve) = curve else { return Vec::new() };
    curve.iter_positions(points.len() * CHORDS_IN_SPAN).map(|it| first + it.as_dvec3()).collect()
}
