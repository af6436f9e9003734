//! Tile maps and voxel worlds: a box for each filled cell of a grid.

use std::any::Any;
use std::sync::Arc;

use super::cell_set::{CellSet, Children, Coordinates, Node, rank};
use super::convex::Convex;
use super::kind::{Composite, Kind, Part, PartVisitor, Shape};
use super::rounded::Rounded;
use super::slabs::{Row, SlabProbe, SlabSweep, Span};
use crate::geometry::error::check_extent;
use crate::geometry::tolerance::BOX_PADDING;
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Aabb, Placed, Pose, ShapeError, Vector};

#[derive(Clone, Debug)]
pub(crate) struct Voxels<V: Vector> {
    pub(super) cells: CellSet<V>,
    pub(super) cell_size: V,
    per_cell_size: V,
    /// One cell's box, at the origin.
    cell: Convex<V>,
    count: usize,
    /// It grows with each new cell, and does not shrink.
    bounds: Aabb<V>,
}

fn widen<V: Vector>(cell: V::Cell) -> Coordinates<V> {
    V::array(|axis| i64::from(cell[axis]))
}

impl<V: Vector> Voxels<V> {
    /// A part's id holds this many of the low bits of each coordinate.
    const ID_BITS: u32 = 32 / V::DIM as u32;

    pub(super) fn new(cell_size: V) -> Result<Self, ShapeError> {
        if V::DIM > 3 {
            return Err(ShapeError::TooManyDimensions);
        }
        for axis in 0..V::DIM {
            check_extent("cell size", cell_size[axis])?;
        }
        Ok(Self {
            cells: CellSet::new(),
            cell_size,
            per_cell_size: V::from_fn(|axis| cell_size[axis].recip()),
            cell: Convex::cuboid(cell_size * 0.5),
            count: 0,
            bounds: Aabb::empty(),
        })
    }

    /// Fills the cells that `mask` has, in the brick that holds `cell`.
    pub(super) fn fill_brick(&mut self, cell: &Coordinates<V>, mask: u64) {
        let mut new = 0;
        self.cells.edit_brick(cell, |brick| {
            new = mask & !*brick;
            *brick |= mask;
        });
        self.count += new.count_ones() as usize;
        let brick = V::array(|axis| cell[axis] >> CellSet::<V>::BITS << CellSet::<V>::BITS);
        while new != 0 {
            let center = self.center(&CellSet::<V>::corner(&brick, 0, new.trailing_zeros()));
            self.bounds = self.bounds.union(&Aabb::around(center, self.cell_size * 0.5));
            new &= new - 1;
        }
    }

    fn set(&mut self, cell: &Coordinates<V>, filled: bool) {
        let bit = 1 << CellSet::<V>::place(cell, 0);
        if filled {
            self.fill_brick(cell, bit);
        } else {
            self.cells.edit_brick(cell, |brick| *brick &= !bit);
            self.count -= 1;
        }
    }

    #[inline(always)]
    fn center(&self, cell: &Coordinates<V>) -> V {
        V::from_fn(|axis| (cell[axis] as f32 + 0.5) * self.cell_size[axis])
    }

    #[inline(always)]
    fn id(cell: &Coordinates<V>) -> u32 {
        let low_bits = |axis: usize| cell[axis] as u32 & ((1 << Self::ID_BITS) - 1);
        (0..V::DIM).fold(0, |id, axis| id << Self::ID_BITS | low_bits(axis))
    }

    /// Of all the cells that have this id, the nearest to `point`.
    fn cell_near(&self, id: u32, point: V) -> V::Cell {
        V::cell(|axis| {
            let near = (point[axis] * self.per_cell_size[axis]) as i32;
            let low_bits = (id >> ((V::DIM - 1 - axis) as u32 * Self::ID_BITS)) as i32;
            // The shifts keep the difference's low bits, with their sign.
            let spare = 32 - Self::ID_BITS;
            near.wrapping_add(low_bits.wrapping_sub(near) << spare >> spare)
        })
    }

