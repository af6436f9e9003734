//! A model, and the readers for each kind of file.

mod builder;
mod drawing;
mod extrude;
mod gltf;
mod obj;
mod ply;
mod stl;
mod svg;
mod text;

use std::path::Path;

use builder::Builder;
use glam::{DVec3, Vec3};
pub(super) use svg::svg_paths;

use super::{HologramError, files};

/// No side of the triangle is an edge to draw.
const ALL_DIAGONALS: u8 = 0b111;

/// Why a model or a toolpath cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// There is no geometry.
    #[error("it is empty: there are no triangles, lines or points")]
    Empty,
    /// The file stops short.
    #[error("it is truncated: {0}")]
    Truncated(String),
    /// A line of a text file is wrong.
    #[error("line {line}: expected {expected}, but found {found:?}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What belongs there.
        expected: &'static str,
        /// What is there.
        found: String,
    },
    /// The file breaks its format's rules.
    #[error("it is not valid {format}: {cause}")]
    Malformed {
        /// The format's name.
        format: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// The file uses something that cannot be read here.
    #[error("it uses {0}")]
    Unsupported(String),
    /// A face or line names a vertex that does not exist.
    #[error(
        "a face or line names a vertex beyond the {0} that there are; the file may be truncated"
    )]
    BadIndex(usize),
    /// A coordinate is NaN, infinite or absurd.
    #[error("a vertex is at {0}, which is not a finite position")]
    NotFinite(DVec3),
    /// There is more of something than the limit allows.
    #[error("it has more than the limit of {limit} {what}")]
    TooMany {
        /// What there are too many of.
        what: &'static str,
        /// The limit.
        limit: usize,
    },
}

impl ModelError {
    pub(super) fn malformed<E: ToString>(format: &'static str) -> impl Fn(E) -> Self {
        move |cause| Self::Malformed { format, cause: cause.to_string() }
    }
}

/// Triangles, lines and points to make a hologram of.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(super) name: String,
    /// Each is used by a triangle, a line or a point. A survey's need every bit of an `f64`.
    pub(super) positions: Vec<DVec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// For each triangle, bit `i` is set if the side from its corner `i` is not an edge of the face.
    pub(super) diagonals: Vec<u8>,
    pub(super) lines: Vec<[u32; 2]>,
    pub(super) points: Vec<u32>,
    pub(super) z_up: bool,
    /// It is a flat outline, which can be extruded.
    pub(super) is_drawing: bool,
}

impl Model {
    /// Reads an STL, OBJ, PLY, glTF, GLB or SVG file, by its extension.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HologramError> {
        let path = path.as_ref();
        Self::from_bytes(path, &files::read(path).map_err(HologramError::io(path))?)
    }

    /// Reads a file that is already in memory. `path` gives its format and name, and the folder
    /// where a glTF's buffers are.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, HologramError> {
        let (path, mut builder) = (path.as_ref(), Builder::default());
        let (extension, text) = (files::extension(path), files::without_byte_order_mark(bytes));
        let read = match extension.as_str() {
            _ if text.trim_ascii().is_empty() => Err(ModelError::Empty),
            "stl" => stl::read(bytes, &mut builder),
            "obj" => obj::read(text, &mut builder),
            "ply" => ply::read(text, &mut builder),
            "gltf" | "glb" => gltf::read(text, path.parent().unwrap_or(path), &mut builder),
            "svg" => drawing::read(text, &mut builder),
            _ => {
                return Err(HologramError::UnknownFormat {
                    path: path.into(),
                    expected: ".stl, .obj, .ply, .gltf, .glb or .svg",
                });
            }
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let model =
            read.and_then(|()| builder.finish(&name)).map_err(HologramError::in_file(path))?;
        Ok(Self { z_up: extension == "stl", is_drawing: extension == "svg", ..model })
    }

    /// A model of triangles, with y up. With no triangles it is a cloud of points.
    pub fn from_triangles(
        name: &str,
        positions: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<Self, ModelError> {
        let mut builder = Builder::default();
        positions.into_iter().try_for_each(|position| builder.vertex(position.into()).map(drop))?;
        triangles.iter().try_for_each(|corners| builder.face(corners))?;
        builder.finish(name)
    }

    /// A model of a Bevy mesh's triangles, lines or points.
    #[cfg(feature = "mesh")]
    pub fn from_mesh(name: &str, mesh: &bevy::mesh::Mesh) -> Result<Self, ModelError> {
        use bevy::mesh::PrimitiveTopology::*;
        use builder::Topology;

        let (mut builder, unreadable) = (Builder::default(), ModelError::malformed("mesh data"));
        let topology = match mesh.primitive_topology() {
            PointList => Topology::Points,
            LineList => Topology::Lines,
            LineStrip => Topology::LineStrip,
            TriangleList => Topology::Triangles,
            TriangleStrip => Topology::TriangleStrip,
        };
        crate::geometry::mesh_positions(mesh)
            .map_err(&unreadable)?
            .try_for_each(|position| builder.vertex(position.into()).map(drop))?;
        builder.primitive(topology, &crate::geometry::mesh_indices(mesh).map_err(unreadable)?)?;
        builder.finish(name)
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

    pub(super) fn size(&self) -> DVec3 {
        let [min, max] = self.bounds();
        max - min
    }
}

pub(super) fn bounds(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::MAX, DVec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}
