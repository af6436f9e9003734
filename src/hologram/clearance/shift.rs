//! Lays each groove into the room that earlier ones have left.
//!
//! Along a groove, each column of the map gives a word with a bit for every shift that is free
//! there. A piece runs for as long as the AND of those words has a bit left, which makes the fewest
//! pieces. The next piece starts where it ends, at another height, so the glint never goes out.

use std::ops::Range;

use super::occupancy::{COLUMN, Occupancy, UNSHIFTED};
use super::rules::Rules;
use crate::hologram::curve::{Cubic, Cuts, Knot};
use crate::hologram::error::HologramError;
use crate::hologram::optics::Groove;
use crate::hologram::points::Dot;
use crate::hologram::progress::Progress;

/// The least clearance that the map plans for, in millimetres. With less, grooves would cross
/// unseen between its columns, and trimming would have to find every crossing.
const LEAST_PLANNED: f64 = 0.05;

/// The cuts come in the order of their points.
pub(in crate::hologram) fn lay_grooves(
    points: &[Dot],
    rules: Rules,
    progress: Progress,
) -> Result<Cuts, HologramError> {
    let Rules { optics, plate, machine, .. } = rules;
    let map = Occupancy::new(plate.size, rules.kept_apart().max(LEAST_PLANNED), machine.max_shift);
    // A near lamp bends a piece that is moved far, so its stripes are drawn a little narrower.
    let band = plate.stripe.map(|band| band * if optics.is_near() { 0.9 } else { 1.0 });
    let mut planner = Planner {
        map,
        takes_room: !machine.crossings,
        band,
        knots: Vec::new(),
        free: Vec::new(),
        runs: Vec::new(),
        cuts: Cuts::default(),
    };
    let mut whole = Vec::new();
    for (point, number) in points.iter().zip(0..) {
        if number % 256 == 0 {
            progress.report(number as usize, points.len())?;
        }
        let groove = optics.groove(point.position);
        let shift = machine.max_shift.min(point.leeway.into());
        let job = Job {
            allowed: planner.map.shifts_between(-shift, shift),
            groove,
            number,
            worth: (rules.worth_a_plunge(point, &groove) / COLUMN) as usize,
            step: groove.step(),
            least: (rules.least_width(&groove) / COLUMN).ceil() as usize,
        };
        groove.trace_whole(job.step, &mut whole);
        for views in &point.views {
            planner.lay(&job, &whole, groove.stretch(views.map(f64::from)));
        }
    }
    Ok(planner.cuts)
}

struct Job<'a> {
    groove: Groove<'a>,
    number: u32,
    step: f64,
    /// The shifts that it may take.
    allowed: u64,
    /// The fewest columns in a piece.
    least: usize,
    /// The fewest in a piece that is not seen from straight ahead.
    worth: usize,
}

/// Columns that one shift serves.
struct Run {
    columns: Range<usize>,
    bit: u32,
}

struct Planner {
    map: Occupancy,
    /// Grooves that may cross leave no mark on the map.
    takes_room: bool,
    band: Option<f64>,
    /// For each column of the stretch in hand, the groove and its free shifts.
    knots: Vec<Knot>,
    free: Vec<u64>,
    runs: Vec<Run>,
    cuts: Cuts,
}

impl Planner {
    fn lay(&mut self, job: &Job, whole: &[Knot], [left, right]: [f64; 2]) {
        let column_at = |x: f64| ((x / COLUMN + 0.5) as usize).min(self.map.last_column());
        let first = column_at(left);
        let end = column_at(right);
        self.knots.clear();
        while first + self.knots.len() < end {
            let middle = |column: usize| (column as u32 as f64 + 0.5) * COLUMN;
            let next = first + self.knots.len();
            let cubic = Cubic::containing(whole, middle(next));
            self.knots.extend(
                (next..column_at(cubic.end.x).clamp(next + 1, end))
                    .map(|column| cubic.at(middle(column))),
            );
        }
        let mut stripe = 0..0;
        while stripe.end < self.knots.len() {
            let lift;
            (stripe, lift) = self.next_stripe(stripe.end, job.groove.apex.y);
            self.look_up(job, first, stripe.clone(), lift);
            self.choose_runs(stripe.start, job.least);
            for Run { columns, bit } in self.runs.drain(..) {
                let shift = lift + (f64::from(bit) - f64::from(UNSHIFTED)) * self.map.cell_height();
                let columns = stripe.start + columns.start..stripe.start + columns.end;
                let apex = (job.groove.apex.x / COLUMN) as usize;
                let is_ahead = (first + columns.start..first + columns.end).contains(&apex);
                if columns.len() < job.worth.min(self.knots.len()) && !is_ahead {
                    continue;
                }
                // The column beyond each end is marked too, for the clearance round the tip.
                let marked = columns.start.saturating_sub(1)..self.knots.len().min(columns.end + 1);
                for column in marked.filter(|_| self.takes_room) {
                    let knot = self.knots[column];
                    self.map.mark(first + column, Knot { y: knot.y + shift, ..knot });
                }
                let edge = |index| match index {
                    0 => left,
                    _ if index == self.knots.len() => right,
                    _ => (first + index) as f64 * COLUMN,
                };
                let from = edge(columns.start);
                let to = edge(columns.end);
                let start =
                    job.groove.knot(from, Cubic::containing(whole, from).at(from).y + shift);
                self.cuts.knots.push(start);
                self.cuts.knots.extend(job.groove.trace(start, to, job.step));
                self.cuts.close(job.number);
            }
        }
    }

