//! Fits circular arcs to a cut, for machines that know no Béziers.
//!
//! A glint sits where the slope is right, so an arc that lies on the groove can still glint in the
//! wrong place. Both errors are bounded. Arcs come in pairs that share a tangent (biarcs), because a
//! kink between two arcs would be a span of views with no glint at all.

use glam::DVec2;

use crate::hologram::curve::{Cubic, Cut, Knot};
use crate::hologram::optics::{BEZIER_SHARE, GLINT_ERROR};

/// How far an arc may lie from the Béziers, in millimetres.
pub(super) const STRAY: f64 = 0.001;

/// What is left after the Béziers' share, and a tenth for rounding and for errors between samples.
const GLINT: f64 = GLINT_ERROR * (0.9 - BEZIER_SHARE);

/// No biarc is made narrower than this. A controller may take a very short arc for a full circle.
const NARROWEST: f64 = 0.06;

/// Less than a half turn.
#[derive(Clone, Copy, Debug)]
pub(in crate::hologram) struct Arc {
    pub start: DVec2,
    pub end: DVec2,
    pub center: DVec2,
}

impl Arc {
    pub fn is_clockwise(&self) -> bool {
        (self.start - self.center).perp_dot(self.end - self.center) < 0.0
    }

    /// The angle that it turns through, in radians, positive anticlockwise.
    pub fn sweep(&self) -> f64 {
        let from = self.start - self.center;
        let to = self.end - self.center;
        from.perp_dot(to).atan2(from.dot(to))
    }

    /// The arc from `start` to `end` that has `tangent` at one of them.
    fn touching(start: DVec2, end: DVec2, at: DVec2, tangent: DVec2) -> Self {
        let normal = tangent.perp();
        let to_other = start + end - 2.0 * at;
        Self {
            start,
            end,
            center: at + normal * (to_other.length_squared() / (2.0 * normal.dot(to_other))),
        }
    }

    /// The larger of its two errors, each as a share of what is allowed.
    fn error(&self, knots: &[Knot], stray: f64) -> f64 {
        let square = self.center.distance_squared(self.start);
        let mut cubic = Cubic::containing(knots, self.start.x);
        let mut glint = 0.0_f64;
        let mut distance = 0.0_f64;
        for share in [0.0, 0.21, 0.5, 0.79, 1.0] {
            let x = self.start.x + (self.end.x - self.start.x) * share;
            if x > cubic.end.x {
                cubic = Cubic::containing(knots, x);
            }
            let knot = cubic.at(x);
            let spoke = knot.point() - self.center;
            glint = glint.max(((spoke.x + knot.slope * spoke.y) / (spoke.y * cubic.bend(x))).abs());
            distance = distance.max((spoke.length_squared() - square).abs());
        }
        if square.is_finite() {
            (glint / GLINT).max(distance / (2.0 * square.sqrt() * 0.9 * stray))
        } else {
            f64::INFINITY
        }
    }
}

/// Fills `arcs`, in the direction of cutting.
pub(in crate::hologram) fn fit_arcs(cut: &Cut, tolerance: f64, arcs: &mut Vec<Arc>) {
    let knots = cut.knots;
    let stray = STRAY.min(tolerance / 2.0);
    let first = knots[0];
    let last = knots[knots.len() - 1];
    arcs.clear();
    // A cut has no neighbour to be smooth with, so one arc may do for all of it.
    let single = single_arc(first, last);
    if single.error(knots, stray) <= 1.0 {
        arcs.push(single);
    } else {
        fit_span(knots, [first, last], stray, arcs);
    }
    if cut.reversed {
        arcs.reverse();
        arcs.iter_mut().for_each(|arc| std::mem::swap(&mut arc.start, &mut arc.end));
    }
}

fn fit_span(knots: &[Knot], [start, end]: [Knot; 2], stray: f64, arcs: &mut Vec<Arc>) {
    let pair = biarc(start, end);
    let error = pair[0].error(knots, stray).max(pair[1].error(knots, stray));
    // The glint error falls with the square of the width, and the other one with its cube.
    let wanted = if error > 1.0 { (error.powf(0.4) + 1.0).min(16.0) } else { 1.0 };
    let parts = wanted.min((end.x - start.x) / NARROWEST) as u32;
    if parts <= 1 {
        return arcs.extend(pair);
    }
    let knot = |part: u32| {
        let x = start.x + (end.x - start.x) * f64::from(part) / f64::from(parts);
        Cubic::containing(knots, x).at(x)
    };
    (0..parts).for_each(|part| fit_span(knots, [knot(part), knot(part + 1)], stray, arcs));
}

fn tangent(knot: Knot) -> DVec2 {
    DVec2::new(1.0, knot.slope).normalize()
}

/// Through both ends, and turning as far as the curve does.
fn single_arc(start: Knot, end: Knot) -> Arc {
    let ((a, b), (from, to)) = ((start.point(), end.point()), (tangent(start), tangent(end)));
    let half_turn_cotangent = (1.0 + from.dot(to)) / from.perp_dot(to);
    Arc { start: a, end: b, center: a.midpoint(b) + (b - a).perp() * (half_turn_cotangent / 2.0) }
}

/// Two arcs with equal chords that meet each other, and both ends, with no kink.
fn biarc(start: Knot, end: Knot) -> [Arc; 2] {
    let ((a, b), (from, to)) = ((start.point(), end.point()), (tangent(start), tangent(end)));
    let cosine = ((1.0 + from.dot(to)) / 2.0).sqrt();
    let quarter_turn_tangent = from.perp_dot(to) / (2.0 * cosine * (1.0 + cosine));
    let joint = a.midpoint(b) - (b - a).perp() * (quarter_turn_tangent / 2.0);
    [Arc::touching(a, joint, a, from), Arc::touching(joint, b, b, to)]
}
