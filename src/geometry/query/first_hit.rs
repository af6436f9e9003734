//! Chooses among the hits of one cast.

use super::answers::{Hit, Impact};
use super::placed::Placed;
use super::scenery::Scenery;
use super::seam::with_surface;
use crate::geometry::Vector;
use crate::geometry::tolerance::{FLUSH, SAME_NORMAL, TIE};
use crate::geometry::tree::STOP;

/// Where pieces meet, a cast strikes several at one distance. The normal that most faces the cast
/// wins, unless it is a seam's.
pub(super) struct FirstHit<V> {
    direction: V,
    max_distance: f32,
    least_tie: f32,
    /// With the number of its shape in the scenery.
    best: Option<(Hit<V>, u32)>,
    may_be_on_seam: bool,
}

impl<V: Vector> FirstHit<V> {
    /// `size` is that of what moves.
    #[inline]
    pub fn new(size: f32, direction: V, max_distance: f32) -> Self {
        Self { direction, max_distance, least_tie: TIE * size, best: None, may_be_on_seam: false }
    }

    /// Takes a hit within the limit, and returns the distance beyond which no other matters.
    #[inline]
    pub fn offer(&mut self, hit: Hit<V>, source: u32, is_near_edge: bool) -> f32 {
        let mut winner = (hit, source);
        match self.best {
            Some((best, best_source))
                if hit.distance > (best.distance - self.tie(best)).max(0.0) =>
            {
                let difference = hit.normal - best.normal;
                self.may_be_on_seam |= is_near_edge | (difference.taxicab_length() > SAME_NORMAL);
                if difference.dot(self.direction) >= 0.0 {
                    winner = (best, best_source);
                }
                winner.0.distance = best.distance.min(hit.distance);
            }
            _ => self.may_be_on_seam = is_near_edge,
        }
        self.best = Some(winner);
        let (best, _) = winner;
        if best.distance == 0.0 {
            STOP
        } else {
            (best.distance + self.tie(best)).min(self.max_distance)
        }
    }

    #[inline]
    fn tie(&self, hit: Hit<V>) -> f32 {
        self.least_tie + 2.0 * FLUSH * hit.distance
    }

    /// The winner. `mover` is where it was at the start.
    #[inline]
    pub fn finish(self, mover: Placed<V>, scenery: &impl Scenery<V>) -> Option<(Hit<V>, u32)> {
        let (hit, _) = self.best?;
        if !self.may_be_on_seam || hit.distance == 0.0 {
            return self.best;
        }
        let pose = mover.pose.shifted(self.direction * hit.distance);
        mend(mover.shape.at(&pose), self.direction, hit, scenery).or(self.best)
    }
}

/// The hit on an exposed face, and its source, if `hit` is on a seam. `mover` is at the hit.
#[cold]
pub(super) fn mend<V: Vector>(
    mover: Placed<V>,
    direction: V,
    hit: Hit<V>,
    scenery: &impl Scenery<V>,
) -> Option<(Hit<V>, u32)> {
    let magnitude = hit.point.taxicab_length() + hit.distance;
    with_surface(scenery, mover.size(), magnitude, |it| it.mend_hit(mover, direction, hit))
}

/// The same for an impact, where the mover's point had this `velocity`.
pub(crate) fn mend_impact<V: Vector>(
    mover: Placed<V>,
    velocity: V,
    Impact { fraction, point, normal, part }: Impact<V>,
    scenery: &impl Scenery<V>,
) -> Option<(Impact<V>, u32)> {
    let hit = Hit { distance: fraction * velocity.length(), point, normal, part };
    let (Hit { normal, part, .. }, source) =
        mend(mover, velocity.normalize_or_zero(), hit, scenery)?;
    Some((Impact { fraction, point, normal, part }, source))
}
