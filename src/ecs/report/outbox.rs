//! Sends a step's starts and ends, as messages and to observers.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::events::{CollisionEnd, CollisionStart};
use crate::ecs::sync::changes::Changes;
use crate::world::Pair;

/// The last step's ends and starts, in every dimension, waiting to be sent.
#[derive(Default)]
pub struct Outbox {
    pub ended: Vec<Pair<Entity>>,
    pub started: Vec<Pair<Entity>>,
    /// Starts that a collider's observers were spared, and whose ends they must be spared too.
    unheard: HashSet<[Entity; 2]>,
}

/// A pair as one of its members sees it.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub collider: Entity,
    pub owner: Entity,
    pub other: Entity,
    pub other_owner: Entity,
}

impl Side {
    #[inline]
    pub fn both(pair: &Pair<Entity>) -> [Self; 2] {
        [[0, 1], [1, 0]].map(|[own, other]| Self {
            collider: pair.keys[own],
            owner: pair.owners[own],
            other: pair.keys[other],
            other_owner: pair.owners[other],
        })
    }

    /// The collider and then its owner, if that is another entity.
    pub fn listeners(self) -> impl Iterator<Item = Entity> {
        std::iter::once(self.collider).chain((self.owner != self.collider).then_some(self.owner))
    }

    #[inline]
    fn start(self, entity: Entity) -> CollisionStart {
        let Self { collider, owner, other, other_owner } = self;
        CollisionStart { entity, other, collider, owner, other_owner }
    }

    #[inline]
    fn end(self, entity: Entity) -> CollisionEnd {
        let Self { collider, owner, other, other_owner } = self;
        CollisionEnd { entity, other, collider, owner, other_owner }
    }
}

impl Outbox {
    pub fn send(&mut self, world: &mut World) {
        send(world, &mut self.ended, Side::end, |_, side| {
            !self.unheard.remove(&[side.collider, side.other])
        });
        if !self.unheard.is_empty() && !is_observed::<CollisionEnd>(world) {
            self.unheard.clear();
        }
        // A bullet that its first hit returns to a pool hears of no second, as if despawned.
        send(world, &mut self.started, Side::start, |world, side| {
            let change = world.resource::<Changes>().get(side.collider);
            let was_disabled = change.is_some_and(|change| change.was_disabled);
            if was_disabled {
                self.unheard.insert([side.collider, side.other]);
            }
            !was_disabled
        });
    }
}

fn is_observed<E: Event>(world: &World) -> bool {
    world.event_key::<E>().is_some_and(|key| world.observers().try_get_observers(key).is_some())
}

fn send<E: Message + for<'a> Event<Trigger<'a>: Default>>(
    world: &mut World,
    pairs: &mut Vec<Pair<Entity>>,
    event: impl Fn(Side, Entity) -> E,
    mut should_hear: impl FnMut(&World, Side) -> bool,
) {
    world.write_message_batch(pairs.iter().map(|pair| event(Side::both(pair)[0], pair.keys[0])));
    if is_observed::<E>(world) {
        for pair in pairs.iter() {
            for side in Side::both(pair) {
                if should_hear(world, side) {
                    side.listeners().for_each(|listener| world.trigger(event(side, listener)));
                }
            }
            // So that a bullet which its first hit despawns hears of no second.
            world.flush();
        }
    }
    pairs.clear();
}
