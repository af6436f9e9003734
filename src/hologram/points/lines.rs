//! The lines that an illustrator would draw: outlines, rims and the creases that matter.

use glam::{DVec3, Vec3};

use super::dot::{Dot, Role};
use super::edges::Edges;
use super::runs;
use super::scatter::Scatter;
use crate::hologram::layout::Layout;
use crate::hologram::model::Kind;

/// A crease shorter than this share of the model's size on the plate may be a scanner's noise.
const NOISE: f32 = 0.04;
/// The share of a model's creases, by length, that are corners if it is a machined part.
const MOSTLY_CORNERS: f32 = 0.45;
/// On a smooth shape, a line where the shade is darker than this would only spoil the shadow.
const SHADOW: f32 = 0.45;
/// An outline is drawn where something within so many cells of it is this many cells farther back.
const CLIFF_REACH: i32 = 3;
const CLIFF: f32 = 24.0;
/// Outlines are taken a little on the viewer's side, so that the model's own bulge does not hide
/// them from side views. More than this slope would move them visibly inward.
const MOST_LEAN: f64 = 0.12;
/// A point is seen from ahead if something this many cells from it is no more than that far in front.
const GRAZING: i32 = 1;
/// Lines that run toward the viewer pile up from ahead, so their length counts for only this much.
const FORESHORTENING: f32 = 0.35;
/// A drawing's upright lines get this many times the points, since their grooves nest and never cross.
pub(super) const UPRIGHT_GAIN: f32 = 1.7;
/// Lines that are seen only from the side get this many times the spacing.
const ASIDE: f32 = 1.5;

/// Where a line is worth drawing, besides on a cliff.
#[derive(Clone, Copy, PartialEq)]
enum Drawn {
    Everywhere,
    InLight,
    OnlyOnCliffs,
}

/// `positions` are the model's, on the plate before any bending. `spacing` is for a point's depth.
pub(super) fn sample(
    layout: &Layout,
    positions: &[Vec3],
    spacing: &dyn Fn(f64) -> f64,
) -> Vec<Dot> {
    let spacing_at = |point: Vec3| spacing(layout.bend(point.as_dvec3()).z) as f32;
    let deepest = layout.front.abs().max((layout.front - layout.size.z).abs());
    let widest = spacing(deepest) as f32;
    // In a relief, what is hidden from ahead is hardly seen from anywhere.
    let shows_sides = layout.relief.is_none();
    let upright = if layout.model.kind.is_outline() { UPRIGHT_GAIN } else { 1.0 };
    let metric = Vec3::new(1.0, upright, if shows_sides { FORESHORTENING } else { 0.0 });

    let mut ahead = Scatter::new(widest);
    let mut aside = Scatter::new(ASIDE * widest);
    let mut dots = Vec::new();
    for (joined, drawn) in choose(layout, positions) {
        runs::dot(&joined, &spacing_at, metric, &mut |point, leeway, radius| {
            let position = point.as_dvec3();
            let radius = radius.min(widest);
            let measured = point * metric;
            if is_drawn_ahead(layout, position, drawn) && ahead.offer(measured.with_z(0.0), radius)
            {
                dots.push(Dot::new(position, Role::Line, leeway));
                aside.add(measured);
            } else if shows_sides
                && drawn == Drawn::Everywhere
                && aside.offer(measured, ASIDE * radius)
            {
                dots.push(Dot::new(position, Role::Tone, leeway));
            }
        });
    }
    dots
}

/// The model's lines as runs, the most telling first.
fn choose(layout: &Layout, positions: &[Vec3]) -> Vec<(Vec<Vec<Vec3>>, Drawn)> {
    let model = &*layout.model;
    let join = |edges: &[[u32; 2]]| runs::join(edges, positions);
    if model.kind != Kind::Solid {
        return vec![(join(&model.lines), Drawn::Everywhere)];
    }
    let crease_angle = layout.settings.subject.crease_angle as f32;
    // A relief is shallow, so a wide swing of the eye is a small one round the model itself.
    let swing = layout.settings.plate.view_range.to_radians().tan();
    let lean = (swing * layout.scales.z / layout.scales.x).min(MOST_LEAN);
    let Edges { lines, creases, corners, rims, mut outlines } =
        Edges::find(model, layout.pose.rotation.as_mat3(), crease_angle, lean);
    let length = |edges: &[[u32; 2]]| -> f32 {
        edges.iter().map(|&[a, b]| positions[a as usize].distance(positions[b as usize])).sum()
    };
    // A machined part's creases are mostly corners. A coarse mesh of a smooth shape has few among many.
    let (features, drawn) = if length(&corners) < MOSTLY_CORNERS * length(&creases) {
        outlines.extend(creases);
        (corners, Drawn::InLight)
    } else {
        (creases, Drawn::Everywhere)
    };
    let shortest = NOISE * layout.size.max_element() as f32;
    let (long, short) = join(&features).into_iter().partition(|run| runs::length(run) > shortest);
    vec![
        (join(&lines), Drawn::Everywhere),
        (long, drawn),
        (join(&rims), drawn),
        (join(&outlines), Drawn::OnlyOnCliffs),
        (short, Drawn::OnlyOnCliffs),
    ]
}

fn is_drawn_ahead(layout: &Layout, point: DVec3, drawn: Drawn) -> bool {
    let depths = &layout.view.depths;
    let point = layout.in_cells(point).as_vec3();
    let cell = point.truncate().as_ivec2();
    let deepest_within =
        |reach| depths.around(cell, reach).map(|place| depths[place]).fold(f32::INFINITY, f32::min);
    if deepest_within(GRAZING) > point.z + GRAZING as f32 {
        return false;
    }
    let is_on_cliff = || deepest_within(CLIFF_REACH) < point.z - CLIFF;
    match drawn {
        Drawn::Everywhere => true,
        Drawn::InLight => layout.shades.get(cell).is_some_and(|it| it > SHADOW) || is_on_cliff(),
        Drawn::OnlyOnCliffs => is_on_cliff(),
    }
}
