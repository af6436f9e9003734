//! Sizes and places a turned model so that every groove lies inside the margin.

use std::f64::consts::TAU;

use glam::{BVec3, DMat3, DVec2, DVec3};

use super::pose::FLAT;
use super::relief::Relief;
use crate::hologram::error::HologramError;
use crate::hologram::model::{Model, bounds};
use crate::hologram::optics::Optics;
use crate::hologram::settings::{Blank, MachineSettings, PlateSettings};

/// The model is bounded in this many slabs of depth, since deeper parts need more room.
const SLABS: usize = 96;
/// On a round plate each slab is bounded in this many directions, since a box wastes its corners.
const DIRECTIONS: usize = 24;
/// Room for what the estimate of a groove's extent leaves out, in millimetres.
const SLACK: f64 = 0.05;
/// The halvings that find the largest scale, or the lowest place.
const HALVINGS: usize = 16;

/// The turned model, centred on the origin.
pub(super) struct Outline {
    pub center: DVec3,
    pub size: DVec3,
    /// Points whose hull holds it.
    corners: Vec<DVec3>,
}

impl Outline {
    pub fn new(model: &Model, turn: DMat3, blank: Blank) -> Self {
        let turned = || model.positions.iter().map(|position| turn * *position);
        let [min, max] = bounds(turned());
        let center = min.midpoint(max);
        let mut size = max - min;
        // Rounding must not give a flat model a depth, which `depth` would then stretch.
        if size.z <= FLAT * size.max_element() {
            size.z = 0.0;
        }
        let mut slabs = vec![Vec::new(); SLABS];
        for point in turned() {
            let slab = ((point.z - min.z) / size.z * SLABS as f64) as usize;
            slabs[slab.min(SLABS - 1)].push(point - center);
        }
        let hull = if blank == Blank::Round { extremes } else { box_corners };
        let corners = slabs.iter().filter(|slab| !slab.is_empty()).flat_map(|slab| hull(slab));
        Self { center, size, corners: corners.collect() }
    }

    /// The larger of its width and height.
    pub fn breadth(&self) -> f64 {
        self.size.truncate().max_element()
    }
}

fn box_corners(points: &[DVec3]) -> Vec<DVec3> {
    let [low, high] = bounds(points.iter().copied());
    let corner = |bits: u8| BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
    (0..8).map(|bits| DVec3::select(corner(bits), high, low)).collect()
}

fn extremes(points: &[DVec3]) -> Vec<DVec3> {
    let farthest = |step: usize| {
        let way = DVec2::from_angle(TAU * step as f64 / DIRECTIONS as f64).extend(0.0);
        points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
    };
    (0..DIRECTIONS).filter_map(farthest).collect()
}

/// How the model's z becomes the plate's.
pub(super) enum Depth {
    /// In proportion.
    Linear {
        /// Its depth if that is set, and the most that it may take if not.
        set: Option<f64>,
        most: f64,
        factor: f64,
        /// −1 behind the plate, 0 through it and 1 in front.
        side: f64,
        gap: f64,
    },
    Relief(Relief),
}

/// From the turned and centred model to the plate, before any bending of a relief.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub scales: DVec3,
    pub offset: DVec3,
}

pub(super) struct Fitter<'a> {
    pub outline: &'a Outline,
    pub depth: &'a Depth,
    /// Where the model's middle goes. Without it, the grooves are centred.
    pub at: Option<DVec2>,
    pub plate: &'a PlateSettings,
    pub optics: &'a Optics,
    pub max_shift: f64,
}

