//! Where two triangles, tiles or colliders meet flush, the seam has no normal of its own.
//!
//! Each piece, asked alone, gives a normal that is true for itself. For the surface as a whole, a
//! normal at a point is true only if no piece that touches the point reaches beyond the plane
//! there. Such a piece *covers* the point. A covered normal is replaced by that of an exposed face.

use smallvec::SmallVec;

use super::answers::{Gap, Hit};
use super::parts::{self, Cost};
use super::piece::Piece;
use super::placed::{Makeup, Placed};
use super::scenery::Scenery;
use crate::geometry::shape::Convex;
use crate::geometry::tolerance::{FLUSH, GRAZING, SAME_NORMAL, TIE};
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Aabb, Pose, Shape, Unit, Vector};

/// A point this many of a piece's sizes above a face has its nearest point on that face.
const FAR_ABOVE: f32 = 64.0;
/// A face is tested this share of the way from its rim toward its middle.
const OFF_THE_RIM: f32 = 0.01;
/// A cast is backed off by this many tolerances, to see which way it came at a face.
const BACK_OFF: f32 = 64.0;
/// The most pieces that the ways out of a contact are followed through.
const MAX_LAYERS: usize = 64;

/// A piece that outlives the search that found it.
#[derive(Clone)]
pub(super) struct Patch<V: Vector> {
    shape: Shape<V>,
    pose: Pose<V>,
    /// The number of its shape in the scenery.
    pub source: u32,
    pub part: u32,
}

impl<V: Vector> Patch<V> {
    pub fn new(piece: &Piece<V>, source: u32) -> Self {
        Self { shape: piece.to_shape(), pose: *piece.pose, source, part: piece.part }
    }

    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }

    /// How far it reaches along a unit normal.
    fn level(&self, normal: V) -> f32 {
        self.placed().project(Unit(normal)).max
    }

    fn face_normals(&self) -> SmallVec<[V; 8]> {
        match self.placed().makeup() {
            Makeup::One(piece) => piece.face_normals(),
            Makeup::Many(_) => SmallVec::new(),
        }
    }

    pub fn middle(&self) -> V {
        match self.placed().makeup() {
            Makeup::One(piece) => piece.middle(),
            Makeup::Many(_) => self.pose.translation(),
        }
    }

    /// A point near `toward`, on the face or corner that is farthest along `normal`.
    fn face_point(&self, normal: V, toward: V) -> V {
        let placed = self.placed();
        let level = self.level(normal);
        let height =
            if placed.size() > 0.0 { FAR_ABOVE * placed.bounds().size().length() } else { 0.0 };
        let lifted = |point: V, height: f32| point + normal * (level - normal.dot(point) + height);
        let on_face = |point: V| placed.project_point(lifted(point, height));
        let nearest = on_face(toward);
        let inward = nearest + (on_face(self.middle()) - nearest) * OFF_THE_RIM;
        // From far above, the point is only roughly on the face.
        placed.project_point(lifted(inward, 0.0))
    }
}

/// The pieces of some scenery, seen as one surface.
pub(super) struct Surface<'a, V: Vector> {
    shapes_near: &'a dyn Fn(Aabb<V>, &mut dyn FnMut(Placed<V>, u32)),
    /// How far off the points that are asked about may be.
    error: f32,
}

/// Calls `ask` with the surface of `scenery`, for answers about a shape of this `size` that come
/// from coordinates of this `magnitude`.
#[inline]
pub(super) fn with_surface<V: Vector, R>(
    scenery: &impl Scenery<V>,
    size: f32,
    magnitude: f32,
    ask: impl FnOnce(&Surface<V>) -> R,
) -> R {
    let shapes_near = |bounds: Aabb<V>, visit: &mut dyn FnMut(Placed<V>, u32)| {
        scenery.search(&BoxProbe::near(bounds), 0.0, |shape, source| {
            visit(shape, source);
            0.0
        });
    };
    ask(&Surface { shapes_near: &shapes_near, error: TIE * size + FLUSH * magnitude })
}

