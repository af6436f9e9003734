//! Rays, casts, points and regions, against every collider.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::ecs::components::{Collider, Dimension};
use crate::ecs::sync::fixed_step::NoteFixedStepUse;
use crate::ecs::sync::space::WorldRef;
use crate::geometry::{Aabb, Placed, Pose, Trajectory, Unit};
use crate::motion::{MoveAndSlideConfig, Slide};
use crate::world::{BodyContact, BodyHit, BodyImpact, CollisionWorld, NearestBody, QueryFilter};

/// Queries on [`Collider2d`](crate::Collider2d)s.
pub type SpatialQuery2d<'w, 's> = SpatialQuery<'w, 's, Vec2>;
/// Queries on [`Collider3d`](crate::Collider3d)s.
pub type SpatialQuery3d<'w, 's> = SpatialQuery<'w, 's, Vec3>;
/// Queries on [`Collider4d`](crate::Collider4d)s.
pub type SpatialQuery4d<'w, 's> = SpatialQuery<'w, 's, Vec4>;

/// A system parameter that asks about every collider of one dimension.
///
/// It sees the poses of the last sync, which follows transform propagation each frame, whether or
/// not time is paused. [`sync_colliders`](crate::sync_colliders) syncs on demand. It borrows no
/// component, so it can share a system with `Query<&mut Transform>`. In a fixed step it sees the
/// world as the last fixed step left it.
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
    world: WorldRef<'w, 's, V>,
    _fixed_step: Local<'s, NoteFixedStepUse>,
}

impl<V: Dimension> SpatialQuery<'_, '_, V> {
    /// The world that it asks. A clone of it can be kept, or sent to another thread.
    pub fn world(&self) -> &CollisionWorld<V, Entity> {
        &self.world
    }

