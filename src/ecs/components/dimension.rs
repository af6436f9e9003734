//! Where an entity's pose comes from, in each dimension.

use bevy::prelude::*;
use bevy::reflect::impl_type_path;

use crate::geometry::{Pose, VecN, Vector};

/// A vector type that colliders can have: `Vec2`, `Vec3`, `Vec4` or a [`VecN`]. Since
/// [`Vector`] is sealed, there can be no others.
pub trait Dimension: Vector + TypePath {
    /// The component that users set, which a collider brings with it.
    type Local: Component + Default;
    /// The component that holds the pose in the world.
    type Global: Component;

    /// Reads the pose.
    fn pose(global: &Self::Global) -> Pose<Self>;
}

/// The position of a collider of four or more dimensions, which a `Transform` cannot hold.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref, DerefMut)]
#[reflect(Component)]
#[type_path = "bevy_overlap::ecs::dimension"] // Saved scenes know it by this name.
pub struct HyperPosition<V: Vector>(pub V);

impl<V: Vector> Default for HyperPosition<V> {
    fn default() -> Self {
        Self(V::ZERO)
    }
}

macro_rules! placed_by_transform {
    ($($vector:ty),*) => {$(
        impl Dimension for $vector {
            type Local = Transform;
            type Global = GlobalTransform;

            #[inline(always)]
            fn pose(global: &GlobalTransform) -> Pose<Self> {
                global.affine().into()
            }
        }

        impl From<GlobalTransform> for Pose<$vector> {
            fn from(transform: GlobalTransform) -> Self {
                transform.affine().into()
            }
        }

        impl From<&GlobalTransform> for Pose<$vector> {
            fn from(transform: &GlobalTransform) -> Self {
                Self::from(*transform)
            }
        }

        impl From<&Transform> for Pose<$vector> {
            fn from(transform: &Transform) -> Self {
                Self::from(*transform)
            }
        }

        impl From<Transform> for Pose<$vector> {
            fn from(transform: Transform) -> Self {
                transform.compute_affine().into()
            }
        }
    )*};
}
placed_by_transform!(Vec2, Vec3);

impl Dimension for Vec4 {
    type Local = HyperPosition<Self>;
    type Global = HyperPosition<Self>;

    fn pose(position: &HyperPosition<Self>) -> Pose<Self> {
        position.0.into()
    }
}

impl<const N: usize> Dimension for VecN<N> {
    type Local = HyperPosition<Self>;
    type Global = HyperPosition<Self>;

    fn pose(position: &HyperPosition<Self>) -> Pose<Self> {
        position.0.into()
    }
}

impl_type_path!((in bevy_overlap::geometry) VecN<const N: usize>);
