//! Orders boxes along a Hilbert curve, so that neighbours in the order are neighbours in space.
//!
//! The grid under the curve fits itself to the boxes. It leaves out axes along which they hardly
//! spread, so a flat world gets a flat curve and a stack a line. A cell that is still crowded is
//! sorted again on a grid of its own, so tight clusters in a vast world lose nothing.

use fearless_simd::{Level, Simd, dispatch, f32x16, i32x16, prelude::*};

use super::{Item, LANES, radix_sort};
use crate::geometry::{Aabb, Vector};

/// More axes than this would leave too few bits for each.
const MAX_AXES: usize = 6;
const BATCH: usize = 16;

/// Holds only working memory.
#[derive(Clone, Default)]
pub(crate) struct HilbertSorter {
    entries: Vec<u64>,
    spare: Vec<u64>,
}

impl HilbertSorter {
    pub(super) fn sort<'a, V: Vector>(
        &mut self,
        item: impl Fn(u32) -> &'a Item<V> + Copy,
        ids: &mut [u32],
    ) {
        self.entries.clear();
        self.entries.extend(ids.iter().map(|&id| u64::from(id)));
        sort(item, &mut self.entries, &mut self.spare);
        ids.iter_mut().zip(&self.entries).for_each(|(id, &entry)| *id = entry as u32);
    }
}

/// Sorts `order`, whose low halves are ids. The high halves are overwritten with keys.
fn sort<'a, V: Vector>(
    item: impl Fn(u32) -> &'a Item<V> + Copy,
    order: &mut [u64],
    spare: &mut Vec<u64>,
) {
    if order.len() <= LANES {
        return;
    }
    let centers = order.iter().map(|&entry| doubled_center(item, entry)).collect();
    let Some(grid) = Grid::fit(centers, order.len()) else { return };
    dispatch!(Level::new(), simd => grid.write_keys(simd, item, order));
    radix_sort(order, spare, 32..32 + grid.bits * grid.axis_count as u32);

    // A run of two leaves' worth or more cannot slip between these probes.
    let mut probe = 0;
    let total = order.len();
    while probe + LANES < total {
        let key = order[probe] >> 32;
        if key != order[probe + LANES] >> 32 {
            probe += LANES;
            continue;
        }
        let same = |entry: &&u64| **entry >> 32 == key;
        let start = probe - order[..probe].iter().rev().take_while(same).count();
        probe += order[probe..].iter().take_while(same).count();
        let crowd = &mut order[start..probe];
        if crowd.len() < total {
            sort(item, crowd, spare);
            crowd.iter_mut().for_each(|entry| *entry = key << 32 | *entry & u64::from(u32::MAX));
        }
    }
}

#[inline(always)]
fn doubled_center<'a, V: Vector>(item: impl Fn(u32) -> &'a Item<V>, entry: u64) -> V {
    let bounds = &item(entry as u32).bounds;
    bounds.min + bounds.max
}

/// Cubic cells over the widest axes.
struct Grid<V: Vector> {
    origin: V,
    cells_per_unit: f32,
    /// Widest first.
    axes: V::Array<usize>,
    axis_count: usize,
    /// For each axis.
    bits: u32,
}

impl<V: Vector> Grid<V> {
    /// `None` if the centres all coincide.
    fn fit(centers: Aabb<V>, count: usize) -> Option<Self> {
        let size = centers.size();
        let mut axes = V::array(|i| i);
        axes.as_mut().sort_unstable_by(|&a, &b| size[b].total_cmp(&size[a]).then(a.cmp(&b)));
        let widest = size[axes[0]];

        // An axis counts if it is wider than a leaf would be without it.
        let mut leaf_volume = LANES as f32 / count as f32;
        let mut axis_count = 1;
        while axis_count < V::DIM.min(MAX_AXES) {
            let width = size[axes[axis_count]] / widest;
            if width.powi(axis_count as i32) <= leaf_volume {
                break;
            }
            leaf_volume *= width;
            axis_count += 1;
        }
        // Enough cells to tell the boxes within a leaf apart.
        let key_bits = (32.0 / leaf_volume).log2().min(24.0) as u32;
        let bits = key_bits.div_ceil(axis_count as u32).max(1);
        let cells_per_unit = ((1 << bits) as f32).next_down() / widest;
        cells_per_unit.is_finite().then_some(Self {
            origin: centers.min,
            cells_per_unit,
            axes,
            axis_count,
            bits,
        })
    }

    /// Skilling's transform ("Programming the Hilbert curve", 2004), on a batch at a time.
    #[inline(always)]
    fn write_keys<'a, S: Simd>(
        &self,
        simd: S,
        item: impl Fn(u32) -> &'a Item<V> + Copy,
        order: &mut [u64],
    ) {
        let zero = i32x16::splat(simd, 0);
        let mut centers = V::array(|_| [0.0; BATCH]);
        for batch in order.chunks_mut(BATCH) {
            for (lane, &entry) in (0..BATCH).zip(batch.iter()) {
                let center = doubled_center(item, entry);
                (0..V::DIM).for_each(|axis| centers[axis][lane] = center[axis]);
            }
            let mut cells = [zero; MAX_AXES];
            for (cell, &axis) in cells.iter_mut().zip(self.axes.as_ref()) {
                let offset = f32x16::load_array_ref(simd, &centers[axis]) - self.origin[axis];
                let last = ((1 << self.bits) - 1) as f32;
                *cell = (offset * self.cells_per_unit).min(last).to_int();
            }
            let mut first = cells[0];
            let mut key = zero;
            for level in (0..self.bits).rev() {
                let bit = i32x16::splat(simd, 1 << level);
                let below = i32x16::splat(simd, (1 << level) - 1);
                let upper = (first & bit).simd_eq(bit).to_vector();
                key = key + key - upper;
                first ^= below & upper;
                for cell in &mut cells[1..self.axis_count] {
                    // The upper half reflects the first axis; the lower half trades places with it.
                    let upper = (*cell & bit).simd_eq(bit).to_vector();
                    let traded = (first ^ *cell) & below & !upper;
                    key = key + key - upper;
                    first = first ^ (below & upper) ^ traded;
                    *cell ^= traded;
                }
            }
            for shift in [1, 2, 4, 8, 16] {
                key ^= key >> shift;
            }
            for (entry, key) in batch.iter_mut().zip(key.to_array()) {
                *entry = (key as u64) << 32 | *entry & u64::from(u32::MAX);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use crate::geometry::Aabb;
    use crate::geometry::tree::{BoxTree, Order};

    #[test]
    fn a_lattice_is_walked_in_unit_steps_even_when_flat() {
        for [columns, rows, layers] in [[8, 8, 8], [16, 1, 16], [1, 500, 1]] {
            let point = |i: u32| {
                Vec3::new(
                    (i % columns) as f32,
                    (i / columns % rows) as f32,
                    (i / columns / rows) as f32,
                )
            };
            let tree = BoxTree::new(
                (0..columns * rows * layers).map(|i| Aabb::point(point(i))),
                Order::Hilbert,
            );
            assert!(
                tree.ids().windows(2).all(|step| point(step[0]).distance(point(step[1])) == 1.0)
            );
        }
    }
}
