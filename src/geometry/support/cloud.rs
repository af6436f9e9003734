//! Point sets laid out for finding the farthest point.
//!
//! The farthest point of a set is a vertex of its hull, so no hull is ever built, and no input is
//! degenerate: points may repeat, lie inside, or lie all in a plane.

use std::sync::Arc;

use glam::{Vec4, Vec4Swizzles};

use crate::geometry::tree::{BoxTree, Farthest, Order};
use crate::geometry::{Aabb, Shadow, Vector};

/// A few points, scanned four at a time. The last block repeats the last point.
#[derive(Clone, Debug)]
pub(crate) struct Cloud<V: Vector>(Arc<[V::Array<Vec4>]>);

impl<V: Vector> Cloud<V> {
    /// `points` must not be empty.
    pub fn new(points: &[V]) -> Self {
        let block = |four: &[V]| {
            V::array(|axis| Vec4::from_fn(|lane| four[lane.min(four.len() - 1)][axis]))
        };
        Self(points.chunks(4).map(block).collect())
    }

    /// With the repeats.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len() * 4
    }

    /// Reads a word from each block.
    #[inline(always)]
    pub fn prefetch(&self) -> u32 {
        self.0.iter().fold(0, |all, block| all ^ block[0].x.to_bits())
    }

    pub fn points(&self) -> Vec<V> {
        let mut points: Vec<V> = (0..self.len()).map(|index| self.point(index)).collect();
        points.dedup();
        points
    }

    #[inline(always)]
    pub fn point(&self, index: usize) -> V {
        let block = &self.0[index / 4];
        V::from_fn(|axis| block[axis].as_ref()[index % 4])
    }

    #[inline(always)]
    fn heights(&self, direction: V) -> impl Iterator<Item = Vec4> {
        self.0.iter().map(move |block| {
            (1..V::DIM).fold(block[0] * direction[0], |sum, i| sum + block[i] * direction[i])
        })
    }

    #[inline(always)]
    pub fn support(&self, direction: V) -> V {
        // Each lane carries the coordinates of its best point, so nothing is looked up afterwards.
        let mut best = Vec4::NEG_INFINITY;
        let mut points = V::array(|_| Vec4::ZERO);
        for (block, heights) in self.0.iter().zip(self.heights(direction)) {
            let higher = heights.cmpgt(best);
            best = best.max(heights);
            points = V::array(|axis| Vec4::select(higher, block[axis], points[axis]));
        }
        let higher = best.zwxy().cmpgt(best);
        best = best.max(best.zwxy());
        points = V::array(|axis| Vec4::select(higher, points[axis].zwxy(), points[axis]));
        let higher = best.yxwz().cmpgt(best);
        V::from_fn(|axis| Vec4::select(higher, points[axis].yxwz(), points[axis]).x)
    }

    #[inline(always)]
    pub fn project(&self, axis: V) -> Shadow {
        let widen = |(min, max): (Vec4, Vec4), heights| (min.min(heights), max.max(heights));
        let (min, max) = self.heights(axis).fold((Vec4::INFINITY, Vec4::NEG_INFINITY), widen);
        Shadow { min: min.min_element(), max: max.max_element() }
    }
}

/// Many points, searched by branch and bound.
#[derive(Debug)]
pub(crate) struct IndexedCloud<V: Vector> {
    pub points: Vec<V>,
    tree: BoxTree<V>,
}

impl<V: Vector> IndexedCloud<V> {
    /// Up to this many points a scan is faster.
    pub const WORTHWHILE: usize = 256;

    pub fn new(points: Vec<V>) -> Self {
        Self {
            tree: BoxTree::new(points.iter().map(|&point| Aabb::point(point)), Order::Median),
            points,
        }
    }

    pub fn support(&self, direction: V) -> V {
        let mut best = self.points[0];
        let mut height = self.points[0].dot(direction);
        self.tree.search(&Farthest(direction), -height, &mut |index| {
            let point = self.points[index as usize];
            if point.dot(direction) > height {
                best = point;
                height = point.dot(direction);
            }
            (-height).next_down()
        });
        best
    }
}