impl<V: Vector> Surface<'_, V> {
    fn tolerance(&self, patch: &Patch<V>) -> f32 {
        self.error + FLUSH * patch.placed().size()
    }

    /// The pieces that touch `probe`.
    fn patches_touching(&self, probe: Placed<V>) -> SmallVec<[Patch<V>; 4]> {
        let mut patches = SmallVec::new();
        (self.shapes_near)(probe.bounds().grown(self.error), &mut |shape, source| {
            parts::split(probe, shape, Cost::DistanceToSkin, self.error, &mut |_, piece| {
                let patch = Patch::new(piece, source);
                if probe.distance(patch.placed()) <= self.tolerance(&patch) {
                    patches.push(patch);
                }
                self.error
            });
        });
        patches
    }

    fn patches_at(&self, point: V) -> SmallVec<[Patch<V>; 4]> {
        self.patches_touching(Shape::POINT.at(&Pose::from(point)))
    }

    /// The pieces that touch the box of overlap of two.
    fn patches_at_overlap(&self, a: &Patch<V>, b: &Patch<V>) -> SmallVec<[Patch<V>; 4]> {
        let overlap = a.placed().bounds().grown(self.error).intersection(&b.placed().bounds());
        overlap.map_or_else(SmallVec::new, |overlap| {
            let shape = Shape::unmeasured(Convex::cuboid(overlap.size() * 0.5));
            self.patches_touching(shape.at(&overlap.center().into()))
        })
    }

    /// A piece that covers `point` of `patch`, and is flush with it. Pieces that merely overlap,
    /// as balls in a heap do, make no surface together.
    fn cover(&self, patch: &Patch<V>, point: V, normal: V) -> Option<Patch<V>> {
        let level = patch.level(normal);
        self.patches_at(point).into_iter().find(|other| {
            let tolerance = self.tolerance(patch).max(self.tolerance(other));
            let shares_plane = |&face: &V| {
                let own = patch.level(face);
                let shadow = other.placed().project(Unit(face));
                (own - shadow.max).abs() <= tolerance || (own - shadow.min).abs() <= tolerance
            };
            other.level(normal) > level + tolerance && patch.face_normals().iter().any(shares_plane)
        })
    }

    fn cover_of_face(&self, patch: &Patch<V>, normal: V, toward: V) -> Option<Patch<V>> {
        self.cover(patch, patch.face_point(normal, toward), normal)
            .or_else(|| self.lid(patch, normal, toward))
    }

    /// A piece that hides a thin face from `eye`, as the top of one hollow box hides the side of
    /// the next.
    fn lid(&self, patch: &Patch<V>, normal: V, eye: V) -> Option<Patch<V>> {
        if !self.is_thin(patch, normal) {
            return None;
        }
        let lid = self.cover(patch, patch.placed().project_point(eye), normal)?;
        let tolerance = self.tolerance(&lid);
        let hides = |&face: &V| {
            face.dot(eye) > lid.level(face) + tolerance
                && patch.level(face) <= lid.level(face) + tolerance
        };
        lid.face_normals().iter().any(hides).then_some(lid)
    }

    fn is_thin(&self, patch: &Patch<V>, normal: V) -> bool {
        patch.placed().project(Unit(normal)).length() <= self.tolerance(patch)
    }

    /// If the normal of a cast's hit is a seam's, the hit on the exposed face there, and its
    /// source. `mover` is where it was at the hit.
    #[cold]
    pub fn mend_hit(&self, mover: Placed<V>, direction: V, hit: Hit<V>) -> Option<(Hit<V>, u32)> {
        let patches = self.patches_at(hit.point);
        let height = |patch: &Patch<V>, normal: V| patch.level(normal) - normal.dot(hit.point);
        let is_true =
            |normal: V| patches.iter().all(|patch| height(patch, normal) <= self.tolerance(patch));
        if is_true(hit.normal) {
            return None;
        }
        // In a crease no normal is true, and the exposed face most like the hit's will do.
        let merit = |normal: V| (is_true(normal), normal.dot(hit.normal));
        let before = mover.pose.shifted(direction * (-BACK_OFF * self.error));
        let mut best: Option<(Hit<V>, u32)> = None;
        for patch in &patches {
            let tolerance = self.tolerance(patch);
            let approach = patch.placed().closest_points(mover.shape.at(&before));
            for normal in patch.face_normals().into_iter().chain(approach.map(|it| it.normal)) {
                let is_better = best.is_none_or(|(best, _)| merit(normal) > merit(best.normal));
                let is_struck = || {
                    normal.dot(direction) < GRAZING
                        && height(patch, normal) <= tolerance
                        && mover.project(Unit(normal)).min >= normal.dot(hit.point) - tolerance
                };
                if is_better
                    && is_struck()
                    && self.cover_of_face(patch, normal, hit.point).is_none()
                {
                    best = Some((Hit { normal, part: patch.part, ..hit }, patch.source));
                }
            }
        }
        best
    }

    /// If the gap from `mover` into `patch` is through a seam, the gap through the nearest exposed
    /// face. Each way out is followed through the pieces that cover it, the shortest first.
    pub fn mend_gap(&self, mover: &Patch<V>, patch: &Patch<V>, gap: Gap<V>) -> Option<Gap<V>> {
        let middle = mover.middle();
        let neighbour = if self.is_thin(patch, gap.normal) {
            self.lid(patch, -gap.normal, middle)?
        } else {
            let neighbour = self.cover(patch, gap.on_b(), -gap.normal)?;
            // A floor covers the foot of a wall, and yet the wall's face is exposed.
            self.cover_of_face(patch, -gap.normal, middle)?;
            neighbour
        };

        let depth = |normal: V, top: &Patch<V>| top.level(normal) + mover.level(-normal);
        let beside = neighbour.placed().contact(mover.placed()).map(|contact| contact.normal);
        let normals =
            patch.face_normals().into_iter().chain(neighbour.face_normals()).chain(beside);
        // In the corner under a wall, a tile's own faces are all covered, but it is level with
        // the floor beside it.
        let nearby = self.patches_at_overlap(mover, patch);
        let mut ways = Vec::new();
        for normal in normals {
            if ways.iter().any(|&(_, known, _)| Vector::length(normal - known) <= SAME_NORMAL) {
                continue;
            }
            let is_level = |other: &&Patch<V>| {
                (other.level(normal) - patch.level(normal)).abs() <= self.tolerance(patch)
            };
            let exposed = nearby
                .iter()
                .filter(is_level)
                .find(|it| self.cover_of_face(it, normal, middle).is_none());
            ways.push((depth(normal, patch), normal, exposed.unwrap_or(patch).clone()));
        }
        for _ in 0..MAX_LAYERS {
            let (shortest, normal, top) = ways.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0))?;
            let Some(cover) = self.cover_of_face(top, *normal, middle) else {
                let on_b = gap.on_b() + *normal * (top.level(*normal) - normal.dot(gap.on_b()));
                let on_a = on_b - *normal * *shortest;
                return Some(Gap { distance: -*shortest, normal: -*normal, on_a });
            };
            *shortest = depth(*normal, &cover);
            *top = cover;
        }
        None
    }
}
