//! A sandbox for studying collisions: `cargo run --example sandbox [SCENE]`.
//!
//! The [`scene::Scene`] is plain data, which the panels edit and [`mirror`] copies into entities.
//! Everything that is shown about it comes back from the plugin and its public geometry.

mod casts;
#[path = "../common/mod.rs"]
mod common;
mod dichotomy;
mod editor;
mod explain;
mod kinds;
mod log;
mod mirror;
mod scene;
mod solid;
mod stage;
mod stress;
mod toolbar;

use bevy::diagnostic::DiagnosticsStore;
use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_overlap::prelude::*;
use common::{Canvas, View, theme};
use mirror::Mirror;
use scene::{Scene, Space};
use stage::Stage;

/// What the panel on the right studies.
#[derive(Clone, Copy, Default, PartialEq)]
enum Study {
    #[default]
    Why,
    Dichotomy,
    Casts,
}

/// All of the app's state that is not saved with a scene.
#[derive(Resource, Default)]
struct Desk {
    study: Study,
    /// The body being edited, and the one that it is compared with.
    pair: [usize; 2],
    paused: bool,
    step_once: bool,
    grip: Option<stage::Grip>,
    axis: explain::Axis,
    dichotomy: dichotomy::Dichotomy,
    cast: casts::Cast,
}

impl Desk {
    /// How far the bodies move in this frame, in seconds.
    fn seconds(&self, time: &Time) -> f32 {
        if self.paused { f32::from(self.step_once) / 30.0 } else { time.delta_secs().min(0.1) }
    }
}

fn main() {
    common::app("bevy_overlap sandbox")
        .add_plugins((OverlapPlugin::default(), OverlapDiagnosticsPlugin))
        .init_resource::<Scene>()
        .init_resource::<Desk>()
        .init_resource::<Mirror>()
        .init_resource::<log::Log>()
        .init_resource::<stress::Stress>()
        .add_systems(
            Update,
            (drift, stress::populate, stress::wander, mirror::copy_scene, solid::dress).chain(),
        )
        .add_systems(Last, log::listen)
        .add_systems(EguiPrimaryContextPass, show)
        .run();
}

fn drift(time: Res<Time>, desk: Res<Desk>, mut scene: ResMut<Scene>) {
    let held = desk.grip.map(|_| desk.pair[0]);
    for (_, body) in scene.bodies.iter_mut().enumerate().filter(|&(index, _)| held != Some(index)) {
        body.advance(desk.seconds(&time));
    }
}

fn show(
    mut contexts: EguiContexts,
    (mut scene, mut desk, mut view, mut canvas): (
        ResMut<Scene>,
        ResMut<Desk>,
        ResMut<View>,
        ResMut<Canvas>,
    ),
    (mut toolbar, mut stress, mut log): (
        Local<toolbar::Toolbar>,
        ResMut<stress::Stress>,
        ResMut<log::Log>,
    ),
    (mirror, diagnostics, crowd): (Res<Mirror>, Res<DiagnosticsStore>, stress::Crowd),
    (flat, solid, hyper): (SpatialQuery2d, SpatialQuery3d, SpatialQuery4d),
) -> Result {
    let ui = &mut common::root_ui(contexts.ctx_mut()?);
    desk.step_once &= ui.ctx().current_pass_index() > 0;
    egui::Panel::top("toolbar")
        .frame(theme::panel())
        .show(ui, |ui| toolbar.show(ui, &mut scene, &mut desk, &mut view, &mut stress));
    if stress.is_on {
        stress.show(ui, &mut canvas, &diagnostics, &crowd);
        return Ok(());
    }
    let side =
        |panel: egui::Panel, width| panel.frame(theme::panel()).resizable(false).exact_size(width);
    side(egui::Panel::left("editor"), 262.0)
        .show(ui, |ui| editor::show(ui, &mut scene, &mut desk.pair, &mirror, view.focus));
    let study = side(egui::Panel::right("study"), 320.0)
        .show(ui, |ui| ui.available_rect_before_wrap())
        .inner;
    side(egui::Panel::bottom("log"), 112.0).show(ui, |ui| log.show(ui));
    let study = &mut ui.new_child(egui::UiBuilder::new().max_rect(study));

    let (response, painter) = view.occupy(ui);
    let (scene, desk, view, mirror) = (&mut *scene, &mut *desk, &mut *view, &*mirror);
    let input = (&response, study);
    match scene.space {
        Space::Flat => Stage { painter, view, mirror, spatial: &flat }.show(input, scene, desk),
        Space::Solid => Stage { painter, view, mirror, spatial: &solid }.show(input, scene, desk),
        Space::Hyper => Stage { painter, view, mirror, spatial: &hyper }.show(input, scene, desk),
    }
    Ok(())
}
