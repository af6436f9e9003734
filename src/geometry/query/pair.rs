//! Two pieces, classified once for every question about them.

use super::answers::{Gap, Hit};
use super::convex_pair::ConvexPair;
use super::half_space::HalfSpacePair;
use super::piece::{Form, Piece, PlacedConvex};
use crate::geometry::Vector;
use crate::geometry::precise::Precise;

#[derive(Clone, Copy)]
pub(super) enum Pair<'a, V: Vector> {
    Convex(ConvexPair<'a, V>),
    HalfSpace(HalfSpacePair<V>),
}

impl<'a, V: Vector> Pair<'a, V> {
    #[inline(always)]
    pub fn new(a: Piece<'a, V>, b: Piece<'a, V>) -> Self {
        match (a.form, b.form) {
            (Form::Convex(first), Form::Convex(second)) => Self::Convex(ConvexPair::new(
                PlacedConvex { shape: first, pose: a.pose },
                PlacedConvex { shape: second, pose: b.pose },
            )),
            (Form::HalfSpace(first), _) => Self::HalfSpace(HalfSpacePair::new(first, a.pose, b)),
            (_, Form::HalfSpace(second)) => {
                Self::HalfSpace(HalfSpacePair::new(second, b.pose, a).flipped())
            }
        }
    }

    /// The pair with the first piece grown by `margin`.
    #[inline(always)]
    pub fn with_margin(self, margin: f32) -> Self {
        match self {
            Self::Convex(pair) => Self::Convex(pair.with_margin(margin)),
            Self::HalfSpace(mut pair) => {
                pair.margin += margin;
                Self::HalfSpace(pair)
            }
        }
    }

    /// An axis of any length, from the first toward the second, that separates them.
    #[inline(always)]
    pub fn separating_axis(&self) -> Option<V> {
        match self {
            Self::Convex(pair) => pair.separating_axis(),
            Self::HalfSpace(pair) => pair.is_apart().then_some(pair.gap.normal),
        }
    }

    #[inline(always)]
    pub fn gap_if_touching(&self) -> Option<Gap<V>> {
        match self {
            Self::Convex(pair) => pair.gap_if_touching(),
            Self::HalfSpace(pair) => (!pair.is_apart()).then_some(pair.gap),
        }
    }

    #[inline(always)]
    pub fn gap_if_apart(&self) -> Option<Gap<V>> {
        match self {
            Self::Convex(pair) => pair.gap_if_apart(),
            Self::HalfSpace(pair) => pair.is_apart().then_some(pair.gap),
        }
    }

    /// The signed gap. A margin plays no part in it.
    pub fn gap(&self) -> Gap<V> {
        match self {
            Self::Convex(pair) => pair.gap(),
            Self::HalfSpace(pair) => pair.gap,
        }
    }

    /// The gap between the two shadows on a unit axis. With a half-space, that must be its normal.
    pub fn gap_along(&self, axis: V) -> f32 {
        match self {
            Self::Convex(pair) => {
                Precise::new(axis).dot(pair.support(axis).point) as f32 - pair.radius
            }
            Self::HalfSpace(pair) => pair.gap.distance,
        }
    }

    /// How far off a gap may be.
    pub fn accuracy(&self) -> f32 {
        match self {
            Self::Convex(pair) => pair.accuracy() as f32,
            Self::HalfSpace(pair) => pair.slop,
        }
    }

    /// Zero where the two overlap.
    #[inline(always)]
    pub fn distance(&self) -> f32 {
        match self {
            Self::Convex(pair) => pair.distance(),
            Self::HalfSpace(pair) if pair.is_apart() => pair.gap.distance,
            Self::HalfSpace(_) => 0.0,
        }
    }

    /// Where the first touches the second as it moves along a unit direction. The distance is zero
    /// exactly when they overlap.
    #[inline(always)]
    pub fn sweep(&self, direction: V, limit: f32) -> Option<Hit<V>> {
        match self {
            Self::Convex(pair) => pair.sweep(direction, limit),
            Self::HalfSpace(pair) => pair.sweep(direction, limit),
        }
    }
}
