//! The convex shapes of every dimension, the half-space, and what any shape can tell of itself.

use std::sync::Arc;

use glam::Vec2;

use super::convex::{Convex, Core, Custom, UncommonCore};
use super::kind::{HalfSpace, Kind, Shape};
use crate::geometry::error::{check_length, check_lengths, check_point, check_points};
use crate::geometry::support::{Frustum, hull_indices};
use crate::geometry::{Aabb, Pose, ShapeError, Support, Unit, Vector};

impl<V: Vector> Shape<V> {
    /// A circle, a sphere, or the same in more dimensions.
    pub fn hypersphere(radius: f32) -> Result<Self, ShapeError> {
        Self::POINT.rounded(radius)
    }

    /// A rectangle, a box, or the same in more dimensions.
    pub fn cuboid(half_extents: V) -> Result<Self, ShapeError> {
        Ok(Self::measured(Convex::cuboid(check_lengths("half extent", half_extents)?)))
    }

    /// All points within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: V, b: V, radius: f32) -> Result<Self, ShapeError> {
        Self::measured(Convex::segment([check_point(a)?, check_point(b)?])).rounded(radius)
    }

    /// An ellipse or ellipsoid with one radius along each axis.
    pub fn ellipsoid(radii: V) -> Result<Self, ShapeError> {
        let radii = check_lengths("radius", radii)?;
        let reach = (0..V::DIM).map(|i| radii[i]).fold(0.0, f32::max);
        Ok(Self::uncommon(UncommonCore::Ellipsoid(radii), reach))
    }

    /// Everything behind a plane through the origin. The normal points out of it.
    pub fn half_space(outward_normal: impl Into<Unit<V>>) -> Self {
        let kind = Kind::HalfSpace(HalfSpace { normal: *outward_normal.into(), radius: 0.0 });
        Self { kind, reach: f32::INFINITY, inner_reach: f32::NEG_INFINITY }
    }

    /// The smallest convex shape that holds `points`, which may come in any order, repeat, or lie
    /// in a line or a plane.
    pub fn convex_hull(points: impl IntoIterator<Item = V>) -> Result<Self, ShapeError> {
        let mut points = check_points(points, 1)?;
        if V::DIM == 2 {
            let flat: Vec<Vec2> = points.iter().map(|point| point.resize()).collect();
            points = hull_indices(&flat).into_iter().map(|i| points[i]).collect();
        } else {
            // A mesh repeats each corner for every face that has it. Any order brings those together.
            let mix =
                |key: u64, coordinate: f32| key.rotate_left(21) ^ u64::from(coordinate.to_bits());
            points.sort_unstable_by_key(|point| (0..V::DIM).map(|i| point[i]).fold(0, mix));
            points.dedup();
        }
        Ok(Self::measured(Convex::polytope(&points)))
    }

    /// A convex shape of your own, known by its [`Support`] function.
    ///
    /// ```
    /// use bevy::math::Vec3;
    /// use bevy_overlap::geometry::{Shape, Unit};
    ///
    /// let disc = Shape::custom(|direction: Unit<Vec3>| direction.with_y(0.0).normalize_or_zero())?;
    /// # Ok::<(), bevy_overlap::geometry::ShapeError>(())
    /// ```
    pub fn custom(support: impl Support<V> + Send + Sync + 'static) -> Result<Self, ShapeError> {
        let directions = (0..V::DIM).flat_map(|i| [V::axis(i), -V::axis(i)]);
        let extremes = check_points(directions.map(|way| support.support(Unit(way))), 1)?;
        let reach = Aabb::from_iter(extremes).reach();
        Ok(Self::uncommon(UncommonCore::Custom(Custom(Arc::new(support))), reach))
    }

    /// How many convex pieces it is made of.
    pub fn piece_count(&self) -> usize {
        self.as_composite().map_or(1, |composite| composite.part_count())
    }

    /// The points whose hull is the shape before rounding, or `None` if it is no box or polytope.
    /// In 3D and above, some may lie inside.
    pub fn vertices(&self) -> Option<Vec<V>> {
        self.as_convex()?.core.vertices()
    }

    /// How far the shape is rounded: a hypersphere's or a capsule's radius. For a shape of several
    /// pieces it is zero, and each piece has its own.
    pub fn radius(&self) -> f32 {
        match &self.kind {
            Kind::Convex(convex) => convex.radius,
            Kind::HalfSpace(half_space) => half_space.radius,
            Kind::Composite(_) => 0.0,
        }
    }

    /// Reads a hull's points, which are the only part of a small shape that is stored elsewhere.
    #[inline(always)]
    pub(crate) fn prefetch(&self) -> u32 {
        match self.as_convex() {
            Some(Convex { core: Core::Hull(cloud), .. }) => cloud.prefetch(),
            _ => 0,
        }
    }

    pub(super) fn frustum(
        half_height: f32,
        bottom_radius: f32,
        top_radius: f32,
    ) -> Result<Self, ShapeError> {
        let frustum = Frustum {
            half_height: check_length("half height", half_height)?,
            bottom_radius: check_length("radius", bottom_radius)?,
            top_radius: check_length("radius", top_radius)?,
        };
        let reach = half_height.hypot(bottom_radius.max(top_radius));
        Ok(Self::measured(Convex::sharp(Core::Frustum(frustum), reach)))
    }

    pub(super) fn uncommon(core: UncommonCore<V>, reach: f32) -> Self {
        Self::unmeasured(Convex::sharp(Core::Uncommon(core), reach))
    }

    /// Wraps a convex shape, and finds the ball that it holds where that is quick and exact.
    fn measured(convex: Convex<V>) -> Self {
        let is_quick = V::DIM <= 3 && !matches!(convex.core, Core::Triangle(_) | Core::Uncommon(_));
        let shape = Self::unmeasured(convex);
        if !is_quick {
            return shape;
        }
        let origin = Pose::default();
        let point = Self::POINT;
        let placed = shape.at(&origin);
        let inner_reach = match placed.contact(point.at(&origin)) {
            Some(contact) => contact.depth,
            None => -placed.distance(point.at(&origin)),
        };
        Self { inner_reach, ..shape }
    }
}
