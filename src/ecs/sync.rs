//! Copies what changed in the ECS into a dimension's space.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;
use smallvec::SmallVec;

use super::moves::{Move, Moves};
use super::registry::Registry;
use super::space::Space;
use super::{Collider, CollisionLayers, Dimension, InvalidCollider, Swept};

type Columns<V> = (
    Entity,
    Ref<'static, <V as Dimension>::Global>,
    Ref<'static, Collider<V>>,
    Option<Ref<'static, CollisionLayers>>,
    Has<Swept>,
);

/// Ticks are compared this many at a time, which vectorises, so still colliders cost almost nothing.
const BLOCK: usize = 64;

pub(super) fn sync<V: Dimension>(
    colliders: Query<Columns<V>>,
    registry: Res<Registry>,
    ticks: SystemChangeTick,
    space: ResMut<Space<V>>,
    mut moves: Local<Moves>,
    mut invalid: MessageWriter<InvalidCollider>,
) -> Result {
    let space = space.into_inner();
    space.land();
    for &entity in &registry.changed {
        match colliders.get(entity) {
            Ok((_, global, collider, layers, swept)) => space.edit(entity, |body| {
                body.describe(&collider, layers.as_deref(), swept);
                body.teleport(V::pose(&global));
            }),
            Err(_) => space.remove(entity),
        }
    }

    let is_new = |tick: &Tick| tick.is_newer_than(ticks.last_run(), ticks.this_run());
    let mut tables = SmallVec::<[_; 32]>::new();
    for ((entities, globals, shapes, layers, swept), table) in colliders.contiguous_iter()?.zip(0..)
    {
        let (moved, reshaped) = (globals.changed_ticks_slice(), shapes.changed_ticks_slice());
        let relayered = layers.as_ref().map_or(reshaped, |layers| layers.changed_ticks_slice());
        for start in (0..entities.len()).step_by(BLOCK) {
            let rows = start..entities.len().min(start + BLOCK);
            let any_new = |ticks: &[Tick]| {
                ticks[rows.clone()].iter().fold(false, |any, tick| any | is_new(tick))
            };
            if any_new(moved) {
                for ((tick, &entity), row) in
                    moved[rows.clone()].iter().zip(&entities[rows.clone()]).zip(start as u32..)
                {
                    if is_new(tick)
                        && let Some(slot) = space.slot_of_living(entity)
                    {
                        moves.push(Move { slot, table, row });
                    }
                }
            }
            if any_new(reshaped) | any_new(relayered) {
                for row in rows.filter(|&row| is_new(&reshaped[row]) | is_new(&relayered[row])) {
                    space.edit(entities[row], |body| {
                        // Only a body that was there before has come from somewhere.
                        let (pose, was_there) = (V::pose(&globals[row]), body.is_valid());
                        body.describe(
                            &shapes[row],
                            layers.as_ref().map(|layers| &layers[row]),
                            swept,
                        );
                        if was_there { _ = body.move_to(pose) } else { body.teleport(pose) }
                    });
                }
            }
        }
        tables.push(globals.into_inner());
    }
    space.apply(&mut moves, &tables);

    for entity in space.newly_invalid.drain(..) {
        let shape_error = colliders
            .get(entity)
            .ok()
            .and_then(|(_, _, collider, ..)| collider.shape().err().cloned());
        let report = InvalidCollider { entity, shape_error };
        warn!("{report}");
        invalid.write(report);
    }
    Ok(())
}
