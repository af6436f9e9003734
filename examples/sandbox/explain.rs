//! Why a pair overlaps or does not: the shadows of both on each axis that might part them.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};
use bevy_overlap::geometry::{Aabb, Placed, Shadow, Vector};
use bevy_overlap::prelude::*;

use crate::common::theme;
use crate::mirror::label;
use crate::scene::Scene;
use crate::stage::{PAIR_COLORS, Stage};

const MOST_NORMALS: usize = 6;

/// The axis that is drawn in the scene.
#[derive(Default)]
pub struct Axis {
    /// A place in the list of candidates.
    chosen: usize,
    /// The last candidate is turned by hand, to this azimuth and elevation in degrees.
    by_hand: Vec2,
}

impl Axis {
    pub fn show<V: Dimension>(
        &mut self,
        ui: &mut egui::Ui,
        stage: &Stage<V>,
        scene: &Scene,
        pair: [usize; 2],
    ) {
        let (Some(a), Some(b), true) = (
            stage.placed(pair[0]),
            stage.placed(pair[1]),
            pair[0] != pair[1] && pair.iter().all(|&i| i < scene.bodies.len()),
        ) else {
            return theme::hint(ui, "Click one shape and right-click another to compare them.");
        };
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(PAIR_COLORS[0], label(pair[0], &scene.bodies[pair[0]]));
            ui.label("and");
            ui.colored_label(PAIR_COLORS[1], label(pair[1], &scene.bodies[pair[1]]));
        });
        let best = verdict(ui, stage, a, b);
        box_of_overlap(ui, stage, [a, b].map(Placed::bounds));

        theme::heading(ui, "Shadows on each axis");
        let mut candidates = candidates(best, [a, b]);
        let turned = Quat::from_rotation_y(-self.by_hand.y.to_radians())
            * Vec2::from_angle(self.by_hand.x.to_radians()).extend(0.0);
        candidates.extend(Unit::new(turned.resize()).map(|axis| ("By hand".into(), axis)));
        let mut slider = |value, text| {
            ui.add(
                egui::Slider::new(value, -180.0..=180.0).suffix("°").fixed_decimals(0).text(text),
            )
            .changed()
        };
        let Vec2 { x: around, y: up } = &mut self.by_hand;
        if slider(around, "turn an axis") | (V::DIM > 2 && slider(up, "tilt it"))
            || self.chosen >= candidates.len()
        {
            self.chosen = candidates.len() - 1;
        }
        for (index, (name, axis)) in candidates.iter().enumerate() {
            if row(ui, name, [a, b].map(|placed| placed.project(*axis)), index == self.chosen)
                .clicked()
            {
                self.chosen = index;
            }
        }
        let concave = a.shape.piece_count() + b.shape.piece_count() > 2;
        theme::hint(
            ui,
            match concave {
                true => {
                    "A concave shape casts the shadow of its hull, so the verdict comes from its convex pieces."
                }
                false => {
                    "One gap is enough to prove them apart. If there is none, the least overlap is the shortest push."
                }
            },
        );
        draw_axis(stage, candidates[self.chosen].1, [a, b]);
    }
}

/// Says and draws the library's answer, and returns its axis.
fn verdict<V: Dimension>(
    ui: &mut egui::Ui,
    stage: &Stage<V>,
    a: Placed<V>,
    b: Placed<V>,
) -> Option<(&'static str, V)> {
    if let Some(contact) = a.contact(b) {
        ui.label(
            RichText::new(format!("Overlapping by {:.2} units", contact.depth.min(1e6)))
                .size(18.0)
                .color(theme::RED),
        );
        let half = contact.normal * (contact.depth.min(1e3) / 2.0);
        stage.arrow([contact.point - half, contact.point + half], theme::TEXT);
        stage.dot(contact.point, theme::RED);
        return Some(("Shortest push", contact.normal));
    }
    let closest = a.closest_points(b)?;
    ui.label(
        RichText::new(format!("Apart by {:.2} units", closest.distance))
            .size(18.0)
            .color(theme::GREEN),
    );
    stage.line([closest.on_a, closest.on_b], 2.0, theme::GREEN);
    [closest.on_a, closest.on_b].into_iter().for_each(|point| stage.dot(point, theme::GREEN));
    Some(("Shortest way", closest.normal))
}

fn box_of_overlap<V: Dimension>(ui: &mut egui::Ui, stage: &Stage<V>, boxes: [Aabb<V>; 2]) {
    let draw = |bounds: &Aabb<V>, color| {
        let corner = |bits: usize| {
            V::from_fn(|i| if bits >> i & 1 == 1 { bounds.max[i] } else { bounds.min[i] })
        };
        let edges = (0..1 << V::DIM.min(3))
            .flat_map(|bits| (0..V::DIM.min(3)).map(move |axis| [bits, bits | 1 << axis]));
        edges
            .filter(|[from, to]| from != to && bounds.size().length() < 1e6)
            .for_each(|edge| stage.line(edge.map(corner), 1.0, color));
    };
    boxes
        .iter()
        .zip(PAIR_COLORS)
        .for_each(|(bounds, color)| draw(bounds, color.gamma_multiply(0.22)));
    let Some(overlap) = boxes[0].intersection(&boxes[1]) else {
        return theme::hint(ui, "Their boxes are apart, so a frame never tests them.");
    };
    draw(&overlap, theme::TEXT.gamma_multiply(0.6));
    theme::hint(
        ui,
        format!(
            "Their boxes overlap in {} of {:.2}.",
            if V::DIM == 2 { "an area" } else { "a volume" },
            overlap.measure()
        ),
    );
}

