//! What the plugin tells the app.
//!
//! A step's pairs pass the app's [`pair_filter`]s and wait in the [`outbox`], which sends them as
//! [`events`]. [`collisions`] and [`colliding`] give the pairs as they stand.

mod colliding;
mod collisions;
mod diagnostics;
mod events;
mod outbox;
mod pair_filter;

pub use colliding::CollidingEntities;
pub(super) use colliding::refill_colliding_entities;
pub use collisions::{Collisions, Collisions2d, Collisions3d, Collisions4d};
pub(super) use diagnostics::Counts;
pub use diagnostics::OverlapDiagnosticsPlugin;
pub use events::{CollisionEnd, CollisionStart, InvalidCollider};
pub(super) use outbox::Outbox;
pub use pair_filter::AddPairFilter;
pub(super) use pair_filter::PairFilters;
