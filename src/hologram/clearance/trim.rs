//! Cuts away every part of a groove that is within the clearance of a nearer one.
//!
//! The broad phase pairs the Béziers' bounding rectangles, and [`crowding`] measures each pair.

use glam::DVec2;

use super::crowding::{Hull, crowding};
use super::{kept_apart, least_width};
use crate::geometry::tree::{BoxTree, Join, Order, radix_sort};
use crate::hologram::build::Point;
use crate::hologram::curve::{Cubic, Cuts, Knot};
use crate::hologram::optics::Optics;
use crate::hologram::progress::Progress;
use crate::hologram::{HologramError, Settings};

/// No Bézier is left narrower than this, or rounding would spoil its slope.
const SLIVER: f64 = 0.06;

/// `cuts` must be nearest first.
pub(in crate::hologram) fn enforce(
    cuts: &Cuts,
    points: &[Point],
    optics: &Optics,
    settings: &Settings,
    progress: Progress,
) -> Result<Cuts, HologramError> {
    progress.report(0, 1)?;
    let clearance = kept_apart(settings);
    let losses = find_losses(cuts, clearance, progress)?;
    let inside = |knots: &[Knot]| {
        let (low, high) =
            (DVec2::splat(settings.margin), DVec2::from(settings.plate) - settings.margin);
        extremes(knots).all(|point| point.cmpge(low).all() && point.cmple(high).all())
    };
    let parts = progress.map_ranges(cuts.len(), 4096, |range| {
        let (mut kept, mut rest) = (
            Cuts::default(),
            &losses[losses.partition_point(|loss| (loss.cut as usize) < range.start)..],
        );
        for cut in range {
            let own = rest
                .split_off(..rest.iter().take_while(|loss| loss.cut as usize == cut).count())
                .unwrap_or_default();
            let (point, knots) = (cuts.point_of(cut), cuts.get(cut));
            let least = least_width(&optics.groove(points[point].position), settings) * 0.8;
            for stretch in
                remains(cuts.ends(cut).map(|knot| knot.x), own, clearance).filter(|_| inside(knots))
            {
                if let Some(piece) = clip(knots, stretch, least) {
                    kept.knots.extend(piece);
                    kept.close(point as u32);
                }
            }
        }
        kept
    })?;
    Ok(Cuts::concat(parts))
}

/// A stretch of x that one cut gives up.
#[derive(Clone, Copy)]
struct Loss {
    cut: u32,
    from: f64,
    to: f64,
}

/// In order of cut, and then from left to right.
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
    let (mut frontier, mut candidates) = (Vec::from_iter(join.roots()), Vec::new());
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
            let (cut, origin) = (curves[loser as usize].0, ends(loser)[0].point());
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
    let mut losses: Vec<Loss> =
        order.into_iter().map(|entry| losses[entry as u32 as usize]).collect();
    losses
        .chunk_by_mut(|a, b| a.cut == b.cut)
        .for_each(|own| own.sort_unstable_by(|a, b| a.from.total_cmp(&b.from)));
    Ok(losses)
}

/// What is left between `losses`. The stretches are `clearance` apart, being separate cuts.
fn remains(
    [left, right]: [f64; 2],
    losses: &[Loss],
    clearance: f64,
) -> impl Iterator<Item = [f64; 2]> {
    let gaps = losses.iter().map(|loss| [loss.from, loss.to]).chain([[right; 2]]);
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

/// The knots, and the crests between them.
fn extremes(knots: &[Knot]) -> impl Iterator<Item = DVec2> {
    let crests = knots.array_windows().filter(|[a, b]| a.slope * b.slope < 0.0);
    let crests = crests
        .map(|&[a, b]| Cubic::new(a, b).at(a.x + (b.x - a.x) * a.slope / (a.slope - b.slope)));
    knots.iter().copied().chain(crests).map(Knot::point)
}
