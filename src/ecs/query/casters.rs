//! Rays and shapes that follow an entity, and are cast again at every sync.

use std::any::TypeId;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy::utils::TypeIdMap;
use smallvec::SmallVec;

use crate::ecs::components::{Collider, CollisionOwner, Dimension};
use crate::ecs::sync::space::WorldRef;
use crate::geometry::{Pose, Unit};
use crate::world::{BodyHit, CollisionWorld, QueryFilter};

/// A [`RayCaster`] in 2D.
pub type RayCaster2d = RayCaster<Vec2>;
/// A [`RayCaster`] in 3D.
pub type RayCaster3d = RayCaster<Vec3>;
/// The hits of a [`RayCaster2d`].
pub type RayHits2d = RayHits<Vec2>;
/// The hits of a [`RayCaster3d`].
pub type RayHits3d = RayHits<Vec3>;
/// A [`ShapeCaster`] in 2D.
pub type ShapeCaster2d = ShapeCaster<Vec2>;
/// A [`ShapeCaster`] in 3D.
pub type ShapeCaster3d = ShapeCaster<Vec3>;
/// The hits of a [`ShapeCaster2d`].
pub type ShapeHits2d = ShapeHits<Vec2>;
/// The hits of a [`ShapeCaster3d`].
pub type ShapeHits3d = ShapeHits<Vec3>;

type Placement<V> = <V as Dimension>::Local;

/// Casts a ray from its entity at every sync, and keeps the result in [`RayHits`]. It never hits its
/// own entity, or what shares its owner.
#[derive(Component, Clone, Debug)]
#[require(RayHits<V>, Placement<V>)]
#[component(on_add = note_caster::<V>)]
#[non_exhaustive]
pub struct RayCaster<V: Dimension> {
    /// Where it starts, in the entity's own space.
    pub origin: V,
    /// Which way it goes, in the entity's own space.
    pub direction: Unit<V>,
    /// How far it goes, in the world.
    pub max_distance: f32,
    /// The most hits to keep. It starts at one.
    pub max_hits: usize,
    /// What it sees.
    pub filter: QueryFilter<'static, Entity>,
    /// While this is false it has no hits.
    pub enabled: bool,
}

/// The same for a shape, with the result in [`ShapeHits`].
#[derive(Component, Clone, Debug)]
#[require(ShapeHits<V>, Placement<V>)]
#[component(on_add = note_caster::<V>)]
#[non_exhaustive]
pub struct ShapeCaster<V: Dimension> {
    /// What is cast. It turns and scales with the entity.
    pub collider: Collider<V>,
    /// The way that the shape's origin goes, and what it sees.
    pub ray: RayCaster<V>,
}

/// What a [`RayCaster`] hit at the last sync, nearest first.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct RayHits<V: Dimension>(Vec<BodyHit<V, Entity>>);

/// What a [`ShapeCaster`] hit at the last sync, nearest first.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct ShapeHits<V: Dimension>(Vec<BodyHit<V, Entity>>);

impl<V: Dimension> Default for RayHits<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Dimension> Default for ShapeHits<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Dimension> RayCaster<V> {
    /// An endless ray that keeps its first hit.
    pub fn new(origin: V, direction: impl Into<Unit<V>>) -> Self {
        let direction = direction.into();
        Self {
            origin,
            direction,
            max_distance: f32::MAX,
            max_hits: 1,
            filter: default(),
            enabled: true,
        }
    }

