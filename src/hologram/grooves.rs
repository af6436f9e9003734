//! The cuts that show a set of points, and the order that they are cut in.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::clearance::{Rules, shift, trim};
use super::curve::{Bezier, Cubic, Cut, Cuts, beziers};
use super::error::HologramError;
use super::limits;
use super::optics::Optics;
use super::order::{self, Visit};
use super::points::Dot;
use super::progress::{Listener, Progress, Stage};

/// Why part of a groove is not cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// A subject hides the point from there, or its own is not shown from there.
    Occlusion,
    /// Another groove is in the way, or the margin or the hole.
    Clearance,
}

#[derive(Clone, Debug)]
pub(super) struct Grooves {
    /// Those that are seen from somewhere, in order of priority.
    pub points: Vec<Dot>,
    /// In the order of their points.
    pub cuts: Cuts,
    route: Vec<Visit>,
}

impl Grooves {
    pub fn new(points: Vec<Dot>, rules: Rules, listener: Listener) -> Result<Self, HologramError> {
        let laid = shift::lay_grooves(&points, rules, Progress(listener, Stage::Shifting))?;
        check_curvature(&laid, &points)?;
        let cuts = trim::enforce(&laid, &points, rules, Progress(listener, Stage::Trimming))?;
        Self::routed(points, cuts, rules.machine.one_way, Progress(listener, Stage::Ordering))
    }

    /// Only the first `count` points. No groove gave way to a later one, so the rest stay as they are.
    pub fn first(
        &self,
        count: usize,
        one_way: bool,
        progress: Progress,
    ) -> Result<Self, HologramError> {
        let mut cuts = self.cuts.clone();
        cuts.truncate((0..cuts.len()).take_while(|&cut| cuts.point_of(cut) < count).count());
        Self::routed(self.points[..count].to_vec(), cuts, one_way, progress)
    }

    fn routed(
        points: Vec<Dot>,
        cuts: Cuts,
        one_way: bool,
        progress: Progress,
    ) -> Result<Self, HologramError> {
        if cuts.len() == 0 {
            return Err(HologramError::NothingToCut);
        }
        let route = order::route(&cuts, one_way, progress)?;
        Ok(Self { points, cuts, route })
    }

    pub fn len(&self) -> usize {
        self.route.len()
    }

    /// By its place in the cutting order.
    pub fn cut(&self, index: usize) -> Cut<'_> {
        let Visit { cut, reversed } = self.route[index];
        Cut {
            point: self.points[self.cuts.point_of(cut as usize)].position,
            knots: self.cuts.get(cut as usize),
            reversed,
        }
    }

    pub fn in_order(&self, range: Range<usize>) -> impl ExactSizeIterator<Item = Cut<'_>> {
        range.map(|index| self.cut(index))
    }

    /// Where the tool is before a cut: at the end of the one before, or at `origin`.
    pub fn tool_before(&self, index: usize, origin: DVec2) -> DVec2 {
        index.checked_sub(1).map_or(origin, |before| self.cut(before).ends()[1])
    }

    /// The glints that are seen from straight ahead, each with its point's z.
    pub fn glints_ahead(&self, optics: &Optics) -> Vec<DVec3> {
        let glint = |cut: Cut| {
            let x = optics.groove(cut.point).apex.x;
            let is_lit = cut.knots[0].x <= x && x < cut.knots[cut.knots.len() - 1].x;
            is_lit.then(|| Cubic::containing(cut.knots, x).at(x).point().extend(cut.point.z))
        };
        self.in_order(0..self.len()).filter_map(glint).collect()
    }

    /// The parts of the points' unshifted grooves that are not cut, and why.
    pub fn removed(&self, optics: &Optics) -> Vec<(Removal, Bezier)> {
        /// Narrower parts are only rounding, in millimetres.
        const NARROWEST: f64 = 1e-3;
        let mut removed = Vec::new();
        let mut whole = Vec::new();
        let mut cuts = (0..self.cuts.len()).peekable();
        for (number, point) in self.points.iter().enumerate() {
            let groove = optics.groove(point.position);
            groove.trace_whole(groove.step(), &mut whole);
            let seen: Vec<_> =
                point.views.iter().map(|views| groove.stretch(views.map(f64::from))).collect();
            let own = std::iter::from_fn(|| cuts.next_if(|&cut| self.cuts.point_of(cut) == number));
            let kept: Vec<_> = own.map(|cut| self.cuts.ends(cut).map(|knot| knot.x)).collect();
            let mut breaks: Vec<f64> = whole.iter().map(|knot| knot.x).collect();
            breaks.extend(seen.iter().chain(&kept).flatten());
            breaks.sort_by(f64::total_cmp);
            for &[left, right] in
                breaks.array_windows().filter(|[left, right]| right - left > NARROWEST)
            {
                let middle = left.midpoint(right);
                let among = |stretches: &[[f64; 2]]| {
                    stretches.iter().any(|&[from, to]| (from..to).contains(&middle))
                };
                if !among(&kept) {
                    let cause = if among(&seen) { Removal::Clearance } else { Removal::Occlusion };
                    let ends = [left, right].map(|x| Cubic::containing(&whole, middle).at(x));
                    removed.extend(beziers(&ends).map(|curve| (cause, curve)));
                }
            }
        }
        removed
    }
}

/// A groove that is too flat to cut as arcs, or bends the wrong way, is an error.
fn check_curvature(cuts: &Cuts, points: &[Dot]) -> Result<(), HologramError> {
    for cut in 0..cuts.len() {
        let side = points[cuts.point_of(cut)].position.z.signum();
        for &[start, end] in cuts.get(cut).array_windows() {
            let steepness = 1.0 + start.slope.powi(2).max(end.slope.powi(2));
            let bend = (end.slope - start.slope) * side / (end.x - start.x);
            let radius = steepness * steepness.sqrt() / bend;
            if !(0.0..=limits::ARC_RADIUS).contains(&radius) {
                return Err(HologramError::TooFlat);
            }
        }
    }
    Ok(())
}
