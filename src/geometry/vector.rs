//! The small trait that makes dimension a type parameter.

use std::fmt::Debug;
use std::ops::{Add, Index, IndexMut, Mul, Neg, Sub};

use glam::{IVec2, IVec3, IVec4, Vec2, Vec3, Vec4};

mod sealed {
    pub trait Sealed {}
}

/// Plain data, which a [`Vector::Array`] can hold.
pub trait Element: Copy + Debug + Send + Sync + 'static {}
impl<T: Copy + Debug + Send + Sync + 'static> Element for T {}

/// A point or direction: [`Vec2`], [`Vec3`], [`Vec4`] or [`VecN`]. It cannot be implemented
/// for other types.
pub trait Vector:
    sealed::Sealed
    + Element
    + PartialEq
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f32, Output = Self>
    + IndexMut<usize, Output = f32>
{
    /// The number of coordinates.
    const DIM: usize;
    /// The origin.
    const ZERO: Self;
    /// One `T` for each coordinate.
    type Array<T: Element>: Element + AsRef<[T]> + AsMut<[T]> + IndexMut<usize, Output = T>;

    /// A cell of a grid: `IVec2`, `IVec3`, `IVec4` or an array.
    type Cell: Element + Eq + Index<usize, Output = i32>;

    /// Builds a cell from each coordinate's index.
    fn cell(coordinate: impl FnMut(usize) -> i32) -> Self::Cell;

    /// Builds an array from each coordinate's index.
    fn array<T: Element>(element: impl FnMut(usize) -> T) -> Self::Array<T>;

    /// Builds a vector from each coordinate's index.
    fn from_fn(coordinate: impl FnMut(usize) -> f32) -> Self;

    /// The vector with `value` in every coordinate.
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::from_fn(|_| value)
    }

    /// The unit vector along one coordinate axis.
    #[inline(always)]
    fn axis(index: usize) -> Self {
        Self::from_fn(|i| if i == index { 1.0 } else { 0.0 })
    }

    /// The same vector in another dimension, cut short or padded with zeros.
    #[inline(always)]
    fn resize<W: Vector>(self) -> W {
        W::from_fn(|i| if i < Self::DIM { self[i] } else { 0.0 })
    }

    /// Combines two vectors coordinate by coordinate.
    #[inline(always)]
    fn zip_with(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self::from_fn(|i| combine(self[i], other[i]))
    }

    /// The dot product.
    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        (1..Self::DIM).fold(self[0] * other[0], |sum, i| sum + self[i] * other[i])
    }

    /// The Euclidean length.
    #[inline(always)]
    fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The sum of the coordinates' magnitudes: a cheap bound on the length, and NaN if any is.
    #[inline(always)]
    fn taxicab_length(self) -> f32 {
        (1..Self::DIM).fold(self[0].abs(), |sum, i| sum + self[i].abs())
    }

    /// The unit vector along this one, or zero if it has no direction.
    #[inline(always)]
    fn normalize_or_zero(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * length.recip() } else { Self::ZERO }
    }
}

/// `f32::min` without its care for NaN, so that it is one instruction.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// `f32::max` without its care for NaN, so that it is one instruction.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

macro_rules! glam_vector {
    ($($vector:ty, $cell:ty: $dim:literal),*) => {$(
        impl sealed::Sealed for $vector {}

        impl Vector for $vector {
            const DIM: usize = $dim;
            const ZERO: Self = Self::ZERO;
            type Array<T: Element> = [T; $dim];
            type Cell = $cell;

            #[inline(always)]
            fn cell(coordinate: impl FnMut(usize) -> i32) -> $cell {
                <$cell>::from_array(unrolled(coordinate))
            }

            #[inline(always)]
            fn array<T: Element>(element: impl FnMut(usize) -> T) -> [T; $dim] {
                unrolled(element)
            }

            #[inline(always)]
            fn from_fn(coordinate: impl FnMut(usize) -> f32) -> Self {
                Self::from_array(unrolled(coordinate))
            }
        }
    )*};
}
glam_vector!(Vec2, IVec2: 2, Vec3, IVec3: 3, Vec4, IVec4: 4);

/// `std::array::from_fn`, but certain to be inlined into code compiled for wider vector units.
#[inline(always)]
fn unrolled<T: Copy, const N: usize>(mut element: impl FnMut(usize) -> T) -> [T; N] {
    let mut array = [element(0); N];
    for (i, slot) in array.iter_mut().enumerate().skip(1) {
        *slot = element(i);
    }
    array
}

/// A vector of any length from two up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VecN<const N: usize>(pub [f32; N]);

impl<const N: usize> sealed::Sealed for VecN<N> {}

impl<const N: usize> Vector for VecN<N> {
    const DIM: usize = {
        assert!(N >= 2, "a VecN needs at least two coordinates");
        N
    };
    const ZERO: Self = Self([0.0; N]);
    type Array<T: Element> = [T; N];
    type Cell = [i32; N];

    #[inline(always)]
    fn cell(coordinate: impl FnMut(usize) -> i32) -> [i32; N] {
        unrolled(coordinate)
    }

    #[inline(always)]
    fn array<T: Element>(element: impl FnMut(usize) -> T) -> [T; N] {
        unrolled(element)
    }

    #[inline(always)]
    fn from_fn(coordinate: impl FnMut(usize) -> f32) -> Self {
        Self(unrolled(coordinate))
    }
}

impl<const N: usize> Add for VecN<N> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.zip_with(other, |a, b| a + b)
    }
}

impl<const N: usize> Sub for VecN<N> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.zip_with(other, |a, b| a - b)
    }
}

impl<const N: usize> Neg for VecN<N> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<const N: usize> Mul<f32> for VecN<N> {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self::from_fn(|i| self[i] * factor)
    }
}

impl<const N: usize> Index<usize> for VecN<N> {
    type Output = f32;
    fn index(&self, index: usize) -> &f32 {
        &self.0[index]
    }
}

impl<const N: usize> IndexMut<usize> for VecN<N> {
    fn index_mut(&mut self, index: usize) -> &mut f32 {
        &mut self.0[index]
    }
}
