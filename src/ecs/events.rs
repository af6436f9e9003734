//! What the plugin tells the app.

use std::fmt;

use bevy::prelude::*;

use crate::geometry::ShapeError;

/// Two colliders began to overlap.
///
/// It is one message for the pair, and one observer trigger for each of the two entities.
/// [`Collisions::contact`](super::Collisions::contact) gives the depth, normal and point.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionStart {
    /// One of the two: for an observer, the one that it observes.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
}

/// Two colliders stopped overlapping. Every [`CollisionStart`] gets exactly one, so either entity
/// may have been despawned. A step reports its ends before its starts.
#[derive(EntityEvent, Message, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionEnd {
    /// One of the two: for an observer, the one that it observes.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
}

/// A collider meets nothing, because of its shape or its transform. This is sent, and logged, once
/// for each collider. It collides again as soon as it is mended.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct InvalidCollider {
    /// The collider's entity.
    pub entity: Entity,
    /// What is wrong with the shape, or `None` if the transform is not finite or has collapsed.
    pub shape_error: Option<ShapeError>,
}

impl fmt::Display for InvalidCollider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the collider of {} is ignored: ", self.entity)?;
        match &self.shape_error {
            Some(error) => error.fmt(f),
            None => f.write_str(
                "its transform is not finite, or has collapsed to no size along an axis",
            ),
        }
    }
}

/// The last step's ends and starts, in every dimension, waiting to be sent.
#[derive(Default)]
pub(super) struct Outbox {
    pub ended: Vec<[Entity; 2]>,
    pub started: Vec<[Entity; 2]>,
}

impl Outbox {
    pub fn send(&mut self, world: &mut World) {
        send(world, &mut self.ended, |entity, other| CollisionEnd { entity, other });
        send(world, &mut self.started, |entity, other| CollisionStart { entity, other });
    }
}

fn send<E: Message + for<'a> Event<Trigger<'a>: Default>>(
    world: &mut World,
    pairs: &mut Vec<[Entity; 2]>,
    event: impl Fn(Entity, Entity) -> E,
) {
    world.write_message_batch(pairs.iter().map(|&[a, b]| event(a, b)));
    if world.event_key::<E>().is_some_and(|key| world.observers().try_get_observers(key).is_some())
    {
        for &[a, b] in pairs.iter() {
            world.trigger(event(a, b));
            world.trigger(event(b, a));
            // So that a bullet which its first hit despawns hears of no second.
            world.flush();
        }
    }
    pairs.clear();
}
