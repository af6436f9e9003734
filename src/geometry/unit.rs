//! Directions.

use std::ops::{Deref, Neg};

use bevy::math::{Dir2, Dir3, Dir4};
use glam::{Vec2, Vec3, Vec4};

use super::Vector;
use super::precise::Precise;

/// A vector of length one, in any dimension. Bevy's `Dir2`, `Dir3` and `Dir4` convert into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit<V>(pub(crate) V);

impl<V: Vector> Unit<V> {
    /// The direction of `vector`, or `None` if it is zero or not finite.
    pub fn new(vector: V) -> Option<Self> {
        // In f64 the square of a subnormal or huge coordinate is still a number.
        let unit = Precise::new(vector).normalize()?.rounded();
        unit.taxicab_length().is_finite().then_some(Self(unit))
    }
}

impl<V> Deref for Unit<V> {
    type Target = V;
    fn deref(&self) -> &V {
        &self.0
    }
}

impl<V: Vector> Neg for Unit<V> {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! from_bevy {
    ($($direction:ty => $vector:ty),*) => {$(
        impl From<$direction> for Unit<$vector> {
            fn from(direction: $direction) -> Self {
                Self(*direction)
            }
        }
    )*};
}
from_bevy!(Dir2 => Vec2, Dir3 => Vec3, Dir4 => Vec4);
