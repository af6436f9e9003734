//! Steps through the library's own search for the farthest point of a polygon or a curve.

use bevy::prelude::*;
use bevy_egui::egui;
use bevy_overlap::geometry::{ConvexOutline, SearchStep, Vector};
use bevy_overlap::prelude::*;
use egui_plot::{Line, Plot, PlotPoints, Points, VLine};

use crate::common::theme;
use crate::scene::Scene;
use crate::stage::Stage;

const DEPTH: u32 = 9;

pub struct Dichotomy {
    degrees: f32,
    step: usize,
}

impl Default for Dichotomy {
    fn default() -> Self {
        Self { degrees: 50.0, step: 2 }
    }
}

/// A finished search.
struct Search {
    /// The outline, in the shape's own space.
    point: Box<dyn Fn(f32) -> Vec2>,
    steps: Vec<SearchStep>,
    found: Vec2,
    /// What it would take to be as precise by trying every point.
    brute_force: usize,
}

impl Search {
    fn of_curve(curve: ParametricCurve<Vec2>, direction: Vec2) -> Self {
        let mut steps = Vec::new();
        let found = curve.search(direction, DEPTH, |step| steps.push(step));
        Self { point: Box::new(move |t| curve.point(t)), steps, found, brute_force: 3 << DEPTH }
    }

    fn of_polygon(outline: ConvexOutline, direction: Vec2) -> Self {
        let (mut steps, count) = (Vec::new(), outline.vertices().len());
        let found = outline.vertices()[outline.search(direction, |step| steps.push(step))];
        let point = move |t: f32| {
            let (place, corner) = (t.rem_euclid(1.0) * count as f32, |index: usize| {
                outline.vertices()[index % count]
            });
            corner(place as usize).lerp(corner(place as usize + 1), place.fract())
        };
        Self { point: Box::new(point), steps, found, brute_force: count }
    }
}

impl Dichotomy {
    pub fn show<V: Dimension>(
        &mut self,
        ui: &mut egui::Ui,
        stage: &Stage<V>,
        scene: &Scene,
        chosen: usize,
    ) {
        let (axis, nothing) = (
            Vec2::from_angle(self.degrees.to_radians()),
            "Click a convex polygon or a parametric curve, in a 2D scene.",
        );
        let (Some(placed), Some(body), 2) =
            (stage.placed(chosen), scene.bodies.get(chosen), V::DIM)
        else {
            return theme::hint(ui, nothing);
        };
        let direction = Vec2::from_fn(|i| placed.pose.axes()[i].dot(axis.resize()));
        let polygon = || {
            ConvexOutline::new(placed.shape.vertices()?.into_iter().map(Vector::resize))
                .ok()
                .filter(|it| it.vertices().len() > 2)
        };
        let search = body.kind().curve(body).map(|curve| Search::of_curve(curve, direction));
        let Some(search) = search.or_else(|| Some(Search::of_polygon(polygon()?, direction)))
        else {
            return theme::hint(ui, nothing);
        };

        ui.add(
            egui::Slider::new(&mut self.degrees, -180.0..=180.0)
                .suffix("°")
                .fixed_decimals(0)
                .text("axis"),
        );
        let last = search.steps.len();
        ui.horizontal(|ui| {
            self.step = (self.step + usize::from(ui.button("Next").clicked())) % (last + 1);
            ui.add(egui::Slider::new(&mut self.step, 0..=last).text("step"));
        });
        let SearchStep { bracket, probe, .. } = search.steps[self.step.min(last - 1)];
        let within =
            |from: f32, to: f32| (0..=240).map(move |i| from + (to - from) * i as f32 / 240.0);
        let graph = |t: f32| [f64::from(t), f64::from((search.point)(t).dot(direction))];
        // The plot is centred on the answer, so that a bracket never wraps round its edge.
        let middle = search.steps[last - 1].probe;
        let shown = if bracket.max - bracket.min < 1.0 {
            [bracket.min, bracket.max]
        } else {
            [middle - 0.5, middle + 0.5]
        };

        theme::heading(ui, "The projection round the outline");
        Plot::new("projection")
            .height(230.0)
            .x_axis_label("t")
            .x_grid_spacer(egui_plot::uniform_grid_spacer(|_| [0.25, 0.5, 1.0]))
            .y_axis_label("P(t)")
            .grid_color(theme::LINE)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .show(ui, |plot| {
                plot.line(
                    Line::new(
                        "P(t)",
                        within(middle - 0.5, middle + 0.5).map(graph).collect::<PlotPoints>(),
                    )
                    .color(theme::MUTED),
                );
                plot.line(
                    Line::new(
                        "bracket",
                        within(shown[0], shown[1]).map(graph).collect::<PlotPoints>(),
                    )
                    .color(theme::ORANGE)
                    .width(3.0),
                );
                shown.into_iter().for_each(|end| {
                    plot.vline(VLine::new("bracket", end).color(theme::ORANGE.gamma_multiply(0.5)))
                });
                plot.points(
                    Points::new("probe", vec![graph(probe)]).radius(4.5).color(theme::TEXT),
                );
            });
        let evaluations =
            |steps: &[SearchStep]| steps.iter().map(|step| step.evaluations).sum::<u32>();
        ui.label(format!(
            "{} evaluations so far, and {} in all.",
            evaluations(&search.steps[..self.step]),
            evaluations(&search.steps)
        ));
        ui.label(format!("Brute force would take {}.", search.brute_force));
        theme::hint(
            ui,
            match placed.shape.piece_count() {
                1 => {
                    "On a convex outline P rises once and falls once, so each step can throw half of the bracket away."
                }
                _ => {
                    "This outline is concave, so P has several peaks and the search may find a lesser one. Its collider is split into convex pieces instead."
                }
            },
        );

        let in_world = |point: Vec2| placed.pose.transform_point(point.resize());
        if self.step < last {
            stage.painter.line(
                within(shown[0], shown[1]).map(|t| stage.at(in_world((search.point)(t)))).collect(),
                (4.5, theme::ORANGE),
            );
            stage.dot(in_world((search.point)(probe)), theme::TEXT);
        } else {
            stage.dashes(
                [-3.0, 3.0].map(|end| in_world(search.found) + (axis.perp() * end).resize()),
                theme::GREEN,
            );
            stage.dot(in_world(search.found), theme::GREEN);
        }
        stage.arrow(
            [0.0, 1.3].map(|length| placed.pose.translation() + (axis * length).resize()),
            theme::TEXT,
        );
    }
}
