//! The ways to make a model.

use std::path::Path;

use glam::Vec3;

use super::builder::Builder;
use super::data::{Model, Source};
use super::error::ModelError;
use super::{dxf, gltf, lettering, obj, picture, ply, stl, svg, three_mf};
use crate::hologram::error::HologramError;
use crate::hologram::files;

impl Model {
    /// The extensions that [`load`](Self::load) knows.
    pub const EXTENSIONS: &[&str] =
        &["stl", "obj", "ply", "gltf", "glb", "3mf", "svg", "dxf", "png", "jpg", "jpeg"];

    /// Reads a model, a drawing or a picture, by its extension.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HologramError> {
        let path = path.as_ref();
        Self::from_bytes(path, &files::read(path).map_err(HologramError::io(path))?)
    }

    /// Reads a file that is already in memory. `path` gives its format and name, and the folder
    /// where a glTF's buffers are.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, HologramError> {
        let path = path.as_ref();
        let text = files::without_byte_order_mark(bytes);
        let mut builder = Builder::default();
        let read = match files::extension(path).as_str() {
            _ if text.trim_ascii().is_empty() => Err(ModelError::Empty),
            "stl" => stl::read(bytes, &mut builder),
            "obj" => obj::read(text, &mut builder),
            "ply" => ply::read(text, &mut builder),
            "gltf" | "glb" => gltf::read(text, files::folder(path), &mut builder),
            "3mf" => three_mf::read(bytes, &mut builder),
            "svg" => svg::read(bytes, &mut builder),
            "dxf" => dxf::read(text, &mut builder),
            "png" | "jpg" | "jpeg" => {
                picture::decode(bytes).and_then(|image| picture::add(&image, None, &mut builder))
            }
            "step" | "stp" | "iges" | "igs" => Err(ModelError::Unsupported(
                "exact CAD surfaces, which must be made triangles first: export it as STL or 3MF \
                 from your CAD program, or open it in FreeCAD and choose File > Export"
                    .into(),
            )),
            _ => {
                let expected = ".stl, .obj, .ply, .gltf, .glb, .3mf, .svg, .dxf, .png or .jpg";
                return Err(HologramError::UnknownFormat { path: path.into(), expected });
            }
        };
        read.and_then(|()| finish_file(builder, path, None)).map_err(HologramError::in_file(path))
    }

    /// A picture, raised by a depth map of the same scene in which white is nearest.
    pub fn load_with_depth_map(
        picture: impl AsRef<Path>,
        depth_map: impl AsRef<Path>,
    ) -> Result<Self, HologramError> {
        let decode = |path: &Path| {
            let bytes = files::read(path).map_err(HologramError::io(path))?;
            picture::decode(&bytes).map_err(HologramError::in_file(path))
        };
        let path = picture.as_ref();
        let depth_map = depth_map.as_ref();
        let mut builder = Builder::default();
        picture::add(&decode(path)?, Some(&decode(depth_map)?), &mut builder)
            .and_then(|()| finish_file(builder, path, Some(depth_map)))
            .map_err(HologramError::in_file(path))
    }

    /// Centred lines of text, in a TrueType or OpenType `font` or else in the bundled Noto Sans.
    pub fn from_text(text: &str, font: Option<&Path>) -> Result<Self, HologramError> {
        let typeface = match font {
            None => lettering::Typeface::bundled(),
            Some(path) => {
                let bytes = files::read(path).map_err(HologramError::io(path))?;
                lettering::Typeface::new(bytes).map_err(HologramError::in_file(path))?
            }
        };
        let mut builder = Builder::default();
        typeface.add(text, &mut builder)?;
        builder.model.source =
            Some(Source::Text { text: text.into(), font: font.map(files::absolute) });
        Ok(builder.finish(&text.split_whitespace().collect::<Vec<_>>().join(" "))?)
    }

    /// Reads whatever `source` names.
    pub fn open(source: &Source) -> Result<Self, HologramError> {
        match source {
            Source::File { path, depth_map: None } => Self::load(path),
            Source::File { path, depth_map: Some(map) } => Self::load_with_depth_map(path, map),
            Source::Text { text, font } => Self::from_text(text, font.as_deref()),
        }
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

        use super::builder::Topology;

        let mut builder = Builder::default();
        let unreadable = ModelError::malformed("mesh data");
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
}

fn finish_file(
    mut builder: Builder,
    path: &Path,
    depth_map: Option<&Path>,
) -> Result<Model, ModelError> {
    let depth_map = depth_map.map(files::absolute);
    builder.model.source = Some(Source::File { path: files::absolute(path), depth_map });
    builder.finish(&path.file_name().unwrap_or_default().to_string_lossy())
}
