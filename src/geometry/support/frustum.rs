//! Cylinders, cones and what lies between.

use glam::Vec2;

use crate::geometry::Vector;

/// A trapezoid spun round the y axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    pub half_height: f32,
    pub bottom_radius: f32,
    pub top_radius: f32,
}

impl Frustum {
    /// The part of `vector` that is square to the axis.
    #[inline(always)]
    pub fn radial<V: Vector>(vector: V) -> V {
        V::from_fn(|i| if i == 1 { 0.0 } else { vector[i] })
    }

    /// The bottom and top of the slanted side, as (distance from the axis, height).
    #[inline(always)]
    pub fn side(&self) -> [Vec2; 2] {
        [
            Vec2::new(self.bottom_radius, -self.half_height),
            Vec2::new(self.top_radius, self.half_height),
        ]
    }

    /// Takes a point of the trapezoid to the half-plane that holds `radial`, of length `distance`.
    #[inline(always)]
    pub fn spin<V: Vector>(profile: Vec2, radial: V, distance: f32) -> V {
        let factor = if distance > 0.0 { profile.x / distance } else { 0.0 };
        V::from_fn(|i| if i == 1 { profile.y } else { radial[i] * factor })
    }

    #[inline(always)]
    pub fn support<V: Vector>(&self, direction: V) -> V {
        let radial = Self::radial(direction);
        let (distance, [bottom, top]) = (radial.length(), self.side());
        let upward = (top - bottom).dot(Vec2::new(distance, direction[1])) > 0.0;
        Self::spin(std::hint::select_unpredictable(upward, top, bottom), radial, distance)
    }
}
