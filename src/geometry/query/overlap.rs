//! Whether two shapes overlap, and how far apart they are.

use super::answers::{ClosestPoints, Separation};
use super::closed_form;
use super::convex_pair::{ConvexPair, REACH_MARGIN};
use super::pair::Pair;
use super::parts::{self, Cost};
use super::piece::PlacedConvex;
use super::placed::Placed;
use crate::geometry::shape::Core;
use crate::geometry::tree::STOP;
use crate::geometry::{Pose, Shape, Unit, Vector};

impl<'a, V: Vector> Placed<'a, V> {
    /// Whether the two share a point. Touching is overlapping.
    #[inline(always)]
    pub fn overlaps(self, other: Placed<V>) -> bool {
        // Two balls are few enough instructions to inline into a user's loop.
        match (self.as_ball(), other.as_ball()) {
            (Some(a), Some(b)) => {
                let pair = ConvexPair::new(a, b);
                !pair.is_apart_at(pair.offset)
            }
            (None, None) => self.any_pieces_overlap(other),
            _ => self.overlaps_with_one_ball(other),
        }
    }

    #[inline(always)]
    fn as_ball(self) -> Option<PlacedConvex<'a, V>> {
        let shape = self.shape.as_convex()?;
        let is_ball = self.pose.is_uniform() & matches!(shape.core, Core::Point);
        is_ball.then_some(PlacedConvex { shape, pose: self.pose })
    }

    /// A closed form takes no longer than the mispredicted branch that a search makes on its answer.
    #[inline(never)]
    fn overlaps_with_one_ball(self, other: Placed<V>) -> bool {
        if let (Some(a), Some(b)) = (self.shape.as_convex(), other.shape.as_convex()) {
            let a = PlacedConvex { shape: a, pose: self.pose };
            let pair = ConvexPair::new(a, PlacedConvex { shape: b, pose: other.pose });
            if let Some(between) = closed_form::between(&pair) {
                return !pair.is_apart_at(between.span);
            }
        }
        self.any_pieces_overlap(other)
    }

    #[inline(never)]
    fn any_pieces_overlap(self, other: Placed<V>) -> bool {
        if let Some([a, b]) = parts::only_pair(self, other) {
            return Pair::new(a, b).separating_axis().is_none();
        }
        let limit = parts::split(self, other, Cost::Distance, 0.0, &mut |a, b| {
            if Pair::new(*a, *b).separating_axis().is_none() { STOP } else { 0.0 }
        });
        limit == STOP
    }

    /// Whether the spheres round the two overlap, and whether the spheres within them do.
    #[inline(always)]
    pub(crate) fn spheres_overlap(self, other: Placed<V>) -> [bool; 2] {
        let offset = other.pose.translation() - self.pose.translation();
        let outer = (self.reach() + other.reach()) * REACH_MARGIN;
        let inner = self.shape.inner_reach * self.pose.scale()
            + other.shape.inner_reach * other.pose.scale()
            - outer * (REACH_MARGIN - 1.0);
        let is_round = self.pose.is_uniform() & other.pose.is_uniform();
        [offset.dot(offset) <= outer * outer, is_round & (offset.dot(offset) < inner * inner.abs())]
    }

    /// An axis, from this shape toward `other`, on which their shadows are apart, or `None` if they
    /// overlap. Concave shapes may have no such axis, and give that of their two nearest pieces.
    pub fn separating_axis(self, other: Placed<V>) -> Option<Unit<V>> {
        match parts::only_pair(self, other) {
            Some([a, b]) => Unit::new(Pair::new(a, b).separating_axis()?),
            None => self.closest_points(other).map(|closest| Unit(closest.normal)),
        }
    }

    /// The distance between the two: zero if they overlap, and infinite if a pose is invalid.
    #[inline]
    pub fn distance(self, other: Placed<V>) -> f32 {
        if let Some([a, b]) = parts::only_pair(self, other) {
            return Pair::new(a, b).distance();
        }
        match self.separation(other, f32::MAX) {
            Separation::Apart(closest) => closest.distance,
            Separation::Overlapping => 0.0,
            Separation::OutOfRange => f32::INFINITY,
        }
    }

    /// The nearest point on each, or `None` if they overlap.
    pub fn closest_points(self, other: Placed<V>) -> Option<ClosestPoints<V>> {
        match self.separation(other, f32::MAX) {
            Separation::Apart(closest) => Some(closest),
            Separation::Overlapping | Separation::OutOfRange => None,
        }
    }

    /// Whether `point` is inside the shape or on its surface.
    pub fn contains_point(self, point: V) -> bool {
        self.overlaps(Shape::POINT.at(&Pose::from(point)))
    }

    /// The point of the shape nearest to `point`, which is `point` itself if that is inside.
    pub fn project_point(self, point: V) -> V {
        let closest = self.closest_points(Shape::POINT.at(&Pose::from(point)));
        closest.map_or(point, |closest| closest.on_a)
    }

    /// How near the two are, if they are within `limit`.
    pub(crate) fn separation(self, other: Placed<V>, limit: f32) -> Separation<V> {
        self.separation_by(Cost::Distance, other, limit)
    }

    pub(super) fn separation_by(
        self,
        cost: Cost<V>,
        other: Placed<V>,
        mut limit: f32,
    ) -> Separation<V> {
        let mut nearest = Separation::OutOfRange;
        parts::search(self, other, cost, limit, |a, b| {
            match Pair::new(*a, *b).gap_if_apart() {
                None => {
                    nearest = Separation::Overlapping;
                    limit = STOP;
                }
                Some(gap) if gap.distance <= limit => {
                    nearest = Separation::Apart(gap.closest_points([a.part, b.part]));
                    limit = gap.distance;
                }
                Some(_) => {}
            }
            limit
        });
        nearest
    }
}
