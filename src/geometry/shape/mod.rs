//! Shapes, and the constructors that check their input.

mod compound;
mod concave;
mod core;
mod parametric;
mod primitives;
#[cfg(feature = "serde")]
mod saved;

use std::sync::Arc;

pub(super) use compound::Compound;
use glam::Vec2;
pub use primitives::ToShape;

pub(super) use self::core::Core;
use self::core::Custom;
use super::error::{check_length, check_lengths, check_point, check_points};
use super::support::{Cloud, Frustum, IndexedCloud, hull_indices};
use super::{Aabb, ConvexOutline, Placed, Pose, ShapeError, Support, Unit, Vector};

/// Any shape that can collide: a core, grown by a radius. Clones share their large data.
///
/// Bevy's primitives become shapes through [`ToShape`].
#[derive(Clone, Debug)]
pub struct Shape<V: Vector> {
    pub(super) core: Core<V>,
    pub(super) radius: f32,
    /// No point of the shape is farther from its origin.
    pub(super) reach: f32,
    /// The shape holds a ball of this radius round its origin. If negative, it is at most that far.
    pub(super) inner_reach: f32,
}

impl<V: Vector> Shape<V> {
    pub(crate) const POINT: Self =
        Self { core: Core::Point, radius: 0.0, reach: 0.0, inner_reach: 0.0 };

    /// A circle, a sphere, or the same in more dimensions.
    pub fn hypersphere(radius: f32) -> Result<Self, ShapeError> {
        Self::POINT.rounded(radius)
    }

    /// A rectangle, a box, or the same in more dimensions.
    pub fn cuboid(half_extents: V) -> Result<Self, ShapeError> {
        let half_extents = check_lengths("half extent", half_extents)?;
        Ok(Self::sharp(Core::Box(half_extents), half_extents.length()))
    }

    /// All points within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: V, b: V, radius: f32) -> Result<Self, ShapeError> {
        Self::polytope(&[check_point(a)?, check_point(b)?]).rounded(radius)
    }

    /// An ellipse or ellipsoid with one radius along each axis.
    pub fn ellipsoid(radii: V) -> Result<Self, ShapeError> {
        let radii = check_lengths("radius", radii)?;
        Ok(Self::sharp(Core::Ellipsoid(radii), (0..V::DIM).map(|i| radii[i]).fold(0.0, f32::max)))
    }

    /// Everything behind a plane through the origin. The normal points out of it.
    pub fn half_space(outward_normal: impl Into<Unit<V>>) -> Self {
        Self::sharp(Core::HalfSpace(*outward_normal.into()), f32::INFINITY)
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
        Ok(Self::polytope(&points))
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
        let extremes =
            check_points(directions.map(|direction| support.support(Unit(direction))), 1)?;
        Ok(Self::sharp(
            Core::Custom(Custom(Arc::new(support))),
            reach_of(extremes.into_iter().collect()),
        ))
    }

    /// The shape grown by `radius` all round, which rounds its corners and edges. A pose that
    /// stretches a shape, or a part of a compound, stretches its rounding with it.
    pub fn rounded(self, radius: f32) -> Result<Self, ShapeError> {
        let radius = check_length("radius", radius)?;
        match &self.core {
            Core::Compound(compound) if radius > 0.0 => compound.rounded(radius),
            _ => Ok(Self {
                radius: check_length("radius", self.radius + radius)?,
                reach: self.reach + radius,
                inner_reach: self.inner_reach + radius,
                ..self
            }),
        }
    }

    /// The shape at a pose, ready for queries.
    #[inline(always)]
    pub fn at<'a>(&'a self, pose: &'a Pose<V>) -> Placed<'a, V> {
        Placed { shape: self, pose }
    }

    /// How many convex pieces it is made of.
    pub fn piece_count(&self) -> usize {
        match &self.core {
            Core::Compound(compound) => compound.len(),
            _ => 1,
        }
    }

    /// The points whose hull is the shape before rounding, or `None` if it is no box or polytope.
    /// In 3D and above, some may lie inside.
    pub fn vertices(&self) -> Option<Vec<V>> {
        self.core.vertices()
    }

    /// How far the shape is rounded: a hypersphere's or a capsule's radius.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Reads a hull's points, which are the only part of a small shape that is stored elsewhere.
    #[inline(always)]
    pub(crate) fn prefetch(&self) -> u32 {
        if let Core::Hull(cloud) = &self.core { cloud.prefetch() } else { 0 }
    }

    fn sharp(core: Core<V>, reach: f32) -> Self {
        let shape = Self { core, radius: 0.0, reach, inner_reach: -reach };
        // Measured only where that is quick and exact.
        if V::DIM > 3
            || !matches!(
                shape.core,
                Core::Segment(_) | Core::Box(_) | Core::Hull(_) | Core::Frustum(_)
            )
        {
            return shape;
        }
        let (origin, point) = (Pose::default(), Self::POINT);
        let (placed, center) = (shape.at(&origin), point.at(&origin));
        Self {
            inner_reach: placed
                .contact(center)
                .map_or_else(|| -placed.distance(center), |contact| contact.depth),
            ..shape
        }
    }

    fn frustum(half_height: f32, bottom_radius: f32, top_radius: f32) -> Result<Self, ShapeError> {
        let frustum = Frustum {
            half_height: check_length("half height", half_height)?,
            bottom_radius: check_length("radius", bottom_radius)?,
            top_radius: check_length("radius", top_radius)?,
        };
        Ok(Self::sharp(Core::Frustum(frustum), half_height.hypot(bottom_radius.max(top_radius))))
    }

    /// The best core for some checked points. In 2D, more than three must be in hull order.
    fn polytope(points: &[V]) -> Self {
        let core = match *points {
            [a] => Core::Segment([a, a]),
            [a, b] => Core::Segment([a, b]),
            [a, b, c] => Core::Triangle([a, b, c]),
            _ if V::DIM == 2 && points.len() > ConvexOutline::SCAN_LIMIT => Core::LargePolygon(
                Arc::new(ConvexOutline::from_hull(points.iter().map(|p| p.resize()).collect())),
            ),
            _ if points.len() > IndexedCloud::<V>::WORTHWHILE => {
                Core::LargeHull(Arc::new(IndexedCloud::new(points.to_vec())))
            }
            _ => Core::Hull(Cloud::new(points)),
        };
        Self::sharp(core, points.iter().map(|point| point.dot(*point)).fold(0.0, f32::max).sqrt())
    }

    /// The farthest point of a convex shape along `direction`, rounding included.
    #[inline]
    pub(super) fn support(&self, direction: V) -> V {
        self.core.support(direction) + direction.normalize_or_zero() * self.radius
    }
}

/// The distance from the origin to the farthest corner.
fn reach_of<V: Vector>(bounds: Aabb<V>) -> f32 {
    bounds.max.zip_with(-bounds.min, f32::max).length()
}