    /// An entity's shape and pose, for any question about it alone or with one other.
    pub fn get(&self, entity: Entity) -> Option<Placed<'_, V>> {
        self.world.get(entity)
    }

    /// The first thing that a ray hits.
    #[inline]
    pub fn cast_ray(
        &self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<Entity>,
    ) -> Option<BodyHit<V, Entity>> {
        self.world.cast_ray(origin, direction, max_distance, filter)
    }

    /// Each place where a ray comes from outside a collider and meets it, nearest first. That is
    /// every crossing of a mesh, and every way into a concave solid.
    #[inline]
    pub fn ray_hits(
        &self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<Entity>,
    ) -> Vec<BodyHit<V, Entity>> {
        self.world.ray_hits(origin, direction, max_distance, filter)
    }

    /// Whether the segment between two points touches nothing.
    #[inline]
    pub fn has_line_of_sight(&self, from: V, to: V, filter: &QueryFilter<Entity>) -> bool {
        self.world.has_line_of_sight(from, to, filter)
    }

    /// The first thing that a collider hits as it moves from `pose` along `direction`.
    pub fn cast_shape(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<Entity>,
    ) -> Option<BodyHit<V, Entity>> {
        self.world.cast_shape(
            collider.shape().ok()?.at(&collider.pose(pose)),
            direction,
            max_distance,
            filter,
        )
    }

    /// The same, but it passes over the surfaces that the collider starts on, unless it heads into
    /// them. So a body on a floor finds the wall ahead.
    pub fn cast_shape_onward(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<Entity>,
    ) -> Option<BodyHit<V, Entity>> {
        self.world.cast_shape_onward(
            collider.shape().ok()?.at(&collider.pose(pose)),
            direction,
            max_distance,
            filter,
        )
    }

    /// A moving collider's first hit on each thing in its way, nearest first.
    pub fn shape_hits(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
        filter: &QueryFilter<Entity>,
    ) -> Vec<BodyHit<V, Entity>> {
        let Ok(shape) = collider.shape() else { return Vec::new() };
        self.world.shape_hits(shape.at(&collider.pose(pose)), direction, max_distance, filter)
    }

    /// The first thing that a collider hits as it follows `trajectory`, turning on the way.
    pub fn cast_shape_along(
        &self,
        collider: &Collider<V>,
        trajectory: &Trajectory<V>,
        filter: &QueryFilter<Entity>,
    ) -> Option<BodyImpact<V, Entity>> {
        let shape = collider.shape().ok()?;
        if !collider.is_upright() {
            return self.world.cast_shape_along(shape, trajectory, filter);
        }
        self.world.cast_shape_along(shape, &trajectory.upright(), filter)
    }

    /// The colliders that hold `point`.
    #[inline]
    pub fn point_intersections(&self, point: V, filter: &QueryFilter<Entity>) -> Vec<Entity> {
        self.world.point_intersections(point, filter)
    }

    /// The colliders that `collider` would overlap at `pose`.
    pub fn shape_intersections(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        filter: &QueryFilter<Entity>,
    ) -> Vec<Entity> {
        let Ok(shape) = collider.shape() else { return Vec::new() };
        self.world.shape_intersections(shape.at(&collider.pose(pose)), filter)
    }

    /// A contact for each part of each collider that `collider` would overlap, deepest first.
    pub fn shape_contacts(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        filter: &QueryFilter<Entity>,
    ) -> Vec<BodyContact<V, Entity>> {
        let Ok(shape) = collider.shape() else { return Vec::new() };
        self.world.shape_contacts(shape.at(&collider.pose(pose)), filter)
    }

    /// The colliders whose true shapes overlap a box.
    #[inline]
    pub fn aabb_intersections(
        &self,
        aabb: impl Into<Aabb<V>>,
        filter: &QueryFilter<Entity>,
    ) -> Vec<Entity> {
        self.world.aabb_intersections(aabb, filter)
    }

    /// The collider nearest to `point`, and its nearest point: `point` itself from inside.
    #[inline]
    pub fn project_point(
        &self,
        point: V,
        filter: &QueryFilter<Entity>,
    ) -> Option<NearestBody<V, Entity>> {
        self.world.project_point(point, filter)
    }

    /// The collider nearest to `collider` at `pose`, if any is within `max_distance`.
    pub fn closest_points(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        max_distance: f32,
        filter: &QueryFilter<Entity>,
    ) -> Option<NearestBody<V, Entity>> {
        self.world.closest_points(
            collider.shape().ok()?.at(&collider.pose(pose)),
            max_distance,
            filter,
        )
    }

    /// The `count` colliders nearest to `collider` and within `max_distance`, nearest first. For a
    /// point, pass a hypersphere of no radius.
    pub fn k_nearest(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        count: usize,
        max_distance: f32,
        filter: &QueryFilter<Entity>,
    ) -> Vec<NearestBody<V, Entity>> {
        let Ok(shape) = collider.shape() else { return Vec::new() };
        self.world.k_nearest(shape.at(&collider.pose(pose)), count, max_distance, filter)
    }

    /// Moves `collider` from `pose` at `velocity` for `seconds`. It first climbs out of anything it
    /// is in, and then slides along whatever it meets. Exclude the body's own entity with `filter`.
    ///
    /// The body keeps a skin of 0.5% of its box's diagonal from every surface. So it overlaps none,
    /// and it is [`Slide::touches`] that tells of them, not a collision event.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_overlap::prelude::*;
    /// fn fall(spatial: SpatialQuery3d, time: Res<Time>, body: Single<(Entity, &Collider3d, &mut Transform)>) {
    ///     let (entity, collider, mut transform) = body.into_inner();
    ///     let filter = SpatialQueryFilter::from_excluded_entities([entity]);
    ///     let slide = spatial.move_and_slide(collider, *transform, Vec3::NEG_Y, time.delta_secs(), &filter);
    ///     transform.translation = slide.position;
    ///     let grounded = slide.touches.iter().any(|touch| touch.normal.y > 0.7);
    /// }
    /// ```
    pub fn move_and_slide(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        velocity: V,
        seconds: f32,
        filter: &QueryFilter<Entity>,
    ) -> Slide<V, Entity> {
        self.move_and_slide_with(collider, pose, velocity, seconds, &default(), filter)
    }

    /// The same, with settings.
    pub fn move_and_slide_with(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        velocity: V,
        seconds: f32,
        config: &MoveAndSlideConfig,
        filter: &QueryFilter<Entity>,
    ) -> Slide<V, Entity> {
        let pose = collider.pose(pose);
        match collider.shape() {
            Ok(shape) => {
                self.world.move_and_slide_with(shape.at(&pose), velocity, seconds, config, filter)
            }
            Err(_) => Slide::unmoved(pose.translation(), velocity),
        }
    }
}
