//! Collects what a reader finds, within the limits, and checks it once at the end.

use glam::{DVec3, UVec2};

use super::data::{ALL_DIAGONALS, Model};
use super::error::ModelError;
use crate::hologram::grid::Grid;
use crate::hologram::limits;

/// How a run of indices is to be read.
#[derive(Clone, Copy)]
pub(super) enum Topology {
    Points,
    Lines,
    LineStrip,
    Triangles,
    TriangleStrip,
}

#[derive(Default)]
pub(super) struct Builder {
    pub model: Model,
    /// Faces of more than three corners, each led by its length. They wait for all the positions.
    polygons: Vec<u32>,
    /// Triangles, lines and points so far.
    elements: usize,
}

pub(super) fn within(count: usize, limit: usize, what: &'static str) -> Result<(), ModelError> {
    if count <= limit { Ok(()) } else { Err(ModelError::TooMany { what, limit }) }
}

impl Builder {
    pub fn vertex_count(&self) -> u32 {
        self.model.positions.len() as u32
    }

    #[inline]
    pub fn vertex(&mut self, position: DVec3) -> Result<u32, ModelError> {
        within(self.model.positions.len(), 3 * limits::TRIANGLES, "vertices")?;
        self.model.positions.push(position);
        Ok(self.vertex_count() - 1)
    }

    /// A face of one or two corners is a point or a line.
    #[inline]
    pub fn face(&mut self, corners: &[u32]) -> Result<(), ModelError> {
        self.elements += corners.len().saturating_sub(2).max(1);
        within(self.elements, limits::TRIANGLES, "triangles, lines and points")?;
        match *corners {
            [] => {}
            [point] => self.model.points.push(point),
            [a, b] => self.model.lines.push([a, b]),
            [a, b, c] => self.triangle([a, b, c], 0),
            _ => {
                within(corners.len(), limits::FACE_CORNERS, "corners in a face")?;
                self.polygons.push(corners.len() as u32);
                self.polygons.extend(corners);
            }
        }
        Ok(())
    }

    pub fn primitive(&mut self, topology: Topology, indices: &[u32]) -> Result<(), ModelError> {
        let (corners, step) = match topology {
            Topology::Points => (1, 1),
            Topology::Lines => (2, 2),
            Topology::LineStrip => (2, 1),
            Topology::Triangles => (3, 3),
            Topology::TriangleStrip => (3, 1),
        };
        indices.windows(corners).step_by(step).try_for_each(|face| self.face(face))
    }

    /// A mesh whose `indices` count from its own first position.
    pub fn mesh(
        &mut self,
        mut positions: impl Iterator<Item = DVec3>,
        topology: Topology,
        indices: &[u32],
    ) -> Result<(), ModelError> {
        let first = self.vertex_count();
        positions.try_for_each(|position| self.vertex(position).map(drop))?;
        let count = self.vertex_count() - first;
        if indices.iter().any(|&index| index >= count) {
            return Err(ModelError::BadIndex(count as usize));
        }
        self.primitive(topology, &indices.iter().map(|index| first + index).collect::<Vec<_>>())
    }

    pub fn triangle(&mut self, corners: [u32; 3], diagonals: u8) {
        self.model.triangles.push(corners);
        self.model.diagonals.push(diagonals);
    }

    /// Lines through `points`. If the last is the first again, they share a vertex.
    pub fn polyline(&mut self, points: &[DVec3]) -> Result<(), ModelError> {
        let mut indices = Vec::with_capacity(points.len());
        for same in points.chunk_by(|a, b| a == b) {
            indices.push(self.vertex(same[0])?);
        }
        if let [first, _, .., last] = &mut indices[..]
            && points.first() == points.last()
        {
            *last = *first;
        }
        self.primitive(Topology::LineStrip, &indices)
    }

