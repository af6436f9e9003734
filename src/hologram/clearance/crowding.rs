//! Where one Bézier comes too near another.
//!
//! Each test is dearer and rarer than the last: their rectangle of overlap clips both curves, a
//! separating axis between the clipped control hulls clears most of them, and what is left is
//! halved until it is straight enough to measure.

use glam::{DVec2, Vec2};

use crate::geometry::{Aabb, Pose, Shape, Support, Unit};
use crate::hologram::curve::{Knot, bezier};

/// A curve whose control hull is thinner than this, in millimetres, is measured as its chord.
const STRAIGHT: f32 = 0.002;

/// Reports the stretches of x over which `loser` is within `clearance` of `winner`.
pub(super) fn crowding(loser: Hull, winner: Hull, clearance: f32, lose: &mut impl FnMut([f32; 2])) {
    let Some(overlap) = loser.bounds().intersection(&winner.bounds().grown(clearance)) else {
        return;
    };
    let loser = loser.clip(overlap.min.x, overlap.max.x);
    let winner = winner.clip(overlap.min.x - clearance, overlap.max.x + clearance);
    let thickness = |hull: Hull, other: Hull| {
        let axis = hull.normal();
        let shadow = hull.0.project(axis);
        (shadow.gap(other.0.project(axis)) <= clearance).then_some(shadow.max - shadow.min)
    };
    let Some(own) = thickness(loser, winner) else { return };
    let Some(other) = thickness(winner, loser) else { return };
    if own.max(other) <= STRAIGHT {
        within_reach(loser.chord(), winner.chord(), clearance + own + other).map(lose);
    } else if own > other {
        loser.halves().into_iter().for_each(|half| crowding(half, winner, clearance, lose));
    } else {
        winner.halves().into_iter().for_each(|half| crowding(loser, half, clearance, lose));
    }
}

/// The stretch of x over which a chord is inside the capsule round another.
fn within_reach([start, end]: [Vec2; 2], [a, b]: [Vec2; 2], reach: f32) -> Option<[f32; 2]> {
    let capsule = Shape::capsule(a, b, reach).ok()?;
    let pose = Pose::default();
    let way = Unit((end - start).normalize_or(Vec2::X));
    let length = start.distance(end);
    let enter = capsule.at(&pose).cast_ray(start, way, length)?.point.x;
    Some([enter, capsule.at(&pose).cast_ray(end, -way, length).map_or(enter, |hit| hit.point.x)])
}

/// A Bézier's control points, near the origin so that `f32` is ample. They are evenly spaced in x.
#[derive(Clone, Copy)]
pub(super) struct Hull([Vec2; 4]);

impl Hull {
    #[inline]
    pub fn new([start, end]: [Knot; 2], origin: DVec2) -> Self {
        Self(bezier(start, end).0.map(|point| (point - origin).as_vec2()))
    }

    #[inline]
    pub fn bounds(&self) -> Aabb<Vec2> {
        self.0.into_iter().collect()
    }

    fn chord(&self) -> [Vec2; 2] {
        [self.0[0], self.0[3]]
    }

    #[inline]
    fn normal(&self) -> Unit<Vec2> {
        Unit((self.0[3] - self.0[0]).perp().normalize_or(Vec2::Y))
    }

    fn halves(&self) -> [Self; 2] {
        [self.part(0.0, 0.5), self.part(0.5, 1.0)]
    }

    #[inline]
    fn clip(&self, left: f32, right: f32) -> Self {
        let per_width = (self.0[3].x - self.0[0].x).max(f32::MIN_POSITIVE).recip();
        let [from, to] = [left, right].map(|x| ((x - self.0[0].x) * per_width).clamp(0.0, 1.0));
        self.part(from, to)
    }

    /// By de Casteljau's construction, with each step at either parameter.
    #[inline]
    fn part(&self, from: f32, to: f32) -> Self {
        let [a, b, c, d] = self.0;
        let twice = |t: f32| {
            let ab = a + (b - a) * t;
            let bc = b + (c - b) * t;
            let cd = c + (d - c) * t;
            (ab + (bc - ab) * t, bc + (cd - bc) * t)
        };
        let ((p, q), (r, s)) = (twice(from), twice(to));
        Self([p + (q - p) * from, p + (q - p) * to, r + (s - r) * from, r + (s - r) * to])
    }
}
