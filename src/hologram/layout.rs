//! Turns, sizes and places a model so that every groove lies inside the margin.

use std::borrow::Cow;

use glam::{DMat3, DMat4, DVec2, DVec3, EulerRot};

use super::model::bounds;
use super::optics::Optics;
use super::{HologramError, Model, Placement, Settings, Up};

/// The model is bounded in this many slabs of depth, since deeper parts need more room.
const SLABS: usize = 96;
/// Room for what the estimate of a groove's extent leaves out, in millimetres.
const SLACK: f64 = 0.05;

pub(super) struct Layout {
    pub model_to_plate: DMat4,
    /// The model's rotation alone.
    pub turn: DMat3,
    /// Millimetres for each of its units, across the plate.
    scale: f64,
    /// Its width, height and depth on the plate.
    pub size: DVec3,
    /// Its depth was cut to a quarter of the plate's width.
    pub flattened: bool,
}

/// The turned model, centred on the origin.
struct Outline {
    center: DVec3,
    size: DVec3,
    /// Points whose hull holds it.
    corners: Vec<DVec3>,
}

/// The model, extruded if it is a drawing that should be, and its place.
pub(super) fn arrange<'a>(
    model: &'a Model,
    settings: &Settings,
    optics: &Optics,
) -> Result<(Cow<'a, Model>, Layout), HologramError> {
    let turn = orientation(model, settings);
    let Some(extrude) = settings.extrude.filter(|_| model.is_drawing) else {
        return Ok((
            Cow::Borrowed(model),
            fit(model, turn, settings.plate[0] / 4.0, settings, optics)?,
        ));
    };
    // The thickness is in millimetres on the plate, but the scale that fits depends on it.
    let mut scale = settings.size.unwrap_or(settings.plate[0]) / model.size().max_element();
    for _ in 0..12 {
        let layout = fit(&model.extruded(extrude / scale), turn, f64::MAX, settings, optics)?;
        if (layout.scale / std::mem::replace(&mut scale, layout.scale) - 1.0).abs() < 1e-3 {
            break;
        }
    }
    let solid = model.extruded(extrude / scale);
    let layout = fit(&solid, turn, f64::MAX, settings, optics)?;
    Ok((Cow::Owned(solid), layout))
}

/// Unless its depth is set, the model is flattened to `relief`.
fn fit(
    model: &Model,
    turn: DMat3,
    relief: f64,
    settings: &Settings,
    optics: &Optics,
) -> Result<Layout, HologramError> {
    let outline = Outline::new(model, turn);
    let width = outline.size.truncate().max_element();
    let fitter = Fitter { outline: &outline, settings, optics, relief };
    let largest = || {
        let (mut fits, mut fails) = (
            0.0,
            settings.plate[0].max(settings.plate[1]) * 2.0
                / if width > 0.0 { width } else { outline.size.z.max(1.0) },
        );
        for _ in 0..16 {
            let scale = f64::midpoint(fits, fails);
            *if fitter.place(scale).is_some() { &mut fits } else { &mut fails } = scale;
        }
        Some(fits).filter(|&scale| scale > 0.0).ok_or(HologramError::NoRoom)
    };
    let scale = match settings.size {
        Some(size) if width > 0.0 => size / width,
        _ => largest()?,
    };
    let Some(offset) = fitter.place(scale) else {
        return Err(HologramError::TooLarge {
            largest: (largest()? * width * 10.0).floor() / 10.0,
        });
    };
    let scales = fitter.scales(scale);
    Ok(Layout {
        model_to_plate: DMat4::from_translation(offset - outline.center * scales)
            * DMat4::from_mat3(DMat3::from_diagonal(scales) * turn),
        turn,
        scale,
        size: outline.size * scales,
        flattened: settings.depth.is_none() && outline.size.z * scale > relief,
    })
}

