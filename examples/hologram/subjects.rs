//! The list of subjects: adding, selecting and removing them, and what each is made from.

use bevy_egui::egui;
use bevy_overlap::hologram::Source;

use crate::common::theme;
use crate::files::{Files, Purpose};
use crate::project::{Project, Slot};

pub fn show(ui: &mut egui::Ui, project: &mut Project, files: &mut Files) {
    ui.horizontal(|ui| {
        ui.label(egui::RichText::new("Subjects").color(theme::BLUE));
        if ui.button("Add a file…").on_hover_text("A model, a drawing or a picture").clicked() {
            files.pick(Purpose::Open(Slot::New));
        }
        if ui.button("Add text").clicked() {
            project.load(Source::Text { text: "Ada 2027".into(), font: None }, Slot::New);
        }
    });
    let count = project.job.subjects.len();
    let mut removed = None;
    for (index, subject) in project.job.subjects.iter().enumerate() {
        ui.horizontal(|ui| {
            let remove = ui.add_enabled(count > 1, egui::Button::new("×").small());
            removed = removed.or(remove.on_hover_text("Remove it").clicked().then_some(index));
            let name = egui::Button::selectable(index == project.selected, subject.model.name());
            if ui.add(name.truncate()).clicked() {
                project.selected = index;
            }
        });
    }
    if let Some(index) = removed {
        project.remove(index);
    }
    edit_source(ui, project, files);
    ui.separator();
}

fn edit_source(ui: &mut egui::Ui, project: &mut Project, files: &mut Files) {
    match project.selected_source() {
        Some(Source::Text { mut text, font }) => {
            let editor = egui::TextEdit::multiline(&mut text).desired_rows(1).desired_width(190.0);
            let mut changed = false;
            ui.horizontal(|ui| {
                changed = ui.add(editor).changed();
                if ui.button("Font…").on_hover_text("A TrueType or OpenType file").clicked() {
                    files.pick(Purpose::Font);
                }
            });
            if changed {
                project.load(Source::Text { text, font }, Slot::Selected);
            }
        }
        Some(Source::File { path, .. }) => {
            let extension = path.extension().unwrap_or_default();
            let is_picture = Purpose::PICTURES.iter().any(|it| extension.eq_ignore_ascii_case(it));
            if is_picture && ui.button("Depth map…").on_hover_text("White is nearest").clicked() {
                files.pick(Purpose::DepthMap);
            }
        }
        _ => {}
    }
}
