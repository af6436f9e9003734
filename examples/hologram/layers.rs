//! The 3D views. Each build's meshes go to the GPU once, and a view only chooses which are seen.

use bevy::asset::RenderAssetUsages;
use bevy::math::{DVec2, DVec3};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};
use bevy_overlap::hologram::{Bezier, Hologram, Removal};

use crate::Tab;
use crate::common::{View, theme};
use crate::project::{Built, Project};

/// The toolpath is split into this many meshes, which the scrubber shows one by one.
const CHAPTERS: usize = 128;

#[derive(Component, Clone, Copy)]
pub enum Layer {
    Frame,
    Model,
    Grooves,
    Removed,
    /// The cuts before this one, back to the last chapter's.
    Chapter(usize),
}

/// The share of the cuts that the toolpath view shows.
#[derive(Resource)]
pub struct Scrubber {
    done: f32,
    playing: bool,
    /// The plate that the camera was last fitted to.
    framed: [f64; 2],
}

impl Default for Scrubber {
    fn default() -> Self {
        Self { done: 0.6, playing: false, framed: [0.0; 2] }
    }
}

/// From blue for the nearest, through green, to red for the farthest.
fn depth_color(share: f64) -> Color {
    Color::hsl(220.0 * (1.0 - share as f32), 0.8, 0.58)
}

#[derive(Default)]
struct Lines(Vec<(Vec3, Color)>);

impl Lines {
    fn line(&mut self, ends: [DVec3; 2], color: Color) {
        self.0.extend(ends.map(|end| (end.as_vec3(), color)));
    }

    fn curve(&mut self, curve: Bezier, color: Color) {
        let pieces = (curve.0[0].distance(curve.0[3]) / 0.8).clamp(1.0, 4.0) as u32;
        (0..pieces).for_each(|i| {
            self.line(
                [i, i + 1].map(|i| curve.point(f64::from(i) / f64::from(pieces)).extend(0.0)),
                color,
            )
        });
    }

    fn cross(&mut self, at: DVec3, size: f64, color: Color) {
        DVec3::AXES
            .into_iter()
            .for_each(|axis| self.line([at - axis * size, at + axis * size], color));
    }

    /// Some of the cuts, each with the rapid that leads to it.
    fn of_route(hologram: &Hologram, cuts: std::ops::Range<usize>) -> Self {
        let (mut lines, settings) = (Self::default(), &hologram.report().settings);
        let mut tool = cuts
            .start
            .checked_sub(1)
            .map_or(settings.machine.origin.into(), |before| hologram.cut(before).ends()[1]);
        for cut in cuts.map(|index| hologram.cut(index)) {
            lines.line(
                [tool, cut.ends()[0]].map(|end| end.extend(0.3)),
                theme::in_bevy(theme::ORANGE),
            );
            cut.beziers().for_each(|curve| lines.curve(curve, theme::in_bevy(theme::BLUE)));
            tool = cut.ends()[1];
        }
        lines
    }

    fn mesh(self) -> Mesh {
        let (positions, colors): (Vec<Vec3>, Vec<[f32; 4]>) =
            self.0.into_iter().map(|(at, color)| (at, color.to_linear().to_f32_array())).unzip();
        Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    }
}

fn chapter_length(hologram: &Hologram) -> usize {
    hologram.cuts().len().div_ceil(CHAPTERS)
}

pub fn meshes(hologram: &Hologram) -> Vec<(Layer, Mesh)> {
    let (settings, [mut frame, mut grooves, mut removed]) =
        (&hologram.report().settings, [(); 3].map(|()| Lines::default()));
    for side in settings.plate.outline().array_windows() {
        frame.line(side.map(|corner| corner.extend(0.0)), theme::in_bevy(theme::MUTED));
    }

    let (near, far) = hologram
        .points()
        .fold((f64::MIN, f64::MAX), |(near, far), point| (near.max(point.z), far.min(point.z)));
    let (color, dot) = (
        |point: DVec3| depth_color((near - point.z) / (near - far).max(1e-9)),
        settings.plate.size[0] / 500.0,
    );
    hologram.points().for_each(|point| grooves.cross(point, dot, Color::WHITE));
    for cut in hologram.cuts() {
        for curve in cut.beziers() {
            grooves.curve(curve, color(cut.point));
            removed.curve(curve, theme::in_bevy(theme::LINE));
        }
    }
    for (cause, curve) in hologram.removed() {
        removed.curve(
            curve,
            theme::in_bevy(if cause == Removal::Clearance { theme::RED } else { theme::BLUE }),
        );
    }

    let mut meshes = vec![
        (Layer::Frame, frame.mesh()),
        (Layer::Grooves, grooves.mesh()),
        (Layer::Removed, removed.mesh()),
    ];
    for start in (0..hologram.cuts().len()).step_by(chapter_length(hologram)) {
        let end = hologram.cuts().len().min(start + chapter_length(hologram));
        meshes.push((Layer::Chapter(end), Lines::of_route(hologram, start..end).mesh()));
    }
    let (positions, triangles) = hologram.mesh();
    if !triangles.is_empty() {
        let solid = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.to_vec())
            .with_inserted_indices(Indices::U32(triangles.concat()));
        meshes.push((Layer::Model, solid.with_computed_area_weighted_normals()));
    }
    meshes
}

