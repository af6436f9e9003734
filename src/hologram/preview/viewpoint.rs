//! Where the lamp and the eye are.

use glam::{DVec2, DVec3};

use crate::hologram::settings::PlateSettings;

/// Where the lamp and the eye are. Angles are in degrees, and azimuths are positive to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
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

impl Viewpoint {
    /// The lamp that `plate` is made for, and the eye straight ahead.
    pub fn new(plate: &PlateSettings) -> Self {
        Self {
            light: DVec2::new(0.0, plate.light_altitude),
            eye: DVec2::ZERO,
            lamp_distance: plate.lamp_distance,
            eye_distance: plate.eye_distance,
            center: plate.center(),
        }
    }

    /// The same, with the eye this many degrees further right.
    pub fn turned(self, degrees: f64) -> Self {
        Self { eye: self.eye + DVec2::X * degrees, ..self }
    }

    /// For each point of the plate, the sum of the ways to the lamp and the eye, laid on the plate.
    /// A groove glints where it is square to that.
    pub(super) fn half_way(&self) -> impl Fn(DVec2) -> DVec2 {
        let light = direction(self.light);
        let eye = direction(self.eye);
        let lamp_at = self.lamp_distance.map(|distance| light * distance);
        let eye_at = self.eye_distance.map(|distance| eye * (distance / eye.z));
        move |point| {
            let from_center = (point - self.center).extend(0.0);
            let toward = |place: Option<DVec3>, far| {
                place.map_or(far, |place| (place - from_center).normalize())
            };
            (toward(lamp_at, light) + toward(eye_at, eye)).truncate()
        }
    }
}

fn direction(degrees: DVec2) -> DVec3 {
    let around = DVec2::from_angle(degrees.x.to_radians());
    let up = DVec2::from_angle(degrees.y.to_radians());
    DVec3::new(around.y * up.x, up.y, around.x * up.x)
}