impl Fitter<'_> {
    /// As large as fits.
    pub fn largest(&self) -> Result<Fit, HologramError> {
        let breadth = self.outline.breadth();
        let extent = if breadth > 0.0 { breadth } else { self.outline.size.z.max(1.0) };
        let too_large = self.plate.size[0].max(self.plate.size[1]) * 2.0 / extent;
        last_that_fits(0.0, too_large, |scale| self.place(scale)).ok_or(HologramError::NoRoom)
    }

    /// At so many millimetres for each of the model's units.
    pub fn at_scale(&self, scale: f64) -> Result<Fit, HologramError> {
        self.place(scale).ok_or(()).or_else(|()| {
            let largest = self.largest()?.scales.x * self.outline.breadth();
            Err(HologramError::TooLarge { largest: (largest * 10.0).floor() / 10.0 })
        })
    }

    /// The same fit, moved down as far as it will go.
    pub fn lowered(&self, fit: Fit) -> Fit {
        let place = |y| Self { at: Some(DVec2::new(fit.offset.x, y)), ..*self }.place(fit.scales.x);
        last_that_fits(fit.offset.y, 0.0, place).unwrap_or(fit)
    }

    fn place(&self, scale: f64) -> Option<Fit> {
        /// Under a near lamp or eye, moving the model changes its grooves a little.
        const CENTRINGS: usize = 8;
        let (gain, height) = self.depth_at(scale);
        let offset = self.at.unwrap_or(self.plate.center()).extend(height);
        let mut fit = Fit { scales: DVec3::new(scale, scale, gain), offset };
        for _ in 0..CENTRINGS {
            let reach = self.groove_reach(fit)?;
            let [min, max] = bounds(reach.iter().map(|point| point.extend(0.0)));
            let off_center = self.plate.center() - min.midpoint(max).truncate();
            let correction = if self.at.is_some() { DVec2::ZERO } else { off_center };
            fit.offset += correction.extend(0.0);
            if !self.optics.is_near() || correction.length() < SLACK / 4.0 {
                let is_inside = |&point: &DVec2| {
                    self.plate.inside_edge(point + correction) >= self.plate.margin + SLACK
                };
                return reach.iter().all(is_inside).then_some(fit);
            }
        }
        None
    }

    /// The scale in z, and the z of the model's centre.
    fn depth_at(&self, scale: f64) -> (f64, f64) {
        match *self.depth {
            Depth::Relief(Relief { gain, level, .. }) => {
                (gain, gain * (self.outline.center.z - level))
            }
            Depth::Linear { set, most, factor, side, gap } => {
                let own = self.outline.size.z;
                let depth = set.unwrap_or((own * scale).min(most)) * factor;
                let gain = if own > 0.0 { depth / own } else { scale };
                (gain, side * (gap + own * gain / 2.0))
            }
        }
    }

    /// Points whose hull holds every groove, however it is shifted.
    fn groove_reach(&self, fit: Fit) -> Option<Vec<DVec2>> {
        // The same room is left for a smaller shift, so that the model and its points stay the same.
        let shift = self.max_shift.max(MachineSettings::default().max_shift);
        let step_for_depth = if self.optics.is_near() { 0.15 } else { 0.6 };
        let mut knots = Vec::new();
        let mut reach = Vec::new();
        for &corner in &self.outline.corners {
            let mut point = corner * fit.scales + fit.offset;
            if let Depth::Relief(relief) = self.depth {
                let [back, front] = relief.range();
                point.z = relief.bend(point.z).max(back).min(front);
            }
            let point = self.optics.clear_of_surface(point);
            if self.optics.eye_distance.is_some_and(|distance| point.z > distance / 2.0) {
                return None;
            }
            let groove = self.optics.groove(point);
            groove.trace_whole(groove.rate.abs() * step_for_depth, &mut knots);
            for knot in &knots {
                let (y, spread) =
                    self.plate.stripe.map_or((knot.y, shift), |band| (groove.apex.y, band / 2.0));
                reach.extend([y - spread, y + spread].map(|y| DVec2::new(knot.x, y)));
            }
        }
        reach.iter().all(|point| point.is_finite()).then_some(reach)
    }
}

/// The fit nearest to `fails` that a search from `fits` finds.
fn last_that_fits(
    mut fits: f64,
    mut fails: f64,
    place: impl Fn(f64) -> Option<Fit>,
) -> Option<Fit> {
    let mut best = None;
    for _ in 0..HALVINGS {
        let middle = fits.midpoint(fails);
        match place(middle) {
            Some(fit) => {
                best = Some(fit);
                fits = middle;
            }
            None => fails = middle,
        }
    }
    best
}
