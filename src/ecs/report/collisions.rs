//! Reading which colliders overlap.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::ecs::components::Dimension;
use crate::ecs::sync::space::WorldRef;
use crate::geometry::Contact;

/// The overlapping pairs of [`Collider2d`](crate::Collider2d)s.
pub type Collisions2d<'w, 's> = Collisions<'w, 's, Vec2>;
/// The overlapping pairs of [`Collider3d`](crate::Collider3d)s.
pub type Collisions3d<'w, 's> = Collisions<'w, 's, Vec3>;
/// The overlapping pairs of [`Collider4d`](crate::Collider4d)s.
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
    world: WorldRef<'w, 's, V>,
}

impl<V: Dimension> Collisions<'_, '_, V> {
    /// Each pair once.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.world.pairs().map(|pair| pair.keys.into())
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.world.pair_count()
    }

    /// Whether nothing overlaps.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the two overlap, in either order.
    pub fn contains(&self, a: Entity, b: Entity) -> bool {
        self.world.has_pair(a, b)
    }

    /// The depth, point and normal, from `a` toward `b`, of an overlapping pair. It is computed
    /// on each call, from the poses of the last sync. A swept hit gives its contact at impact.
    /// On a fixed timestep, a pair that has parted since its step has none.
    pub fn contact(&self, a: Entity, b: Entity) -> Option<Contact<V>> {
        self.world.contact(a, b)
    }

    /// Everything that overlaps `entity`.
    pub fn colliding_with(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.world.colliding_with(entity)
    }
}
