//! Shapes that move in a straight line.

use smallvec::SmallVec;

use super::answers::Hit;
use super::contact::{contact_among, for_each_contact};
use super::first_hit::{FirstHit, mend};
use super::pair::Pair;
use super::parts::{self, Cost};
use super::piece::Piece;
use super::placed::Placed;
use super::scenery::Scenery;
use crate::geometry::tolerance::{FLUSH, GRAZING, SAME_NORMAL, TIE};
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Unit, Vector};

impl<V: Vector> Placed<'_, V> {
    /// Where this shape first touches `target` as it moves along `direction`. The distance is zero
    /// exactly when they overlap from the start, and the normal is then the way out of `target`.
    #[inline]
    pub fn cast_shape(
        self,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        target: Placed<V>,
    ) -> Option<Hit<V>> {
        let direction = *direction.into();
        match parts::only_pair(self, target) {
            Some([a, b]) => Pair::new(a, b).sweep(direction, max_distance),
            None => self.cast_parts(direction, max_distance, target),
        }
    }

    #[inline(never)]
    fn cast_parts(self, direction: V, max_distance: f32, target: Placed<V>) -> Option<Hit<V>> {
        cast_shape(self, direction, max_distance, &target).map(|(hit, _)| hit)
    }

    /// Like [`cast_shape`](Self::cast_shape), but it passes over the surfaces that the shape starts
    /// on, unless it heads into them. So a body on a floor finds the wall ahead.
    pub fn cast_shape_onward(
        self,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        target: Placed<V>,
    ) -> Option<Hit<V>> {
        cast_onward(self, *direction.into(), max_distance, &target).map(|(hit, _)| hit)
    }

    /// Visits the hit on each piece of `target` that this shape, grown by `margin`, would touch
    /// within `limit`, with the two pieces. Each visit returns a new limit, and the last is returned.
    pub(crate) fn for_each_hit(
        self,
        direction: V,
        margin: f32,
        mut limit: f32,
        target: Placed<V>,
        mut visit: impl FnMut(Hit<V>, [&Piece<V>; 2]) -> f32,
    ) -> f32 {
        parts::search(self, target, Cost::Travel { velocity: direction, margin }, limit, |a, b| {
            if let Some(hit) = Pair::new(*a, *b).with_margin(margin).sweep(direction, limit) {
                limit = visit(Hit { part: b.part, ..hit }, [a, b]);
            }
            limit
        })
    }

    fn sweep_probe(self, direction: V) -> BoxProbe<V> {
        BoxProbe::Sweep { start: self.padded_bounds(), velocity: direction }
    }
}

/// The first hit, and the number of its shape.
pub(crate) fn cast_shape<V: Vector>(
    mover: Placed<V>,
    direction: V,
    max_distance: f32,
    scenery: &impl Scenery<V>,
) -> Option<(Hit<V>, u32)> {
    let mut first = FirstHit::new(mover.size(), direction, max_distance);
    let mut limit = max_distance;
    scenery.search(&mover.sweep_probe(direction), limit, |target, source| {
        limit = mover.for_each_hit(direction, 0.0, limit, target, |hit, _| {
            let hit = if hit.distance > 0.0 {
                hit
            } else {
                way_out(mover, target, scenery).unwrap_or(hit)
            };
            first.offer(hit, source, false)
        });
        limit
    });
    first.finish(mover, scenery)
}

/// The hit of a cast that starts within `target`.
#[inline(never)]
pub(super) fn way_out<V: Vector>(
    mover: Placed<V>,
    target: Placed<V>,
    scenery: &impl Scenery<V>,
) -> Option<Hit<V>> {
    contact_among(mover, target, &mover, scenery).map(|contact| contact.hit())
}

/// The first hit on each shape, nearest first.
pub(crate) fn shape_hits<V: Vector>(
    mover: Placed<V>,
    direction: V,
    max_distance: f32,
    scenery: &impl Scenery<V>,
) -> Vec<(Hit<V>, u32)> {
    let mut hits = Vec::new();
    scenery.search(&mover.sweep_probe(direction), max_distance, |target, source| {
        if let Some(hit) = mover.cast_shape(Unit(direction), max_distance, target) {
            let pose = mover.pose.shifted(direction * hit.distance);
            let mended = if hit.distance > 0.0 {
                let face = mend(mover.shape.at(&pose), direction, hit, scenery);
                face.map(|(face, _)| Hit { normal: face.normal, ..hit })
            } else {
                way_out(mover, target, scenery)
            };
            hits.push((mended.unwrap_or(hit), source));
        }
        max_distance
    });
    hits.sort_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
    hits
}

/// The first hit on anything but the surfaces that `mover` starts on and does not head into.
///
/// Such a surface is a plane. A piece that lies wholly behind it is the same surface going on, as
/// the next tile of a floor is, and the mover can get no deeper into that than it is now.
pub(crate) fn cast_onward<V: Vector>(
    mover: Placed<V>,
    direction: V,
    max_distance: f32,
    scenery: &impl Scenery<V>,
) -> Option<(Hit<V>, u32)> {
    let mut blocker: Option<(Hit<V>, u32)> = None;
    let mut resting_on = SmallVec::<[Hit<V>; 4]>::new();
    let mut lift = V::ZERO;
    let error = TIE * mover.size() + FLUSH * mover.pose.translation().taxicab_length();
    for_each_contact(mover, scenery, |contact, source| {
        let hit = contact.hit();
        if hit.normal.dot(direction) >= -GRAZING {
            if resting_on.iter().all(|known| (known.normal - hit.normal).length() > SAME_NORMAL) {
                lift = lift + hit.normal * (contact.depth + 2.0 * error);
            }
            resting_on.push(hit);
        } else if blocker.is_none_or(|(most, _)| (hit.normal - most.normal).dot(direction) < 0.0) {
            blocker = Some((hit, source));
        }
    });
    if blocker.is_some() {
        return blocker.filter(|_| max_distance >= 0.0);
    }

    let mut first = FirstHit::new(mover.size(), direction, max_distance);
    let mut limit = max_distance;
    scenery.search(&mover.sweep_probe(direction), limit, |target, source| {
        mover.for_each_hit(direction, 0.0, limit, target, |mut hit, [own, piece]| {
            let is_behind = |surface: &Hit<V>| {
                let tolerance = error + FLUSH * (piece.size() + hit.distance);
                piece.project(surface.normal).max <= surface.normal.dot(surface.point) + tolerance
            };
            if hit.distance == 0.0 || resting_on.iter().any(is_behind) {
                return limit;
            }
            if lift != V::ZERO {
                // Clear of the floor, the toe of a ramp shows its slope.
                let pose = own.pose.shifted(direction * hit.distance + lift);
                let normal = -Pair::new(Piece { pose: &pose, ..*own }, *piece).gap().normal;
                if normal.dot(direction) < -GRAZING {
                    hit.normal = normal;
                }
            }
            limit = first.offer(hit, source, false);
            limit
        });
        limit
    });
    first.finish(mover, scenery)
}
