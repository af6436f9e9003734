//! An entity's present overlaps, as a component.

use bevy::ecs::entity::{EntityHashSet, EntityIndexMap};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;

use super::outbox::{Outbox, Side};
use crate::world::Pair;

/// The colliders that overlapped this entity at the last step. Add it to a collider, or to a
/// [`CollisionOwner`](crate::CollisionOwner) for all that it owns.
///
/// It counts as changed only when a pair starts or ends.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
#[type_path = "bevy_overlap"]
pub struct CollidingEntities {
    /// How many pairs each is in. An owner may meet one collider with several of its own.
    #[reflect(ignore)]
    pair_counts: EntityIndexMap<u32>,
    /// It has been given the pairs that began before it was added.
    #[reflect(ignore)]
    is_filled: bool,
}

/// A clone is for another entity, and so starts empty.
impl Clone for CollidingEntities {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl CollidingEntities {
    /// Each of them once.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.pair_counts.keys().copied()
    }

    /// Whether `collider` is one of them.
    pub fn contains(&self, collider: Entity) -> bool {
        self.pair_counts.contains_key(&collider)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.pair_counts.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.pair_counts.is_empty()
    }

    fn start(&mut self, other: Entity) {
        *self.pair_counts.entry(other).or_default() += 1;
    }

    fn end(&mut self, other: Entity) {
        match self.pair_counts.get_mut(&other) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = self.pair_counts.swap_remove(&other),
        }
    }
}

/// Plays a step's changes onto each list. A new list is filled from `all_pairs` instead.
pub fn refill_colliding_entities(
    world: &mut World,
    outbox: &Outbox,
    all_pairs: impl FnOnce(&World) -> Vec<Pair<Entity>>,
) {
    let Some(mut lists) =
        world.try_query_filtered::<(Entity, &CollidingEntities), Allow<Disabled>>()
    else {
        return;
    };
    let is_new = |(entity, list): (Entity, &CollidingEntities)| (!list.is_filled).then_some(entity);
    let new: EntityHashSet = lists.iter(world).filter_map(is_new).collect();
    let earlier = if new.is_empty() { Vec::new() } else { all_pairs(world) };

    let mut play =
        |pairs: &[Pair<Entity>], onto_new: bool, change: fn(&mut CollidingEntities, Entity)| {
            for side in pairs.iter().flat_map(Side::both) {
                for listener in side.listeners().filter(|it| new.contains(it) == onto_new) {
                    if let Some(mut list) = world.get_mut::<CollidingEntities>(listener) {
                        change(&mut list, side.other);
                    }
                }
            }
        };
    play(&outbox.ended, false, CollidingEntities::end);
    play(&outbox.started, false, CollidingEntities::start);
    play(&earlier, true, CollidingEntities::start);
    for entity in new {
        if let Some(mut list) = world.get_mut::<CollidingEntities>(entity) {
            list.is_filled = true;
        }
    }
}
