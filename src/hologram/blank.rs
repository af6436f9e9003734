//! The shape of the plate, and the part of it that may be cut.

use glam::DVec2;

use super::settings::{Blank, PlateSettings};

/// How far cuts stay from a hole, in millimetres, so that the tip never drops over its burr.
const HOLE_RIM: f64 = 1.0;

/// Each distance is negative on the wrong side, and never more than the true one.
impl PlateSettings {
    pub(super) fn center(&self) -> DVec2 {
        DVec2::from(self.size) / 2.0
    }

    /// How far inside the plate's outer edge a point is.
    #[inline]
    pub(super) fn inside_edge(&self, point: DVec2) -> f64 {
        let offset = point - self.center();
        match self.blank {
            Blank::Rectangle => (self.center() - offset.abs()).min_element(),
            Blank::Round => self.size[0] / 2.0 - offset.length(),
        }
    }

    /// How far outside the hole a point is.
    #[inline]
    pub(super) fn outside_hole(&self, point: DVec2) -> f64 {
        let distance =
            |[x, y, diameter]: [f64; 3]| point.distance(DVec2::new(x, y)) - diameter / 2.0;
        self.hole.map_or(f64::MAX, distance)
    }

    /// How far inside the part that may be cut a point is.
    #[inline]
    pub(super) fn inside_cut_area(&self, point: DVec2) -> f64 {
        (self.inside_edge(point) - self.margin).min(self.outside_hole(point) - HOLE_RIM)
    }

    /// The lower left corner of the largest centred rectangle that is inside the margin.
    pub(super) fn cut_rectangle_corner(&self) -> DVec2 {
        match self.blank {
            Blank::Rectangle => DVec2::splat(self.margin),
            Blank::Round => {
                self.center() - (self.center() - self.margin) / std::f64::consts::SQRT_2
            }
        }
    }

    /// The centre and radius of each round edge.
    pub(super) fn circles(&self) -> impl Iterator<Item = (DVec2, f64)> {
        let rim = (self.blank == Blank::Round).then(|| (self.center(), self.size[0] / 2.0));
        let hole = self.hole.map(|[x, y, diameter]| (DVec2::new(x, y), diameter / 2.0));
        rim.into_iter().chain(hole)
    }

    /// The plate's outer edge, anticlockwise and back to its start.
    pub fn outline(&self) -> Vec<DVec2> {
        const SIDES: u32 = 120;
        match self.blank {
            Blank::Rectangle => [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO]
                .map(|corner| corner * DVec2::from(self.size))
                .into(),
            Blank::Round => (0..=SIDES)
                .map(|side| std::f64::consts::TAU * f64::from(side) / f64::from(SIDES))
                .map(|angle| self.center() + DVec2::from_angle(angle) * (self.size[0] / 2.0))
                .collect(),
        }
    }
}
