//! Triangle meshes and polylines, which store each vertex once.

use super::convex::Convex;
use super::kind::{Composite, Part, PartVisitor, Shape};
use crate::geometry::error::{check_count, check_points};
use crate::geometry::tolerance::BOX_PADDING;
use crate::geometry::tree::{BoxProbe, BoxTree, Order};
use crate::geometry::{Aabb, ShapeError, Vector};

#[derive(Debug)]
pub(super) struct TriangleMesh<V: Vector> {
    pub vertices: Vec<V>,
    pub triangles: Vec<[u32; 3]>,
    pub tree: BoxTree<V>,
    pub bounds: Aabb<V>,
}

impl<V: Vector> TriangleMesh<V> {
    pub fn new(
        vertices: impl IntoIterator<Item = V>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        let vertices = check_points(vertices, 1)?;
        let triangles: Vec<[u32; 3]> = triangles.into_iter().collect();
        check_count("triangles", triangles.len(), 1)?;
        let mut indices = triangles.iter().flatten();
        if let Some(&index) = indices.find(|&&index| index as usize >= vertices.len()) {
            return Err(ShapeError::BadIndex { index, vertices: vertices.len() });
        }
        let corners = |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize]);
        let tree = BoxTree::new(triangles.iter().map(|it| padded_box(&corners(it))), Order::Median);
        Ok(Self { vertices, triangles, bounds: tree.bounds(), tree })
    }

    #[inline(always)]
    pub fn corners(&self, id: u32) -> [V; 3] {
        let [a, b, c] = self.triangles[id as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }
}

impl<V: Vector> Composite<V> for TriangleMesh<V> {
    fn bounds(&self) -> Aabb<V> {
        self.bounds
    }

    fn part_count(&self) -> usize {
        self.triangles.len()
    }

    fn search(&self, probe: &BoxProbe<V>, limit: f32, visit: &mut PartVisitor<V>) -> f32 {
        self.tree.search_box(probe, limit, &mut |id| {
            visit(Part { id, shape: &Convex::triangle(self.corners(id)), pose: None })
        })
    }
}

#[derive(Debug)]
pub(super) struct Polyline<V: Vector> {
    pub points: Vec<V>,
    tree: BoxTree<V>,
}

impl<V: Vector> Composite<V> for Polyline<V> {
    fn bounds(&self) -> Aabb<V> {
        self.tree.bounds()
    }

    fn part_count(&self) -> usize {
        self.points.len() - 1
    }

    fn search(&self, probe: &BoxProbe<V>, limit: f32, visit: &mut PartVisitor<V>) -> f32 {
        self.tree.search_box(probe, limit, &mut |id| {
            let ends = [self.points[id as usize], self.points[id as usize + 1]];
            visit(Part { id, shape: &Convex::segment(ends), pose: None })
        })
    }
}

#[inline]
fn padded_box<V: Vector>(points: &[V]) -> Aabb<V> {
    let bounds: Aabb<V> = points.iter().copied().collect();
    bounds.grown(BOX_PADDING * bounds.reach())
}

impl<V: Vector> Shape<V> {
    /// The segments that join `points` in order. It has no inside, even if it is closed. An
    /// answer's `part` is the segment that starts at that point.
    pub fn polyline(points: impl IntoIterator<Item = V>) -> Result<Self, ShapeError> {
        let points = check_points(points, 2)?;
        if points.len() == 2 {
            return Self::convex_hull(points);
        }
        let tree = BoxTree::new(points.windows(2).map(padded_box), Order::Median);
        Self::composite(Polyline { points, tree })
    }

    /// Triangles that index `vertices`. In 3D it is a two-sided surface with no inside. An
    /// answer's `part` counts the triangles in the order given.
    pub fn trimesh(
        vertices: impl IntoIterator<Item = V>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        let mesh = TriangleMesh::new(vertices, triangles)?;
        if mesh.triangles.len() == 1 {
            return Self::convex_hull(mesh.corners(0));
        }
        Self::composite(mesh)
    }
}
