//! A map of the plate, with a bit for each place that a new groove must keep out of.

use crate::hologram::curve::Knot;

/// The width of a column, in millimetres. Every groove is looked at in the middle of each.
pub(super) const COLUMN: f64 = 0.125;

/// The bit of a window that stands for no shift. Each bit above it is one cell higher.
pub(super) const UNSHIFTED: u32 = 31;

pub(super) struct Occupancy {
    /// Each word is 64 cells of one column, and the next word is the next column's.
    words: Vec<u64>,
    columns: usize,
    /// The highest cell that a window or a mark may start from.
    last_cell: usize,
    per_cell: f64,
    clearance: f64,
}

impl Occupancy {
    /// Cells are as fine as lets one word hold every shift.
    pub fn new([width, height]: [f64; 2], clearance: f64, max_shift: f64) -> Self {
        let per_cell = (max_shift / f64::from(UNSHIFTED))
            .max(clearance / 16.0)
            .max(height / 65_536.0)
            .max(1.0 / 128.0)
            .recip();
        let columns = (width / COLUMN) as usize + 2;
        let rows = (height * per_cell) as usize / 64 + 4;
        Self {
            words: vec![0; columns * rows],
            columns,
            last_cell: (rows - 1) * 64 - 1,
            per_cell,
            clearance,
        }
    }

    pub fn cell_height(&self) -> f64 {
        self.per_cell.recip()
    }

    pub fn last_column(&self) -> usize {
        self.columns - 1
    }

    /// The bits of the shifts from `low` to `high`.
    #[inline]
    pub fn shifts_between(&self, low: f64, high: f64) -> u64 {
        // Rounded inward, with a hair's slack for a bound that is a whole number of cells.
        let bit = |shift: f64| (shift * self.per_cell + f64::from(UNSHIFTED) + 1.0).max(0.0) as u32;
        let below = |bit: u32| !u64::MAX.unbounded_shl(bit);
        below(bit(high + 1e-9)) & !below(bit(low - 1e-9))
    }

    /// The shifts that are free for a groove at `y`.
    #[inline]
    pub fn free_shifts(&self, column: usize, y: f64) -> u64 {
        let first = self.cell(y).saturating_sub(UNSHIFTED as usize);
        let word = |row: usize| u128::from(self.words[row * self.columns + column]);
        !((word(first / 64 + 1) << 64 | word(first / 64)) >> (first % 64)) as u64
    }

    /// How far above and below a groove of this slope the clearance reaches.
    #[inline]
    pub fn reach(&self, slope: f64) -> f64 {
        self.clearance * (1.0 + slope * slope).sqrt()
    }

    /// Marks the clearance round a groove.
    #[inline]
    pub fn mark(&mut self, column: usize, knot: Knot) {
        let reach = self.reach(knot.slope);
        let mut first = self.cell(knot.y - reach);
        let last = self.cell(knot.y + reach);
        while first <= last {
            let count = (last + 1 - first).min(64);
            let bits = u128::from(u64::MAX >> (64 - count)) << (first % 64);
            self.words[first / 64 * self.columns + column] |= bits as u64;
            self.words[(first / 64 + 1) * self.columns + column] |= (bits >> 64) as u64;
            first += count;
        }
    }

    /// One spare word lies below the plate.
    #[inline]
    fn cell(&self, y: f64) -> usize {
        ((y * self.per_cell + 64.0) as u32 as usize).min(self.last_cell)
    }
}
