//! A closed triangle mesh with an inside.
//!
//! A ray from a point leaves a solid once more than it enters. That count needs to know which way
//! each triangle faces, and real files have some flipped, so each is first made to agree with its
//! neighbours. A ray through a hole counts wrongly, so where the mesh has any, several rays vote.

use bevy::platform::collections::HashMap;
use glam::Vec3;

use super::indexed::TriangleMesh;
use super::kind::{Composite, PartVisitor, Shape};
use crate::geometry::query::crosses_triangle;
use crate::geometry::tree::{BoxProbe, Sweep};
use crate::geometry::{Aabb, ShapeError, Vector};

/// Spread over the sphere, and along no axis or diagonal that a model is likely to have.
const VOTERS: [[f32; 3]; 7] = [
    [0.31, 0.87, 0.38],
    [-0.83, -0.21, 0.52],
    [0.27, -0.33, -0.90],
    [0.64, -0.59, 0.49],
    [-0.58, 0.61, -0.54],
    [-0.36, -0.89, -0.28],
    [0.91, 0.23, -0.35],
];

/// Where the mesh has holes, an answer must lead by this many votes to end the voting.
const CLEAR_LEAD: i32 = 3;

/// Its dimension is always three.
#[derive(Debug)]
pub(super) struct SolidMesh<V: Vector> {
    pub skin: TriangleMesh<V>,
    /// For each triangle: 1, or -1 if it is flipped, or 0 if it does not count.
    facings: Vec<i8>,
    is_watertight: bool,
}

/// A triangle's use of an edge, and whether it goes from the lower vertex to the higher.
#[derive(Clone, Copy)]
struct EdgeUse {
    edge: [u32; 2],
    triangle: u32,
    sense: i8,
}

impl<V: Vector> SolidMesh<V> {
    pub fn new(skin: TriangleMesh<V>) -> Self {
        let triangles = welded(&skin);
        let counts = which_count(&triangles);
        let mut uses = Vec::with_capacity(3 * triangles.len());
        for (&[a, b, c], triangle) in
            triangles.iter().zip(0..).filter(|&(_, id)| counts[id as usize])
        {
            uses.extend([[a, b], [b, c], [c, a]].map(|[from, to]| EdgeUse {
                edge: [from.min(to), from.max(to)],
                triangle,
                sense: if from < to { 1 } else { -1 },
            }));
        }
        uses.sort_unstable_by_key(|it| (it.edge, it.triangle));
        let edges = || uses.chunk_by(|a, b| a.edge == b.edge);
        let facings = agreed_facings(edges(), &counts);
        let facing = |it: &EdgeUse| i32::from(it.sense * facings[it.triangle as usize]);
        let is_watertight = edges().all(|uses| uses.iter().map(facing).sum::<i32>() == 0);
        Self { skin, facings, is_watertight }
    }

    /// One ray's verdict, or `None` if it passes so near an edge that it might count that twice.
    fn vote(&self, point: V, direction: V) -> Option<bool> {
        let mut winding = 0;
        let mut is_doubtful = false;
        self.skin.tree.search(&Sweep::new(Aabb::point(point), direction), f32::MAX, &mut |id| {
            if let Some(crossing) = crosses_triangle(point, direction, self.skin.corners(id)) {
                is_doubtful |= crossing.is_near_edge;
                let facing = i32::from(self.facings[id as usize]);
                winding += if crossing.is_from_behind { facing } else { -facing };
            }
            f32::MAX
        });
        (!is_doubtful).then_some(winding != 0)
    }
}

/// The triangles, with one index for all the vertices at one position. Files repeat a vertex at
/// every crease and texture seam.
fn welded<V: Vector>(mesh: &TriangleMesh<V>) -> Vec<[u32; 3]> {
    let mut firsts: HashMap<[u32; 3], u32> = HashMap::default();
    // Adding zero makes -0 equal to 0.
    let key = |vertex: &V| [0, 1, 2].map(|axis| (vertex[axis] + 0.0).to_bits());
    let indices: Vec<u32> = mesh
        .vertices
        .iter()
        .zip(0..)
        .map(|(it, index)| *firsts.entry(key(it)).or_insert(index))
        .collect();
    mesh.triangles.iter().map(|triangle| triangle.map(|index| indices[index as usize])).collect()
}