    /// Two triangles that hide what is behind them, but have no edges to draw.
    pub fn patch(&mut self, [a, b, c, d]: [u32; 4]) {
        self.triangle([a, b, c], ALL_DIAGONALS);
        self.triangle([a, c, d], ALL_DIAGONALS);
    }

    /// Patches that cover the set cells of `mask`, whose corners are at `place`.
    pub fn cover(
        &mut self,
        mask: &Grid<bool>,
        place: impl Fn(UVec2) -> DVec3,
    ) -> Result<(), ModelError> {
        let rows: Vec<&[bool]> = mask.cells.chunks(mask.size.x as usize).collect();
        let mut bottom = 0;
        for alike in rows.chunk_by(|a, b| a == b) {
            let top = bottom + alike.len() as u32;
            let mut left = 0;
            for run in alike[0].chunk_by(|a, b| a == b) {
                let right = left + run.len() as u32;
                if run[0] {
                    let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
                    let [a, b, c, d] = corners.map(|corner| self.vertex(place(corner.into())));
                    self.patch([a?, b?, c?, d?]);
                }
                left = right;
            }
            bottom = top;
        }
        Ok(())
    }

    pub fn finish(mut self, name: &str) -> Result<Model, ModelError> {
        self.triangulate()?;
        let Model { positions, triangles, lines, points, .. } = &mut self.model;
        if triangles.is_empty() && lines.is_empty() && points.is_empty() {
            points.extend(0..positions.len() as u32);
        }
        // Vertices that nothing uses must not stretch the bounds.
        let count = positions.len();
        let mut renumbered = vec![u32::MAX; positions.len()];
        let mut used = Vec::with_capacity(count);
        for index in
            triangles.as_flattened_mut().iter_mut().chain(lines.as_flattened_mut()).chain(points)
        {
            let number = renumbered.get_mut(*index as usize).ok_or(ModelError::BadIndex(count))?;
            if *number == u32::MAX {
                *number = used.len() as u32;
                used.push(finite(positions[*index as usize])?);
            }
            *index = *number;
        }
        if used.is_empty() {
            return Err(ModelError::Empty);
        }
        Ok(Model { name: name.into(), positions: used, ..self.model })
    }

    /// A fan would be wrong for a concave face.
    fn triangulate(&mut self) -> Result<(), ModelError> {
        let polygons = std::mem::take(&mut self.polygons);
        let mut earcut = earcut::Earcut::new();
        let mut rest = &polygons[..];
        let mut in_space = Vec::new();
        let mut flat = Vec::new();
        let mut ears = Vec::<u32>::new();
        while let [count, tail @ ..] = rest {
            let (count, corners) = (*count, &tail[..*count as usize]);
            rest = &tail[corners.len()..];
            in_space.clear();
            for &corner in corners {
                let position = self
                    .model
                    .positions
                    .get(corner as usize)
                    .ok_or(ModelError::BadIndex(self.model.positions.len()))?;
                in_space.push(finite(*position)?.to_array());
            }
            ears.clear();
            if earcut::utils3d::project3d_to_2d(&in_space, in_space.len(), &mut flat) {
                earcut.earcut_slice(&flat, &[], &mut ears);
            }
            // Corners in a line make no ear. Triangles of no area keep the count that others report.
            let missing = (3 * (count as usize - 2)).saturating_sub(ears.len());
            ears.extend(std::iter::repeat_n(0, missing));
            for ear in ears.as_chunks::<3>().0 {
                let is_diagonal =
                    |i: usize| ![1, count - 1].contains(&ear[i].abs_diff(ear[(i + 1) % 3]));
                self.triangle(
                    ear.map(|i| corners[i as usize]),
                    (0..3).map(|i| u8::from(is_diagonal(i)) << i).sum(),
                );
            }
        }
        Ok(())
    }
}

fn finite(position: DVec3) -> Result<DVec3, ModelError> {
    // Products of coordinates must be finite too.
    if position.as_vec3().is_finite() { Ok(position) } else { Err(ModelError::NotFinite(position)) }
}
