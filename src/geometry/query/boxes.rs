//! The separating-axis test where the axes are few: a box's face normals, another box's or a
//! triangle's and, in 3D, one for each pair of edges.

use glam::{Vec2, Vec4};

use super::{Pair, Placed};
use crate::geometry::Vector;

/// Both poses must be uniform.
#[inline(always)]
pub(super) fn separating_axis<V: Vector>(pair: &Pair<V>, half_a: V, half_b: V) -> Option<V> {
    let (a, b) = (pair.a.pose, pair.b.pose);
    let (per_a, per_b) = (a.scale().recip(), b.scale().recip());
    let (half_a, half_b) = (half_a * a.scale(), half_b * b.scale());
    // In a's frame: `cosines[i][j]` is a's axis i on b's axis j.
    let cosines = V::array(|i| b.local_axis(a.axes()[i]) * (per_a * per_b));
    let spreads = V::array(|i| V::from_fn(|j| cosines[i][j].abs()));
    let (along_a, along_b) = (a.local_axis(pair.offset) * per_a, b.local_axis(pair.offset) * per_b);

    // All gaps of a kind are found before any is tested: one branch is cheaper than many.
    let gaps_a = V::from_fn(|i| along_a[i].abs() - half_a[i] - spreads[i].dot(half_b) - pair.slop);
    let gaps_b = V::from_fn(|j| {
        along_b[j].abs() - half_b[j] - V::from_fn(|i| spreads[i][j]).dot(half_a) - pair.slop
    });
    let any_open = |gaps: V| (0..V::DIM).fold(false, |any, i| any | (gaps[i] > 0.0));
    let open = |gaps: V| (0..V::DIM).find(|&i| gaps[i] > 0.0);
    let toward_b = |axis: V| axis * axis.dot(pair.offset).signum();
    if any_open(gaps_a) | any_open(gaps_b) {
        return open(gaps_a)
            .map(|i| a.axes()[i])
            .or(open(gaps_b).map(|j| b.axes()[j]))
            .map(toward_b);
    }
    if V::DIM != 3 {
        return None;
    }
    let edge_gaps = V::array(
        #[inline(always)]
        |i| {
            let (p, q) = ((i + 1) % 3, (i + 2) % 3);
            V::from_fn(
                #[inline(always)]
                |j| {
                    // The axis is a's edge i across b's edge j. Both shadows come from its own coordinates,
                    // so the test is sound even for the noise between parallel edges.
                    let (on_p, on_q) = (-cosines[q][j], cosines[p][j]);
                    let on_b = |k: usize| {
                        (on_p * cosines[p][k % 3] + on_q * cosines[q][k % 3]).abs() * half_b[k % 3]
                    };
                    let shadows =
                        on_p.abs() * half_a[p] + on_q.abs() * half_a[q] + on_b(j + 1) + on_b(j + 2);
                    (on_p * along_a[p] + on_q * along_a[q]).abs()
                        - shadows
                        - pair.slop * (on_p.abs() + on_q.abs())
                },
            )
        },
    );
    let (i, j) = (0..V::DIM)
        .filter(|&i| any_open(edge_gaps[i]))
        .find_map(|i| Some((i, open(edge_gaps[i])?)))?;
    let (p, q) = ((i + 1) % 3, (i + 2) % 3);
    Some(toward_b(a.axes()[q] * cosines[p][j] - a.axes()[p] * cosines[q][j]))
}

/// In 2D, an axis from a rectangle toward a triangle whose origin is at `offset` from its own.
#[inline(always)]
pub(super) fn axis_to_triangle<V: Vector>(
    (rectangle, half): (Placed<V>, V),
    (triangle, corners): (Placed<V>, &[V; 3]),
    offset: V,
    slop: f32,
) -> Option<V> {
    // In the rectangle's frame, with the first corner again in the last lane.
    let (per_scale, half) =
        (rectangle.pose.scale().recip(), half.resize::<Vec2>() * rectangle.pose.scale());
    let local = |i: usize| {
        rectangle.pose.local_axis(triangle.pose.transform_vector(corners[i]) + offset) * per_scale
    };
    let (a, b, c) = (local(0), local(1), local(2));
    let [x, y] = [0, 1].map(|i| Vec4::new(a[i], b[i], c[i], a[i]));
    let [next_x, next_y] = [0, 1].map(|i| Vec4::new(b[i], c[i], a[i], b[i]));
    let winding = (b - a).resize::<Vec2>().perp_dot((c - a).resize()).signum();
    let (inward_x, inward_y) = ((y - next_y) * winding, (next_x - x) * winding);
    let shadow = inward_x.abs() * (half.x + slop) + inward_y.abs() * (half.y + slop);
    let edges = (inward_x * x + inward_y * y).cmpgt(shadow).bitmask();
    let sides = Vec4::new(x.min_element(), -x.max_element(), y.min_element(), -y.max_element());
    let sides = sides.cmpgt(Vec4::new(half.x, half.x, half.y, half.y) + slop).bitmask();
    (sides | edges != 0).then(|| {
        let axis = match (sides | edges << 4).trailing_zeros() as usize {
            side @ 0..4 => [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y][side],
            edge => Vec2::new(inward_x.as_ref()[edge % 4], inward_y.as_ref()[edge % 4]),
        };
        rectangle.pose.transform_vector(axis.resize())
    })
}

/// Two rectangles that are apart are nearest at a corner of one.
#[inline(always)]
pub(super) fn distance_in_2d<V: Vector>(pair: &Pair<V>, half_a: V, half_b: V) -> f32 {
    let squares = |(own, half): (Placed<V>, V), (other, other_half): (Placed<V>, V), offset: V| {
        let local = |vector: V| own.pose.local_axis(vector) * own.pose.scale().recip();
        let (center, u, v) = (
            local(offset),
            local(other.pose.axes()[0]) * other_half[0],
            local(other.pose.axes()[1]) * other_half[1],
        );
        let outside = |i: usize| {
            let corners = center[i]
                + Vec4::new(1.0, 1.0, -1.0, -1.0) * u[i]
                + Vec4::new(1.0, -1.0, 1.0, -1.0) * v[i];
            (corners.abs() - half[i] * own.pose.scale()).max(Vec4::ZERO)
        };
        outside(0) * outside(0) + outside(1) * outside(1)
    };
    let (a, b) = ((pair.a, half_a), (pair.b, half_b));
    squares(a, b, pair.offset).min(squares(b, a, -pair.offset)).min_element().sqrt()
}
