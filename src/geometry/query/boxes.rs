//! The separating-axis test where the axes are few: a box's face normals, another box's or a
//! triangle's and, in 3D, one for each pair of edges.

use glam::{Vec2, Vec4};

use super::convex_pair::ConvexPair;
use super::piece::PlacedConvex;
use crate::geometry::Vector;
use crate::geometry::shape::Core;

/// The pairs for which this test beats a search. A box is given by its half extents.
#[derive(Clone, Copy)]
pub(super) enum FewAxes<'a, V> {
    Boxes(V, V),
    RectangleAndTriangle(V, &'a [V; 3]),
    TriangleAndRectangle(&'a [V; 3], V),
}

impl<'a, V: Vector> FewAxes<'a, V> {
    #[inline(always)]
    pub fn of(pair: &ConvexPair<'a, V>) -> Option<Self> {
        if !((V::DIM <= 3) & (pair.radius == 0.0) & pair.is_uniform()) {
            return None;
        }
        match (&pair.a.shape.core, &pair.b.shape.core) {
            (&Core::Box(a), &Core::Box(b)) => Some(Self::Boxes(a, b)),
            (&Core::Box(a), Core::Triangle(b)) if V::DIM == 2 => {
                Some(Self::RectangleAndTriangle(a, b))
            }
            (Core::Triangle(a), &Core::Box(b)) if V::DIM == 2 => {
                Some(Self::TriangleAndRectangle(a, b))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn separating_axis(self, pair: &ConvexPair<V>) -> Option<V> {
        let ConvexPair { a, b, offset, slop, .. } = *pair;
        match self {
            Self::Boxes(half_a, half_b) => axis_between_boxes(pair, half_a, half_b),
            Self::RectangleAndTriangle(half, corners) => {
                axis_to_triangle((a, half), (b, corners), offset, slop)
            }
            Self::TriangleAndRectangle(corners, half) => {
                axis_to_triangle((b, half), (a, corners), -offset, slop).map(|axis| -axis)
            }
        }
    }

    /// The distance, where that needs no search.
    #[inline(always)]
    pub fn distance(self, pair: &ConvexPair<V>) -> Option<f32> {
        match self {
            Self::Boxes(a, b) if V::DIM == 2 => {
                Some(self.separating_axis(pair).map_or(0.0, |_| distance_in_2d(pair, a, b)))
            }
            _ => None,
        }
    }
}

/// Both poses must be uniform.
#[inline(always)]
fn axis_between_boxes<V: Vector>(pair: &ConvexPair<V>, half_a: V, half_b: V) -> Option<V> {
    let a = pair.a.pose;
    let b = pair.b.pose;
    let per_a = a.scale().recip();
    let per_b = b.scale().recip();
    let half_a = half_a * a.scale();
    let half_b = half_b * b.scale();
    // In a's frame: `cosines[i][j]` is a's axis i on b's axis j.
    let cosines = V::array(|i| b.local_axis(a.axes()[i]) * (per_a * per_b));
    let spreads = V::array(|i| V::from_fn(|j| cosines[i][j].abs()));
    let along_a = a.local_axis(pair.offset) * per_a;
    let along_b = b.local_axis(pair.offset) * per_b;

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
            let p = (i + 1) % 3;
            let q = (i + 2) % 3;
            V::from_fn(
                #[inline(always)]
                |j| {
                    // The axis is a's edge i across b's edge j. Both shadows come from its own coordinates,
                    // so the test is sound even for the noise between parallel edges.
                    let on_p = -cosines[q][j];
                    let on_q = cosines[p][j];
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
    let p = (i + 1) % 3;
    let q = (i + 2) % 3;
    Some(toward_b(a.axes()[q] * cosines[p][j] - a.axes()[p] * cosines[q][j]))
}

/// In 2D, an axis from a rectangle toward a triangle whose origin is at `offset` from its own.
#[inline(always)]
fn axis_to_triangle<V: Vector>(
    (rectangle, half): (PlacedConvex<V>, V),
    (triangle, corners): (PlacedConvex<V>, &[V; 3]),
    offset: V,
    slop: f32,
) -> Option<V> {
    // In the rectangle's frame, with the first corner again in the last lane.
    let per_scale = rectangle.pose.scale().recip();
    let half = half.resize::<Vec2>() * rectangle.pose.scale();
    let local = |i: usize| {
        rectangle.pose.local_axis(triangle.pose.transform_vector(corners[i]) + offset) * per_scale
    };
    let a = local(0);
    let b = local(1);
    let c = local(2);
    let [x, y] = [0, 1].map(|i| Vec4::new(a[i], b[i], c[i], a[i]));
    let [next_x, next_y] = [0, 1].map(|i| Vec4::new(b[i], c[i], a[i], b[i]));
    let winding = (b - a).resize::<Vec2>().perp_dot((c - a).resize()).signum();
    let inward_x = (y - next_y) * winding;
    let inward_y = (next_x - x) * winding;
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
fn distance_in_2d<V: Vector>(pair: &ConvexPair<V>, half_a: V, half_b: V) -> f32 {
    let squares = |(own, half): (PlacedConvex<V>, V),
                   (other, other_half): (PlacedConvex<V>, V),
                   offset: V| {
        let local = |vector: V| own.pose.local_axis(vector) * own.pose.scale().recip();
        let center = local(offset);
        let u = local(other.pose.axes()[0]) * other_half[0];
        let v = local(other.pose.axes()[1]) * other_half[1];
        let outside = |i: usize| {
            let corners = center[i]
                + Vec4::new(1.0, 1.0, -1.0, -1.0) * u[i]
                + Vec4::new(1.0, -1.0, 1.0, -1.0) * v[i];
            (corners.abs() - half[i] * own.pose.scale()).max(Vec4::ZERO)
        };
        outside(0) * outside(0) + outside(1) * outside(1)
    };
    let a = (pair.a, half_a);
    let b = (pair.b, half_b);
    squares(a, b, pair.offset).min(squares(b, a, -pair.offset)).min_element().sqrt()
}
