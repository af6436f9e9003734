//! Puts a subject on the plate.
//!
//! `pose` turns it, and `plan` chooses what the settings leave open. `relief` presses its depth
//! toward the surface, and `fit` makes it as large as leaves every groove inside the margin.

mod fit;
mod plan;
mod pose;
mod relief;

use std::borrow::Cow;

use fit::{Depth, Fit, Outline};
use glam::{DMat3, DMat4, DVec2, DVec3, UVec2};
use plan::Planner;
use pose::Pose;
pub(super) use relief::Relief;

use super::error::HologramError;
use super::front_view::FrontView;
use super::grid::Grid;
use super::model::Model;
use super::optics::Optics;
use super::settings::{Placement, Settings};

/// The front view of a subject with 100 mm of room has this many cells along its longer side.
const VIEW_SIDE: f64 = 560.0;
const LARGEST_VIEW_SIDE: f64 = 2048.0;

/// A subject in its place.
pub(super) struct Layout<'a> {
    /// Extruded, if it is a drawing that should be.
    pub model: Cow<'a, Model>,
    pub settings: &'a Settings,
    pub pose: Pose,
    pub view: FrontView,
    /// How bright each cell of the view is, from 0 to 1.
    pub shades: Grid<f32>,
    /// From the turned model to the plate, before any relief bends its depth.
    pub scales: DVec3,
    pub shift: DVec3,
    pub relief: Option<Relief>,
    /// Its width, height and depth on the plate.
    pub size: DVec3,
    /// The length that its default depths are shares of: its size if that is set, or the plate's.
    pub room: f64,
    /// Its middle on the plate.
    pub at: DVec2,
    /// The plate's z of its nearest point.
    pub front: f64,
    /// It is shallower than its own proportions, and no depth was asked for.
    pub flattened: bool,
    /// It is a text that stands before an earlier subject.
    pub is_caption: bool,
}

impl<'a> Layout<'a> {
    /// `behind` is the front of the earlier subjects that are seen along with this one.
    pub fn new(
        model: &'a Model,
        settings: &'a Settings,
        optics: &Optics,
        behind: Option<f64>,
    ) -> Result<Self, HologramError> {
        let pose = Pose::new(model, &settings.subject);
        let planner = Planner { settings, optics, pose, behind };
        let model = match settings.subject.extrude.filter(|_| model.kind.is_outline()) {
            Some(thickness) => Cow::Owned(planner.extrude(model, thickness)?),
            None => Cow::Borrowed(model),
        };
        let room = planner.room();
        let side = (VIEW_SIDE * (room / 100.0).sqrt()).min(LARGEST_VIEW_SIDE);
        let view = FrontView::new(&model, pose.rotation, side as u32);
        let shades = view.shades(&model, pose.rotation, settings.subject.invert);
        let outline = Outline::new(&model, pose.rotation, settings.plate.blank);
        let is_relief = settings.subject.placement == Placement::Auto
            && outline.size.z > 0.0
            && !model.kind.is_outline()
            && settings.subject.depth != Some(0.0)
            && settings.subject.depth_scale > 0.0;
        let depth = if is_relief {
            Depth::Relief(planner.relief(&model, &outline, &view, &shades))
        } else {
            planner.linear(&model, &outline)?
        };
        let Fit { scales, offset } = planner.fit(&model, &outline, &depth)?;

        let mut size = outline.size * scales;
        let mut front = offset.z + size.z / 2.0;
        let natural = outline.size.z * scales.x;
        let (relief, flattened) = match depth {
            Depth::Linear { set, most, .. } => (None, set.is_none() && natural > most),
            Depth::Relief(relief) => {
                let back;
                [back, front] = relief.range();
                size.z = front - back;
                (Some(relief), settings.subject.depth.is_none() && natural > size.z)
            }
        };
        let shift = offset - outline.center * scales;
        let is_caption = planner.is_caption(&model) && front > 0.0;
        let at = offset.truncate();
        Ok(Self {
            model,
            settings,
            pose,
            view,
            shades,
            scales,
            shift,
            relief,
            size,
            room,
            at,
            front,
            flattened,
            is_caption,
        })
    }

    /// From the model's own coordinates to the plate's, before any relief bends its depth.
    pub fn model_to_plate(&self) -> DMat4 {
        DMat4::from_translation(self.shift)
            * DMat4::from_mat3(DMat3::from_diagonal(self.scales) * self.pose.rotation)
    }

    /// Where a cell of the view is on the plate, before any relief bends its depth.
    #[inline]
    pub fn cell_on_plate(&self, place: UVec2) -> DVec3 {
        self.view.point(place) * self.scales + self.shift
    }

    /// The other way, in cells.
    #[inline]
    pub fn in_cells(&self, point: DVec3) -> DVec3 {
        // A model that was given no depth has lost its order, so all of it counts as in front.
        let turned = (point - self.shift) / self.scales;
        self.view.in_cells(if self.scales.z > 0.0 { turned } else { turned.with_z(f64::MAX) })
    }

    /// The side of a cell of the view, in millimetres.
    pub fn cell_size(&self) -> f64 {
        self.view.cell * self.scales.x
    }

    /// Where a point finally goes.
    #[inline]
    pub fn bend(&self, point: DVec3) -> DVec3 {
        self.relief.as_ref().map_or(point, |relief| point.with_z(relief.bend(point.z)))
    }
}
