//! Convex polygons, searched by dichotomy.
//!
//! Going round a convex polygon, the projection P of its vertices rises once and falls once, but a
//! loop has no ends to bisect between. Cut at its leftmost and rightmost vertices, it is two chains
//! whose edges each turn through at most half a circle. The direction's y says which chain holds
//! the peak, and along that chain the slope of P changes sign once, ties included.

use glam::Vec2;

use super::{Cloud, SearchStep, Support};
use crate::geometry::error::check_points;
use crate::geometry::{Shadow, ShapeError, Unit};

/// A convex polygon that is projected in O(log n).
///
/// ```
/// use bevy::math::{Dir2, Vec2};
/// use bevy_overlap::geometry::{ConvexOutline, Shadow, Support};
///
/// let diamond = ConvexOutline::new([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y])?;
/// assert_eq!(diamond.project(Dir2::X.into()), Shadow { min: -1.0, max: 1.0 });
/// # Ok::<(), bevy_overlap::geometry::ShapeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConvexOutline {
    /// Anticlockwise from the leftmost vertex, which is repeated at the end.
    ring: Vec<Vec2>,
    rightmost: usize,
    scan: Option<Cloud<Vec2>>,
}

impl ConvexOutline {
    /// Up to this many vertices a linear scan is faster, as the `crossover` benchmark measures.
    pub(crate) const SCAN_LIMIT: usize = 192;

    /// The convex hull of `points`, which may come in any order, repeat, or lie in a line.
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Result<Self, ShapeError> {
        let points = check_points(points, 1)?;
        Ok(Self::from_hull(hull_indices(&points).into_iter().map(|i| points[i]).collect()))
    }

    /// `ring` is in the order that [`hull_indices`] gives.
    pub(in crate::geometry) fn from_hull(mut ring: Vec<Vec2>) -> Self {
        let rightmost =
            ring.windows(2).take_while(|edge| sweep_order(edge[0], edge[1]).is_lt()).count();
        let scan = (ring.len() <= Self::SCAN_LIMIT).then(|| Cloud::new(&ring));
        ring.push(ring[0]);
        Self { ring, rightmost, scan }
    }

    /// The corners, anticlockwise from the leftmost, with none repeated or in a line.
    pub fn vertices(&self) -> &[Vec2] {
        &self.ring[..self.ring.len() - 1]
    }

    /// The index of the vertex farthest along `direction`, by dichotomy whatever the polygon's
    /// size. `on_step` sees each halving; vertex `i` of `n` has the parameter `i / n`.
    #[inline]
    pub fn search(&self, direction: Vec2, mut on_step: impl FnMut(SearchStep)) -> usize {
        let count = self.ring.len() - 1;
        let (mut low, mut edges) = if direction.y <= 0.0 {
            (0, self.rightmost)
        } else {
            (self.rightmost, count - self.rightmost)
        };
        while edges > 0 {
            let half = edges / 2;
            let parameter = |index| index as f32 / count as f32;
            let probe = low + half;
            let bracket = Shadow { min: parameter(low), max: parameter(low + edges) };
            on_step(SearchStep { bracket, probe: parameter(probe), evaluations: 1 });
            let rising = (self.ring[probe + 1] - self.ring[probe]).dot(direction) > 0.0;
            low = std::hint::select_unpredictable(rising, low + edges - half, low);
            edges = half;
        }
        if low == count { 0 } else { low }
    }

    /// The vertex farthest along a direction of any length, by whichever way is faster.
    #[inline]
    pub(crate) fn farthest(&self, direction: Vec2) -> Vec2 {
        match &self.scan {
            Some(cloud) => cloud.support(direction),
            None => self.ring[self.search(direction, drop)],
        }
    }
}

impl Support<Vec2> for ConvexOutline {
    #[inline]
    fn support(&self, direction: Unit<Vec2>) -> Vec2 {
        self.farthest(*direction)
    }
}

/// Twice the signed area of a triangle: positive where `a`, `b`, `c` turn left.
pub(crate) fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - a.as_dvec2())
}

fn sweep_order(a: Vec2, b: Vec2) -> std::cmp::Ordering {
    // Adding zero makes -0 equal to 0.
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

/// The hull's corners, anticlockwise from the leftmost, by Andrew's monotone chain.
pub(crate) fn hull_indices(points: &[Vec2]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_unstable_by(|&a, &b| sweep_order(points[a], points[b]));
    order.dedup_by_key(|index| points[*index]);
    if order.len() < 3 {
        return order;
    }
    let mut hull: Vec<usize> = Vec::with_capacity(order.len() + 1);
    for _chain in ["lower", "upper"] {
        let start = hull.len();
        for &next in &order {
            while let [.., a, b] = hull[start..]
                && turn(points[a], points[b], points[next]) <= 0.0
            {
                hull.pop();
            }
            hull.push(next);
        }
        hull.pop();
        order.reverse();
    }
    hull
}
