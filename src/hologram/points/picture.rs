//! The default sampling: a drawing in glints, with lines for the shape and a stipple for the tone.
//!
//! A deep point has a long groove and a bright glint. So points are spread more thinly the deeper
//! they are, which keeps the tone true, and all of them together are scaled to what the plate holds.

use glam::{IVec2, UVec2, Vec3};

use super::dot::{Dot, Role};
use super::{lines, ridges, stipple, tone};
use crate::hologram::grid::{Grid, places};
use crate::hologram::layout::Layout;
use crate::hologram::model::Kind;
use crate::hologram::optics::Optics;
use crate::hologram::quantile::Distribution;
use crate::hologram::settings::Fill;

/// The share of the plate that grooves and their clearances take in a busy part. A drawing's fill
/// is lighter, so that its outlines stand out. Only a small `spacing` fills the plate, since near
/// that the grooves break each other up.
const USUAL_LOAD: f64 = 0.44;
const FILL_LOAD: f64 = 0.24;
const FULL_LOAD: f64 = 0.6;
/// A part is busy if this share of the points are in quieter ones.
const BUSY: f64 = 0.8;
/// More points than these, to the square millimetre or in all, cost more time than they add to the
/// picture. They are for 100 mm of room, and for grooves of the width below.
const USUAL_DENSITY: f64 = 0.75;
const ENOUGH: f64 = 2700.0;
const USUAL_WIDTH: f64 = 0.1;
/// However many lines there are, the tone gets this share of those points.
const LEAST_TONE: f64 = 0.6;
/// No groove is taken to need less width than this, in millimetres.
const NARROWEST: f64 = 0.05;
/// Grooves that may cross need only this share of their width.
const CROSSED: f64 = 0.45;
/// The spacing along a line, as a multiple of √(depth × width). Much closer, and on a level line
/// each groove would crowd the crest of the next. Letters are worth going to that limit for.
const LINE_SPACING: f64 = 1.55;
const LETTER_SPACING: f64 = 1.35;
/// In millimetres.
const CLOSEST_ON_LINE: f64 = 0.5;
/// The stipple keeps this many of a line's spacings away from it.
const LINE_ROOM: f64 = 0.7;
/// Strokes narrower than this many of a line's spacings cannot show two sides.
const THIN_STROKES: f64 = 1.9;

/// `positions` are the model's, on the plate before any bending.
pub(super) fn sample(layout: &Layout, positions: &[Vec3], optics: &Optics) -> Vec<Dot> {
    let subject = &layout.settings.subject;
    let machine = &layout.settings.machine;
    let width = machine.least_clearance().max(NARROWEST);
    let painter =
        Painter { layout, optics, width: if machine.crossings { CROSSED * width } else { width } };
    let kind = layout.model.kind;
    let is_filled = !kind.is_outline() || subject.fill == Fill::Filled;
    if matches!(kind, Kind::Text(_)) && is_filled && layout.size.z == 0.0 {
        let spacing = painter.line_spacing(layout.front);
        let stroke = stroke_width(layout);
        if stroke < THIN_STROKES * spacing {
            return painter.middles_of_strokes(stroke, spacing);
        }
    }
    let mut dots = lines::sample(layout, positions, &|z| painter.line_spacing(z));
    if is_filled {
        dots.extend(painter.stipple_between(&dots));
    }
    if kind == Kind::Solid && layout.size.z > 0.0 && !layout.model.triangles.is_empty() {
        dots.iter_mut().for_each(|dot| dot.is_spare = true);
    }
    dots
}

struct Painter<'a> {
    layout: &'a Layout<'a>,
    optics: &'a Optics,
    /// The width that a groove takes up, in millimetres.
    width: f64,
}

