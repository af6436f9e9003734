//! Chooses the points that the hologram shows.
//!
//! Corners are offered first, then lines, then faces, and each is taken unless it crowds one
//! already there. So the features that say most about a shape always keep their points.

mod edges;
mod scatter;

use edges::Edges;
use glam::{Mat3, Vec3};
use scatter::Scatter;

use super::progress::Progress;
use super::{HologramError, Model, Sample, Settings, limits};

/// A model whose creases are this many times as long as it is wide is a machined part.
const CRISP: f32 = 4.0;
/// Random points this many spacings apart settle at one to each square spacing.
const SURFACE_RADIUS: f32 = 0.74;
/// Each face is offered points in this many rounds, at this many to the square spacing.
const ROUNDS: u32 = 3;
const OFFERS: f64 = 1.5;
/// The darkest shading spreads its points this many times wider than the brightest.
const DARKEST: f32 = 2.0;

/// `positions` are the model's, on the plate, and `turn` is its rotation.
pub(super) fn sample(
    model: &Model,
    positions: &[Vec3],
    turn: Mat3,
    settings: &Settings,
    progress: Progress,
) -> Result<Vec<Vec3>, HologramError> {
    let (wants, spacing) = (|mode| settings.sample.contains(&mode), settings.spacing as f32);
    let corners = |triangle: &[u32; 3]| triangle.map(|i| positions[i as usize]);
    let area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).length()) / 2.0;
    let surface_points =
        model.triangles.iter().map(|triangle| area(corners(triangle))).sum::<f64>()
            / settings.spacing.powi(2);
    let mut expected = 0.0;
    let mut expect = |more: f64| {
        expected += more;
        if expected <= limits::POINTS as f64 {
            Ok(())
        } else {
            Err(HologramError::TooManyPoints(expected))
        }
    };
    expect(if wants(Sample::Surface) { surface_points } else { 0.0 })?;

    let mut scatter =
        Scatter::new(spacing * SURFACE_RADIUS * if wants(Sample::Auto) { DARKEST } else { 1.0 });
    if wants(Sample::Vertices) {
        let mut vertices = edges::distinct(positions);
        expect(vertices.len() as f64)?;
        vertices.drain(..).for_each(|vertex| scatter.add(vertex));
    }
    let mut shaded = false;
    if wants(Sample::Edges) || wants(Sample::Auto) {
        let edges = Edges::find(model, turn, settings.crease_angle as f32);
        progress.report(1, 1 + ROUNDS as usize)?;
        let length = |lines: &[[u32; 2]], positions: &[Vec3]| {
            lines
                .iter()
                .map(|&[a, b]| f64::from(positions[a as usize].distance(positions[b as usize])))
                .sum::<f64>()
        };
        let crisp = model.is_drawing
            || length(&edges.creases, &model.positions)
                > f64::from(CRISP * model.bounds().size().length());
        shaded = wants(Sample::Auto) && !crisp && !wants(Sample::Surface);
        let mut features = [&edges.creases[..], &edges.rims].concat();
        if features.is_empty() && wants(Sample::Edges) {
            features = Edges::find(model, turn, 0.0).creases;
        }
        let outlines = if wants(Sample::Auto) { edges.outlines } else { Vec::new() };
        expect((length(&features, positions) + length(&outlines, positions)) / settings.spacing)?;
        expect(if shaded { surface_points / 2.0 } else { 0.0 })?;
        [features, outlines]
            .iter()
            .for_each(|lines| edges::dot(lines, positions, spacing, &mut scatter));
    }
    if !wants(Sample::Vertices) {
        for &point in &model.points {
            expect(f64::from(scatter.offer(positions[point as usize], spacing * SURFACE_RADIUS)))?;
        }
    }
    if wants(Sample::Surface) || shaded {
        let (mut owed, mut sequence) = (0.5, glam::DVec2::ZERO);
        for round in 0..ROUNDS {
            for (index, triangle) in model.triangles.iter().enumerate() {
                let [a, b, c] = corners(triangle);
                owed += OFFERS * area([a, b, c]) / settings.spacing.powi(2);
                if owed < 1.0 {
                    continue;
                }
                if index % 256 == 0 || owed > 1e3 {
                    progress.report(1 + round as usize, 1 + ROUNDS as usize)?;
                }
                let radius = spacing
                    * SURFACE_RADIUS
                    * if shaded { spread(turn * edges::normal(model, triangle)) } else { 1.0 };
                while owed >= 1.0 {
                    // Steps by the plastic number fill a square more evenly than chance does.
                    (owed, sequence) = (
                        owed - 1.0,
                        (sequence + glam::DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053))
                            .fract(),
                    );
                    let folded =
                        if sequence.element_sum() > 1.0 { 1.0 - sequence } else { sequence }
                            .as_vec2();
                    scatter.offer(a + (b - a) * folded.x + (c - a) * folded.y, radius);
                }
            }
        }
    }
    Ok(scatter.into_points())
}

/// Glints are light on dark, so points crowd where a lamp to the upper left would shine.
fn spread(normal: Vec3) -> f32 {
    let facing_viewer = normal * normal.z.signum();
    let brightness = facing_viewer.dot(Vec3::new(-0.5, 0.65, 0.57)).max(0.0);
    (DARKEST.powi(-2) + (1.0 - DARKEST.powi(-2)) * brightness * brightness).sqrt().recip()
}
