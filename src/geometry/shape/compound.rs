//! Several shapes as one, each at a pose of its own.

use super::kind::{Composite, Kind, Part, PartVisitor, Shape};
use crate::geometry::error::check_count;
use crate::geometry::tree::{BoxProbe, BoxTree, Order, STOP};
use crate::geometry::{Aabb, Pose, ShapeError, Vector};

/// A member may be a composite itself. All its parts then take the member's id.
#[derive(Debug)]
pub(super) struct Compound<V: Vector> {
    members: Vec<Shape<V>>,
    /// One for each member, or none if all are at the origin.
    poses: Vec<Pose<V>>,
    tree: BoxTree<V>,
    has_inside: bool,
}

impl<V: Vector> Compound<V> {
    pub fn members(&self) -> impl Iterator<Item = (Pose<V>, &Shape<V>)> {
        self.poses.iter().copied().chain(std::iter::repeat(Pose::default())).zip(&self.members)
    }

    pub fn rounded(&self, radius: f32) -> Result<Shape<V>, ShapeError> {
        let grow = |(pose, member): (Pose<V>, &Shape<V>)| {
            Ok((pose, member.clone().rounded(radius / pose.scale())?))
        };
        Shape::compound(self.members().map(grow).collect::<Result<Vec<_>, ShapeError>>()?)
    }
}

impl<V: Vector> Composite<V> for Compound<V> {
    fn bounds(&self) -> Aabb<V> {
        self.tree.bounds()
    }

    fn part_count(&self) -> usize {
        self.members.iter().map(Shape::piece_count).sum()
    }

    fn search(&self, probe: &BoxProbe<V>, mut limit: f32, visit: &mut PartVisitor<V>) -> f32 {
        self.tree.search_box(probe, limit, &mut |id| {
            let pose = self.poses.get(id as usize);
            limit = match (&self.members[id as usize].kind, pose) {
                (Kind::Convex(shape), _) => visit(Part { id, shape, pose }),
                (Kind::Composite(inner), None) => {
                    inner.search(probe, limit, &mut |part| visit(Part { id, ..part }))
                }
                (Kind::Composite(inner), Some(pose)) => {
                    inner.search(&probe.within(pose), limit, &mut |part| {
                        let nested = part.pose.map(|nested| pose.then(nested));
                        visit(Part { id, pose: nested.as_ref().or(Some(pose)), ..part })
                    })
                }
                // The constructor refuses these.
                (Kind::HalfSpace(_), _) => limit,
            };
            limit
        })
    }

    fn has_inside(&self) -> bool {
        self.has_inside
    }

    fn encloses(&self, point: V) -> Option<u32> {
        let mut found = None;
        self.tree.search(&Aabb::point(point), 0.0, &mut |id| {
            let local = self.poses.get(id as usize).map_or(point, |pose| pose.local_point(point));
            let member = self.members[id as usize].as_composite();
            found = member.and_then(|member| member.encloses(local)).map(|_| id);
            if found.is_some() { STOP } else { 0.0 }
        });
        found
    }
}

impl<V: Vector> Shape<V> {
    /// The union of several shapes, each at a pose of its own. An answer's `part` counts them in
    /// the order given.
    pub fn compound<P: Into<Pose<V>>>(
        parts: impl IntoIterator<Item = (P, Self)>,
    ) -> Result<Self, ShapeError> {
        let (mut poses, mut members): (Vec<Pose<V>>, Vec<Self>) =
            parts.into_iter().map(|(pose, shape)| (pose.into(), shape)).unzip();
        check_count("parts", members.len(), 1)?;
        if members.iter().any(|member| matches!(member.kind, Kind::HalfSpace(_))) {
            return Err(ShapeError::Unbounded);
        }
        if !poses.iter().all(Pose::is_valid) {
            return Err(ShapeError::BadPose);
        }
        let boxes =
            members.iter().zip(&poses).map(|(member, pose)| member.at(pose).padded_bounds());
        let tree = BoxTree::new(boxes, Order::Median);
        if poses.iter().all(|pose| *pose == Pose::default()) {
            poses = Vec::new();
        }
        if poses.is_empty() && members.len() == 1 && members[0].as_convex().is_some() {
            return Ok(members.remove(0));
        }
        let has_inside = members.iter().filter_map(Self::as_composite).any(Composite::has_inside);
        Self::composite(Compound { members, poses, tree, has_inside })
    }
}
