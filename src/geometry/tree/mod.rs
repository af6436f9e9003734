//! A tree of boxes, eight to a node, cheap enough to rebuild every frame.
//!
//! The boxes are put in an [`Order`] and packed eight at a time, level upon level (Kamel and
//! Faloutsos, "On packing R-trees", 1993). A node keeps each coordinate of its eight boxes side by
//! side, so one vector instruction compares them all. Which instructions is chosen at run time.

mod hilbert;
mod join;
mod median;
mod probe;
mod radix;
mod search;

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
pub(crate) use hilbert::HilbertSorter;
pub(crate) use join::{Join, NodePair};
pub(crate) use probe::{BoxProbe, Farthest, Near, Probe, Sweep};
pub(crate) use radix::{DIGIT_BITS, radix_sort};
pub(crate) use search::STOP;

use super::aabb::BOUNDLESS;
use super::{Aabb, Vector};

const LANES: usize = 8;

/// Which groups a box is in, and which it wants to meet. In a node, the union of all below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Groups {
    pub member_of: u32,
    pub accepts: u32,
}

impl Groups {
    pub const ALL: Self = Self { member_of: u32::MAX, accepts: u32::MAX };
    const NONE: Self = Self { member_of: 0, accepts: 0 };

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self.member_of & other.accepts != 0) & (other.member_of & self.accepts != 0)
    }
}

/// What a tree holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<V> {
    pub bounds: Aabb<V>,
    pub groups: Groups,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Node<V: Vector> {
    min: V::Array<[f32; LANES]>,
    max: V::Array<[f32; LANES]>,
    groups: Groups,
    /// Indices of nodes or, in a leaf, the ids of items.
    children: [u32; LANES],
}

impl<V: Vector> Node<V> {
    #[inline(always)]
    fn empty() -> Self {
        Self {
            min: V::array(|_| [f32::INFINITY; LANES]),
            max: V::array(|_| [f32::NEG_INFINITY; LANES]),
            groups: Groups::NONE,
            children: [0; LANES],
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, child: u32, bounds: &Aabb<V>, groups: Groups) {
        self.children[lane] = child;
        for axis in 0..V::DIM {
            self.min[axis][lane] = bounds.min[axis];
            self.max[axis][lane] = bounds.max[axis];
        }
        self.groups.member_of |= groups.member_of;
        self.groups.accepts |= groups.accepts;
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Aabb<V> {
        Aabb { min: V::from_fn(|i| self.min[i][lane]), max: V::from_fn(|i| self.max[i][lane]) }
    }

    /// Reads a word from each of its cache lines.
    #[inline(always)]
    fn prefetch(&self) -> u32 {
        let rows = self.min.as_ref().iter().chain(self.max.as_ref()).step_by(2);
        rows.fold(self.children[0], |all, row| all ^ row[0].to_bits())
    }

    /// The low and high sides of all eight boxes along one axis.
    #[inline(always)]
    pub fn sides<S: Simd>(&self, simd: S, axis: usize) -> [f32x8<S>; 2] {
        [f32x8::load_array_ref(simd, &self.min[axis]), f32x8::load_array_ref(simd, &self.max[axis])]
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S) -> Aabb<V> {
        let mut bounds = Aabb::<V>::empty();
        for axis in 0..V::DIM {
            let [min, max] = self.sides(simd, axis);
            bounds.min[axis] = min.reduce_min();
            bounds.max[axis] = max.reduce_max();
        }
        bounds
    }
}

/// How boxes are grouped into nodes. Any order gives the same answers.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    /// Quick to build.
    Hilbert,
    /// Quick to search.
    Median,
}

#[derive(Clone, Debug)]
pub(crate) struct BoxTree<V: Vector> {
    /// The leaves first and the root last.
    nodes: Vec<Node<V>>,
    /// The items' ids, in the order of the leaves' lanes.
    ids: Vec<u32>,
}

impl<V: Vector> Default for BoxTree<V> {
    fn default() -> Self {
        Self { nodes: Vec::new(), ids: Vec::new() }
    }
}

impl<V: Vector> BoxTree<V> {
    /// A tree whose ids are the positions of `boxes`.
    pub fn new(boxes: impl IntoIterator<Item = Aabb<V>>, order: Order) -> Self {
        let items: Vec<_> =
            boxes.into_iter().map(|bounds| Item { bounds, groups: Groups::ALL }).collect();
        Self::of_items((0..items.len() as u32).collect(), |id| &items[id as usize], order)
    }

