//! A sparse set of grid cells, at about a bit each where they are dense.
//!
//! It is a tree with 64 places to a node: 8 × 8 in 2D and 4 × 4 × 4 in 3D. A mask tells which are
//! taken, and only those are stored. Clones share their nodes, so an edit copies one path at most.

use std::sync::Arc;

use crate::geometry::Vector;

/// Wide enough for any `i32` cell and the root that holds it.
pub(super) type Coordinates<V> = <V as Vector>::Array<i64>;

#[derive(Clone, Debug)]
pub(super) struct CellSet<V: Vector> {
    pub root: Node,
    /// The root's lowest cell.
    pub origin: Coordinates<V>,
    /// Each of the root's places is 2 to this power cells wide.
    pub shift: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub mask: u64,
    pub children: Children,
}

#[derive(Clone, Debug)]
pub(super) enum Children {
    /// Each is the mask of 64 cells.
    Bricks(Arc<[u64]>),
    Nodes(Arc<[Node]>),
}

/// How many of a mask's places are taken before `place`.
#[inline(always)]
pub(super) fn rank(mask: u64, place: u32) -> usize {
    (mask & !(u64::MAX << place)).count_ones() as usize
}

impl<V: Vector> CellSet<V> {
    /// The bits of a place for each axis. The first axis has the highest.
    pub const BITS: u32 = 6 / V::DIM as u32;

    pub fn new() -> Self {
        Self { root: Node::empty(true), origin: V::array(|_| 0), shift: Self::BITS }
    }

    /// The place that holds the cell at `offset`, in a node whose places are `1 << shift` wide.
    #[inline(always)]
    pub fn place(offset: &Coordinates<V>, shift: u32) -> u32 {
        let digit = |axis: usize| (offset[axis] >> shift) as u32 & ((1 << Self::BITS) - 1);
        (0..V::DIM).fold(0, |place, axis| place << Self::BITS | digit(axis))
    }

    #[inline(always)]
    fn offset(&self, cell: &Coordinates<V>) -> Option<Coordinates<V>> {
        let offset = V::array(|axis| cell[axis] - self.origin[axis]);
        offset.as_ref().iter().all(|it| it >> (self.shift + Self::BITS) == 0).then_some(offset)
    }

    pub fn contains(&self, cell: &Coordinates<V>) -> bool {
        let Some(offset) = self.offset(cell) else { return false };
        let mut node = &self.root;
        let mut shift = self.shift;
        loop {
            let place = Self::place(&offset, shift);
            if node.mask >> place & 1 == 0 {
                return false;
            }
            match &node.children {
                Children::Nodes(nodes) => node = &nodes[rank(node.mask, place)],
                Children::Bricks(bricks) => {
                    return bricks[rank(node.mask, place)] >> Self::place(&offset, 0) & 1 == 1;
                }
            }
            shift -= Self::BITS;
        }
    }

    /// Changes the mask of the brick that holds `cell`.
    pub fn edit_brick(&mut self, cell: &Coordinates<V>, edit: impl FnOnce(&mut u64)) {
        let offset = loop {
            match self.offset(cell) {
                Some(offset) => break offset,
                None => self.grow_toward(cell),
            }
        };
        self.root.edit::<V>(&offset, self.shift, edit);
    }

    fn grow_toward(&mut self, cell: &Coordinates<V>) {
        if self.root.mask == 0 {
            let shift = Self::BITS;
            let origin = V::array(|axis| cell[axis] >> (2 * shift) << (2 * shift));
            *self = Self { root: Node::empty(true), origin, shift };
            return;
        }
        // The old root goes in the middle or at the far end, so there is room on the cell's side.
        self.shift += Self::BITS;
        let last = (1 << Self::BITS) - 1;
        let digit = |axis: usize| if cell[axis] < self.origin[axis] { last } else { last / 2 };
        let offset = V::array(|axis| digit(axis) << self.shift);
        self.origin = V::array(|axis| self.origin[axis] - offset[axis]);
        let children = Children::Nodes([self.root.clone()].into());
        self.root = Node { mask: 1 << Self::place(&offset, self.shift), children };
    }

    /// Visits each brick's lowest cell and its mask.
    #[cfg(feature = "serde")]
    pub fn for_each_brick(&self, visit: &mut impl FnMut(Coordinates<V>, u64)) {
        self.root.for_each_brick::<V>(self.origin, self.shift, visit);
    }

    /// The lowest cell of a place, in a node that starts at `origin`.
    pub fn corner(origin: &Coordinates<V>, shift: u32, place: u32) -> Coordinates<V> {
        let digit = |axis: usize| {
            place >> ((V::DIM - 1 - axis) as u32 * Self::BITS) & ((1 << Self::BITS) - 1)
        };
        V::array(|axis| origin[axis] + (i64::from(digit(axis)) << shift))
    }
}

impl Node {
    fn empty(holds_bricks: bool) -> Self {
        let children = if holds_bricks {
            Children::Bricks(Arc::default())
        } else {
            Children::Nodes(Arc::default())
        };
        Self { mask: 0, children }
    }

    fn edit<V: Vector>(
        &mut self,
        offset: &Coordinates<V>,
        shift: u32,
        edit: impl FnOnce(&mut u64),
    ) {
        let place = CellSet::<V>::place(offset, shift);
        let below = shift - CellSet::<V>::BITS;
        match &mut self.children {
            Children::Bricks(bricks) => edit_child(
                &mut self.mask,
                bricks,
                place,
                || 0,
                |brick| {
                    edit(brick);
                    *brick != 0
                },
            ),
            Children::Nodes(nodes) => {
                let empty = || Self::empty(below == CellSet::<V>::BITS);
                edit_child(&mut self.mask, nodes, place, empty, |node| {
                    node.edit::<V>(offset, below, edit);
                    node.mask != 0
                });
            }
        }
    }

    #[cfg(feature = "serde")]
    fn for_each_brick<V: Vector>(
        &self,
        origin: Coordinates<V>,
        shift: u32,
        visit: &mut impl FnMut(Coordinates<V>, u64),
    ) {
        for (index, place) in (0..64).filter(|place| self.mask >> place & 1 == 1).enumerate() {
            let corner = CellSet::<V>::corner(&origin, shift, place);
            match &self.children {
                Children::Bricks(bricks) => visit(corner, bricks[index]),
                Children::Nodes(nodes) => {
                    nodes[index].for_each_brick::<V>(corner, shift - CellSet::<V>::BITS, visit)
                }
            }
        }
    }
}

/// Edits the child at `place`, which is made if it is missing, and dropped unless `edit` keeps it.
fn edit_child<T: Clone>(
    mask: &mut u64,
    children: &mut Arc<[T]>,
    place: u32,
    empty: impl FnOnce() -> T,
    edit: impl FnOnce(&mut T) -> bool,
) {
    let index = rank(*mask, place);
    if *mask >> place & 1 == 1 {
        if edit(&mut Arc::make_mut(children)[index]) {
            return;
        }
        *children = children[..index].iter().chain(&children[index + 1..]).cloned().collect();
    } else {
        let mut child = empty();
        if !edit(&mut child) {
            return;
        }
        *children =
            children[..index].iter().chain([&child]).chain(&children[index..]).cloned().collect();
    }
    *mask ^= 1 << place;
}