    /// The edges of a filled cell that show: where the surface ends in 2D, or bends in 3D.
    pub fn for_each_edge(&self, cell: V::Cell, mut visit: impl FnMut([V; 2])) {
        let is_filled =
            |step: V| self.cells.contains(&V::array(|i| i64::from(cell[i]) + step[i] as i64));
        let point = |step: V| {
            self.center(&widen::<V>(cell)) + step.zip_with(self.cell_size, |a, b| a * b / 2.0)
        };
        for axis in 0..V::DIM {
            let [along, u, v] = [0, 1, 2].map(|turn| V::axis((axis + turn) % V::DIM));
            let mut draw = |middle: V| visit([point(middle - along), point(middle + along)]);
            for u in [u, -u] {
                if V::DIM == 2 {
                    if !is_filled(u) {
                        draw(u);
                    }
                    continue;
                }
                for v in [v, -v] {
                    let is_ridge = !is_filled(u) && !is_filled(v);
                    if is_ridge || !is_filled(u) && is_filled(u + v) {
                        draw(u + v);
                    }
                }
            }
        }
    }

    fn search_node<P: SlabProbe>(
        &self,
        probe: &P,
        node: &Node,
        (origin, shift): (Coordinates<V>, u32),
        span: Span,
        limit: f32,
        visit: &mut PartVisitor<V>,
    ) -> f32 {
        self.walk(probe, node.mask, (origin, shift), span, limit, |place, span, limit| {
            let corner = CellSet::<V>::corner(&origin, shift, place);
            let span = probe.within(span);
            match &node.children {
                Children::Nodes(nodes) => {
                    let child = &nodes[rank(node.mask, place)];
                    self.search_node(
                        probe,
                        child,
                        (corner, shift - CellSet::<V>::BITS),
                        span,
                        limit,
                        visit,
                    )
                }
                Children::Bricks(bricks) => self.search_brick(
                    probe,
                    bricks[rank(node.mask, place)],
                    corner,
                    span,
                    limit,
                    visit,
                ),
            }
        })
    }

    #[inline(never)]
    fn search_brick<P: SlabProbe>(
        &self,
        probe: &P,
        mask: u64,
        origin: Coordinates<V>,
        span: Span,
        limit: f32,
        visit: &mut PartVisitor<V>,
    ) -> f32 {
        self.walk(probe, mask, (origin, 0), span, limit, |place, _, _| {
            let cell = CellSet::<V>::corner(&origin, 0, place);
            visit(Part {
                id: Self::id(&cell),
                shape: &self.cell,
                pose: Some(&Pose::from(self.center(&cell))),
            })
        })
    }

    /// Visits the taken places of one node that the probe reaches.
    #[inline(always)]
    fn walk<P: SlabProbe>(
        &self,
        probe: &P,
        mask: u64,
        (origin, shift): (Coordinates<V>, u32),
        span: Span,
        limit: f32,
        mut visit: impl FnMut(u32, Span, f32) -> f32,
    ) -> f32 {
        let bits = CellSet::<V>::BITS;
        let cells_wide = (1_i64 << shift) as f32;
        let row = |axis: usize| Row {
            axis,
            origin: origin[axis] as f32 * self.cell_size[axis],
            width: cells_wide * self.cell_size[axis],
            per_width: self.per_cell_size[axis] / cells_wide,
            first: 0,
            last: (1 << bits) - 1,
        };
        // The places that share their first coordinates are a run of bits in the mask.
        let any_in = |prefix: u32, axes_left: u32| {
            let run = 1 << (bits * axes_left);
            mask >> (prefix * run) & !(u64::MAX << run) != 0
        };
        let [second, third] = [row(1), row(V::DIM - 1)];
        let after_first = V::DIM as u32 - 1;
        probe.walk(
            row(0),
            span,
            limit,
            |x| any_in(x, after_first),
            |x, span, limit| {
                probe.walk(
                    second,
                    span,
                    limit,
                    |y| any_in(x << bits | y, after_first - 1),
                    |y, span, limit| {
                        let xy = x << bits | y;
                        if V::DIM == 2 {
                            return visit(xy, span, limit);
                        }
                        probe.walk(
                            third,
                            span,
                            limit,
                            |z| any_in(xy << bits | z, 0),
                            |z, span, limit| visit(xy << bits | z, span, limit),
                        )
                    },
                )
            },
        )
    }
}

