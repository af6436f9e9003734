//! How much light each part of a subject should give.
//!
//! A few thousand glints show few levels of grey, so they are spent where they tell most: local
//! contrast is raised, the shadows are emptied, and the highlights are filled.

use crate::hologram::grid::Grid;
use crate::hologram::layout::Layout;
use crate::hologram::quantile::Distribution;

/// Contrast is raised against the mean over about this share of the view's longer side.
const NEIGHBOURHOOD: f32 = 0.04;
const LOCAL_CONTRAST: f32 = 0.6;
/// These shares of the subject are left empty, and made full.
const SHADOWS: f64 = 0.08;
const HIGHLIGHTS: f64 = 0.03;
/// Tones that span less than this are not stretched to the whole range.
const LEAST_RANGE: f32 = 0.35;
const GAMMA: f32 = 1.25;

/// From 0 to 1, for each cell of the view.
pub(super) fn develop(layout: &Layout) -> Grid<f32> {
    /// One cell in this many is enough to find the range.
    const STRIDE: usize = 13;
    let shades = &layout.shades;
    if layout.model.kind.is_outline() {
        return shades.clone();
    }
    let covered = layout.view.depths.map(|depth| f32::from(depth.is_finite()));
    let sigma = NEIGHBOURHOOD * shades.size.max_element() as f32;
    // Dividing by the blurred cover keeps the background out of the mean.
    let means =
        shades.blurred(sigma).zip(&covered.blurred(sigma), |sum, cover| sum / cover.max(1e-6));
    let raised = shades.zip(&means, |shade, mean| shade + LOCAL_CONTRAST * (shade - mean));

    let cells = raised.cells.iter().zip(&covered.cells).step_by(STRIDE);
    let spread = Distribution::weighted(cells.map(|(&tone, &cover)| (tone.into(), cover.into())));
    let white = spread.quantile(1.0 - HIGHLIGHTS) as f32;
    let black = (spread.quantile(SHADOWS) as f32).min(white - LEAST_RANGE).max(0.0);
    let range = (white - black).max(f32::EPSILON);
    raised.zip(&covered, |tone, cover| cover * ((tone - black) / range).clamp(0.0, 1.0).powf(GAMMA))
}
