//! Copies what changed in the ECS into a dimension's space.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::ROQueryItem;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;
use smallvec::SmallVec;

use super::moves::Moves;
use super::registry::Registry;
use super::space::Space;
use super::{Collider, CollisionLayers, Dimension, InvalidCollider, Swept};
use crate::geometry::Vector;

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
    roots: Query<(), Without<ChildOf>>,
    (registry, ticks): (Res<Registry>, SystemChangeTick),
    space: ResMut<Space<V>>,
    mut moves: Local<Moves>,
    mut invalid: MessageWriter<InvalidCollider>,
) {
    let (step, space) = (space.next_step(), space.into_inner());
    let copy = |space: &mut Space<V>,
                (entity, global, collider, layers, swept): ROQueryItem<Columns<V>>| {
        space.edit(entity, |body| {
            body.update(&collider, layers.as_deref(), swept, V::pose(&global));
            if let Some(start) = registry.launched.get(&entity) {
                // It may have been given a parent since.
                body.launch_from(
                    start.filter(|_| V::DIM <= 3 && roots.contains(entity)).map(Vector::resize),
                    step,
                );
            }
        });
    };
    for &entity in &registry.changed {
        match colliders.get(entity) {
            Ok(row) => copy(space, row),
            Err(_) => space.remove(entity),
        }
    }

    if let Ok(columns) = colliders.contiguous_iter() {
        // As `Tick::is_newer_than`, less its clamping of ages, which would double the scan's time. A
        // tick that is wrongly taken for new costs only a needless copy.
        let age = |tick: Tick| ticks.this_run().get().wrapping_sub(tick.get());
        let since_last_run = age(ticks.last_run());
        let is_new = move |tick: &Tick| age(*tick) < since_last_run;
        let mut tables = SmallVec::<[_; 32]>::new();
        for ((entities, globals, shapes, layers, swept), table) in columns.zip(0..) {
            let (moved, reshaped) = (globals.changed_ticks_slice(), shapes.changed_ticks_slice());
            let relayered = layers.as_ref().map_or(reshaped, |layers| layers.changed_ticks_slice());
            for rows in (0..entities.len())
                .step_by(BLOCK)
                .map(|start| start..entities.len().min(start + BLOCK))
            {
                let any_new = |ticks: &[Tick]| {
                    ticks[rows.clone()].iter().fold(false, |any, tick| any | is_new(tick))
                };
                if any_new(moved) {
                    let block = moved[rows.clone()].iter().zip(&entities[rows.clone()]);
                    let slot_and_row = |((tick, &entity), row)| {
                        Some((space.slot_of_living(entity).filter(|_| is_new(tick))?, row))
                    };
                    moves.extend(table, block.zip(rows.start as u32..).filter_map(slot_and_row));
                }
                if any_new(reshaped) | any_new(relayered) {
                    for row in rows.filter(|&row| is_new(&reshaped[row]) | is_new(&relayered[row]))
                    {
                        let (layers, pose) =
                            (layers.as_ref().map(|layers| &layers[row]), V::pose(&globals[row]));
                        space.edit(entities[row], |body| {
                            body.update(&shapes[row], layers, swept, pose)
                        });
                    }
                }
            }
            tables.push(globals.into_inner());
        }
        space.apply(&mut moves, &tables);
    } else {
        // An app that disables entities with a sparse-set component has no whole tables to scan.
        let is_changed = |(_, global, collider, layers, _): &ROQueryItem<Columns<V>>| {
            global.is_changed()
                || collider.is_changed()
                || layers.as_ref().is_some_and(Ref::is_changed)
        };
        colliders.iter().filter(is_changed).for_each(|row| copy(space, row));
    }

    for entity in space.newly_invalid.drain(..) {
        let shape_error = colliders
            .get(entity)
            .ok()
            .and_then(|(_, _, collider, ..)| collider.shape().err().cloned());
        let report = InvalidCollider { entity, shape_error };
        warn!("{report}");
        invalid.write(report);
    }
}
