//! Orders and reverses the cuts, so that the tool travels little between them.
//!
//! The plate is split into districts along a Hilbert curve. Within each, the tool always goes to
//! the nearest end that is still uncut.

use glam::Vec2;

use super::HologramError;
use super::curve::Cuts;
use super::progress::Progress;
use crate::geometry::Aabb;
use crate::geometry::tree::{BoxTree, Near};

/// Small enough to stay in the cache and to share among threads.
const DISTRICT: usize = 2048;

#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub cut: u32,
    /// From right to left.
    pub reversed: bool,
}

pub(super) fn route(
    cuts: &Cuts,
    one_way: bool,
    progress: Progress,
) -> Result<Vec<Visit>, HologramError> {
    progress.report(0, 1)?;
    let ends = |cut: u32| cuts.ends(cut as usize).map(|knot| knot.point().as_vec2());
    let all = BoxTree::new((0..cuts.len() as u32).map(|cut| Aabb::from_iter(ends(cut))));
    let districts = progress.map_ranges(cuts.len(), DISTRICT, |range| {
        let members = &all.ids()[range];
        let ends: Vec<[Vec2; 2]> = members.iter().map(|&cut| ends(cut)).collect();
        tour(&ends, one_way)
            .into_iter()
            .map(|visit| Visit { cut: members[visit.cut as usize], ..visit })
            .collect::<Vec<_>>()
    })?;
    Ok(districts.concat())
}

fn tour(ends: &[[Vec2; 2]], one_way: bool) -> Vec<Visit> {
    let entry = |visit: Visit| ends[visit.cut as usize][usize::from(visit.reversed)];
    let ways = |cut| {
        [false, true]
            .into_iter()
            .take(if one_way { 1 } else { 2 })
            .map(move |reversed| Visit { cut, reversed })
    };
    let mut open: Vec<Visit> = (0..ends.len() as u32).flat_map(ways).collect();
    let (mut route, mut done, mut tool) =
        (Vec::with_capacity(ends.len()), vec![false; ends.len()], ends[0][0]);
    while !open.is_empty() {
        // The tree is rebuilt whenever half of it has been cut.
        let tree = BoxTree::new(open.iter().map(|&visit| Aabb::point(entry(visit))));
        for _ in 0..(ends.len() - route.len()).div_ceil(2) {
            let mut nearest = (f32::MAX, open[0]);
            tree.search(&Near(Aabb::point(tool), 1.0), f32::MAX, &mut |index| {
                let visit = open[index as usize];
                if !done[visit.cut as usize] && entry(visit).distance(tool) < nearest.0 {
                    nearest = (entry(visit).distance(tool), visit);
                }
                nearest.0
            });
            let (_, visit) = nearest;
            (done[visit.cut as usize], tool) =
                (true, entry(Visit { reversed: !visit.reversed, ..visit }));
            route.push(visit);
        }
        open.retain(|visit| !done[visit.cut as usize]);
    }
    route
}
