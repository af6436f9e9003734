//! Chooses the depth, gap, size and place that a subject's settings leave open.

use glam::{DVec2, DVec3, UVec2};

use super::fit::{Depth, Fit, Fitter, Outline};
use super::pose::Pose;
use super::relief::{self, Extent, Relief};
use crate::hologram::error::HologramError;
use crate::hologram::front_view::FrontView;
use crate::hologram::grid::{Grid, places};
use crate::hologram::model::{Kind, Model};
use crate::hologram::optics::Optics;
use crate::hologram::settings::{Placement, Settings};

/// The depth of a relief's bulk, and of a floating drawing, as shares of the subject's room.
const RELIEF_SPAN: f64 = 0.087;
const FLOAT: f64 = 0.06;
/// A picture floats nearer, since it needs all the points that it can get.
const PICTURE_FLOAT: f64 = 0.05;
/// A text floats this many times the height of its capitals, since small letters need close points.
const TEXT_FLOAT: f64 = 0.6;
/// Nothing floats nearer than this, in millimetres, or it would hardly be seen to move.
const LEAST_FLOAT: f64 = 4.0;
/// A shallow model's depth is stretched no more than this many times.
const EXAGGERATION: f64 = 3.0;
/// The gap that a solid leaves behind or in front of the plate, in millimetres.
const GAP: f64 = 2.0;
/// A caption's capitals, as a share of the plate's height, and its lead over what it stands before.
const CAPTION_HEIGHT: f64 = 0.09;
const CAPTION_LEAD: f64 = 1.0;

pub(super) struct Planner<'a> {
    pub settings: &'a Settings,
    pub optics: &'a Optics,
    pub pose: Pose,
    /// The front of the earlier subjects that are seen along with this one.
    pub behind: Option<f64>,
}

