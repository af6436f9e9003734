//! The character as a component. It is made one in `sync::hooks`.

use bevy::prelude::*;

use super::collider::Collider;
use super::dimension::Dimension;
use crate::motion::Character;

/// Makes a [`Collider2d`](super::Collider2d) walk, fall and ride. See [`Character`].
pub type Character2d = Character<Vec2, Entity>;
/// Makes a [`Collider3d`](super::Collider3d) walk, fall and ride. See [`Character`].
pub type Character3d = Character<Vec3, Entity>;

impl<V: Dimension> Character<V, Entity> {
    /// Swaps the entity's collider for this one as soon as there is room, with its feet where they
    /// are. This is how to crouch and to stand up. An inert collider is ignored.
    pub fn request_collider(&mut self, collider: impl Into<Collider<V>>) {
        match collider.into().shape() {
            Ok(shape) => self.request_shape(shape.clone()),
            Err(error) => warn!("a character cannot take that collider: {error}"),
        }
    }
}
