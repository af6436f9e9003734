//! Rays, casts, points and regions, against every collider.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::space::SpaceRef;
use super::{Collider, Dimension, SpatialQueryFilter};
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::geometry::tree::{Near, STOP, Sweep};
use crate::geometry::{Aabb, FirstHit, Hit, Placed, Pose, Shape, Unit};

/// Queries on [`Collider2d`](super::Collider2d)s.
pub type SpatialQuery2d<'w, 's> = SpatialQuery<'w, 's, Vec2>;
/// Queries on [`Collider3d`](super::Collider3d)s.
pub type SpatialQuery3d<'w, 's> = SpatialQuery<'w, 's, Vec3>;
/// Queries on [`Collider4d`](super::Collider4d)s.
pub type SpatialQuery4d<'w, 's> = SpatialQuery<'w, 's, Vec4>;

/// A system parameter that asks about every collider of one dimension.
///
/// It sees the poses of the last sync, which follows transform propagation each frame, whether or
/// not time is paused. [`sync_colliders`](super::sync_colliders) syncs on demand. It borrows no
/// component, so it can share a system with `Query<&mut Transform>`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_overlap::prelude::*;
/// fn look_down(spatial: SpatialQuery3d) {
///     let filter = SpatialQueryFilter::default();
///     if let Some(hit) = spatial.cast_ray(Vec3::Y * 10.0, Dir3::NEG_Y, 100.0, &filter) {
///         info!("{} is {} below", hit.entity, hit.distance);
///     }
/// }
/// App::new().add_systems(Update, look_down);
/// ```
#[derive(SystemParam)]
pub struct SpatialQuery<'w, 's, V: Dimension> {
    pub(super) space: SpaceRef<'w, 's, V>,
}

/// A [`Hit`] on an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpatialHit<V> {
    /// What was hit.
    pub entity: Entity,
    /// How far the ray or shape travelled: zero if it started inside.
    pub distance: f32,
    /// The point touched.
    pub point: V,
    /// The unit normal out of what was hit.
    pub normal: V,
}

impl<V> SpatialHit<V> {
    fn new((Hit { distance, point, normal }, entity): (Hit<V>, Entity)) -> Self {
        Self { entity, distance, point, normal }
    }
}

/// The collider nearest to a point or a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest<V> {
    /// The collider's entity.
    pub entity: Entity,
    /// How far away it is: zero if they overlap.
    pub distance: f32,
    /// The nearest point on the collider.
    pub point: V,
    /// The nearest point on what was asked about.
    pub from: V,
}

