//! A shape at a pose, and its shadows.

use crate::geometry::aabb::BOUNDLESS;
use crate::geometry::shape::Core;
use crate::geometry::tolerance::TOUCH;
use crate::geometry::{Aabb, Pose, Shadow, Shape, Unit, Vector};

/// A [`Shape`] at a [`Pose`], from [`Shape::at`]. All results are in world space.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a, V: Vector> {
    /// The shape.
    pub shape: &'a Shape<V>,
    /// Where it is.
    pub pose: &'a Pose<V>,
}

impl<V: Vector> Placed<'_, V> {
    /// The shape's shadow on `axis`.
    pub fn project(self, axis: impl Into<Unit<V>>) -> Shadow {
        let axis = *axis.into();
        if let Some(normal) = self.half_space_normal() {
            let end = |facing: V| {
                let surface = facing.dot(self.pose.translation()) + self.radius_along(normal);
                if (facing - normal).length() <= TOUCH { surface } else { f32::INFINITY }
            };
            return Shadow { min: -end(-axis), max: end(axis) };
        }
        let mut shadow = Shadow::EMPTY;
        self.for_each_piece(|piece| {
            let local = piece.pose.local_axis(axis);
            let own = piece.shape.core.project(local).grown(piece.radius_along(axis));
            shadow = shadow.union(own.shifted(axis.dot(piece.pose.translation())));
        });
        shadow
    }

    /// A point of the shape that is farthest along `direction`, or `None` for a half-space.
    pub fn support(self, direction: impl Into<Unit<V>>) -> Option<V> {
        let (direction, mut best) = (*direction.into(), None::<V>);
        self.for_each_piece(|piece| {
            let point =
                piece.pose.transform_point(piece.shape.support(piece.pose.local_axis(direction)));
            best = best.filter(|best| best.dot(direction) >= point.dot(direction)).or(Some(point));
        });
        best.filter(|_| self.half_space_normal().is_none())
    }

    /// A box round the shape. It is the smallest one, except for a rotated concave shape.
    #[inline(always)]
    pub fn bounds(self) -> Aabb<V> {
        let Self { shape, pose } = self;
        let rows = || V::array(|i| V::from_fn(|j| pose.axes()[j][i]));
        let shadows = match &shape.core {
            Core::Point => V::array(|_| Shadow::point(0.0)),
            Core::HalfSpace(_) => return Aabb::around(V::ZERO, V::splat(BOUNDLESS)),
            Core::Compound(compound) => {
                let (rows, local) = (rows(), compound.tree.bounds());
                let centered = Core::Box(local.size() * 0.5);
                V::array(|i| centered.project(rows[i]).shifted(rows[i].dot(local.center())))
            }
            core => core.project_on_each(&rows()),
        };
        let radii = if pose.is_uniform() {
            V::splat(shape.radius * pose.scale())
        } else {
            V::from_fn(|i| self.radius_along(V::axis(i)))
        };
        let (min, max) =
            (V::from_fn(|i| shadows[i].min) - radii, V::from_fn(|i| shadows[i].max) + radii);
        Aabb { min, max }.shifted(pose.translation())
    }

    /// Calls `visit` with each convex piece: the shape itself, unless it is concave.
    pub fn for_each_piece(self, mut visit: impl FnMut(Placed<V>)) {
        match &self.shape.core {
            Core::Compound(compound) => (0..compound.len() as u32)
                .for_each(|i| compound.with_piece(i, self.pose, &mut visit)),
            _ => visit(self),
        }
    }

    /// The outward normal of a half-space, or `None` for any other shape.
    #[inline]
    pub fn half_space_normal(self) -> Option<V> {
        let Core::HalfSpace(normal) = self.shape.core else { return None };
        Some(if self.pose.is_uniform() {
            self.pose.transform_vector(normal).normalize_or_zero()
        } else {
            self.pose.inverse_axes().local_axis(normal).normalize_or_zero()
        })
    }

    /// Bounds that overlap another shape's whenever the two count as touching.
    #[inline(always)]
    pub(crate) fn padded_bounds(self) -> Aabb<V> {
        let size =
            4.0 * self.reach().min(BOUNDLESS) + 0.25 * self.pose.translation().taxicab_length();
        self.bounds().grown(TOUCH * size)
    }

    /// No point of the shape is farther from its origin.
    #[inline(always)]
    pub(crate) fn reach(self) -> f32 {
        self.shape.reach * self.pose.max_stretch()
    }

    #[inline(always)]
    pub(super) fn is_ball(self) -> bool {
        self.pose.is_uniform() & matches!(self.shape.core, Core::Point)
    }

    /// Convex, at a valid pose.
    #[inline(always)]
    pub(super) fn is_plain(self) -> bool {
        self.pose.is_valid() & !matches!(self.shape.core, Core::Compound(_))
    }

    /// How far the rounding reaches along a unit axis.
    #[inline]
    pub(super) fn radius_along(self, axis: V) -> f32 {
        self.shape.radius * self.pose.local_axis(axis).length()
    }

    /// The rounding that is still a sphere in the world. A stretched one counts as part of the core.
    #[inline(always)]
    pub(super) fn outer_radius(self) -> f32 {
        if self.pose.is_uniform() { self.shape.radius * self.pose.scale() } else { 0.0 }
    }

    /// The core's farthest point along `direction`, as an offset from the shape's origin.
    #[inline(always)]
    pub(super) fn core_support(self, direction: V) -> V {
        let local = self.pose.local_axis(direction);
        let mut point = self.shape.core.support(local);
        if !self.pose.is_uniform() && self.shape.radius > 0.0 {
            point = point + local.normalize_or_zero() * self.shape.radius;
        }
        self.pose.transform_vector(point)
    }
}
