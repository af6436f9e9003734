//! The dimensions in use, and the changes that leave no change tick behind.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::diagnostics::Counts;
use super::events::Outbox;
use super::space::Space;
use super::{Dimension, Swept, sync};

#[derive(Resource, Default)]
pub(super) struct Registry {
    pub dimensions: Vec<Stages>,
    /// Entities that lost a component, or were disabled or enabled, since the last sync. Unlike
    /// `RemovedComponents`, this keeps however many frames pass between syncs.
    pub changed: Vec<Entity>,
    /// Entities given `Swept` or enabled since the last sync, with where they were then.
    pub launched: EntityHashMap<Option<Vec3>>,
    /// A collider was added since this frame's propagation began, so it may have no pose yet.
    pub spawned_late: bool,
    /// The plugin is there to empty those lists.
    pub is_watching: bool,
    watches_transforms: bool,
    disabling_components_watched: usize,
}

/// One dimension's work, with its type erased.
#[derive(Clone, Copy)]
pub(super) struct Stages {
    pub sync: fn(&mut World) -> Result,
    pub refresh: fn(&mut World),
    pub step: fn(&mut World, &mut Outbox, &mut Counts),
}

fn register<V: Dimension>(world: &mut World) {
    if world.contains_resource::<Space<V>>() {
        return;
    }
    world.init_resource::<Space<V>>();
    world.get_resource_or_init::<Registry>().dimensions.push(Stages {
        sync: |world| Ok(world.run_system_cached(sync::sync::<V>)?),
        refresh: |world| world.resource_mut::<Space<V>>().refresh(),
        step: |world, outbox, counts| world.resource_mut::<Space<V>>().step(outbox, counts),
    });
}

pub(super) fn note_spawn<V: Dimension>(mut world: DeferredWorld, _: HookContext) {
    if let Some(mut registry) = world.get_resource_mut::<Registry>() {
        registry.spawned_late = true;
    }
    // A dimension costs nothing until its first collider, and no plugin could name every `VecN`.
    // A world with no schedules is a scene being made, and must hold nothing of ours.
    if !world.contains_resource::<Space<V>>() && world.contains_resource::<Schedules>() {
        world.commands().queue(register::<V>);
    }
}

pub(super) fn note_change(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut registry) = world.get_resource_mut::<Registry>().filter(|it| it.is_watching) {
        registry.changed.push(context.entity);
    }
}

/// Before propagation, only a root's `Transform` says where in the world it is.
fn known_position(world: &World, entity: Entity) -> Option<Vec3> {
    let transform =
        world.get::<Transform>(entity).filter(|_| world.get::<ChildOf>(entity).is_none());
    transform.map(|transform| transform.translation)
}

/// A bullet may be spawned and moved before any sync sees it, so its start is noted at once.
pub(super) fn note_launch(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let start = known_position(&world, entity);
    let Some(mut registry) = world.get_resource_mut::<Registry>().filter(|it| it.is_watching)
    else {
        return;
    };
    registry.changed.push(entity);
    registry.launched.insert(entity, start);
    // Only an app that sweeps pays for this observer.
    if !std::mem::replace(&mut registry.watches_transforms, true) {
        world.commands().add_observer(|on: On<Insert, Transform>, mut world: DeferredWorld| {
            let start = known_position(&world, on.entity);
            world
                .resource_mut::<Registry>()
                .launched
                .entry(on.entity)
                .and_modify(|old| *old = start);
        });
    }
}

/// Observes `Disabled`, and any component of the app's own that hides entities as it does.
pub(super) fn watch_disabling_components(world: &mut World) {
    let watched = world.resource::<Registry>().disabling_components_watched;
    for component in
        world.resource::<DefaultQueryFilters>().disabling_ids().skip(watched).collect::<Vec<_>>()
    {
        let disabled =
            |on: On<Add>, mut registry: ResMut<Registry>| registry.changed.push(on.entity);
        let enabled = |on: On<Remove>, mut world: DeferredWorld| {
            let launch = world.get::<Swept>(on.entity).map(|_| known_position(&world, on.entity));
            let mut registry = world.resource_mut::<Registry>();
            registry.changed.push(on.entity);
            registry.launched.extend(launch.map(|start| (on.entity, start)));
            // Bevy does not propagate a move that was made while the entity was disabled.
            world
                .get_mut::<Transform>(on.entity)
                .iter_mut()
                .for_each(DetectChangesMut::set_changed);
        };
        world.spawn(Observer::new(disabled).with_component(component));
        world.spawn(Observer::new(enabled).with_component(component));
        world.resource_mut::<Registry>().disabling_components_watched += 1;
    }
}
