//! The plate's real surface, from a probed grid.

use std::path::Path;

use glam::{DVec2, DVec3, UVec2};

use crate::hologram::error::HologramError;
use crate::hologram::files;
use crate::hologram::grid::Grid;

/// Probed positions this close, in millimetres, are in one row or column.
const SAME_LINE: f64 = 0.05;
/// A sheet that is farther than this from Z0, in millimetres, was not probed in work coordinates.
const MOST_WARP: f64 = 2.0;

/// Positions are from the work origin.
#[derive(Clone, Debug)]
pub(in crate::hologram) struct HeightMap {
    /// The grid's lines in x and in y, in order.
    lines: [Vec<f64>; 2],
    heights: Grid<f64>,
    pub highest: f64,
}

impl HeightMap {
    pub fn load(path: &Path) -> Result<Self, HologramError> {
        let parsed = Self::parse(&files::read_text(path)?).map_err(HologramError::HeightMap);
        parsed.map_err(HologramError::in_file(path))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let probes = read_probes(text)?;
        let lines = [0, 1].map(|axis| {
            let mut line: Vec<f64> = probes.iter().map(|probe| probe[axis]).collect();
            line.sort_by(f64::total_cmp);
            line.dedup_by(|later, earlier| *later - *earlier < SAME_LINE);
            line
        });
        let [columns, rows] = [lines[0].len(), lines[1].len()];
        if columns.min(rows) < 2 || columns * rows > probes.len() {
            return Err(format!(
                "must be a whole grid of at least 2 x 2, but has {} points in {columns} columns and {rows} rows",
                probes.len()
            ));
        }
        let mut heights = Grid::new(UVec2::new(columns as u32, rows as u32), f64::NAN);
        for probe in &probes {
            if probe.z.abs() > MOST_WARP {
                return Err(format!(
                    "has a height of {} mm: give heights from the work zero, which a sheet is within {MOST_WARP} mm of",
                    probe.z
                ));
            }
            let index =
                |axis: usize| lines[axis].partition_point(|&line| line <= probe[axis]) as u32 - 1;
            heights[UVec2::new(index(0), index(1))] = probe.z;
        }
        if let Some(cell) = heights.cells.iter().position(|height| height.is_nan()) {
            return Err(format!(
                "has no point at {}, {}",
                lines[0][cell % columns],
                lines[1][cell / columns]
            ));
        }
        let highest = heights.cells.iter().copied().fold(f64::MIN, f64::max);
        Ok(Self { lines, heights, highest })
    }

    /// Refuses cuts that lie more than half a cell beyond the probed grid.
    pub fn check_covers(&self, [min, max]: [DVec2; 2]) -> Result<(), HologramError> {
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            let line = &self.lines[axis];
            let first = line[0];
            let last = line[line.len() - 1];
            let spare = (last - first) / (line.len() - 1) as f64 / 2.0;
            if min[axis] < first - spare || max[axis] > last + spare {
                return Err(HologramError::HeightMap(format!(
                    "covers {name} from {first} to {last}, but the cuts reach from {:.1} to {:.1} mm",
                    min[axis], max[axis]
                )));
            }
        }
        Ok(())
    }

    /// Bilinear within the grid, and level beyond it.
    pub fn at(&self, point: DVec2) -> f64 {
        let [(column, across), (row, up)] = [0, 1].map(|axis| {
            let line = &self.lines[axis];
            let index = line.partition_point(|&it| it <= point[axis]).clamp(1, line.len() - 1) - 1;
            let share = (point[axis] - line[index]) / (line[index + 1] - line[index]);
            (index as u32, share.clamp(0.0, 1.0))
        });
        let along = |row| {
            let [left, right] =
                [column, column + 1].map(|column| self.heights[UVec2::new(column, row)]);
            left + (right - left) * across
        };
        along(row) + (along(row + 1) - along(row)) * up
    }
}

/// Three numbers to a line. Lines of headings may come first, and may name the columns in any order.
/// `#` starts a comment.
fn read_probes(text: &str) -> Result<Vec<DVec3>, String> {
    let mut probes = Vec::new();
    let mut named_columns = None;
    for (line, number) in text.lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default().replace('"', "");
        // Where something else parts the columns, a comma is a decimal point.
        let has_decimal_commas = line.contains([';', '\t']) && !line.contains('.');
        let line = line.replace(',', if has_decimal_commas { "." } else { " " }).replace(';', " ");
        let numbers: Vec<Option<f64>> = line
            .split_whitespace()
            .map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()))
            .collect();
        let named = named_columns.and_then(|columns: [usize; 3]| {
            let [x, y, z] = columns.map(|column| numbers.get(column).copied().flatten());
            Some(DVec3::new(x?, y?, z?))
        });
        match numbers[..] {
            _ if let Some(probe) = named => probes.push(probe),
            // LinuxCNC's probe log has nine axes.
            [Some(x), Some(y), Some(z), ref rest @ ..]
                if named_columns.is_none() && rest.iter().all(|&it| it == Some(0.0)) =>
            {
                probes.push(DVec3::new(x, y, z));
            }
            [] => {}
            [None, ..] if probes.is_empty() => {
                named_columns = find_columns(&line).or(named_columns)
            }
            _ => {
                return Err(format!(
                    "must have x, y and z on each line, but line {number} does not"
                ));
            }
        }
    }
    Ok(probes)
}

/// Where a heading has x, y and z. A unit in brackets is no column.
fn find_columns(heading: &str) -> Option<[usize; 3]> {
    let names: Vec<&str> =
        heading.split_whitespace().filter(|word| !word.starts_with(['(', '['])).collect();
    let find = |axis| names.iter().position(|name| name.eq_ignore_ascii_case(axis));
    Some([find("x")?, find("y")?, find("z")?])
}