    pub fn of_items<'a>(
        mut ids: Vec<u32>,
        item: impl Fn(u32) -> &'a Item<V> + Copy,
        order: Order,
    ) -> Self {
        match order {
            Order::Hilbert => HilbertSorter::default().sort(item, &mut ids),
            Order::Median => median::sort(item, &mut ids),
        }
        let mut tree = Self { nodes: Vec::new(), ids };
        tree.refit(item);
        tree
    }

    /// Builds it anew in the Hilbert order, with no allocation, and returns what `refit` does.
    pub fn rebuild<'a>(
        &mut self,
        ids: &[u32],
        item: impl Fn(u32) -> &'a Item<V> + Copy,
        sorter: &mut HilbertSorter,
    ) -> f32 {
        ids.clone_into(&mut self.ids);
        sorter.sort(item, &mut self.ids);
        self.refit(item)
    }

    /// Follows the items as they move, in the same order. Returns the sum of the leaves' sides, which
    /// grows as the order goes stale.
    pub fn refit<'a>(&mut self, item: impl Fn(u32) -> &'a Item<V>) -> f32 {
        self.nodes.clear();
        self.nodes.reserve(self.ids.len() / (LANES - 1) + LANES);
        dispatch!(Level::new(), simd => self.pack(simd, item))
    }

    #[inline(always)]
    fn pack<'a, S: Simd>(&mut self, simd: S, item: impl Fn(u32) -> &'a Item<V>) -> f32 {
        for ids in self.ids.chunks(LANES) {
            let mut leaf = Node::empty();
            for (lane, &id) in (0..LANES).zip(ids) {
                leaf.set(lane, id, &item(id).bounds, item(id).groups);
            }
            self.nodes.push(leaf);
        }
        let mut level = 0..self.nodes.len();
        let mut perimeter = 0.0;
        while level.len() > 1 {
            for first in level.clone().step_by(LANES) {
                let mut parent = Node::empty();
                for (lane, child) in (0..LANES).zip(&self.nodes[first..level.end]) {
                    let bounds = child.bounds(simd);
                    parent.set(lane, (first + lane) as u32, &bounds, child.groups);
                    let counts = level.start == 0 && bounds.size().taxicab_length() < BOUNDLESS;
                    perimeter += if counts { bounds.size().taxicab_length() } else { 0.0 };
                }
                self.nodes.push(parent);
            }
            level = level.end..self.nodes.len();
        }
        perimeter
    }

    /// The ids in the tree's own order, removed ones included.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    pub fn live_ids(&self) -> impl Iterator<Item = u32> {
        let lanes = self
            .nodes
            .iter()
            .flat_map(|node| (0..LANES).map(move |lane| node.min[0][lane] <= node.max[0][lane]));
        self.ids.iter().zip(lanes).filter_map(|(&id, is_live)| is_live.then_some(id))
    }

    /// Empties one lane. The boxes above it stay as large as they were.
    pub fn remove(&mut self, position: usize) {
        self.nodes[position / LANES].set(position % LANES, 0, &Aabb::empty(), Groups::NONE);
    }

    /// A box round everything.
    pub fn bounds(&self) -> Aabb<V> {
        let lanes = self.nodes.last().into_iter().flat_map(|root| (0..LANES).map(|i| root.lane(i)));
        lanes.fold(Aabb::empty(), |all, lane| all.union(&lane))
    }

    #[inline(always)]
    fn is_leaf(&self, node: u32) -> bool {
        (node as usize) * LANES < self.ids.len()
    }

    fn root(&self) -> Option<u32> {
        (self.nodes.len() as u32).checked_sub(1)
    }
}

/// The positions of a mask's set bits, lowest first.
#[inline(always)]
fn set_bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(bit)
    })
}
