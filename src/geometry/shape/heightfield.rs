//! Terrain: a height at each point of a grid, and two triangles in each cell.
//!
//! Blocks of cells, and blocks of those, keep their lowest and highest point. A search walks the
//! coarsest grid that its path needs, and goes down only into the blocks whose heights it meets.

use glam::{UVec2, Vec2, Vec3};

use super::convex::Convex;
use super::kind::{Composite, Part, PartVisitor, Shape};
use super::slabs::{Row, SlabProbe, SlabSweep, Span};
use crate::geometry::error::{check_count, check_extent, check_point};
use crate::geometry::tolerance::BOX_PADDING;
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Aabb, Shadow, ShapeError, Vector};

/// A block is 2 to this power wide. At 8 by 8, blocks add a thirtieth to the heights' memory.
const BLOCK_BITS: u32 = 3;

/// The axes of the grid.
const AXES: [usize; 2] = [0, 2];

/// Its dimension is always three.
#[derive(Debug)]
pub(super) struct Heightfield<V> {
    /// With the scale applied, along z first.
    pub heights: Vec<f32>,
    /// The number of cells along x and z.
    pub cells: [u32; 2],
    pub size: Vec2,
    /// A bit for each cell, or none if there are no holes.
    holes: Vec<u64>,
    cell_size: Vec2,
    per_cell_size: Vec2,
    /// The heights within each block, the finest grid first.
    levels: Vec<Vec<Shadow>>,
    bounds: Aabb<V>,
}

impl<V: Vector> Heightfield<V> {
    pub fn new(
        rows: &[Vec<f32>],
        scale: Vec3,
        holes: impl IntoIterator<Item = UVec2>,
    ) -> Result<Self, ShapeError> {
        check_count("rows of heights", rows.len(), 2)?;
        let length = rows[0].len();
        check_count("heights in a row", length, 2)?;
        if let Some(row) = rows.iter().position(|row| row.len() != length) {
            return Err(ShapeError::RaggedHeights { row, found: rows[row].len(), needed: length });
        }
        // Each triangle needs a `u32` of its own.
        if rows.len().saturating_mul(length) > i32::MAX as usize {
            return Err(ShapeError::TooManyHeights);
        }
        let size = Vec2::new(
            check_extent("scale along x", scale.x)?,
            check_extent("scale along z", scale.z)?,
        );
        let mut heights = Vec::with_capacity(rows.len() * length);
        for &height in rows.iter().flatten() {
            heights.push(check_point(Vec2::splat(height * scale.y))?.x);
        }
        let all: Shadow = heights.iter().copied().collect();
        let corner =
            |side: f32, height: f32| Vec3::new(size.x * side, height, size.y * side).resize();
        let bounds = Aabb { min: corner(-0.5, all.min), max: corner(0.5, all.max) };
        let cells = [rows.len() as u32 - 1, length as u32 - 1];
        let cell_size = size / UVec2::from(cells).as_vec2();
        let per_cell_size = cell_size.recip();
        let mut field = Self {
            heights,
            cells,
            size,
            holes: Vec::new(),
            cell_size,
            per_cell_size,
            levels: Vec::new(),
            bounds,
        };
        holes.into_iter().try_for_each(|hole| field.make_hole(hole))?;
        while field.blocks(field.levels.len()).iter().any(|&count| count > 1 << BLOCK_BITS) {
            field.add_level();
        }
        Ok(field)
    }

    fn make_hole(&mut self, UVec2 { x, y: z }: UVec2) -> Result<(), ShapeError> {
        let [along_x, along_z] = self.cells;
        if x >= along_x || z >= along_z {
            return Err(ShapeError::BadHole { x, z });
        }
        self.holes.resize((along_x * along_z).div_ceil(64) as usize, 0);
        let cell = x * along_z + z;
        self.holes[cell as usize / 64] |= 1 << (cell % 64);
        Ok(())
    }

    #[inline(always)]
    pub fn is_hole(&self, cell: u32) -> bool {
        self.holes.get(cell as usize / 64).is_some_and(|bits| bits >> (cell % 64) & 1 == 1)
    }

    /// The size of a level's grid. Level 0 is the cells themselves.
    #[inline(always)]
    fn blocks(&self, level: usize) -> [u32; 2] {
        self.cells.map(|cells| ((cells - 1) >> (BLOCK_BITS * level as u32)) + 1)
    }

    fn add_level(&mut self) {
        let below = self.levels.len();
        let [along_x, along_z] = self.blocks(below);
        let [rows, length] = self.blocks(below + 1);
        let mut level = vec![Shadow::EMPTY; (rows * length) as usize];
        for x in 0..along_x {
            for z in 0..along_z {
                let block = &mut level[((x >> BLOCK_BITS) * length + (z >> BLOCK_BITS)) as usize];
                *block = block.union(self.heights_within(below, x, z));
            }
        }
        self.levels.push(level);
    }

    /// The heights at a cell's corners, as `[x][z]`.
    #[inline(always)]
    fn corner_heights(&self, x: u32, z: u32) -> [[f32; 2]; 2] {
        [x, x + 1].map(|x| {
            let first = (x * (self.cells[1] + 1) + z) as usize;
            [self.heights[first], self.heights[first + 1]]
        })
    }

    #[inline(always)]
    fn heights_within(&self, level: usize, x: u32, z: u32) -> Shadow {
        match level.checked_sub(1) {
            Some(index) => self.levels[index][(x * self.blocks(level)[1] + z) as usize],
            None => self.corner_heights(x, z).into_iter().flatten().collect(),
        }
    }

