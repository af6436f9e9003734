//! Orders boxes by splitting them at medians, so that the nodes of a packed tree hardly overlap.
//!
//! It is several times slower than the Hilbert order, and makes searches up to twice as fast.

use super::{Item, LANES};
use crate::geometry::{Aabb, Vector};

/// A centre and its id. Measured from the lowest corner, its coordinates sort as their bits do.
type Entry<V> = (<V as Vector>::Array<u32>, u32);

pub(super) fn sort<'a, V: Vector>(item: impl Fn(u32) -> &'a Item<V>, ids: &mut [u32]) {
    let center = |id: u32| item(id).bounds.center();
    let all: Aabb<V> = ids.iter().map(|&id| center(id)).collect();
    let entry = |&id: &u32| (V::array(|i| (center(id)[i] - all.min[i]).abs().to_bits()), id);
    let mut entries: Vec<Entry<V>> = ids.iter().map(entry).collect();
    split::<V>(&mut entries);
    ids.iter_mut().zip(entries).for_each(|(id, entry)| *id = entry.1);
}

fn split<V: Vector>(entries: &mut [Entry<V>]) {
    if entries.len() <= LANES {
        return;
    }
    // Only a level's last node has empty lanes, so the lower part must be whole subtrees.
    let subtree = LANES.pow((entries.len() - 1).ilog(LANES));
    let count = entries.len().div_ceil(subtree) / 2 * subtree;
    let axis = widest_axis::<V>(entries);
    entries.select_nth_unstable_by_key(count, |entry| entry.0[axis]);
    let (lower, upper) = entries.split_at_mut(count);
    split::<V>(lower);
    split::<V>(upper);
}

/// A few dozen of the entries are enough to tell.
fn widest_axis<V: Vector>(entries: &[Entry<V>]) -> usize {
    let sample = entries.iter().step_by(entries.len().div_ceil(32));
    let size =
        Aabb::from_iter(sample.map(|entry| V::from_fn(|i| f32::from_bits(entry.0[i])))).size();
    (1..V::DIM).fold(0, |widest, i| if size[i] > size[widest] { i } else { widest })
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::geometry::tree::{BoxTree, Order};

    #[test]
    fn the_leaves_over_scattered_points_are_disjoint() {
        let mut rng = fastrand::Rng::with_seed(1);
        let points: Vec<Vec3> = (0..1_003).map(|_| Vec3::from_fn(|_| rng.f32() - 0.5)).collect();
        let tree = BoxTree::new(points.iter().copied().map(Aabb::point), Order::Median);
        let leaf = |ids: &[u32]| ids.iter().map(|&id| points[id as usize]).collect();
        let leaves: Vec<Aabb<Vec3>> = tree.ids().chunks(LANES).map(leaf).collect();
        for (index, leaf) in leaves.iter().enumerate() {
            assert!(leaves[..index].iter().all(|other| leaf.intersection(other).is_none()));
        }
    }
}
