//! Choosing what collides with what.

use bevy::reflect::Reflect;
use bevy::reflect::std_traits::ReflectDefault;

use crate::geometry::tree::Groups;

/// Which of 32 layers a collider is in, and which it collides with. Both sides must accept.
///
/// It is a component. A collider without it is in the first layer and collides with all.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Default, PartialEq)]
#[type_path = "bevy_overlap::ecs::layers"] // Saved scenes know it by this name.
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

    /// The same, from layers that [`collision_layers!`](crate::collision_layers) has named.
    pub fn of<L: Into<u32>>(
        memberships: impl IntoIterator<Item = L>,
        filters: impl IntoIterator<Item = L>,
    ) -> Self {
        Self::new(mask(memberships), mask(filters))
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

pub(super) fn mask(layers: impl IntoIterator<Item = impl Into<u32>>) -> u32 {
    layers.into_iter().fold(0, |mask, layer| mask | layer.into())
}

/// Declares an enum that names up to 32 layers. Colliders are in the first by default.
///
/// Each variant converts into its bit, and `ALL` lists them.
///
/// ```
/// # use bevy_overlap::prelude::*;
/// collision_layers! {
///     pub enum Layer { Level, Player, Enemy }
/// }
/// let player = CollisionLayers::of([Layer::Player], [Layer::Level, Layer::Enemy]);
/// assert_eq!(player, CollisionLayers::new(0b010, 0b101));
/// assert!(player.interacts_with(CollisionLayers::of([Layer::Enemy], Layer::ALL)));
/// let walls = SpatialQueryFilter::from_layers([Layer::Level]);
/// ```
#[macro_export]
macro_rules! collision_layers {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$doc:meta])* $layer:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name { $($(#[$doc])* $layer),+ }

        impl $name {
            /// Every layer, in order.
            pub const ALL: [Self; [$(Self::$layer),+].len()] = [$(Self::$layer),+];
        }

        const _: () = assert!($name::ALL.len() <= 32, "there are only 32 collision layers");

        impl ::core::convert::From<$name> for u32 {
            fn from(layer: $name) -> u32 {
                1 << layer as u32
            }
        }
    };
}
