//! Axis-aligned boxes.

use bevy::math::bounding::{Aabb2d, Aabb3d};
use glam::{Vec2, Vec3};

use super::Vector;
use super::vector::{greater, lesser};

/// Stands in for infinity in a half-space's box, so that sums of its sides stay numbers.
pub(super) const BOUNDLESS: f32 = 1e30;

/// An axis-aligned box: a rectangle in 2D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<V> {
    /// The lowest corner.
    pub min: V,
    /// The highest corner.
    pub max: V,
}

impl<V: Vector> Aabb<V> {
    /// The box that holds nothing, and changes nothing in a [`union`](Self::union).
    #[inline]
    pub fn empty() -> Self {
        Self { min: V::splat(f32::INFINITY), max: V::splat(f32::NEG_INFINITY) }
    }

    /// The box that reaches `half_extents` to each side of `center`.
    #[inline]
    pub fn around(center: V, half_extents: V) -> Self {
        Self { min: center - half_extents, max: center + half_extents }
    }

    /// The box that holds one point.
    #[inline]
    pub fn point(point: V) -> Self {
        Self { min: point, max: point }
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> V {
        (self.min + self.max) * 0.5
    }

    /// The length of each side.
    #[inline]
    pub fn size(&self) -> V {
        self.max - self.min
    }

    /// The area in 2D, and the volume above.
    pub fn measure(&self) -> f32 {
        (0..V::DIM).map(|i| (self.max[i] - self.min[i]).max(0.0)).product()
    }

    /// The box that reaches `margin` further on every side.
    #[inline]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min - V::splat(margin), max: self.max + V::splat(margin) }
    }

    /// The distance from the origin to the farthest corner.
    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        self.max.zip_with(-self.min, greater).length()
    }

    /// The same box, moved.
    #[inline]
    pub fn shifted(&self, offset: V) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: self.min.zip_with(other.min, lesser),
            max: self.max.zip_with(other.max, greater),
        }
    }

    /// The box of overlap. Boxes that only touch have a flat one; boxes that are apart have none.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let min = self.min.zip_with(other.min, greater);
        let max = self.max.zip_with(other.max, lesser);
        (0..V::DIM).all(|i| min[i] <= max[i]).then_some(Self { min, max })
    }
}

impl<V: Vector> FromIterator<V> for Aabb<V> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = V>>(points: I) -> Self {
        points.into_iter().fold(Self::empty(), |bounds, point| bounds.union(&Self::point(point)))
    }
}

impl From<Aabb2d> for Aabb<Vec2> {
    fn from(Aabb2d { min, max }: Aabb2d) -> Self {
        Self { min, max }
    }
}

impl From<Aabb3d> for Aabb<Vec3> {
    fn from(Aabb3d { min, max }: Aabb3d) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}
