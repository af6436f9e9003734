//! Two convex shapes, and the choice of method for each question about them.

use super::closed_form::{self, Between};
use super::simplex::{Simplex, Vertex};
use super::{Gap, Hit, Placed, REACH_MARGIN, boxes, epa, gjk, half_space, ray};
use crate::geometry::Vector;
use crate::geometry::precise::Precise;
use crate::geometry::shape::Core;
use crate::geometry::tolerance::{CONVERGED, LEAST_GAP, TOUCH};
use crate::geometry::vector::lesser;

/// Everything is measured from `a`'s origin, so distance from the world's origin costs nothing.
///
/// Its methods are all inlined, and long searches take a copy. That keeps it in registers: reading
/// three floats back from memory just after writing them stalls for as long as a closed form takes.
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
        let slop = TOUCH * (offset.taxicab_length() + smaller) + LEAST_GAP;
        Self { a, b, offset, radius: a.outer_radius() + b.outer_radius(), slop }
    }

    /// The pair with `a` grown by `margin`.
    #[inline(always)]
    pub fn with_margin(self, margin: f32) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// An axis of any length, from `a` toward `b`, that separates them.
    #[inline(always)]
    pub fn separating_axis(&self) -> Option<V> {
        match () {
            _ if let Some(between) = closed_form::between(self) => {
                self.if_beyond_radius(between.span)
            }
            _ if let Some(axis) = self.few_axes() => axis,
            _ if self.is_out_of_reach() => Some(self.offset),
            _ if self.has_half_space() => half_space::gap_if_apart(*self).map(|gap| gap.normal),
            _ => gjk::separating_axis(self),
        }
    }

    /// Whether the two overlap, if a closed form can tell.
    #[inline(always)]
    pub fn closed_form_overlap(&self) -> Option<bool> {
        closed_form::between(self).map(|between| self.if_beyond_radius(between.span).is_none())
    }

    /// For two balls. It is small enough to inline into a user's loop, as the general test is not.
    #[inline(always)]
    pub fn balls_overlap(&self) -> bool {
        self.if_beyond_radius(self.offset).is_none()
    }

    /// The gap, or `None` where [`Self::separating_axis`] finds one.
    #[inline(always)]
    pub fn gap_if_touching(&self) -> Option<Gap<V>> {
        let cores = match () {
            _ if let Some(between) = closed_form::between(self) => {
                self.if_beyond_radius(between.span).is_none().then(|| self.gap_from(between))?
            }
            _ if let Some(axis) = self.few_axes() => {
                axis.is_none().then(|| self.deepen(gjk::nearest(*self, self.slop)))?
            }
            _ if self.is_out_of_reach() => return None,
            _ if self.has_half_space() => {
                return half_space::gap_if_apart(*self).is_none().then(|| half_space::gap(*self));
            }
            _ => self.deepen(gjk::nearest_if_touching(*self)?),
        };
        Some(self.in_world(cores))
    }

    /// Zero where the two overlap.
    #[inline(always)]
    pub fn distance(&self) -> f32 {
        match closed_form::between(self) {
            Some(between) => {
                let distance = between.span.length() - self.radius;
                std::hint::select_unpredictable(distance > self.slop, distance, 0.0)
            }
            None => match (&self.a.shape.core, &self.b.shape.core) {
                (&Core::Box(a), &Core::Box(b)) if V::DIM == 2 && self.suits_few_axes() => {
                    boxes::separating_axis(self, a, b)
                        .map_or(0.0, |_| boxes::distance_in_2d(self, a, b))
                }
                _ => self.gap_if_apart().map_or(0.0, |gap| gap.distance),
            },
        }
    }

    /// The gap, or `None` where the two overlap, which spares finding the depth.
    #[inline(always)]
    pub fn gap_if_apart(&self) -> Option<Gap<V>> {
        let cores = match closed_form::between(self) {
            Some(between) => self.if_beyond_radius(between.span).map(|_| between.gap())?,
            None if self.has_half_space() => return half_space::gap_if_apart(*self),
            None => gjk::nearest(*self, self.radius + self.slop).ok()?,
        };
        Some(self.in_world(cores))
    }

    /// The signed gap. A margin plays no part in it.
    #[inline(always)]
    pub fn gap(&self) -> Gap<V> {
        let cores = match closed_form::between(self) {
            Some(between) => self.gap_from(between),
            None if self.has_half_space() => return half_space::gap(*self),
            None => self.deepen(gjk::nearest(*self, self.slop)),
        };
        self.in_world(cores)
    }

    #[inline(always)]
    fn gap_from(&self, between: Between<V>) -> Gap<V> {
        // Between cores nearer than this, rounding would show in the normal.
        if between.span.taxicab_length() > 256.0 * self.slop {
            return between.gap();
        }
        closed_form::escape(*self).unwrap_or_else(|| self.deepen(gjk::nearest(*self, self.slop)))
    }

    #[inline(always)]
    fn deepen(&self, nearest: Result<Gap<V>, Simplex<V>>) -> Gap<V> {
        nearest.unwrap_or_else(|simplex| epa::deepest(*self, &simplex))
    }

    /// Where `a` first touches `b` as it moves along a unit direction.
    #[inline(always)]
    pub fn sweep(&self, direction: V, limit: f32) -> Option<Hit<V>> {
        let touch = match ray::sweep_ball(self, direction) {
            Some(touch) => touch,
            None if self.has_half_space() => half_space::sweep(*self, direction),
            None => self.may_meet(direction, limit).then(|| gjk::sweep(*self, direction, limit))?,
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

    /// Bounding spheres settle most pairs that are well apart.
    #[inline(always)]
    fn is_out_of_reach(&self) -> bool {
        self.offset.dot(self.offset) > self.reach().powi(2)
    }

    #[inline(always)]
    fn suits_few_axes(&self) -> bool {
        (V::DIM <= 3) & (self.radius == 0.0) & self.is_uniform()
    }

    /// The answer of the separating-axis test, for the pairs where it beats a search.
    #[inline(always)]
    fn few_axes(&self) -> Option<Option<V>> {
        let Self { a, b, offset, slop, .. } = *self;
        match (&a.shape.core, &b.shape.core) {
            _ if !self.suits_few_axes() => None,
            (&Core::Box(half_a), &Core::Box(half_b)) => {
                Some(boxes::separating_axis(self, half_a, half_b))
            }
            (&Core::Box(half), Core::Triangle(corners)) if V::DIM == 2 => {
                Some(boxes::axis_to_triangle((a, half), (b, corners), offset, slop))
            }
            (Core::Triangle(corners), &Core::Box(half)) if V::DIM == 2 => Some(
                boxes::axis_to_triangle((b, half), (a, corners), -offset, slop).map(|axis| -axis),
            ),
            _ => None,
        }
    }

    /// Origins farther apart than this cannot touch.
    #[inline(always)]
    fn reach(&self) -> f32 {
        (self.a.reach() + self.b.reach() + self.margin()) * REACH_MARGIN + 4.0 * self.slop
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
