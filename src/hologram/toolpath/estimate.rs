//! What to expect of a machine: its time, and how far from their places it leaves the glints.

use glam::DVec2;
use serde::Serialize;

use super::controller::{chord_ends, on_lattice};
use super::height_map::HeightMap;
use super::moves::{Motion, Phase, Tool};
use super::planner::Planner;
use crate::hologram::curve::{Cubic, Cut};
use crate::hologram::grooves::Grooves;
use crate::hologram::optics::GLINT_ERROR;
use crate::hologram::quantile::Distribution;
use crate::hologram::settings::{Dialect, MachineSettings};
use crate::threads;

/// In mm/s²: GRBL as it is shipped, a middling machine, and a stiff belt-driven router.
pub(in crate::hologram) const SLOWEST_ACCELERATION: f64 = 10.0;
const USUAL_ACCELERATION: f64 = 50.0;
const FASTEST_ACCELERATION: f64 = 500.0;
/// Figures that are only a guide are taken from about this many of the cuts.
const SAMPLE: usize = 600;
/// Cuts for each job of a thread.
const BATCH: usize = 512;

/// Where a machine's time goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Minutes {
    /// Along the grooves.
    pub cutting: f64,
    /// Down into the plate, and up again.
    pub lifting: f64,
    /// Sideways, between cuts.
    pub travel: f64,
}

impl Minutes {
    /// All three together.
    pub fn total(&self) -> f64 {
        self.cutting + self.lifting + self.travel
    }

    fn of(&mut self, phase: Phase) -> &mut f64 {
        match phase {
            Phase::Cutting => &mut self.cutting,
            Phase::Vertical => &mut self.lifting,
            Phase::Travel => &mut self.travel,
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::hologram) struct Timing {
    pub minutes: Minutes,
    /// The minutes of each cut, with the travel that leads to it.
    pub each: Vec<f32>,
}

impl Timing {
    /// At the machine's acceleration, or a middling one.
    pub fn new(grooves: &Grooves, machine: &MachineSettings, surface: Option<&HeightMap>) -> Self {
        let batches =
            threads::map_ranges(grooves.len(), BATCH, |cuts| time(grooves, cuts, machine, surface));
        let mut all = Self { minutes: Minutes::default(), each: Vec::with_capacity(grooves.len()) };
        for Self { minutes, each } in batches {
            all.minutes.cutting += minutes.cutting;
            all.minutes.lifting += minutes.lifting;
            all.minutes.travel += minutes.travel;
            all.each.extend(each);
        }
        all
    }

    /// The least and the most minutes, over the machines that the settings could be for.
    pub fn range(&self, grooves: &Grooves, machine: &MachineSettings) -> [f64; 2] {
        [FASTEST_ACCELERATION, SLOWEST_ACCELERATION].map(|acceleration| {
            let change =
                |machine: &mut MachineSettings| machine.acceleration = Some([acceleration; 3]);
            let ratio =
                if machine.acceleration.is_some() { 1.0 } else { ratio(grooves, machine, change) };
            self.minutes.total() * ratio
        })
    }
}

fn time(
    grooves: &Grooves,
    cuts: impl Iterator<Item = usize>,
    machine: &MachineSettings,
    surface: Option<&HeightMap>,
) -> Timing {
    let mut tool = Tool::new(machine, surface);
    let mut planner =
        Planner::new(machine, machine.acceleration.unwrap_or([USUAL_ACCELERATION; 3]));
    let origin = DVec2::from(machine.origin);
    let height = tool.above_all(machine.safe_height);
    let mut timing = Timing { minutes: Minutes::default(), each: Vec::new() };
    for index in cuts {
        let from = (grooves.tool_before(index, origin) - origin).extend(height);
        let before = timing.minutes.total();
        let spend = |phase, seconds: f64| *timing.minutes.of(phase) += seconds / 60.0;
        planner.time(from, tool.cut(&grooves.cut(index)), spend);
        timing.each.push((timing.minutes.total() - before) as f32);
    }
    timing
}

fn sample(grooves: &Grooves) -> impl Iterator<Item = usize> + use<> {
    (0..grooves.len()).step_by(grooves.len().div_ceil(SAMPLE))
}

/// The time with one change to the machine, over the time without.
fn ratio(
    grooves: &Grooves,
    machine: &MachineSettings,
    change: impl Fn(&mut MachineSettings),
) -> f64 {
    let mut changed = machine.clone();
    change(&mut changed);
    let minutes = |machine| time(grooves, sample(grooves), machine, None).minutes.total();
    minutes(&changed) / minutes(machine)
}

/// The change of settings that would save most time, in words, if any saves much.
pub(in crate::hologram) fn best_saving(
    grooves: &Grooves,
    machine: &MachineSettings,
) -> Option<String> {
    const WORTH_TELLING: f64 = 0.05;
    let changes: [(&str, fn(&mut MachineSettings)); 3] = [
        ("on a flat plate, `safe_height` 0.3 and `plunge_feed` 600", |machine| {
            machine.safe_height = machine.safe_height.min(0.3);
            machine.plunge_feed = machine.plunge_feed.max(600.0);
        }),
        ("if the polish allows, twice the `feed`", |machine| machine.feed *= 2.0),
        ("if the motors allow, twice the acceleration", |machine| {
            machine.acceleration = machine.acceleration.map(|axes| axes.map(|it| 2.0 * it));
        }),
    ];
    let savings = changes.map(|(words, change)| (words, 1.0 - ratio(grooves, machine, change)));
    let (words, saving) = savings.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (saving > WORTH_TELLING).then(|| format!("{words} would save {:.0}%", 100.0 * saving))
}

/// The 95th percentile, over the views of all the cuts, of how far sideways a glint is from its
/// place. A chord glints in one view only, so it is wrong by as much as its farther end.
pub(in crate::hologram) fn glint_error(grooves: &Grooves, machine: &MachineSettings) -> f64 {
    if machine.dialect == Dialect::LinuxCnc {
        return GLINT_ERROR;
    }
    let origin = DVec2::from(machine.origin);
    let mut tool = Tool::new(machine, None);
    let mut errors = Vec::new();
    let mut corners = Vec::new();
    for cut in sample(grooves).map(|index| grooves.cut(index)) {
        corners.clear();
        for step in tool.cut(&cut) {
            match step.motion {
                Motion::Arc { arc, .. } => {
                    corners.extend(chord_ends(arc.start, arc.center, arc.sweep(), machine))
                }
                _ => corners.push(step.to.truncate()),
            }
        }
        corners.iter_mut().for_each(|corner| *corner = on_lattice(*corner, machine) + origin);
        errors.extend(corners.array_windows().filter_map(|&chord| chord_error(&cut, chord)));
    }
    Distribution::weighted(errors).quantile(0.95)
}

/// With the span of views that the chord stands for, as its weight.
fn chord_error(cut: &Cut, [from, to]: [DVec2; 2]) -> Option<(f64, f64)> {
    let width = (to.x - from.x).abs();
    let middle = from.x.midpoint(to.x);
    let groove = Cubic::containing(cut.knots, middle);
    let slope = (to.y - from.y) / (to.x - from.x);
    let misplaced = (slope - groove.at(middle).slope) / groove.bend(middle);
    (width > 0.0).then(|| (width / 2.0 + misplaced.abs(), width / cut.point.z.abs()))
}
