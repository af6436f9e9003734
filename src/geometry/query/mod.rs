//! Every question about one or two shapes.
//!
//! This file splits concave shapes into convex pieces. For each pair of pieces, [`pair`] picks the
//! quickest way to a separating axis: a closed form, the axes of two boxes, or GJK.

mod boxes;
mod closed_form;
mod epa;
mod first_hit;
mod gjk;
mod half_space;
mod pair;
mod pieces;
mod placed;
mod ray;
mod simplex;
mod wireframe;

pub(super) use closed_form::nearest_on_segment;
pub(crate) use first_hit::FirstHit;
use pair::Pair;
use pieces::Cost;
pub use placed::Placed;

use super::tree::STOP;
use super::{Pose, Shape, Unit, Vector};

/// Covers the slop of a touch, and a pose that is only nearly uniform.
const REACH_MARGIN: f32 = 1.0 + 4.0 * super::tolerance::UNIFORM;

/// How two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<V> {
    /// The unit direction from the first shape toward the second.
    pub normal: V,
    /// How far the second must move along the normal to only touch. It is never negative.
    pub depth: f32,
    /// Midway between the two deepest points.
    pub point: V,
}

/// Where two shapes that are apart come nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClosestPoints<V> {
    /// The point on the first shape.
    pub on_a: V,
    /// The point on the second shape.
    pub on_b: V,
    /// The distance between them.
    pub distance: f32,
    /// The unit direction from the first to the second, which is precise however near they are.
    pub normal: V,
}

/// Where a ray or a moving shape first touches something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<V> {
    /// How far it travelled: zero if it started inside.
    pub distance: f32,
    /// The point touched.
    pub point: V,
    /// The unit normal out of what was hit. For a ray that starts inside, it faces the ray.
    pub normal: V,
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
    fn flipped(self) -> Self {
        Self { distance: self.distance, normal: -self.normal, on_a: self.on_b() }
    }

    #[inline]
    fn contact(self) -> Contact<V> {
        let point = self.on_a + self.normal * (self.distance / 2.0);
        Contact { normal: self.normal, depth: (-self.distance).max(0.0), point }
    }
}

