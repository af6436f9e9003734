//! Follows a cut with lines between points that the motors can really reach.
//!
//! A controller cuts an arc as chords, and rounds their ends to whole steps. Long chords smear a
//! glint along themselves, and short ones get the wrong slope from the rounding, which moves it. But
//! among the lattice points near a groove, some lie in almost exactly the right direction from the
//! last corner. Choosing those gives short chords with true slopes, whatever the controller's settings.

use glam::{DVec2, IVec2};

use crate::hologram::curve::{Cubic, Cut, Knot};
use crate::hologram::settings::MachineSettings;

/// A chord that glints within this of its place is good enough, so the longest such is taken.
const GOOD_ENOUGH: f64 = 0.093;
/// The bounds on a chord's width, in millimetres.
const SHORTEST: f64 = 0.072;
const LONGEST: f64 = 0.8;
/// A controller is given no more lines a second than this. GRBL's serial line carries about 500 of
/// ours, and its planner takes about 400.
const LINES_A_SECOND: f64 = 250.0;
/// On a fine lattice, only about this many widths are tried for each chord.
const TRIES_IN_SHORTEST: f64 = 24.0;
/// What straying from the groove by all that is allowed counts for, as a glint error.
const DRIFT_COST: f64 = 0.09;
/// A chord may stray by this share of the tolerance, up to so many millimetres. But it may always
/// stray by this many steps: the nearest point is within half a step, and the rest leaves a choice.
const TOLERANCE_SHARE: f64 = 0.7;
const MOST_STRAY: f64 = 0.007;
const LEAST_STRAY_STEPS: f64 = 0.75;

pub(super) struct Lattice {
    /// The plate's point at step zero, and the size of a step.
    origin: DVec2,
    step: DVec2,
    /// How far a chord may be above or below the groove.
    pub stray: f64,
    shortest: f64,
}

impl Lattice {
    pub fn new(machine: &MachineSettings) -> Option<Self> {
        let step = DVec2::from(machine.lattice()?).recip();
        let stray =
            (TOLERANCE_SHARE * machine.tolerance).min(MOST_STRAY).max(LEAST_STRAY_STEPS * step.y);
        let shortest = SHORTEST.max(machine.feed / 60.0 / LINES_A_SECOND).max(step.x);
        Some(Self { origin: machine.origin.into(), step, stray, shortest })
    }

    /// Fills `corners`, in the direction of cutting.
    pub fn follow(&self, cut: &Cut, corners: &mut Vec<DVec2>) {
        let knots = cut.knots;
        let column = |knot: &Knot| (knot.x - self.origin.x) / self.step.x;
        // Rounded inward, so that the cut is no longer than the room that it was given.
        let first = column(&knots[0]).ceil() as i32;
        let last = (column(&knots[knots.len() - 1]).floor() as i32).max(first + 1);
        let mut corner = IVec2::new(first, self.row(self.groove(knots, first).y));
        corners.clear();
        corners.push(self.point(corner));
        while corner.x < last {
            corner = self.next_corner(knots, corner, last);
            corners.push(self.point(corner));
        }
        if cut.reversed {
            corners.reverse();
        }
    }

    fn next_corner(&self, knots: &[Knot], from: IVec2, last: i32) -> IVec2 {
        let least = (self.shortest / self.step.x).ceil() as i32;
        let stride = (f64::from(least) / TRIES_IN_SHORTEST).ceil() as usize;
        let start = self.groove(knots, from.x);
        let drift = self.point(from).y - start.y;
        // No chord may leave a stub that is too short to be one.
        let columns = (from.x + least..=last - least).step_by(stride).chain([last]);
        let mut best: Option<(f64, IVec2)> = None;
        for column in columns {
            let width = f64::from(column - from.x) * self.step.x;
            if best.is_some_and(|(error, _)| width / 2.0 > error || width > LONGEST) {
                break;
            }
            let end = self.groove(knots, column);
            let bend = (end.slope - start.slope) / width;
            // Keeping the drift gives the truest slope. The nearest point is always near enough.
            for row in [self.row(end.y + drift), self.row(end.y)] {
                let corner = IVec2::new(column, row);
                let end_drift = self.point(corner).y - end.y;
                let sag = bend * width * width / 8.0;
                let strays =
                    end_drift.abs().max((drift.midpoint(end_drift) + sag).abs()) / self.stray;
                let misplaced = ((end_drift - drift) / width / bend).abs();
                let error = (width / 2.0 + misplaced + DRIFT_COST * strays).max(GOOD_ENOUGH);
                let error = if strays <= 1.0 { error } else { LONGEST * (1.0 + strays) };
                if best.is_none_or(|(least, _)| error <= least) {
                    best = Some((error, corner));
                }
            }
        }
        best.map_or(from.with_x(last), |(_, corner)| corner)
    }

    fn groove(&self, knots: &[Knot], column: i32) -> Knot {
        let x = self.origin.x + f64::from(column) * self.step.x;
        Cubic::containing(knots, x).at(x)
    }

    fn row(&self, y: f64) -> i32 {
        ((y - self.origin.y) / self.step.y).round() as i32
    }

    fn point(&self, corner: IVec2) -> DVec2 {
        self.origin + corner.as_dvec2() * self.step
    }
}
