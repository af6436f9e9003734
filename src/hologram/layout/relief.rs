//! A model's depth, pressed into a relief that straddles the plate.
//!
//! A point needs a groove as long as it is deep, so the plate holds most points near its surface.
//! The bulk of what is seen keeps its proportions, with its middle at the surface. The few parts
//! far in front or behind are squeezed, and a step at the surface keeps every groove long enough
//! to cut. Nearer stays nearer throughout.

use crate::hologram::quantile::Distribution;

/// The share of the glints, at the front and again at the back, that is squeezed.
const TAIL: f64 = 0.05;
/// The most depth that each of those takes, as a share of the span between them.
const TAIL_DEPTH: f64 = 0.15;
/// No point is nearer the surface than this, in millimetres.
pub(super) const STEP: f64 = 0.7;
/// The step is a steep ramp this thick, in millimetres, so that the surface stays whole.
const RISER: f64 = 1e-3;
/// Deep points are made fewer, which moves the quantiles. This many rounds settle them.
const ROUNDS: usize = 3;

/// The depth that a relief is to take.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// This much between the tails, but no more than `steepest` for each unit of the model's.
    Bulk { span: f64, steepest: f64 },
    /// This much from the front to the back.
    Whole(f64),
}

/// The plate's z as a function of the turned model's: `bend(gain * (z - level))`.
#[derive(Clone, Debug)]
pub(in crate::hologram) struct Relief {
    pub level: f64,
    pub gain: f64,
    step: f64,
    /// For the back and the front: how far from the level the tail starts and ends, and its slope.
    tails: [Tail; 2],
}

#[derive(Clone, Copy, Debug, Default)]
struct Tail {
    start: f64,
    end: f64,
    slope: f64,
}

impl Relief {
    /// `seen` holds the z of points that are seen, each with its brightness, and `range` all of them.
    pub(super) fn fit(seen: &[(f64, f64)], range: [f64; 2], extent: Extent, step: f64) -> Self {
        let mut relief =
            Self::of(&Distribution::weighted(seen.iter().copied()), range, extent, step);
        for _ in 1..ROUNDS {
            let glints = seen
                .iter()
                .map(|&(z, weight)| (z, weight / relief.depth_of(z).abs().max(step).sqrt()));
            relief = Self::of(&Distribution::weighted(glints), range, extent, step);
        }
        relief
    }

    fn of(glints: &Distribution, [back, front]: [f64; 2], extent: Extent, step: f64) -> Self {
        let [low, level, high] = [TAIL, 0.5, 1.0 - TAIL].map(|share| glints.quantile(share));
        // Where nearly all is in one plane, the rest is not blown up without end.
        let bulk = (high - low).max(TAIL * (front - back));
        let tail = |start: f64, end: f64| Tail {
            start,
            end,
            slope: (TAIL_DEPTH * bulk / (end - start).max(0.0)).min(1.0),
        };
        let tails = [tail(level - low, level - back), tail(high - level, front - level)];
        let whole: f64 = tails.iter().map(|tail| tail.squeeze(tail.end)).sum();
        let gain = match extent {
            Extent::Bulk { span, steepest } => ((span - 2.0 * step) / bulk).min(steepest),
            Extent::Whole(depth) => (depth - 2.0 * step) / whole,
        };
        // Even with no room left by the step, the model's order is kept.
        let least = 100.0 * RISER / (front - back);
        let gain = if gain.is_finite() && least.is_finite() { gain.max(least) } else { 1.0 };
        let tails = tails.map(|it| Tail { start: it.start * gain, end: it.end * gain, ..it });
        Self { level, gain, step, tails }
    }

    /// The plate's z for a z of the turned model.
    pub(super) fn depth_of(&self, z: f64) -> f64 {
        self.bend(self.gain * (z - self.level))
    }

    /// The plate's z for a z that has been scaled and centred.
    #[inline]
    pub fn bend(&self, z: f64) -> f64 {
        // The riser is just in front of the level, so that a face which lies there stays flat.
        let step = self.step * (2.0 * (z / RISER - 1.5)).clamp(-1.0, 1.0);
        let tail = &self.tails[usize::from(z > 0.0)];
        step + tail.squeeze(z.abs()).copysign(z)
    }

    /// The scaled z at which `bend` changes its slope, from back to front.
    pub fn knees(&self) -> [f64; 4] {
        [-self.tails[0].start, RISER, 2.0 * RISER, self.tails[1].start.max(2.0 * RISER)]
    }

    /// The plate's z of the back and the front of what is seen.
    pub fn range(&self) -> [f64; 2] {
        [self.bend(-self.tails[0].end), self.bend(self.tails[1].end)]
    }
}

impl Tail {
    #[inline]
    fn squeeze(&self, distance: f64) -> f64 {
        distance.min(self.start) + (distance - self.start).max(0.0) * self.slope
    }
}
