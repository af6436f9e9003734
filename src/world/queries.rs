//! Rays, casts, points and regions, against every body.

use super::bodies::CollisionWorld;
use super::body::{Key, Occupant};
use super::filter::QueryFilter;
use super::found::{BodyContact, BodyHit, BodyImpact, NearestBody};
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::geometry::tree::{BoxProbe, Probe, STOP};
use crate::geometry::{
    Aabb, Hit, Moving, Placed, Scenery, Separation, Shape, Trajectory, Unit, Vector, searches,
};

/// The bodies that `sees` accepts, each known by its slot.
struct Seen<'a, V: Vector, K, F> {
    world: &'a CollisionWorld<V, K>,
    sees: F,
}

impl<V: Vector, K: Key, F: Fn(&Occupant<V, K>) -> bool> Scenery<V> for Seen<'_, V, K, F> {
    #[inline]
    fn search(
        &self,
        probe: &BoxProbe<V>,
        mut limit: f32,
        mut visit: impl FnMut(Placed<V>, u32) -> f32,
    ) {
        self.world.broad.search_box(probe, limit, &mut |slot| {
            let body = self.world.body(slot);
            if (self.sees)(body) {
                limit = visit(body.placed(), slot);
            }
            limit
        });
    }
}

impl<V: Vector, K: Key> CollisionWorld<V, K> {
    /// The first thing that a ray hits.
    pub fn cast_ray(
        &self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<K>,
    ) -> Option<BodyHit<V, K>> {
        let hit = searches::cast_ray(origin, *direction.into(), max_distance, &self.seen(filter))?;
        Some(self.body_hit(hit))
    }

    /// Each place where a ray comes from outside a body and meets it, nearest first. That is every
    /// crossing of a mesh, and every way into a concave solid.
    pub fn ray_hits(
        &self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<K>,
    ) -> Vec<BodyHit<V, K>> {
        let hits = searches::ray_hits(origin, *direction.into(), max_distance, &self.seen(filter));
        hits.into_iter().map(|hit| self.body_hit(hit)).collect()
    }

    /// Whether the segment between two points touches nothing.
    pub fn has_line_of_sight(&self, from: V, to: V, filter: &QueryFilter<K>) -> bool {
        let direction = Unit::new(to - from).map_or(V::axis(0), |direction| *direction);
        !searches::ray_is_blocked(from, direction, (to - from).length(), &self.seen(filter))
    }

    /// The first thing that a shape hits as it moves along `direction`.
    pub fn cast_shape(
        &self,
        shape: Placed<V>,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<K>,
    ) -> Option<BodyHit<V, K>> {
        let hit = searches::cast_shape(
            valid(shape)?,
            *direction.into(),
            max_distance,
            &self.seen(filter),
        )?;
        Some(self.body_hit(hit))
    }

    /// The same, but it passes over the surfaces that the shape starts on, unless it heads into
    /// them. So a body on a floor finds the wall ahead.
    pub fn cast_shape_onward(
        &self,
        shape: Placed<V>,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<K>,
    ) -> Option<BodyHit<V, K>> {
        let hit = searches::cast_onward(
            valid(shape)?,
            *direction.into(),
            max_distance,
            &self.seen(filter),
        )?;
        Some(self.body_hit(hit))
    }

    /// A moving shape's first hit on each body in its way, nearest first.
    pub fn shape_hits(
        &self,
        shape: Placed<V>,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<K>,
    ) -> Vec<BodyHit<V, K>> {
        let Some(shape) = valid(shape) else { return Vec::new() };
        let hits = searches::shape_hits(shape, *direction.into(), max_distance, &self.seen(filter));
        hits.into_iter().map(|hit| self.body_hit(hit)).collect()
    }

    /// The first thing that a shape hits as it follows `trajectory`, turning on the way.
    pub fn cast_shape_along(
        &self,
        shape: &Shape<V>,
        trajectory: &Trajectory<V>,
        filter: &QueryFilter<K>,
    ) -> Option<BodyImpact<V, K>> {
        let (impact, slot) =
            searches::cast_along(Moving { shape, trajectory }, &self.seen(filter))?;
        Some(BodyImpact::new(impact, self.body(slot)))
    }

    /// The bodies that hold `point`.
    pub fn point_intersections(&self, point: V, filter: &QueryFilter<K>) -> Vec<K> {
        self.shape_intersections(Shape::POINT.at(&point.into()), filter)
    }

    /// The bodies that a shape overlaps.
    pub fn shape_intersections(&self, shape: Placed<V>, filter: &QueryFilter<K>) -> Vec<K> {
        let mut keys = Vec::new();
        if let Some(shape) = valid(shape) {
            self.search(
                &shape.padded_bounds(),
                0.0,
                |body| filter.sees(body),
                |body| {
                    keys.extend(shape.overlaps(body.placed()).then_some(body.key));
                },
            );
        }
        keys
    }

    /// A contact for each part of each body that a shape overlaps, deepest first.
    pub fn shape_contacts(
        &self,
        shape: Placed<V>,
        filter: &QueryFilter<K>,
    ) -> Vec<BodyContact<V, K>> {
        let mut contacts = Vec::new();
        if let Some(shape) = valid(shape) {
            searches::for_each_contact(shape, &self.seen(filter), |contact, slot| {
                contacts.push(BodyContact::new(contact, self.body(slot)));
            });
        }
        contacts.sort_by(|a, b| b.contact.depth.total_cmp(&a.contact.depth));
        contacts
    }

