//! Makes the components known to Bevy, with the hooks and observers that record their changes.

use bevy::ecs::component::{
    ComponentCloneBehavior, ComponentId, Mutable, RequiredComponentsRegistrator, StorageType,
};
use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::ecs::lifecycle::{ComponentHook, HookContext};
use bevy::ecs::reflect::ReflectComponentFns;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::changes::{Change, Changes, Launch};
use super::copy::OwnersInUse;
use crate::ecs::components::{
    Collider, ColliderDisabled, CollisionOwner, Dimension, OneWay, Sensor, Swept,
};
use crate::ecs::stages::register_dimension;
use crate::motion::Character;
use crate::world::CollisionLayers;

impl<V: Dimension> Component for Collider<V> {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn on_add() -> Option<ComponentHook> {
        Some(note_spawn::<V>)
    }

    fn on_remove() -> Option<ComponentHook> {
        Some(note_change)
    }

    fn register_required_components(_: ComponentId, required: &mut RequiredComponentsRegistrator) {
        required.register_required(V::Local::default);
    }

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

impl<V: Dimension> Component for Character<V, Entity> {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn on_add() -> Option<ComponentHook> {
        Some(note_owner)
    }

    fn on_remove() -> Option<ComponentHook> {
        Some(note_owner)
    }

    fn register_required_components(_: ComponentId, required: &mut RequiredComponentsRegistrator) {
        required.register_required(|| CollisionOwner);
    }

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::clone::<Self>()
    }
}

macro_rules! components {
    ($($component:ty { $($event:ident: $hook:ident),* })*) => {$(
        impl Component for $component {
            const STORAGE_TYPE: StorageType = StorageType::Table;
            type Mutability = Mutable;

            $(fn $event() -> Option<ComponentHook> {
                Some($hook)
            })*

            fn clone_behavior() -> ComponentCloneBehavior {
                ComponentCloneBehavior::clone::<Self>()
            }
        }
    )*};
}

components! {
    CollisionLayers { on_remove: note_change }
    Swept { on_insert: note_launch, on_remove: note_change }
    Sensor { on_add: note_change, on_remove: note_change }
    OneWay { on_add: note_change, on_remove: note_change }
    ColliderDisabled { on_add: note_disabled, on_remove: note_enabled }
    CollisionOwner { on_add: note_owner, on_remove: note_owner }
}

/// With no plugin there is no list, and nothing is noted.
fn note(world: &mut DeferredWorld, entity: Entity, edit: impl FnOnce(&mut Change)) {
    if let Some(mut changes) = world.get_resource_mut::<Changes>() {
        edit(changes.note(entity));
    }
}

/// Runs `set_up` once, when a feature is first used, so that no other app pays for it. A world with
/// no schedules is a scene being made, and must hold nothing of ours.
fn on_first_use<R: Resource>(world: &mut DeferredWorld, set_up: fn(&mut World)) {
    if !world.contains_resource::<R>() && world.contains_resource::<Schedules>() {
        world.commands().queue(move |world: &mut World| {
            if !world.contains_resource::<R>() {
                set_up(world);
            }
        });
    }
}

fn note_spawn<V: Dimension>(mut world: DeferredWorld, _: HookContext) {
    if let Some(mut changes) = world.get_resource_mut::<Changes>() {
        changes.spawned_late = true;
    }
    on_first_use::<super::space::Space<V>>(&mut world, register_dimension::<V>);
}

fn note_change(mut world: DeferredWorld, context: HookContext) {
    note(&mut world, context.entity, |_| {});
}

fn note_disabled(mut world: DeferredWorld, context: HookContext) {
    note(&mut world, context.entity, |change| change.was_disabled = true);
}

fn note_enabled(mut world: DeferredWorld, context: HookContext) {
    launch(&mut world, context.entity);
}

/// Before propagation, only a root's `Transform` says where in the world it is.
fn launch_site(world: &World, entity: Entity) -> Launch {
    match (world.get::<Transform>(entity), world.get::<ChildOf>(entity)) {
        (Some(&transform), None) => Launch::From(transform),
        _ => Launch::AtNextSync,
    }
}

/// A bullet may be spawned and moved before any sync sees it, so its start is noted at once.
fn launch(world: &mut DeferredWorld, entity: Entity) {
    let site = launch_site(world, entity);
    note(world, entity, |change| change.launch = Some(site));
}

#[derive(Resource)]
struct SweptInUse;

fn note_launch(mut world: DeferredWorld, context: HookContext) {
    launch(&mut world, context.entity);
    on_first_use::<SweptInUse>(&mut world, |world| {
        world.insert_resource(SweptInUse);
        // A `Transform` that is inserted just after `Swept` is where the path begins.
        world.add_observer(|on: On<Insert, Transform>, mut world: DeferredWorld| {
            let site = launch_site(&world, on.entity);
            if let Some(mut changes) = world.get_resource_mut::<Changes>()
                && let Some(Change { launch: Some(launch), .. }) = changes.get_mut(on.entity)
            {
                *launch = site;
            }
        });
    });
}

/// How a scene inserts `Swept`. It sets the `Transform` in place, before or after, and that is no
/// motion. So a loaded body's path begins at the next sync.
pub fn reflect_swept() -> ReflectComponent {
    ReflectComponent::new(ReflectComponentFns {
        apply_or_insert_mapped: |entity, _, _, _, _| {
            let id = entity.insert(Swept).id();
            entity.world_scope(|world| {
                note(&mut world.into(), id, |change| change.launch = Some(Launch::AtNextSync));
            });
        },
        ..ReflectComponentFns::new::<Swept>()
    })
}

fn note_owner(mut world: DeferredWorld, context: HookContext) {
    note(&mut world, context.entity, |change| change.was_reparented = true);
    on_first_use::<OwnersInUse>(&mut world, |world| {
        world.insert_resource(OwnersInUse);
        world.add_observer(|on: On<Insert, ChildOf>, mut world: DeferredWorld| {
            note(&mut world, on.entity, |change| change.was_reparented = true);
        });
        world.add_observer(|on: On<Remove, ChildOf>, mut world: DeferredWorld| {
            note(&mut world, on.entity, |change| change.was_reparented = true);
        });
    });
}

/// Observes `Disabled`, and any component of the app's own that hides entities as it does.
pub fn watch_disabling_components(world: &mut World) {
    #[derive(Resource, Default)]
    struct Watched(usize);

    let watched = world.get_resource_or_init::<Watched>().0;
    let filters = world.resource::<DefaultQueryFilters>();
    let new: Vec<ComponentId> = filters.disabling_ids().skip(watched).collect();
    world.resource_mut::<Watched>().0 += new.len();
    for component in new {
        let disabled = |on: On<Add>, mut world: DeferredWorld| {
            note(&mut world, on.entity, |change| change.was_disabled = true);
        };
        let enabled = |on: On<Remove>, mut world: DeferredWorld| {
            launch(&mut world, on.entity);
            // Bevy does not propagate a move that was made while the entity was disabled.
            if let Some(mut transform) = world.get_mut::<Transform>(on.entity) {
                transform.set_changed();
            }
        };
        world.spawn(Observer::new(disabled).with_component(component));
        world.spawn(Observer::new(enabled).with_component(component));
    }
}
