//! A hologram's figures.

use glam::DVec2;
use serde::Serialize;

use super::curve::{Cut, beziers};
use super::grooves::Grooves;
use super::layout::Layout;
use super::likeness::Target;
use super::model::Kind;
use super::optics::{Optics, tip_view_range};
use super::quantile::Distribution;
use super::settings::{Settings, SubjectSettings};
use super::toolpath::{self, Minutes, Timing};

/// With less of the light kept than this, glints go out so often that the image flickers.
const FLICKERS: f64 = 0.6;
/// A cut shallower than this, in millimetres, is probably a slip of units.
const SHALLOWEST: f64 = 0.005;

/// What a build made, and what it will take to cut. Lengths are in millimetres.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The triangles of all the models.
    pub triangles: usize,
    /// The first subject's [`SubjectReport::model_bounds`].
    pub model_bounds: Bounds,
    /// The first subject's [`SubjectReport::model_to_plate`].
    pub model_to_plate: [[f64; 4]; 4],
    /// The first subject's [`SubjectReport::model_size`].
    pub model_size: [f64; 3],
    /// The first subject's [`SubjectReport::flattened`].
    pub flattened: bool,
    /// Where each subject went.
    pub subjects: Vec<SubjectReport>,
    /// The sampled points that are seen from some angle.
    pub points: usize,
    /// The glints that are seen from straight ahead.
    pub glints: usize,
    /// The depth between the 5th and the 95th percentile of those.
    pub depth_span_mm: f64,
    /// The separate cuts.
    pub grooves: usize,
    /// The plunges: one for each cut.
    pub plunges: usize,
    /// The share of visible (point, azimuth) pairs that still glint, from 0 to 1.
    pub light_kept: f64,
    /// How well the glints match the shaded subjects from straight ahead, as a correlation from −1
    /// to 1. A subject with no faces, or all of one shade, has none.
    pub likeness: Option<f64>,
    /// The length of all the cuts.
    pub cut_mm: f64,
    /// The sideways travel from the work origin, and between cuts.
    pub rapid_mm: f64,
    /// What that travel would be with the cuts in order of depth, each from left to right.
    pub depth_order_rapid_mm: f64,
    /// The machine's time, from a simulation of its planner. With no acceleration set, it is for
    /// 50 mm/s².
    pub minutes: f64,
    /// With no acceleration set, the times at 500 and at 10 mm/s². Otherwise both are `minutes`.
    pub minutes_range: [f64; 2],
    /// Where that time goes.
    pub minutes_spent: Minutes,
    /// The change of settings that would save most of it.
    pub time_advice: Option<String>,
    /// How far sideways the machine leaves a glint from its place, as the 95th percentile. With no
    /// steps set, this leaves out the rounding to them.
    pub glint_error_mm: f64,
    /// The controller's arc tolerance (GRBL's `$12`) that those figures assume. Leave it as it is.
    pub arc_tolerance_mm: f64,
    /// How far to each side, in degrees, the tool's tip can show the image.
    pub tip_view_range: f64,
    /// What the maker should know before cutting, each with its remedy.
    pub warnings: Vec<String>,
    /// The settings used, with the first subject's, and with the clearance that the tool needed.
    pub settings: Settings,
}

/// Where one subject went.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SubjectReport {
    /// Its model's name.
    pub name: String,
    /// Its model's triangles.
    pub triangles: usize,
    /// The model's box, in its file's coordinates after node transforms.
    pub model_bounds: Bounds,
    /// Four rows of four, which take those coordinates to the plate's. In a relief, x and y are
    /// exact, and z is right but for the step at the surface and the squeezed front and back.
    pub model_to_plate: [[f64; 4]; 4],
    /// Its width, height and depth on the plate.
    pub model_size: [f64; 3],
    /// Its middle on the plate.
    pub at: [f64; 2],
    /// The plate's z of its nearest point.
    pub front: f64,
    /// The turn that it was given, in degrees.
    pub turn: f64,
    /// The tilt that it was given, in degrees.
    pub tilt: f64,
    /// Whether it was made shallower than its own proportions, with no depth asked for.
    pub flattened: bool,
}

/// A box, by its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Bounds {
    /// The lowest corner.
    pub min: [f64; 3],
    /// The highest corner.
    pub max: [f64; 3],
}

fn warn(warnings: &mut Vec<String>, applies: bool, warning: &str) {
    if applies && !warnings.iter().any(|given| given == warning) {
        warnings.push(warning.into());
    }
}

