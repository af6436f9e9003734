//! The shadow of a shape on an axis.

use super::vector::{greater, lesser};

/// The closed interval that a shape covers when projected on an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    /// The lowest position.
    pub min: f32,
    /// The highest position.
    pub max: f32,
}

impl Shadow {
    /// Holds nothing, overlaps nothing, and changes nothing in a [`union`](Self::union).
    pub const EMPTY: Self = Self { min: f32::INFINITY, max: f32::NEG_INFINITY };

    /// The interval that holds one position.
    #[inline]
    pub fn point(position: f32) -> Self {
        Self { min: position, max: position }
    }

    /// The interval that reaches `amount` further at both ends.
    #[inline]
    pub fn grown(self, amount: f32) -> Self {
        Self { min: self.min - amount, max: self.max + amount }
    }

    /// The interval moved along its axis.
    #[inline]
    pub fn shifted(self, amount: f32) -> Self {
        Self { min: self.min + amount, max: self.max + amount }
    }

    /// How long it is.
    #[inline]
    pub fn length(self) -> f32 {
        self.max - self.min
    }

    /// The smallest interval that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: lesser(self.min, other.min), max: greater(self.max, other.max) }
    }

    /// The distance between the two, or minus the shortest push that would part them.
    #[inline]
    pub fn gap(self, other: Self) -> f32 {
        greater(other.min - self.max, self.min - other.max)
    }

    /// Whether the two share a position. Touching is overlapping.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.gap(other) <= 0.0
    }
}

impl FromIterator<f32> for Shadow {
    #[inline]
    fn from_iter<I: IntoIterator<Item = f32>>(positions: I) -> Self {
        positions.into_iter().map(Self::point).fold(Self::EMPTY, Self::union)
    }
}
