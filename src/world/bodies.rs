//! The world itself, and the changes that can be made to its bodies.

use bevy::platform::collections::{HashMap, HashSet};

use super::body::{Body, Key, Occupant};
use super::broad::{BroadPhase, PairFinder, PairKey, PairSet};
use crate::geometry::{Placed, Pose, Shape, Vector};

/// Bodies by key, and the pairs of them that overlap.
///
/// Queries see each change at once. Pairs change at each [`step`](Self::step), whose cost follows
/// what has moved. A clone is independent, and shares only the shapes' data.
#[derive(Clone)]
pub struct CollisionWorld<V: Vector, K> {
    /// By slot, which is also a body's id in the broad phase.
    pub(super) bodies: Vec<Occupant<V, K>>,
    slots: HashMap<K, u32>,
    pub(super) free: Vec<u32>,
    /// Slots that stay taken until the next step has ended their pairs.
    pub(super) leaving: Vec<u32>,
    /// Slots of swept bodies that have moved, in this step or the last.
    pub(super) active_paths: Vec<u32>,
    pub(super) broad: BroadPhase<V>,
    pub(super) finder: PairFinder,
    pub(super) pairs: PairSet,
    /// The pairs that overlap, but that the last step's filter refused.
    pub(super) refused: HashSet<PairKey>,
    surface_velocities: HashMap<K, V>,
}

impl<V: Vector, K: Key> Default for CollisionWorld<V, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector, K: Key> CollisionWorld<V, K> {
    /// A world with nothing in it.
    pub fn new() -> Self {
        Self {
            bodies: Vec::new(),
            slots: HashMap::default(),
            free: Vec::new(),
            leaving: Vec::new(),
            active_paths: Vec::new(),
            broad: BroadPhase::default(),
            finder: PairFinder::default(),
            pairs: PairSet::default(),
            refused: HashSet::default(),
            surface_velocities: HashMap::default(),
        }
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// A body's shape and pose, unless that pose is invalid.
    pub fn get(&self, key: K) -> Option<Placed<'_, V>> {
        Some(self.body(self.slot(key)?).placed()).filter(|placed| placed.pose.is_valid())
    }

    /// A body's owner, which is the body itself if it was given none.
    pub fn owner_of(&self, key: K) -> Option<K> {
        Some(self.body(self.slot(key)?).owner)
    }

    /// Every body that is at a valid pose, in no set order.
    pub fn iter(&self) -> impl Iterator<Item = (K, Placed<'_, V>)> {
        let bodies = self.slots.iter().map(|(&key, &slot)| (key, self.body(slot).placed()));
        bodies.filter(|(_, placed)| placed.pose.is_valid())
    }

    /// Adds a body, or changes the one that has this key. A change keeps its pairs and its swept
    /// path, unless it has a new owner.
    pub fn insert(&mut self, key: K, body: Body<V, K>) {
        self.insert_in_slot(key, body);
    }

    /// Takes a body out, and says whether it was there. The next step ends its pairs.
    pub fn remove(&mut self, key: K) -> bool {
        let Some(slot) = self.slots.remove(&key) else { return false };
        let body = &mut self.bodies[slot as usize];
        body.shape = Shape::POINT;
        body.path = None;
        // A body that no step has seen has no pairs to end.
        if body.first_step == self.broad.step() {
            self.free.push(slot);
        } else {
            self.leaving.push(slot);
        }
        if self.broad.remove(slot) {
            self.pairs.wake(slot);
        }
        true
    }

    /// Moves a body, and says whether it is there.
    pub fn set_pose(&mut self, key: K, pose: impl Into<Pose<V>>) -> bool {
        let Some(slot) = self.slot(key) else { return false };
        if self.bodies[slot as usize].move_to(pose.into()) {
            self.commit(slot);
        }
        true
    }

    /// The same, but a swept body meets nothing on the way there.
    pub fn teleport(&mut self, key: K, pose: impl Into<Pose<V>>) -> bool {
        let Some(slot) = self.slot(key) else { return false };
        let pose = pose.into();
        self.bodies[slot as usize].move_to(pose);
        self.launch_from(slot, pose);
        true
    }

    /// Says that a swept body has turned about the point that is now at `pivot`, and not about its
    /// own origin. It holds for the next step.
    pub fn set_pivot(&mut self, key: K, pivot: V) {
        if let Some(slot) = self.slot(key)
            && let Some(path) = &mut self.bodies[slot as usize].path
        {
            path.pivot = Pose::from(pivot).is_valid().then_some(pivot);
        }
    }

    /// Makes these bodies, and no others, conveyors. Each carries the characters on it at a
    /// velocity in its own space.
    pub fn set_surface_velocities(&mut self, conveyors: impl IntoIterator<Item = (K, V)>) {
        self.surface_velocities.clear();
        let is_finite = |(_, velocity): &(K, V)| velocity.taxicab_length().is_finite();
        self.surface_velocities.extend(conveyors.into_iter().filter(is_finite));
    }

    pub(crate) fn surface_velocity(&self, key: K) -> V {
        self.surface_velocities.get(&key).copied().unwrap_or(V::ZERO)
    }

    pub(crate) fn insert_in_slot(&mut self, key: K, body: Body<V, K>) -> u32 {
        let mut new = Occupant::new(key, body, self.broad.step());
        let slot = match self.slot(key) {
            Some(slot) if self.body(slot).owner == new.owner => {
                let old = &mut self.bodies[slot as usize];
                new.first_step = old.first_step;
                if new.path.is_some() && old.path.is_some() {
                    new.path = old.path.take();
                }
                *old = new;
                slot
            }
            // The old owner must hear the ends of the pairs whose starts it heard.
            Some(_) => {
                self.remove(key);
                self.occupy(new)
            }
            None => self.occupy(new),
        };
        self.commit(slot);
        slot
    }

    fn occupy(&mut self, body: Occupant<V, K>) -> u32 {
        let slot = self.free.pop().unwrap_or(self.bodies.len() as u32);
        self.slots.insert(body.key, slot);
        match self.bodies.get_mut(slot as usize) {
            Some(vacant) => *vacant = body,
            None => self.bodies.push(body),
        }
        self.broad.grow(self.bodies.len());
        slot
    }

    /// Starts a swept body's path afresh, from `start`.
    pub(crate) fn launch_from(&mut self, slot: u32, start: Pose<V>) {
        self.bodies[slot as usize].launch_from(start, self.broad.step());
        self.commit(slot);
    }

    /// Tells the broad phase of a change to a body.
    pub(super) fn commit(&mut self, slot: u32) {
        let body = &mut self.bodies[slot as usize];
        if let Some(path) = &mut body.path
            && !path.is_listed
            && path.is_active(&body.pose)
        {
            path.is_listed = true;
            self.active_paths.push(slot);
        }
        let was_resting = if body.pose.is_valid() {
            self.broad.set(slot, body.item())
        } else {
            self.broad.remove(slot)
        };
        if was_resting {
            self.pairs.wake(slot);
        }
    }

    /// Does now the work that the next query would, and in less time.
    pub(crate) fn refresh(&mut self) {
        self.broad.refresh();
    }

    #[inline]
    pub(crate) fn slot(&self, key: K) -> Option<u32> {
        self.slots.get(&key).copied()
    }

    #[inline(always)]
    pub(crate) fn body(&self, slot: u32) -> &Occupant<V, K> {
        &self.bodies[slot as usize]
    }
}
