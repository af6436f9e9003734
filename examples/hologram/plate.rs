//! The plate as it will look. The picture is the library's, as in `holo preview`, and is redrawn off
//! the main thread only when the lamp, the eye or the hologram has changed.

use std::sync::{Arc, Weak};

use bevy::math::DVec2;
use bevy::prelude::default;
use bevy_egui::egui::{self, Color32, PointerButton, Pos2, Slider};
use bevy_overlap::hologram::{Engraving, Viewpoint};

use crate::Tab;
use crate::common::{Canvas, theme};
use crate::handles::Face;
use crate::project::Built;
use crate::worker::Worker;

/// In radians a second.
const SWEEP_SPEED: f64 = 0.7;

#[derive(Clone)]
struct Request {
    built: Weak<Built>,
    view: (Viewpoint, Tab, u32),
}

pub struct Plate {
    eye: DVec2,
    /// From where the plate is made to be lit.
    lamp_offset: DVec2,
    sweeping: bool,
    phase: f64,
    asked: Option<Request>,
    painter: Worker<(egui::ColorImage, Tab)>,
    shown: Option<Tab>,
    error: Option<String>,
}

impl Default for Plate {
    fn default() -> Self {
        Self {
            eye: DVec2::ZERO,
            lamp_offset: DVec2::ZERO,
            sweeping: true,
            phase: 0.0,
            asked: None,
            painter: default(),
            shown: None,
            error: None,
        }
    }
}

impl Plate {
    /// Returns the plate's face, once there is a picture of it.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        canvas: &mut Canvas,
        built: &Arc<Built>,
        tab: Tab,
    ) -> Option<Face> {
        let plate = &built.engraving.plate;
        let design = Viewpoint::new(plate);
        egui::Panel::right("light")
            .frame(theme::panel())
            .resizable(false)
            .exact_size(250.0)
            .show(ui, |ui| self.controls(ui, design.light));
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), egui::Sense::click_and_drag());
        // The sweep waits while a subject might be picked up.
        if self.sweeping && !response.hovered() && !response.dragged() {
            self.phase += SWEEP_SPEED * f64::from(ui.input(|input| input.stable_dt.min(0.1)));
            self.eye.x = 0.85 * plate.view_range * self.phase.sin();
        }

        let room = response.rect.shrink(8.0);
        let extent = (built.frame[1] - built.frame[0]).as_vec2();
        let extent = egui::vec2(extent.x, extent.y);
        let copies = egui::vec2(if tab == Tab::SideBySide { 2.0 } else { 1.0 }, 1.0);
        let size = extent * (room.size() / (extent * copies)).min_elem();
        let viewpoint =
            Viewpoint { eye: self.eye, light: design.light + self.lamp_offset, ..design };
        let side = ((size.max_elem() * ui.pixels_per_point()) as u32).min(1200);
        self.refresh(canvas, built, (viewpoint, tab, side));
        if let Some(error) = &self.error {
            painter.text(room.center(), egui::Align2::CENTER_CENTER, error, default(), theme::RED);
        }
        self.shown.filter(|&shown| shown == tab)?;
        let rect = egui::Rect::from_center_size(room.center(), size * copies);
        let whole = egui::Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
        painter.image(canvas.texture, rect, whole, Color32::WHITE);
        Some(Face { response, painter, rect, frame: built.frame })
    }

    /// A drag that moves no subject moves the eye, or with the right button the lamp.
    pub fn steer(&mut self, face: &Face, moves_subject: bool) {
        /// In degrees for each point.
        const RATE: f64 = 0.15;
        let delta = face.response.drag_delta();
        let drag = DVec2::new(delta.x.into(), (-delta.y).into()) * RATE;
        if face.response.dragged_by(PointerButton::Secondary) {
            self.lamp_offset += drag;
        } else if face.response.dragged() && !moves_subject {
            self.eye = (self.eye - drag).clamp(DVec2::splat(-65.0), DVec2::splat(65.0));
            self.sweeping = false;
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
            "Click a subject to select it, then drag it to move it. Drag elsewhere to move the eye, and right-drag to move the lamp. Each glint is where a groove's tangent reflects one into the other.",
        );
    }

    fn refresh(&mut self, canvas: &mut Canvas, built: &Arc<Built>, view: (Viewpoint, Tab, u32)) {
        match self.painter.poll() {
            Some(Ok((image, tab))) => {
                canvas.next = Some(image);
                self.shown = Some(tab);
                self.error = None;
            }
            Some(Err(error)) => {
                self.shown = None;
                self.error = Some(error);
            }
            None => {}
        }
        let is_asked = self
            .asked
            .as_ref()
            .is_some_and(|asked| asked.view == view && asked.built.ptr_eq(&Arc::downgrade(built)));
        if is_asked || self.painter.is_busy() {
            return;
        }
        self.asked = Some(Request { built: Arc::downgrade(built), view });
        let (built, (viewpoint, tab, side)) = (built.clone(), view);
        let draw = match tab {
            Tab::RedCyan => Engraving::anaglyph,
            Tab::SideBySide => Engraving::stereo_pair,
            _ => Engraving::picture,
        };
        self.painter.start(move || {
            let picture = draw(&built.engraving, &viewpoint, built.frame, side);
            let size = [picture.width, picture.height].map(|side| side as usize);
            Ok((egui::ColorImage::from_rgb(size, picture.pixels.as_flattened()), tab))
        });
    }
}
