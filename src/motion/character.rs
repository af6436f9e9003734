//! A character's settings and state.

use super::obstacle::Touch;
use crate::geometry::{Pose, Shape, Vector};

/// Walks, falls, climbs stairs and rides platforms.
///
/// As a component, [`Character2d`](crate::Character2d) or [`Character3d`](crate::Character3d), it
/// moves its entity once a step. With no `App`, call [`step`](Self::step) yourself. It holds all
/// that a character remembers, so a clone can be stepped again for prediction.
#[derive(Clone, Debug)]
pub struct Character<V: Vector, K> {
    /// Relative to the ground. Write it to steer and to jump, and keep its upward part otherwise.
    /// Each step adds gravity, and takes away what surfaces stop.
    pub velocity: V,
    /// "Up" is against this. With none, the character slides where it is steered and has no ground.
    pub gravity: V,
    /// The steepest ground that it stands on, in radians. The default is 50°.
    pub max_slope: f32,
    /// The tallest step that it mounts. The default is a fifth of its height.
    pub step_height: Option<f32>,
    /// How far it follows the ground down. The default is a fifth of its height, or the step height
    /// if that is more.
    pub snap_distance: Option<f32>,
    /// How far it stays from surfaces. The default is 0.5% of the diagonal of its box.
    pub skin_width: Option<f32>,
    pub(super) memory: Memory<V, K>,
}

#[derive(Clone, Debug)]
pub(super) struct Memory<V: Vector, K> {
    pub ground: Option<Ground<V, K>>,
    /// Where the ground's body was at the last step.
    pub ground_pose: Pose<V>,
    /// What the ground gave it at the last step. In the air, what it kept of that.
    pub carried_velocity: V,
    pub up: V,
    pub wall: Option<Touch<V, K>>,
    pub ceiling: Option<Touch<V, K>>,
    pub is_crushed: bool,
    pub drops_through: bool,
    pub wanted_shape: Option<Shape<V>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ground<V, K> {
    /// With the normal of the surface itself, also where the character stands on its edge.
    pub touch: Touch<V, K>,
    /// The plane that it walks along, or `None` if it is only wedged between steep slopes.
    pub plane: Option<V>,
}

/// What one [`Character::step`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CharacterStep<V: Vector, K> {
    /// Where the character is now.
    pub position: V,
    /// The shape that it has taken, if it was waiting for room for one.
    pub new_shape: Option<Shape<V>>,
    /// The ground's pose at the last step and now, if it has moved. A character turns with it.
    pub ground_motion: Option<[Pose<V>; 2]>,
    /// If it has just landed, how fast it was falling.
    pub landing_speed: Option<f32>,
    /// It has just left the ground.
    pub left_ground: bool,
    /// The wall and the ceiling, if it has just run into them.
    pub hits: [Option<Touch<V, K>>; 2],
    /// It has just been squeezed with no way out.
    pub was_crushed: bool,
}

impl<V: Vector, K: Copy> Character<V, K> {
    /// A character at rest, whose lengths are shares of its body.
    pub fn new(gravity: V) -> Self {
        let memory = Memory {
            ground: None,
            ground_pose: Pose::default(),
            carried_velocity: V::ZERO,
            up: V::ZERO,
            wall: None,
            ceiling: None,
            is_crushed: false,
            drops_through: false,
            wanted_shape: None,
        };
        let max_slope = 50_f32.to_radians();
        Self {
            velocity: V::ZERO,
            gravity,
            max_slope,
            step_height: None,
            snap_distance: None,
            skin_width: None,
            memory,
        }
    }

    /// Sets [`max_slope`](Self::max_slope).
    pub fn with_max_slope(self, radians: f32) -> Self {
        Self { max_slope: radians, ..self }
    }

    /// Sets [`step_height`](Self::step_height).
    pub fn with_step_height(self, height: f32) -> Self {
        Self { step_height: Some(height), ..self }
    }

    /// Sets [`snap_distance`](Self::snap_distance).
    pub fn with_snap_distance(self, distance: f32) -> Self {
        Self { snap_distance: Some(distance), ..self }
    }

    /// Sets [`skin_width`](Self::skin_width).
    pub fn with_skin_width(self, width: f32) -> Self {
        Self { skin_width: Some(width), ..self }
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.memory.ground.is_some()
    }

    /// What it stands on. The normal is the surface's own, also on the edge of a step.
    pub fn ground(&self) -> Option<Touch<V, K>> {
        self.memory.ground.map(|ground| ground.touch)
    }

    /// The wall or steep slope that it pushed against in the last step.
    pub fn wall(&self) -> Option<Touch<V, K>> {
        self.memory.wall
    }

    /// The ceiling that it pushed against in the last step.
    pub fn ceiling(&self) -> Option<Touch<V, K>> {
        self.memory.ceiling
    }

    /// Whether it is squeezed with no way out. It does not move until there is one.
    pub fn is_crushed(&self) -> bool {
        self.memory.is_crushed
    }

    /// What a platform or a conveyor adds to [`velocity`](Self::velocity). It keeps this in the air.
    pub fn carried_velocity(&self) -> V {
        self.memory.carried_velocity
    }

    /// Falls through the one-way platform that it stands on, if it does, at the next step.
    pub fn drop_through(&mut self) {
        self.memory.drops_through = true;
    }

    /// Takes another shape as soon as there is room, with its feet where they are. This is how to
    /// crouch and to stand up. A later request replaces one that is still waiting.
    pub fn request_shape(&mut self, shape: Shape<V>) {
        self.memory.wanted_shape = Some(shape);
    }

    /// Whether a requested shape has found no room yet.
    pub fn is_waiting_for_room(&self) -> bool {
        self.memory.wanted_shape.is_some()
    }
}
