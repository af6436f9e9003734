//! The bar on top: choosing, saving and playing scenes.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;
use bevy_overlap::hologram::write_files;

use crate::common::{Dialog, View, theme};
use crate::scene::{PRESETS, Scene, Space};
use crate::stress::Stress;
use crate::{Desk, Study};

#[derive(Clone, Copy)]
enum Purpose {
    Open,
    Save,
}

#[derive(Default)]
pub struct Toolbar {
    dialog: Dialog<Purpose>,
    error: Option<String>,
    has_started: bool,
}

fn preset(index: usize) -> (Scene, Study) {
    let (name, text) = PRESETS[index];
    let study = match name {
        "Dichotomy" => Study::Dichotomy,
        "Casts and layers" => Study::Casts,
        _ => Study::Why,
    };
    (Scene::from_toml(text).expect("the presets are tested"), study)
}

impl Toolbar {
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        scene: &mut Scene,
        desk: &mut Desk,
        view: &mut View,
        stress: &mut Stress,
    ) {
        let mut next = None;
        if !std::mem::replace(&mut self.has_started, true) {
            next = std::env::args_os()
                .nth(1)
                .and_then(|path| self.open(&PathBuf::from(path)))
                .or(Some(preset(0)));
        }
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new("Sandbox").size(16.0).strong());
            for (index, (name, _)) in PRESETS.iter().enumerate() {
                next = ui
                    .button(*name)
                    .on_hover_text("Replaces the scene with this preset")
                    .clicked()
                    .then(|| preset(index))
                    .or(next.take());
            }
            ui.toggle_value(&mut stress.is_on, "Stress test")
                .on_hover_text("Up to 100,000 moving bodies");
            ui.separator();
            ui.menu_button("File", |ui| {
                for space in [Space::Flat, Space::Solid, Space::Hyper] {
                    if ui.button(format!("New {}D scene", space.dimensions())).clicked() {
                        next = Some((Scene::empty(space), Study::Why));
                    }
                }
                if ui.button("Open…").clicked() {
                    self.dialog.pick(Purpose::Open, &["toml"]);
                }
                if ui.button("Save…").clicked() {
                    self.dialog.save(Purpose::Save, "scene.toml");
                }
            });
            ui.toggle_value(&mut desk.paused, "Pause")
                .on_hover_text("Stops the bodies that drift or spin");
            if ui
                .button("Step")
                .on_hover_text("Pauses, and moves on by a thirtieth of a second")
                .clicked()
            {
                (desk.paused, desk.step_once) = (true, true);
            }
        });
        if self.error.as_ref().is_some_and(|error| {
            ui.colored_label(theme::RED, error).on_hover_text("Click to dismiss").clicked()
        }) {
            self.error = None;
        }
        match self.dialog.show(ui.ctx()) {
            Some((Purpose::Open, path)) => next = self.open(&path),
            Some((Purpose::Save, path)) => {
                self.error =
                    write_files([(path, scene.to_toml())]).err().map(|error| error.to_string())
            }
            None => {}
        }
        if let Some((new, study)) = next {
            (view.focus, view.height) = (Vec3::ZERO, 9.0);
            view.angles = if new.space == Space::Flat { Vec2::ZERO } else { vec2(0.35, -0.4) };
            (*scene, *desk, stress.is_on) = (new, Desk { pair: [0, 1], study, ..default() }, false);
        }
    }

    fn open(&mut self, path: &Path) -> Option<(Scene, Study)> {
        let loaded = Scene::load(path);
        self.error = loaded.as_ref().err().map(|error| format!("{}: {error}", path.display()));
        loaded.ok().map(|scene| (scene, Study::Why))
    }
}
