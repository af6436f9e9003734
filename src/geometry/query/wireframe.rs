//! Lines that show a shape, traced through its support function.

use bevy::platform::collections::HashSet;
use glam::Vec2;

use super::piece::Piece;
use super::placed::Placed;
use crate::geometry::Vector;
use crate::geometry::shape::Convex;

/// How far a drawn line may stray from a curve, as a share of the shape's size.
const SMOOTH: f32 = 2e-3;

impl<V: Vector> Placed<'_, V> {
    /// Closed loops round each convex piece, for drawing. In 2D that is its outline. Above, it is
    /// its silhouettes along its own first three axes, from both sides where those differ. A
    /// half-space has none.
    pub fn outlines(self) -> Vec<Vec<V>> {
        let mut outlines = Vec::new();
        self.for_each_piece(|Placed { shape, pose }| {
            let Some(shape) = shape.as_convex() else { return };
            let mut add = |outline: Vec<V>| {
                outlines
                    .push(outline.into_iter().map(|point| pose.transform_point(point)).collect())
            };
            if V::DIM == 2 {
                return add(silhouette(shape, [0, 1].map(V::axis), V::ZERO));
            }
            for [u, v, normal] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]].map(|axes| axes.map(V::axis)) {
                let [front, back] =
                    [1e-4, -1e-4].map(|tilt| silhouette(shape, [u, v], normal * tilt));
                if front.iter().zip(&back).any(|(&a, &b)| (a - b).length() > SMOOTH * shape.reach) {
                    add(back);
                }
                add(front);
            }
        });
        outlines
    }

    /// The lines of the [`outlines`](Self::outlines). In 2D and between voxels, the seams between
    /// pieces are left out.
    pub fn wireframe(self) -> Vec<[V; 2]> {
        if self.shape.as_voxels().is_some() {
            let mut lines = Vec::new();
            self.visit_pieces(|piece| lines.extend(self.voxel_edges(&piece).into_iter().flatten()));
            return lines;
        }
        let outlines = self.outlines();
        let mut lines = Vec::new();
        for outline in &outlines {
            let sides = if outline.len() > 2 { outline.len() } else { 1 };
            lines.extend((0..sides).map(|i| [outline[i], outline[(i + 1) % outline.len()]]));
        }
        if V::DIM == 2 && outlines.len() > 1 {
            let key = |[a, b]: [V; 2]| [a[0], a[1], b[0], b[1]].map(f32::to_bits);
            let all: HashSet<_> = lines.iter().copied().map(key).collect();
            lines.retain(|&[a, b]| !all.contains(&key([b, a])));
        }
        lines
    }

    /// Those edges of a piece that show, if it is a voxel.
    pub(crate) fn voxel_edges(self, piece: &Piece<V>) -> Option<Vec<[V; 2]>> {
        let cell = self.cell(piece.part, piece.pose.translation())?;
        let mut edges = Vec::new();
        self.shape
            .as_voxels()?
            .for_each_edge(cell, |edge| edges.push(edge.map(|it| self.pose.transform_point(it))));
        Some(edges)
    }

    /// Visits about `budget` pieces at most: those nearest to `eye`.
    #[cfg(feature = "gizmos")]
    pub(crate) fn for_each_piece_near(
        self,
        eye: V,
        budget: usize,
        mut visit: impl FnMut(&Piece<V>),
    ) {
        use super::parts::{Cost, split};
        use crate::geometry::tree::STOP;
        use crate::geometry::{Pose, Shape};
        const HALVINGS: usize = 10;

        if self.shape.piece_count() <= budget {
            return self.visit_pieces(|piece| visit(&piece));
        }
        let point = Shape::POINT;
        let pose = Pose::from(eye);
        let visit_within = |radius: f32, visit: &mut dyn FnMut(&Piece<V>)| {
            let mut left = budget;
            split(point.at(&pose), self, Cost::DistanceToSkin, radius, &mut |_, piece| {
                visit(piece);
                left = left.saturating_sub(1);
                if left == 0 { STOP } else { radius }
            }) != STOP
        };
        let mut radius = self.distance(point.at(&pose));
        let mut step = self.reach();
        for _ in 0..HALVINGS {
            if visit_within(radius + step, &mut |_| {}) {
                radius += step;
            }
            step /= 2.0;
        }
        visit_within(radius + step, &mut visit);
    }
}

/// The support points of the directions in a plane. Each chord is pushed out to the support point
/// along its own normal, so a polygon's corners are found exactly.
fn silhouette<V: Vector>(shape: &Convex<V>, [u, v]: [V; 2], tilt: V) -> Vec<V> {
    const MOST_POINTS: usize = 512;
    if V::DIM == 2
        && shape.radius == 0.0
        && let Some(corners) = shape.core.vertices()
    {
        return corners;
    }
    let support = |direction: Vec2| shape.support(u * direction.x + v * direction.y + tilt);
    let flat = |point: V| Vec2::new(point.dot(u), point.dot(v));
    // Slanted, so that no side of a box ties.
    let slant = Vec2::new(0.8, 0.6);
    let mut pending = [slant, -slant.perp(), -slant, slant.perp(), slant].map(support).to_vec();
    let size =
        flat(pending[0]).distance(flat(pending[2])) + flat(pending[1]).distance(flat(pending[3]));
    let mut outline = Vec::new();
    while let [.., to, from] = pending[..] {
        let normal = flat(from - to).perp().normalize_or_zero();
        let between = support(normal);
        pending.pop();
        if flat(between - from).dot(normal) > SMOOTH * size / 4.0
            && outline.len() + pending.len() < MOST_POINTS
        {
            pending.extend([between, from]);
        } else if from != to || outline.is_empty() {
            outline.push(from);
        }
    }
    outline
}
