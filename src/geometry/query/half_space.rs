//! A half-space has one axis that can separate it from anything: its normal.

use super::{Gap, Hit, Pair, Placed};
use crate::geometry::Vector;
use crate::geometry::tolerance::TOUCH;

pub(super) fn gap<V: Vector>(pair: Pair<V>) -> Gap<V> {
    match pair.a.half_space_normal() {
        Some(normal) => gap_from_plane(pair.a, normal, pair.b),
        None => {
            gap_from_plane(pair.b, pair.b.half_space_normal().unwrap_or(V::ZERO), pair.a).flipped()
        }
    }
}

pub(super) fn gap_if_apart<V: Vector>(pair: Pair<V>) -> Option<Gap<V>> {
    let slop = if pair.slop.is_finite() { pair.slop } else { TOUCH * pair.offset.taxicab_length() };
    Some(gap(pair)).filter(|gap| gap.distance > pair.margin() + slop)
}

pub(super) fn sweep<V: Vector>(pair: Pair<V>, direction: V) -> Option<Hit<V>> {
    let Some(gap) = gap_if_apart(pair) else {
        return Some(Hit { distance: 0.0, point: V::ZERO, normal: V::ZERO });
    };
    let distance = (gap.distance - pair.margin()) / gap.normal.dot(direction);
    let point = gap.on_a + direction * distance + gap.normal * pair.margin();
    (distance > 0.0 && distance.is_finite()).then_some(Hit { distance, point, normal: -gap.normal })
}

fn gap_from_plane<V: Vector>(plane: Placed<V>, normal: V, other: Placed<V>) -> Gap<V> {
    let lowest = match other.half_space_normal() {
        // No push parts two that cross, and an endless one would wreck whoever applied it.
        Some(facing) if (facing + normal).length() > TOUCH => {
            return Gap { distance: 0.0, normal, on_a: plane.pose.translation() };
        }
        Some(facing) => facing * other.radius_along(facing),
        None => other.core_support(-normal) - normal * other.outer_radius(),
    };
    let offset = other.pose.translation() - plane.pose.translation();
    let distance = normal.dot(offset + lowest) - plane.radius_along(normal);
    Gap { distance, normal, on_a: other.pose.translation() + lowest - normal * distance }
}
