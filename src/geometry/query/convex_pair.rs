//! Two convex shapes, as the searches on them see them.

use super::answers::Gap;
use super::piece::PlacedConvex;
use super::simplex::Vertex;
use crate::geometry::Vector;
use crate::geometry::precise::Precise;
use crate::geometry::tolerance::{CONVERGED, LEAST_GAP, TOUCH, UNIFORM};
use crate::geometry::vector::lesser;

/// Grows a bounding sphere to cover a pose that is only nearly uniform.
pub(super) const REACH_MARGIN: f32 = 1.0 + 4.0 * UNIFORM;

/// Along a vector shorter than this many slops, rounding would show in the direction.
pub(super) const SLOPS_FOR_A_NORMAL: f32 = 256.0;

/// No search in `f64` comes nearer to its answer than this share of the pair's size.
const FINEST_SEARCH: f64 = 1e-9;

/// Everything is measured from `a`'s origin, so distance from the world's origin costs nothing.
///
/// Its methods are all inlined, and long searches take a copy. That keeps it in registers: reading
/// three floats back from memory just after writing them stalls for as long as a closed form takes.
#[derive(Clone, Copy)]
pub(super) struct ConvexPair<'a, V: Vector> {
    pub a: PlacedConvex<'a, V>,
    pub b: PlacedConvex<'a, V>,
    /// From `a`'s origin to `b`'s.
    pub offset: V,
    /// The cores touch when they are this far apart.
    pub radius: f32,
    /// A gap of no more than this is rounding, and counts as touching.
    pub slop: f32,
}

impl<'a, V: Vector> ConvexPair<'a, V> {
    #[inline(always)]
    pub fn new(a: PlacedConvex<'a, V>, b: PlacedConvex<'a, V>) -> Self {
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

    /// Whether cores that are `span` apart leave a gap between the shapes.
    #[inline(always)]
    pub fn is_apart_at(&self, span: V) -> bool {
        span.dot(span) > (self.radius + self.slop).powi(2)
    }

    /// Whether the bounding spheres meet on the way.
    #[inline(always)]
    pub fn may_meet(&self, direction: V, limit: f32) -> bool {
        let miss = self.offset - direction * self.offset.dot(direction).min(limit).max(0.0);
        miss.dot(miss) <= self.reach().powi(2)
    }

    /// Bounding spheres settle most pairs that are well apart.
    #[inline(always)]
    pub fn is_out_of_reach(&self) -> bool {
        self.offset.dot(self.offset) > self.reach().powi(2)
    }

    /// Origins farther apart than this cannot touch.
    #[inline(always)]
    fn reach(&self) -> f32 {
        (self.a.reach() + self.b.reach() + self.margin()) * REACH_MARGIN + 4.0 * self.slop
    }

    /// The point of `b`'s core minus `a`'s that is lowest along `axis`.
    #[inline(always)]
    pub fn support(&self, axis: V) -> Vertex<V> {
        let on_a = self.a.core_support(axis);
        let on_b = self.b.core_support(-axis);
        Vertex { point: Precise::new(on_b) + Precise::new(self.offset) - Precise::new(on_a), on_a }
    }

    /// No point of `b` minus `a` is farther from the origin.
    #[inline(always)]
    pub fn size(&self) -> f64 {
        let size = self.a.reach() + self.b.reach() + self.offset.taxicab_length();
        f64::from(size + f32::MIN_POSITIVE)
    }

    /// How near its answer a search on curved shapes must come.
    #[inline(always)]
    pub fn accuracy(&self) -> f64 {
        let smaller = lesser(self.a.reach(), self.b.reach());
        f64::from(self.slop + CONVERGED * smaller).max(FINEST_SEARCH * self.size())
    }

    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.a.pose.is_uniform() & self.b.pose.is_uniform()
    }

    /// Takes the gap between the cores, from `a`'s origin, to the gap between the shapes.
    #[inline(always)]
    pub fn in_world(&self, Gap { distance, normal, on_a }: Gap<V>) -> Gap<V> {
        let radius_a = self.a.outer_radius();
        Gap {
            distance: distance - radius_a - self.b.outer_radius(),
            normal,
            on_a: on_a + normal * radius_a + self.a.pose.translation(),
        }
    }

    /// How far `a` is grown beyond its own shape.
    #[inline(always)]
    pub fn margin(&self) -> f32 {
        self.radius - (self.a.outer_radius() + self.b.outer_radius())
    }
}
