//! The bar on top: models and settings in, toolpaths out.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;
use bevy_overlap::hologram::{Format, HologramError, Settings, write_files};

use crate::common::Dialog;
use crate::project::{BUNDLED, Project};
use crate::worker::Worker;

#[derive(Clone, Copy)]
enum Purpose {
    Open,
    SaveSettings,
    Export(Format),
}

#[derive(Default)]
pub struct Files {
    dialog: Dialog<Purpose>,
    writer: Worker<Result<PathBuf, HologramError>>,
}

impl Files {
    pub fn show(&mut self, ui: &mut egui::Ui, project: &mut Project) {
        let name = project.model.as_ref().map_or(String::new(), |model| model.name().into());
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new("Hologram studio").size(16.0).strong());
            for (index, (bundled, _)) in BUNDLED.iter().enumerate() {
                if ui
                    .selectable_label(project.source.is_none() && name == *bundled, *bundled)
                    .on_hover_text("A bundled model")
                    .clicked()
                {
                    project.open_bundled(index);
                }
            }
            if project.source.is_some() {
                let label =
                    egui::Button::selectable(true, &name).truncate().sense(egui::Sense::hover());
                ui.add_sized([130.0, ui.available_height()], label)
                    .on_hover_text("The model that is open");
            }
            if ui
                .button("Open a model…")
                .on_hover_text(
                    "STL, OBJ, PLY, glTF, GLB or SVG. You can also drop a file on the window.",
                )
                .clicked()
            {
                self.dialog.pick(Purpose::Open, &["stl", "obj", "ply", "gltf", "glb", "svg"]);
            }
            ui.menu_button("Settings", |ui| {
                if ui.button("Load…").clicked() {
                    self.dialog.pick(Purpose::Open, &["toml"]);
                }
                if ui.button("Save…").clicked() {
                    self.dialog.save(Purpose::SaveSettings, "settings.toml");
                }
                if ui.button("Reset to the defaults").clicked() {
                    project.settings = Settings::default();
                }
            });
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let stem = Path::new(&name).file_stem().unwrap_or_default().display();
                for (format, label, extension) in [
                    (Format::Dxf, "DXF", "dxf"),
                    (Format::Svg, "SVG", "svg"),
                    (Format::Gcode, "G-code", "nc"),
                ] {
                    let button = ui.add_enabled(
                        project.current().is_some() && !self.writer.is_busy(),
                        egui::Button::new(format!("Export {label}")),
                    );
                    if button.on_hover_text("The same bytes that `holo build` writes").clicked() {
                        self.dialog
                            .save(Purpose::Export(format), &format!("{stem}-plate.{extension}"));
                    }
                }
            });
        });
        match self.dialog.show(ui.ctx()) {
            Some((Purpose::Open, path)) => project.open(path),
            Some((_, path))
                if project.source.is_some() && path.canonicalize().ok() == project.source =>
            {
                project.notice =
                    Some(Err(format!("{} is the model, and was not overwritten", path.display())));
            }
            Some((Purpose::SaveSettings, path)) => {
                let text = project.settings.to_toml();
                self.writer.start(move || write_files([(&path, text)]).map(|()| path));
            }
            Some((Purpose::Export(format), path)) => match project.current().cloned() {
                Some(built) => self.writer.start(move || {
                    write_files([(&path, built.hologram.export(format))]).map(|()| path)
                }),
                None => {
                    project.notice =
                        Some(Err("Nothing was written, because the hologram changed".into()))
                }
            },
            None => {}
        }
        if let Some(outcome) = self.writer.poll() {
            project.notice = Some(
                outcome
                    .map(|path| format!("Wrote {}", path.display()))
                    .map_err(|error| error.to_string()),
            );
        }
    }
}
