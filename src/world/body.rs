//! One shape in a world.

use std::fmt::Debug;
use std::hash::Hash;

use super::layers::CollisionLayers;
use super::path::SweptPath;
use crate::geometry::tree::Item;
use crate::geometry::{Moving, Placed, Pose, Shape, Trajectory, Vector};

/// What a [`CollisionWorld`](super::CollisionWorld) knows its bodies by: an integer, an entity, or
/// an id of your own.
pub trait Key: Copy + Ord + Hash + Debug + Send + Sync + 'static {}
impl<T: Copy + Ord + Hash + Debug + Send + Sync + 'static> Key for T {}

/// What is put into a [`CollisionWorld`](super::CollisionWorld).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body<V: Vector, K> {
    /// Its shape.
    pub shape: Shape<V>,
    /// Where it is. At an invalid pose it meets nothing.
    pub pose: Pose<V>,
    /// What it collides with.
    pub layers: CollisionLayers,
    /// Bodies of one owner never meet each other, or the body whose key this is.
    pub owner: Option<K>,
    /// It makes pairs, and never blocks movement.
    pub is_sensor: bool,
    /// It blocks only what comes from its own +y side.
    pub is_one_way: bool,
    /// It moves as a character, or with one, and so leaves others their half of the room between.
    pub is_character: bool,
    /// It is tested all along its way from one step's pose to the next.
    pub is_swept: bool,
    /// It takes its pose's translation and scale, and never rotates.
    pub is_upright: bool,
}

impl<V: Vector, K> Body<V, K> {
    /// A solid body in the first layer, with no owner.
    pub fn new(shape: Shape<V>, pose: impl Into<Pose<V>>) -> Self {
        Self {
            shape,
            pose: pose.into(),
            layers: CollisionLayers::default(),
            owner: None,
            is_sensor: false,
            is_one_way: false,
            is_character: false,
            is_swept: false,
            is_upright: false,
        }
    }

    /// Sets [`layers`](Self::layers).
    pub fn with_layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// Sets [`owner`](Self::owner).
    pub fn with_owner(self, owner: K) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// Sets [`is_sensor`](Self::is_sensor).
    pub fn sensor(self) -> Self {
        Self { is_sensor: true, ..self }
    }

    /// Sets [`is_one_way`](Self::is_one_way).
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// Sets [`is_character`](Self::is_character).
    pub fn character(self) -> Self {
        Self { is_character: true, ..self }
    }

    /// Sets [`is_swept`](Self::is_swept).
    pub fn swept(self) -> Self {
        Self { is_swept: true, ..self }
    }
}

/// A body as its slot holds it.
#[derive(Clone)]
pub(crate) struct Occupant<V: Vector, K> {
    pub pose: Pose<V>,
    pub shape: Shape<V>,
    pub key: K,
    /// Its own key, if it has no other owner.
    pub owner: K,
    pub layers: CollisionLayers,
    pub(super) path: Option<Box<SweptPath<V>>>,
    /// The number of the first step to see it.
    pub(super) first_step: u32,
    pub is_sensor: bool,
    pub is_one_way: bool,
    pub is_character: bool,
    is_upright: bool,
}

impl<V: Vector, K: Key> Occupant<V, K> {
    pub(super) fn new(key: K, body: Body<V, K>, step: u32) -> Self {
        let pose = if body.is_upright { body.pose.upright() } else { body.pose };
        Self {
            pose,
            shape: body.shape,
            key,
            owner: body.owner.unwrap_or(key),
            layers: body.layers,
            path: body.is_swept.then(|| Box::new(SweptPath::new(pose, step))),
            first_step: step,
            is_sensor: body.is_sensor,
            is_one_way: body.is_one_way,
            is_character: body.is_character,
            is_upright: body.is_upright,
        }
    }

    /// Takes a new pose, and says whether it differs.
    #[inline(always)]
    pub(super) fn move_to(&mut self, pose: Pose<V>) -> bool {
        let old = std::mem::replace(&mut self.pose, pose);
        if self.is_upright {
            self.pose = self.pose.upright();
        }
        old != self.pose
    }

    /// Starts a swept body's next trajectory afresh, from `start`.
    pub(super) fn launch_from(&mut self, start: Pose<V>, step: u32) {
        if let Some(path) = &mut self.path {
            path.from = if self.is_upright { start.upright() } else { start };
            path.first_step = step;
        }
    }

    /// What the broad phase knows of it: a box round everywhere that it has been in the step.
    #[inline(always)]
    pub(super) fn item(&self) -> Item<V> {
        let mut bounds = self.placed().padded_bounds();
        if let Some(trajectory) = self.trajectory() {
            bounds = bounds.union(&Moving { shape: &self.shape, trajectory }.swept_bounds());
        }
        Item { bounds, groups: self.layers.groups() }
    }

    #[inline(always)]
    pub(super) fn trajectory(&self) -> Option<&Trajectory<V>> {
        self.path.as_ref()?.trajectory.as_ref()
    }

    #[inline(always)]
    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }

    /// Whether layers and owners let the two meet.
    #[inline(always)]
    pub fn accepts(&self, other: &Self) -> bool {
        self.layers.interacts_with(other.layers) & (self.owner != other.owner)
    }
}
