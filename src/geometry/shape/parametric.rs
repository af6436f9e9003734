//! Shapes from parametric curves and surfaces, sampled more finely where they bend.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::convex::UncommonCore;
use super::kind::Shape;
use super::polygon::follows_hull;
use crate::geometry::error::{check_point, check_points};
use crate::geometry::query::nearest_on_segment;
use crate::geometry::support::{SampledCurve, hull_indices};
use crate::geometry::tolerance::{FINEST, MAX_SAMPLES, TOUCH};
use crate::geometry::{Aabb, ConvexOutline, ParametricCurve, Pose, ShapeError, Vector};

/// Sampling starts from even spans, and can miss a feature narrower than a quarter of one.
const CURVE_SPANS: usize = 120;
const SURFACE_SPANS: usize = 24;

impl Shape<Vec2> {
    /// The inside of a closed curve.
    ///
    /// A convex curve keeps its closure and is searched by dichotomy. A concave one is sampled to
    /// its tolerance and split into convex pieces.
    pub fn parametric(curve: ParametricCurve<Vec2>) -> Result<Self, ShapeError> {
        let coarse = even_knots(CURVE_SPANS);
        let allowed = allowed_error(coarse.iter().map(|&t| curve.point(t)), curve.tolerance)?;
        let mut knots =
            refine(&coarse, MAX_SAMPLES, |span| strays(span, allowed, |t| curve.point(t)))?;
        // Rounding can leave a steep curve, such as a superellipse, a little open.
        let opening = check_point(curve.end())?.distance(curve.point(0.0));
        if opening > (allowed / curve.tolerance * 0.05).max(allowed) {
            return Err(ShapeError::NotClosed(opening));
        }
        knots.pop();
        let samples: Vec<Vec2> = knots.iter().map(|&t| curve.point(t)).collect();
        let hull = hull_indices(&samples);
        if !follows_hull(&samples, &hull, allowed / 4.0) {
            return Self::polygon(samples);
        }
        let bracket = |&i: &usize| {
            let before = if i == 0 { knots[knots.len() - 1] - 1.0 } else { knots[i - 1] };
            [before, knots[i], knots.get(i + 1).copied().unwrap_or(1.0)]
        };
        let brackets = hull.iter().map(bracket).collect();
        let outline = ConvexOutline::from_hull(hull.iter().map(|&i| samples[i]).collect());
        let reach = samples.iter().map(|point| point.length()).fold(0.0, f32::max) + allowed;
        Ok(Self::uncommon(
            UncommonCore::Curve(Arc::new(SampledCurve { curve, outline, brackets })),
            reach,
        ))
    }
}

impl Shape<Vec3> {
    /// The inside of a convex surface S(u, v), with `u` and `v` from 0 to 1, to within `tolerance`
    /// times its size. A surface with a dent or a hole is an error.
    pub fn parametric_surface(
        surface: impl Fn(f32, f32) -> Vec3,
        tolerance: f32,
    ) -> Result<Self, ShapeError> {
        let coarse = even_knots(SURFACE_SPANS);
        let allowed = allowed_error(grid(&coarse, &coarse).map(|(u, v)| surface(u, v)), tolerance)?;
        let any_strays = |span, others: &[f32], point: &dyn Fn(f32, f32) -> Vec3| {
            let stray = |&other: &f32| strays(span, allowed / 2.0, |t| point(t, other));
            others.iter().map(stray).find(|result| *result != Ok(false)).unwrap_or(Ok(false))
        };
        let us = refine(&coarse, MAX_SAMPLES / coarse.len(), |span| {
            any_strays(span, &coarse, &surface)
        })?;
        let vs = refine(&coarse, MAX_SAMPLES / us.len(), |span| {
            any_strays(span, &us, &|v, u| surface(u, v))
        })?;
        let hull = Self::convex_hull(grid(&us, &vs).map(|(u, v)| surface(u, v)))?;

        let origin = Pose::default();
        let buried = |&(u, v): &(f32, f32)| {
            let contact = hull.at(&origin).contact(Self::POINT.at(&surface(u, v).into()));
            contact.is_some_and(|contact| contact.depth > allowed)
        };
        match grid(&coarse, &coarse).find(buried) {
            Some((u, v)) => Err(ShapeError::NotConvex { u, v }),
            None => Ok(hull),
        }
    }
}

fn even_knots(spans: usize) -> Vec<f32> {
    (0..=spans).map(|i| i as f32 / spans as f32).collect()
}

fn grid(us: &[f32], vs: &[f32]) -> impl Iterator<Item = (f32, f32)> {
    us.iter().flat_map(move |&u| vs.iter().map(move |&v| (u, v)))
}

/// `tolerance` times the size of the box round `points`, but no less than their rounding.
fn allowed_error<V: Vector>(
    points: impl Iterator<Item = V>,
    tolerance: f32,
) -> Result<f32, ShapeError> {
    if !(FINEST..=1.0).contains(&tolerance) {
        return Err(ShapeError::BadTolerance(tolerance));
    }
    let bounds: Aabb<V> = check_points(points, 1)?.into_iter().collect();
    let size = (0..V::DIM).map(|i| bounds.size()[i]).fold(0.0, f32::max);
    Ok((tolerance * size).max(TOUCH * bounds.reach()))
}

/// Whether the curve may be more than `allowed` from its chord over a span.
fn strays<V: Vector>(
    [from, to]: [f32; 2],
    allowed: f32,
    point: impl Fn(f32) -> V,
) -> Result<bool, ShapeError> {
    let chord = [check_point(point(from))?, check_point(point(to))?];
    for share in [0.5, 0.25, 0.75] {
        let probe = check_point(point(from + (to - from) * share))?;
        // A corner between two probes sticks out a third farther than either of them.
        if (nearest_on_segment(chord, probe) - probe).length() > allowed * 0.7 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Halves each span between `knots` for as long as it `strays`.
fn refine(
    knots: &[f32],
    most: usize,
    strays: impl Fn([f32; 2]) -> Result<bool, ShapeError>,
) -> Result<Vec<f32>, ShapeError> {
    let mut done = Vec::new();
    let mut pending = knots.iter().rev().copied().collect::<Vec<_>>();
    while let Some(from) = pending.pop() {
        while let Some(&to) = pending.last()
            && to - from > f32::EPSILON
            && strays([from, to])?
        {
            pending.push(from.midpoint(to));
        }
        done.push(from);
        if done.len() > most {
            return Err(ShapeError::TooDetailed);
        }
    }
    Ok(done)
}
