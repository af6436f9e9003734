//! An SVG drawing as a model: outlines to draw, and their fill to hide what is behind.

use glam::{DVec3, Vec2};
use lyon_tessellation::path::PathEvent;
use lyon_tessellation::path::iterator::PathIterator;
use lyon_tessellation::{
    BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers, math,
};

use super::builder::Builder;
use super::{ALL_DIAGONALS, ModelError, svg_paths};
use crate::geometry::Aabb;

/// How far a chord may stray from a curve, as a share of the drawing's size.
const FLATNESS: f32 = 5e-5;
/// Paths are flattened at this size, whatever the file's units.
const WORKING_SIZE: f32 = 1000.0;

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let paths = svg_paths(bytes)?;
    let controls = |event| match event {
        PathEvent::Cubic { ctrl1, ctrl2, to, .. } => [ctrl1, ctrl2, to],
        PathEvent::Quadratic { ctrl, to, .. } => [ctrl, ctrl, to],
        other => [other.to(); 3],
    };
    let bounds: Aabb<Vec2> = paths
        .iter()
        .flat_map(|(path, _)| path.iter().flat_map(controls))
        .map(|point| Vec2::from(point.to_array()))
        .collect();
    let scale = WORKING_SIZE / bounds.size().max_element();
    if !(scale.is_normal() && bounds.center().is_finite()) {
        return Err(ModelError::Empty);
    }
    let to_working =
        math::Transform::translation(-bounds.min.x, -bounds.min.y).then_scale(scale, scale);
    let in_model = |point: math::Point| {
        (Vec2::from(point.to_array()) / scale + bounds.min).as_dvec2().extend(0.0)
    };

    for (path, fill) in paths {
        let (path, mut first) = (path.transformed(&to_working), 0);
        for event in path.iter().flattened(FLATNESS * WORKING_SIZE) {
            let last = builder.vertex_count().wrapping_sub(1);
            match event {
                PathEvent::Begin { at } => first = builder.vertex(in_model(at))?,
                PathEvent::Line { from, to } if from != to => {
                    let next = builder.vertex(in_model(to))?;
                    builder.face(&[last, next])?;
                }
                PathEvent::End { last: end, first: start, close }
                    if (close || fill.is_some()) && end != start =>
                {
                    builder.face(&[last, first])?
                }
                _ => {}
            }
        }
        if let Some(rule) = fill {
            let (mut mesh, first) = (VertexBuffers::<DVec3, u32>::new(), builder.vertex_count());
            let options = FillOptions::tolerance(FLATNESS * WORKING_SIZE).with_fill_rule(rule);
            let mut output =
                BuffersBuilder::new(&mut mesh, |vertex: FillVertex| in_model(vertex.position()));
            FillTessellator::new()
                .tessellate_path(&path, &options, &mut output)
                .map_err(ModelError::malformed("SVG"))?;
            mesh.vertices
                .into_iter()
                .try_for_each(|position| builder.vertex(position).map(drop))?;
            mesh.indices
                .as_chunks::<3>()
                .0
                .iter()
                .for_each(|corners| builder.triangle(corners.map(|i| first + i), ALL_DIAGONALS));
        }
    }
    Ok(())
}