impl SubjectReport {
    pub(super) fn new(layout: &Layout, warnings: &mut Vec<String>) -> Self {
        let model = &*layout.model;
        let SubjectSettings { depth, extrude, text_height, .. } = layout.settings.subject;
        warn(
            warnings,
            model.triangles.is_empty() && model.lines.is_empty(),
            "the model has no faces or lines, so it is drawn as a cloud of points",
        );
        warn(
            warnings,
            depth.is_some_and(|depth| depth > 0.0) && layout.size.z == 0.0,
            "a flat subject has no `depth`: use `gap`, or `extrude` for a text or a drawing",
        );
        warn(
            warnings,
            extrude.is_some() && !model.kind.is_outline(),
            "`extrude` applies only to texts and drawings",
        );
        warn(
            warnings,
            text_height.is_some() && !matches!(model.kind, Kind::Text(_)),
            "`text_height` applies only to texts",
        );
        let [min, max] = model.bounds().map(Into::into);
        Self {
            name: model.name.clone(),
            triangles: model.triangles.len(),
            model_bounds: Bounds { min, max },
            model_to_plate: layout.model_to_plate().transpose().to_cols_array_2d(),
            model_size: layout.size.into(),
            at: layout.at.into(),
            front: layout.front,
            turn: layout.pose.turn,
            tilt: layout.pose.tilt,
            flattened: layout.flattened,
        }
    }
}

impl Report {
    /// All but what the `measure` methods fill in.
    pub(super) fn new(
        subjects: Vec<SubjectReport>,
        mut warnings: Vec<String>,
        settings: &Settings,
    ) -> Self {
        let Settings { plate, machine, .. } = settings;
        let tip_view_range = tip_view_range(plate, machine.tip_angle);
        warn(
            &mut warnings,
            tip_view_range < plate.view_range,
            "the tip cannot glint over the whole view range: use a sharper one, or lower `light_altitude`",
        );
        let too_wide = format!(
            "the tool cuts {:.2} mm wide, which is more than the `clearance`: unset that, or give the \
             `groove_width` that a spring-loaded tip really cuts",
            machine.cut_width()
        );
        warn(
            &mut warnings,
            machine.cut_width() > machine.least_clearance() && !machine.crossings,
            &too_wide,
        );
        warn(
            &mut warnings,
            machine.cut_depth < SHALLOWEST,
            "the `cut_depth` is only a few micrometres: if you meant inches, write `in` after it",
        );
        let mut settings = settings.clone();
        settings.machine.clearance = Some(machine.least_clearance());
        let first = subjects.first().cloned().unwrap_or_default();
        Self {
            triangles: subjects.iter().map(|subject| subject.triangles).sum(),
            model_bounds: first.model_bounds,
            model_to_plate: first.model_to_plate,
            model_size: first.model_size,
            flattened: first.flattened,
            subjects,
            arc_tolerance_mm: machine.arc_tolerance,
            tip_view_range,
            warnings,
            settings,
            ..Self::default()
        }
    }

    pub(super) fn measure_picture(
        &mut self,
        grooves: &Grooves,
        optics: &Optics,
        target: Option<&Target>,
    ) {
        let azimuths = |[from, to]: [f64; 2]| (to - from).atan2(1.0 + from * to).abs();
        let spans = grooves.points.iter().flat_map(|point| &point.views);
        let visible: f64 = spans.map(|views| azimuths(views.map(f64::from))).sum();
        let lit = grooves.in_order(0..grooves.len()).map(|cut| {
            let groove = optics.groove(cut.point);
            azimuths(cut.ends().map(|end| groove.view_at(end.x)))
        });
        self.light_kept = (lit.sum::<f64>() / visible).min(1.0);
        warn(
            &mut self.warnings,
            self.light_kept < FLICKERS,
            "the grooves are crowded, so the image will flicker: raise `spacing`, or lower `depth`",
        );

        let glints = grooves.glints_ahead(optics);
        let depths = Distribution::of(glints.iter().map(|glint| glint.z));
        self.points = grooves.points.len();
        self.glints = glints.len();
        self.depth_span_mm = depths.quantile(0.95) - depths.quantile(0.05);
        self.likeness = target.and_then(|target| target.likeness(&glints));
    }

    pub(super) fn measure_cutting(&mut self, grooves: &Grooves, timing: &Timing) {
        let machine = &self.settings.machine;
        let mut cuts: Vec<_> = grooves.in_order(0..grooves.len()).collect();
        self.grooves = cuts.len();
        self.plunges = cuts.len();
        self.cut_mm =
            cuts.iter().flat_map(|cut| beziers(cut.knots)).map(|curve| curve.length()).sum();
        self.rapid_mm = travel(machine.origin.into(), cuts.iter().map(|cut| cut.ends()));
        let left_to_right = |cut: &Cut| Cut { reversed: false, ..*cut }.ends();
        let place = |cut: &Cut| (-cut.point.z, cut.point.y, cut.knots[0].x);
        cuts.sort_by(|a, b| place(a).partial_cmp(&place(b)).unwrap_or(std::cmp::Ordering::Equal));
        self.depth_order_rapid_mm = travel(machine.origin.into(), cuts.iter().map(left_to_right));

        self.minutes = timing.minutes.total();
        self.minutes_spent = timing.minutes;
        self.minutes_range = timing.range(grooves, machine);
        self.time_advice = toolpath::best_saving(grooves, machine);
        self.glint_error_mm = toolpath::glint_error(grooves, machine);
    }
}

/// The sideways travel to each cut's plunge from the last one's lift.
fn travel(mut tool: DVec2, ends: impl Iterator<Item = [DVec2; 2]>) -> f64 {
    ends.map(|[plunge, lift]| std::mem::replace(&mut tool, lift).distance(plunge)).sum()
}
