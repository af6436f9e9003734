//! Moving a body through a [`CollisionWorld`](crate::world::CollisionWorld) without passing through
//! anything. These are plain functions of the world, and change nothing in it.
//!
//! [`CollisionWorld::move_and_slide`](crate::world::CollisionWorld::move_and_slide) is one move of
//! any body. A [`Character`] adds gravity, ground, slopes, stairs and platforms.

// A `mover` gathers each `obstacle` near its body, and casts at them. `escape` gets it out of those
// that it starts in, `planes` finds what several surfaces allow, and `slide` puts those together. A
// `character` takes a `step` with the same mover, by `walking` or by `falling`.
mod character;
mod escape;
mod falling;
mod mover;
mod obstacle;
mod planes;
mod slide;
mod step;
mod walking;

pub use character::{Character, CharacterStep};
pub use obstacle::Touch;
pub use slide::{MoveAndSlideConfig, Slide};
