//! Puts the stages in order.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use super::components::*;
use super::report::{CollidingEntities, CollisionEnd, CollisionStart, InvalidCollider};
use super::stages::{
    OverlapSystems, begin_fixed_step, end_fixed_step, propagate_transforms, step, update_queries,
};
use super::sync::changes::Changes;
use super::sync::fixed_step::FixedStep;
use super::sync::hooks::{reflect_swept, watch_disabling_components};
use crate::world::CollisionLayers;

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

impl Plugin for OverlapPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<CollisionStart>()
            .add_message::<CollisionEnd>()
            .add_message::<InvalidCollider>()
            .register_type::<(Collider2d, Collider3d, Collider4d, HyperPosition<Vec4>)>()
            .register_type::<(CollisionLayers, OneWay, SurfaceVelocity)>()
            .register_type::<(Swept, Sensor, ColliderDisabled, CollisionOwner, CollidingEntities)>()
            .register_type::<(CollisionStart, CollisionEnd)>()
            .register_type_data::<CollisionLayers, ReflectComponent>()
            .init_resource::<Changes>()
            .init_resource::<FixedStep>();
        let registry = app.world().resource::<AppTypeRegistry>();
        if let Some(swept) = registry.write().get_mut(std::any::TypeId::of::<Swept>()) {
            swept.insert(reflect_swept());
        }
        watch_disabling_components(app.world_mut());
        super::characters::add_characters(app, self.schedule);
        #[cfg(feature = "mesh")]
        super::scenes::add_constructors(app);

        // Observers need the whole world, so these systems are exclusive, and Bevy would call them
        // ambiguous with every other. They read poses after propagation and write only their own.
        for schedule in [PostStartup.intern(), PostUpdate.intern()] {
            app.configure_sets(schedule, OverlapSystems.after(TransformSystems::Propagate));
            let forget_spawns = |mut changes: ResMut<Changes>| changes.spawned_late = false;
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
        app.add_systems(FixedFirst, begin_fixed_step.before(OverlapSystems).ambiguous_with_all());
        app.add_systems(FixedLast, end_fixed_step.after(OverlapSystems).ambiguous_with_all());
        let watch_and_step = |world: &mut World, outbox: Local<_>| {
            watch_disabling_components(world);
            step(world, outbox)
        };
        app.add_systems(self.schedule, watch_and_step.in_set(OverlapSystems).ambiguous_with_all());
        if self.schedule != PostUpdate.intern() {
            let propagate = propagate_transforms.before(watch_and_step).in_set(OverlapSystems);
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
