//! Steps every character through this frame's world, and writes where each gets to.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use super::messages::{CharacterCrushed, CharacterHit, CharacterLanded, CharacterLeftGround};
use crate::ecs::components::{Collider, Dimension, SurfaceVelocity};
use crate::ecs::stages::{OverlapSystems, sync_colliders};
use crate::ecs::sync::space::Space;
use crate::geometry::{Pose, Vector};
use crate::motion::{Character, CharacterStep};
use crate::threads;

/// Each thread takes this many characters at a time. Fewer are not worth waking one for.
const BATCH: usize = 32;

/// Moves the characters. It runs in the plugin's schedule, before transforms propagate, so steer
/// them and move their platforms before it. A run condition pauses it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CharacterSystems;

pub fn add_characters(app: &mut App, schedule: InternedScheduleLabel) {
    app.add_message::<CharacterLanded>()
        .add_message::<CharacterLeftGround>()
        .add_message::<CharacterHit>()
        .add_message::<CharacterCrushed>()
        .configure_sets(schedule, CharacterSystems.before(OverlapSystems));
    if schedule == PostUpdate.intern() {
        app.configure_sets(schedule, CharacterSystems.before(TransformSystems::Propagate));
    }
    let is_in_use = |any: Query<
        (),
        Or<(With<Character<Vec2, Entity>>, With<Character<Vec3, Entity>>)>,
    >| !any.is_empty();
    app.add_systems(
        schedule,
        move_characters.run_if(is_in_use).in_set(CharacterSystems).ambiguous_with_all(),
    );
}

fn move_characters(world: &mut World) -> Result {
    sync_colliders(world)?;
    if world.contains_resource::<Space<Vec2>>() {
        world.run_system_cached(step_all::<Vec2>)?;
    }
    if world.contains_resource::<Space<Vec3>>() {
        world.run_system_cached(step_all::<Vec3>)?;
    }
    Ok(())
}

fn step_all<V: Dimension>(
    time: Res<Time>,
    mut space: ResMut<Space<V>>,
    conveyors: Query<(Entity, &SurfaceVelocity)>,
    mut characters: Query<(
        Entity,
        &mut Character<V, Entity>,
        &mut Transform,
        &mut Collider<V>,
        Option<&ChildOf>,
    )>,
    globals: Query<&GlobalTransform>,
    mut commands: Commands,
) {
    space
        .world
        .set_surface_velocities(conveyors.iter().map(|(entity, it)| (entity, it.0.resize())));
    let world = &space.world;
    let mut rows: Vec<_> =
        characters.iter_mut().map(|row| (row, None::<CharacterStep<V, Entity>>)).collect();
    let pool = threads::compute_pool();
    let workers = &mut vec![(); pool.thread_num() + 1];
    threads::share(pool, workers, rows.chunks_mut(BATCH), |(), batch| {
        for ((entity, character, ..), step) in batch {
            *step = character.step(world, *entity, time.delta_secs());
        }
    });

    for ((entity, character, mut transform, mut collider, parent), step) in rows {
        let (Some(step), Some(body)) = (step, world.get(entity)) else { continue };
        let parent = parent.and_then(|it| globals.get(it.parent()).ok());
        let motion: Vec3 = (step.position - body.pose.translation()).resize();
        if motion != Vec3::ZERO {
            transform.translation = match parent {
                Some(parent) => {
                    transform.translation + parent.affine().inverse().transform_vector3(motion)
                }
                None => Vec3::from_array(std::array::from_fn(|i| {
                    if i < V::DIM { step.position[i] } else { transform.translation[i] }
                })),
            };
        }
        if let Some(poses) = step.ground_motion.filter(|_| V::DIM == 3) {
            let up = -character.gravity.resize::<Vec3>().normalize_or_zero();
            let axis = parent.map_or(up, |parent| parent.rotation().inverse() * up);
            let angle = turn_about(up, poses);
            if angle != 0.0 {
                transform.rotation =
                    (Quat::from_axis_angle(axis, angle) * transform.rotation).normalize();
            }
        }
        if let Some(shape) = step.new_shape.clone() {
            collider.replace_shape(shape);
        }
        report(entity, &character, &step, &mut commands);
    }
}

/// How far something turned about `up` between two poses.
fn turn_about<V: Vector>(up: Vec3, [old, new]: [Pose<V>; 2]) -> f32 {
    let Some(up) = up.try_normalize().filter(|_| old.axes().as_ref() != new.axes().as_ref()) else {
        return 0.0;
    };
    let before = up.any_orthonormal_vector();
    let after: Vec3 =
        new.transform_vector(old.inverse_axes().transform_vector(before.resize())).resize();
    before.cross(after).dot(up).atan2(before.dot(after))
}

fn report<V: Vector>(
    entity: Entity,
    character: &Character<V, Entity>,
    step: &CharacterStep<V, Entity>,
    commands: &mut Commands,
) {
    fn send<E: Message + Copy + for<'a> Event<Trigger<'a>: Default>>(
        commands: &mut Commands,
        event: E,
    ) {
        commands.write_message(event);
        commands.trigger(event);
    }
    if step.left_ground {
        send(commands, CharacterLeftGround { entity });
    }
    for touch in step.hits.into_iter().flatten() {
        let [point, normal] = [touch.point, touch.normal].map(Vector::resize);
        send(
            commands,
            CharacterHit { entity, other: touch.entity, part: touch.part, point, normal },
        );
    }
    if let (Some(speed), Some(ground)) = (step.landing_speed, character.ground()) {
        send(commands, CharacterLanded { entity, ground: ground.entity, speed });
    }
    if step.was_crushed {
        send(commands, CharacterCrushed { entity });
    }
}
