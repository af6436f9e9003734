//! Pixels: labelling them, tiling them and saving them.

use glam::DVec2;
use kurbo::{Affine, BezPath, PathEl, Shape};
use resvg::tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use crate::hologram::error::HologramError;
use crate::hologram::model::Typeface;

/// An image of glints.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Red, green and blue in sRGB, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// A PNG file of `count` frames of one size. With more than one it loops, at 20 a second.
    pub fn encode_png(
        count: u32,
        mut frame: impl FnMut(u32) -> Self,
    ) -> Result<Vec<u8>, HologramError> {
        let first = frame(0);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, first.width, first.height);
        encoder.set_color(png::ColorType::Rgb);
        let write = || {
            if count > 1 {
                encoder.set_animated(count, 0)?;
                encoder.set_frame_delay(1, 20)?;
            }
            let mut writer = encoder.write_header()?;
            [first]
                .into_iter()
                .chain((1..count).map(frame))
                .try_for_each(|it| writer.write_image_data(it.pixels.as_flattened()))?;
            writer.finish()
        };
        write().map_err(|cause| HologramError::Picture(cause.to_string()))?;
        Ok(bytes)
    }

    /// Pictures of one size, in rows of `columns`.
    pub(super) fn tiled(tiles: &[Self], columns: usize) -> Self {
        let Self { width, height, .. } = tiles[0];
        let mut pixels = Vec::new();
        for row in tiles.chunks(columns) {
            for line in 0..height as usize {
                let lines =
                    row.iter().map(|tile| &tile.pixels[line * width as usize..][..width as usize]);
                pixels.extend(lines.flatten());
            }
        }
        Self {
            width: width * columns as u32,
            height: height * (tiles.len() / columns) as u32,
            pixels,
        }
    }

    /// Writes a line whose capitals are `height` pixels high, from a point of its baseline. `anchor`
    /// is how far along the line that point is, from 0 to 1.
    pub(super) fn write(&mut self, text: &str, at: DVec2, height: f64, anchor: f64) {
        let Ok(outlines) = Typeface::bundled().outlines(text) else { return };
        let bounds = outlines.bounding_box();
        let start = bounds.x0 + bounds.width() * anchor;
        let place = Affine::translate((-start, 0.0))
            .then_scale_non_uniform(height, -height)
            .then_translate((at.x, at.y).into());
        self.fill(&(place * outlines));
    }

    /// Paints a shape, given in pixels, in the colour of labels.
    pub(super) fn fill(&mut self, shape: &BezPath) {
        const INK: [u8; 3] = [150, 160, 178];
        let area = shape.bounding_box().expand();
        let mut builder = PathBuilder::new();
        let in_area = Affine::translate(-area.origin().to_vec2()) * shape.clone();
        kurbo::flatten(in_area, 0.05, |element| match element {
            PathEl::MoveTo(to) => builder.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) => builder.line_to(to.x as f32, to.y as f32),
            _ => builder.close(),
        });
        let mask = Mask::new(area.width() as u32, area.height() as u32);
        let Some((mut mask, path)) = mask.zip(builder.finish()) else { return };
        mask.fill_path(&path, FillRule::Winding, true, Transform::identity());
        for (index, &cover) in mask.data().iter().enumerate() {
            let x = area.x0 as i64 + index as i64 % i64::from(mask.width());
            let y = area.y0 as i64 + index as i64 / i64::from(mask.width());
            if (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y) {
                let pixel = &mut self.pixels[(y * i64::from(self.width) + x) as usize];
                for (channel, ink) in pixel.iter_mut().zip(INK) {
                    *channel = (*channel).max((u16::from(ink) * u16::from(cover) / 255) as u8);
                }
            }
        }
    }
}
