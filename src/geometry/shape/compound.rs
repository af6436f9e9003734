//! Shapes made of convex pieces: compounds, polylines and triangle meshes.

use std::sync::Arc;

use super::{Core, Shape, reach_of};
use crate::geometry::error::{check_count, check_length, check_points};
use crate::geometry::tree::{BoxTree, Order};
use crate::geometry::{Placed, Pose, ShapeError, Vector};

#[derive(Debug)]
pub(crate) struct Compound<V: Vector> {
    /// All convex and bounded.
    pieces: Vec<Shape<V>>,
    /// One for each piece, or none if all are at the origin.
    poses: Vec<Pose<V>>,
    pub tree: BoxTree<V>,
}

impl<V: Vector> Compound<V> {
    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    /// A piece and, unless it is at the origin, its pose within the compound.
    #[inline(always)]
    pub fn piece(&self, index: u32) -> (&Shape<V>, Option<&Pose<V>>) {
        (&self.pieces[index as usize], self.poses.get(index as usize))
    }

    /// Calls `visit` with one piece of the compound that stands at `pose`.
    #[inline(always)]
    pub fn with_piece<R>(
        &self,
        index: u32,
        pose: &Pose<V>,
        visit: impl FnOnce(Placed<V>) -> R,
    ) -> R {
        let (piece, inner) = self.piece(index);
        visit(piece.at(inner.map(|inner| pose.then(inner)).as_ref().unwrap_or(pose)))
    }

    pub fn parts(&self) -> impl Iterator<Item = (Pose<V>, &Shape<V>)> {
        self.poses.iter().copied().chain(std::iter::repeat(Pose::default())).zip(&self.pieces)
    }

    pub fn rounded(&self, radius: f32) -> Result<Shape<V>, ShapeError> {
        let pieces = self.parts().map(|(pose, piece)| piece.clone().rounded(radius / pose.scale()));
        Shape::from_pieces(pieces.collect::<Result<_, _>>()?, self.poses.clone())
    }
}

impl<V: Vector> Shape<V> {
    /// The union of several shapes, each at a pose of its own.
    pub fn compound<P: Into<Pose<V>>>(
        parts: impl IntoIterator<Item = (P, Self)>,
    ) -> Result<Self, ShapeError> {
        let (mut pieces, mut poses) = (Vec::new(), Vec::new());
        for (pose, shape) in parts {
            let pose = pose.into();
            if matches!(shape.core, Core::HalfSpace(_)) {
                return Err(ShapeError::Unbounded);
            }
            shape.at(&pose).for_each_piece(|piece| {
                pieces.push(piece.shape.clone());
                poses.push(*piece.pose);
            });
        }
        if !poses.iter().all(Pose::is_valid) {
            return Err(ShapeError::BadPose);
        }
        if poses.iter().all(|pose| *pose == Pose::default()) {
            poses = Vec::new();
        }
        Self::from_pieces(pieces, poses)
    }

    /// The segments that join `points` in order. It has no inside, even if it is closed.
    pub fn polyline(points: impl IntoIterator<Item = V>) -> Result<Self, ShapeError> {
        Self::from_pieces(
            check_points(points, 2)?.windows(2).map(Self::polytope).collect(),
            Vec::new(),
        )
    }

    /// Triangles that index `vertices`. In 3D it is a two-sided surface with no inside.
    pub fn trimesh(
        vertices: impl IntoIterator<Item = V>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        let vertices = check_points(vertices, 1)?;
        let vertex = |index: u32| {
            vertices
                .get(index as usize)
                .copied()
                .ok_or(ShapeError::BadIndex { index, vertices: vertices.len() })
        };
        let triangle =
            |[a, b, c]: [u32; 3]| Ok(Self::polytope(&[vertex(a)?, vertex(b)?, vertex(c)?]));
        let pieces: Vec<Self> = triangles.into_iter().map(triangle).collect::<Result<_, _>>()?;
        check_count("triangles", pieces.len(), 1)?;
        Self::from_pieces(pieces, Vec::new())
    }

    pub(super) fn from_pieces(
        mut pieces: Vec<Self>,
        poses: Vec<Pose<V>>,
    ) -> Result<Self, ShapeError> {
        check_count("parts", pieces.len(), 1)?;
        if pieces.len() == 1 && poses.is_empty() {
            return Ok(pieces.remove(0));
        }
        let origin = Pose::default();
        let bounds = |(index, piece): (usize, &Self)| {
            piece.at(poses.get(index).unwrap_or(&origin)).padded_bounds()
        };
        let tree = BoxTree::new(pieces.iter().enumerate().map(bounds), Order::Median);
        let reach = check_length("size", reach_of(tree.bounds()))?;
        Ok(Self::sharp(Core::Compound(Arc::new(Compound { pieces, poses, tree })), reach))
    }
}
