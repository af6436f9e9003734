//! The dimensions in use, and the changes that leave no change tick behind.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::diagnostics::Counts;
use super::events::Outbox;
use super::space::Space;
use super::{Dimension, sync};

#[derive(Resource, Default)]
pub(super) struct Registry {
    pub dimensions: Vec<Stages>,
    /// Entities that lost a component, or were disabled or enabled, since the last sync. Unlike
    /// `RemovedComponents`, this keeps however many frames pass between syncs.
    pub changed: Vec<Entity>,
    /// The plugin is there to empty that list.
    pub is_watching: bool,
}

/// One dimension's work, with its type erased.
#[derive(Clone, Copy)]
pub(super) struct Stages {
    pub sync: fn(&mut World) -> Result,
    pub refresh: fn(&mut World),
    pub step: fn(&mut World, &mut Outbox, &mut Counts),
}

pub(super) fn register<V: Dimension>(world: &mut World) {
    if world.contains_resource::<Space<V>>() {
        return;
    }
    world.init_resource::<Space<V>>();
    world.get_resource_or_init::<Registry>().dimensions.push(Stages {
        sync: |world| world.run_system_cached::<Result, _, _>(sync::sync::<V>)?,
        refresh: |world| world.resource_mut::<Space<V>>().refresh(),
        step: |world, outbox, counts| world.resource_mut::<Space<V>>().step(outbox, counts),
    });
}

/// A plugin cannot name every `VecN`, so each registers itself with its first collider.
pub(super) fn register_on_first_use<V: Dimension>(mut world: DeferredWorld, _: HookContext) {
    if !world.contains_resource::<Space<V>>() {
        world.commands().queue(register::<V>);
    }
}

pub(super) fn note_change(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut registry) = world.get_resource_mut::<Registry>()
        && registry.is_watching
    {
        registry.changed.push(context.entity);
    }
}
