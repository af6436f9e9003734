//! Branch and bound: the one traversal behind rays, sweeps, regions and nearest points.

use fearless_simd::{Level, Simd, dispatch, f32x8, mask32x8, prelude::*};

use super::{BoxTree, Node, set_bits};
use crate::geometry::tolerance::TOUCH;
use crate::geometry::{Aabb, Vector};

/// The limit that ends a search.
pub(crate) const STOP: f32 = f32::NEG_INFINITY;

/// A question that gives each item a cost.
pub(crate) trait Probe<V: Vector> {
    /// The least that anything within each box can cost. Infinity or NaN rules a box out.
    fn least_costs<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x8<S>;
}

impl<V: Vector> BoxTree<V> {
    /// Visits the items that may cost `limit` or less, cheaper boxes first. Each visit returns
    /// the limit for the rest of the search, and the last limit is returned.
    #[inline]
    pub fn search(
        &self,
        probe: &impl Probe<V>,
        limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        let Some(root) = self.root() else { return limit };
        dispatch!(Level::new(), simd => self.search_below(simd, root, probe, limit, visit))
    }

    #[inline(always)]
    fn search_below<S: Simd>(
        &self,
        simd: S,
        index: u32,
        probe: &impl Probe<V>,
        mut limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        let node = &self.nodes[index as usize];
        let costs = probe.least_costs(simd, node);
        let mut open = costs.simd_le(limit.min(f32::MAX)).to_bitmask();
        let costs = costs.to_array();
        while let Some(lane) = set_bits(open)
            .reduce(|a, b| if costs[b as usize % 8] < costs[a as usize % 8] { b } else { a })
            && costs[lane as usize % 8] <= limit
        {
            open &= !(1 << lane);
            let child = node.children[lane as usize % 8];
            limit = if self.is_leaf(index) {
                visit(child)
            } else {
                self.search_child(simd, child, probe, limit, visit)
            };
        }
        limit
    }

    /// Breaks the inlining of the recursion, and turns the vector unit's features on again.
    fn search_child<S: Simd>(
        &self,
        simd: S,
        index: u32,
        probe: &impl Probe<V>,
        limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        simd.vectorize(
            #[inline(always)]
            || self.search_below(simd, index, probe, limit, visit),
        )
    }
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
pub(crate) struct Near<V>(pub Aabb<V>, pub f32);

impl<V: Vector> Probe<V> for Near<V> {
    #[inline(always)]
    fn least_costs<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x8<S> {
        let mut square = f32x8::splat(simd, 0.0);
        for axis in 0..V::DIM {
            let [min, max] = node.sides(simd, axis);
            let gap = (min - self.0.max[axis]).max(-max + self.0.min[axis]).max(0.0);
            square += gap * gap;
        }
        square.sqrt() * self.1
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
        let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), never);
        for axis in 0..V::DIM {
            let ([min, max], rate) = (node.sides(simd, axis), self.time_per_unit[axis]);
            let (low, high) =
                ((min - self.start.max[axis]) * rate, (max - self.start.min[axis]) * rate);
            let (near, far) = if rate < 0.0 { (high, low) } else { (low, high) };
            (enter, leave) = (enter.max(near), leave.min(far));
        }
        let enter = enter * (1.0 - TOUCH);
        enter.simd_le(leave).select(enter, never)
    }
}
