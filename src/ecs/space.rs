//! All the colliders of one dimension, and which of them overlap.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::body::Body;
use super::diagnostics::Counts;
use super::events::Outbox;
use super::moves::Moves;
use super::narrow::BodyTests;
use super::{Dimension, SpatialQueryFilter};
use crate::broad::{Forest, PairFinder, PairKey, PairSet};
use crate::geometry::tree::Probe;

const NO_SLOT: u32 = u32::MAX;

#[derive(Resource)]
pub(super) struct Space<V: Dimension> {
    /// By slot, which is also a body's id in the broad phase.
    bodies: Vec<Body<V>>,
    /// By entity index.
    slots: Vec<u32>,
    free: Vec<u32>,
    /// Slots that stay taken until the next step has ended their pairs.
    leaving: Vec<u32>,
    /// Slots of swept bodies that have moved, in this step or the last.
    flights: Vec<u32>,
    forest: Forest<V>,
    finder: PairFinder,
    found: Vec<u64>,
    pub pairs: PairSet,
    /// Waiting to be reported.
    pub newly_invalid: Vec<Entity>,
}

impl<V: Dimension> Default for Space<V> {
    fn default() -> Self {
        Self {
            bodies: Vec::new(),
            slots: Vec::new(),
            free: Vec::new(),
            leaving: Vec::new(),
            flights: Vec::new(),
            forest: Forest::default(),
            finder: PairFinder::default(),
            found: Vec::new(),
            pairs: PairSet::default(),
            newly_invalid: Vec::new(),
        }
    }
}

impl<V: Dimension> Space<V> {
    #[inline(always)]
    pub fn slot(&self, entity: Entity) -> Option<u32> {
        let slot = *self.slots.get(entity.index_u32() as usize)?;
        (self.bodies.get(slot as usize)?.entity == entity).then_some(slot)
    }

    /// The slot of an entity that is known to be alive, which spares a look at the body.
    #[inline(always)]
    pub fn slot_of_living(&self, entity: Entity) -> Option<u32> {
        self.slots.get(entity.index_u32() as usize).copied().filter(|&slot| slot != NO_SLOT)
    }

    #[inline(always)]
    pub fn body(&self, slot: u32) -> &Body<V> {
        &self.bodies[slot as usize]
    }

    #[cfg(feature = "gizmos")]
    pub fn bodies(&self) -> impl Iterator<Item = &Body<V>> {
        self.slots
            .iter()
            .filter_map(|&slot| self.bodies.get(slot as usize))
            .filter(|body| body.is_valid())
    }

    /// Changes an entity's body, which is made if there is none.
    pub fn edit(&mut self, entity: Entity, change: impl FnOnce(&mut Body<V>)) {
        let slot = self.slot(entity).unwrap_or_else(|| self.insert(entity));
        change(&mut self.bodies[slot as usize]);
        self.commit(slot);
    }

    pub fn apply(&mut self, moves: &mut Moves, tables: &[&[V::Global]]) {
        moves.apply(&mut self.bodies, &mut self.forest, tables);
        moves.take_unfinished().for_each(|slot| self.commit(slot));
    }

    fn insert(&mut self, entity: Entity) -> u32 {
        let (slot, step) =
            (self.free.pop().unwrap_or(self.bodies.len() as u32), self.forest.step());
        match self.bodies.get_mut(slot as usize) {
            Some(body) => *body = Body::new(entity, step),
            None => self.bodies.push(Body::new(entity, step)),
        }
        self.forest.grow(self.bodies.len());
        let index = entity.index_u32() as usize;
        self.slots.resize(self.slots.len().max(index + 1), NO_SLOT);
        self.slots[index] = slot;
        slot
    }

    pub fn remove(&mut self, entity: Entity) {
        if let Some(slot) = self.slot(entity) {
            self.slots[entity.index_u32() as usize] = NO_SLOT;
            let step = self.forest.step();
            let gone = std::mem::replace(&mut self.bodies[slot as usize], Body::new(entity, step));
            self.bodies[slot as usize].reported = true;
            self.commit(slot);
            // A body that no step has seen has no pairs to end.
            if gone.first_step == step { &mut self.free } else { &mut self.leaving }.push(slot);
        }
    }

