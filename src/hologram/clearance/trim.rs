//! Cuts away every part of a groove that is within the clearance of an earlier one, or that
//! leaves the part of the plate that may be cut.
//!
//! The broad phase pairs the Béziers' bounding rectangles, and [`crowding`] measures each pair.

use glam::DVec2;

use super::crowding::{Hull, crowding};
use super::rules::Rules;
use crate::geometry::tree::{BoxTree, Join, Order, radix_sort};
use crate::hologram::curve::{Cubic, Cuts, Knot};
use crate::hologram::error::HologramError;
use crate::hologram::points::Dot;
use crate::hologram::progress::Progress;

/// No Bézier is left narrower than this, or rounding would spoil its slope.
const SLIVER: f64 = 0.06;
/// A piece that was worth a plunge is still cut when trimming leaves this share of that width.
const STILL_WORTH: f64 = 0.8;
/// Cuts for each job of a thread.
const BATCH: usize = 4096;

/// Where two cuts crowd each other, the earlier wins.
pub(in crate::hologram) fn enforce(
    cuts: &Cuts,
    points: &[Dot],
    rules: Rules,
    progress: Progress,
) -> Result<Cuts, HologramError> {
    progress.report(0, 1)?;
    let clearance = rules.kept_apart();
    let losses =
        if rules.machine.crossings { Vec::new() } else { find_losses(cuts, clearance, progress)? };
    let parts = progress.map_ranges(cuts.len(), BATCH, |range| {
        let mut kept = Cuts::default();
        let mut rest = &losses[losses.partition_point(|loss| (loss.cut as usize) < range.start)..];
        let mut gaps = Vec::new();
        for cut in range {
            let count = rest.iter().take_while(|loss| loss.cut as usize == cut).count();
            let own = rest.split_off(..count).unwrap_or_default();
            let knots = cuts.get(cut);
            gaps.clear();
            gaps.extend(own.iter().map(|loss| [loss.from, loss.to]));
            out_of_bounds(knots, rules, &mut gaps);
            gaps.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));

            let point = cuts.point_of(cut);
            let least =
                STILL_WORTH * rules.least_width(&rules.optics.groove(points[point].position));
            let stretches = remains(cuts.ends(cut).map(|knot| knot.x), &gaps, clearance);
            for piece in stretches.filter_map(|stretch| clip(knots, stretch, least)) {
                kept.knots.extend(piece);
                kept.close(point as u32);
            }
        }
        kept
    })?;
    Ok(Cuts::concat(parts))
}

/// Adds the stretches of x over which a cut is in the margin, or by the hole. It walks along the
/// cut in strides too short to reach the boundary.
fn out_of_bounds(knots: &[Knot], rules: Rules, gaps: &mut Vec<[f64; 2]>) {
    /// The shortest stride, in millimetres along the cut.
    const STRIDE: f64 = 0.02;
    let [first, last] = [knots[0], knots[knots.len() - 1]];
    // A groove bends one way, so it is steepest at an end.
    let length_per_x = first.slope.abs().max(last.slope.abs()).hypot(1.0);
    let mut x = first.x;
    while x <= last.x {
        let room =
            rules.plate.inside_cut_area(Cubic::containing(knots, x).at(x).point()) - rules.stray;
        let next = x + room.abs().max(STRIDE) / length_per_x;
        if room < STRIDE {
            match gaps.last_mut() {
                Some([_, end]) if *end == x => *end = next,
                _ => gaps.push([x, next]),
            }
        }
        x = next;
    }
}

/// A stretch of x that one cut gives up.
#[derive(Clone, Copy)]
struct Loss {
    cut: u32,
    from: f64,
    to: f64,
}

/// In order of cut.
fn find_losses(
    cuts: &Cuts,
    clearance: f64,
    progress: Progress,
) -> Result<Vec<Loss>, HologramError> {
    // Each Bézier, as its cut and its first knot.
    let curves: Vec<(u32, u32)> = (0..cuts.len())
        .flat_map(|cut| cuts.knot_range(cut).skip(1).map(move |end| (cut as u32, end as u32 - 1)))
        .collect();
    let ends = |curve: u32| [0, 1].map(|i| cuts.knots[curves[curve as usize].1 as usize + i]);
    let rectangle =
        |curve| Hull::new(ends(curve), DVec2::ZERO).bounds().grown(clearance as f32 / 2.0 + 0.001);
    let tree = BoxTree::new((0..curves.len() as u32).map(rectangle), Order::Hilbert);

    let join = Join(&tree, &tree);
    let mut frontier = Vec::from_iter(join.roots());
    let mut candidates = Vec::new();
    join.descend(&mut frontier, &mut Vec::new(), &mut candidates, curves.len() / 16 + 2);
    let size = frontier.len().div_ceil(curves.len() / 2048 + 1).max(1);
    let parts = progress.map_ranges(frontier.len().max(1), size, |range| {
        let mut found = if range.start == 0 { candidates.clone() } else { Vec::new() };
        join.descend(
            &mut frontier.get(range).unwrap_or_default().to_vec(),
            &mut Vec::new(),
            &mut found,
            usize::MAX,
        );
        let mut losses = Vec::new();
        for (winner, loser) in found.into_iter().map(|[a, b]| (a.min(b), a.max(b))) {
            let cut = curves[loser as usize].0;
            let origin = ends(loser)[0].point();
            if cut != curves[winner as usize].0 {
                let lose = &mut |[from, to]: [f32; 2]| {
                    losses.push(Loss {
                        cut,
                        from: origin.x + f64::from(from),
                        to: origin.x + f64::from(to),
                    })
                };
                crowding(
                    Hull::new(ends(loser), origin),
                    Hull::new(ends(winner), origin),
                    clearance as f32,
                    lose,
                );
            }
        }
        losses
    })?;
    let losses = parts.concat();
    let mut order: Vec<u64> =
        losses.iter().zip(0..).map(|(loss, index)| u64::from(loss.cut) << 32 | index).collect();
    radix_sort(&mut order, &mut Vec::new(), 32..32 + cuts.len().max(1).ilog2() + 1);
    Ok(order.into_iter().map(|entry| losses[entry as u32 as usize]).collect())
}

/// What is left between `gaps`. The stretches are `clearance` apart, being separate cuts.
fn remains(
    [left, right]: [f64; 2],
    gaps: &[[f64; 2]],
    clearance: f64,
) -> impl Iterator<Item = [f64; 2]> {
    let gaps = gaps.iter().copied().chain([[right; 2]]);
    gaps.scan(left, move |start, [from, to]| {
        let stretch = [*start, from.min(right)];
        *start = start.max(if from > *start + SLIVER { to.max(from + clearance) } else { to });
        Some(stretch)
    })
}

/// The knots of one stretch of a cut, unless it is narrower than `least`.
fn clip(knots: &[Knot], [left, right]: [f64; 2], least: f64) -> Option<impl Iterator<Item = Knot>> {
    let inner = knots.get(
        knots.partition_point(|knot| knot.x < left)..knots.partition_point(|knot| knot.x <= right),
    )?;
    let end = |x: f64, nearest: Option<&Knot>| {
        nearest
            .is_none_or(|knot| (knot.x - x).abs() > SLIVER)
            .then(|| Cubic::containing(knots, x).at(x))
    };
    let piece = end(left, inner.first())
        .into_iter()
        .chain(inner.iter().copied())
        .chain(end(right, inner.last()));
    (piece.clone().next_back()?.x - piece.clone().next()?.x >= least).then_some(piece)
}
