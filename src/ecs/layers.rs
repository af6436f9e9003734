//! Choosing what collides with what, and what a query sees.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::registry::note_change;
use crate::geometry::tree::Groups;

/// Which of 32 layers a collider is in, and which it collides with. Both sides must accept.
///
/// A collider without this is in the first layer and collides with all.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[component(on_remove = note_change)]
#[reflect(Component, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CollisionLayers {
    /// A bit for each layer that it is in.
    pub memberships: u32,
    /// A bit for each layer that it collides with.
    pub filters: u32,
}

impl CollisionLayers {
    /// A member of `memberships` that collides with `filters`.
    pub const fn new(memberships: u32, filters: u32) -> Self {
        Self { memberships, filters }
    }

    /// Whether each accepts the other.
    #[inline]
    pub fn interacts_with(self, other: Self) -> bool {
        self.groups().meets(other.groups())
    }

    #[inline]
    pub(super) fn groups(self) -> Groups {
        Groups { member_of: self.memberships, accepts: self.filters }
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

/// Which colliders a [`SpatialQuery`](super::SpatialQuery) sees. By default, those in any layer.
#[derive(Clone, Debug, PartialEq)]
pub struct SpatialQueryFilter {
    mask: u32,
    /// Sorted.
    excluded: SmallVec<[Entity; 2]>,
}

impl Default for SpatialQueryFilter {
    fn default() -> Self {
        Self::from_mask(u32::MAX)
    }
}

impl SpatialQueryFilter {
    /// Sees the colliders that are in any of these layers.
    pub fn from_mask(mask: u32) -> Self {
        Self { mask, excluded: SmallVec::new() }
    }

    /// Sees all but these entities.
    pub fn from_excluded_entities(entities: impl IntoIterator<Item = Entity>) -> Self {
        Self::default().with_excluded_entities(entities)
    }

    /// Leaves these entities out as well.
    pub fn with_excluded_entities(mut self, entities: impl IntoIterator<Item = Entity>) -> Self {
        self.excluded.extend(entities);
        self.excluded.sort_unstable();
        self
    }

    #[inline]
    pub(super) fn sees(&self, entity: Entity, layers: CollisionLayers) -> bool {
        self.mask & layers.memberships != 0 && self.excluded.binary_search(&entity).is_err()
    }
}