    /// Acts on a change to a body.
    fn commit(&mut self, slot: u32) {
        let body = &mut self.bodies[slot as usize];
        if let Some(flight) = &mut body.flight
            && (flight.untested != V::ZERO || flight.path != V::ZERO)
            && !std::mem::replace(&mut flight.is_listed, true)
        {
            self.flights.push(slot);
        }
        if !body.is_valid() && !std::mem::replace(&mut body.reported, true) {
            self.newly_invalid.push(body.entity);
        }
        let woke = if body.is_valid() {
            self.forest.set(slot, body.item())
        } else {
            self.forest.remove(slot)
        };
        if woke {
            self.pairs.wake(slot);
        }
    }

    /// Makes each swept body's motion since the last step the path that this one tests. A body that
    /// has stopped gets an empty path, which ends the hits that it made in passing.
    fn take_off(&mut self) {
        // A slot that has changed hands may be there twice.
        self.flights.sort_unstable();
        self.flights.dedup();
        let count = self.flights.len();
        for index in 0..count {
            let slot = self.flights[index];
            if let Some(flight) = &mut self.bodies[slot as usize].flight {
                (flight.path, flight.untested, flight.is_listed) =
                    (flight.untested, V::ZERO, false);
                self.commit(slot);
            }
        }
        self.flights.drain(..count);
    }

    /// The number of the next step.
    pub fn next_step(&self) -> u32 {
        self.forest.step()
    }

    /// Makes searches see every commit so far.
    pub fn refresh(&mut self) {
        self.forest.refresh();
    }

    /// Brings the pairs up to date, and adds the changes to `outbox`.
    pub fn step(&mut self, outbox: &mut Outbox, counts: &mut Counts) {
        self.take_off();
        let Self { bodies, forest, pairs, .. } = self;
        if forest.begin_step() {
            counts.tested +=
                self.finder.find(forest, &BodyTests { bodies, forest, pairs }, &mut self.found);
            pairs.update(&mut self.found, |slot| forest.is_resting(slot));
            if !self.flights.is_empty() {
                let both = |key: PairKey| key.ids().map(|slot| &bodies[slot as usize]);
                // A mover that is not swept has no path, so it cannot be known to have been apart.
                let has_path =
                    |slot| bodies[slot as usize].flight.is_some() || !forest.moved_this_step(slot);
                pairs.restart(|key| {
                    let [a, b] = both(key);
                    a.meets_afresh(b) && key.ids().into_iter().all(has_path)
                });
                // Times are not negative, so their bits sort as they do.
                pairs.started.sort_by_cached_key(|&key| {
                    let [a, b] = both(key);
                    a.meeting_time(b, forest.step()).to_bits()
                });
            }
            let entities = |key: &PairKey| key.ids().map(|slot| bodies[slot as usize].entity);
            outbox.ended.extend(pairs.ended.iter().map(entities));
            outbox.started.extend(pairs.started.iter().map(entities));
        }
        forest.end_step();
        self.free.append(&mut self.leaving);
        counts.colliders += self.bodies.len() - self.free.len();
        counts.overlapping += self.pairs.len();
    }

    /// Visits the bodies that `filter` sees and that may cost `limit` or less. A visit may lower it.
    #[inline]
    pub fn search(
        &self,
        probe: &impl Probe<V>,
        mut limit: f32,
        filter: &SpatialQueryFilter,
        mut visit: impl FnMut(&Body<V>, &mut f32),
    ) {
        self.forest.search(probe, limit, &mut |slot| {
            let body = self.body(slot);
            if filter.sees(body.entity, body.layers) {
                visit(body, &mut limit);
            }
            limit
        });
    }
}

/// A dimension's space, which is empty until its first collider registers it.
#[derive(SystemParam)]
pub(super) struct SpaceRef<'w, 's, V: Dimension> {
    registered: Option<Res<'w, Space<V>>>,
    empty: Local<'s, Space<V>>,
}

impl<V: Dimension> std::ops::Deref for SpaceRef<'_, '_, V> {
    type Target = Space<V>;
    fn deref(&self) -> &Space<V> {
        self.registered.as_deref().unwrap_or(&self.empty)
    }
}
