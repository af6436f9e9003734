//! Choosing what a query sees.

use std::fmt;

use smallvec::SmallVec;

use super::body::{Key, Occupant};
use super::layers::mask;
use crate::geometry::Vector;

/// Which bodies a query sees. By default, all that are in any layer, sensors too.
#[derive(Clone, Debug, PartialEq)]
pub struct QueryFilter<'a, K> {
    mask: u32,
    /// Sorted.
    excluded: SmallVec<[K; 2]>,
    sees_sensors: bool,
    sees_solids: bool,
    predicate: Option<Predicate<'a, K>>,
}

#[derive(Clone)]
struct Predicate<'a, K>(&'a (dyn Fn(K) -> bool + Sync));

impl<K> fmt::Debug for Predicate<'_, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl<K> PartialEq for Predicate<'_, K> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self.0, other.0)
    }
}

impl<K: Key> Default for QueryFilter<'_, K> {
    fn default() -> Self {
        Self::from_mask(u32::MAX)
    }
}

impl<K: Key> QueryFilter<'_, K> {
    /// Sees the bodies that are in any of these layers.
    pub fn from_mask(mask: u32) -> Self {
        Self {
            mask,
            excluded: SmallVec::new(),
            sees_sensors: true,
            sees_solids: true,
            predicate: None,
        }
    }

    /// The same, from layers that [`collision_layers!`](crate::collision_layers) has named.
    pub fn from_layers(layers: impl IntoIterator<Item = impl Into<u32>>) -> Self {
        Self::from_mask(mask(layers))
    }

    /// Sees all but these, and all that they own.
    pub fn from_excluded_entities(entities: impl IntoIterator<Item = K>) -> Self {
        Self::default().with_excluded_entities(entities)
    }

    /// Leaves these out as well, with all that they own.
    pub fn with_excluded_entities(mut self, entities: impl IntoIterator<Item = K>) -> Self {
        self.excluded.extend(entities);
        self.excluded.sort_unstable();
        self
    }

    /// Leaves sensors out.
    pub fn without_sensors(self) -> Self {
        Self { sees_sensors: false, ..self }
    }

    /// Leaves out all but sensors.
    pub fn only_sensors(self) -> Self {
        Self { sees_solids: false, ..self }
    }

    /// Leaves out the bodies for which `predicate` is false. It replaces any earlier one.
    pub fn with_predicate(self, predicate: &(dyn Fn(K) -> bool + Sync)) -> QueryFilter<'_, K> {
        let Self { mask, excluded, sees_sensors, sees_solids, .. } = self;
        QueryFilter {
            mask,
            excluded,
            sees_sensors,
            sees_solids,
            predicate: Some(Predicate(predicate)),
        }
    }

    #[inline]
    pub(crate) fn sees<V: Vector>(&self, body: &Occupant<V, K>) -> bool {
        let is_excluded = |key: &K| self.excluded.binary_search(key).is_ok();
        self.mask & body.layers.memberships != 0
            && (if body.is_sensor { self.sees_sensors } else { self.sees_solids })
            && !is_excluded(&body.key)
            && !is_excluded(&body.owner)
            && self.predicate.as_ref().is_none_or(|predicate| predicate.0(body.key))
    }
}
