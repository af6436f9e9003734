//! Finds the edges worth drawing. Nothing here trusts a face's winding.

use bevy::platform::collections::HashMap;
use glam::{DVec3, Mat3, Vec3};

use crate::hologram::Model;

/// Vertices this near, as a share of the model's size, are one. STL repeats them all.
const WELD: f64 = 1e-6;
/// Faces that turn by less than this, in degrees, are in one plane.
const FLAT: f32 = 0.5;

/// Pairs of vertex numbers.
#[derive(Default)]
pub(super) struct Edges {
    /// Sharp folds, and the model's own lines.
    pub creases: Vec<[u32; 2]>,
    /// The borders of open surfaces.
    pub rims: Vec<[u32; 2]>,
    /// Where a smooth surface turns away from a viewer who is straight ahead.
    pub outlines: Vec<[u32; 2]>,
}

/// For each position, the first that is the same.
fn weld(model: &Model) -> Vec<u32> {
    let [min, max] = model.bounds();
    let cell = (WELD * (max - min).max_element()).max(f64::MIN_POSITIVE);
    let mut firsts = HashMap::new();
    let first = |(position, index): (&DVec3, u32)| {
        *firsts.entry(((position - min) / cell + 0.5).as_uvec3()).or_insert(index)
    };
    model.positions.iter().zip(0..).map(first).collect()
}

pub(super) fn distinct(model: &Model, positions: &[Vec3]) -> Vec<Vec3> {
    weld(model)
        .into_iter()
        .zip(0..)
        .filter(|(first, index)| first == index)
        .map(|(first, _)| positions[first as usize])
        .collect()
}

/// One triangle's side.
struct Side {
    ends: u64,
    /// The triangle's third corner.
    wing: u32,
    is_diagonal: bool,
}

impl Edges {
    pub fn find(model: &Model, turn: Mat3, crease_angle: f32) -> Self {
        let welded = weld(model);
        let mut sides = Vec::with_capacity(3 * model.triangles.len());
        for (triangle, diagonals) in model.triangles.iter().zip(&model.diagonals) {
            let corners = triangle.map(|i| welded[i as usize]);
            if (0..3).all(|i| corners[i] != corners[(i + 1) % 3]) {
                sides.extend((0..3).map(|i| {
                    let [a, b, wing] = [0, 1, 2].map(|step| corners[(i + step) % 3]);
                    Side {
                        ends: u64::from(a.min(b)) << 32 | u64::from(a.max(b)),
                        wing,
                        is_diagonal: diagonals >> i & 1 == 1,
                    }
                }));
            }
        }
        sides.sort_unstable_by_key(|side| (side.ends, side.wing, side.is_diagonal));
        // A face that is there twice, once for each side, is one face.
        sides.dedup_by_key(|side| (side.ends, side.wing));

        let mut edges = Self {
            creases: model.lines.iter().map(|line| line.map(|i| welded[i as usize])).collect(),
            ..Self::default()
        };
        let (position, to_viewer) = (|i: u32| model.positions[i as usize], turn.row(2).as_dvec3());
        let sharp = f64::from(crease_angle.max(FLAT).to_radians().cos());
        for faces in sides
            .chunk_by(|a, b| a.ends == b.ends)
            .filter(|faces| !faces.iter().any(|side| side.is_diagonal))
        {
            let ends = [(faces[0].ends >> 32) as u32, faces[0].ends as u32];
            let start = position(ends[0]);
            // Both normals turn the same way about the edge, so on a flat surface they are opposed.
            let facing = |side: &Side| {
                (position(ends[1]) - start).cross(position(side.wing) - start).try_normalize()
            };
            match faces {
                [only] if facing(only).is_some() => edges.rims.push(ends),
                [_] => {}
                [left, right] => match (facing(left), facing(right)) {
                    (Some(left), Some(right)) if -left.dot(right) < sharp => {
                        edges.creases.push(ends)
                    }
                    (Some(left), Some(right))
                        if left.dot(to_viewer) * right.dot(to_viewer) > -1e-12
                            && -left.dot(right) < 1.0 - 1e-9 =>
                    {
                        edges.outlines.push(ends)
                    }
                    _ => {}
                },
                _ => edges.creases.push(ends),
            }
        }
        edges
    }
}
