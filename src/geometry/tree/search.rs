//! Branch and bound: the one traversal behind rays, sweeps, regions and nearest points.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::probe::{BoxProbe, Probe, Sweep};
use super::{BoxTree, set_bits};
use crate::geometry::Vector;

/// The limit that ends a search.
pub(crate) const STOP: f32 = f32::NEG_INFINITY;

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

    #[inline]
    pub fn search_box(
        &self,
        probe: &BoxProbe<V>,
        limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        match *probe {
            BoxProbe::Near(near) => self.search(&near, limit, visit),
            BoxProbe::Sweep { start, velocity } => {
                self.search(&Sweep::new(start, velocity), limit, visit)
            }
        }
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
