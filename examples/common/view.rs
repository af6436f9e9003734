//! An orbit camera, centred on whatever room the panels leave.

use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton, Pos2, Rect};

const FIELD_OF_VIEW: f32 = 0.6;

#[derive(Resource, Clone)]
pub struct View {
    pub focus: Vec3,
    /// Yaw and pitch, in radians.
    pub angles: Vec2,
    /// How much of the world fits between the top and the bottom of the free room.
    pub height: f32,
    room: Rect,
    window: Rect,
}

impl Default for View {
    fn default() -> Self {
        let window = Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0));
        Self { focus: Vec3::ZERO, angles: Vec2::ZERO, height: 10.0, room: window, window }
    }
}

impl View {
    /// Takes the room that is left, with the pointer's input there and a painter over it.
    pub fn occupy(&mut self, ui: &mut egui::Ui) -> (egui::Response, egui::Painter) {
        (self.room, self.window) = (ui.available_rect_before_wrap(), ui.ctx().viewport_rect());
        ui.allocate_painter(self.room.size(), egui::Sense::click_and_drag())
    }

    /// Dragging orbits, or pans if `flat`. The other buttons pan, and the wheel zooms.
    pub fn steer(&mut self, response: &egui::Response, flat: bool) {
        let drag = vec2(response.drag_delta().x, -response.drag_delta().y);
        if response.dragged_by(PointerButton::Primary) && !flat {
            self.angles = (self.angles + drag * vec2(-0.008, 0.008))
                .clamp(vec2(f32::MIN, -1.5), vec2(f32::MAX, 1.5));
        } else {
            self.focus -= self.rotation() * drag.extend(0.0) * self.units_per_point();
        }
        if response.hovered() {
            let scroll = response.ctx.input(|input| input.smooth_scroll_delta.y);
            self.height = (self.height * (-0.002 * scroll).exp()).clamp(0.05, 2e4);
        }
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.angles.x, self.angles.y, 0.0)
    }

    /// At the focus.
    pub fn units_per_point(&self) -> f32 {
        self.height / self.room.height().max(1.0)
    }

    /// In points.
    pub fn focal_length(&self) -> f32 {
        self.window.height() / 2.0 / (FIELD_OF_VIEW / 2.0).tan()
    }

    pub fn camera(&self) -> Transform {
        let off_center = self.window.center() - self.room.center();
        let offset =
            vec3(off_center.x, -off_center.y, self.focal_length()) * self.units_per_point();
        Transform::from_translation(self.focus + self.rotation() * offset)
            .with_rotation(self.rotation())
    }

    pub fn to_screen(&self, point: Vec3) -> Pos2 {
        let seen = self.rotation().inverse() * (point - self.camera().translation);
        self.window.center()
            + egui::vec2(seen.x, -seen.y) * (self.focal_length() / (-seen.z).max(1e-3))
    }
}

pub fn move_camera(view: Res<View>, camera: Single<(&mut Transform, &mut Projection)>) {
    let (mut transform, mut projection) = camera.into_inner();
    *transform = view.camera();
    *projection = PerspectiveProjection {
        fov: FIELD_OF_VIEW,
        near: view.height / 100.0,
        far: view.height * 1e3,
        ..default()
    }
    .into();
}
