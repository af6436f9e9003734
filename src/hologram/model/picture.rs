//! PNG and JPEG pictures, as a sheet of tone that a depth map may raise.

use std::io::Cursor;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::{DynamicImage, ImageDecoder, ImageReader, LumaA, imageops};

use super::builder::Builder;
use super::data::{Kind, Sheet};
use super::error::ModelError;
use crate::hologram::grid::{Grid, places};
use crate::hologram::limits;

/// A plate shows far less than this many pixels along a side.
const TONE_SIDE: u32 = 640;
/// The mesh of a depth map has at most this many vertices along a side.
const MESH_SIDE: u32 = 256;
/// A depth map's range, as a share of the picture's longer side, until the layout scales it.
const RELIEF: f64 = 0.25;
/// A depth map may differ from its picture's proportions by this much, as when it is rescaled.
const ASPECT_TOLERANCE: f64 = 0.05;
/// A cut-out with nothing lighter than this is a silhouette, which glints all over.
const SILHOUETTE: f32 = 0.25;

/// Upright, as its camera recorded.
pub(super) fn decode(bytes: &[u8]) -> Result<DynamicImage, ModelError> {
    let malformed = |cause: &dyn ToString| ModelError::malformed("PNG or JPEG")(cause.to_string());
    let mut reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|it| malformed(&it))?;
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(|it| malformed(&it))?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > limits::IMAGE_PIXELS {
        return Err(ModelError::TooMany { what: "pixels", limit: limits::IMAGE_PIXELS as usize });
    }
    let orientation = decoder.orientation().map_err(|it| malformed(&it))?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(|it| malformed(&it))?;
    image.apply_orientation(orientation);
    Ok(image)
}

pub(super) fn add(
    image: &DynamicImage,
    depth_map: Option<&DynamicImage>,
    builder: &mut Builder,
) -> Result<(), ModelError> {
    let pixels = grey(image, shrunk(image, TONE_SIDE));
    let opaque = pixels.map(|[_, alpha]| alpha >= 0.5);
    let is_silhouette = opaque.cells.contains(&false)
        && pixels.cells.iter().all(|&[luma, alpha]| alpha < 0.5 || luma < SILHOUETTE);
    let tone = pixels.map(|[luma, _]| if is_silhouette { 1.0 } else { luma });
    match depth_map {
        None => builder.cover(&opaque, |corner| corner.as_dvec2().extend(0.0))?,
        Some(depth_map) => {
            let aspect =
                |image: &DynamicImage| f64::from(image.width()) / f64::from(image.height());
            if (aspect(depth_map) / aspect(image) - 1.0).abs() > ASPECT_TOLERANCE {
                return Err(ModelError::Unsupported(format!(
                    "a depth map of {} x {} pixels, which is not the shape of its own {} x {}",
                    depth_map.width(),
                    depth_map.height(),
                    image.width(),
                    image.height()
                )));
            }
            let size = shrunk(image, MESH_SIDE).max(UVec2::splat(2));
            raise(&grey(depth_map, size), &opaque, builder)?;
        }
    }
    builder.model.kind = Kind::Picture;
    builder.model.sheet = Some(Arc::new(Sheet { tone, corner: DVec2::ZERO, cell: 1.0 }));
    Ok(())
}

/// A mesh with a vertex for each of `heights`, over the part of the picture that is opaque.
fn raise(
    heights: &Grid<[f32; 2]>,
    opaque: &Grid<bool>,
    builder: &mut Builder,
) -> Result<(), ModelError> {
    let step = opaque.size.as_dvec2() / (heights.size - 1).as_dvec2();
    let relief = RELIEF * f64::from(opaque.size.max_element());
    for place in places(UVec2::ZERO, heights.size) {
        builder.vertex((place.as_dvec2() * step).extend(f64::from(heights[place][0]) * relief))?;
    }
    for place in places(UVec2::ZERO, heights.size - 1) {
        if opaque[((place.as_dvec2() + 0.5) * step).as_uvec2()] {
            let first = place.y * heights.size.x + place.x;
            let above = first + heights.size.x;
            builder.patch([first, first + 1, above + 1, above]);
        }
    }
    Ok(())
}

/// The image's size, with no side longer than `side`.
fn shrunk(image: &DynamicImage, side: u32) -> UVec2 {
    let size = UVec2::new(image.width(), image.height());
    let scale = (f64::from(side) / f64::from(size.max_element())).min(1.0);
    (size.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
}

/// Lightness and opacity, from 0 to 1.
fn grey(image: &DynamicImage, size: UVec2) -> Grid<[f32; 2]> {
    let small = imageops::thumbnail(&image.to_luma_alpha16(), size.x, size.y);
    Grid::from_fn(size, |place| {
        let LumaA(channels) = small[(place.x, size.y - 1 - place.y)];
        channels.map(|channel| f32::from(channel) / f32::from(u16::MAX))
    })
}
