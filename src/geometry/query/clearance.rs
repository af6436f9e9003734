//! What a moving body asks about the pieces round it, many times in each move.

use super::answers::Gap;
use super::closed_form;
use super::convex_pair::ConvexPair;
use super::pair::Pair;
use super::parts::{self, Cost};
use super::piece::{Form, Piece, PlacedConvex, Plane};
use super::placed::{Makeup, Placed};
use crate::geometry::shape::{Convex, Core};
use crate::geometry::tolerance::SAME_NORMAL;
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Aabb, Vector};

impl<V: Vector> Placed<'_, V> {
    /// Visits the pieces that `start` may touch as it moves by `motion`.
    #[inline]
    pub(crate) fn for_each_piece_on_way(
        self,
        start: Aabb<V>,
        motion: V,
        mut visit: impl FnMut(&Piece<V>),
    ) {
        let composite = match self.makeup() {
            Makeup::One(piece) => return visit(&piece),
            Makeup::Many(composite) => composite,
        };
        let (probe, limit) = if motion == V::ZERO {
            (BoxProbe::near(start), 0.0)
        } else {
            (BoxProbe::Sweep { start, velocity: motion }, 1.0)
        };
        composite.search(&probe.within(self.pose), limit, &mut |part| {
            Piece::of_part(part, self.pose, |piece| visit(&piece));
            limit
        });
    }

    /// Whether it is a solid mesh, or has one among its parts.
    pub(crate) fn has_inside(self) -> bool {
        self.shape.as_composite().is_some_and(|composite| composite.has_inside())
    }

    /// Calls `visit` with the gap to each part of `other` that is within `margin`, and that part.
    pub(crate) fn for_each_gap(
        self,
        other: Placed<V>,
        margin: f32,
        mut visit: impl FnMut(Gap<V>, u32),
    ) {
        parts::split(self, other, Cost::Distance, margin, &mut |a, b| {
            if let Some(gap) = Pair::new(*a, *b).with_margin(margin).gap_if_touching() {
                visit(gap, b.part);
            }
            margin
        });
    }

    /// The signed gap to one piece. For a concave body it is that of its nearest piece, and holds
    /// only where it is measured.
    pub(crate) fn least_gap(self, piece: Placed<V>) -> Gap<V> {
        let mut least = Gap { distance: f32::INFINITY, normal: V::axis(0), on_a: V::ZERO };
        parts::search(self, piece, Cost::Distance, f32::MAX, |a, b| {
            let pair = Pair::new(*a, *b);
            let by_end = if let Pair::Convex(pair) = &pair { gap_from_end(pair) } else { None };
            let gap = by_end.unwrap_or_else(|| pair.gap());
            if gap.distance < least.distance {
                least = gap;
            }
            least.distance.max(0.0)
        });
        least
    }

    /// Whether a unit vector is the normal of one of the flat faces of this one piece.
    pub(crate) fn has_face(self, normal: V) -> bool {
        let Makeup::One(piece) = self.makeup() else { return false };
        let local = self.pose.local_axis(normal).normalize_or_zero();
        let is_along = |face: V| (face - normal).length() <= SAME_NORMAL;
        match piece.form {
            Form::HalfSpace(half_space) => is_along(Plane::new(half_space, self.pose).normal),
            Form::Convex(Convex { core: Core::Box(_), .. }) => {
                (0..V::DIM).filter(|&i| local[i].abs() > SAME_NORMAL).count() == 1
            }
            Form::Convex(Convex { core: Core::Triangle([a, b, c]), .. }) if V::DIM == 3 => {
                [*b - *a, *c - *a]
                    .iter()
                    .all(|edge| edge.dot(local).powi(2) <= SAME_NORMAL.powi(2) * edge.dot(*edge))
            }
            Form::Convex(_) => {
                piece.face_normals().into_iter().any(is_along) && is_flat(piece, normal)
            }
        }
    }
}

/// A hull's faces are only guessed at, so its farthest point must move when the normal is tilted.
fn is_flat<V: Vector>(piece: Piece<V>, normal: V) -> bool {
    const TILT: f32 = 10.0 * SAME_NORMAL;
    let Form::Convex(shape) = piece.form else { return true };
    let convex = PlacedConvex { shape, pose: piece.pose };
    let sides = piece.pose.axes().as_ref().iter().map(|axis| axis.normalize_or_zero());
    V::DIM == 2
        || sides.filter(|side| side.dot(normal).abs() < 0.5).all(|side| {
            convex.core_support(normal + side * TILT) != convex.core_support(normal - side * TILT)
        })
}

/// A capsule is nearly always nearest to the ground at one end, and a ball has closed forms.
#[inline]
fn gap_from_end<V: Vector>(pair: &ConvexPair<V>) -> Option<Gap<V>> {
    let Core::Segment(ends) = &pair.a.shape.core else { return None };
    let [first, second] = ends.map(|end| pair.a.pose.transform_vector(end));
    let ball = PlacedConvex { shape: &Convex::POINT, pose: pair.a.pose };
    [[first, second], [second, first]].into_iter().find_map(|[end, other]| {
        let between =
            closed_form::between(&ConvexPair { a: ball, offset: pair.offset - end, ..*pair })?;
        let is_nearest =
            between.span.dot(other - end) <= 0.0 && between.span.length() > pair.radius / 2.0;
        is_nearest.then(|| pair.in_world(Gap { on_a: end, ..between.gap() }))
    })
}
