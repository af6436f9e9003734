//! The separating-axis test for two boxes: their face normals and, in 3D, each pair of edges.

use super::Pair;
use crate::geometry::Vector;

/// Both poses must be uniform.
#[inline]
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
    let edge_gaps = V::array(|i| {
        let (p, q) = ((i + 1) % 3, (i + 2) % 3);
        V::from_fn(|j| {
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
        })
    });
    let (i, j) = (0..V::DIM)
        .filter(|&i| any_open(edge_gaps[i]))
        .find_map(|i| Some((i, open(edge_gaps[i])?)))?;
    let (p, q) = ((i + 1) % 3, (i + 2) % 3);
    Some(toward_b(a.axes()[q] * cosines[p][j] - a.axes()[p] * cosines[q][j]))
}
