//! Reading which colliders overlap.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Dimension;
use super::space::SpaceRef;
use crate::broad::PairKey;
use crate::geometry::Contact;

/// The overlapping pairs of [`Collider2d`](super::Collider2d)s.
pub type Collisions2d<'w, 's> = Collisions<'w, 's, Vec2>;
/// The overlapping pairs of [`Collider3d`](super::Collider3d)s.
pub type Collisions3d<'w, 's> = Collisions<'w, 's, Vec3>;
/// The overlapping pairs of [`Collider4d`](super::Collider4d)s.
pub type Collisions4d<'w, 's> = Collisions<'w, 's, Vec4>;

/// A system parameter with the pairs that overlapped at the last step.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_overlap::prelude::*;
/// fn on_hit(hit: On<CollisionStart>, collisions: Collisions3d) {
///     if let Some(contact) = collisions.contact(hit.entity, hit.other) {
///         info!("{} deep at {}", contact.depth, contact.point);
///     }
/// }
/// App::new().add_observer(on_hit);
/// ```
#[derive(SystemParam)]
pub struct Collisions<'w, 's, V: Dimension> {
    space: SpaceRef<'w, 's, V>,
}

impl<V: Dimension> Collisions<'_, '_, V> {
    /// Each pair once.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.space.pairs.iter().map(|key| key.ids().map(|slot| self.space.body(slot).entity).into())
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.space.pairs.len()
    }

    /// Whether nothing overlaps.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the two overlap, in either order.
    pub fn contains(&self, a: Entity, b: Entity) -> bool {
        self.slots(a, b).is_some()
    }

    /// The depth, point and normal, from `a` toward `b`, of an overlapping pair. It is computed
    /// on each call, from the poses of the last sync. A swept hit gives its contact at impact.
    /// On a fixed timestep, a pair that has parted since its step has none.
    pub fn contact(&self, a: Entity, b: Entity) -> Option<Contact<V>> {
        let [a, b] = self.slots(a, b)?;
        // In the order that the step tested them, so that the two agree to the last bit.
        let contact = self.space.body(a.min(b)).contact(self.space.body(a.max(b)))?;
        Some(Contact { normal: if a < b { contact.normal } else { -contact.normal }, ..contact })
    }

    /// Everything that overlaps `entity`.
    pub fn colliding_with(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let partners =
            self.space.slot(entity).into_iter().flat_map(|slot| self.space.pairs.partners(slot));
        partners.map(|slot| self.space.body(slot).entity)
    }

    fn slots(&self, a: Entity, b: Entity) -> Option<[u32; 2]> {
        let slots = [self.space.slot(a)?, self.space.slot(b)?];
        self.space.pairs.contains(PairKey::new(slots)).then_some(slots)
    }
}
