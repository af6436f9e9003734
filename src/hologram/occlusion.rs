//! The views from which the model does not hide a point.
//!
//! The eye moves along a level line, so all of a point's sight lines lie in one plane. Each triangle
//! that crosses that plane in front of the point hides one exact span of views. No ray is cast, and
//! neither holes nor winding matter.

use std::cell::Cell;

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{Vec2, Vec3};

use super::error::HologramError;
use super::occluders::Occluders;
use super::optics::Optics;
use super::points::{Dot, Views};
use super::progress::Progress;
use crate::geometry::tree::{Node, Probe, STOP};

/// The plane is nudged toward the model's middle by this share of its size, so that a sight line
/// along a level face is decided the same way for all its points, and not by rounding.
const NUDGE: f32 = 2e-6;
/// What is this near to a point is its own surface, and does not hide it.
const OWN_SURFACE: f32 = 50.0 * NUDGE;
/// A span narrower than this is rounding between two triangles, or a face seen edge on.
const SLIVER: f32 = 2e-3;

/// Takes from each dot the views that are hidden.
pub(super) fn hide(
    dots: &mut [Dot],
    occluders: &Occluders,
    optics: &Optics,
    plate: Vec2,
    progress: Progress,
) -> Result<(), HologramError> {
    /// Dots for each job of a thread.
    const BATCH: usize = 256;
    progress.report(0, 1)?;
    let (tree, owners) = occluders.index();
    let size = plate.max_element();
    let middle = tree.bounds().center().y;
    let views_of = |dot: &Dot| {
        let point = dot.position.as_vec3();
        let origin = point.with_y(point.y + (NUDGE * size).copysign(middle - point.y));
        // The way to the eye, for each unit toward the viewer, is `lean` plus `fan` times the view.
        let (lean, fan) = optics.eye_distance.map_or((Vec2::ZERO, 1.0), |distance| {
            let ahead = distance as f32 - point.z;
            ((plate / 2.0 - point.truncate()) / ahead, distance as f32 / ahead)
        });
        let mut views = dot.views.clone();
        let wedge =
            Wedge { origin, lean, fan, open: Cell::new(views[0]), nearest: OWN_SURFACE * size };
        tree.search(&wedge, f32::MAX, &mut |piece| {
            let triangle = owners[piece as usize];
            if let Some([from, to]) = wedge.hidden_by(occluders.corners(triangle)) {
                let [left, right] = occluders.views(triangle);
                remove(&mut views, [from.max(left), to.min(right)]);
            }
            let (Some(first), Some(last)) = (views.first(), views.last()) else { return STOP };
            wedge.open.set([first[0], last[1]]);
            f32::MAX
        });
        tidy(views)
    };
    let batches = progress.map_ranges(dots.len(), BATCH, |range| {
        dots[range].iter().map(views_of).collect::<Vec<_>>()
    })?;
    dots.iter_mut().zip(batches.into_iter().flatten()).for_each(|(dot, views)| dot.views = views);
    Ok(())
}

/// All the sight lines from one point.
struct Wedge {
    origin: Vec3,
    lean: Vec2,
    fan: f32,
    /// The outermost views that are not yet hidden. The search narrows with them.
    open: Cell<[f32; 2]>,
    nearest: f32,
}

impl Wedge {
    #[inline]
    fn hidden_by(&self, corners: [Vec3; 3]) -> Option<[f32; 2]> {
        // Sheared so that the plane is y = 0 and the middle sight line is the z axis.
        let sheared = |corner: Vec3| {
            corner - self.origin - self.lean.extend(0.0) * (corner.z - self.origin.z)
        };
        let a = sheared(corners[0]);
        let b = sheared(corners[1]);
        let c = sheared(corners[2]);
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
        let back = (back - self.origin.z).max(0.0);
        let front = front - self.origin.z;
        let mut inside = front.simd_gt(self.nearest);
        for (axis, views) in [self.open.get(), [0.0; 2]].into_iter().enumerate() {
            let [min, max] = node.sides(simd, axis);
            let [low, high] = views.map(|view| self.lean[axis] + self.fan * view);
            inside &= (min - self.origin[axis]).simd_le((back * high).max(front * high));
            inside &= (max - self.origin[axis]).simd_ge((back * low).min(front * low));
        }
        // What is near the point hides most, so it goes first.
        inside.select(back, f32x8::splat(simd, f32::INFINITY))
    }
}

/// Slivers are dropped as they appear, so the list stays short however many triangles cut it.
#[inline]
fn remove(views: &mut Views, [from, to]: [f32; 2]) {
    let first = views.partition_point(|&[_, end]| end <= from);
    let after = views.partition_point(|&[start, _]| start < to);
    if first >= after || from >= to {
        return;
    }
    let remains = [[views[first][0], from], [to, views[after - 1][1]]];
    views.drain(first..after);
    views.insert_many(first, remains.into_iter().filter(|[start, end]| end - start > SLIVER));
}

/// Joins the spans that only a sliver parts.
fn tidy(mut views: Views) -> Views {
    views.dedup_by(|later, earlier| {
        let joined = later[0] - earlier[1] < SLIVER;
        earlier[1] = if joined { later[1] } else { earlier[1] };
        joined
    });
    views
}
