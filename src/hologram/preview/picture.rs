//! Glints as pixels.

use glam::{DVec2, Vec2, Vec3};

use super::{Camera, Engraving};
use crate::hologram::{HologramError, limits};

const PLATE: Vec3 = Vec3::new(0.004, 0.005, 0.008);
const GLINT: Vec3 = Vec3::new(1.0, 0.9, 0.72);
/// The radius of a glint's bright core, as a share of the picture's longer side.
const GLINT_RADIUS: f32 = 1.0 / 480.0;
/// Half the angle between two eyes at reading distance, in degrees.
const EYE_OFFSET: f64 = 3.5;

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

impl Engraving {
    /// The glints in the part of the plate between two corners, `side` pixels along its longer side.
    pub fn picture(&self, camera: &Camera, frame: [DVec2; 2], side: u32) -> Picture {
        self.expose(&[(*camera, GLINT)], frame, side)
    }

    /// Both eyes' views in one picture, for glasses with red on the left and cyan on the right.
    pub fn anaglyph(&self, camera: &Camera, frame: [DVec2; 2], side: u32) -> Picture {
        self.expose(
            &[
                (camera.turned(-EYE_OFFSET), Vec3::X),
                (camera.turned(EYE_OFFSET), Vec3::Y + Vec3::Z),
            ],
            frame,
            side,
        )
    }

    /// The left eye's view beside the right eye's.
    pub fn stereo_pair(&self, camera: &Camera, frame: [DVec2; 2], side: u32) -> Picture {
        let [left, right] = [-EYE_OFFSET, EYE_OFFSET]
            .map(|offset| self.picture(&camera.turned(offset), frame, side));
        let rows =
            left.pixels.chunks(left.width as usize).zip(right.pixels.chunks(right.width as usize));
        Picture {
            width: 2 * left.width,
            height: left.height,
            pixels: rows.flat_map(|(left, right)| left.iter().chain(right).copied()).collect(),
        }
    }

    fn expose(&self, views: &[(Camera, Vec3)], [min, max]: [DVec2; 2], side: u32) -> Picture {
        let side = side.clamp(1, limits::PICTURE_SIDE);
        let scale = f64::from(side) / (max - min).max_element();
        let size = ((max - min) * scale)
            .round()
            .as_uvec2()
            .clamp(glam::UVec2::ONE, glam::UVec2::splat(side));
        let mut light = vec![Vec3::ZERO; size.element_product() as usize];
        for (camera, color) in views {
            let glints = self.glints(camera);
            // A crowd of glints is drawn finer, or it would merge into one glare.
            let radius =
                (side as f32 * GLINT_RADIUS.min(0.12 / (glints.len() as f32).sqrt())).max(0.55);
            for glint in glints {
                let center = (DVec2::new(glint.x - min.x, max.y - glint.y) * scale).as_vec2();
                let (low, high) = (
                    (center - 4.0 * radius).as_uvec2(),
                    (center + 4.0 * radius + 1.0).as_uvec2().min(size),
                );
                for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                    let square = (Vec2::new(x as f32, y as f32) + 0.5).distance_squared(center)
                        / (radius * radius);
                    let (core, halo) =
                        ((1.0 + square / 3.0).powi(-5), (1.0 - square / 16.0).max(0.0).powi(3));
                    light[(y * size.x + x) as usize] += *color * (4.0 * core + 0.04 * halo);
                }
            }
        }
        let develop = |light: Vec3| {
            (PLATE + light / (1.0 + light)).to_array().map(|linear| (linear.sqrt() * 255.0) as u8)
        };
        let dark = develop(Vec3::ZERO);
        Picture {
            width: size.x,
            height: size.y,
            pixels: light
                .into_iter()
                .map(|it| if it == Vec3::ZERO { dark } else { develop(it) })
                .collect(),
        }
    }
}

impl Picture {
    /// A PNG file of `count` frames of one size. With more than one it loops, at 20 a second.
    pub fn encode_png(
        count: u32,
        mut frame: impl FnMut(u32) -> Self,
    ) -> Result<Vec<u8>, HologramError> {
        let (first, mut bytes) = (frame(0), Vec::new());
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
}
