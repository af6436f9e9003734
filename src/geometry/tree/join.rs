//! Finds the overlapping boxes of two trees, or of one tree with itself.
//!
//! Both trees descend together, a level at a time. Each pair of nodes yields an 8 × 8 matrix of
//! overlaps with no branches, whose set bits are the next level's pairs.

use std::hint::black_box;

use fearless_simd::{Level, Simd, dispatch, mask32x8, prelude::*};

use super::{BoxTree, LANES, Node, set_bits};
use crate::geometry::Vector;

/// A node of each tree.
pub(crate) type NodePair = [u32; 2];

/// The bits of a matrix on and above its diagonal.
const UPPER_TRIANGLE: u64 = 0x80c0_e0f0_f8fc_feff;
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

/// This many nodes fit the nearest cache.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Join<'a, V: Vector>(pub &'a BoxTree<V>, pub &'a BoxTree<V>);

impl<V: Vector> Join<'_, V> {
    pub fn roots(self) -> Option<NodePair> {
        Some([self.0.root()?, self.1.root()?])
    }

    /// Replaces `pairs` with the pairs below them until there are `enough` or none, and adds to
    /// `found` the ids of the overlapping items met on the way. Groups prune whole nodes only, so
    /// the caller still checks them for each pair found.
    pub fn descend(
        self,
        pairs: &mut Vec<NodePair>,
        spare: &mut Vec<NodePair>,
        found: &mut Vec<[u32; 2]>,
        enough: usize,
    ) {
        while (1..enough).contains(&pairs.len()) {
            spare.clear();
            for batch in pairs.chunks(BATCH) {
                // The second of two trees is large and cold. A tight loop fetches many nodes at once.
                if !std::ptr::eq(self.0, self.1) {
                    black_box(
                        batch
                            .iter()
                            .fold(0, |all, &[_, j]| all ^ self.1.nodes[j as usize].prefetch()),
                    );
                }
                dispatch!(Level::new(), simd => self.expand(simd, batch, spare, found));
            }
            std::mem::swap(pairs, spare);
        }
    }

    #[inline(always)]
    fn expand<S: Simd>(
        self,
        simd: S,
        pairs: &[NodePair],
        below: &mut Vec<NodePair>,
        found: &mut Vec<[u32; 2]>,
    ) {
        let Self(left, right) = self;
        let one_tree = std::ptr::eq(left, right);
        for &[i, j] in pairs {
            let a = &left.nodes[i as usize];
            let b = &right.nodes[j as usize];
            if !a.groups.meets(b.groups) {
                continue;
            }
            let leaves = (left.is_leaf(i), right.is_leaf(j));
            let own = if leaves.0 { UPPER_TRIANGLE & !DIAGONAL } else { UPPER_TRIANGLE };
            let wanted = std::hint::select_unpredictable(one_tree & (i == j), own, u64::MAX);
            let matrix = overlap_matrix(simd, a, b) & wanted;
            let children =
                |bit| [a.children[bit as usize / LANES % LANES], b.children[bit as usize % LANES]];
            match leaves {
                (true, true) => set_bits(matrix).for_each(|bit| found.push(children(bit))),
                (false, false) => set_bits(matrix).for_each(|bit| below.push(children(bit))),
                (true, false) => {
                    let columns =
                        [32, 16, 8].into_iter().fold(matrix, |rows, shift| rows | rows >> shift);
                    set_bits(columns & 0xff).for_each(|bit| below.push([i, children(bit)[1]]));
                }
                (false, true) => {
                    let rows = [4, 2, 1]
                        .into_iter()
                        .fold(matrix, |columns, shift| columns | columns >> shift);
                    set_bits(rows & 0x0101_0101_0101_0101)
                        .for_each(|bit| below.push([children(bit)[0], j]));
                }
            }
        }
    }
}

/// Bit `8 * i + j` is set if box `i` of `a` overlaps box `j` of `b`.
#[inline(always)]
fn overlap_matrix<S: Simd, V: Vector>(simd: S, a: &Node<V>, b: &Node<V>) -> u64 {
    let mut matrix = 0;
    for row in 0..LANES {
        let mut overlap = mask32x8::splat(simd, true);
        for axis in 0..V::DIM {
            let [min, max] = b.sides(simd, axis);
            overlap &= min.simd_le(a.max[axis][row]) & max.simd_ge(a.min[axis][row]);
        }
        matrix |= overlap.to_bitmask() << (row * LANES);
    }
    matrix
}
