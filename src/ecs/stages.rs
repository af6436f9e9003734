//! The plugin's work, stage by stage, for each dimension that is in use.

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::transform::systems::{
    mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms,
};

use super::components::Dimension;
use super::query::update_casters;
use super::report::{Counts, Outbox, PairFilters, refill_colliding_entities};
use super::sync::changes::Changes;
use super::sync::copy;
use super::sync::fixed_step::FixedStep;
use super::sync::space::Space;
use crate::world::{CollisionWorld, Pair};

/// The plugin's work. Systems after this set see the step's events and pairs.
///
/// A run condition pauses it. Removals are remembered meanwhile, so no end is lost.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverlapSystems;

/// A dimension costs nothing until its first collider, and no plugin could name every `VecN`.
#[derive(Resource, Default)]
struct Dimensions(Vec<Stages>);

/// One dimension's work, with its type erased.
#[derive(Clone, Copy)]
struct Stages {
    sync: fn(&mut World) -> Result,
    step: fn(&mut World, &mut Outbox, &mut Counts),
    refresh: fn(&mut World),
    rewind: fn(&mut World),
    list_pairs: fn(&World, &mut Vec<Pair<Entity>>),
}

pub(super) fn register_dimension<V: Dimension>(world: &mut World) {
    world.init_resource::<Space<V>>();
    world.get_resource_or_init::<Dimensions>().0.push(Stages {
        sync: |world| Ok(world.run_system_cached(copy::sync::<V>)?),
        step: step_dimension::<V>,
        refresh: |world| world.resource_mut::<Space<V>>().world.refresh(),
        rewind: |world| world.resource_mut::<Space<V>>().rewind(),
        list_pairs: |world, pairs| pairs.extend(world.resource::<Space<V>>().world.pairs()),
    });
}

fn dimensions(world: &World) -> smallvec::SmallVec<[Stages; 4]> {
    world.get_resource::<Dimensions>().map(|it| it.0.as_slice().into()).unwrap_or_default()
}

/// A system that shows [`SpatialQuery`](super::SpatialQuery) what was spawned, moved or removed
/// earlier in this frame. It propagates transforms, and sends no events.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_overlap::prelude::*;
/// # fn spawn_walls() {}
/// # fn aim(_: SpatialQuery3d) {}
/// App::new().add_systems(Update, (spawn_walls, sync_colliders, aim).chain());
/// ```
pub fn sync_colliders(world: &mut World) -> Result {
    propagate_transforms(world)?;
    update_queries(world)
}

pub(super) fn propagate_transforms(world: &mut World) -> Result {
    let mut changes =
        world.get_resource_mut::<Changes>().ok_or("OverlapPlugin has not been added")?;
    changes.spawned_late = false;
    world.run_system_cached(mark_dirty_trees)?;
    world.run_system_cached(propagate_parent_transforms)?;
    Ok(world.run_system_cached(sync_simple_transforms)?)
}

pub(super) fn update_queries(world: &mut World) -> Result {
    copy_changes(world)?;
    refresh(world)
}

pub(super) fn step(world: &mut World, mut outbox: Local<Outbox>) -> Result {
    let started = Instant::now();
    let mut fixed = world.resource_mut::<FixedStep>();
    fixed.is_in_use |= fixed.is_running;
    fixed.has_synced = true;

    copy_changes(world)?;
    let mut counts = Counts::default();
    for stages in dimensions(world) {
        (stages.step)(world, &mut outbox, &mut counts);
    }
    refresh(world)?;
    counts.record(world, started.elapsed());

    refill_colliding_entities(world, &outbox, |world| {
        let mut pairs = Vec::new();
        dimensions(world).iter().for_each(|stages| (stages.list_pairs)(world, &mut pairs));
        pairs
    });
    outbox.send(world);
    Ok(())
}

pub(super) fn begin_fixed_step(world: &mut World) {
    let mut fixed = world.resource_mut::<FixedStep>();
    fixed.is_running = true;
    fixed.has_synced = false;
    for stages in dimensions(world) {
        (stages.rewind)(world);
    }
}

/// Leaves the next fixed step's queries this one's world, even if no frame comes between the two.
pub(super) fn end_fixed_step(world: &mut World) -> Result {
    let FixedStep { is_in_use, has_synced, .. } = *world.resource();
    let synced = if is_in_use && !has_synced { sync_colliders(world) } else { Ok(()) };
    world.resource_mut::<FixedStep>().is_running = false;
    synced
}

fn copy_changes(world: &mut World) -> Result {
    // A dimension may be waiting to register.
    world.flush();
    if world.resource::<Changes>().spawned_late {
        propagate_transforms(world)?;
    }
    Changes::spread_to_descendants(world);
    dimensions(world).iter().try_for_each(|stages| (stages.sync)(world))?;
    world.resource_mut::<Changes>().clear();
    Ok(())
}

fn refresh(world: &mut World) -> Result {
    for stages in dimensions(world) {
        (stages.refresh)(world);
    }
    update_casters(world)
}

fn step_dimension<V: Dimension>(world: &mut World, outbox: &mut Outbox, counts: &mut Counts) {
    let mut step = |bodies: &mut CollisionWorld<V, Entity>,
                    keep: Option<&mut dyn FnMut(_, _) -> bool>| {
        let step = match keep {
            Some(keep) => bodies.step_with(keep),
            None => bodies.step(),
        };
        outbox.ended.extend(step.ended());
        outbox.started.extend(step.started());
        counts.tested += step.tested;
        counts.colliders += bodies.len();
        counts.overlapping += bodies.pair_count();
    };
    if !world.contains_resource::<PairFilters>() {
        return step(&mut world.resource_mut::<Space<V>>().world, None);
    }
    world.resource_scope(|world, mut space: Mut<Space<V>>| {
        world.resource_scope(|world, mut filters: Mut<PairFilters>| {
            step(&mut space.world, Some(&mut |a, b| filters.keep(world, a, b)));
        });
    });
}
