//! Searches a grid one axis at a time.
//!
//! Along one axis a grid is a row of slabs. A probe meets each slab for some [`Span`], and only the
//! part of the next axis that it covers in that span need be looked at. For a ray this visits just
//! the cells that it crosses, in order. It serves a moving box and a nearest point as well.

use crate::geometry::tree::Near;
use crate::geometry::vector::{greater, lesser};
use crate::geometry::{Aabb, Vector};

/// For a sweep, the times between which it is in every slab so far. For a nearest search, `enter`
/// is the squared distance to them.
#[derive(Clone, Copy)]
pub(super) struct Span {
    enter: f32,
    leave: f32,
}

impl Span {
    pub const WHOLE: Self = Self { enter: 0.0, leave: f32::MAX };
}

/// The slabs from `first` to `last` of those that start at `origin` and are `width` apart.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub axis: usize,
    pub origin: f32,
    pub width: f32,
    pub per_width: f32,
    pub first: u32,
    pub last: u32,
}

pub(super) trait SlabProbe: Copy {
    /// What is left of `span` between two coordinates on one axis.
    fn clip(&self, span: Span, axis: usize, sides: [f32; 2]) -> Span;

    fn costs_more(&self, span: Span, limit: f32) -> bool;

    /// The coordinates that it can cover on one axis.
    fn extent(&self, span: Span, axis: usize, limit: f32) -> [f32; 2];

    /// The coordinate from which costs only rise, either way along one axis.
    fn cheapest(&self, axis: usize) -> f32;

    /// The span with which to search within a cell that was met for `span`.
    fn within(&self, span: Span) -> Span;

    #[inline(always)]
    fn reaches(&self, span: Span, limit: f32) -> bool {
        (span.enter <= span.leave) & !self.costs_more(span, limit)
    }

    /// Visits each slab of `row` that `is_occupied` and within the limit, the cheapest first. Each
    /// visit is given the limit and returns the new one, and the last is returned.
    #[inline(always)]
    fn walk(
        &self,
        row: Row,
        span: Span,
        mut limit: f32,
        is_occupied: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32, Span, f32) -> f32,
    ) -> f32 {
        let index = |coordinate: f32| ((coordinate - row.origin) * row.per_width) as u32;
        let [first, last] =
            self.extent(span, row.axis, limit).map(|it| index(it).min(row.last).max(row.first));
        let cheapest = index(self.cheapest(row.axis)).min(last).max(first);
        // Upward from the cheapest, and then downward.
        let mut slab = cheapest;
        loop {
            let mut is_too_far = false;
            if is_occupied(slab) {
                let sides = [slab, slab + 1].map(|side| row.origin + side as f32 * row.width);
                let clipped = self.clip(span, row.axis, sides);
                is_too_far = self.costs_more(clipped, limit);
                if !is_too_far && clipped.enter <= clipped.leave {
                    limit = visit(slab, clipped, limit);
                }
            }
            slab = match slab >= cheapest {
                true if slab < last && !is_too_far => slab + 1,
                true if cheapest > first => cheapest - 1,
                false if slab > first && !is_too_far => slab - 1,
                _ => return limit,
            };
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SlabSweep<V> {
    start: Aabb<V>,
    velocity: V,
    time_per_unit: V,
}

impl<V: Vector> SlabSweep<V> {
    #[inline]
    pub fn new(start: Aabb<V>, velocity: V) -> Self {
        // Finite, so that a slab level with the start gives zero and not NaN.
        let time_per_unit = V::from_fn(|i| velocity[i].recip().clamp(-f32::MAX, f32::MAX));
        Self { start, velocity, time_per_unit }
    }
}

impl<V: Vector> SlabProbe for SlabSweep<V> {
    #[inline(always)]
    fn clip(&self, span: Span, axis: usize, [low, high]: [f32; 2]) -> Span {
        let at_low = (low - self.start.max[axis]) * self.time_per_unit[axis];
        let at_high = (high - self.start.min[axis]) * self.time_per_unit[axis];
        let enter = greater(lesser(at_low, at_high), span.enter);
        Span { enter, leave: lesser(greater(at_low, at_high), span.leave) }
    }

    #[inline(always)]
    fn costs_more(&self, span: Span, limit: f32) -> bool {
        span.enter > limit
    }

    #[inline(always)]
    fn extent(&self, span: Span, axis: usize, limit: f32) -> [f32; 2] {
        let [early, late] =
            [span.enter, lesser(limit, span.leave)].map(|time| time * self.velocity[axis]);
        [self.start.min[axis] + lesser(early, late), self.start.max[axis] + greater(early, late)]
    }

    #[inline(always)]
    fn cheapest(&self, axis: usize) -> f32 {
        f32::MAX.copysign(-self.velocity[axis])
    }

    #[inline(always)]
    fn within(&self, span: Span) -> Span {
        span
    }
}

impl<V: Vector> SlabProbe for Near<V> {
    #[inline(always)]
    fn clip(&self, span: Span, axis: usize, [low, high]: [f32; 2]) -> Span {
        let gap = greater(low - self.bounds.max[axis], self.bounds.min[axis] - high);
        Span { enter: span.enter + (greater(gap, 0.0) * self.factor).powi(2), ..span }
    }

    #[inline(always)]
    fn costs_more(&self, span: Span, limit: f32) -> bool {
        span.enter > limit * limit.abs()
    }

    #[inline(always)]
    fn extent(&self, _: Span, axis: usize, limit: f32) -> [f32; 2] {
        let reach = limit / self.factor;
        [self.bounds.min[axis] - reach, self.bounds.max[axis] + reach]
    }

    #[inline(always)]
    fn cheapest(&self, axis: usize) -> f32 {
        self.bounds.center()[axis]
    }

    #[inline(always)]
    fn within(&self, _: Span) -> Span {
        Span::WHOLE
    }
}