    fn search_from_top(
        &self,
        probe: &impl SlabProbe,
        limit: f32,
        visit: &mut PartVisitor<V>,
    ) -> f32 {
        let clip =
            |span, axis| probe.clip(span, axis, [self.bounds.min[axis], self.bounds.max[axis]]);
        let span = (0..V::DIM).fold(Span::WHOLE, clip);
        if !probe.reaches(span, limit) {
            return limit;
        }
        let span = probe.within(span);
        let cells_covered = |i: usize| {
            let [low, high] = probe.extent(span, AXES[i], limit);
            ((high - low) * self.per_cell_size[i]) as u32
        };
        let widest = cells_covered(0).max(cells_covered(1));
        let level = ((widest | 1).ilog2() / BLOCK_BITS).min(self.levels.len() as u32);
        self.search_level(probe, level as usize, [[0, u32::MAX]; 2], span, limit, visit)
    }

    /// Searches the blocks of one level that are within `ranges`.
    fn search_level(
        &self,
        probe: &impl SlabProbe,
        level: usize,
        ranges: [[u32; 2]; 2],
        span: Span,
        limit: f32,
        visit: &mut PartVisitor<V>,
    ) -> f32 {
        let cells_wide = (1_u64 << (BLOCK_BITS * level as u32)) as f32;
        let [along_x, along_z] = [0, 1].map(|i| Row {
            axis: AXES[i],
            origin: self.bounds.min[AXES[i]],
            width: self.cell_size[i] * cells_wide,
            per_width: self.per_cell_size[i] / cells_wide,
            first: ranges[i][0],
            last: ranges[i][1].min(self.blocks(level)[i] - 1),
        });
        probe.walk(
            along_x,
            span,
            limit,
            |_| true,
            |x, span, limit| {
                probe.walk(
                    along_z,
                    span,
                    limit,
                    |_| true,
                    |z, span, limit| {
                        let Shadow { min, max } = self.heights_within(level, x, z);
                        let span = probe.clip(span, 1, [min, max]);
                        if !probe.reaches(span, limit) {
                            return limit;
                        }
                        let Some(below) = level.checked_sub(1) else {
                            return self.visit_cell(x, z, limit, visit);
                        };
                        let ranges = [x, z]
                            .map(|block| [block << BLOCK_BITS, ((block + 1) << BLOCK_BITS) - 1]);
                        self.search_level(probe, below, ranges, probe.within(span), limit, visit)
                    },
                )
            },
        )
    }

    #[inline]
    fn visit_cell(&self, x: u32, z: u32, mut limit: f32, visit: &mut PartVisitor<V>) -> f32 {
        let cell = x * self.cells[1] + z;
        if self.is_hole(cell) {
            return limit;
        }
        let heights = self.corner_heights(x, z);
        let corner = |i: u32, j: u32| -> V {
            let flat = UVec2::new(x + i, z + j).as_vec2() * self.cell_size - self.size / 2.0;
            Vec3::new(flat.x, heights[i as usize][j as usize], flat.y).resize()
        };
        for half in 0..2 {
            if limit >= 0.0 {
                let triangle = Convex::triangle([corner(half, half), corner(0, 1), corner(1, 0)]);
                limit = visit(Part { id: 2 * cell + half, shape: &triangle, pose: None });
            }
        }
        limit
    }
}

impl<V: Vector> Composite<V> for Heightfield<V> {
    fn bounds(&self) -> Aabb<V> {
        self.bounds
    }

    fn part_count(&self) -> usize {
        let holes: u32 = self.holes.iter().map(|bits| bits.count_ones()).sum();
        2 * (self.cells[0] * self.cells[1] - holes) as usize
    }

    fn search(&self, probe: &BoxProbe<V>, limit: f32, visit: &mut PartVisitor<V>) -> f32 {
        match probe.grown(BOX_PADDING * self.bounds.reach()) {
            BoxProbe::Near(near) => self.search_from_top(&near, limit, visit),
            BoxProbe::Sweep { start, velocity } => {
                self.search_from_top(&SlabSweep::new(start, velocity), limit, visit)
            }
        }
    }
}

impl Shape<Vec3> {
    /// Terrain from heights that are indexed `[x][z]`. It is centred on the origin, `scale.x` by
    /// `scale.z` across, and each height is multiplied by `scale.y`. Like a mesh, it has no inside.
    ///
    /// Cell `(x, z)` is split from its corner `(x, z + 1)` to `(x + 1, z)`. With `n` cells along z,
    /// its triangles are the parts `2 * (x * n + z)` and the next.
    pub fn heightfield(heights: Vec<Vec<f32>>, scale: Vec3) -> Result<Self, ShapeError> {
        Self::heightfield_with_holes(heights, scale, [])
    }

    /// The same, without the cells `(x, z)` that are in `holes`.
    pub fn heightfield_with_holes(
        heights: Vec<Vec<f32>>,
        scale: Vec3,
        holes: impl IntoIterator<Item = UVec2>,
    ) -> Result<Self, ShapeError> {
        Self::composite(Heightfield::new(&heights, scale, holes)?)
    }
}

impl Shape<Vec2> {
    /// A line through evenly spaced heights. It is centred on the origin and `scale.x` across, and
    /// each height is multiplied by `scale.y`.
    pub fn heightfield(heights: Vec<f32>, scale: Vec2) -> Result<Self, ShapeError> {
        check_count("heights", heights.len(), 2)?;
        let last = (heights.len() - 1) as f32;
        let point = |(i, height): (usize, f32)| Vec2::new(i as f32 / last - 0.5, height) * scale;
        Self::polyline(heights.into_iter().enumerate().map(point))
    }
}
