//! Grooves as cubic Béziers. A groove is a graph y(x), so x is linear in each Bézier's parameter.

use glam::{DVec2, DVec3};
use kurbo::{CubicBez, ParamCurve, ParamCurveArclen, ParamCurveCurvature, ParamCurveDeriv};

/// A cubic Bézier, by its four control points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bezier(pub [DVec2; 4]);

impl Bezier {
    /// The point at `t`, from 0 to 1.
    #[inline]
    pub fn point(&self, t: f64) -> DVec2 {
        from_kurbo(self.in_kurbo().eval(t))
    }

    /// The derivative at `t`.
    #[inline]
    pub fn tangent(&self, t: f64) -> DVec2 {
        from_kurbo(self.in_kurbo().deriv().eval(t))
    }

    /// The same curve from its other end.
    pub fn reversed(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d, c, b, a])
    }

    /// The radius of curvature at `t`.
    pub(super) fn radius(&self, t: f64) -> f64 {
        self.in_kurbo().curvature(t).abs().recip()
    }

    pub(super) fn length(&self) -> f64 {
        /// In millimetres.
        const ACCURACY: f64 = 1e-4;
        self.in_kurbo().arclen(ACCURACY)
    }

    pub(super) fn of(curve: CubicBez) -> Self {
        Self([curve.p0, curve.p1, curve.p2, curve.p3].map(from_kurbo))
    }

    #[inline]
    fn in_kurbo(&self) -> CubicBez {
        let [a, b, c, d] = self.0.map(to_kurbo);
        CubicBez::new(a, b, c, d)
    }
}

#[inline]
pub(super) fn from_kurbo(point: kurbo::Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}

#[inline]
pub(super) fn to_kurbo(point: DVec2) -> kurbo::Point {
    kurbo::Point::new(point.x, point.y)
}

/// A point of a groove, with its slope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Knot {
    pub x: f64,
    pub y: f64,
    pub slope: f64,
}

impl Knot {
    #[inline]
    pub fn point(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

/// The cubic y(x) between two knots.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cubic {
    pub start: Knot,
    pub end: Knot,
    square: f64,
    cube: f64,
}

impl Cubic {
    #[inline]
    pub fn new(start: Knot, end: Knot) -> Self {
        let per_width = (end.x - start.x).recip();
        let mean = (end.y - start.y) * per_width;
        let square = (3.0 * mean - 2.0 * start.slope - end.slope) * per_width;
        Self {
            start,
            end,
            square,
            cube: (start.slope + end.slope - 2.0 * mean) * per_width * per_width,
        }
    }

    /// The cubic that holds `x`, or the nearest. There must be two knots or more.
    #[inline]
    pub fn containing(knots: &[Knot], x: f64) -> Self {
        let end = knots.partition_point(|knot| knot.x < x).clamp(1, knots.len() - 1);
        Self::new(knots[end - 1], knots[end])
    }

    #[inline]
    pub fn at(&self, x: f64) -> Knot {
        let run = x - self.start.x;
        let y = self.start.y + run * (self.start.slope + run * (self.square + run * self.cube));
        Knot { x, y, slope: self.start.slope + run * (2.0 * self.square + run * 3.0 * self.cube) }
    }

    /// The second derivative.
    #[inline]
    pub fn bend(&self, x: f64) -> f64 {
        2.0 * self.square + 6.0 * self.cube * (x - self.start.x)
    }
}

#[inline]
pub(super) fn bezier(start: Knot, end: Knot) -> Bezier {
    let handle = |knot: Knot| DVec2::new(1.0, knot.slope) * ((end.x - start.x) / 3.0);
    Bezier([start.point(), start.point() + handle(start), end.point() - handle(end), end.point()])
}

pub(super) fn beziers(knots: &[Knot]) -> impl DoubleEndedIterator<Item = Bezier> {
    knots.array_windows().map(|&[start, end]| bezier(start, end))
}

/// Many cuts, each a run of knots from left to right.
#[derive(Clone, Debug, Default)]
pub(super) struct Cuts {
    pub knots: Vec<Knot>,
    /// For each cut, the number of its point and where its knots end.
    cuts: Vec<(u32, u32)>,
}

impl Cuts {
    pub fn len(&self) -> usize {
        self.cuts.len()
    }

    /// Makes a cut of the knots pushed since the last one.
    pub fn close(&mut self, point: u32) {
        self.cuts.push((point, self.knots.len() as u32));
    }

    pub fn point_of(&self, cut: usize) -> usize {
        self.cuts[cut].0 as usize
    }

    pub fn knot_range(&self, cut: usize) -> std::ops::Range<usize> {
        cut.checked_sub(1).map_or(0, |before| self.cuts[before].1 as usize)
            ..self.cuts[cut].1 as usize
    }

    pub fn get(&self, cut: usize) -> &[Knot] {
        &self.knots[self.knot_range(cut)]
    }

    /// The first and last knot.
    pub fn ends(&self, cut: usize) -> [Knot; 2] {
        let range = self.knot_range(cut);
        [self.knots[range.start], self.knots[range.end - 1]]
    }

    /// Keeps the first `count` cuts.
    pub fn truncate(&mut self, count: usize) {
        self.cuts.truncate(count);
        self.knots.truncate(self.cuts.last().map_or(0, |&(_, end)| end as usize));
    }

    pub fn concat(parts: Vec<Self>) -> Self {
        let knots = Vec::with_capacity(parts.iter().map(|part| part.knots.len()).sum());
        let mut all = Self { knots, cuts: Vec::with_capacity(parts.iter().map(Self::len).sum()) };
        for part in parts {
            let before = all.knots.len() as u32;
            all.cuts.extend(part.cuts.iter().map(|&(point, end)| (point, before + end)));
            all.knots.extend(part.knots);
        }
        all
    }
}

/// One stroke of the tool, from a plunge to a lift.
#[derive(Clone, Copy, Debug)]
pub struct Cut<'a> {
    /// The point that it shows.
    pub point: DVec3,
    pub(super) knots: &'a [Knot],
    pub(super) reversed: bool,
}

impl<'a> Cut<'a> {
    /// Its curves, in the direction of cutting.
    pub fn beziers(self) -> impl Iterator<Item = Bezier> + use<'a> {
        let last = self.knots.len() - 1;
        let knot = move |index: usize| self.knots[if self.reversed { last - index } else { index }];
        (0..last).map(move |index| bezier(knot(index), knot(index + 1)))
    }

    /// Where the tool plunges, and where it lifts.
    pub fn ends(&self) -> [DVec2; 2] {
        let [left, right] = [0, self.knots.len() - 1].map(|index| self.knots[index].point());
        if self.reversed { [right, left] } else { [left, right] }
    }
}
