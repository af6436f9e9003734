//! Colliders from the alpha of Bevy images.

use bevy::prelude::*;

use super::collider::Collider2d;
use crate::geometry::{Shape, ShapeError};

/// A pixel is solid from this alpha up.
const SOLID_ALPHA: f32 = 0.5;

impl Collider2d {
    /// The pixels that are at least half opaque, with holes and islands, as a `Sprite` of the image
    /// shows them. No outline is moved by more than `tolerance` pixels: 1 smooths away the steps.
    pub fn from_image(image: &Image, tolerance: f32) -> Result<Self, ShapeError> {
        Self::from_image_frame(image, URect::from_corners(UVec2::ZERO, image.size()), tolerance)
    }

    /// The same for one frame of an atlas, such as `TextureAtlas::texture_rect` gives.
    pub fn from_image_frame(
        image: &Image,
        frame: URect,
        tolerance: f32,
    ) -> Result<Self, ShapeError> {
        let URect { min, max } = frame;
        if !(min.cmple(max) & max.cmple(image.size())).all() {
            let size = image.size();
            return Err(ShapeError::BadImage(format!(
                "it is {size} pixels, and has no frame from {min} to {max}"
            )));
        }
        let mut failure = None;
        let is_solid = |pixel: UVec2| match image.get_color_at(min.x + pixel.x, min.y + pixel.y) {
            Ok(color) => color.alpha() >= SOLID_ALPHA,
            Err(error) => {
                failure = Some(error);
                false
            }
        };
        let shape = Shape::from_pixels(frame.size(), is_solid, tolerance);
        match failure {
            Some(error) => Err(ShapeError::BadImage(error.to_string())),
            None => shape.map(Self::from),
        }
    }
}
