//! A crowd of moving bodies, with plots of the plugin's own diagnostics.

use bevy::diagnostic::{DiagnosticPath, DiagnosticsStore};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};
use bevy_overlap::prelude::*;
use egui_plot::{Line, Plot, PlotPoints};

use crate::Desk;
use crate::common::{Canvas, theme};

#[derive(Resource)]
pub struct Stress {
    pub is_on: bool,
    count: usize,
}

impl Default for Stress {
    fn default() -> Self {
        Self { is_on: false, count: 10_000 }
    }
}

#[derive(Component)]
pub struct Wanderer(Vec2);

#[derive(SystemParam)]
pub struct Crowd<'w, 's> {
    bodies: Query<'w, 's, &'static Transform, With<Wanderer>>,
    collisions: Collisions2d<'w, 's>,
}

/// Three square units for each body.
fn arena_side(count: usize) -> f32 {
    (3.0 * count as f32).sqrt()
}

pub fn populate(
    stress: Res<Stress>,
    bodies: Query<Entity, With<Wanderer>>,
    mut commands: Commands,
) {
    let count = if stress.is_on { stress.count } else { 0 };
    if bodies.count() == count {
        return;
    }
    bodies.iter().for_each(|entity| commands.entity(entity).despawn());
    let shapes: [Collider2d; 4] = [
        Circle::new(0.5).into(),
        Rectangle::new(1.0, 0.7).into(),
        Capsule2d::new(0.3, 0.6).into(),
        RegularPolygon::new(0.55, 5).into(),
    ];
    commands.spawn_batch((0..count).map(move |index| {
        let random = || vec2(fastrand::f32(), fastrand::f32()) - 0.5;
        let transform = Transform::from_translation((random() * arena_side(count)).extend(0.0))
            .with_rotation(Quat::from_rotation_z(index as f32));
        (shapes[index % 4].clone(), transform, Wanderer(random() * 6.0))
    }));
}

pub fn wander(
    time: Res<Time>,
    desk: Res<Desk>,
    stress: Res<Stress>,
    mut bodies: Query<(&mut Transform, &mut Wanderer)>,
) {
    let (seconds, edge) = (desk.seconds(&time), Vec2::splat(arena_side(stress.count) / 2.0));
    if seconds > 0.0 {
        bodies.par_iter_mut().for_each(|(mut transform, mut wanderer)| {
            wanderer.0 = Vec2::select(
                (transform.translation.xy() * wanderer.0.signum()).cmpgt(edge),
                -wanderer.0,
                wanderer.0,
            );
            transform.translation += wanderer.0.extend(0.0) * seconds;
        });
    }
}

impl Stress {
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        canvas: &mut Canvas,
        diagnostics: &DiagnosticsStore,
        crowd: &Crowd,
    ) {
        egui::Panel::right("figures").frame(theme::panel()).resizable(false).exact_size(420.0).show(ui, |ui| {
            theme::heading(ui, "Circles, boxes, capsules and pentagons");
            ui.add(egui::Slider::new(&mut self.count, 100..=100_000).logarithmic(true).text("bodies"));
            type Paths = OverlapDiagnosticsPlugin;
            plot(ui, diagnostics, "Collision time, in ms", &[(Paths::STEP_TIME, "ms a frame", theme::BLUE)]);
            let pairs = [(Paths::CANDIDATE_PAIRS, "tested", theme::MUTED), (Paths::OVERLAPPING_PAIRS, "overlapping", theme::ORANGE)];
            plot(ui, diagnostics, "Pairs", &pairs);
            theme::hint(ui, "Each body is drawn as a dot, in orange if it overlaps another. Build with --release for true times.");
        });
        // One picture costs the same for any crowd, where an outline for each body would not.
        let room = ui.available_rect_before_wrap().shrink(12.0);
        let side = room.size().min_elem().max(16.0);
        let (mut image, scale) = (
            egui::ColorImage::filled([side as usize; 2], theme::BACKDROP),
            side / arena_side(self.count),
        );
        let overlapping = crowd
            .collisions
            .iter()
            .flat_map(<[Entity; 2]>::from)
            .filter_map(|entity| crowd.bodies.get(entity).ok());
        for (transform, color) in crowd
            .bodies
            .iter()
            .map(|it| (it, theme::BLUE.gamma_multiply(0.6)))
            .chain(overlapping.map(|it| (it, theme::ORANGE)))
        {
            let (center, radius) =
                (transform.translation.xy() * scale + side / 2.0, (0.5 * scale).max(0.6));
            let (low, high) = (
                (center - radius).as_uvec2(),
                (center + radius + 1.0).as_uvec2().min(UVec2::splat(side as u32)),
            );
            let pixels = (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| uvec2(x, y)));
            pixels
                .filter(|pixel| (pixel.as_vec2() + 0.5).distance(center) <= radius)
                .for_each(|pixel| image[(pixel.x as usize, pixel.y as usize)] = color);
        }
        canvas.next = Some(image);
        egui::Image::from_texture((canvas.texture, egui::Vec2::splat(side))).paint_at(
            ui,
            egui::Rect::from_center_size(room.center(), egui::Vec2::splat(side.floor())),
        );
    }
}

fn plot(
    ui: &mut egui::Ui,
    diagnostics: &DiagnosticsStore,
    title: &str,
    series: &[(DiagnosticPath, &str, Color32)],
) {
    theme::heading(ui, title);
    let history = |path| {
        diagnostics.get(path).into_iter().flat_map(|diagnostic| diagnostic.values().copied())
    };
    ui.horizontal(|ui| {
        for (path, name, color) in series {
            let value = history(path).last().unwrap_or(0.0);
            ui.label(
                egui::RichText::new(format!(
                    "{value:.0$} {name}",
                    if value < 100.0 { 2 } else { 0 }
                ))
                .size(16.0)
                .color(*color),
            );
        }
    });
    Plot::new(title)
        .height(190.0)
        .include_y(0.0)
        .show_grid([false, true])
        .grid_color(theme::LINE)
        .show_axes([false, true])
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .show(ui, |plot| {
            for (path, name, color) in series {
                plot.line(
                    Line::new(*name, PlotPoints::from_ys_f64(&history(path).collect::<Vec<_>>()))
                        .color(*color)
                        .width(1.5),
                );
            }
        });
}
