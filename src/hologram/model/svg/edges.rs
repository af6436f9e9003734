//! The outlines that a viewer sees: those with a different colour on each side.

use kurbo::{Affine, BezPath, PathEl, Point, Shape, Vec2};
use usvg::{Rect, Tree};

use super::paths::{to_kurbo, visit_paths};
use super::render::{Painting, SAME_COLOR};

/// How far a chord may stray from its curve, in cells of the painting.
const FLATNESS: f64 = 0.1;
/// How far to each side the colours are compared: past the blended cells on the edge itself.
const PROBE: f64 = 1.6;
/// An outline is judged in pieces no longer than this.
const PIECE: f64 = 2.0;
/// A stretch shorter than this is not believed, since the probes blur at corners and crossings.
const SHORTEST: f64 = 8.0;
/// A stroke thinner than this share of the painting has one line of glints, and not two sides.
const THIN_STROKE: f64 = 0.015;
/// A stroke thinner than this many cells is too faint to judge, as are a laser cutter's hairlines.
const HAIRLINE: f64 = 0.25;

/// As polylines, in the painting's cells.
pub(super) fn seen(tree: &Tree, page: Option<Rect>, painting: &Painting) -> Vec<Vec<Point>> {
    let size = painting.size().as_dvec2();
    let frame = kurbo::Rect::new(0.0, 0.0, size.x, size.y);
    let mut edges = Edges { frame, found: Vec::new() };
    let is_edge = |at: Point, across: Vec2| {
        painting.contrast(at - across * PROBE, at + across * PROBE) > SAME_COLOR
    };
    visit_paths(tree.root(), painting.to_cells, &mut |path, transform| {
        let outline = transform * to_kurbo(path.data());
        let scale = transform.determinant().abs().sqrt();
        let stroke = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0);
        let width = stroke.map_or(0.0, |stroke| f64::from(stroke.width().get()) * scale);
        let is_thin = width < THIN_STROKE * size.max_element();
        if let Some(stroke) = stroke.filter(|_| !is_thin) {
            edges.add(&sides(path, stroke, transform, scale), true, &is_edge);
        }
        if stroke.is_some() && is_thin {
            edges.add(&outline, path.fill().is_some(), &|at, across| {
                let beside = across * (width / 2.0 + PROBE);
                let contrast =
                    painting.contrast(at, at - beside).max(painting.contrast(at, at + beside));
                width < HAIRLINE || contrast > SAME_COLOR
            });
        } else if path.fill().is_some() {
            edges.add(&outline, true, &is_edge);
        }
    });
    // Where the page crops the artwork, its border is an edge too.
    if let Some(page) = page {
        let border = kurbo::Rect::new(0.0, 0.0, page.width().into(), page.height().into());
        edges.add(&(painting.to_cells * border.to_path(FLATNESS)), true, &is_edge);
    }
    edges.found
}

/// The outline of a stroke, with its caps, joins and dashes.
fn sides(path: &usvg::Path, stroke: &usvg::Stroke, transform: Affine, scale: f64) -> BezPath {
    let style = stroke.to_tiny_skia();
    let dashed = style.dash.as_ref().and_then(|dash| path.data().dash(dash, scale as f32));
    let sides = dashed.as_ref().unwrap_or(path.data()).stroke(&style, scale as f32);
    sides.map_or(BezPath::new(), |sides| transform * to_kurbo(&sides))
}

struct Edges {
    frame: kurbo::Rect,
    found: Vec<Vec<Point>>,
}

/// A short part of an outline.
struct Piece {
    from: Point,
    to: Point,
    /// It ends one of the outline's own chords.
    ends_chord: bool,
    is_seen: bool,
}

impl Edges {
    /// `is_seen` is asked about points of the outline, with the unit vector across it.
    fn add(&mut self, path: &BezPath, close: bool, is_seen: &dyn Fn(Point, Vec2) -> bool) {
        if !path.is_finite() || !path.control_box().overlaps(self.frame) {
            return;
        }
        // A curve far larger than the page is mostly off it, and need not be followed so closely.
        let flatness = FLATNESS * (path.control_box().size().max_side() / 1e6).max(1.0);
        let mut polylines: Vec<Vec<Point>> = Vec::new();
        kurbo::flatten(path, flatness, |element| match (element, polylines.last_mut()) {
            (PathEl::LineTo(to), Some(polyline)) => polyline.push(to),
            (PathEl::ClosePath, Some(polyline)) => polyline.push(polyline[0]),
            _ => polylines.extend(element.end_point().map(|start| vec![start])),
        });
        for mut polyline in polylines {
            if close {
                polyline.push(polyline[0]);
            }
            polyline.dedup();
            let mut pieces = Vec::new();
            for &[from, to] in polyline.array_windows() {
                self.split(from, to, is_seen, &mut pieces);
            }
            overrule_short_stretches(&mut pieces, false);
            overrule_short_stretches(&mut pieces, true);
            self.keep_seen(&pieces);
        }
    }

    /// Halves a chord until it is short, or off the page.
    fn split(
        &self,
        from: Point,
        to: Point,
        is_seen: &dyn Fn(Point, Vec2) -> bool,
        pieces: &mut Vec<Piece>,
    ) {
        let middle = from.midpoint(to);
        let on_page = kurbo::Rect::from_points(from, to).overlaps(self.frame);
        if on_page && from.distance(to) > PIECE && middle != from && middle != to {
            self.split(from, middle, is_seen, pieces);
            pieces.last_mut().into_iter().for_each(|piece| piece.ends_chord = false);
            self.split(middle, to, is_seen, pieces);
        } else {
            let is_seen = on_page && is_seen(middle, (to - from).normalize().turn_90());
            pieces.push(Piece { from, to, ends_chord: true, is_seen });
        }
    }

    fn keep_seen(&mut self, pieces: &[Piece]) {
        for stretch in pieces.chunk_by(|a, b| a.is_seen == b.is_seen).filter(|it| it[0].is_seen) {
            let mut polyline = vec![stretch[0].from];
            polyline.extend(stretch.iter().filter(|piece| piece.ends_chord).map(|piece| piece.to));
            polyline.extend(stretch.last().map(|piece| piece.to));
            self.found.push(polyline);
        }
    }
}

/// Gives each short stretch that was judged `verdict` the other verdict, if the rest has that.
fn overrule_short_stretches(pieces: &mut [Piece], verdict: bool) {
    let count = pieces.len();
    for stretch in pieces.chunk_by_mut(|a, b| a.is_seen == b.is_seen) {
        let length: f64 = stretch.iter().map(|piece| piece.from.distance(piece.to)).sum();
        if stretch[0].is_seen == verdict && length < SHORTEST && stretch.len() < count {
            stretch.iter_mut().for_each(|piece| piece.is_seen = !verdict);
        }
    }
}
