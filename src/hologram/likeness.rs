//! How much a plate looks like its subjects, from straight ahead.
//!
//! Each glint is drawn with the square root of its depth as its weight, which is how bright it
//! seems. That picture and the shaded subjects are both blurred, and the likeness is their Pearson
//! correlation over what lies well inside the subjects' outline.

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::grid::{Grid, places};
use super::layout::Layout;
use super::model::Kind;
use super::settings::PlateSettings;

/// The side of a cell, the blur's deviation and the rim that is left out, in millimetres.
const CELL: f64 = 0.2;
const SIGMA: f64 = 1.0;
const RIM: f64 = 2.0;
/// A larger plate is scored as if it were shrunk to this many millimetres.
const LARGEST: f64 = 300.0;

/// What the plate should look like.
pub(super) struct Target {
    cell: f64,
    shades: Grid<f32>,
    /// The z of the subject that is seen in each cell.
    depths: Grid<f32>,
    /// Flat artwork is known by its outline, so there the rim and the bare plate count too.
    artwork: Grid<bool>,
}

impl Target {
    pub fn new(plate: &PlateSettings) -> Self {
        let size = DVec2::from(plate.size);
        let cell = CELL * (size.max_element() / LARGEST).max(1.0);
        let size = (size / cell).ceil().as_uvec2();
        let depths = Grid::new(size, f32::NEG_INFINITY);
        Self { cell, shades: Grid::new(size, 0.0), depths, artwork: Grid::new(size, false) }
    }

    pub fn add(&mut self, layout: &Layout) {
        let is_artwork = layout.model.kind != Kind::Solid || layout.size.z == 0.0;
        for place in places(UVec2::ZERO, self.shades.size) {
            let on_plate = ((place.as_dvec2() + 0.5) * self.cell).extend(0.0);
            let in_view = layout.in_cells(on_plate).truncate().floor().as_ivec2();
            let Some(shade) = layout.shades.get(in_view) else { continue };
            self.artwork[place] |= is_artwork;
            if layout.view.covers(in_view.as_uvec2()) {
                let depth = layout.bend(layout.cell_on_plate(in_view.as_uvec2())).z as f32;
                if depth > self.depths[place] {
                    self.depths[place] = depth;
                    self.shades[place] = shade;
                }
            }
        }
    }

    /// `glints` are places on the plate, each with its point's z. There is no likeness where the
    /// subject has no inside, or only one shade.
    pub fn likeness(&self, glints: &[DVec3]) -> Option<f64> {
        let mut light = Grid::new(self.shades.size, 0.0);
        for glint in glints {
            let place = (glint.truncate() / self.cell).as_uvec2().min(light.size - 1);
            light[place] += glint.z.abs().sqrt() as f32;
        }
        let brightest = light.cells.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let sigma = (SIGMA / CELL) as f32;
        let seen = light.map(|light| light / brightest).blurred(sigma);
        let wanted = self.shades.blurred(sigma);
        let scored = self.scored();
        let pair = |place| DVec2::new(seen[place].into(), wanted[place].into());
        correlation(
            &places(UVec2::ZERO, scored.size)
                .filter(|&it| scored[it])
                .map(pair)
                .collect::<Vec<_>>(),
        )
    }

    fn scored(&self) -> Grid<bool> {
        let covered = self.depths.map(f32::is_finite);
        let mut inner = covered.clone();
        let reach = (RIM / CELL) as i32;
        for place in places(UVec2::ZERO, covered.size).filter(|&place| !covered[place]) {
            let center = place.as_ivec2();
            let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
            if steps.iter().any(|&step| covered.get(center + step) == Some(true)) {
                let square = covered.around(center, reach);
                let disc =
                    square.filter(|it| it.as_ivec2().distance_squared(center) < reach * reach);
                disc.for_each(|near| inner[near] = false);
            }
        }
        inner.zip(&self.artwork, |inner, artwork| inner || artwork)
    }
}

fn correlation(pairs: &[DVec2]) -> Option<f64> {
    /// A picture that varies less than this is all one shade.
    const LEAST_DEVIATION: f64 = 0.01;
    let count = pairs.len() as f64;
    let mean = pairs.iter().sum::<DVec2>() / count;
    let variances = pairs.iter().map(|&pair| (pair - mean) * (pair - mean)).sum::<DVec2>() / count;
    let covariance = pairs.iter().map(|&pair| (pair - mean).element_product()).sum::<f64>() / count;
    (variances.x > 0.0 && variances.y.sqrt() > LEAST_DEVIATION)
        .then(|| covariance / variances.element_product().sqrt())
}