fn orientation(model: &Model, settings: &Settings) -> DMat3 {
    let z_up = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);
    let size = model.size();
    let flat = size.cmple(DVec3::splat(1e-6 * size.max_element()));
    let upright = match (settings.up, flat.bitmask()) {
        (Up::Y, _) | (Up::Auto, 0b100) => DMat3::IDENTITY,
        (Up::Z, _) | (Up::Auto, 0b010) => z_up,
        (Up::Auto, 0b001) if model.z_up => DMat3::from_cols(DVec3::Z, DVec3::X, DVec3::Y),
        (Up::Auto, 0b001) => DMat3::from_cols(DVec3::Z, DVec3::Y, DVec3::NEG_X),
        (Up::Auto, _) if model.z_up => z_up,
        (Up::Auto, _) => DMat3::IDENTITY,
    };
    let [x, y, z] = settings.rotate.map(f64::to_radians);
    DMat3::from_euler(EulerRot::ZYX, z, y, x) * upright
}

impl Outline {
    fn new(model: &Model, turn: DMat3) -> Self {
        let turned = || model.positions.iter().map(|position| turn * *position);
        let [min, max] = bounds(turned());
        let (center, mut size) = (min.midpoint(max), max - min);
        // Rounding must not give a flat model a depth, which `depth` would then stretch.
        if size.z <= 1e-6 * size.max_element() {
            size.z = 0.0;
        }
        let mut slabs = [(DVec3::MAX, DVec3::MIN); SLABS];
        for point in turned() {
            let (low, high) =
                &mut slabs[(((point.z - min.z) / size.z * SLABS as f64) as usize).min(SLABS - 1)];
            (*low, *high) = (low.min(point), high.max(point));
        }
        let corners =
            slabs.into_iter().filter(|(low, high)| low.z <= high.z).flat_map(|(low, high)| {
                (0..8).map(move |bits| {
                    DVec3::select(
                        glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0),
                        high,
                        low,
                    ) - center
                })
            });
        Self { center, size, corners: corners.collect() }
    }
}

struct Fitter<'a> {
    outline: &'a Outline,
    settings: &'a Settings,
    optics: &'a Optics,
    relief: f64,
}

impl Fitter<'_> {
    fn scales(&self, scale: f64) -> DVec3 {
        let own = self.outline.size.z;
        let depth = self.settings.depth.unwrap_or((own * scale).min(self.relief))
            * self.settings.depth_scale;
        DVec3::new(scale, scale, if own > 0.0 { depth / own } else { scale })
    }

    /// Where the model's centre goes to centre its grooves, if they then fit.
    fn place(&self, scale: f64) -> Option<DVec3> {
        let (settings, scales) = (self.settings, self.scales(scale));
        let (plate, clear) =
            (DVec2::from(settings.plate), settings.gap + self.outline.size.z * scales.z / 2.0);
        let mut offset = (plate / 2.0).extend(match settings.placement {
            Placement::Behind => -clear,
            Placement::Through => 0.0,
            Placement::Front => clear,
        });
        // Under a near lamp or eye, moving the model changes its grooves a little.
        for _ in 0..if self.optics.is_near() { 8 } else { 1 } {
            let (min, max) = self.groove_bounds(scales, offset)?;
            let correction = plate / 2.0 - min.midpoint(max);
            offset += correction.extend(0.0);
            if !self.optics.is_near() || correction.length() < SLACK / 4.0 {
                return (max - min + 2.0 * (settings.margin + SLACK))
                    .cmple(plate)
                    .all()
                    .then_some(offset);
            }
        }
        None
    }

    fn groove_bounds(&self, scales: DVec3, offset: DVec3) -> Option<(DVec2, DVec2)> {
        let (mut knots, mut min, mut max) = (Vec::new(), DVec2::MAX, DVec2::MIN);
        // The same room is left for a smaller shift, so that the model and its points stay the same.
        let shift = self.settings.max_shift.max(Settings::default().max_shift);
        for &corner in &self.outline.corners {
            let point = self.optics.clear_of_surface(corner * scales + offset);
            if self.optics.eye_distance.is_some_and(|distance| point.z > distance / 2.0) {
                return None;
            }
            let groove = self.optics.groove(point);
            groove.trace_whole(
                groove.rate.abs() * if self.optics.is_near() { 0.15 } else { 0.6 },
                &mut knots,
            );
            for knot in &knots {
                let (y, spread) = self
                    .settings
                    .stripe
                    .map_or((knot.y, shift), |band| (groove.apex.y, band / 2.0));
                (min, max) = (
                    min.min(DVec2::new(knot.x, y - spread)),
                    max.max(DVec2::new(knot.x, y + spread)),
                );
            }
        }
        (max - min).is_finite().then_some((min, max))
    }
}
