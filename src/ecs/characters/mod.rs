//! Characters as components: the [`system`] steps them, and sends their [`messages`].

mod messages;
mod system;

pub use messages::{CharacterCrushed, CharacterHit, CharacterLanded, CharacterLeftGround};
pub use system::CharacterSystems;
pub(super) use system::add_characters;
