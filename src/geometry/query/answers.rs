//! What queries return.
//!
//! A `part` is a mesh's triangle, a polyline's segment or a compound's member, counted in the order
//! given. For a convex shape it is zero.

use crate::geometry::Vector;

/// How two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<V> {
    /// The unit direction from the first shape toward the second.
    pub normal: V,
    /// How far the second must move along the normal to only touch. It is never negative.
    pub depth: f32,
    /// Midway between the two deepest points.
    pub point: V,
    /// The first shape's part, as in [`Hit::part`].
    pub part_a: u32,
    /// The second shape's part.
    pub part_b: u32,
}

impl<V: Vector> Contact<V> {
    /// The same contact, with the two shapes in the other order.
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, part_a: self.part_b, part_b: self.part_a, ..self }
    }

    /// The contact as a hit on the second shape, by a cast that has not moved.
    pub(crate) fn hit(self) -> Hit<V> {
        let point = self.point - self.normal * (self.depth / 2.0);
        Hit { distance: 0.0, point, normal: -self.normal, part: self.part_b }
    }
}

/// Where two shapes that are apart come nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoints<V> {
    /// The point on the first shape.
    pub on_a: V,
    /// The point on the second shape.
    pub on_b: V,
    /// The distance between them.
    pub distance: f32,
    /// The unit direction from the first to the second, which is precise however near they are.
    pub normal: V,
    /// The first shape's part, as in [`Hit::part`].
    pub part_a: u32,
    /// The second shape's part.
    pub part_b: u32,
}

/// Where a ray or a moving shape first touches something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<V> {
    /// How far it travelled: zero if it started inside.
    pub distance: f32,
    /// The point touched.
    pub point: V,
    /// The unit normal out of what was hit. For a ray that starts inside, it faces the ray.
    pub normal: V,
    /// The triangle, segment or compound's part that was hit, counted in the order given. It is
    /// zero for a convex shape.
    pub part: u32,
}

/// Where a shape that follows a [`Trajectory`](crate::geometry::Trajectory) first touches something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<V> {
    /// How much of the way it went, from 0 to 1.
    pub fraction: f32,
    /// The point touched.
    pub point: V,
    /// The unit normal out of what was hit.
    pub normal: V,
    /// The part that was hit, as in [`Hit::part`].
    pub part: u32,
}

/// How near two shapes are.
pub(crate) enum Separation<V> {
    Apart(ClosestPoints<V>),
    Overlapping,
    /// Farther apart than was asked about.
    OutOfRange,
}

/// The signed distance between two convex shapes, along the axis where it is greatest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap<V> {
    pub distance: f32,
    /// From the first toward the second.
    pub normal: V,
    pub on_a: V,
}

impl<V: Vector> Gap<V> {
    #[inline]
    pub fn on_b(&self) -> V {
        self.on_a + self.normal * self.distance
    }

    #[inline]
    pub(super) fn flipped(self) -> Self {
        Self { distance: self.distance, normal: -self.normal, on_a: self.on_b() }
    }

    #[inline]
    pub(super) fn contact(self, [part_a, part_b]: [u32; 2]) -> Contact<V> {
        let point = self.on_a + self.normal * (self.distance / 2.0);
        Contact { normal: self.normal, depth: (-self.distance).max(0.0), point, part_a, part_b }
    }

    #[inline]
    pub(super) fn closest_points(self, [part_a, part_b]: [u32; 2]) -> ClosestPoints<V> {
        let Self { distance, normal, on_a } = self;
        ClosestPoints { on_a, on_b: self.on_b(), distance, normal, part_a, part_b }
    }
}
