//! Runs the stages, and holds what they make.

use std::ops::ControlFlow;

use glam::{DMat4, DVec2, DVec3, Vec3};

use super::clearance::{shift, trim};
use super::curve::{Cubic, Cuts, Knot, bezier, beziers};
use super::occlusion::{self, Views};
use super::optics::Optics;
use super::order::{self, Visit};
use super::progress::Progress;
use super::{Bezier, HologramError, Model, Report, Settings, Stage, layout, limits, points};

/// A point that is seen from somewhere.
#[derive(Clone, Debug)]
pub(super) struct Point {
    pub position: DVec3,
    pub views: Views,
}

/// A model's grooves, in the order that they are cut.
#[derive(Clone, Debug)]
pub struct Hologram {
    pub(super) name: String,
    /// Nearest first.
    pub(super) points: Vec<Point>,
    hidden: Vec<Vec3>,
    /// In the order of their points.
    pub(super) cuts: Cuts,
    pub(super) route: Vec<Visit>,
    pub(super) report: Report,
}

/// One stroke of the tool, from a plunge to a lift.
#[derive(Clone, Copy, Debug)]
pub struct Cut<'a> {
    /// The point that it shows.
    pub point: DVec3,
    pub(super) knots: &'a [Knot],
    pub(super) reversed: bool,
}

/// Why part of a groove is not cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// The model hides the point from there.
    Occlusion,
    /// A nearer point's groove is in the way.
    Clearance,
}

impl<'a> Cut<'a> {
    /// Its curves, in the direction of cutting.
    pub fn beziers(self) -> impl Iterator<Item = Bezier> + use<'a> {
        let last = self.knots.len() - 1;
        let knot = move |index: usize| self.knots[if self.reversed { last - index } else { index }];
        (0..last).map(move |index| bezier(knot(index), knot(index + 1)))
    }

    /// Where the tool plunges, and where it lifts.
    pub fn ends(&self) -> [DVec2; 2] {
        let [left, right] = [0, self.knots.len() - 1].map(|index| self.knots[index].point());
        if self.reversed { [right, left] } else { [left, right] }
    }
}

impl Hologram {
    /// Makes a model's hologram. The same model and settings always give the same result.
    pub fn build(model: &Model, settings: &Settings) -> Result<Self, HologramError> {
        Self::build_with_progress(model, settings, |_, _| ControlFlow::Continue(()))
    }

    /// The same, telling `listener` each stage's progress from 0 to 1. It cancels by breaking.
    pub fn build_with_progress(
        model: &Model,
        settings: &Settings,
        listener: impl Fn(Stage, f32) -> ControlFlow<()> + Sync,
    ) -> Result<Self, HologramError> {
        settings.validate()?;
        let (optics, stage) = (Optics::new(settings), |stage| Progress(&listener, stage));
        stage(Stage::Sampling).report(0, 1)?;
        let (solid, layout) = layout::arrange(model, settings, &optics)?;
        let on_plate =
            |&position: &DVec3| layout.model_to_plate.transform_point3(position).as_vec3();
        let positions: Vec<Vec3> = solid.positions.iter().map(on_plate).collect();
        let samples = points::sample(
            &solid,
            &positions,
            layout.turn.as_mat3(),
            settings,
            stage(Stage::Sampling),
        )?;

        let plate = DVec2::from(settings.plate).as_vec2();
        let views = occlusion::visible_views(
            &samples,
            &positions,
            &solid.triangles,
            &optics,
            plate,
            stage(Stage::Occlusion),
        )?;
        let (mut points, mut hidden) = (Vec::new(), Vec::new());
        for (sample, views) in samples.into_iter().zip(views) {
            if views.is_empty() {
                hidden.push(sample);
            } else {
                points.push(Point { position: optics.clear_of_surface(sample.as_dvec3()), views });
            }
        }
        points.sort_by(|a, b| b.position.z.total_cmp(&a.position.z));

        let laid = shift::lay_grooves(&points, &optics, settings, stage(Stage::Shifting))?;
        let flattest = flattest_radius(&laid, &points)?;
        let cuts = trim::enforce(&laid, &points, &optics, settings, stage(Stage::Trimming))?;
        if cuts.len() == 0 {
            return Err(HologramError::NothingToCut);
        }
        let route = order::route(&cuts, settings.one_way, stage(Stage::Ordering))?;
        let report = Report::new(&solid, &layout, settings, flattest);
        let mut hologram = Self { name: model.name.clone(), points, hidden, cuts, route, report };
        hologram.measure(&optics);
        Ok(hologram)
    }

