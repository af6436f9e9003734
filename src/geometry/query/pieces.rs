//! Finds the pairs of convex pieces that a query must look at.

use super::{Pair, Placed};
use crate::geometry::Vector;
use crate::geometry::shape::{Compound, Core};
use crate::geometry::tree::{Near, STOP, Sweep};

/// What a search orders pairs by, and what its limit bounds.
#[derive(Clone, Copy)]
pub(super) enum Cost<V> {
    Distance,
    /// How far the first shape, grown by `margin`, moves before it touches the second.
    Travel {
        direction: V,
        margin: f32,
    },
}

/// Visits the pairs that may cost `limit` or less. Each visit returns the new limit, and the last
/// is returned. A shape at an invalid pose has no pieces.
#[inline(always)]
pub(super) fn search<V: Vector>(
    a: Placed<V>,
    b: Placed<V>,
    cost: Cost<V>,
    limit: f32,
    mut visit: impl FnMut(Pair<V>) -> f32,
) -> f32 {
    // The pair is made inside, so that only references cross the call.
    let mut visit = |a: Placed<V>, b: Placed<V>| visit(Pair::new(a, b));
    if a.is_plain() & b.is_plain() { visit(a, b) } else { split(a, b, cost, limit, &mut visit) }
}

fn split<V: Vector>(
    a: Placed<V>,
    b: Placed<V>,
    cost: Cost<V>,
    limit: f32,
    visit: &mut dyn FnMut(Placed<V>, Placed<V>) -> f32,
) -> f32 {
    match (&a.shape.core, &b.shape.core) {
        _ if !(a.pose.is_valid() && b.pose.is_valid()) || limit == STOP => limit,
        // The larger one splits first, since the smaller one's box rules more of it out.
        (first, Core::Compound(compound))
            if !matches!(first, Core::Compound(_)) || b.reach() > a.reach() =>
        {
            near(compound, b, a, cost, limit, |piece, limit| split(a, piece, cost, limit, visit))
        }
        (Core::Compound(compound), _) => {
            let reversed = match cost {
                Cost::Travel { direction, margin } => {
                    Cost::Travel { direction: -direction, margin }
                }
                Cost::Distance => cost,
            };
            near(compound, a, b, reversed, limit, |piece, limit| {
                split(piece, b, cost, limit, visit)
            })
        }
        _ => visit(a, b),
    }
}

/// Searches the tree of `whole`, in its own space, for the pieces that `visitor` may meet.
fn near<V: Vector>(
    compound: &Compound<V>,
    whole: Placed<V>,
    visitor: Placed<V>,
    cost: Cost<V>,
    mut limit: f32,
    mut visit: impl FnMut(Placed<V>, f32) -> f32,
) -> f32 {
    let to_local = whole.pose.inverse_axes();
    let bounds = visitor
        .shape
        .at(&to_local.then(&visitor.pose.shifted(-whole.pose.translation())))
        .padded_bounds();
    let start = limit;
    let visit = &mut |index| {
        limit = compound.with_piece(index, whole.pose, |piece| visit(piece, limit));
        limit
    };
    match cost {
        Cost::Distance => {
            compound.tree.search(&Near(bounds, to_local.max_stretch().recip()), start, visit)
        }
        Cost::Travel { direction, margin } => {
            let sweep = Sweep::new(
                bounds.grown(margin * to_local.max_stretch()),
                to_local.transform_vector(direction),
            );
            compound.tree.search(&sweep, start, visit)
        }
    }
}
