//! Chooses among the hits of one cast.
//!
//! Where tiles meet, a cast strikes the face of one and grazes the corner of the next at the same
//! distance. So a tie goes to the normal that most faces the cast.

use super::Hit;
use crate::geometry::tolerance::{TIE, TOUCH};
use crate::geometry::tree::STOP;
use crate::geometry::{Unit, Vector};

pub(crate) struct FirstHit<V, T> {
    direction: V,
    max_distance: f32,
    least_tie: f32,
    /// With what it was a hit on.
    pub best: Option<(Hit<V>, T)>,
}

impl<V: Vector, T: Copy> FirstHit<V, T> {
    /// `reach` is that of what moves.
    #[inline]
    pub fn new(reach: f32, direction: Unit<V>, max_distance: f32) -> Self {
        let least_tie = if reach.is_finite() { TIE * reach } else { 0.0 };
        Self { direction: *direction, max_distance, least_tie, best: None }
    }

    /// No hit beyond this matters.
    #[inline]
    pub fn limit(&self) -> f32 {
        match self.best {
            None => self.max_distance,
            Some((Hit { distance: 0.0, .. }, _)) => STOP,
            Some((best, _)) => (best.distance + self.tie(best)).min(self.max_distance),
        }
    }

    /// `hit` must be within the limit.
    #[inline]
    pub fn offer(&mut self, hit: Hit<V>, target: T) {
        let beats = |best: Hit<V>| {
            hit.distance <= (best.distance - self.tie(best)).max(0.0)
                || (hit.normal - best.normal).dot(self.direction) < 0.0
        };
        let distance = self.best.map_or(hit.distance, |(best, _)| best.distance.min(hit.distance));
        let (winner, target) = self.best.filter(|&(best, _)| !beats(best)).unwrap_or((hit, target));
        self.best = Some((Hit { distance, ..winner }, target));
    }

    #[inline]
    fn tie(&self, hit: Hit<V>) -> f32 {
        self.least_tie + 8.0 * TOUCH * hit.distance
    }
}