impl<V: Dimension> SpatialQuery<'_, '_, V> {
    /// An entity's shape and pose, for any question about it alone or with one other.
    pub fn get(&self, entity: Entity) -> Option<Placed<'_, V>> {
        Some(self.space.body(self.space.slot(entity)?))
            .filter(|body| body.is_valid())
            .map(|body| body.placed())
    }

    /// The first thing that a ray hits.
    pub fn cast_ray(
        &self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<SpatialHit<V>> {
        let direction = direction.into();
        let cast = |target: Placed<V>, limit| target.cast_ray(origin, direction, limit);
        self.first_hit(
            Sweep::new(Aabb::point(origin), *direction),
            FirstHit::new(0.0, direction, max_distance),
            filter,
            cast,
        )
    }

    /// Everything that a ray hits, nearest first.
    pub fn ray_hits(
        &self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Vec<SpatialHit<V>> {
        let (direction, mut hits) = (direction.into(), Vec::new());
        let sweep = Sweep::new(Aabb::point(origin), *direction);
        self.space.search(&sweep, max_distance, filter, |body, _| {
            let hit = body.placed().cast_ray(origin, direction, max_distance);
            hits.extend(hit.map(|hit| SpatialHit::new((hit, body.entity))));
        });
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }

    /// The first thing that a collider hits as it moves from `pose` along `direction`.
    pub fn cast_shape(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<SpatialHit<V>> {
        let (pose, direction) = (collider.pose(pose), direction.into());
        let moving = usable(collider, &pose)?;
        let cast = |target: Placed<V>, limit| moving.cast_shape(direction, limit, target);
        let first = FirstHit::new(moving.reach(), direction, max_distance);
        self.first_hit(Sweep::new(moving.padded_bounds(), *direction), first, filter, cast)
    }

    /// The colliders that hold `point`.
    pub fn point_intersections(&self, point: V, filter: &SpatialQueryFilter) -> Vec<Entity> {
        self.overlapping(Shape::POINT.at(&point.into()), filter)
    }

    /// The colliders that `collider` would overlap at `pose`.
    pub fn shape_intersections(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        filter: &SpatialQueryFilter,
    ) -> Vec<Entity> {
        usable(collider, &collider.pose(pose))
            .map_or_else(Vec::new, |placed| self.overlapping(placed, filter))
    }

    /// The colliders whose true shapes overlap a box.
    pub fn aabb_intersections(
        &self,
        aabb: impl Into<Aabb<V>>,
        filter: &SpatialQueryFilter,
    ) -> Vec<Entity> {
        let (aabb, mut entities) = (aabb.into(), Vec::new());
        let valid = Aabb::around(V::ZERO, V::splat(MAX_COORDINATE / V::DIM as f32 / 2.0));
        // A NaN in the second box gives no intersection.
        if let Some(aabb) = valid.intersection(&aabb) {
            self.space.search(&aabb, 0.0, filter, |body, _| {
                entities.extend(
                    (overlaps_box(body.placed(), &aabb) == Some(true)).then_some(body.entity),
                );
            });
        }
        entities
    }

    /// The collider nearest to `point`, and its nearest point: `point` itself from inside.
    pub fn project_point(&self, point: V, filter: &SpatialQueryFilter) -> Option<Nearest<V>> {
        let nearest = self.nearest_to(Shape::POINT.at(&point.into()), f32::MAX, filter)?;
        Some(Nearest {
            from: point,
            point: if nearest.distance > 0.0 { nearest.point } else { point },
            ..nearest
        })
    }

    /// The collider nearest to `collider` at `pose`, if any is within `max_distance`.
    pub fn closest_points(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<Nearest<V>> {
        self.nearest_to(usable(collider, &collider.pose(pose))?, max_distance, filter)
    }

    fn overlapping(&self, placed: Placed<V>, filter: &SpatialQueryFilter) -> Vec<Entity> {
        let mut entities = Vec::new();
        self.space.search(&placed.padded_bounds(), 0.0, filter, |body, _| {
            entities.extend(placed.overlaps(body.placed()).then_some(body.entity));
        });
        entities
    }

    fn nearest_to(
        &self,
        placed: Placed<V>,
        max_distance: f32,
        filter: &SpatialQueryFilter,
    ) -> Option<Nearest<V>> {
        let mut nearest = None;
        let max_distance = if placed.pose.is_valid() { max_distance } else { STOP };
        self.space.search(
            &Near(placed.padded_bounds(), 1.0),
            max_distance,
            filter,
            |body, limit| {
                let entity = body.entity;
                match placed.nearest_gap(body.placed(), *limit) {
                    Some(Ok(gap)) => {
                        *limit = gap.distance;
                        nearest = Some(Nearest {
                            entity,
                            distance: gap.distance,
                            point: gap.on_b(),
                            from: gap.on_a,
                        });
                    }
                    Some(Err(())) => {
                        *limit = STOP;
                        let point = placed
                            .contact(body.placed())
                            .map_or(placed.pose.translation(), |contact| contact.point);
                        nearest = Some(Nearest { entity, distance: 0.0, point, from: point });
                    }
                    None => {}
                }
            },
        );
        nearest
    }

    /// Casts at each collider in the way of a moving box.
    #[inline]
    fn first_hit(
        &self,
        sweep: Sweep<V>,
        mut first: FirstHit<V, Entity>,
        filter: &SpatialQueryFilter,
        cast: impl Fn(Placed<V>, f32) -> Option<Hit<V>>,
    ) -> Option<SpatialHit<V>> {
        self.space.search(&sweep, first.limit(), filter, |body, limit| {
            if let Some(hit) = cast(body.placed(), *limit) {
                first.offer(hit, body.entity);
                *limit = first.limit();
            }
        });
        first.best.map(SpatialHit::new)
    }
}

/// Whether a shape overlaps a box, which may be so large that only its nearest part is precise.
fn overlaps_box<V: Dimension>(placed: Placed<V>, aabb: &Aabb<V>) -> Option<bool> {
    let part = match placed.half_space_normal() {
        Some(normal) => {
            let deepest = |i: usize| match normal[i] {
                0.0 => placed.pose.translation()[i].clamp(aabb.min[i], aabb.max[i]),
                ..0.0 => aabb.max[i],
                _ => aabb.min[i],
            };
            Aabb::point(V::from_fn(deepest))
        }
        None => aabb.intersection(&placed.padded_bounds())?,
    };
    Some(Shape::cuboid(part.size() * 0.5).ok()?.at(&part.center().into()).overlaps(placed))
}

/// An inert collider, or one at an invalid pose, meets nothing.
pub(super) fn usable<'a, V: Dimension>(
    collider: &'a Collider<V>,
    pose: &'a Pose<V>,
) -> Option<Placed<'a, V>> {
    collider.shape().ok().filter(|_| pose.is_valid()).map(|shape| shape.at(pose))
}
