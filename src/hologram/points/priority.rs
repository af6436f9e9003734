//! The order in which points claim their room on the plate.
//!
//! Whatever comes last is what a full plate, or a time budget, loses. So the points are dealt into
//! rounds that each cover the whole picture evenly, and losing the last rounds only makes it fainter.

use super::dot::Dot;
use crate::geometry::Aabb;
use crate::geometry::tree::{BoxTree, Order};

/// A round has at least this many points, and there are at most two to this power of rounds.
const SMALLEST_ROUND: usize = 64;
const MOST_ROUNDS_LOG: u32 = 6;

/// Lines first, then round by round, and within a round the nearest first.
pub(in crate::hologram) fn in_order_of_priority(dots: Vec<Dot>) -> Vec<Dot> {
    let places = dots.iter().map(|dot| Aabb::point(dot.position.truncate().as_vec2()));
    let along_curve = BoxTree::new(places, Order::Hilbert);
    let rounds_log = (dots.len() / SMALLEST_ROUND).max(1).ilog2().min(MOST_ROUNDS_LOG);
    let mut rounds = vec![0; dots.len()];
    let mut dealt = [0_u32; 3];
    for &index in along_curve.ids() {
        let dealt = &mut dealt[dots[index as usize].role as usize];
        // With its bits reversed, each round falls in the widest gaps that the others left.
        rounds[index as usize] = dealt.reverse_bits().unbounded_shr(u32::BITS - rounds_log);
        *dealt += 1;
    }
    let mut ranked: Vec<_> = rounds.into_iter().zip(dots).collect();
    ranked.sort_by(|(own_round, own), (other_round, other)| {
        let nearer = || other.position.z.total_cmp(&own.position.z);
        (own.role, own_round).cmp(&(other.role, other_round)).then_with(nearer)
    });
    ranked.into_iter().map(|(_, dot)| dot).collect()
}
