//! The views from which the model does not hide a point.
//!
//! The eye moves along a level line, so all of a point's sight lines lie in one plane. Each triangle
//! that crosses that plane in front of the point hides one exact span of views. No ray is cast, and
//! neither holes nor winding matter.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{Vec2, Vec3};
use smallvec::{SmallVec, smallvec};

use super::HologramError;
use super::optics::Optics;
use super::progress::Progress;
use crate::geometry::tree::{BoxTree, Node, Order, Probe, STOP};

/// Spans of the view's tangent, in order.
pub(super) type Views = SmallVec<[[f32; 2]; 2]>;

/// The plane is nudged toward the model's middle by this share of its size, so that a sight line
/// along a level face is decided the same way for all its points, and not by rounding.
const NUDGE: f32 = 2e-6;
/// What is this near to a point is its own surface, and does not hide it.
const OWN_SURFACE: f32 = 50.0 * NUDGE;
/// A span narrower than this is rounding between two triangles, or a face seen edge on.
const SLIVER: f32 = 2e-3;

pub(super) fn visible_views(
    points: &[Vec3],
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    optics: &Optics,
    plate: Vec2,
    progress: Progress,
) -> Result<Vec<Views>, HologramError> {
    progress.report(0, 1)?;
    let corners = |index: u32| triangles[index as usize].map(|corner| positions[corner as usize]);
    let tree = BoxTree::new(
        (0..triangles.len() as u32).map(|index| corners(index).into_iter().collect()),
        Order::Median,
    );
    let (size, middle, widest) =
        (plate.max_element(), tree.bounds().center().y, optics.widest_view as f32);
    let views_of = |&point: &Vec3| {
        let origin = point.with_y(point.y + (NUDGE * size).copysign(middle - point.y));
        // The way to the eye, for each unit toward the viewer, is `lean` plus `fan` times the view.
        let (lean, fan) = optics.eye_distance.map_or((Vec2::ZERO, 1.0), |distance| {
            let ahead = distance as f32 - point.z;
            ((plate / 2.0 - point.truncate()) / ahead, distance as f32 / ahead)
        });
        let wedge = Wedge { origin, lean, fan, widest, nearest: OWN_SURFACE * size };
        let mut views: Views = smallvec![[-widest, widest]];
        tree.search(&wedge, 0.0, &mut |triangle| {
            wedge.hidden_by(corners(triangle)).inspect(|&hidden| remove(&mut views, hidden));
            if views.is_empty() { STOP } else { 0.0 }
        });
        tidy(views)
    };
    let chunks = progress.map_ranges(points.len(), 256, |range| {
        points[range].iter().map(views_of).collect::<Vec<_>>()
    })?;
    Ok(chunks.into_iter().flatten().collect())
}

/// All the sight lines from one point.
struct Wedge {
    origin: Vec3,
    lean: Vec2,
    fan: f32,
    widest: f32,
    nearest: f32,
}

impl Wedge {
    #[inline]
    fn hidden_by(&self, corners: [Vec3; 3]) -> Option<[f32; 2]> {
        // Sheared so that the plane is y = 0 and the middle sight line is the z axis.
        let sheared = |corner: Vec3| {
            corner - self.origin - self.lean.extend(0.0) * (corner.z - self.origin.z)
        };
        let (a, b, c) = (sheared(corners[0]), sheared(corners[1]), sheared(corners[2]));
        let (lone, others) = match (a.y > 0.0, b.y > 0.0, c.y > 0.0) {
            (true, true, true) | (false, false, false) => return None,
            (a_above, b_above, _) if a_above == b_above => (c, [a, b]),
            (a_above, _, c_above) if a_above == c_above => (b, [a, c]),
            _ => (a, [b, c]),
        };
        // Symmetric in the edge's ends, so that two triangles agree on the edge that they share.
        let [p, q] = others.map(|other| (lone * other.y - other * lone.y) / (other.y - lone.y));
        let (near, far) = if p.z < q.z { (p, q) } else { (q, p) };
        if far.z <= self.nearest {
            return None;
        }
        let near = if near.z < self.nearest {
            near.lerp(far, (self.nearest - near.z) / (far.z - near.z))
        } else {
            near
        };
        let [from, to] = [near, far].map(|end| end.x / (end.z.max(self.nearest) * self.fan));
        Some([from.min(to), from.max(to)])
    }
}

impl Probe<Vec3> for Wedge {
    #[inline(always)]
    fn least_costs<S: Simd>(&self, simd: S, node: &Node<Vec3>) -> f32x8<S> {
        let [back, front] = node.sides(simd, 2);
        let (back, front) = ((back - self.origin.z).max(0.0), front - self.origin.z);
        let mut inside = front.simd_gt(self.nearest);
        for (axis, spread) in [(0, self.fan * self.widest), (1, 0.0)] {
            let ([min, max], low, high) =
                (node.sides(simd, axis), self.lean[axis] - spread, self.lean[axis] + spread);
            inside &= (min - self.origin[axis]).simd_le((back * high).max(front * high));
            inside &= (max - self.origin[axis]).simd_ge((back * low).min(front * low));
        }
        inside.select(f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::INFINITY))
    }
}

#[inline]
fn remove(views: &mut Views, [from, to]: [f32; 2]) {
    for index in (0..views.len()).rev() {
        let [start, end] = views[index];
        match (from - start > f32::EPSILON, end - to > f32::EPSILON) {
            _ if to <= start || end <= from => {}
            (true, true) => {
                views[index][1] = from;
                views.insert(index + 1, [to, end]);
            }
            (true, false) => views[index][1] = from,
            (false, true) => views[index][0] = to,
            (false, false) => _ = views.remove(index),
        }
    }
}

fn tidy(mut views: Views) -> Views {
    views.retain(|[start, end]| *end - *start > SLIVER);
    views.dedup_by(|later, earlier| {
        let joined = later[0] - earlier[1] < SLIVER;
        earlier[1] = if joined { later[1] } else { earlier[1] };
        joined
    });
    views
}
