//! The plate as it will look. The picture is the library's, as in `holo preview`, and is redrawn off
//! the main thread only when the lamp, the eye or the hologram has changed.

use std::sync::{Arc, Weak};

use bevy::math::DVec2;
use bevy::prelude::default;
use bevy_egui::egui::{self, Color32, PointerButton, Pos2, Slider};
use bevy_overlap::hologram::{Camera, Engraving};

use crate::Tab;
use crate::common::{Canvas, theme};
use crate::project::Built;
use crate::worker::Worker;

#[derive(Clone)]
struct Request {
    built: Weak<Built>,
    view: (Camera, Tab, u32),
}

pub struct Plate {
    eye: DVec2,
    /// From where the plate is made to be lit.
    lamp_offset: DVec2,
    sweeping: bool,
    asked: Option<Request>,
    painter: Worker<(egui::ColorImage, Camera, Tab)>,
    shown: Option<(Camera, Tab)>,
}

impl Default for Plate {
    fn default() -> Self {
        Self {
            eye: DVec2::ZERO,
            lamp_offset: DVec2::ZERO,
            sweeping: true,
            asked: None,
            painter: default(),
            shown: None,
        }
    }
}

impl Plate {
    pub fn show(&mut self, ui: &mut egui::Ui, canvas: &mut Canvas, built: &Arc<Built>, tab: Tab) {
        let settings = &built.hologram.report().settings;
        let design = Camera::new(settings);
        egui::Panel::right("light")
            .frame(theme::panel())
            .resizable(false)
            .exact_size(250.0)
            .show(ui, |ui| self.controls(ui, design.light));
        let (response, painter) = ui.allocate_painter(ui.available_size(), egui::Sense::drag());
        let drag =
            DVec2::new(response.drag_delta().x.into(), (-response.drag_delta().y).into()) * 0.15;
        if response.dragged_by(PointerButton::Primary) {
            (self.eye, self.sweeping) =
                ((self.eye - drag).clamp(DVec2::splat(-65.0), DVec2::splat(65.0)), false);
        } else if response.dragged_by(PointerButton::Secondary) {
            self.lamp_offset += drag;
        } else if self.sweeping {
            self.eye.x = 0.85 * settings.view_range * (0.7 * ui.input(|input| input.time)).sin();
        }

        let (room, plate) = (
            response.rect.shrink(20.0),
            egui::vec2(settings.plate[0] as f32, settings.plate[1] as f32),
        );
        let copies = egui::vec2(if tab == Tab::SideBySide { 2.0 } else { 1.0 }, 1.0);
        let size = plate * (room.size() / (plate * copies)).min_elem();
        let camera = Camera { eye: self.eye, light: design.light + self.lamp_offset, ..design };
        self.refresh(
            canvas,
            built,
            (camera, tab, ((size.max_elem() * ui.pixels_per_point()) as u32).min(1200)),
        );
        if let Some((camera, _)) = self.shown.filter(|&(_, shown)| shown == tab) {
            let turn = if tab == Tab::SideBySide { DVec2::ZERO } else { camera.eye };
            draw_plate(
                &painter,
                canvas.texture,
                egui::Rect::from_center_size(room.center(), size * copies),
                turn,
            );
        }
    }

    fn controls(&mut self, ui: &mut egui::Ui, design: DVec2) {
        let angle = |ui: &mut egui::Ui, value: &mut f64, range, name| {
            ui.add(
                Slider::new(value, range)
                    .clamping(egui::SliderClamping::Edits)
                    .suffix("°")
                    .fixed_decimals(0)
                    .text(name),
            )
            .changed()
        };
        theme::heading(ui, "Eye");
        self.sweeping &= !angle(ui, &mut self.eye.x, -65.0..=65.0, "sideways");
        angle(ui, &mut self.eye.y, -65.0..=65.0, "up");
        ui.checkbox(&mut self.sweeping, "Sweep from side to side");
        theme::heading(ui, "Lamp");
        let mut lamp = design + self.lamp_offset;
        if angle(ui, &mut lamp.x, -80.0..=80.0, "sideways")
            | angle(ui, &mut lamp.y, 0.0..=89.0, "up")
        {
            self.lamp_offset = lamp - design;
        }
        if ui
            .button("Put both back")
            .on_hover_text("To where the plate is made to be seen and lit from")
            .clicked()
        {
            (self.eye, self.lamp_offset) = default();
        }
        ui.add_space(8.0);
        theme::hint(
            ui,
            "Drag the plate to move the eye, and right-drag it to move the lamp. Each glint is where a groove's tangent reflects one into the other.",
        );
    }

    fn refresh(&mut self, canvas: &mut Canvas, built: &Arc<Built>, view: (Camera, Tab, u32)) {
        if let Some((image, camera, tab)) = self.painter.poll() {
            (canvas.next, self.shown) = (Some(image), Some((camera, tab)));
        }
        let is_asked = self
            .asked
            .as_ref()
            .is_some_and(|asked| asked.view == view && asked.built.ptr_eq(&Arc::downgrade(built)));
        if is_asked || self.painter.is_busy() {
            return;
        }
        self.asked = Some(Request { built: Arc::downgrade(built), view });
        let (built, (camera, tab, side)) = (built.clone(), view);
        let draw = match tab {
            Tab::RedCyan => Engraving::anaglyph,
            Tab::SideBySide => Engraving::stereo_pair,
            _ => Engraving::picture,
        };
        self.painter.start(move || {
            let picture = draw(
                &built.engraving,
                &camera,
                [DVec2::ZERO, built.hologram.report().settings.plate.into()],
                side,
            );
            (
                egui::ColorImage::from_rgb(
                    [picture.width, picture.height].map(|side| side as usize),
                    picture.pixels.as_flattened(),
                ),
                camera,
                tab,
            )
        });
    }
}

/// Draws the picture on a slab, as a distant eye at the angles `eye` sees it.
fn draw_plate(painter: &egui::Painter, texture: egui::TextureId, rect: egui::Rect, eye: DVec2) {
    let ((sin_x, cos_x), (sin_y, cos_y)) =
        ((eye.x as f32).to_radians().sin_cos(), (eye.y as f32).to_radians().sin_cos());
    let corner = |uv: Pos2, depth: f32| {
        let offset = (uv - Pos2::new(0.5, 0.5)) * rect.size();
        rect.center()
            + egui::vec2(
                offset.x * cos_x + depth * sin_x,
                offset.y * cos_y + (offset.x * sin_x - depth * cos_x) * sin_y,
            )
    };
    let uvs = [Pos2::new(0.0, 0.0), Pos2::new(1.0, 0.0), Pos2::new(1.0, 1.0), Pos2::new(0.0, 1.0)];
    for depth in (0..12).rev() {
        painter.add(egui::Shape::convex_polygon(
            uvs.map(|uv| corner(uv, depth as f32)).to_vec(),
            theme::LINE,
            (2.0, theme::LINE),
        ));
    }
    let mut face = egui::Mesh::with_texture(texture);
    face.vertices.extend(uvs.map(|uv| egui::epaint::Vertex {
        pos: corner(uv, 0.0),
        uv,
        color: Color32::WHITE,
    }));
    face.indices.extend([0, 1, 2, 0, 2, 3]);
    painter.add(face);
}
