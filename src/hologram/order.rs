//! Orders and reverses the cuts, so that the tool travels little between them.
//!
//! The plate is split into districts along a Hilbert curve. Within each, the tool always goes to
//! the nearest end that is still uncut.

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::curve::Cuts;
use super::error::HologramError;
use super::progress::Progress;
use crate::geometry::Aabb;
use crate::geometry::tree::{BoxTree, Order};

/// Few enough cuts that looking at all of them beats any index.
const DISTRICT: usize = 1024;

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
    let all =
        BoxTree::new((0..cuts.len() as u32).map(|cut| Aabb::from_iter(ends(cut))), Order::Hilbert);
    let districts = progress.map_ranges(cuts.len(), DISTRICT, |range| {
        let members: Vec<(u32, [Vec2; 2])> =
            all.ids()[range].iter().map(|&cut| (cut, ends(cut))).collect();
        dispatch!(Level::new(), _ => tour(members, one_way))
    })?;
    Ok(districts.concat())
}

#[inline(always)]
fn tour(mut uncut: Vec<(u32, [Vec2; 2])>, one_way: bool) -> Vec<Visit> {
    /// The low bits of a squared distance give way to the number of its end.
    const NUMBER: u32 = 2 * DISTRICT as u32 - 1;
    let entries = |&(_, [left, right]): &(u32, [Vec2; 2])| {
        [left, if one_way { Vec2::INFINITY } else { right }]
    };
    let (mut xs, mut ys): (Vec<f32>, Vec<f32>) =
        uncut.iter().flat_map(entries).map(<(f32, f32)>::from).unzip();
    let mut route = Vec::with_capacity(uncut.len());
    let mut tool = uncut[0].1[0];
    while !uncut.is_empty() {
        let mut nearest = u32::MAX;
        for (number, (x, y)) in xs.iter().zip(&ys).enumerate() {
            let square = (x - tool.x) * (x - tool.x) + (y - tool.y) * (y - tool.y);
            nearest = nearest.min(square.to_bits() & !NUMBER | number as u32);
        }
        let index = (nearest & NUMBER) as usize / 2;
        let reversed = nearest % 2 == 1;
        let (cut, ends) = uncut.swap_remove(index);
        for list in [&mut xs, &mut ys] {
            list.swap_remove(2 * index + 1);
            list.swap_remove(2 * index);
        }
        tool = ends[usize::from(!reversed)];
        route.push(Visit { cut, reversed });
    }
    route
}
