//! Chooses the points that the hologram shows.
//!
//! Corners are offered first, then lines, then faces, and each is taken unless it crowds one
//! already there. So the features that say most about a shape always keep their points.

mod edges;
mod faces;
mod runs;
mod scatter;

use edges::Edges;
use faces::Faces;
use glam::{Mat3, Vec3};
use scatter::Scatter;

use super::progress::Progress;
use super::{HologramError, Model, Sample, Settings, limits};
use crate::geometry::Aabb;

/// A crease shorter than this share of the model's diagonal may be a scanner's noise.
const NOISE: f32 = 0.025;
/// A model whose longer creases add up to this many diagonals is a machined part, and is not shaded.
const CRISP: f32 = 3.0;

/// `positions` are the model's, on the plate, and `turn` is its rotation.
pub(super) fn sample(
    model: &Model,
    positions: &[Vec3],
    turn: Mat3,
    settings: &Settings,
    progress: Progress,
) -> Result<Vec<Vec3>, HologramError> {
    let (wants, spacing) = (|mode| settings.sample.contains(&mode), settings.spacing as f32);
    let (faces, mut expected) = (Faces::new(model, positions, spacing), 0.0);
    let mut expect = |more: f64| {
        expected += more;
        if expected <= limits::POINTS as f64 {
            Ok(())
        } else {
            Err(HologramError::TooManyPoints(expected))
        }
    };
    expect(if wants(Sample::Surface) { faces.area() } else { 0.0 })?;

    let mut scatter = Scatter::new(
        spacing * faces::RADIUS * if wants(Sample::Auto) { faces::WIDEST } else { 1.0 },
    );
    if wants(Sample::Vertices) {
        let vertices = edges::distinct(model, positions);
        expect(vertices.len() as f64)?;
        vertices.into_iter().for_each(|vertex| scatter.add(vertex));
    }
    let mut shading = None;
    if wants(Sample::Edges) || wants(Sample::Auto) {
        let mut found = Edges::find(model, turn, settings.crease_angle as f32);
        if wants(Sample::Edges) && found.creases.is_empty() && found.rims.is_empty() {
            found = Edges::find(model, turn, 0.0);
        }
        found.outlines.retain(|_| wants(Sample::Auto));
        let mut lines =
            [found.creases, found.rims, found.outlines].map(|lines| runs::join(&lines, positions));
        let diagonal = Aabb::from_iter(positions.iter().copied()).size().length();
        let is_long = |run: &Vec<Vec3>| runs::length(run) > NOISE * diagonal;
        let long: f32 =
            lines[0].iter().filter(|run| is_long(run)).map(|run| runs::length(run)).sum();
        if wants(Sample::Auto)
            && !wants(Sample::Surface)
            && !model.is_drawing
            && long < CRISP * diagonal
        {
            shading = Some(turn);
            expect(faces.area() / 2.0)?;
            lines[0].retain(|run| is_long(run) || wants(Sample::Edges) || !model.lines.is_empty());
        }
        expect(lines.iter().flatten().map(|run| f64::from(runs::length(run) / spacing)).sum())?;
        lines.iter().for_each(|joined| runs::dot(joined, spacing, &mut scatter));
    }
    for &point in model.points.iter().filter(|_| !wants(Sample::Vertices)) {
        expect(f64::from(scatter.offer(positions[point as usize], spacing * faces::RADIUS)))?;
    }
    if wants(Sample::Surface) || shading.is_some() {
        faces.scatter(shading, &mut scatter, progress)?;
    }
    Ok(scatter.into_points())
}
