//! The triangles of every subject, where they are on the plate, and a tree to find them by.

use glam::Vec3;

use super::layout::{Layout, Relief};
use super::slab;
use crate::geometry::Aabb;
use crate::geometry::tree::{BoxTree, Order};

/// A triangle that is slanted across more than this share of the scene is filed in pieces, since
/// its one box would be met by nearly every search.
const LONGEST_PIECE: f32 = 1.0 / 12.0;
/// The pieces are made longer where there would be more than this many, besides two a triangle.
const MOST_PIECES: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Occluders {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each subject, where its triangles end and the views in which it is there.
    subjects: Vec<(u32, [f32; 2])>,
}

impl Occluders {
    /// `positions` are the model's, on the plate before any bending.
    pub fn add(&mut self, layout: &Layout, positions: &[Vec3], views: [f32; 2]) {
        let first = self.positions.len() as u32;
        self.positions.extend(positions.iter().map(|it| layout.bend(it.as_dvec3()).as_vec3()));
        for triangle in &layout.model.triangles {
            let corners = triangle.map(|corner| positions[corner as usize]);
            match &layout.relief {
                Some(relief) if crosses_knee(corners, relief) => self.add_bent(corners, relief),
                _ => self.triangles.push(triangle.map(|corner| first + corner)),
            }
        }
        self.subjects.push((self.triangles.len() as u32, views));
    }

    /// Folds a triangle where the relief bends, so that the points on it stay on it.
    fn add_bent(&mut self, corners: [Vec3; 3], relief: &Relief) {
        let [a, b, c, d] = relief.knees().map(|knee| knee as f32);
        for &slab in [f32::MIN, a, b, c, d, f32::MAX].array_windows() {
            let polygon = slab::clip(corners, 2, slab);
            let first = self.positions.len() as u32;
            self.positions
                .extend(polygon.iter().map(|it| it.with_z(relief.bend(it.z.into()) as f32)));
            let fan = (first + 2..self.positions.len() as u32).map(|last| [first, last - 1, last]);
            self.triangles.extend(fan);
        }
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|corner| self.positions[corner as usize])
    }

    /// The views in which a triangle hides anything.
    #[inline]
    pub fn views(&self, triangle: u32) -> [f32; 2] {
        self.subjects[self.subjects.partition_point(|&(end, _)| end <= triangle)].1
    }

    /// A tree of boxes that together hold every triangle, and the triangle that each is for.
    pub fn index(&self) -> (BoxTree<Vec3>, Vec<u32>) {
        let triangles = 0..self.triangles.len() as u32;
        let bounds = |triangle| Aabb::from_iter(self.corners(triangle));
        // A box that is long one way only is already tight.
        let slant = |triangle| {
            let size = bounds(triangle).size();
            size.element_sum() - size.max_element() - size.min_element()
        };
        let scene = Aabb::from_iter(self.positions.iter().copied()).size().max_element();
        let total: f64 = triangles.clone().map(|triangle| f64::from(slant(triangle))).sum();
        let affordable = total / (MOST_PIECES + triangles.len()) as f64;
        let longest = (LONGEST_PIECE * scene).max(affordable as f32);

        let mut boxes = Vec::with_capacity(triangles.len());
        let mut owners = Vec::with_capacity(triangles.len());
        for triangle in triangles {
            let whole = bounds(triangle);
            let count = (slant(triangle) / longest).ceil();
            if count > 1.0 {
                let axis = whole.size().max_position();
                let level =
                    |piece: u32| whole.min[axis] + whole.size()[axis] * piece as f32 / count;
                let pieces = (0..count as u32).map(|piece| {
                    slab::clip(self.corners(triangle), axis, [piece, piece + 1].map(level))
                });
                // Grown for the rounding of the cuts.
                boxes.extend(pieces.map(|piece| Aabb::from_iter(piece).grown(1e-5 * scene)));
            } else {
                boxes.push(whole);
            }
            owners.resize(boxes.len(), triangle);
        }
        (BoxTree::new(boxes, Order::Median), owners)
    }
}

fn crosses_knee([a, b, c]: [Vec3; 3], relief: &Relief) -> bool {
    let back = f64::from(a.z.min(b.z).min(c.z));
    let front = f64::from(a.z.max(b.z).max(c.z));
    relief.knees().iter().any(|&knee| back < knee && knee < front)
}