    /// The figures, and the settings used.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Takes the model's own coordinates to the plate's.
    pub fn model_to_plate(&self) -> DMat4 {
        DMat4::from_cols_array_2d(&self.report.model_to_plate).transpose()
    }

    /// Every sampled point that is seen from some angle, nearest first, whether or not it is cut.
    pub fn points(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.points.iter().map(|point| point.position)
    }

    /// The sampled points that the model hides from every angle.
    pub fn hidden_points(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.hidden.iter().map(|point| point.as_dvec3())
    }

    /// The cuts, in cutting order.
    pub fn cuts(&self) -> impl ExactSizeIterator<Item = Cut<'_>> {
        (0..self.route.len()).map(|index| self.cut(index))
    }

    /// One of [`Self::cuts`]. It panics if there is no such cut.
    pub fn cut(&self, index: usize) -> Cut<'_> {
        let Visit { cut, reversed } = self.route[index];
        Cut {
            point: self.points[self.cuts.point_of(cut as usize)].position,
            knots: self.cuts.get(cut as usize),
            reversed,
        }
    }

    /// The parts of the seen points' unshifted grooves that are not cut, and why.
    pub fn removed(&self) -> Vec<(Removal, Bezier)> {
        let optics = Optics::new(&self.report.settings);
        let (mut removed, mut whole, mut cuts) =
            (Vec::new(), Vec::new(), (0..self.cuts.len()).peekable());
        for (number, point) in self.points.iter().enumerate() {
            let groove = optics.groove(point.position);
            groove.trace_whole(groove.step(), &mut whole);
            let seen: Vec<_> =
                point.views.iter().map(|views| groove.stretch(views.map(f64::from))).collect();
            let own = std::iter::from_fn(|| cuts.next_if(|&cut| self.cuts.point_of(cut) == number));
            let kept: Vec<_> = own.map(|cut| self.cuts.ends(cut).map(|knot| knot.x)).collect();
            let mut breaks: Vec<f64> = whole
                .iter()
                .map(|knot| knot.x)
                .chain(seen.iter().chain(&kept).flatten().copied())
                .collect();
            breaks.sort_by(f64::total_cmp);
            for &[left, right] in breaks.array_windows().filter(|[left, right]| right - left > 1e-3)
            {
                let middle = left.midpoint(right);
                let among = |stretches: &[[f64; 2]]| {
                    stretches.iter().any(|&[from, to]| (from..to).contains(&middle))
                };
                if !among(&kept) {
                    let cause = if among(&seen) { Removal::Clearance } else { Removal::Occlusion };
                    removed.extend(
                        beziers(&[left, right].map(|x| Cubic::containing(&whole, middle).at(x)))
                            .map(|curve| (cause, curve)),
                    );
                }
            }
        }
        removed
    }
}

/// The largest radius of curvature. A groove that is too flat, or bends the wrong way, is an error.
fn flattest_radius(cuts: &Cuts, points: &[Point]) -> Result<f64, HologramError> {
    let mut flattest = 0.0;
    for cut in 0..cuts.len() {
        let side = points[cuts.point_of(cut)].position.z.signum();
        for &[start, end] in cuts.get(cut).array_windows() {
            let steepness = 1.0 + start.slope.powi(2).max(end.slope.powi(2));
            let radius = steepness * steepness.sqrt() * (end.x - start.x)
                / ((end.slope - start.slope) * side);
            if !(0.0..=limits::ARC_RADIUS).contains(&radius) {
                return Err(HologramError::TooFlat);
            }
            flattest = radius.max(flattest);
        }
    }
    Ok(flattest)
}
