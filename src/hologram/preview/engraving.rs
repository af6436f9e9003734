//! The marks on a plate, and where they glint.

use glam::{DVec2, DVec3};

use super::viewpoint::Viewpoint;
use crate::hologram::build::Hologram;
use crate::hologram::curve::{Bezier, beziers};
use crate::hologram::model::bounds;
use crate::hologram::settings::PlateSettings;

/// Two lines that turn by more than this, in radians, make a corner and not a curve.
const SHARPEST_BEND: f64 = 0.7;
/// Lines longer than this, in millimetres, are not chords of a curve.
const LONGEST_CHORD: f64 = 2.0;
/// The halvings that place a glint along a curve.
const HALVINGS: usize = 14;

/// The marks on a plate, in millimetres from its lower left corner.
#[derive(Clone, Debug, Default)]
pub struct Engraving {
    /// None turns so far that it could glint twice.
    pub curves: Vec<Bezier>,
    /// The plate, and the light that it is made for.
    pub plate: PlateSettings,
    /// Where a curve was cut as chords: each corner, between its neighbours.
    pub(super) bends: Vec<[DVec2; 3]>,
}

pub(super) struct Glint {
    pub at: DVec2,
    /// The groove's radius there. The glint's flux is in proportion to it.
    pub radius: f64,
}

/// The ideal curves. To see what a machine makes of them, read the exported G-code.
impl From<&Hologram> for Engraving {
    fn from(hologram: &Hologram) -> Self {
        let curves = hologram.cuts().flat_map(|cut| beziers(cut.knots)).collect();
        Self { curves, plate: hologram.report.settings.plate.clone(), bends: Vec::new() }
    }
}

impl Engraving {
    /// Where on the plate a groove is square to the sum of the ways to the lamp and the eye.
    pub fn glints(&self, viewpoint: &Viewpoint) -> Vec<DVec2> {
        self.find_glints(viewpoint).into_iter().map(|glint| glint.at).collect()
    }

    /// The lowest and highest corners of a box round the marks.
    pub fn bounds(&self) -> [DVec2; 2] {
        let controls = self.curves.iter().flat_map(|curve| curve.0);
        let points = controls.chain(self.bends.as_flattened().iter().copied());
        bounds(points.map(|point| point.extend(0.0))).map(DVec3::truncate)
    }

    /// The same for the whole plate, with room below it for a picture's scale.
    pub fn frame(&self) -> [DVec2; 2] {
        /// As shares of the longer side.
        const BORDER: f64 = 0.02;
        const FOOT: f64 = 0.06;
        let [min, max] = self.bounds();
        let min = min.min(DVec2::ZERO);
        let max = max.max(self.plate.size.into());
        let side = (max - min).max_element();
        [min - DVec2::new(BORDER, FOOT) * side, max + BORDER * side]
    }

    pub(super) fn is_blank(&self) -> bool {
        self.curves.is_empty() && self.bends.is_empty()
    }

    /// Straight lines glint only where they bend, as the chords of a curve do.
    pub(super) fn add_lines(&mut self, corners: &[DVec2]) {
        let is_bend = |[before, at, after]: &&[DVec2; 3]| {
            let arriving = *at - *before;
            let leaving = *after - *at;
            arriving.length().max(leaving.length()) < LONGEST_CHORD
                && arriving.angle_to(leaving).abs() < SHARPEST_BEND
        };
        self.bends.extend(corners.array_windows().filter(is_bend));
    }

    pub(super) fn find_glints(&self, viewpoint: &Viewpoint) -> Vec<Glint> {
        let half_way = viewpoint.half_way();
        let leans_back = |point: DVec2, tangent: DVec2| half_way(point).dot(tangent) < 0.0;
        let on_curve = |curve: &Bezier| {
            let [a, b, c, d] = curve.0;
            let starts_back = leans_back(a, b - a);
            if starts_back == leans_back(d, d - c) {
                return None;
            }
            let mut low = 0.0_f64;
            let mut high = 1.0;
            for _ in 0..HALVINGS {
                let t = low.midpoint(high);
                let is_before = leans_back(curve.point(t), curve.tangent(t)) == starts_back;
                *if is_before { &mut low } else { &mut high } = t;
            }
            Some(Glint { at: curve.point(low), radius: curve.radius(low) })
        };
        let on_bend = |&[before, at, after]: &[DVec2; 3]| {
            let arriving = at - before;
            let leaving = after - at;
            // Each chord is judged at its middle, so that the corners at its two ends agree.
            let turns = leans_back(before.midpoint(at), arriving)
                != leans_back(at.midpoint(after), leaving);
            turns.then(|| {
                let turn = arriving.normalize().distance(leaving.normalize());
                Glint { at, radius: arriving.length().midpoint(leaving.length()) / turn }
            })
        };
        self.curves
            .iter()
            .filter_map(on_curve)
            .chain(self.bends.iter().filter_map(on_bend))
            .collect()
    }
}