    /// The columns from `start` that fit in the band, and the lift that centres them on `height`.
    fn next_stripe(&self, start: usize, height: f64) -> (Range<usize>, f64) {
        let Some(band) = self.band else { return (start..self.knots.len(), 0.0) };
        let spans = self.knots[start..].iter().scan([f64::MAX, f64::MIN], |[low, high], knot| {
            *low = low.min(knot.y - overhang(knot));
            *high = high.max(knot.y + overhang(knot));
            Some([*low, *high])
        });
        let (last, [low, high]) = spans
            .take_while(|[low, high]| high - low <= band)
            .enumerate()
            .last()
            .unwrap_or((0, [self.knots[start].y; 2]));
        (start..start + last + 1, height - low.midpoint(high))
    }

    fn look_up(&mut self, job: &Job, first: usize, stripe: Range<usize>, lift: f64) {
        let height = job.groove.apex.y;
        self.free.clear();
        self.free.extend(self.knots[stripe.clone()].iter().zip(first + stripe.start..).map(
            |(knot, column)| {
                let in_band = self.band.map_or(u64::MAX, |band| {
                    let room = band / 2.0 - overhang(knot);
                    let drift = knot.y + lift - height;
                    self.map.shifts_between(-room - drift, room - drift)
                });
                self.map.free_shifts(column, knot.y + lift) & job.allowed & in_band
            },
        ));
    }

    fn choose_runs(&mut self, offset: usize, least: usize) {
        let mut at = 0;
        while at < self.free.len() {
            let Some((mut columns, mut shifts)) = self.longest_run(at, least) else {
                at += 1;
                continue;
            };
            if let Some(before) =
                self.runs.last_mut().filter(|before| before.columns.end >= columns.start)
            {
                // The two pieces abut, so they had better differ in height by the clearance.
                let own = (f64::from(before.bit) - f64::from(UNSHIFTED)) * self.map.cell_height();
                let reach = self.map.reach(self.knots[offset + columns.start].slope);
                let mut prefer = |wish: u64| (shifts & wish != 0).then(|| shifts &= wish).is_some();
                prefer(!self.map.shifts_between(own - reach, own + reach));
                // Changing over a column early keeps both ends clear of what stopped the first.
                let spare = columns.start == at && before.columns.len() > least;
                if spare && prefer(self.free[at - 1]) {
                    columns.start -= 1;
                }
                prefer(self.free[columns.start - 1]);
                before.columns.end = columns.start;
            }
            at = columns.end;
            self.runs.push(Run { columns, bit: least_shift(shifts) });
        }
    }

    /// The run through column `at` that reaches farthest, with the shifts that serve it. To be long
    /// enough, it may borrow columns that the run before it can spare.
    fn longest_run(&self, at: usize, least: usize) -> Option<(Range<usize>, u64)> {
        let mut end = at;
        let mut shifts = u64::MAX;
        while let Some(&word) = self.free.get(end).filter(|&&word| word & shifts != 0) {
            end += 1;
            shifts &= word;
        }
        if end >= at + least {
            return Some((at..end, shifts));
        }
        let earliest = self.runs.last().map_or(0, |before| before.columns.start + least);
        let shortest = ((at + 1).max(earliest + least)..=end).rev().map(|end| end - least..end);
        shortest
            .map(|run| (run.clone(), self.free[run].iter().fold(u64::MAX, |all, word| all & word)))
            .find(|&(_, shifts)| shifts != 0)
    }
}

/// A piece's end lies up to a column beyond the middle of its last one.
fn overhang(knot: &Knot) -> f64 {
    knot.slope.abs() * COLUMN * 1.1
}

/// The set bit nearest to no shift.
fn least_shift(shifts: u64) -> u32 {
    let up = (shifts >> UNSHIFTED).trailing_zeros();
    let down = (shifts << (63 - UNSHIFTED)).leading_zeros();
    if up <= down { UNSHIFTED + up } else { UNSHIFTED - down }
}
