//! Runs the stages, and holds what they make.

use std::ops::ControlFlow;

use glam::{DMat4, DVec2, DVec3, Vec3};

use super::clearance::Rules;
use super::curve::{Bezier, Cut};
use super::error::HologramError;
use super::grooves::{Grooves, Removal};
use super::job::Job;
use super::model::{Model, bounds};
use super::occluders::Occluders;
use super::optics::Optics;
use super::points::Point;
use super::progress::{Listener, Progress, Stage};
use super::report::Report;
use super::scene::Scene;
use super::settings::{MachineSettings, Settings, SubjectSettings};
use super::toolpath::{self, HeightMap, Timing};

/// The grooves for a plate, in the order that they are cut.
#[derive(Clone, Debug)]
pub struct Hologram {
    pub(super) name: String,
    pub(super) grooves: Grooves,
    pub(super) surface: Option<HeightMap>,
    pub(super) timing: Timing,
    pub(super) report: Report,
    hidden: Vec<Vec3>,
    occluders: Occluders,
}

fn carry_on(_: Stage, _: f32) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl Hologram {
    /// Makes a model's hologram. The same model and settings always give the same result.
    pub fn build(model: &Model, settings: &Settings) -> Result<Self, HologramError> {
        Self::build_with_progress(model, settings, carry_on)
    }

    /// The same, telling `listener` each stage's progress from 0 to 1. It cancels by breaking.
    pub fn build_with_progress(
        model: &Model,
        settings: &Settings,
        listener: impl Fn(Stage, f32) -> ControlFlow<()> + Sync,
    ) -> Result<Self, HologramError> {
        Self::of_subjects(&[(model, settings.clone())], &listener)
    }

    /// Makes the hologram of all of a job's subjects.
    pub fn compose(job: &Job) -> Result<Self, HologramError> {
        Self::compose_with_progress(job, carry_on)
    }

    /// The same, with a `listener` as in [`Self::build_with_progress`].
    pub fn compose_with_progress(
        job: &Job,
        listener: impl Fn(Stage, f32) -> ControlFlow<()> + Sync,
    ) -> Result<Self, HologramError> {
        let subjects = job.subjects.iter().map(|it| (&*it.model, job.settings_for(&it.settings)));
        Self::of_subjects(&subjects.collect::<Vec<_>>(), &listener)
    }

    /// Makes the hologram of your own points, which are in the plate's coordinates. Nothing hides
    /// them, and the subject's settings are not used.
    pub fn from_points(
        name: &str,
        points: impl IntoIterator<Item = impl Into<Point>>,
        settings: &Settings,
    ) -> Result<Self, HologramError> {
        let scene = |optics: &Optics| {
            Scene::of_points(points.into_iter().map(Into::into), &settings.plate, optics)
        };
        Self::of_scene(name.into(), scene, settings, &carry_on)
    }

    fn of_subjects(
        subjects: &[(&Model, Settings)],
        listener: Listener,
    ) -> Result<Self, HologramError> {
        let (_, settings) = subjects.first().ok_or(HologramError::NoSubject)?;
        let names: Vec<&str> = subjects.iter().map(|(model, _)| model.name()).collect();
        let scene =
            |optics: &Optics| Scene::of_subjects(subjects, &settings.plate, optics, listener);
        Self::of_scene(names.join(" and "), scene, settings, listener)
    }

    fn of_scene(
        name: String,
        scene: impl FnOnce(&Optics) -> Result<Scene, HologramError>,
        settings: &Settings,
        listener: Listener,
    ) -> Result<Self, HologramError> {
        // Each subject's own settings are checked in its turn.
        Settings { subject: SubjectSettings::default(), ..settings.clone() }.validate()?;
        let Settings { plate, machine, .. } = settings;
        let surface = machine.height_map.as_deref().map(HeightMap::load).transpose()?;
        let optics = Optics::new(plate, machine.tolerance);
        let Scene { seen, hidden, occluders, subjects, warnings, target } = scene(&optics)?;
        let rules = Rules { optics: &optics, plate, machine, stray: toolpath::stray(machine) };
        let grooves = Grooves::new(seen, rules, listener)?;

        let progress = Progress(listener, Stage::Measuring);
        progress.report(0, 1)?;
        if let Some(surface) = &surface {
            let knots =
                grooves.cuts.knots.iter().map(|knot| knot.point() - DVec2::from(machine.origin));
            surface.check_covers(bounds(knots.map(|it| it.extend(0.0))).map(DVec3::truncate))?;
        }
        let (grooves, timing) = within_budget(grooves, machine, surface.as_ref(), progress)?;
        let mut report = Report::new(subjects, warnings, settings);
        report.measure_picture(&grooves, &optics, target.as_ref());
        report.measure_cutting(&grooves, &timing);
        Ok(Self { name, grooves, surface, timing, report, hidden, occluders })
    }

    /// The figures, and the settings used.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Takes the first model's own coordinates to the plate's. In a relief, only x and y are exact.
    pub fn model_to_plate(&self) -> DMat4 {
        DMat4::from_cols_array_2d(&self.report.model_to_plate).transpose()
    }

    /// The vertices and triangles of all the subjects, as they stand in the plate's coordinates.
    pub fn mesh(&self) -> (&[Vec3], &[[u32; 3]]) {
        (&self.occluders.positions, &self.occluders.triangles)
    }

    /// Every sampled point that is seen from some angle, nearest first, whether or not it is cut.
    pub fn points(&self) -> impl ExactSizeIterator<Item = DVec3> {
        let mut points: Vec<DVec3> = self.grooves.points.iter().map(|dot| dot.position).collect();
        points.sort_by(|a, b| b.z.total_cmp(&a.z));
        points.into_iter()
    }

    /// The sampled points that are hidden from every angle.
    pub fn hidden_points(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.hidden.iter().map(|point| point.as_dvec3())
    }

    /// The cuts, in cutting order.
    pub fn cuts(&self) -> impl ExactSizeIterator<Item = Cut<'_>> {
        self.grooves.in_order(0..self.grooves.len())
    }

    /// One of [`Self::cuts`]. It panics if there is no such cut.
    pub fn cut(&self, index: usize) -> Cut<'_> {
        self.grooves.cut(index)
    }

    /// The parts of the seen points' unshifted grooves that are not cut, and why.
    pub fn removed(&self) -> Vec<(Removal, Bezier)> {
        let Settings { plate, machine, .. } = &self.report.settings;
        self.grooves.removed(&Optics::new(plate, machine.tolerance))
    }
}

/// Drops the points of least priority until the rest can be cut within any time budget.
fn within_budget(
    mut grooves: Grooves,
    machine: &MachineSettings,
    surface: Option<&HeightMap>,
    progress: Progress,
) -> Result<(Grooves, Timing), HologramError> {
    /// The count is settled when it is known to this share of itself.
    const SETTLED: usize = 100;
    let mut timing = Timing::new(&grooves, machine, surface);
    let Some(budget) = machine.time_budget.filter(|&budget| timing.minutes.total() > budget) else {
        return Ok((grooves, timing));
    };
    let whole = grooves.clone();
    let mut fits = 0;
    let mut fails = whole.points.len();
    while fails - fits > 1 + fits / SETTLED {
        let count = fits.midpoint(fails);
        let fewer = whole.first(count, machine.one_way, progress)?;
        let shorter = Timing::new(&fewer, machine, surface);
        if shorter.minutes.total() <= budget {
            fits = count;
            grooves = fewer;
            timing = shorter;
        } else {
            fails = count;
        }
    }
    if fits == 0 { Err(HologramError::NoTime) } else { Ok((grooves, timing)) }
}
