//! Questions about every collider: asked by a system, or each frame by a component.

mod casters;
mod spatial_query;

use bevy::prelude::Entity;
pub(super) use casters::update_casters;
pub use casters::{
    RayCaster, RayCaster2d, RayCaster3d, RayHits, RayHits2d, RayHits3d, ShapeCaster, ShapeCaster2d,
    ShapeCaster3d, ShapeHits, ShapeHits2d, ShapeHits3d,
};
pub use spatial_query::{SpatialQuery, SpatialQuery2d, SpatialQuery3d, SpatialQuery4d};

use crate::{motion, world};

/// Which colliders a [`SpatialQuery`] sees.
pub type SpatialQueryFilter = world::QueryFilter<'static, Entity>;
/// Where a ray or a shape hit an entity.
pub type SpatialHit<V> = world::BodyHit<V, Entity>;
/// Where a turning shape hit an entity.
pub type SpatialImpact<V> = world::BodyImpact<V, Entity>;
/// How a shape overlaps one part of an entity.
pub type SpatialContact<V> = world::BodyContact<V, Entity>;
/// A collider that is near a point or a shape.
pub type Nearest<V> = world::NearestBody<V, Entity>;
/// The outcome of [`SpatialQuery::move_and_slide`].
pub type Slide<V> = motion::Slide<V, Entity>;
/// A surface that a sliding body touched.
pub type Touch<V> = motion::Touch<V, Entity>;
