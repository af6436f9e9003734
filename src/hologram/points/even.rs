//! Points at an even spacing in space: on vertices, on edges and over faces.
//!
//! Corners are offered first, then lines, then faces, and each is taken unless it crowds one
//! already there. So the features that say most about a shape always keep their points.

use glam::Vec3;

use super::dot::{Dot, Role};
use super::edges::{self, Edges};
use super::faces::{self, Faces};
use super::runs;
use super::scatter::Scatter;
use crate::hologram::error::HologramError;
use crate::hologram::layout::Layout;
use crate::hologram::limits;
use crate::hologram::progress::Progress;
use crate::hologram::settings::Sample;

/// In millimetres.
const USUAL_SPACING: f64 = 1.5;

/// `positions` are the model's, on the plate before any bending.
pub(super) fn sample(
    layout: &Layout,
    positions: &[Vec3],
    progress: Progress,
) -> Result<Vec<Dot>, HologramError> {
    let model = &*layout.model;
    let subject = &layout.settings.subject;
    let wants = |mode| subject.sample.contains(&mode);
    let spacing = subject.spacing.unwrap_or(USUAL_SPACING) as f32;
    let mut expected = 0.0;
    let mut expect = |more: f64| {
        expected += more;
        let is_too_many = expected > limits::POINTS as f64;
        if is_too_many { Err(HologramError::TooManyPoints(expected)) } else { Ok(()) }
    };
    let faces = wants(Sample::Surface).then(|| Faces::new(model, positions, spacing));
    expect(faces.as_ref().map_or(0.0, Faces::area))?;

    let mut scatter = Scatter::new(spacing * faces::RADIUS);
    let mut leeways = Vec::new();
    if wants(Sample::Vertices) {
        let vertices = edges::distinct(model, positions);
        expect(vertices.len() as f64)?;
        leeways.resize(vertices.len(), f32::MAX);
        vertices.into_iter().for_each(|vertex| scatter.add(vertex));
    }
    if wants(Sample::Edges) {
        let turn = layout.pose.rotation.as_mat3();
        let mut found = Edges::find(model, turn, subject.crease_angle as f32, 0.0);
        if found.lines.is_empty() && found.creases.is_empty() && found.rims.is_empty() {
            found = Edges::find(model, turn, 0.0, 0.0);
        }
        let kinds = [[found.lines, found.creases].concat(), found.rims];
        let kinds = kinds.map(|lines| runs::join(&lines, positions));
        expect(kinds.iter().flatten().map(|run| f64::from(runs::length(run) / spacing)).sum())?;
        for joined in &kinds {
            runs::dot(joined, &|_| spacing, Vec3::ONE, &mut |point, leeway, radius| {
                if scatter.offer(point, radius) {
                    leeways.push(leeway);
                }
            });
        }
    }
    for &point in model.points.iter().filter(|_| !wants(Sample::Vertices)) {
        expect(f64::from(scatter.offer(positions[point as usize], spacing * faces::RADIUS)))?;
    }
    if let Some(faces) = faces {
        faces.scatter(&mut scatter, progress)?;
    }
    let dot = |(index, point): (usize, Vec3)| match leeways.get(index) {
        Some(&leeway) => Dot::new(point.as_dvec3(), Role::Line, leeway),
        None => Dot::new(point.as_dvec3(), Role::Tone, f32::MAX),
    };
    Ok(scatter.into_points().into_iter().enumerate().map(dot).collect())
}
