//! The quickest method for a pair of convex shapes, and each question answered by it.

use super::answers::{Gap, Hit};
use super::boxes::FewAxes;
use super::closed_form::{self, Between};
use super::convex_pair::{ConvexPair, SLOPS_FOR_A_NORMAL};
use super::simplex::Simplex;
use super::{epa, gjk, ray_entry};
use crate::geometry::Vector;
use crate::geometry::tolerance::GRAZING;
use crate::geometry::vector::lesser;

/// Two methods can differ by this many slops on where touching ends.
const METHODS_DIFFER: f32 = 2.0;

enum Method<'a, V> {
    /// With its answer.
    ClosedForm(Between<V>),
    FewAxes(FewAxes<'a, V>),
    Search,
}

impl<'a, V: Vector> ConvexPair<'a, V> {
    #[inline(always)]
    fn method(&self) -> Method<'a, V> {
        if let Some(between) = closed_form::between(self) {
            Method::ClosedForm(between)
        } else if let Some(axes) = FewAxes::of(self) {
            Method::FewAxes(axes)
        } else {
            Method::Search
        }
    }

    /// An axis of any length, from `a` toward `b`, that separates them. This alone decides what
    /// overlaps, and the other questions agree with it.
    #[inline(always)]
    pub fn separating_axis(&self) -> Option<V> {
        match self.method() {
            Method::ClosedForm(Between { span, .. }) => self.is_apart_at(span).then_some(span),
            Method::FewAxes(axes) => axes.separating_axis(self),
            Method::Search if self.is_out_of_reach() => Some(self.offset),
            Method::Search => gjk::separating_axis(self),
        }
    }

    /// The gap, or `None` where the two are apart.
    #[inline(always)]
    pub fn gap_if_touching(&self) -> Option<Gap<V>> {
        let cores = match self.method() {
            Method::ClosedForm(between) if self.is_apart_at(between.span) => return None,
            Method::ClosedForm(between) => self.gap_from(between),
            Method::FewAxes(axes) if axes.separating_axis(self).is_some() => return None,
            Method::FewAxes(_) => self.searched_gap(),
            Method::Search if self.is_out_of_reach() => return None,
            Method::Search => self.deepen(gjk::nearest_if_touching(*self)?),
        };
        Some(self.in_world(cores))
    }

    /// Zero where the two overlap.
    #[inline(always)]
    pub fn distance(&self) -> f32 {
        match self.method() {
            Method::ClosedForm(between) => {
                let distance = between.span.length() - self.radius;
                std::hint::select_unpredictable(distance > self.slop, distance, 0.0)
            }
            Method::FewAxes(axes) if let Some(distance) = axes.distance(self) => distance,
            Method::FewAxes(_) | Method::Search => {
                self.searched_gap_if_apart().map_or(0.0, |gap| gap.distance)
            }
        }
    }

    /// The gap, or `None` where the two overlap, which spares finding the depth.
    #[inline(always)]
    pub fn gap_if_apart(&self) -> Option<Gap<V>> {
        match self.method() {
            Method::ClosedForm(between) => {
                self.is_apart_at(between.span).then(|| self.in_world(between.gap()))
            }
            Method::FewAxes(_) | Method::Search => self.searched_gap_if_apart(),
        }
    }

    /// The signed gap. A margin plays no part in it.
    #[inline(never)]
    pub fn gap(self) -> Gap<V> {
        self.in_world(match self.method() {
            Method::ClosedForm(between) => self.gap_from(between),
            Method::FewAxes(_) | Method::Search => self.searched_gap(),
        })
    }

    /// Where `a` first touches `b` as it moves along a unit direction.
    #[inline(always)]
    pub fn sweep(&self, direction: V, limit: f32) -> Option<Hit<V>> {
        let lenient = Self { slop: METHODS_DIFFER * self.slop, ..*self };
        let in_range = |hit: Hit<V>| {
            let is_in_range = hit.distance <= limit + self.slop && limit >= 0.0;
            is_in_range.then(|| Hit { distance: lesser(hit.distance, limit), ..hit })
        };
        // Each way returns by itself. A hit that they shared would pass through memory, and stall.
        if let Some(hit) = ray_entry::sweep_ball(&lenient, direction) {
            if hit?.distance > 0.0 {
                return in_range(hit?);
            }
        } else {
            let hit = self
                .may_meet(direction, limit)
                .then(|| gjk::sweep(lenient, direction, limit))??;
            if hit.distance > 0.0 {
                return in_range(hit);
            }
        }
        match self.gap_if_touching() {
            Some(gap) => {
                in_range(Hit { distance: 0.0, point: gap.on_b(), normal: -gap.normal, part: 0 })
            }
            None => self.sweep_from_near_touch(direction).and_then(in_range),
        }
    }

    /// For a pair that starts out apart, but so nearly touching that a sweep cannot tell.
    #[cold]
    fn sweep_from_near_touch(self, direction: V) -> Option<Hit<V>> {
        let gap = self.gap();
        let closing = gap.normal.dot(direction);
        let clearance = (gap.distance - self.margin()).max(self.slop);
        (closing > GRAZING).then(|| Hit {
            distance: clearance / closing,
            point: gap.on_b(),
            normal: -gap.normal,
            part: 0,
        })
    }

    #[inline(always)]
    fn gap_from(&self, between: Between<V>) -> Gap<V> {
        if between.span.taxicab_length() > SLOPS_FOR_A_NORMAL * self.slop {
            return between.gap();
        }
        closed_form::escape(*self).unwrap_or_else(|| self.searched_gap())
    }

    #[inline(always)]
    fn searched_gap(&self) -> Gap<V> {
        self.deepen(gjk::nearest(*self, self.slop))
    }

    #[inline(always)]
    fn searched_gap_if_apart(&self) -> Option<Gap<V>> {
        gjk::nearest(*self, self.radius + self.slop).ok().map(|cores| self.in_world(cores))
    }

    #[inline(always)]
    fn deepen(&self, nearest: Result<Gap<V>, Simplex<V>>) -> Gap<V> {
        nearest.unwrap_or_else(|simplex| epa::deepest(*self, &simplex))
    }
}
