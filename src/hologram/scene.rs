//! The points that the subjects give, and the views from which each is seen.

use glam::{DVec2, DVec3, Vec3};

use super::error::HologramError;
use super::layout::Layout;
use super::likeness::Target;
use super::limits;
use super::model::Model;
use super::occluders::Occluders;
use super::occlusion;
use super::optics::Optics;
use super::points::{self, Dot, Point, Role, in_order_of_priority};
use super::progress::{Listener, Progress, Stage};
use super::report::SubjectReport;
use super::settings::{PlateSettings, Settings};

/// The farthest that a caller's own point may be from the surface, in millimetres.
const DEEPEST: f64 = 2000.0;

#[derive(Default)]
pub(super) struct Scene {
    /// In order of priority.
    pub seen: Vec<Dot>,
    pub hidden: Vec<Vec3>,
    pub occluders: Occluders,
    pub subjects: Vec<SubjectReport>,
    pub warnings: Vec<String>,
    pub target: Option<Target>,
}

impl Scene {
    /// Every subject's settings must be for `plate`.
    pub fn of_subjects(
        subjects: &[(&Model, Settings)],
        plate: &PlateSettings,
        optics: &Optics,
        listener: Listener,
    ) -> Result<Self, HologramError> {
        let mut scene = Self { target: Some(Target::new(plate)), ..Self::default() };
        let mut dots = Vec::new();
        // The views and the front of each subject so far.
        let mut earlier: Vec<([f32; 2], f64)> = Vec::new();
        for (index, (model, settings)) in subjects.iter().enumerate() {
            let progress = Progress(listener, Stage::Sampling);
            progress.report(index, subjects.len())?;
            let views = optics.views_between(settings.subject.seen_from);
            let alongside =
                earlier.iter().filter(|([left, right], _)| *left < views[1] && views[0] < *right);
            let behind = alongside.map(|&(_, front)| front).reduce(f64::max);
            let added = settings.validate().map_err(Into::into).and_then(|()| {
                let layout = Layout::new(model, settings, optics, behind)?;
                if layout.is_caption {
                    clear_round_letters(&layout, views, &mut dots);
                }
                dots.extend(scene.add(&layout, views, optics, progress)?);
                Ok(layout.front)
            });
            earlier.push((views, added.map_err(|error| blame(error, index, subjects))?));
            check_count(dots.len())?;
        }
        let size = DVec2::from(plate.size).as_vec2();
        occlusion::hide(
            &mut dots,
            &scene.occluders,
            optics,
            size,
            Progress(listener, Stage::Occlusion),
        )?;
        Ok(scene.with(dots, optics))
    }

    pub fn of_points(
        points: impl Iterator<Item = Point>,
        plate: &PlateSettings,
        optics: &Optics,
    ) -> Result<Self, HologramError> {
        let front = plate.eye_distance.map_or(DEEPEST, |distance| distance / 2.0);
        let mut dots = Vec::new();
        for Point { position, seen_from } in points {
            if !(plate.inside_edge(position.truncate()) >= 0.0
                && position.is_finite()
                && (-DEEPEST..=front).contains(&position.z))
            {
                return Err(HologramError::BadPoint(position));
            }
            let mut dot = Dot::new(position, Role::Tone, f32::MAX);
            dot.views
                .extend(Some(optics.views_between(seen_from)).filter(|[left, right]| left < right));
            dots.push(dot);
            check_count(dots.len())?;
        }
        Ok(Self::default().with(dots, optics))
    }

    fn add(
        &mut self,
        layout: &Layout,
        views: [f32; 2],
        optics: &Optics,
        progress: Progress,
    ) -> Result<Vec<Dot>, HologramError> {
        let to_plate = layout.model_to_plate();
        let on_plate = |&position: &DVec3| to_plate.transform_point3(position).as_vec3();
        let positions: Vec<Vec3> = layout.model.positions.iter().map(on_plate).collect();
        let dots = points::sample(layout, &positions, optics, progress)?;
        self.occluders.add(layout, &positions, views);
        self.subjects.push(SubjectReport::new(layout, &mut self.warnings));
        if let Some(target) = self.target.as_mut().filter(|_| views[0] < 0.0 && 0.0 < views[1]) {
            target.add(layout);
        }
        Ok(dots)
    }

    fn with(mut self, mut dots: Vec<Dot>, optics: &Optics) -> Self {
        let hidden = dots.extract_if(.., |dot| dot.views.is_empty());
        self.hidden = hidden.map(|dot| dot.position.as_vec3()).collect();
        dots.iter_mut().for_each(|dot| dot.position = optics.clear_of_surface(dot.position));
        self.seen = in_order_of_priority(dots);
        self
    }
}

/// Glints close round a caption's letters would run into them, so earlier subjects give those up.
fn clear_round_letters(caption: &Layout, [left, right]: [f32; 2], dots: &mut Vec<Dot>) {
    /// In millimetres.
    const HALO: f64 = 2.5;
    let is_near_letter = |point: DVec3| {
        let center = caption.in_cells(point).truncate().floor();
        let reach = HALO / caption.cell_size();
        let mut around = caption.view.depths.around(center.as_ivec2(), reach as i32);
        around.any(|it| caption.view.covers(it) && it.as_dvec2().distance(center) <= reach)
    };
    let is_alongside = |dot: &Dot| left <= dot.views[0][0] && dot.views[0][1] <= right;
    dots.retain(|dot| !(is_alongside(dot) && is_near_letter(dot.position)));
}

fn check_count(count: usize) -> Result<(), HologramError> {
    if count > limits::POINTS { Err(HologramError::TooManyPoints(count as f64)) } else { Ok(()) }
}

/// Among several subjects, an error says whose it is.
fn blame(error: HologramError, index: usize, subjects: &[(&Model, Settings)]) -> HologramError {
    if subjects.len() == 1 || matches!(error, HologramError::Cancelled) {
        return error;
    }
    let name = subjects[index].0.name().into();
    HologramError::InSubject { number: index + 1, name, source: Box::new(error) }
}