impl Planner<'_> {
    /// The length that default depths are shares of, in millimetres.
    pub fn room(&self) -> f64 {
        let [width, height] = self.settings.plate.size;
        self.settings.subject.size.unwrap_or((width * height).sqrt())
    }

    /// The thickness is in millimetres on the plate, but the scale that fits depends on it.
    pub fn extrude(&self, drawing: &Model, thickness: f64) -> Result<Model, HologramError> {
        const ROUNDS: usize = 12;
        const SETTLED: f64 = 1e-3;
        let Settings { subject, plate, .. } = self.settings;
        let mut scale = subject.size.unwrap_or(plate.size[0]) / drawing.size().max_element();
        for _ in 0..ROUNDS {
            let solid = drawing.extruded(thickness / scale);
            let outline = Outline::new(&solid, self.pose.rotation, plate.blank);
            let fitted = self.fit(&solid, &outline, &self.linear(&solid, &outline)?)?.scales.x;
            if (fitted / std::mem::replace(&mut scale, fitted) - 1.0).abs() < SETTLED {
                break;
            }
        }
        Ok(drawing.extruded(thickness / scale))
    }

    pub fn relief(
        &self,
        model: &Model,
        outline: &Outline,
        view: &FrontView,
        shades: &Grid<f32>,
    ) -> Relief {
        /// One cell in this many, each way, is enough to tell how depth is spread.
        const STRIDE: u32 = 4;
        /// Outlines give even the darkest parts some glints.
        const LEAST_WEIGHT: f64 = 0.02;
        let covered = |size| places(UVec2::ZERO, size);
        let cells =
            covered(shades.size / STRIDE).map(|it| it * STRIDE).filter(|&it| view.covers(it));
        let mut seen: Vec<_> = cells
            .map(|it| (view.point(it).z, LEAST_WEIGHT + f64::from(shades[it]).powi(2)))
            .collect();
        let z_of = |position: DVec3| self.pose.rotation.row(2).dot(position);
        let loose = model.lines.as_flattened().iter().chain(&model.points);
        seen.extend(loose.map(|&vertex| (z_of(model.positions[vertex as usize]), 1.0)));
        if seen.is_empty() {
            seen.extend(model.positions.iter().map(|&position| (z_of(position), 1.0)));
        }
        let every_cell =
            covered(shades.size).filter(|&it| view.covers(it)).map(|it| view.point(it).z);
        let back = every_cell.chain(seen.iter().map(|&(z, _)| z)).fold(f64::MAX, f64::min);
        let front = outline.center.z + outline.size.z / 2.0;

        let subject = &self.settings.subject;
        let extent = match subject.depth {
            Some(depth) => Extent::Whole(depth * subject.depth_scale),
            None => Extent::Bulk {
                span: RELIEF_SPAN * self.room() * subject.depth_scale,
                steepest: EXAGGERATION * subject.depth_scale * self.room() / outline.breadth(),
            },
        };
        Relief::fit(&seen, [back, front], extent, relief::STEP.max(self.optics.least_depth()))
    }

    pub fn linear(&self, model: &Model, outline: &Outline) -> Result<Depth, HologramError> {
        let Settings { subject, plate, .. } = self.settings;
        let is_extruded = subject.extrude.is_some() && model.kind.is_outline();
        let side = match subject.placement {
            Placement::Auto if self.is_caption(model) => 1.0,
            Placement::Auto | Placement::Behind => -1.0,
            Placement::Through => 0.0,
            Placement::Front => 1.0,
        };
        let most = if is_extruded { f64::MAX } else { plate.size[0] / 4.0 };
        let with_gap = |gap| Depth::Linear {
            set: subject.depth,
            most,
            factor: subject.depth_scale,
            side,
            gap,
        };
        if let Some(gap) = subject.gap {
            return Ok(with_gap(gap));
        }
        let floats = outline.size.z == 0.0
            && (subject.depth.is_none() || subject.placement == Placement::Auto);
        let most_float = (FLOAT * self.room()).max(LEAST_FLOAT);
        let gap = match model.kind {
            _ if !floats => GAP,
            Kind::Text(capitals) => {
                let scale = self.fit(model, outline, &with_gap(LEAST_FLOAT))?.scales.x;
                (TEXT_FLOAT * capitals * scale).clamp(LEAST_FLOAT, most_float)
            }
            Kind::Picture => (PICTURE_FLOAT * self.room()).max(LEAST_FLOAT),
            _ => most_float,
        };
        let clear_of_others =
            self.behind.filter(|_| side > 0.0).map_or(0.0, |it| it + CAPTION_LEAD);
        Ok(with_gap(gap.max(clear_of_others)))
    }

    /// A text that follows another subject stands in front of it, at the foot of the plate.
    pub fn is_caption(&self, model: &Model) -> bool {
        matches!(model.kind, Kind::Text(_)) && self.behind.is_some()
    }

    pub fn fit(
        &self,
        model: &Model,
        outline: &Outline,
        depth: &Depth,
    ) -> Result<Fit, HologramError> {
        let Settings { subject, plate, machine } = self.settings;
        let at = subject.at.map(DVec2::from);
        let fitter =
            Fitter { outline, depth, at, plate, optics: self.optics, max_shift: machine.max_shift };
        let is_caption = self.is_caption(model);
        let fit = match (model.kind, subject.text_height, subject.size) {
            (Kind::Text(capitals), Some(height), _) => {
                fitter.at_scale(height / capitals).map_err(|error| match error {
                    HologramError::TooLarge { largest } => HologramError::TextTooLarge {
                        largest: (largest / outline.breadth() * capitals * 10.0).floor() / 10.0,
                    },
                    other => other,
                })?
            }
            (_, _, Some(size)) if outline.breadth() > 0.0 => {
                fitter.at_scale(size / outline.breadth())?
            }
            (Kind::Text(capitals), ..) if is_caption => {
                let scale = CAPTION_HEIGHT * plate.size[1] / capitals;
                fitter.at_scale(scale).or_else(|_| fitter.largest())?
            }
            _ => fitter.largest()?,
        };
        Ok(if is_caption && at.is_none() { fitter.lowered(fit) } else { fit })
    }
}