fn candidates<V: Dimension>(
    best: Option<(&str, V)>,
    pair: [Placed<V>; 2],
) -> Vec<(String, Unit<V>)> {
    let mut axes: Vec<(String, V)> =
        best.into_iter().map(|(name, axis)| (name.into(), axis)).collect();
    axes.push(("Between centres".into(), pair[1].pose.translation() - pair[0].pose.translation()));
    for (placed, owner) in pair.into_iter().zip(["Blue", "Orange"]) {
        let (mut normals, corners) =
            (Vec::<V>::new(), placed.shape.vertices().filter(|_| V::DIM == 2).unwrap_or_default());
        let edges = corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .map(|(&a, &b)| placed.pose.transform_vector(b - a));
        let own_axes = placed.pose.axes().as_ref().iter().copied().filter(|_| V::DIM > 2);
        for normal in edges
            .map(|edge| edge.resize::<Vec2>().perp().resize::<V>())
            .chain(own_axes)
            .map(Vector::normalize_or_zero)
        {
            if normal != V::ZERO
                && normals.len() < MOST_NORMALS
                && normals.iter().all(|seen| seen.dot(normal).abs() < 0.9999)
            {
                normals.push(normal);
            }
        }
        axes.extend(normals.into_iter().zip(1..).map(|(normal, count)| {
            (format!("{owner} {} {count}", if V::DIM == 2 { "edge" } else { "axis" }), normal)
        }));
    }
    axes.into_iter().filter_map(|(name, axis)| Some((name, Unit::new(axis)?))).collect()
}

/// A half-space's shadow has no end, so it is cut short beside the other.
fn finite([a, b]: [Shadow; 2]) -> [Shadow; 2] {
    let known: Shadow =
        [a.min, a.max, b.min, b.max].into_iter().filter(|end| end.is_finite()).collect();
    let limit =
        if known.min <= known.max { known.grown(1.0) } else { Shadow::point(0.0).grown(1.0) };
    [a, b].map(|shadow| Shadow { min: shadow.min.max(limit.min), max: shadow.max.min(limit.max) })
}

fn row(ui: &mut egui::Ui, name: &str, shadows: [Shadow; 2], is_chosen: bool) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), 19.0), egui::Sense::click());
    let (painter, font, gap) =
        (ui.painter(), egui::FontId::proportional(12.0), shadows[0].gap(shadows[1]));
    if is_chosen || response.hovered() {
        painter.rect_filled(rect.expand2(egui::vec2(0.0, 2.0)), 3.0, theme::LINE);
    }
    painter.text(
        rect.left_center() + egui::vec2(4.0, 0.0),
        egui::Align2::LEFT_CENTER,
        name,
        font.clone(),
        theme::TEXT,
    );
    let color = if gap > 0.0 { theme::GREEN } else { theme::MUTED };
    painter.text(
        rect.right_center() - egui::vec2(4.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        format!("{gap:+.2}"),
        font,
        color,
    );
    let shadows = finite(shadows);
    let both = shadows[0].union(shadows[1]);
    let x = |position| {
        egui::remap(position, both.min..=both.max + 1e-6, rect.left() + 104.0..=rect.right() - 46.0)
    };
    for ((shadow, color), top) in
        shadows.into_iter().zip(PAIR_COLORS).zip([rect.top() + 4.0, rect.top() + 10.0])
    {
        painter.rect_filled(
            egui::Rect::from_x_y_ranges(x(shadow.min)..=x(shadow.max) + 1.0, top..=top + 5.0),
            2.0,
            color,
        );
    }
    response.on_hover_text("The gap between the shadows. Click to draw this axis.")
}

/// Draws the axis beside the pair, with each shadow on it and the lines that cast them.
fn draw_axis<V: Dimension>(stage: &Stage<V>, axis: Unit<V>, pair: [Placed<V>; 2]) {
    let across = stage.view.camera().back().cross(axis.resize()).normalize_or(Vec3::Y);
    let Some(side) = Unit::new((across * -(across.y + 0.01 * across.x).signum()).resize::<V>())
    else {
        return;
    };
    let (middle, shadows) = (
        (pair[0].pose.translation() + pair[1].pose.translation()) * 0.5,
        finite(pair.map(|placed| placed.project(axis))),
    );
    let clear = pair
        .map(|placed| placed.project(side).max)
        .into_iter()
        .filter(|end| end.is_finite())
        .fold(side.dot(middle), f32::max);
    let point = |position: f32, lift: f32| {
        middle + *axis * (position - axis.dot(middle)) + *side * (clear + lift - side.dot(middle))
    };
    let (both, unit) = (shadows[0].union(shadows[1]), stage.view.units_per_point());
    stage.arrow(
        [both.min - 40.0 * unit, both.max + 40.0 * unit].map(|end| point(end, 36.0 * unit)),
        theme::MUTED,
    );
    for (((placed, shadow), color), lift) in
        pair.into_iter().zip(shadows).zip(PAIR_COLORS).zip([31.0 * unit, 41.0 * unit])
    {
        stage.line([shadow.min, shadow.max].map(|end| point(end, lift)), 6.0, color);
        for (way, end) in [(-axis, shadow.min), (axis, shadow.max)] {
            placed
                .support(way)
                .inspect(|&tip| stage.dashes([tip, point(end, lift)], color.gamma_multiply(0.55)));
        }
    }
    if !shadows[0].overlaps(shadows[1]) {
        let gap = [shadows[0].max.min(shadows[1].max), shadows[0].min.max(shadows[1].min)];
        stage.line(gap.map(|end| point(end, 36.0 * unit)), 4.0, theme::GREEN);
    }
}
