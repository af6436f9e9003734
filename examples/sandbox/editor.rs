//! The panel on the left: adding, editing and deleting bodies.

use bevy::prelude::*;
use bevy_egui::egui::{self, DragValue, Slider};

use crate::common::theme;
use crate::kinds::KINDS;
use crate::mirror::{Mirror, label};
use crate::scene::{Body, MOST_BODIES, Scene, Space};
use crate::stage::body_color;

pub fn show(
    ui: &mut egui::Ui,
    scene: &mut Scene,
    pair: &mut [usize; 2],
    mirror: &Mirror,
    focus: Vec3,
) {
    ui.horizontal(|ui| {
        ui.menu_button("Add a shape", |ui| {
            egui::Grid::new("kinds").show(ui, |ui| {
                for (count, kind) in
                    KINDS.iter().filter(|kind| kind.space == scene.space).enumerate()
                {
                    if ui.button(kind.name).clicked() && scene.bodies.len() < MOST_BODIES {
                        *pair = [scene.bodies.len(), pair[0]];
                        scene.bodies.push(Body::new(kind, focus.extend(scene.slice)));
                    }
                    if count % 2 == 1 {
                        ui.end_row();
                    }
                }
            });
        });
        let key = !ui.ctx().egui_wants_keyboard_input()
            && ui.input(|input| input.key_pressed(egui::Key::Delete));
        let button = ui
            .add_enabled(pair[0] < scene.bodies.len(), egui::Button::new("Delete"))
            .on_hover_text("Deletes the blue shape");
        if button.enabled() && (button.clicked() || key) {
            scene.bodies.remove(pair[0]);
            *pair = [pair[1] - usize::from(pair[1] > pair[0]), 0];
        }
    });
    if scene.space == Space::Hyper {
        theme::heading(ui, "The 3D slice that is shown");
        ui.add(Slider::new(&mut scene.slice, -3.0..=3.0).text("w"))
            .on_hover_text("Bodies can overlap in 4D where no slice that you see shows it");
    }
    theme::heading(ui, "Bodies");
    egui::ScrollArea::vertical()
        .id_salt("bodies")
        .max_height(130.0)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, (body, twin)) in scene.bodies.iter().zip(&mirror.0).enumerate() {
                    let text = egui::RichText::new(label(index, body)).color(body_color(
                        index,
                        *pair,
                        twin.is_overlapping,
                    ));
                    let response = ui.add(
                        egui::Button::new(text)
                            .fill(theme::BACKDROP)
                            .wrap_mode(egui::TextWrapMode::Extend),
                    );
                    let response = response
                        .on_hover_text("Click to edit it, or right-click to compare with it");
                    if response.clicked() && pair[0] != index {
                        *pair = [index, pair[0]];
                    } else if response.secondary_clicked() {
                        pair[1] = index;
                    }
                }
            });
        });
    let (space, Some(body)) = (scene.space, scene.bodies.get_mut(pair[0])) else { return };
    egui::ScrollArea::vertical().id_salt("body").auto_shrink(false).show(ui, |ui| {
        theme::heading(ui, &body.shape);
        if let Some(error) = mirror.0.get(pair[0]).and_then(|twin| twin.error.as_ref()) {
            ui.colored_label(theme::RED, error.to_string());
        }
        edit_shape(ui, body);
        egui::Grid::new("pose").min_col_width(30.0).show(ui, |ui| edit_pose(ui, body, space));
    });
}

fn edit_shape(ui: &mut egui::Ui, body: &mut Body) {
    for (parameter, value) in body.kind().parameters.iter().zip(&mut body.parameters) {
        let slider = Slider::new(value, parameter.range.clone())
            .text(parameter.name)
            .clamping(egui::SliderClamping::Edits);
        ui.add(match parameter.name {
            "sides" | "arms" => slider.integer().logarithmic(true),
            "half angle" => slider.suffix("°").fixed_decimals(0),
            _ => slider.fixed_decimals(2),
        });
    }
    if let [first, _, _, .., last] = body.points[..] {
        ui.horizontal(|ui| {
            if ui.button("Add a corner").clicked() {
                body.points.push(first.midpoint(last) * 1.25);
            }
            if ui.add_enabled(body.points.len() > 4, egui::Button::new("Remove one")).clicked() {
                body.points.pop();
            }
        });
    }
}

fn edit_pose(ui: &mut egui::Ui, body: &mut Body, space: Space) {
    let mut numbers = |name: &str, help: &str, values: &mut [f32], speed: f32, unit: &str| {
        ui.label(name).on_hover_text(help);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let decimals = if speed < 0.1 { 1 + usize::from(values.len() < 4) } else { 0 };
            values.iter_mut().for_each(|value| {
                _ = ui.add(DragValue::new(value).speed(speed).fixed_decimals(decimals).suffix(unit))
            });
        });
        ui.end_row();
    };
    let count = space.dimensions();
    numbers("Position", "In units along each axis", &mut body.position.as_mut()[..count], 0.02, "");
    if space != Space::Hyper {
        numbers(
            "Rotation",
            "About each axis",
            &mut body.rotation.as_mut()[if count == 2 { 2.. } else { 0.. }],
            0.5,
            "°",
        );
        numbers(
            "Scale",
            "Uneven and negative scales are exact",
            &mut body.scale.as_mut()[..count],
            0.01,
            "",
        );
        numbers(
            "Spin",
            "While the scene is playing",
            std::slice::from_mut(&mut body.spin),
            0.5,
            "°/s",
        );
    }
    numbers(
        "Velocity",
        "In units a second, while the scene is playing",
        &mut body.velocity.as_mut()[..count],
        0.02,
        "",
    );
    for (name, mask) in [("In layers", &mut body.member_of), ("Meets", &mut body.collides_with)] {
        ui.label(name)
            .on_hover_text("Two bodies collide only if each is in a layer that the other meets");
        ui.horizontal(|ui| layer_toggles(ui, mask));
        ui.end_row();
    }
}

pub fn layer_toggles(ui: &mut egui::Ui, mask: &mut u32) {
    for layer in 0..4 {
        if ui.selectable_label(*mask >> layer & 1 == 1, (layer + 1).to_string()).clicked() {
            *mask ^= 1 << layer;
        }
    }
}
