//! A model as it is seen from straight ahead: a depth buffer, with the shade of each cell.

use glam::{DMat3, DVec2, DVec3, UVec2, Vec3};

use super::grid::Grid;
use super::model::{Model, bounds};

/// The way to the lamp that solids are shaded by: above, and to the left.
const KEY_LIGHT: Vec3 = Vec3::new(-0.55, 0.6, 0.58);
/// Empty cells round the model, so that its outline has an outside.
const BORDER: u32 = 2;
/// The depth of a cell that the model does not cover.
const EMPTY: f32 = f32::NEG_INFINITY;

/// Its points are the model's after turning, in the model's own units.
pub(super) struct FrontView {
    /// The grid's lower left corner, and the z that depths are counted from.
    corner: DVec3,
    /// The side of a cell, which is also the unit of depth.
    pub cell: f64,
    /// Toward the viewer.
    pub depths: Grid<f32>,
    /// The normal of the face that is seen, on the viewer's side of it.
    pub normals: Grid<Vec3>,
}

impl FrontView {
    /// With `side` cells along the longer side of the turned model.
    pub fn new(model: &Model, turn: DMat3, side: u32) -> Self {
        let [min, max] = bounds(model.positions.iter().map(|&position| turn * position));
        let longer = (max - min).truncate().max_element();
        let cell = if longer > 0.0 { longer / f64::from(side) } else { 1.0 };
        let size = ((max - min).truncate() / cell).ceil().as_uvec2() + 2 * BORDER;
        let corner = min - DVec2::splat(cell * f64::from(BORDER)).extend(0.0);
        let mut view = Self {
            corner,
            cell,
            depths: Grid::new(size, EMPTY),
            normals: Grid::new(size, Vec3::ZERO),
        };
        let in_cells: Vec<DVec3> =
            model.positions.iter().map(|&position| view.in_cells(turn * position)).collect();
        for triangle in &model.triangles {
            view.draw(triangle.map(|corner| in_cells[corner as usize]));
        }
        view
    }

    /// In cells from the grid's corner. A cell's centre is at a half.
    #[inline]
    pub fn in_cells(&self, point: DVec3) -> DVec3 {
        (point - self.corner) / self.cell
    }

    #[inline]
    pub fn covers(&self, place: UVec2) -> bool {
        self.depths[place] > EMPTY
    }

    /// The point of the model that is seen at a cell's centre.
    #[inline]
    pub fn point(&self, place: UVec2) -> DVec3 {
        self.corner + (place.as_dvec2() + 0.5).extend(self.depths[place].into()) * self.cell
    }

    /// How bright each cell is, from 0 to 1: by the model's own tone, or else under the key light.
    pub fn shades(&self, model: &Model, turn: DMat3, invert: bool) -> Grid<f32> {
        let turn_back = turn.transpose();
        Grid::from_fn(self.depths.size, |place| {
            if !self.covers(place) {
                return 0.0;
            }
            let shade = match &model.sheet {
                Some(sheet) => sheet.tone_at((turn_back * self.point(place)).truncate()),
                None => self.normals[place].dot(KEY_LIGHT).clamp(0.0, 1.0),
            };
            if invert { 1.0 - shade } else { shade }
        })
    }

    /// Row by row, so that a long thin triangle costs its length and not its box.
    fn draw(&mut self, mut corners: [DVec3; 3]) {
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [low, middle, high] = corners;
        let normal = (middle - low).cross(high - low);
        let rows = centers_between(low.y, high.y);
        if normal.z == 0.0 || rows.is_empty() {
            return;
        }
        let gradient = -normal.truncate() / normal.z;
        let facing = (normal.normalize() * normal.z.signum()).as_vec3();
        for row in rows {
            let y = f64::from(row) + 0.5;
            let crossing = |a: DVec3, b: DVec3| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
            let long = crossing(low, high);
            let short = if y < middle.y { crossing(low, middle) } else { crossing(middle, high) };
            for column in centers_between(long.min(short), long.max(short)) {
                let place = UVec2::new(column, row);
                let depth = (low.z + gradient.dot(place.as_dvec2() + 0.5 - low.truncate())) as f32;
                if depth > self.depths[place] {
                    self.depths[place] = depth;
                    self.normals[place] = facing;
                }
            }
        }
    }
}

/// The cells whose centres are from `from` up to but not including `to`.
#[inline]
fn centers_between(from: f64, to: f64) -> std::ops::Range<u32> {
    (from - 0.5).ceil() as u32..(to - 0.5).ceil() as u32
}
