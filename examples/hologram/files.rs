//! The bar on top: subjects and jobs in, toolpaths out.

use std::path::{Path, PathBuf};

use bevy_egui::egui;
use bevy_overlap::hologram::{Format, Job, MachineSettings, Model, Settings, Source, write_files};

use crate::common::Dialog;
use crate::project::{BUNDLED, Project, Slot};
use crate::worker::Worker;

#[derive(Clone, Copy)]
pub enum Purpose {
    Open(Slot),
    OpenJob,
    Font,
    DepthMap,
    Listing,
    HeightMap,
    SaveJob,
    Export(Format),
}

impl Purpose {
    pub const PICTURES: &[&str] = &["png", "jpg", "jpeg"];
}

#[derive(Default)]
pub struct Files {
    dialog: Dialog<Purpose>,
    writer: Worker<PathBuf>,
}

impl Files {
    pub fn pick(&mut self, purpose: Purpose) {
        let extensions = match purpose {
            Purpose::Open(_) => Model::EXTENSIONS,
            Purpose::Font => &["ttf", "otf", "ttc"],
            Purpose::DepthMap => Purpose::PICTURES,
            Purpose::Listing | Purpose::HeightMap => &["txt", "csv", "log"],
            _ => &["toml"],
        };
        self.dialog.pick(purpose, extensions);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, project: &mut Project) {
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new("Hologram studio").size(16.0).strong());
            for (index, (name, _)) in BUNDLED.iter().enumerate() {
                if ui.button(*name).on_hover_text("A bundled model, for the selected subject").clicked() {
                    project.open_bundled(index);
                }
            }
            let help = "A model, a drawing or a picture, for the selected subject. You can also drop one on the window.";
            if ui.button("Open…").on_hover_text(help).clicked() {
                self.pick(Purpose::Open(Slot::Selected));
            }
            ui.menu_button("Job", |ui| self.job_menu(ui, project));
            ui.menu_button("Machine", |ui| self.machine_menu(ui, project));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| self.exports(ui, project));
        });
        if let Some((purpose, path)) = self.dialog.show(ui.ctx()) {
            self.act(purpose, path, project);
        }
        if let Some(outcome) = self.writer.poll() {
            project.notice = Some(outcome.map(|path| format!("Wrote {}", path.display())));
        }
    }

    fn job_menu(&mut self, ui: &mut egui::Ui, project: &mut Project) {
        if ui.button("Load a job or settings…").clicked() {
            self.pick(Purpose::OpenJob);
        }
        if ui.button("Save…").clicked() {
            self.dialog.save(Purpose::SaveJob, "job.toml");
        }
        if ui.button("Reset the settings").clicked() {
            project.edit_settings(|settings| *settings = Settings::default());
        }
    }

    fn machine_menu(&mut self, ui: &mut egui::Ui, project: &mut Project) {
        for name in MachineSettings::profiles() {
            if ui.button(name).clicked() {
                project.describe_machine(Path::new(name));
            }
        }
        ui.separator();
        if ui.button("Load GRBL's answer to $$…").clicked() {
            self.pick(Purpose::Listing);
        }
        if ui.button("Load a height map…").clicked() {
            self.pick(Purpose::HeightMap);
        }
    }

    fn exports(&mut self, ui: &mut egui::Ui, project: &Project) {
        let name = project.job.subjects.first().map_or("", |subject| subject.model.name());
        let stem = Path::new(name).file_stem().unwrap_or_default().display();
        let is_ready = project.current().is_some() && !self.writer.is_busy();
        let formats = [
            (Format::Dxf, "DXF", "dxf"),
            (Format::Svg, "SVG", "svg"),
            (Format::Gcode, "G-code", "nc"),
        ];
        for (format, label, extension) in formats {
            let button = ui.add_enabled(is_ready, egui::Button::new(format!("Export {label}")));
            if button.on_hover_text("The same bytes that `holo build` writes").clicked() {
                self.dialog.save(Purpose::Export(format), &format!("{stem}-plate.{extension}"));
            }
        }
    }

    fn act(&mut self, purpose: Purpose, path: PathBuf, project: &mut Project) {
        match (purpose, project.selected_source()) {
            (Purpose::Open(slot), _) => project.open(path, slot),
            (Purpose::OpenJob, _) => project.open(path, Slot::Selected),
            (Purpose::Font, Some(Source::Text { text, .. })) => {
                project.load(Source::Text { text, font: Some(path) }, Slot::Selected);
            }
            (Purpose::DepthMap, Some(Source::File { path: picture, .. })) => {
                project.load(Source::File { path: picture, depth_map: Some(path) }, Slot::Selected);
            }
            (Purpose::Font | Purpose::DepthMap, _) => {}
            (Purpose::Listing, _) => project.describe_machine(&path),
            (Purpose::HeightMap, _) => project.job.machine.height_map = Some(path),
            _ if is_input(&path, &project.job) => {
                project.notice =
                    Some(Err(format!("{} is an input, and was not overwritten", path.display())));
            }
            (Purpose::SaveJob, _) => {
                let job = project.job.clone();
                self.writer.start(move || {
                    let text = job.to_toml(path.parent().unwrap_or(&path))?;
                    write_files([(&path, text)]).map(|()| path)
                });
            }
            (Purpose::Export(format), _) => match project.current().cloned() {
                Some(built) => self.writer.start(move || {
                    write_files([(&path, built.hologram.export(format))]).map(|()| path)
                }),
                None => {
                    project.notice =
                        Some(Err("Nothing was written, because the hologram changed".into()))
                }
            },
        }
    }
}

fn is_input(path: &Path, job: &Job) -> bool {
    let Ok(target) = path.canonicalize() else { return false };
    job.files().any(|input| input.canonicalize().is_ok_and(|input| input == target))
}
