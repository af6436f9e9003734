//! Double-precision vectors for the inside of iterative searches.
//!
//! Support points are `f32`, but the simplices made of them can be a million times longer than
//! they are wide. In scalar code `f64` costs no more, and it keeps their normals true.

use std::ops::{Add, Mul, Neg, Sub};

use super::Vector;

#[derive(Clone, Copy, Debug)]
pub(super) struct Precise<V: Vector>(pub V::Array<f64>);

impl<V: Vector> Precise<V> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self(V::array(|_| 0.0))
    }

    #[inline(always)]
    pub fn new(vector: V) -> Self {
        Self(V::array(|i| f64::from(vector[i])))
    }

    #[inline(always)]
    pub fn rounded(self) -> V {
        V::from_fn(|i| self.0[i] as f32)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        (1..V::DIM).fold(self.0[0] * other.0[0], |sum, i| sum + self.0[i] * other.0[i])
    }

    #[inline(always)]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn normalize(self) -> Option<Self> {
        let length = self.length_squared().sqrt();
        (length > 0.0).then(|| self * length.recip())
    }

    /// What is left after removing the parts along some orthonormal vectors.
    #[inline(always)]
    pub fn reject(self, basis: &[Self]) -> Self {
        basis.iter().fold(self, |rest, &unit| rest - unit * rest.dot(unit))
    }
}

impl<V: Vector> Add for Precise<V> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(V::array(|i| self.0[i] + other.0[i]))
    }
}

impl<V: Vector> Sub for Precise<V> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(V::array(|i| self.0[i] - other.0[i]))
    }
}

impl<V: Vector> Mul<f64> for Precise<V> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self(V::array(|i| self.0[i] * factor))
    }
}

impl<V: Vector> Neg for Precise<V> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(V::array(|i| -self.0[i]))
    }
}