/// A collapsed triangle does not count. Nor does the back of a mesh that was made two-sided.
fn which_count(triangles: &[[u32; 3]]) -> Vec<bool> {
    let mut seen = bevy::platform::collections::HashSet::<[u32; 3]>::default();
    let is_first = |&(mut corners): &[u32; 3]| {
        corners.sort_unstable();
        seen.insert(corners)
    };
    let firsts: Vec<bool> = triangles.iter().map(is_first).collect();
    let is_two_sided = 2 * seen.len() <= triangles.len();
    let counts = |(&[a, b, c], is_first): (&[u32; 3], bool)| {
        a != b && b != c && c != a && (is_first || !is_two_sided)
    };
    triangles.iter().zip(firsts).map(counts).collect()
}

/// Makes each connected patch face one way: the way that most of it does already, so that a cavity
/// stays a cavity.
fn agreed_facings<'a>(edges: impl Iterator<Item = &'a [EdgeUse]>, counts: &[bool]) -> Vec<i8> {
    // Each neighbour, and -1 if the two disagree. Two that agree go opposite ways along their edge.
    let mut neighbours = vec![smallvec::SmallVec::<[(u32, i8); 3]>::new(); counts.len()];
    for uses in edges {
        if let [a, b] = uses {
            neighbours[a.triangle as usize].push((b.triangle, -a.sense * b.sense));
            neighbours[b.triangle as usize].push((a.triangle, -a.sense * b.sense));
        }
    }
    let mut facings = vec![0_i8; counts.len()];
    for seed in 0..counts.len() {
        if facings[seed] != 0 || !counts[seed] {
            continue;
        }
        facings[seed] = 1;
        let mut patch = vec![seed];
        let mut next = 0;
        while let Some(&triangle) = patch.get(next) {
            next += 1;
            for &(neighbour, agreement) in &neighbours[triangle] {
                if facings[neighbour as usize] == 0 {
                    facings[neighbour as usize] = facings[triangle] * agreement;
                    patch.push(neighbour as usize);
                }
            }
        }
        if patch.iter().map(|&triangle| i64::from(facings[triangle])).sum::<i64>() < 0 {
            patch.iter().for_each(|&triangle| facings[triangle] *= -1);
        }
    }
    facings
}

impl<V: Vector> Composite<V> for SolidMesh<V> {
    fn bounds(&self) -> Aabb<V> {
        self.skin.bounds()
    }

    fn part_count(&self) -> usize {
        self.skin.part_count()
    }

    fn search(&self, probe: &BoxProbe<V>, limit: f32, visit: &mut PartVisitor<V>) -> f32 {
        self.skin.search(probe, limit, visit)
    }

    fn has_inside(&self) -> bool {
        true
    }

    fn encloses(&self, point: V) -> Option<u32> {
        Aabb::point(point).intersection(&self.skin.bounds)?;
        let enough = if self.is_watertight { 1 } else { CLEAR_LEAD };
        let mut lead = 0;
        for direction in VOTERS {
            if let Some(is_inside) = self.vote(point, Vec3::from(direction).resize()) {
                lead += if is_inside { 1 } else { -1 };
            }
            if i32::abs(lead) >= enough {
                break;
            }
        }
        (lead > 0).then_some(0)
    }
}

impl Shape<Vec3> {
    /// A closed [`trimesh`](Self::trimesh) and all that it holds. It may have small holes, flipped
    /// faces, cavities, and shells that overlap.
    pub fn solid_mesh(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        Self::composite(SolidMesh::new(TriangleMesh::new(vertices, triangles)?))
    }
}
