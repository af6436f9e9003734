//! The groove that shows one point.
//!
//! With L and V the unit vectors to the lamp and the eye, a groove glints where its slope is
//! −(Lx + Vx) / (Ly + Vy). Each x belongs to the one eye whose line through the point crosses the
//! plate there, so the slope is known everywhere and the groove is its integral. For a distant lamp
//! and eye that is a hyperbola. Only the slope matters, so a groove moved up or down still works.

use glam::{DVec2, DVec3};

use super::curve::Knot;
use super::settings::PlateSettings;

/// How far sideways a written curve may glint from where it should, in millimetres.
pub(super) const GLINT_ERROR: f64 = 0.05;

/// The part of that error left to the Béziers. The arcs that are fitted to them take the rest.
pub(super) const BEZIER_SHARE: f64 = 0.15;

/// The lamp and the eye that a plate is made for. The eye moves sideways, level with the centre.
#[derive(Clone, Debug)]
pub(super) struct Optics {
    to_light: DVec3,
    center: DVec3,
    lamp_distance: Option<f64>,
    pub eye_distance: Option<f64>,
    /// The tangent of the view range. Views are measured by the tangent of their azimuth.
    pub widest_view: f64,
    tolerance: f64,
}

impl Optics {
    pub fn new(plate: &PlateSettings, tolerance: f64) -> Self {
        let (sin, cos) = plate.light_altitude.to_radians().sin_cos();
        Self {
            to_light: DVec3::new(0.0, sin, cos),
            center: (DVec2::from(plate.size) / 2.0).extend(0.0),
            lamp_distance: plate.lamp_distance,
            eye_distance: plate.eye_distance,
            widest_view: plate.view_range.to_radians().tan(),
            tolerance,
        }
    }

    pub fn is_near(&self) -> bool {
        self.lamp_distance.is_some() || self.eye_distance.is_some()
    }

    /// The views between two azimuths in degrees, or all of them.
    pub fn views_between(&self, azimuths: Option<[f64; 2]>) -> [f32; 2] {
        let view = |azimuth: f64| azimuth.to_radians().tan();
        let views = azimuths.map_or([f64::MIN, f64::MAX], |azimuths| azimuths.map(view));
        views.map(|view| view.clamp(-self.widest_view, self.widest_view) as f32)
    }

    /// Nearer the surface than this, a groove would be too short to cut.
    pub fn least_depth(&self) -> f64 {
        (0.25 / self.widest_view).max(0.5)
    }

    /// A point too near the surface is shown at the least depth, on its own side.
    pub fn clear_of_surface(&self, point: DVec3) -> DVec3 {
        point.with_z(if point.z > 0.0 {
            point.z.max(self.least_depth())
        } else {
            point.z.min(-self.least_depth())
        })
    }

    pub fn groove(&self, point: DVec3) -> Groove<'_> {
        let depth = -point.z;
        let pull = self.eye_distance.map_or(0.0, |distance| depth / (distance + depth));
        let rate = self.eye_distance.map_or(depth, |distance| distance * pull);
        Groove { optics: self, apex: point.lerp(self.center, pull).truncate(), rate }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Groove<'a> {
    optics: &'a Optics,
    /// Where the point is seen on the plate from straight ahead.
    pub apex: DVec2,
    /// How far that moves for each unit of view. It is negative for a point in front.
    pub rate: f64,
}

impl Groove<'_> {
    pub fn view_at(&self, x: f64) -> f64 {
        (x - self.apex.x) / self.rate
    }

    /// The stretch of x, left to right, that serves a span of views.
    pub fn stretch(&self, views: [f64; 2]) -> [f64; 2] {
        let [a, b] = views.map(|view| self.apex.x + self.rate * view);
        [a.min(b), a.max(b)]
    }

    pub fn half_width(&self) -> f64 {
        self.rate.abs() * self.optics.widest_view
    }

    #[inline]
    pub fn knot(&self, x: f64, y: f64) -> Knot {
        let Optics { to_light, center, lamp_distance, eye_distance, .. } = *self.optics;
        let to_center = center - DVec3::new(x, y, 0.0);
        let to_eye = DVec3::new(self.view_at(x), 0.0, 1.0);
        let light = lamp_distance
            .map_or(to_light, |distance| (to_center + to_light * distance).normalize());
        let half_way = light
            + eye_distance.map_or(to_eye, |distance| to_center + to_eye * distance).normalize();
        Knot { x, y, slope: -half_way.x / half_way.y }
    }

    /// The widest Bézier that keeps both errors in bounds. A cubic of width h through a hyperbola
    /// of depth d is off by h⁴ / (128 d³ sin α), and glints 0.024 h³ / d² from its place.
    pub fn step(&self) -> f64 {
        let depth = self.rate.abs();
        let optics = self.optics;
        let for_glint = (GLINT_ERROR * BEZIER_SHARE * depth * depth / 0.024).cbrt();
        let for_distance =
            (optics.tolerance / 4.0 * 128.0 * depth.powi(3) * optics.to_light.y).sqrt().sqrt();
        for_glint.min(for_distance).min(depth / 2.0) * if optics.is_near() { 0.5 } else { 1.0 }
    }

    /// The knots after `from`, up to `x`, no more than `step` apart, by the classic Runge-Kutta rule.
    pub fn trace(&self, mut from: Knot, x: f64, step: f64) -> impl Iterator<Item = Knot> {
        let count = ((x - from.x).abs() / step).ceil().max(1.0);
        let width = (x - from.x) / count;
        (0..count as usize).map(move |_| {
            let ahead = |share: f64, slope: f64| {
                self.knot(from.x + width * share, from.y + width * share * slope)
            };
            let first = ahead(0.5, from.slope);
            // With a distant lamp and eye, the slope does not depend on y.
            let again = |knot: Knot, share, slope| {
                if self.optics.is_near() { ahead(share, slope) } else { knot }
            };
            let second = again(first, 0.5, first.slope);
            let last = ahead(1.0, second.slope);
            let mean = (from.slope + 2.0 * (first.slope + second.slope) + last.slope) / 6.0;
            from = Knot { y: from.y + width * mean, ..again(last, 1.0, mean) };
            from
        })
    }

    /// Fills `knots` with the unshifted groove over the whole view range.
    pub fn trace_whole(&self, step: f64, knots: &mut Vec<Knot>) {
        let apex = self.knot(self.apex.x, self.apex.y);
        knots.clear();
        knots.extend(self.trace(apex, apex.x - self.half_width(), step));
        knots.reverse();
        knots.push(apex);
        knots.extend(self.trace(apex, apex.x + self.half_width(), step));
    }
}

/// The widest azimuth, in degrees, at which a rounded tip's wall still has the slope that a glint
/// needs: tan s = √(sin²α + sin²φ) / (cos α + cos φ), where s is at most 90° less half the tip.
pub(super) fn tip_view_range(plate: &PlateSettings, tip_angle: f64) -> f64 {
    let (sin, cos) = plate.light_altitude.to_radians().sin_cos();
    let steepest = (90.0 - tip_angle / 2.0).to_radians().tan().powi(2);
    // A quadratic in cos φ.
    let a = 1.0 + steepest;
    let b = steepest * cos;
    let c = steepest * cos * cos - sin * sin - 1.0;
    (((b * b - a * c).sqrt() - b) / a).clamp(0.0, 1.0).acos().to_degrees()
}