    /// The bodies whose true shapes overlap a box.
    pub fn aabb_intersections(&self, aabb: impl Into<Aabb<V>>, filter: &QueryFilter<K>) -> Vec<K> {
        let mut keys = Vec::new();
        let in_range = Aabb::around(V::ZERO, V::splat(MAX_COORDINATE / V::DIM as f32 / 2.0));
        // A NaN in the second box gives no intersection.
        if let Some(aabb) = in_range.intersection(&aabb.into()) {
            self.search(
                &aabb,
                0.0,
                |body| filter.sees(body),
                |body| {
                    keys.extend(overlaps_box(body.placed(), &aabb).then_some(body.key));
                },
            );
        }
        keys
    }

    /// The body nearest to `point`, and its nearest point: `point` itself from inside.
    pub fn project_point(&self, point: V, filter: &QueryFilter<K>) -> Option<NearestBody<V, K>> {
        let nearest = self.closest_points(Shape::POINT.at(&point.into()), f32::MAX, filter)?;
        let on_body = if nearest.distance > 0.0 { nearest.point } else { point };
        Some(NearestBody { from: point, point: on_body, ..nearest })
    }

    /// The body nearest to a shape, if any is within `max_distance`.
    pub fn closest_points(
        &self,
        shape: Placed<V>,
        max_distance: f32,
        filter: &QueryFilter<K>,
    ) -> Option<NearestBody<V, K>> {
        let mut nearest = None;
        self.for_each_near(shape, max_distance, filter, |found| {
            nearest = Some(found);
            found.distance
        });
        nearest
    }

    /// The `count` bodies nearest to a shape and within `max_distance`, nearest first.
    pub fn k_nearest(
        &self,
        shape: Placed<V>,
        count: usize,
        max_distance: f32,
        filter: &QueryFilter<K>,
    ) -> Vec<NearestBody<V, K>> {
        let mut nearest: Vec<NearestBody<V, K>> = Vec::new();
        let keep_nearest = |nearest: &mut Vec<NearestBody<V, K>>| {
            nearest.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            nearest.truncate(count);
        };
        let mut limit = max_distance;
        self.for_each_near(shape, limit, filter, |found| {
            nearest.push(found);
            // Sorting only when the list has doubled keeps a large count from costing its square.
            if nearest.len() >= count.saturating_mul(2) {
                keep_nearest(&mut nearest);
                limit = nearest.last().map_or(0.0, |last| last.distance);
            }
            limit
        });
        keep_nearest(&mut nearest);
        nearest
    }

    /// Each visit returns the new limit. One of zero ends the search, since nothing can be nearer.
    #[inline]
    fn for_each_near(
        &self,
        shape: Placed<V>,
        mut limit: f32,
        filter: &QueryFilter<K>,
        mut visit: impl FnMut(NearestBody<V, K>) -> f32,
    ) {
        let Some(shape) = valid(shape) else { return };
        let is_touch_only = limit == 0.0;
        self.seen(filter).search(&BoxProbe::near(shape.padded_bounds()), limit, |placed, slot| {
            let (distance, from, point, part) = match shape.separation(placed, limit) {
                Separation::Apart(it) => (it.distance, it.on_a, it.on_b, it.part_b),
                Separation::Overlapping => match shape.contact(placed) {
                    Some(contact) => (0.0, contact.point, contact.point, contact.part_b),
                    None => (0.0, shape.pose.translation(), shape.pose.translation(), 0),
                },
                Separation::OutOfRange => return limit,
            };
            let Occupant { key: entity, owner, .. } = *self.body(slot);
            let cell = placed.cell(part, point);
            limit = visit(NearestBody { entity, owner, distance, point, from, part, cell });
            if limit == 0.0 && !is_touch_only {
                limit = STOP;
            }
            limit
        });
    }

    /// Visits the bodies that `sees` accepts and that may cost `limit` or less.
    #[inline]
    pub(crate) fn search(
        &self,
        probe: &impl Probe<V>,
        limit: f32,
        sees: impl Fn(&Occupant<V, K>) -> bool,
        mut visit: impl FnMut(&Occupant<V, K>),
    ) {
        self.broad.search(probe, limit, &mut |slot| {
            let body = self.body(slot);
            if sees(body) {
                visit(body);
            }
            limit
        });
    }

    #[inline]
    pub(crate) fn scenery(&self, sees: impl Fn(&Occupant<V, K>) -> bool) -> impl Scenery<V> {
        Seen { world: self, sees }
    }

    #[inline]
    fn seen<'a>(&'a self, filter: &'a QueryFilter<'a, K>) -> impl Scenery<V> {
        self.scenery(|body| filter.sees(body))
    }

    #[inline]
    fn body_hit(&self, (hit, slot): (Hit<V>, u32)) -> BodyHit<V, K> {
        BodyHit::new(hit, self.body(slot))
    }
}

/// A shape at an invalid pose meets nothing.
#[inline]
fn valid<V: Vector>(shape: Placed<V>) -> Option<Placed<V>> {
    shape.pose.is_valid().then_some(shape)
}

/// Whether a shape overlaps a box, which may be so large that only its nearest part is precise.
fn overlaps_box<V: Vector>(placed: Placed<V>, aabb: &Aabb<V>) -> bool {
    let nearest_part = match placed.half_space_normal() {
        Some(normal) => {
            let deepest = |i: usize| match normal[i] {
                0.0 => placed.pose.translation()[i].clamp(aabb.min[i], aabb.max[i]),
                ..0.0 => aabb.max[i],
                _ => aabb.min[i],
            };
            Some(Aabb::point(V::from_fn(deepest)))
        }
        None => aabb.intersection(&placed.padded_bounds()),
    };
    nearest_part.is_some_and(|part| {
        Shape::cuboid(part.size() * 0.5)
            .is_ok_and(|it| it.at(&part.center().into()).overlaps(placed))
    })
}
