//! A hologram's figures.

use glam::DVec2;
use serde::Serialize;

use super::export::APPROACH_HEIGHT;
use super::layout::Layout;
use super::optics::{GLINT_ERROR, Optics, tip_view_range};
use super::{Hologram, Model, Settings};

/// What a build made, and what it will take to cut. Lengths are in millimetres.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The model's triangles.
    pub triangles: usize,
    /// The model's box, in its file's coordinates after node transforms.
    pub model_bounds: Bounds,
    /// Four rows of four, which take those coordinates to the plate's.
    pub model_to_plate: [[f64; 4]; 4],
    /// The model's width, height and depth on the plate.
    pub model_size: [f64; 3],
    /// Whether its depth was cut to a quarter of the plate's width.
    pub flattened: bool,
    /// The sampled points that are seen from some angle.
    pub points: usize,
    /// The separate cuts.
    pub grooves: usize,
    /// The plunges: one for each cut.
    pub plunges: usize,
    /// The share of visible (point, azimuth) pairs that still glint, from 0 to 1.
    pub light_kept: f64,
    /// The length of all the cuts.
    pub cut_mm: f64,
    /// The sideways travel from the work origin, and between cuts.
    pub rapid_mm: f64,
    /// What that travel would be with the cuts in order of depth, each from left to right.
    pub depth_order_rapid_mm: f64,
    /// The machine's time at the set feeds. Acceleration adds to it.
    pub minutes: f64,
    /// The arc tolerance (GRBL's `$12`) at which chords smear no glint by more than 0.05 mm.
    pub arc_tolerance_mm: f64,
    /// How far to each side, in degrees, the tool's tip can show the image.
    pub tip_view_range: f64,
    /// What the maker should know before cutting, each with its remedy.
    pub warnings: Vec<String>,
    /// The settings used.
    pub settings: Settings,
}

/// A box, by its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Bounds {
    /// The lowest corner.
    pub min: [f64; 3],
    /// The highest corner.
    pub max: [f64; 3],
}

/// A chord of length c lies c² / 8r inside its arc, and smears a glint by half its length.
pub(super) fn arc_tolerance(radius: f64) -> f64 {
    let exact = (2.0 * GLINT_ERROR).powi(2) / (8.0 * radius);
    let digit = 10_f64.powf(-exact.log10().floor());
    ((exact * digit).floor() / digit).min(0.002)
}

fn warnings(model: &Model, layout: &Layout, settings: &Settings) -> Vec<String> {
    [
        (model.triangles.is_empty() && model.lines.is_empty(), "the model has no faces or lines, so it is drawn as a cloud of points"),
        (settings.depth.is_some() && layout.size.z == 0.0 && settings.depth != Some(0.0), "a flat model has no `depth`: use `gap`, or `extrude` for a drawing"),
        (settings.extrude.is_some() && !model.is_drawing, "`extrude` applies only to SVG drawings"),
        (tip_view_range(settings) < settings.view_range, "the tip cannot glint over the whole view range: use a sharper one, or lower `light_altitude`"),
    ]
    .into_iter()
    .filter(|&(applies, _)| applies)
    .map(|(_, warning)| warning.into())
    .collect()
}

impl Report {
    /// All but what [`Hologram::measure`] fills in.
    pub(super) fn new(
        model: &Model,
        layout: &Layout,
        settings: &Settings,
        flattest_radius: f64,
    ) -> Self {
        let [min, max] = model.bounds().map(Into::into);
        Self {
            triangles: model.triangles.len(),
            model_bounds: Bounds { min, max },
            model_to_plate: layout.model_to_plate.transpose().to_cols_array_2d(),
            model_size: layout.size.into(),
            flattened: layout.flattened,
            arc_tolerance_mm: arc_tolerance(flattest_radius),
            tip_view_range: tip_view_range(settings),
            warnings: warnings(model, layout, settings),
            settings: settings.clone(),
            ..Self::default()
        }
    }
}

impl Hologram {
    pub(super) fn measure(&mut self, optics: &Optics) {
        let azimuths = |[from, to]: [f64; 2]| (to - from).atan2(1.0 + from * to).abs();
        let visible: f64 = self
            .points
            .iter()
            .flat_map(|point| &point.views)
            .map(|views| azimuths(views.map(f64::from)))
            .sum();
        let in_depth_order = || (0..self.cuts.len()).map(|cut| (cut, self.cuts.ends(cut)));
        let lit = in_depth_order().map(|(cut, ends)| {
            let groove = optics.groove(self.points[self.cuts.point_of(cut)].position);
            azimuths(ends.map(|knot| groove.view_at(knot.x)))
        });
        let light_kept = (lit.sum::<f64>() / visible).min(1.0);

        let settings = &self.report.settings;
        let travel = |ends: &mut dyn Iterator<Item = [DVec2; 2]>| {
            ends.fold((0.0, DVec2::from(settings.origin)), |(sum, tool), [plunge, lift]| {
                (sum + tool.distance(plunge), lift)
            })
            .0
        };
        let rapid_mm = travel(&mut self.cuts().map(|cut| cut.ends()));
        let depth_order_rapid_mm =
            travel(&mut in_depth_order().map(|(_, ends)| ends.map(|knot| knot.point())));
        let cut_mm: f64 = (0..self.cuts.len())
            .flat_map(|cut| super::curve::beziers(self.cuts.get(cut)))
            .map(|curve| curve.length())
            .sum();

        let (grooves, approach) = (self.cuts.len(), APPROACH_HEIGHT.min(settings.safe_height));
        let each_plunge = (settings.safe_height - approach) / settings.rapid_feed
            + (approach + settings.cut_depth) / settings.plunge_feed
            + (settings.cut_depth + settings.safe_height) / settings.feed;
        let minutes =
            cut_mm / settings.feed + rapid_mm / settings.rapid_feed + grooves as f64 * each_plunge;
        if light_kept < 0.75 {
            self.report.warnings.push("the grooves are crowded, so the image will flicker: raise `spacing`, or lower `depth`".into());
        }
        let (points, rest) = (self.points.len(), std::mem::take(&mut self.report));
        self.report = Report {
            points,
            grooves,
            plunges: grooves,
            light_kept,
            cut_mm,
            rapid_mm,
            depth_order_rapid_mm,
            minutes,
            ..rest
        };
    }
}
