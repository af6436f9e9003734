//! What happens to characters. Each is a message, and also triggers the character's observers.

use bevy::prelude::*;

/// A character came down on the ground.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterLanded {
    /// The character.
    pub entity: Entity,
    /// The collider that it stands on.
    pub ground: Entity,
    /// How fast it was falling.
    pub speed: f32,
}

/// A character jumped, or walked or was left off the ground.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterLeftGround {
    /// The character.
    pub entity: Entity,
}

/// A character ran into a wall or a ceiling. It is not sent again while it keeps pushing.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterHit {
    /// The character.
    pub entity: Entity,
    /// The collider that it ran into.
    pub other: Entity,
    /// That collider's part.
    pub part: u32,
    /// Where. In 2D, z is zero.
    pub point: Vec3,
    /// The surface's normal, toward the character.
    pub normal: Vec3,
}

/// A character was squeezed with no way out. It stays where it is until there is one.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterCrushed {
    /// The character.
    pub entity: Entity,
}
