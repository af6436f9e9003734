//! The questions that a search can put to a tree.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use super::Node;
use crate::geometry::tolerance::TOUCH;
use crate::geometry::{Aabb, Pose, Vector};

/// A question that gives each item a cost.
pub(crate) trait Probe<V: Vector> {
    /// The least that anything within each box can cost. Infinity or NaN rules a box out.
    fn least_costs<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x8<S>;
}

/// Whatever overlaps the box costs nothing.
impl<V: Vector> Probe<V> for Aabb<V> {
    #[inline(always)]
    fn least_costs<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x8<S> {
        let mut overlap = mask32x8::splat(simd, true);
        for axis in 0..V::DIM {
            let [min, max] = node.sides(simd, axis);
            overlap &= min.simd_le(self.max[axis]) & max.simd_ge(self.min[axis]) & min.simd_le(max);
        }
        overlap.select(f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::INFINITY))
    }
}

/// The cost is the distance from a box, times a factor.
#[derive(Clone, Copy)]
pub(crate) struct Near<V> {
    pub bounds: Aabb<V>,
    pub factor: f32,
}

impl<V: Vector> Probe<V> for Near<V> {
    #[inline(always)]
    fn least_costs<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x8<S> {
        let mut square = f32x8::splat(simd, 0.0);
        for axis in 0..V::DIM {
            let [min, max] = node.sides(simd, axis);
            let gap = (min - self.bounds.max[axis]).max(-max + self.bounds.min[axis]).max(0.0);
            square += gap * gap;
        }
        square.sqrt() * self.factor
    }
}

/// The cost is minus the projection on a direction.
pub(crate) struct Farthest<V>(pub V);

impl<V: Vector> Probe<V> for Farthest<V> {
    #[inline(always)]
    fn least_costs<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x8<S> {
        let mut cost = f32x8::splat(simd, 0.0);
        for axis in 0..V::DIM {
            let side = if self.0[axis] > 0.0 { &node.max[axis] } else { &node.min[axis] };
            cost -= f32x8::load_array_ref(simd, side) * self.0[axis];
        }
        cost
    }
}

/// The cost is the time at which a moving box, or a ray's point, first touches.
pub(crate) struct Sweep<V> {
    start: Aabb<V>,
    time_per_unit: V,
}

impl<V: Vector> Sweep<V> {
    #[inline]
    pub fn new(start: Aabb<V>, velocity: V) -> Self {
        // Finite, so that a box level with the start gives zero and not NaN.
        let time_per_unit = V::from_fn(|i| velocity[i].recip().clamp(-f32::MAX, f32::MAX));
        Self { start, time_per_unit }
    }
}

impl<V: Vector> Probe<V> for Sweep<V> {
    #[inline(always)]
    fn least_costs<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x8<S> {
        let never = f32x8::splat(simd, f32::INFINITY);
        let mut enter = f32x8::splat(simd, 0.0);
        let mut leave = never;
        for axis in 0..V::DIM {
            let ([min, max], rate) = (node.sides(simd, axis), self.time_per_unit[axis]);
            let low = (min - self.start.max[axis]) * rate;
            let high = (max - self.start.min[axis]) * rate;
            let (near, far) = if rate < 0.0 { (high, low) } else { (low, high) };
            enter = enter.max(near);
            leave = leave.min(far);
        }
        let enter = enter * (1.0 - TOUCH);
        enter.simd_le(leave).select(enter, never)
    }
}

/// What any set of boxes can be searched with, whether it is a tree or a grid.
#[derive(Clone, Copy)]
pub(crate) enum BoxProbe<V> {
    Near(Near<V>),
    /// The cost is the time at which the box first touches.
    Sweep {
        start: Aabb<V>,
        velocity: V,
    },
}

impl<V: Vector> BoxProbe<V> {
    /// The cost is the distance from `bounds`.
    #[inline]
    pub fn near(bounds: Aabb<V>) -> Self {
        Self::Near(Near { bounds, factor: 1.0 })
    }

    #[inline]
    pub fn ray(origin: V, velocity: V) -> Self {
        Self::Sweep { start: Aabb::point(origin), velocity }
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        match self {
            Self::Near(near) => Self::Near(Near { bounds: near.bounds.grown(margin), ..near }),
            Self::Sweep { start, velocity } => Self::Sweep { start: start.grown(margin), velocity },
        }
    }

    /// The probe in the own space of something at `pose`. No cost is higher there.
    pub fn within(self, pose: &Pose<V>) -> Self {
        let to_local = pose.inverse_axes();
        let local = |bounds: Aabb<V>| to_local.transform_box(&bounds.shifted(-pose.translation()));
        match self {
            Self::Near(Near { bounds, factor }) => {
                Self::Near(Near { bounds: local(bounds), factor: factor / to_local.max_stretch() })
            }
            Self::Sweep { start, velocity } => {
                Self::Sweep { start: local(start), velocity: to_local.transform_vector(velocity) }
            }
        }
    }
}