impl<V: Vector> Composite<V> for Voxels<V> {
    fn bounds(&self) -> Aabb<V> {
        if self.count == 0 { Aabb::point(V::ZERO) } else { self.bounds }
    }

    fn part_count(&self) -> usize {
        self.count
    }

    fn search(&self, probe: &BoxProbe<V>, limit: f32, visit: &mut PartVisitor<V>) -> f32 {
        let CellSet { root, origin, shift } = &self.cells;
        let place = (*origin, *shift);
        match probe.grown(BOX_PADDING * self.bounds().reach()) {
            BoxProbe::Near(near) => self.search_node(&near, root, place, Span::WHOLE, limit, visit),
            BoxProbe::Sweep { start, velocity } => self.search_node(
                &SlabSweep::new(start, velocity),
                root,
                place,
                Span::WHOLE,
                limit,
                visit,
            ),
        }
    }
}

impl<V: Vector> Shape<V> {
    /// A box for each of `cells`, in 2D or 3D. Cell `c` spans from `c * cell_size` to
    /// `(c + 1) * cell_size`. There may be none, and [`set_voxel`](Self::set_voxel) changes them.
    pub fn voxels(
        cell_size: V,
        cells: impl IntoIterator<Item = V::Cell>,
    ) -> Result<Self, ShapeError> {
        let mut voxels = Voxels::new(cell_size)?;
        let brick_of = |cell: V::Cell| V::cell(|axis| cell[axis] >> CellSet::<V>::BITS);
        let bit = |cell: V::Cell| 1 << CellSet::<V>::place(&widen::<V>(cell), 0);
        let mut cells = cells.into_iter().peekable();
        while let Some(cell) = cells.next() {
            let mut mask = bit(cell);
            while let Some(next) = cells.next_if(|&next| brick_of(next) == brick_of(cell)) {
                mask |= bit(next);
            }
            voxels.fill_brick(&widen::<V>(cell), mask);
        }
        Self::composite(voxels)
    }

    /// Whether this is [`voxels`](Self::voxels), and that cell is filled.
    pub fn voxel(&self, cell: V::Cell) -> bool {
        self.as_voxels().is_some_and(|voxels| voxels.cells.contains(&widen::<V>(cell)))
    }

    /// Fills or empties any cell, and says whether that changed it. Clones keep their own cells.
    /// A shape that is not [`voxels`](Self::voxels) never changes.
    pub fn set_voxel(&mut self, cell: V::Cell, filled: bool) -> bool {
        let cell = widen::<V>(cell);
        let changes = self.as_voxels().is_some_and(|voxels| voxels.cells.contains(&cell) != filled);
        if changes && let Kind::Composite(composite) = &mut self.kind {
            set_cell(composite, &cell, filled);
            self.reach = composite.bounds().reach();
        }
        changes
    }

    #[inline]
    pub(crate) fn as_voxels(&self) -> Option<&Voxels<V>> {
        let mut composite = self.as_composite()?;
        while let Some(rounded) = composite.downcast::<Rounded<V>>() {
            composite = &*rounded.inner;
        }
        composite.downcast()
    }
}

fn set_cell<V: Vector>(composite: &mut Arc<dyn Composite<V>>, cell: &Coordinates<V>, filled: bool) {
    let unshared =
        Arc::get_mut(composite).and_then(|it| (it as &mut dyn Any).downcast_mut::<Voxels<V>>());
    if let Some(voxels) = unshared {
        voxels.set(cell, filled);
    } else if let Some(mut voxels) = composite.downcast::<Voxels<V>>().cloned() {
        voxels.set(cell, filled);
        *composite = Arc::new(voxels);
    } else if let Some(mut rounded) = composite.downcast::<Rounded<V>>().cloned() {
        set_cell(&mut rounded.inner, cell, filled);
        *composite = Arc::new(rounded);
    }
}

impl<V: Vector> Placed<'_, V> {
    /// The voxel that an answer's `part` and `point` tell of, if the shape is voxels.
    #[inline]
    pub fn cell(self, part: u32, point: V) -> Option<V::Cell> {
        Some(self.shape.as_voxels()?.cell_near(part, self.pose.local_point(point)))
    }
}
