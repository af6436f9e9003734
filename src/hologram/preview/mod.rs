//! How a plate will look. Glints come from the curves' tangents alone, never from the model.

mod picture;
mod read;

use glam::{DVec2, DVec3};
pub use picture::Picture;

use super::model::bounds;
use super::{Bezier, Hologram, Settings};

/// The curves on a plate.
#[derive(Clone, Debug, Default)]
pub struct Engraving {
    /// In millimetres. None turns so far that it could glint twice.
    pub curves: Vec<Bezier>,
}

/// Where the lamp and the eye are. Angles are in degrees, and azimuths are positive to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The lamp's azimuth, and its angle above the plate's normal.
    pub light: DVec2,
    /// The eye's azimuth, and its angle above the plate's normal.
    pub eye: DVec2,
    /// The lamp's distance from `center`, if it is near.
    pub lamp_distance: Option<f64>,
    /// The eye's distance from the plate's plane, if it is near.
    pub eye_distance: Option<f64>,
    /// The point of the plate that both are placed from.
    pub center: DVec2,
}

impl Camera {
    /// The lamp that `settings` are made for, and the eye straight ahead.
    pub fn new(settings: &Settings) -> Self {
        let (lamp_distance, eye_distance) = (settings.lamp_distance, settings.eye_distance);
        let center = DVec2::from(settings.plate) / 2.0;
        Self {
            light: DVec2::new(0.0, settings.light_altitude),
            eye: DVec2::ZERO,
            lamp_distance,
            eye_distance,
            center,
        }
    }

    /// The same, with the eye this many degrees further right.
    pub fn turned(self, degrees: f64) -> Self {
        Self { eye: self.eye + DVec2::X * degrees, ..self }
    }
}

fn direction(degrees: DVec2) -> DVec3 {
    let (around, up) =
        (DVec2::from_angle(degrees.x.to_radians()), DVec2::from_angle(degrees.y.to_radians()));
    DVec3::new(around.y * up.x, up.y, around.x * up.x)
}

impl From<&Hologram> for Engraving {
    fn from(hologram: &Hologram) -> Self {
        Self {
            curves: (0..hologram.cuts.len())
                .flat_map(|cut| super::curve::beziers(hologram.cuts.get(cut)))
                .collect(),
        }
    }
}

impl Engraving {
    /// Where on the plate a curve is square to the sum of the ways to the lamp and the eye.
    pub fn glints(&self, camera: &Camera) -> Vec<DVec2> {
        let (light, eye) = (direction(camera.light), direction(camera.eye));
        let (lamp_at, eye_at) = (
            camera.lamp_distance.map(|it| light * it),
            camera.eye_distance.map(|it| eye * (it / eye.z)),
        );
        let facing = |point: DVec2, tangent: DVec2| {
            let from_center = (point - camera.center).extend(0.0);
            let toward = |place: Option<DVec3>, far| {
                place.map_or(far, |place| (place - from_center).normalize())
            };
            (toward(lamp_at, light) + toward(eye_at, eye)).truncate().dot(tangent)
        };
        let glint = |curve: &Bezier| {
            let [a, b, c, d] = curve.0;
            let starts_negative = facing(a, b - a) < 0.0;
            (starts_negative != (facing(d, d - c) < 0.0)).then(|| {
                let halve = |[low, high]: [f64; 2], _| {
                    let t = low.midpoint(high);
                    if (facing(curve.point(t), curve.tangent(t)) < 0.0) == starts_negative {
                        [t, high]
                    } else {
                        [low, t]
                    }
                };
                curve.point((0..14).fold([0.0, 1.0], halve)[0])
            })
        };
        self.curves.iter().filter_map(glint).collect()
    }

    /// The lowest and highest corners of a box round the curves.
    pub fn bounds(&self) -> [DVec2; 2] {
        let controls = self.curves.iter().flat_map(|curve| curve.0);
        bounds(controls.map(|point| point.extend(0.0))).map(DVec3::truncate)
    }
}
