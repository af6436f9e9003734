//! What users put on their entities.

mod character;
mod collider;
mod dimension;
#[cfg(feature = "image")]
mod image;
mod markers;
#[cfg(feature = "mesh")]
mod mesh;
mod shorthands;

pub use character::{Character2d, Character3d};
pub use collider::{Collider, Collider2d, Collider3d, Collider4d};
pub use dimension::{Dimension, HyperPosition};
pub use markers::{ColliderDisabled, CollisionOwner, OneWay, Sensor, SurfaceVelocity, Swept};