impl<V: Vector> Placed<'_, V> {
    /// Whether the two share a point. Touching is overlapping.
    #[inline(always)]
    pub fn overlaps(self, other: Placed<V>) -> bool {
        match (self.is_ball(), other.is_ball()) {
            (true, true) => Pair::new(self, other).balls_overlap(),
            (false, false) => self.any_pieces_overlap(other),
            _ => self.overlaps_with_one_ball(other),
        }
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

    /// A closed form takes no longer than the mispredicted branch that a search makes on its answer.
    #[inline(never)]
    fn overlaps_with_one_ball(self, other: Placed<V>) -> bool {
        Pair::new(self, other)
            .closed_form_overlap()
            .unwrap_or_else(|| self.any_pieces_overlap(other))
    }

    #[inline(never)]
    fn any_pieces_overlap(self, other: Placed<V>) -> bool {
        let overlap = |pair: Pair<V>| if pair.separating_axis().is_none() { STOP } else { 0.0 };
        pieces::search(self, other, Cost::Distance, 0.0, overlap) == STOP
    }

    /// An axis, from this shape toward `other`, on which their shadows are apart, or `None` if they
    /// overlap. Concave shapes may have no such axis, and give that of their two nearest pieces.
    pub fn separating_axis(self, other: Placed<V>) -> Option<Unit<V>> {
        if self.is_plain() & other.is_plain() {
            return Unit::new(Pair::new(self, other).separating_axis()?);
        }
        self.nearest_gap(other, f32::MAX)?.ok().map(|gap| Unit(gap.normal))
    }

    /// The depth, normal and point of overlap. A concave shape gives those of its deepest piece.
    /// Two half-spaces that no move can part have a depth of zero.
    #[inline]
    pub fn contact(self, other: Placed<V>) -> Option<Contact<V>> {
        let mut deepest: Option<Gap<V>> = None;
        pieces::search(self, other, Cost::Distance, 0.0, |pair: Pair<V>| {
            if let Some(gap) = pair.gap_if_touching() {
                deepest = deepest.filter(|deepest| deepest.distance <= gap.distance).or(Some(gap));
            }
            0.0
        });
        deepest.map(Gap::contact)
    }

    /// The distance between the two: zero if they overlap, and infinite if a pose is invalid.
    #[inline]
    pub fn distance(self, other: Placed<V>) -> f32 {
        if self.is_plain() & other.is_plain() {
            return Pair::new(self, other).distance();
        }
        self.nearest_gap(other, f32::MAX)
            .map_or(f32::INFINITY, |gap| gap.map_or(0.0, |gap| gap.distance))
    }

    /// The nearest point on each, or `None` if they overlap.
    #[inline]
    pub fn closest_points(self, other: Placed<V>) -> Option<ClosestPoints<V>> {
        let gap = self.nearest_gap(other, f32::MAX)?.ok()?;
        Some(ClosestPoints {
            on_a: gap.on_a,
            on_b: gap.on_b(),
            distance: gap.distance,
            normal: gap.normal,
        })
    }

    /// Whether `point` is inside the shape or on its surface.
    #[inline]
    pub fn contains_point(self, point: V) -> bool {
        self.overlaps(Shape::POINT.at(&Pose::from(point)))
    }

    /// The point of the shape nearest to `point`, which is `point` itself if that is inside.
    #[inline]
    pub fn project_point(self, point: V) -> V {
        self.closest_points(Shape::POINT.at(&Pose::from(point)))
            .map_or(point, |closest| closest.on_a)
    }

    /// Where this shape first touches `target` as it moves along `direction`. If they overlap from
    /// the start, the distance is zero and the normal is the way out of `target`.
    #[inline]
    pub fn cast_shape(
        self,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        target: Placed<V>,
    ) -> Option<Hit<V>> {
        let direction = direction.into();
        if self.is_plain() & target.is_plain() {
            return Pair::new(self, target).sweep(*direction, max_distance);
        }
        let mut first = FirstHit::new(self.reach(), direction, max_distance);
        self.for_each_hit((*direction, 0.0), max_distance, target, |hit| {
            first.offer(hit, ());
            first.limit()
        });
        first.best.map(|(first, ())| {
            match (first.distance == 0.0).then(|| self.contact(target)).flatten() {
                Some(contact) => {
                    Hit { distance: 0.0, point: contact.point, normal: -contact.normal }
                }
                None => first,
            }
        })
    }

    /// The gap between the nearest pieces, if one is within `limit`; an error if any overlap.
    #[inline]
    pub(crate) fn nearest_gap(
        self,
        other: Placed<V>,
        mut limit: f32,
    ) -> Option<Result<Gap<V>, ()>> {
        let mut nearest = None;
        pieces::search(self, other, Cost::Distance, limit, |pair: Pair<V>| {
            match pair.gap_if_apart() {
                None => (nearest, limit) = (Some(Err(())), STOP),
                Some(gap) if gap.distance <= limit => {
                    (nearest, limit) = (Some(Ok(gap)), gap.distance)
                }
                Some(_) => {}
            }
            limit
        });
        nearest
    }

    /// Calls `visit` with the gap to each piece of `other` that is within `margin`.
    pub(crate) fn for_each_gap(self, other: Placed<V>, margin: f32, mut visit: impl FnMut(Gap<V>)) {
        pieces::search(self, other, Cost::Distance, margin, |pair: Pair<V>| {
            pair.with_margin(margin).gap_if_touching().map(&mut visit);
            margin
        });
    }

    /// Calls `visit` for each piece of `target` that this shape, grown by `margin`, would touch
    /// within `limit`, with the distances at which it would enter. Each visit returns a new limit.
    pub(crate) fn for_each_hit(
        self,
        (direction, margin): (V, f32),
        mut limit: f32,
        target: Placed<V>,
        mut visit: impl FnMut(Hit<V>) -> f32,
    ) -> f32 {
        pieces::search(self, target, Cost::Travel { direction, margin }, limit, |pair: Pair<V>| {
            if let Some(hit) = pair.with_margin(margin).sweep(direction, limit) {
                limit = visit(hit);
            }
            limit
        })
    }
}
