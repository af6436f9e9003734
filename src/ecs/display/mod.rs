//! Colliders on the screen.

#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "picking")]
mod picking;

#[cfg(feature = "gizmos")]
pub use gizmos::{OverlapGizmos, OverlapGizmosPlugin};
#[cfg(feature = "picking")]
pub use picking::OverlapPickingPlugin;
