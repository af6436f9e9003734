//! Finds the edges worth drawing. Nothing here trusts a face's winding.

use bevy::platform::collections::HashMap;
use glam::{DVec3, Mat3, Vec3};

use crate::hologram::model::Model;

/// Vertices this near, as a share of the model's size, are one. STL repeats them all.
const WELD: f64 = 1e-6;
/// Faces that turn by less than this, in degrees, are in one plane.
const FLAT: f32 = 0.5;
/// Faces that meet at less than this cosine, about 75°, make a corner however coarse the mesh is.
const CORNER: f64 = 0.26;
/// A face whose normal has less than this toward the viewer is edge on, but for rounding.
const EDGE_ON: f64 = 1e-6;

/// Pairs of vertex numbers.
#[derive(Default)]
pub(super) struct Edges {
    /// The model's own lines.
    pub lines: Vec<[u32; 2]>,
    /// Sharp folds.
    pub creases: Vec<[u32; 2]>,
    /// Those among them that are sharp by any measure.
    pub corners: Vec<[u32; 2]>,
    /// The borders of open surfaces.
    pub rims: Vec<[u32; 2]>,
    /// Where a smooth surface turns away from the viewer.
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
    /// The outlines are the last that stay in sight as the viewer moves `lean` to either side, for
    /// each unit of distance.
    pub fn find(model: &Model, turn: Mat3, crease_angle: f32, lean: f64) -> Self {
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
            lines: model.lines.iter().map(|line| line.map(|i| welded[i as usize])).collect(),
            ..Self::default()
        };
        let position = |vertex: u32| model.positions[vertex as usize];
        let sharp = f64::from(crease_angle.max(FLAT).to_radians().cos());
        let [sideways, to_viewer] = [0, 2].map(|row| turn.row(row).as_dvec3());
        let is_always_seen =
            |normal: DVec3| normal.dot(to_viewer) > lean * normal.dot(sideways).abs() + EDGE_ON;
        let shared = sides.chunk_by(|a, b| a.ends == b.ends);
        for faces in shared.filter(|faces| !faces.iter().any(|side| side.is_diagonal)) {
            let ends = [(faces[0].ends >> 32) as u32, faces[0].ends as u32];
            let start = position(ends[0]);
            // Both normals turn the same way about the edge, so on a flat surface they are opposed.
            let facing = |side: &Side| {
                (position(ends[1]) - start).cross(position(side.wing) - start).try_normalize()
            };
            match faces {
                [only] => edges.rims.extend(facing(only).map(|_| ends)),
                [left, right] => {
                    let Some((own, other)) = facing(left).zip(facing(right)) else { continue };
                    let cosine = -own.dot(other);
                    // An outline is convex, so its outside is the side that the other face bends from.
                    let outward = -own.dot(position(right.wing) - start).signum();
                    if cosine < sharp {
                        edges.creases.push(ends);
                        edges.corners.extend((cosine < CORNER).then_some(ends));
                    } else if is_always_seen(own * outward) != is_always_seen(-other * outward) {
                        edges.outlines.push(ends);
                    }
                }
                _ => edges.creases.push(ends),
            }
        }
        edges
    }
}