impl Painter<'_> {
    fn depth(&self, z: f64) -> f64 {
        z.abs().max(self.optics.least_depth())
    }

    fn line_spacing(&self, z: f64) -> f64 {
        let is_text = matches!(self.layout.model.kind, Kind::Text(_));
        let factor = if is_text { LETTER_SPACING } else { LINE_SPACING };
        let closest = (factor * (self.depth(z) * self.width).sqrt()).max(CLOSEST_ON_LINE);
        self.layout.settings.subject.spacing.map_or(closest, |spacing| spacing.max(closest))
    }

    /// One row of points along each stroke of small letters.
    fn middles_of_strokes(&self, stroke: f64, spacing: f64) -> Vec<Dot> {
        /// How far a glint may slide along an upright or slanting stroke, in millimetres.
        const SLIDE: f32 = 0.25;
        let layout = self.layout;
        let cell = layout.cell_size();
        let ridges = ridges::find(&layout.shades, (stroke / cell) as f32);
        let density = ridges.map(|ridge| match ridge {
            Some(across) => (lines::UPRIGHT_GAIN.powi(across.x) * (cell / spacing) as f32).min(1.0),
            None => 0.0,
        });
        let on_model =
            stipple::stipple(&density).into_iter().filter(|&place| layout.view.covers(place));
        let dot = |place| match ridges[place] {
            Some(IVec2::X) => {
                Dot::new(layout.cell_on_plate(place), Role::Line, leeway(layout, place).min(SLIDE))
            }
            _ => Dot::new(layout.cell_on_plate(place), Role::Bar, Dot::STRAIGHT),
        };
        on_model.map(dot).collect()
    }

    fn stipple_between(&self, lines: &[Dot]) -> Vec<Dot> {
        let layout = self.layout;
        let Some(mut density) = self.density(lines.len()) else { return Vec::new() };
        for dot in lines.iter().filter(|dot| dot.role == Role::Line) {
            let center = layout.in_cells(dot.position).truncate();
            let spacing = self.line_spacing(layout.bend(dot.position).z);
            let radius = LINE_ROOM * spacing / layout.cell_size();
            for place in density.around(center.as_ivec2(), radius.ceil() as i32) {
                if center.distance(place.as_dvec2() + 0.5) < radius {
                    density[place] = 0.0;
                }
            }
        }
        let dot = |place| Dot::new(layout.cell_on_plate(place), Role::Tone, leeway(layout, place));
        stipple::stipple(&density).into_iter().map(dot).collect()
    }

    /// In points for each cell of the view. There is none if nothing is lit.
    fn density(&self, points_on_lines: usize) -> Option<Grid<f32>> {
        let layout = self.layout;
        let depth_at = |place| self.depth(layout.bend(layout.cell_on_plate(place)).z) as f32;
        let tone = tone::develop(layout);
        let depths =
            Grid::from_fn(tone.size, |place| if tone[place] > 0.0 { depth_at(place) } else { 1.0 });
        let shape = tone.zip(&depths, |tone, depth| tone / depth.sqrt());

        let cell_area = layout.cell_size().powi(2);
        // The area that a groove takes for each millimetre of its point's depth.
        let footprint = 2.0 * self.optics.widest_view * self.width;
        let gain_for_load =
            |load: f64| load / (footprint * busy(&shape, |it| shape[it] * depths[it]));
        let gain = match layout.settings.subject.spacing {
            Some(spacing) => {
                gain_for_load(FULL_LOAD).min(spacing.powi(-2) / busy(&shape, |it| shape[it]))
            }
            None if layout.model.kind == Kind::Drawing => gain_for_load(FILL_LOAD),
            None => {
                let room = layout.room.max(100.0) / 100.0;
                let wanted = (USUAL_DENSITY / room * covered_area(layout)).min(ENOUGH * room);
                let wanted = wanted * (USUAL_WIDTH / self.width);
                let for_tone = (wanted - points_on_lines as f64).max(LEAST_TONE * wanted);
                let total: f64 = shape.cells.iter().copied().map(f64::from).sum();
                gain_for_load(USUAL_LOAD).min(for_tone / (total * cell_area))
            }
        };
        let per_cell = (gain * cell_area) as f32;
        per_cell.is_finite().then(|| shape.map(|share| (share * per_cell).min(1.0)))
    }
}

/// The value that a busy part has.
fn busy(density: &Grid<f32>, value: impl Fn(UVec2) -> f32) -> f64 {
    /// One cell in this many is enough.
    const STRIDE: usize = 7;
    let cells = places(UVec2::ZERO, density.size).step_by(STRIDE);
    Distribution::weighted(cells.map(|it| (value(it).into(), density[it].into()))).quantile(BUSY)
}

/// The mean width of a drawing's strokes, in millimetres: twice its area over its perimeter.
fn stroke_width(layout: &Layout) -> f64 {
    let model = &layout.model;
    let length =
        |&[a, b]: &[u32; 2]| model.positions[a as usize].distance(model.positions[b as usize]);
    let perimeter = model.lines.iter().map(length).sum::<f64>() * layout.scales.x;
    2.0 * covered_area(layout) / perimeter
}

/// In square millimetres.
fn covered_area(layout: &Layout) -> f64 {
    let cells = layout.view.depths.cells.iter().filter(|depth| depth.is_finite()).count();
    cells as f64 * layout.cell_size().powi(2)
}

/// A glint may move up or down as far as keeps it within the subject's outline.
fn leeway(layout: &Layout, place: UVec2) -> f32 {
    let most = (layout.settings.machine.max_shift / layout.cell_size()).ceil() as i32;
    let is_covered = |rows: i32| {
        layout.view.depths.get(place.as_ivec2() + IVec2::Y * rows).is_some_and(f32::is_finite)
    };
    let free = (1..=most).take_while(|&rows| is_covered(rows) && is_covered(-rows)).count();
    Dot::STRAIGHT + (free as f64 * layout.cell_size()) as f32
}
