//! A texture for pictures that are painted on the CPU.
//!
//! egui's own textures become a new asset at each change, which is a frame late on the GPU, so one
//! that changes every frame is never seen. This one keeps its asset.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::{EguiTextureHandle, EguiUserTextures, egui};

#[derive(Resource)]
pub struct Canvas {
    pub texture: egui::TextureId,
    image: Handle<Image>,
    /// Shown from the next frame on.
    pub next: Option<egui::ColorImage>,
}

impl FromWorld for Canvas {
    fn from_world(world: &mut World) -> Self {
        let image = world.add_asset(Image::transparent());
        let texture = world
            .resource_mut::<EguiUserTextures>()
            .add_image(EguiTextureHandle::Strong(image.clone()));
        Self { texture, image, next: None }
    }
}

pub fn upload(mut canvas: ResMut<Canvas>, mut images: ResMut<Assets<Image>>) -> Result {
    let Some(picture) = canvas.next.take() else { return Ok(()) };
    let size = Extent3d {
        width: picture.width() as u32,
        height: picture.height() as u32,
        depth_or_array_layers: 1,
    };
    let bytes = picture.pixels.iter().flat_map(egui::Color32::to_array).collect();
    let image = Image::new(
        size,
        TextureDimension::D2,
        bytes,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    Ok(images.insert(&canvas.image, image)?)
}
