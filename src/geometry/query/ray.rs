//! Rays at any shape or scenery.

use super::answers::Hit;
use super::first_hit::{FirstHit, mend};
use super::piece::Form;
use super::placed::{Makeup, Placed};
use super::ray_entry::{Entry, Ray};
use super::scenery::Scenery;
use crate::geometry::tolerance::FLUSH;
use crate::geometry::tree::{BoxProbe, STOP};
use crate::geometry::{Pose, Shape, Unit, Vector};

/// A ray was outside before a hit if it was this many roundings of its coordinates earlier.
const JUST_BEFORE: f32 = 8.0 * FLUSH;

impl<V: Vector> Placed<'_, V> {
    /// Where a ray first meets the shape. Shapes are solid, so from inside the distance is zero.
    #[inline]
    pub fn cast_ray(
        self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
    ) -> Option<Hit<V>> {
        let ray = Ray::<V, false>::new(origin, *direction.into());
        match self.makeup() {
            Makeup::One(piece) => {
                Some(ray.hit(ray.enter_placed(piece.form, self.pose, max_distance)?, 0))
            }
            Makeup::Many(_) => self.cast_ray_at_parts(origin, ray.velocity, max_distance),
        }
    }

    #[inline(never)]
    fn cast_ray_at_parts(self, origin: V, direction: V, max_distance: f32) -> Option<Hit<V>> {
        cast_ray(origin, direction, max_distance, &self).map(|(hit, _)| hit)
    }

    /// Each place where a ray comes from outside and meets the shape, nearest first: every crossing
    /// of a mesh, and every way into a concave solid.
    pub fn ray_hits(
        self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
    ) -> Vec<Hit<V>> {
        let hits = ray_hits(origin, *direction.into(), max_distance, &self);
        hits.into_iter().map(|(hit, _)| hit).collect()
    }
}

impl<V: Vector, const SEAMS: bool> Ray<V, SEAMS> {
    /// The ray's velocity must be a unit.
    #[inline(always)]
    fn hit(self, Entry { time, normal, .. }: Entry<V>, part: u32) -> Hit<V> {
        let length = normal.length();
        let has_normal = (time > 0.0) & (length > 0.0);
        let normal = if has_normal { normal * length.recip() } else { -self.velocity };
        Hit { distance: time, point: self.at(time), normal, part }
    }

    /// Visits the hit on each piece of `target`, and whether it is near an edge of that piece. Each
    /// visit returns the new limit, and the last is returned.
    #[inline(always)]
    fn for_each_hit(
        self,
        target: Placed<V>,
        limit: f32,
        mut visit: impl FnMut(Hit<V>, bool) -> f32,
    ) -> f32 {
        let mut visit = |entry: Entry<V>, part| visit(self.hit(entry, part), entry.is_near_edge);
        match target.makeup() {
            Makeup::One(piece) => self
                .enter_placed(piece.form, target.pose, limit)
                .map_or(limit, |entry| visit(entry, 0)),
            Makeup::Many(_) => self.for_each_entry(target, limit, visit),
        }
    }

    fn for_each_entry(
        self,
        target: Placed<V>,
        mut limit: f32,
        mut visit: impl FnMut(Entry<V>, u32) -> f32,
    ) -> f32 {
        let Some(composite) = target.shape.as_composite() else { return limit };
        let Some((local, inverse)) = self.within(target.pose) else { return limit };
        if limit >= 0.0
            && let Some(part) = composite.encloses(local.origin)
        {
            limit = visit(Self::INSIDE, part);
        }
        composite.search(&BoxProbe::ray(local.origin, local.velocity), limit, &mut |part| {
            let entry = match part.pose {
                Some(pose) => local.enter_placed(Form::Convex(part.shape), pose, limit),
                None => local.enter_convex(part.shape, limit),
            };
            if let Some(entry) = entry {
                limit = visit(Entry { normal: inverse.local_axis(entry.normal), ..entry }, part.id);
            }
            limit
        })
    }
}

/// The first hit, and the number of its shape.
pub(crate) fn cast_ray<V: Vector>(
    origin: V,
    direction: V,
    max_distance: f32,
    scenery: &impl Scenery<V>,
) -> Option<(Hit<V>, u32)> {
    let ray = Ray::<V, true>::new(origin, direction);
    let mut first = FirstHit::new(0.0, direction, max_distance);
    let mut limit = max_distance;
    scenery.search(&BoxProbe::ray(origin, direction), limit, |target, source| {
        limit = ray.for_each_hit(target, limit, |hit, is_near_edge| {
            first.offer(hit, source, is_near_edge)
        });
        limit
    });
    first.finish(Shape::POINT.at(&Pose::from(origin)), scenery)
}

/// Whether there is any hit, which spares finding the first.
pub(crate) fn ray_is_blocked<V: Vector>(
    origin: V,
    direction: V,
    max_distance: f32,
    scenery: &impl Scenery<V>,
) -> bool {
    let ray = Ray::<V, true>::new(origin, direction);
    let mut limit = max_distance;
    scenery.search(&BoxProbe::ray(origin, direction), limit, |target, _| {
        limit = ray.for_each_hit(target, limit, |_, _| STOP);
        limit
    });
    limit == STOP && max_distance >= 0.0
}

/// Each shape's hits from outside it, nearest first.
pub(crate) fn ray_hits<V: Vector>(
    origin: V,
    direction: V,
    max_distance: f32,
    scenery: &impl Scenery<V>,
) -> Vec<(Hit<V>, u32)> {
    let ray = Ray::<V, true>::new(origin, direction);
    let mut hits = Vec::new();
    let mut entries = Vec::new();
    scenery.search(&BoxProbe::ray(origin, direction), max_distance, |target, source| {
        ray.for_each_hit(target, max_distance, |hit, is_near_edge| {
            entries.push((hit, is_near_edge));
            max_distance
        });
        entries.sort_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
        let mut last = None::<f32>;
        for (hit, is_near_edge) in entries.drain(..) {
            let back = JUST_BEFORE * (hit.point.taxicab_length() + hit.distance + target.size());
            let was_inside =
                || ray_is_blocked(ray.at(hit.distance - back), direction, 0.0, &target);
            if last.is_some_and(|last| hit.distance <= last + back || was_inside()) {
                continue;
            }
            last = Some(hit.distance);
            let (point, pose) = (Shape::POINT, Pose::from(hit.point));
            let is_suspect = hit.distance > 0.0 && is_near_edge;
            let mended =
                is_suspect.then(|| mend(point.at(&pose), direction, hit, scenery)).flatten();
            hits.push((mended.map_or(hit, |(face, _)| Hit { normal: face.normal, ..hit }), source));
        }
        max_distance
    });
    hits.sort_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
    hits
}