    /// Sets [`max_distance`](Self::max_distance).
    pub fn with_max_distance(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    /// Sets [`max_hits`](Self::max_hits).
    pub fn with_max_hits(self, max_hits: usize) -> Self {
        Self { max_hits, ..self }
    }

    /// Sets [`filter`](Self::filter).
    pub fn with_query_filter(self, filter: QueryFilter<'static, Entity>) -> Self {
        Self { filter, ..self }
    }

    /// A caster of `collider` along this ray.
    pub fn with_shape(self, collider: impl Into<Collider<V>>) -> ShapeCaster<V> {
        ShapeCaster { collider: collider.into(), ray: self }
    }

    /// The hits of the ray, or of `collider` along it, from an entity at `pose`.
    fn cast(
        &self,
        world: &CollisionWorld<V, Entity>,
        collider: Option<&Collider<V>>,
        pose: Pose<V>,
        own: [Entity; 2],
    ) -> Option<Vec<BodyHit<V, Entity>>> {
        let direction =
            Unit::new(pose.transform_vector(*self.direction)).filter(|_| self.enabled)?;
        let start = pose.shifted(pose.transform_vector(self.origin));
        let filter = self.filter.clone().with_excluded_entities(own);
        let Self { max_distance, max_hits, .. } = *self;
        let mut hits = match collider {
            None if max_hits == 1 => Vec::from_iter(world.cast_ray(
                start.translation(),
                direction,
                max_distance,
                &filter,
            )),
            None => world.ray_hits(start.translation(), direction, max_distance, &filter),
            Some(collider) => {
                let start = collider.pose(start);
                let shape = collider.shape().ok()?.at(&start);
                if max_hits == 1 {
                    Vec::from_iter(world.cast_shape(shape, direction, max_distance, &filter))
                } else {
                    world.shape_hits(shape, direction, max_distance, &filter)
                }
            }
        };
        hits.truncate(max_hits);
        Some(hits)
    }
}

impl<V: Dimension> ShapeCaster<V> {
    /// An endless cast that keeps its first hit. For other settings, see [`RayCaster::with_shape`].
    pub fn new(collider: impl Into<Collider<V>>, origin: V, direction: impl Into<Unit<V>>) -> Self {
        RayCaster::new(origin, direction).with_shape(collider)
    }
}

/// The casting for each dimension that has had a caster. An app with none pays nothing, not even
/// the time to compile it.
#[derive(Resource, Default)]
struct Casts(TypeIdMap<fn(&mut World) -> Result>);

fn note_caster<V: Dimension>(mut world: DeferredWorld, _: HookContext) {
    // A world with no schedules is a scene being made, and must hold nothing of ours.
    if world.contains_resource::<Schedules>() {
        world.commands().queue(|world: &mut World| {
            let casts = &mut world.get_resource_or_init::<Casts>().0;
            casts.insert(TypeId::of::<V>(), |world| Ok(world.run_system_cached(cast_all::<V>)?));
        });
    }
}

pub fn update_casters(world: &mut World) -> Result {
    let Some(casts) = world.get_resource::<Casts>() else { return Ok(()) };
    let casts: SmallVec<[_; 4]> = casts.0.values().copied().collect();
    casts.into_iter().try_for_each(|cast| cast(world))
}

fn cast_all<V: Dimension>(
    world: WorldRef<V>,
    parents: Query<&ChildOf>,
    owners: Query<(), With<CollisionOwner>>,
    mut rays: Query<(Entity, &V::Global, &RayCaster<V>, &mut RayHits<V>)>,
    mut shapes: Query<(Entity, &V::Global, &ShapeCaster<V>, &mut ShapeHits<V>)>,
) {
    let world = &*world;
    let own = |entity: Entity| {
        let mut lineage = std::iter::once(entity).chain(parents.iter_ancestors(entity));
        [entity, lineage.find(|&it| owners.contains(it)).unwrap_or(entity)]
    };
    for (entity, global, ray, mut hits) in &mut rays {
        hits.set_if_neq(RayHits(
            ray.cast(world, None, V::pose(global), own(entity)).unwrap_or_default(),
        ));
    }
    for (entity, global, ShapeCaster { collider, ray }, mut hits) in &mut shapes {
        let found = ray.cast(world, Some(collider), V::pose(global), own(entity));
        hits.set_if_neq(ShapeHits(found.unwrap_or_default()));
    }
}
