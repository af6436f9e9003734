//! What a model holds.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::hologram::grid::Grid;

/// No side of the triangle is an edge to draw.
pub(super) const ALL_DIAGONALS: u8 = 0b111;

/// Triangles, lines and points to make a hologram of: a solid, a drawing, a text or a picture.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(in crate::hologram) name: String,
    pub(in crate::hologram) source: Option<Source>,
    pub(in crate::hologram) kind: Kind,
    /// Each is used by a triangle, a line or a point. A survey's need every bit of an `f64`.
    pub(in crate::hologram) positions: Vec<DVec3>,
    pub(in crate::hologram) triangles: Vec<[u32; 3]>,
    /// For each triangle, bit `i` is set if the side from its corner `i` is not an edge of the face.
    pub(in crate::hologram) diagonals: Vec<u8>,
    pub(in crate::hologram) lines: Vec<[u32; 2]>,
    pub(in crate::hologram) points: Vec<u32>,
    pub(in crate::hologram) z_up: bool,
    /// The tone of its faces. Without one, they are shaded.
    pub(in crate::hologram) sheet: Option<Arc<Sheet>>,
}

/// Where a [`Model`] came from, as a job file records it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    /// A model, a drawing or a picture.
    File {
        /// Its file.
        path: PathBuf,
        /// A picture's depth map.
        depth_map: Option<PathBuf>,
    },
    /// Lines of text.
    Text {
        /// The lines.
        text: String,
        /// A TrueType or OpenType file, in place of the bundled font.
        font: Option<PathBuf>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::hologram) enum Kind {
    #[default]
    Solid,
    Drawing,
    /// With the height of its capitals, in its own units.
    Text(f64),
    Picture,
}

impl Kind {
    /// It is a flat outline, which can be extruded.
    pub fn is_outline(self) -> bool {
        matches!(self, Self::Drawing | Self::Text(_))
    }
}

/// Tone from 0 to 1, over the model's x and y.
#[derive(Debug)]
pub(in crate::hologram) struct Sheet {
    pub tone: Grid<f32>,
    /// The grid's lower left corner, and the side of a cell.
    pub corner: DVec2,
    pub cell: f64,
}

impl Sheet {
    #[inline]
    pub fn tone_at(&self, point: DVec2) -> f32 {
        let place = ((point - self.corner) / self.cell).as_uvec2();
        self.tone[place.min(self.tone.size - 1)]
    }
}

impl Model {
    /// Where it came from, unless it was made in code.
    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    /// The name that exports carry: the file's, for a model that was loaded.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The vertices, in the file's coordinates after node transforms.
    pub fn positions(&self) -> &[DVec3] {
        &self.positions
    }

    /// The triangles, as indices into the positions.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The lowest and the highest corner of the box round the positions.
    pub fn bounds(&self) -> [DVec3; 2] {
        bounds(self.positions.iter().copied())
    }

    pub(in crate::hologram) fn size(&self) -> DVec3 {
        let [min, max] = self.bounds();
        max - min
    }
}

pub(in crate::hologram) fn bounds(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::MAX, DVec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}