pub fn upload(
    mut project: ResMut<Project>,
    old: Query<Entity, With<Layer>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    if project.new_meshes.is_empty() {
        return;
    }
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let ink = materials.add(StandardMaterial { unlit: true, ..default() });
    let clay = materials.add(StandardMaterial {
        cull_mode: None,
        double_sided: true,
        ..Color::srgb(0.3, 0.33, 0.4).into()
    });
    for (layer, mesh) in project.new_meshes.drain(..) {
        let material = if matches!(layer, Layer::Model) { &clay } else { &ink };
        commands.spawn((layer, Mesh3d(meshes.add(mesh)), MeshMaterial3d(material.clone())));
    }
}

fn cuts_done(scrubber: &Scrubber, hologram: &Hologram) -> usize {
    (f64::from(scrubber.done) * hologram.cuts().len() as f64) as usize
}

pub fn choose(
    tab: Res<Tab>,
    scrubber: Res<Scrubber>,
    project: Res<Project>,
    mut layers: Query<(&Layer, &mut Visibility)>,
    mut gizmos: Gizmos,
) {
    let Some(Built { hologram, .. }) = project.built.as_deref() else { return };
    let done = cuts_done(&scrubber, hologram);
    for (layer, mut visibility) in &mut layers {
        let is_seen = match (*layer, *tab) {
            (Layer::Chapter(end), Tab::Toolpath) => end <= done,
            (Layer::Frame, Tab::Grooves | Tab::Removed | Tab::Toolpath) => true,
            (Layer::Model | Layer::Grooves, Tab::Grooves) | (Layer::Removed, Tab::Removed) => true,
            _ => false,
        };
        visibility.set_if_neq(if is_seen { Visibility::Visible } else { Visibility::Hidden });
    }
    if *tab == Tab::Toolpath {
        let unfinished = Lines::of_route(hologram, done - done % chapter_length(hologram)..done);
        unfinished
            .0
            .as_chunks()
            .0
            .iter()
            .for_each(|&[(from, color), (to, _)]| gizmos.line(from, to, color));
    }
}

/// The legend, the scrubber and the camera's input.
pub fn show(
    ui: &mut egui::Ui,
    Built { hologram, .. }: &Built,
    tab: Tab,
    view: &mut View,
    scrubber: &mut Scrubber,
) {
    let report = hologram.report();
    if std::mem::replace(&mut scrubber.framed, report.settings.plate.size)
        != report.settings.plate.size
    {
        let plate = DVec2::from(report.settings.plate.size).as_vec2();
        (view.focus, view.height, view.angles) = (
            (plate / 2.0).extend(-plate.x / 12.0),
            1.32 * plate.y.max(plate.x / 1.6),
            vec2(0.5, -0.2),
        );
    }
    egui::Panel::bottom("legend").frame(theme::panel()).show(ui, |ui| {
        ui.horizontal(|ui| {
            let shade = |share| {
                let [r, g, b] = depth_color(share).to_srgba().to_u8_array_no_alpha();
                Color32::from_rgb(r, g, b)
            };
            let keys: &[(Color32, &str)] = match tab {
                Tab::Grooves => &[
                    (shade(0.0), "near"),
                    (shade(0.5), "middle"),
                    (shade(1.0), "far"),
                    (Color32::WHITE, "the points shown"),
                ],
                Tab::Removed => &[
                    (theme::BLUE, "hidden by a subject"),
                    (theme::RED, "too near another groove"),
                    (theme::LINE, "kept"),
                ],
                _ => &[(theme::BLUE, "cuts"), (theme::ORANGE, "rapids")],
            };
            for &(color, meaning) in keys {
                let (swatch, _) =
                    ui.allocate_exact_size(egui::vec2(16.0, 4.0), egui::Sense::hover());
                ui.painter().rect_filled(swatch, 2.0, color);
                ui.label(meaning);
            }
            ui.separator();
            if tab == Tab::Toolpath {
                ui.toggle_value(&mut scrubber.playing, "Play");
                ui.spacing_mut().slider_width = 380.0;
                ui.add(egui::Slider::new(&mut scrubber.done, 0.0..=1.0).show_value(false));
                ui.label(format!("{} of {} cuts", cuts_done(scrubber, hologram), report.grooves));
            } else {
                theme::hint(ui, "Drag to orbit  ·  Right-drag to pan  ·  Scroll to zoom");
            }
        });
    });
    let (response, painter) = view.occupy(ui);
    view.steer(&response, false);
    if scrubber.playing {
        scrubber.done = (scrubber.done + ui.input(|input| input.stable_dt) / 30.0).fract();
    }
    if let Some(last) =
        cuts_done(scrubber, hologram).checked_sub(1).filter(|_| tab == Tab::Toolpath)
    {
        painter.circle_stroke(
            view.to_screen(hologram.cut(last).ends()[1].extend(0.0).as_vec3()),
            7.0,
            (2.0, theme::TEXT),
        );
    }
}
