//! Lines that show a shape, traced through its support function.

use glam::{Vec2, Vec3};

use super::Placed;
use crate::geometry::{Shape, Vector};

/// How far a drawn line may stray from a curve, as a share of the shape's size.
const SMOOTH: f32 = 2e-3;

impl Placed<'_, Vec2> {
    /// The outline of each convex piece, anticlockwise. A half-space has none.
    pub fn outlines(self) -> Vec<Vec<Vec2>> {
        let mut outlines = Vec::new();
        if self.half_space_normal().is_none() {
            self.for_each_piece(|piece| {
                let outline = silhouette(piece.shape, [Vec2::X, Vec2::Y], Vec2::ZERO);
                outlines.push(
                    outline.into_iter().map(|point| piece.pose.transform_point(point)).collect(),
                );
            });
        }
        outlines
    }
}

impl Placed<'_, Vec3> {
    /// Loops round each convex piece: its silhouettes along its own three axes, seen from both
    /// sides where those differ. A half-space has none.
    pub fn outlines(self) -> Vec<Vec<Vec3>> {
        let mut outlines = Vec::new();
        if self.half_space_normal().is_none() {
            self.for_each_piece(|Placed { shape, pose }| {
                for (i, normal) in Vec3::AXES.into_iter().enumerate() {
                    let plane = [Vec3::AXES[(i + 1) % 3], Vec3::AXES[(i + 2) % 3]];
                    let [front, back] =
                        [1e-4, -1e-4].map(|tilt| silhouette(shape, plane, normal * tilt));
                    let differ =
                        front.iter().zip(&back).any(|(a, b)| a.distance(*b) > SMOOTH * shape.reach);
                    for outline in [front].into_iter().chain(differ.then_some(back)) {
                        outlines.push(
                            outline.into_iter().map(|point| pose.transform_point(point)).collect(),
                        );
                    }
                }
            });
        }
        outlines
    }
}

/// The support points of the directions in a plane. Each chord is pushed out to the support point
/// along its own normal, so a polygon's corners are found exactly.
fn silhouette<V: Vector>(shape: &Shape<V>, [u, v]: [V; 2], tilt: V) -> Vec<V> {
    const MOST_POINTS: usize = 512;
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
