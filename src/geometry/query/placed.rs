//! A shape at a pose, and its shadows.

use super::piece::{Form, Piece, Plane, pad};
use crate::geometry::shape::{Composite, Kind};
use crate::geometry::{Aabb, Pose, Shadow, Shape, Unit, Vector};

/// A [`Shape`] at a [`Pose`], from [`Shape::at`]. All results are in world space.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a, V: Vector> {
    /// The shape.
    pub shape: &'a Shape<V>,
    /// Where it is.
    pub pose: &'a Pose<V>,
}

pub(super) enum Makeup<'a, V: Vector> {
    One(Piece<'a, V>),
    Many(&'a dyn Composite<V>),
}

impl<V: Vector> Shape<V> {
    /// The shape at a pose, ready for queries.
    #[inline(always)]
    pub fn at<'a>(&'a self, pose: &'a Pose<V>) -> Placed<'a, V> {
        Placed { shape: self, pose }
    }
}

impl<'a, V: Vector> Placed<'a, V> {
    /// The shape's shadow on `axis`.
    pub fn project(self, axis: impl Into<Unit<V>>) -> Shadow {
        let axis = *axis.into();
        let mut shadow = Shadow::EMPTY;
        self.visit_pieces(|piece| shadow = shadow.union(piece.project(axis)));
        shadow
    }

    /// A point of the shape that is farthest along `direction`, or `None` for a half-space.
    pub fn support(self, direction: impl Into<Unit<V>>) -> Option<V> {
        let direction = *direction.into();
        let mut best = None::<V>;
        self.visit_pieces(|Piece { form, pose, .. }| {
            let Form::Convex(convex) = form else { return };
            let point = pose.transform_point(convex.support(pose.local_axis(direction)));
            if best.is_none_or(|best| best.dot(direction) < point.dot(direction)) {
                best = Some(point);
            }
        });
        best
    }

    /// A box round the shape. It is the smallest one, except for a rotated concave shape.
    #[inline(always)]
    pub fn bounds(self) -> Aabb<V> {
        match self.makeup() {
            Makeup::One(piece) => piece.bounds(),
            Makeup::Many(composite) => self.pose.transform_box(&composite.bounds()),
        }
    }

    /// Calls `visit` with each convex piece: the shape itself, unless it is concave.
    pub fn for_each_piece(self, mut visit: impl FnMut(Placed<V>)) {
        self.visit_pieces(|piece| visit(piece.to_shape().at(piece.pose)));
    }

    /// The outward normal of a half-space, or `None` for any other shape.
    #[inline]
    pub fn half_space_normal(self) -> Option<V> {
        let Kind::HalfSpace(half_space) = &self.shape.kind else { return None };
        Some(Plane::new(half_space, self.pose).normal)
    }

    /// Bounds that overlap another shape's whenever the two count as touching.
    #[inline(always)]
    pub(crate) fn padded_bounds(self) -> Aabb<V> {
        pad(self.bounds(), self.reach(), self.pose)
    }

    /// No point of the shape is farther from its origin.
    #[inline(always)]
    pub(crate) fn reach(self) -> f32 {
        self.shape.reach * self.pose.max_stretch()
    }

    /// The scale of the errors in answers about it: its reach, or zero for a half-space.
    #[inline(always)]
    pub(crate) fn size(self) -> f32 {
        if self.shape.reach.is_finite() { self.reach() } else { 0.0 }
    }

    #[inline(always)]
    pub(super) fn makeup(self) -> Makeup<'a, V> {
        match &self.shape.kind {
            Kind::Convex(convex) => Makeup::One(Piece::whole(Form::Convex(convex), self.pose)),
            Kind::HalfSpace(plane) => Makeup::One(Piece::whole(Form::HalfSpace(plane), self.pose)),
            Kind::Composite(composite) => Makeup::Many(&**composite),
        }
    }

    pub(super) fn visit_pieces(self, mut visit: impl FnMut(Piece<V>)) {
        match self.makeup() {
            Makeup::One(piece) => visit(piece),
            Makeup::Many(composite) => {
                composite.for_each_part(|part| Piece::of_part(part, self.pose, &mut visit));
            }
        }
    }
}
