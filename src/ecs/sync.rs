//! Copies what changed in the ECS into a dimension's space.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;

use super::registry::Registry;
use super::space::Space;
use super::{Collider, CollisionLayers, Dimension, InvalidCollider, Swept};
use crate::geometry::Pose;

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
    invalid: MessageWriter<InvalidCollider>,
) -> Result {
    let mut copier = Copier { space: space.into_inner(), invalid };
    copier.space.land();
    for &entity in &registry.changed {
        match colliders.get(entity) {
            Ok((_, global, collider, layers, swept)) => {
                let slot = copier.describe(entity, &collider, layers.as_deref(), swept);
                let body = copier.space.body_mut(slot);
                (body.pose, body.motion) = (collider.pose(V::pose(&global)), V::ZERO);
                copier.commit(slot, &collider);
            }
            Err(_) => copier.space.remove(entity),
        }
    }

    let is_new = |tick: &Tick| tick.is_newer_than(ticks.last_run(), ticks.this_run());
    for (entities, globals, shapes, layers, swept) in colliders.contiguous_iter()? {
        let (moved, reshaped) = (globals.changed_ticks_slice(), shapes.changed_ticks_slice());
        let relayered = layers.as_ref().map_or(reshaped, |layers| layers.changed_ticks_slice());
        for start in (0..entities.len()).step_by(BLOCK) {
            let rows = start..entities.len().min(start + BLOCK);
            let any_new = |ticks: &[Tick]| {
                ticks[rows.clone()].iter().fold(false, |any, tick| any | is_new(tick))
            };
            let any_described = any_new(reshaped) | any_new(relayered);
            if !(any_described | any_new(moved)) {
                continue;
            }
            for row in rows {
                let (entity, collider) = (entities[row], &shapes[row]);
                if any_described && (is_new(&reshaped[row]) | is_new(&relayered[row])) {
                    let was_valid = copier
                        .space
                        .slot(entity)
                        .is_some_and(|slot| copier.space.body(slot).is_valid());
                    let slot = copier.describe(
                        entity,
                        collider,
                        layers.as_ref().map(|layers| &layers[row]),
                        swept,
                    );
                    copier.place(slot, V::pose(&globals[row]), was_valid);
                    copier.commit(slot, collider);
                } else if is_new(&moved[row])
                    && let Some(slot) = copier.space.slot_of_living(entity)
                    && copier.place(slot, V::pose(&globals[row]), true)
                {
                    copier.commit(slot, collider);
                }
            }
        }
    }
    Ok(())
}

struct Copier<'a, 'w, V: Dimension> {
    space: &'a mut Space<V>,
    invalid: MessageWriter<'w, InvalidCollider>,
}

impl<V: Dimension> Copier<'_, '_, V> {
    /// Copies all but the pose, and returns the body's slot.
    fn describe(
        &mut self,
        entity: Entity,
        collider: &Collider<V>,
        layers: Option<&CollisionLayers>,
        swept: bool,
    ) -> u32 {
        let slot = self.space.slot(entity).unwrap_or_else(|| self.space.insert(entity));
        let body = self.space.body_mut(slot);
        body.inert = collider.shape().map(|shape| body.shape = shape.clone()).is_err();
        (body.layers, body.swept, body.upright) =
            (layers.copied().unwrap_or_default(), swept, collider.is_upright());
        slot
    }

    /// Copies the pose, and says whether it differs. Only a body that was there `before` has a path.
    #[inline(always)]
    fn place(&mut self, slot: u32, pose: Pose<V>, before: bool) -> bool {
        let body = self.space.body_mut(slot);
        let pose = if body.upright { pose.upright() } else { pose };
        let old = std::mem::replace(&mut body.pose, pose);
        if body.swept && before && old.is_valid() && pose.is_valid() {
            self.space.fly(slot, pose.translation() - old.translation());
        }
        old != pose
    }

    #[inline(always)]
    fn commit(&mut self, slot: u32, collider: &Collider<V>) {
        self.space.commit(slot);
        if !self.space.body(slot).is_valid() {
            self.report(slot, collider);
        }
    }

    #[cold]
    fn report(&mut self, slot: u32, collider: &Collider<V>) {
        let body = self.space.body_mut(slot);
        if !std::mem::replace(&mut body.reported, true) {
            let report = InvalidCollider {
                entity: body.entity,
                shape_error: collider.shape().err().cloned(),
            };
            warn!("{report}");
            self.invalid.write(report);
        }
    }
}
