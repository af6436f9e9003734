//! The part of a triangle between two parallel planes.

use glam::Vec3;
use smallvec::SmallVec;

/// The corners, in order, of the part whose coordinate on `axis` is from `low` to `high`.
pub(super) fn clip(corners: [Vec3; 3], axis: usize, [low, high]: [f32; 2]) -> SmallVec<[Vec3; 6]> {
    let mut polygon = SmallVec::new();
    for side in 0..3 {
        let from = corners[side];
        let to = corners[(side + 1) % 3];
        if (low..=high).contains(&from[axis]) {
            polygon.push(from);
        }
        let rises = from[axis] < to[axis];
        // From the lower end, so that two triangles agree on the side that they share.
        let (bottom, top) = if rises { (from, to) } else { (to, from) };
        for level in if rises { [low, high] } else { [high, low] } {
            if bottom[axis] < level && level < top[axis] {
                let mut crossing =
                    bottom.lerp(top, (level - bottom[axis]) / (top[axis] - bottom[axis]));
                crossing[axis] = level;
                polygon.push(crossing);
            }
        }
    }
    polygon
}
