//! Two convex shapes, and the choice of method for each question about them.

use super::closed_form::{self, Between};
use super::simplex::Vertex;
use super::{Gap, Hit, Placed, boxes, epa, gjk, half_space, ray};
use crate::geometry::Vector;
use crate::geometry::precise::Precise;
use crate::geometry::shape::Core;
use crate::geometry::tolerance::{CONVERGED, TOUCH, UNIFORM};
use crate::geometry::vector::lesser;

/// Everything is measured from `a`'s origin, so distance from the world's origin costs nothing.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a, V: Vector> {
    pub a: Placed<'a, V>,
    pub b: Placed<'a, V>,
    /// From `a`'s origin to `b`'s.
    pub offset: V,
    /// The cores touch when they are this far apart.
    pub radius: f32,
    /// A gap of no more than this is rounding, and counts as touching.
    pub slop: f32,
}

impl<'a, V: Vector> Pair<'a, V> {
    #[inline(always)]
    pub fn new(a: Placed<'a, V>, b: Placed<'a, V>) -> Self {
        let offset = b.pose.translation() - a.pose.translation();
        let smaller = lesser(a.shape.reach * a.pose.scale(), b.shape.reach * b.pose.scale());
        let slop = TOUCH * (offset.taxicab_length() + smaller);
        Self { a, b, offset, radius: a.outer_radius() + b.outer_radius(), slop }
    }

    /// The pair with `a` grown by `margin`.
    #[inline]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// An axis of any length, from `a` toward `b`, that separates them.
    #[inline(always)]
    pub fn separating_axis(&self) -> Option<V> {
        if self.is_uniform()
            && matches!((&self.a.shape.core, &self.b.shape.core), (Core::Point, Core::Point))
        {
            return self.if_beyond_radius(self.offset);
        }
        self.search_for_axis()
    }

    #[inline(never)]
    fn search_for_axis(&self) -> Option<V> {
        // Bounding spheres settle most pairs that are well apart.
        if self.offset.dot(self.offset) > self.reach().powi(2) {
            return Some(self.offset);
        }
        if let Some(between) = closed_form::between(self) {
            return self.if_beyond_radius(between.span);
        }
        match (&self.a.shape.core, &self.b.shape.core) {
            (&Core::Box(a), &Core::Box(b))
                if V::DIM <= 3 && self.radius == 0.0 && self.is_uniform() =>
            {
                boxes::separating_axis(self, a, b)
            }
            _ if self.has_half_space() => self.gap_if_apart().map(|gap| gap.normal),
            _ => gjk::separating_axis(self),
        }
    }

    /// The gap, or `None` where the two overlap, which spares finding the depth.
    #[inline]
    pub fn gap_if_apart(&self) -> Option<Gap<V>> {
        let cores = match closed_form::between(self) {
            Some(between) => self.if_beyond_radius(between.span).map(|_| between.gap())?,
            None if self.has_half_space() => return half_space::gap_if_apart(self),
            None => gjk::nearest(self, self.radius + self.slop).ok()?,
        };
        Some(self.in_world(cores))
    }

    /// The signed gap. A margin plays no part in it.
    #[inline]
    pub fn gap(&self) -> Gap<V> {
        // Between cores nearer than this, rounding would show in the normal.
        let clear = |between: &Between<V>| between.span.taxicab_length() > 256.0 * self.slop;
        let cores = match closed_form::between(self).filter(clear) {
            Some(between) => between.gap(),
            None if self.has_half_space() => return half_space::gap(self),
            None => closed_form::escape(self).unwrap_or_else(|| {
                gjk::nearest(self, self.slop).unwrap_or_else(|simplex| epa::deepest(self, &simplex))
            }),
        };
        self.in_world(cores)
    }

    /// Where `a` first touches `b` as it moves along a unit direction.
    #[inline]
    pub fn sweep(&self, direction: V, limit: f32) -> Option<Hit<V>> {
        let touch = if self.has_half_space() {
            half_space::sweep(self, direction)
        } else if self.may_meet(direction, limit) {
            ray::sweep_ball(self, direction).unwrap_or_else(|| gjk::sweep(self, direction, limit))
        } else {
            None
        }?;
        if touch.distance > 0.0 {
            return (touch.distance <= limit).then_some(touch);
        }
        let gap = self.gap();
        (limit >= 0.0).then(|| Hit { distance: 0.0, point: gap.on_b(), normal: -gap.normal })
    }

    /// Whether the bounding spheres meet on the way.
    #[inline(always)]
    pub fn may_meet(&self, direction: V, limit: f32) -> bool {
        let miss = self.offset - direction * self.offset.dot(direction).min(limit).max(0.0);
        miss.dot(miss) <= self.reach().powi(2)
    }

    /// Origins farther apart than this cannot touch.
    #[inline(always)]
    fn reach(&self) -> f32 {
        (self.a.reach() + self.b.reach() + self.margin()) * (1.0 + 4.0 * UNIFORM) + 4.0 * self.slop
    }

    /// The point of `b`'s core minus `a`'s that is lowest along `axis`.
    #[inline(always)]
    pub fn support(&self, axis: V) -> Vertex<V> {
        let (on_a, on_b) = (self.a.core_support(axis), self.b.core_support(-axis));
        Vertex { point: Precise::new(on_b) + Precise::new(self.offset) - Precise::new(on_a), on_a }
    }

    /// No point of `b` minus `a` is farther from the origin.
    #[inline(always)]
    pub fn size(&self) -> f64 {
        f64::from(
            self.a.reach() + self.b.reach() + self.offset.taxicab_length() + f32::MIN_POSITIVE,
        )
    }

    /// How near its answer a search on curved shapes must come.
    #[inline(always)]
    pub fn accuracy(&self) -> f64 {
        f64::from(self.slop + CONVERGED * lesser(self.a.reach(), self.b.reach()))
            .max(1e-9 * self.size())
    }

    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.a.pose.is_uniform() & self.b.pose.is_uniform()
    }

    #[inline(always)]
    fn has_half_space(&self) -> bool {
        matches!(self.a.shape.core, Core::HalfSpace(_))
            | matches!(self.b.shape.core, Core::HalfSpace(_))
    }

    #[inline(always)]
    fn if_beyond_radius(&self, span: V) -> Option<V> {
        (span.dot(span) > (self.radius + self.slop).powi(2)).then_some(span)
    }

    /// Takes the gap between the cores, from `a`'s origin, to the gap between the shapes.
    #[inline(always)]
    fn in_world(&self, Gap { distance, normal, on_a }: Gap<V>) -> Gap<V> {
        let (a, b) = (self.a.outer_radius(), self.b.outer_radius());
        Gap {
            distance: distance - a - b,
            normal,
            on_a: on_a + normal * a + self.a.pose.translation(),
        }
    }

    /// How far `a` is grown beyond its own shape.
    #[inline(always)]
    pub fn margin(&self) -> f32 {
        self.radius - (self.a.outer_radius() + self.b.outer_radius())
    }
}
