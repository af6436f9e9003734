//! A model's hologram from many sides, for choosing one.

use glam::DVec2;

use super::engraving::Engraving;
use super::picture::Picture;
use super::viewpoint::Viewpoint;
use crate::hologram::build::Hologram;
use crate::hologram::error::HologramError;
use crate::hologram::model::Model;
use crate::hologram::settings::Settings;

/// In degrees. Each tilt takes two rows.
const TURNS: [f64; 8] = [0.0, 40.0, 90.0, 140.0, 180.0, -140.0, -90.0, -40.0];
const TILTS: [f64; 2] = [0.0, 30.0];
const COLUMNS: usize = 4;

/// Sixteen holograms of a model, each labelled with its turn and tilt, and `side` pixels across.
/// A view that shows nothing, as of a flat model edge on, is an empty plate.
pub fn contact_sheet(
    model: &Model,
    settings: &Settings,
    side: u32,
) -> Result<Picture, HologramError> {
    settings.validate()?;
    let bare = Engraving { plate: settings.plate.clone(), ..Engraving::default() };
    let frame = bare.frame();
    let mut settings = settings.clone();
    let mut tiles = Vec::new();
    for (turn, tilt) in TILTS.into_iter().flat_map(|tilt| TURNS.map(|turn| (turn, tilt))) {
        settings.subject.turn = Some(turn);
        settings.subject.tilt = Some(tilt);
        let engraving = match Hologram::build(model, &settings) {
            Ok(hologram) => Engraving::from(&hologram),
            Err(HologramError::NothingToCut | HologramError::TooLarge { .. }) => bare.clone(),
            Err(other) => return Err(other),
        };
        let mut tile = engraving.picture(&Viewpoint::new(&settings.plate), frame, side);
        let size = DVec2::new(tile.width.into(), tile.height.into());
        let height = size.max_element() / 36.0;
        let corner = size - DVec2::new(height, height / 2.0);
        tile.write(&format!("--turn {turn}  --tilt {tilt}"), corner, height, 1.0);
        tiles.push(tile);
    }
    Ok(Picture::tiled(&tiles, COLUMNS))
}
