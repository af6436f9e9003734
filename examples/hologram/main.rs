//! The hologram studio, from model to machine: `cargo run --example hologram [FILE]`.
//!
//! The [`project::Project`] rebuilds off the main thread whenever its subjects or settings change, with
//! the same library calls that `holo build` makes. The rest of the files show what it built.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod handles;
mod layers;
mod plate;
mod project;
mod settings_panel;
mod status;
mod subjects;
mod worker;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use common::{Canvas, View, theme};
use project::Project;

#[derive(Resource, Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Plate,
    RedCyan,
    SideBySide,
    Grooves,
    Removed,
    Toolpath,
}

const TABS: [(Tab, &str, &str); 6] = [
    (Tab::Plate, "Plate", "The plate as it will look, from the real toolpath"),
    (Tab::RedCyan, "Red-cyan", "In depth, for glasses with red on the left"),
    (Tab::SideBySide, "Side by side", "The left eye's view beside the right eye's"),
    (Tab::Grooves, "Grooves", "The model, its points, and their grooves coloured by depth"),
    (Tab::Removed, "Removed", "What occlusion and the clearance took away"),
    (Tab::Toolpath, "Toolpath", "The cuts and the rapids, in order"),
];

fn main() {
    common::app("bevy_overlap hologram studio")
        .insert_resource(Project::new(std::env::args_os().nth(1).map(Into::into)))
        .init_resource::<Tab>()
        .init_resource::<layers::Scrubber>()
        .add_systems(
            Update,
            (open_dropped_file, project::rebuild, layers::upload, layers::choose).chain(),
        )
        .add_systems(EguiPrimaryContextPass, show)
        .run();
}

fn open_dropped_file(mut drops: MessageReader<FileDragAndDrop>, mut project: ResMut<Project>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            project.open(path_buf.clone(), project::Slot::Selected);
        }
    }
}

fn show(
    mut contexts: EguiContexts,
    (mut project, mut tab, mut view, mut scrubber): (
        ResMut<Project>,
        ResMut<Tab>,
        ResMut<View>,
        ResMut<layers::Scrubber>,
    ),
    (mut files, mut plate, mut handles): (
        Local<files::Files>,
        Local<plate::Plate>,
        Local<handles::Handles>,
    ),
    mut canvas: ResMut<Canvas>,
) -> Result {
    let ui = &mut common::root_ui(contexts.ctx_mut()?);
    egui::Panel::top("files").frame(theme::panel()).show(ui, |ui| files.show(ui, &mut project));
    egui::Panel::left("settings").frame(theme::panel()).resizable(false).exact_size(300.0).show(
        ui,
        |ui| {
            subjects::show(ui, &mut project, &mut files);
            project.edit_settings(|settings| settings_panel::show(ui, settings));
        },
    );
    egui::Panel::bottom("status")
        .frame(theme::panel())
        .resizable(false)
        .exact_size(88.0)
        .show(ui, |ui| status::show(ui, &project));
    egui::Panel::top("tabs").frame(theme::panel()).show(ui, |ui| {
        ui.horizontal(|ui| {
            TABS.into_iter().for_each(|(value, name, help)| {
                _ = ui.selectable_value(&mut *tab, value, name).on_hover_text(help)
            })
        });
    });
    let Some(built) = &project.built.clone() else { return Ok(()) };
    match *tab {
        Tab::Plate | Tab::RedCyan | Tab::SideBySide => {
            let face = plate.show(ui, &mut canvas, built, *tab);
            if let Some(face) = face {
                let moves_subject =
                    *tab != Tab::SideBySide && handles.show(&face, built, &mut project);
                plate.steer(&face, moves_subject);
            }
        }
        Tab::Grooves | Tab::Removed | Tab::Toolpath => {
            layers::show(ui, built, *tab, &mut view, &mut scrubber)
        }
    }
    Ok(())
}
