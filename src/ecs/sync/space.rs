//! One dimension's world, and what the plugin remembers about its entities.

use bevy::ecs::entity::{EntityIndex, EntityIndexMap};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::ecs::components::Dimension;
use crate::geometry::Pose;
use crate::world::{Body, CollisionWorld};

const NO_SLOT: u32 = u32::MAX;

#[derive(Resource)]
pub struct Space<V: Dimension> {
    pub world: CollisionWorld<V, Entity>,
    /// By entity index, which is quicker to look up than the world's own keys.
    slots: Vec<u32>,
    /// The colliders that have been reported as invalid.
    reported: HashMap<EntityIndex, Entity>,
    /// Where the last fixed step left the bodies that have moved since.
    held: EntityIndexMap<Pose<V>>,
}

impl<V: Dimension> Default for Space<V> {
    fn default() -> Self {
        Self { world: default(), slots: default(), reported: default(), held: default() }
    }
}

impl<V: Dimension> Space<V> {
    /// The slot of whatever body has this index.
    #[inline(always)]
    pub fn slot(&self, index: EntityIndex) -> Option<u32> {
        self.slots.get(index.index() as usize).copied().filter(|&slot| slot != NO_SLOT)
    }

    pub fn insert(&mut self, entity: Entity, body: Body<V, Entity>) -> u32 {
        let index = entity.index_u32() as usize;
        self.slots.resize(self.slots.len().max(index + 1), NO_SLOT);
        self.slots[index] = self.world.insert_in_slot(entity, body);
        self.slots[index]
    }

    /// The entity whose body has this index. It may have been despawned.
    pub fn occupant(&self, index: EntityIndex) -> Option<Entity> {
        Some(self.world.body(self.slot(index)?).key)
    }

    pub fn vacate(&mut self, index: EntityIndex) {
        if let Some(entity) = self.occupant(index) {
            self.slots[index.index() as usize] = NO_SLOT;
            self.world.remove(entity);
            self.held.swap_remove(&entity);
        }
    }

    /// Whether this is the first time that `entity` is found to be invalid.
    pub fn should_report(&mut self, entity: Entity) -> bool {
        self.reported.insert(entity.index(), entity) != Some(entity)
    }

    /// Remembers a body's pose, unless an earlier one is held.
    pub fn hold(&mut self, entity: Entity) {
        if let Some(slot) = self.slot(entity.index()) {
            self.held.entry(entity).or_insert(self.world.body(slot).pose);
        }
    }

    /// Puts the bodies back at their held poses.
    pub fn rewind(&mut self) {
        for (&entity, &pose) in self.held.iter() {
            self.world.set_pose(entity, pose);
        }
        self.world.refresh();
    }

    /// Forgets the held poses, and moves those bodies to their present ones.
    pub fn release(&mut self, present_pose: impl Fn(Entity) -> Option<Pose<V>>) {
        for (entity, _) in self.held.drain(..) {
            if let Some(pose) = present_pose(entity) {
                self.world.set_pose(entity, pose);
            }
        }
    }
}

/// A dimension's world, which is empty until its first collider registers it.
#[derive(SystemParam)]
pub struct WorldRef<'w, 's, V: Dimension> {
    registered: Option<Res<'w, Space<V>>>,
    empty: Local<'s, CollisionWorld<V, Entity>>,
}

impl<V: Dimension> std::ops::Deref for WorldRef<'_, '_, V> {
    type Target = CollisionWorld<V, Entity>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.registered.as_ref().map_or(&self.empty, |space| &space.world)
    }
}
