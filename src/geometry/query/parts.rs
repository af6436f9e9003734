//! Finds the pairs of pieces that a question about two shapes must look at.

use super::piece::{Form, Piece, pad};
use super::placed::{Makeup, Placed};
use crate::geometry::shape::{Composite, Convex};
use crate::geometry::tree::{BoxProbe, Near, STOP};
use crate::geometry::{Aabb, Pose, Vector};

/// What a search orders pairs by, and what its limit bounds.
#[derive(Clone, Copy)]
pub(super) enum Cost<V> {
    Distance,
    /// The same, but the inside of a solid mesh is left out.
    DistanceToSkin,
    /// How long the first shape, grown by `margin`, moves before it touches the second.
    Travel {
        velocity: V,
        margin: f32,
    },
}

impl<V: Vector> Cost<V> {
    /// The same cost, with the two shapes in the other order.
    fn flipped(self) -> Self {
        match self {
            Self::Travel { velocity, margin } => Self::Travel { velocity: -velocity, margin },
            Self::Distance | Self::DistanceToSkin => self,
        }
    }
}

type PairVisitor<'a, V> = dyn FnMut(&Piece<V>, &Piece<V>) -> f32 + 'a;

/// The two shapes as pieces, if neither is a composite and both poses are valid.
#[inline(always)]
pub(super) fn only_pair<'a, V: Vector>(
    a: Placed<'a, V>,
    b: Placed<'a, V>,
) -> Option<[Piece<'a, V>; 2]> {
    match (a.makeup(), b.makeup()) {
        (Makeup::One(a), Makeup::One(b)) if a.pose.is_valid() & b.pose.is_valid() => Some([a, b]),
        _ => None,
    }
}

/// Visits the pairs that may cost `limit` or less. Each visit returns the new limit, and the last
/// is returned. A shape at an invalid pose has no pieces.
#[inline(always)]
pub(super) fn search<V: Vector>(
    a: Placed<V>,
    b: Placed<V>,
    cost: Cost<V>,
    limit: f32,
    mut visit: impl FnMut(&Piece<V>, &Piece<V>) -> f32,
) -> f32 {
    match only_pair(a, b) {
        Some([a, b]) => visit(&a, &b),
        None => split(a, b, cost, limit, &mut visit),
    }
}

/// The same search, out of line.
pub(super) fn split<V: Vector>(
    a: Placed<V>,
    b: Placed<V>,
    cost: Cost<V>,
    limit: f32,
    visit: &mut PairVisitor<V>,
) -> f32 {
    if !(a.pose.is_valid() && b.pose.is_valid()) || limit == STOP {
        return limit;
    }
    match (a.makeup(), b.makeup()) {
        (Makeup::One(a), Makeup::One(b)) => visit(&a, &b),
        (Makeup::One(piece), Makeup::Many(parts)) => {
            Whole { parts, placed: b }.meet_piece(&piece, cost, limit, visit)
        }
        (Makeup::Many(parts), Makeup::One(piece)) => {
            Whole { parts, placed: a }
                .meet_piece(&piece, cost.flipped(), limit, &mut |b, a| visit(a, b))
        }
        (Makeup::Many(parts_a), Makeup::Many(parts_b)) => {
            let a = Whole { parts: parts_a, placed: a };
            let b = Whole { parts: parts_b, placed: b };
            // The larger one splits first, since the smaller one's box rules more of it out.
            if b.placed.reach() > a.placed.reach() {
                b.meet_whole(a, cost, limit, visit)
            } else {
                a.meet_whole(b, cost.flipped(), limit, &mut |b, a| visit(a, b))
            }
        }
    }
}

/// A composite at a pose. Its visitors get the other shape's piece first, and its own second.
#[derive(Clone, Copy)]
struct Whole<'a, V: Vector> {
    parts: &'a dyn Composite<V>,
    placed: Placed<'a, V>,
}

impl<V: Vector> Whole<'_, V> {
    fn meet_piece(
        self,
        piece: &Piece<V>,
        cost: Cost<V>,
        limit: f32,
        visit: &mut PairVisitor<V>,
    ) -> f32 {
        let limit = self.meet_inside(piece, cost, limit, visit);
        let probe = self.probe(piece.pose, cost, |pose| {
            let local = Piece { pose, ..*piece };
            pad(local.bounds(), local.size(), pose)
        });
        self.search(&probe, limit, |own| visit(piece, &own))
    }

    fn meet_whole(
        self,
        other: Self,
        cost: Cost<V>,
        mut limit: f32,
        visit: &mut PairVisitor<V>,
    ) -> f32 {
        if self.parts.has_inside() {
            other.search(&other.probe_for(self, Cost::Distance), limit.min(0.0), |piece| {
                limit = self.meet_inside(&piece, cost, limit, visit);
                limit.min(0.0)
            });
        }
        self.search(&self.probe_for(other, cost), limit, |own| {
            limit =
                other.meet_piece(&own, cost.flipped(), limit, &mut |own, piece| visit(piece, own));
            limit
        })
    }

    /// A piece that is wholly within a solid touches none of its parts. So where the solid holds
    /// the piece's middle, that point stands in for its inside.
    #[inline]
    fn meet_inside(
        self,
        piece: &Piece<V>,
        cost: Cost<V>,
        limit: f32,
        visit: &mut PairVisitor<V>,
    ) -> f32 {
        if !self.parts.has_inside() || matches!(cost, Cost::DistanceToSkin) || limit < 0.0 {
            return limit;
        }
        let middle = piece.middle();
        let local = self.placed.pose.local_point(middle);
        let Some(part) = self.parts.encloses(local) else { return limit };
        let form = Form::Convex(&Convex::POINT);
        visit(piece, &Piece { form, pose: &middle.into(), part, local_pose: Some(&local.into()) })
    }

    #[inline(always)]
    fn search(
        self,
        probe: &BoxProbe<V>,
        limit: f32,
        mut visit: impl FnMut(Piece<V>) -> f32,
    ) -> f32 {
        if limit == STOP {
            return limit;
        }
        self.parts
            .search(probe, limit, &mut |part| Piece::of_part(part, self.placed.pose, &mut visit))
    }

    fn probe_for(self, other: Self, cost: Cost<V>) -> BoxProbe<V> {
        self.probe(other.placed.pose, cost, |pose| other.placed.shape.at(pose).padded_bounds())
    }

    /// The probe, in this composite's own space, for a shape at `pose`.
    #[inline(always)]
    fn probe(
        self,
        pose: &Pose<V>,
        cost: Cost<V>,
        bounds_at: impl Fn(&Pose<V>) -> Aabb<V>,
    ) -> BoxProbe<V> {
        let to_local = self.placed.pose.inverse_axes();
        let bounds = bounds_at(&to_local.then(&pose.shifted(-self.placed.pose.translation())));
        match cost {
            Cost::Distance | Cost::DistanceToSkin => {
                BoxProbe::Near(Near { bounds, factor: to_local.max_stretch().recip() })
            }
            Cost::Travel { velocity, margin } => BoxProbe::Sweep {
                start: bounds.grown(margin * to_local.max_stretch()),
                velocity: to_local.transform_vector(velocity),
            },
        }
    }
}
