//! The changes that leave no change tick behind.

use bevy::ecs::entity::{EntityIndex, EntityIndexMap};
use bevy::prelude::*;

/// Unlike `RemovedComponents`, this keeps however many frames pass between syncs. It has one entry
/// for each entity index. Bevy reuses those, so it stays small while the plugin is paused.
#[derive(Resource, Default)]
pub struct Changes {
    by_index: EntityIndexMap<Change>,
    /// A collider was added since this frame's propagation began, so it may have no pose yet.
    pub spawned_late: bool,
}

/// What happened to an entity since the last sync. With nothing set, it gained or lost a component.
#[derive(Clone, Copy)]
pub struct Change {
    pub entity: Entity,
    /// It was disabled, so its pairs end even if it has been enabled again.
    pub was_disabled: bool,
    /// All that is under it may have a new owner.
    pub was_reparented: bool,
    pub launch: Option<Launch>,
}

/// Where a swept path begins.
#[derive(Clone, Copy)]
pub enum Launch {
    From(Transform),
    AtNextSync,
}

impl Change {
    fn new(entity: Entity) -> Self {
        Self { entity, was_disabled: false, was_reparented: false, launch: None }
    }
}

fn key(index: EntityIndex) -> Entity {
    Entity::from_index(index)
}

impl Changes {
    pub fn note(&mut self, entity: Entity) -> &mut Change {
        let change = self.by_index.entry(key(entity.index())).or_insert(Change::new(entity));
        if change.entity != entity {
            *change = Change::new(entity);
        }
        change
    }

    pub fn get(&self, entity: Entity) -> Option<&Change> {
        self.by_index.get(&key(entity.index())).filter(|change| change.entity == entity)
    }

    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut Change> {
        self.by_index.get_mut(&key(entity.index())).filter(|change| change.entity == entity)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        self.by_index.values()
    }

    pub fn clear(&mut self) {
        self.by_index.clear();
    }

    /// Notes every entity under one that was reparented.
    pub fn spread_to_descendants(world: &mut World) {
        let reparented = world.resource::<Self>().iter().filter(|change| change.was_reparented);
        let mut pending: Vec<Entity> = reparented.map(|change| change.entity).collect();
        while let Some(parent) = pending.pop() {
            let children = world.get::<Children>(parent).map(|it| it.to_vec()).unwrap_or_default();
            let mut changes = world.resource_mut::<Self>();
            for child in children {
                if !std::mem::replace(&mut changes.note(child).was_reparented, true) {
                    pending.push(child);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_does_not_grow_while_nothing_empties_it() {
        let mut world = World::new();
        let mut changes = Changes::default();
        for _ in 0..100_000 {
            let entity = world.spawn_empty().id();
            changes.note(entity);
            world.despawn(entity);
        }
        assert!(changes.iter().count() < 1_000);
    }
}
