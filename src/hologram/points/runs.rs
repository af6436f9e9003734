//! Joins edges into runs, and dots those evenly.

use glam::Vec3;

use super::dot::Dot;

/// A line that turns by more than this, in radians, has a corner that keeps its point.
const CORNER: f32 = 0.6;

/// Joins `lines` end to end into runs, which stop at corners and junctions. The nearest come first,
/// so that the back rim of a thin sheet does not take the places of its front rim.
pub(super) fn join(lines: &[[u32; 2]], positions: &[Vec3]) -> Vec<Vec<Vec3>> {
    let mut links: Vec<[u32; 2]> = lines.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    links.sort_unstable();
    links.dedup();
    let position = |vertex: u32| positions[vertex as usize];
    let links_from = |vertex: u32| {
        links.partition_point(|link| link[0] < vertex)
            ..links.partition_point(|link| link[0] <= vertex)
    };
    let is_corner = |vertex: u32| match links[links_from(vertex)] {
        [[_, a], [_, b]] => {
            (position(vertex) - position(a)).angle_between(position(b) - position(vertex)) > CORNER
        }
        _ => true,
    };
    // Loops with no corner are what is left after the runs from corners.
    let (from_corners, others): (Vec<usize>, Vec<usize>) =
        (0..links.len()).partition(|&link| is_corner(links[link][0]));
    let mut walked = vec![false; links.len()];
    let walk = |first: usize| {
        let mut run = vec![position(links[first][0])];
        let mut link = Some(first);
        while let Some(current) = link.filter(|&link| !std::mem::replace(&mut walked[link], true)) {
            let [from, to] = links[current];
            links.binary_search(&[to, from]).into_iter().for_each(|back| walked[back] = true);
            run.push(position(to));
            link = links_from(to).find(|&next| links[next][1] != from).filter(|_| !is_corner(to));
        }
        Some(run).filter(|run| run.len() > 1)
    };
    let mut runs: Vec<Vec<Vec3>> =
        from_corners.into_iter().chain(others).filter_map(walk).collect();
    let nearest = |run: &[Vec3]| run.iter().map(|point| point.z).fold(f32::MIN, f32::max);
    runs.sort_by(|a, b| nearest(b).total_cmp(&nearest(a)));
    runs
}

pub(super) fn length(run: &[Vec3]) -> f32 {
    run.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

/// Offers the ends of every run, and then evenly spaced points along each. With each point come its
/// leeway, and the radius within which another would crowd it.
///
/// `spacing` may vary from place to place, and lengths are scaled by `metric` before they count.
pub(super) fn dot(
    runs: &[Vec<Vec3>],
    spacing: &dyn Fn(Vec3) -> f32,
    metric: Vec3,
    offer: &mut dyn FnMut(Vec3, f32, f32),
) {
    /// As shares of the spacing.
    const END_RADIUS: f32 = 0.69;
    const RADIUS: f32 = 0.6;
    /// A side is measured in pieces of this many spacings, over which the spacing hardly changes.
    const PIECE: f32 = 2.0;
    for end in runs.iter().flat_map(|run| [run[0], run[run.len() - 1]]) {
        offer(end, Dot::STRAIGHT, END_RADIUS * spacing(end));
    }
    let steps_in = |a: Vec3, b: Vec3| ((b - a) * metric).length() / spacing(a.midpoint(b));
    let mut pieces = Vec::new();
    for run in runs {
        pieces.clear();
        for &[a, b] in run.array_windows() {
            let count = (steps_in(a, b) / PIECE).ceil().max(1.0);
            let corner = |piece: u32| a.lerp(b, piece as f32 / count);
            let ends = (0..count as u32).map(|piece| (corner(piece), corner(piece + 1)));
            pieces.extend(ends.map(|(from, to)| (from, to, steps_in(from, to))));
        }
        let total: f32 = pieces.iter().map(|&(.., steps)| steps).sum();
        let stride = total / total.round().max(1.0);
        let mut ahead = 0.0;
        for &(from, to, steps) in pieces.iter().filter(|_| stride > 0.5) {
            let leeway = Dot::leeway_along((to - from).truncate());
            while ahead < steps {
                let point = from.lerp(to, ahead / steps);
                offer(point, leeway, RADIUS * spacing(point));
                ahead += stride;
            }
            ahead -= steps;
        }
    }
}
