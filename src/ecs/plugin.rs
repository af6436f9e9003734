//! Puts the stages in order.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::transform::systems::{
    mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms,
};

use super::diagnostics::Counts;
use super::events::Outbox;
use super::registry::{Registry, Stages, watch_disabling_components};
use super::*;

/// Finds overlapping colliders in every dimension, and sends their events.
///
/// It needs only `MinimalPlugins` and `TransformPlugin`. By default it runs in `PostUpdate`, after
/// transforms propagate, and so sees this frame's poses.
pub struct OverlapPlugin {
    schedule: InternedScheduleLabel,
}

impl OverlapPlugin {
    /// Runs in another schedule, such as `FixedPostUpdate`, propagating transforms there itself.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for OverlapPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// The plugin's work. Systems after this set see the step's events and pairs.
///
/// A run condition pauses it. Removals are remembered meanwhile, so no end is lost.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverlapSystems;

impl Plugin for OverlapPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<CollisionStart>()
            .add_message::<CollisionEnd>()
            .add_message::<InvalidCollider>()
            .register_type::<(Collider2d, Collider3d, Collider4d, HyperPosition<Vec4>)>()
            .register_type::<(CollisionLayers, Swept, CollisionStart, CollisionEnd)>();
        app.world_mut().get_resource_or_init::<Registry>().is_watching = true;

        // Observers need the whole world, so these systems are exclusive, and Bevy would call them
        // ambiguous with every other. They read poses after propagation and write only their own.
        for schedule in [PostStartup.intern(), PostUpdate.intern()] {
            app.configure_sets(schedule, OverlapSystems.after(TransformSystems::Propagate));
            let forget_spawns = |mut registry: ResMut<Registry>| registry.spawned_late = false;
            app.add_systems(
                schedule,
                forget_spawns.before(TransformSystems::Propagate).ambiguous_with_all(),
            );
            if schedule != self.schedule {
                app.add_systems(
                    schedule,
                    update_queries.in_set(OverlapSystems).ambiguous_with_all(),
                );
            }
        }
        app.add_systems(self.schedule, step.in_set(OverlapSystems).ambiguous_with_all());
        if self.schedule != PostUpdate.intern() {
            let propagate = propagate_transforms.before(step).in_set(OverlapSystems);
            app.add_systems(self.schedule, propagate.ambiguous_with_all());
        }
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<TransformPlugin>() {
            error!(
                "OverlapPlugin needs TransformPlugin: without it, no collider follows its Transform"
            );
        }
    }
}

/// A system that shows [`SpatialQuery`] what was spawned, moved or removed earlier in this frame.
/// It propagates transforms, and sends no events.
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

fn propagate_transforms(world: &mut World) -> Result {
    world.get_resource_mut::<Registry>().ok_or("OverlapPlugin has not been added")?.spawned_late =
        false;
    world.run_system_cached(mark_dirty_trees)?;
    world.run_system_cached(propagate_parent_transforms)?;
    Ok(world.run_system_cached(sync_simple_transforms)?)
}

fn update_queries(world: &mut World) -> Result {
    copy_changes(world)?;
    for_each_dimension(world, |world, stages| {
        (stages.refresh)(world);
        Ok(())
    })
}

fn step(world: &mut World, mut outbox: Local<Outbox>) -> Result {
    let (started, mut counts) = (Instant::now(), Counts::default());
    copy_changes(world)?;
    for_each_dimension(world, |world, stages| {
        (stages.step)(world, &mut outbox, &mut counts);
        Ok(())
    })?;
    counts.record(world, started.elapsed());
    outbox.send(world);
    Ok(())
}

fn copy_changes(world: &mut World) -> Result {
    // A dimension may be waiting to register.
    world.flush();
    if world.resource::<Registry>().spawned_late {
        propagate_transforms(world)?;
    }
    for_each_dimension(world, |world, stages| (stages.sync)(world))?;
    watch_disabling_components(world);
    let mut registry = world.resource_mut::<Registry>();
    registry.changed.clear();
    registry.launched.clear();
    Ok(())
}

fn for_each_dimension(
    world: &mut World,
    mut run: impl FnMut(&mut World, Stages) -> Result,
) -> Result {
    let count = world.resource::<Registry>().dimensions.len();
    (0..count).try_for_each(|index| run(world, world.resource::<Registry>().dimensions[index]))
}
