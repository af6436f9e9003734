//! The middle lines of thin strokes: the crests of their blurred picture.

use glam::IVec2;

use crate::hologram::grid::Grid;

/// The blur's deviation, as a share of the strokes' width. Less would leave their tops flat.
const BLUR: f32 = 0.4;

/// For each cell on the middle line of a stroke `width` cells wide, the axis that crosses it.
pub(super) fn find(ink: &Grid<f32>, width: f32) -> Grid<Option<IVec2>> {
    let heights = ink.blurred((BLUR * width).max(1.0));
    Grid::from_fn(ink.size, |place| {
        let own = heights[place];
        let sides = |axis: IVec2| {
            [-axis, axis].map(|step| heights.get(place.as_ivec2() + step).unwrap_or(0.0))
        };
        let fall = |axis: IVec2| 2.0 * own - sides(axis).iter().sum::<f32>();
        let across = if fall(IVec2::X) > fall(IVec2::Y) { IVec2::X } else { IVec2::Y };
        let [before, after] = sides(across);
        (ink[place] > 0.0 && own > before && own >= after).then_some(across)
    })
}
