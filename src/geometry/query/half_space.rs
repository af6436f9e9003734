//! A half-space has one axis that can separate it from anything: its normal.

use super::answers::{Gap, Hit};
use super::piece::{Form, Piece, PlacedConvex, Plane};
use crate::geometry::shape::HalfSpace;
use crate::geometry::tolerance::{LEAST_GAP, TOUCH};
use crate::geometry::{Pose, Vector};

/// Two shapes of which one is a half-space. Every answer follows from their gap.
#[derive(Clone, Copy)]
pub(super) struct HalfSpacePair<V> {
    pub gap: Gap<V>,
    /// How far the first shape is grown.
    pub margin: f32,
    /// A gap of no more than this is rounding, and counts as touching.
    pub slop: f32,
}

impl<V: Vector> HalfSpacePair<V> {
    /// Everything but the measuring is inlined, and its result is copied a number at a time. Then a
    /// `Pair` never needs an address, and a convex one stays in registers.
    #[inline(always)]
    pub fn new(half_space: &HalfSpace<V>, pose: &Pose<V>, other: Piece<V>) -> Self {
        let Self { gap, margin, slop } = Self::measure(half_space, pose, other.form, other.pose);
        let gap =
            Gap { distance: gap.distance, normal: gap.normal.resize(), on_a: gap.on_a.resize() };
        Self { gap, margin, slop }
    }

    #[inline(never)]
    fn measure(
        half_space: &HalfSpace<V>,
        pose: &Pose<V>,
        form: Form<V>,
        other_pose: &Pose<V>,
    ) -> Self {
        let plane = Plane::new(half_space, pose);
        let other = Piece::whole(form, other_pose);
        let offset = other.pose.translation() - plane.origin;
        let slop = TOUCH * (offset.taxicab_length() + other.size()) + LEAST_GAP;
        let normal = plane.normal;
        let lowest = match other.form {
            Form::Convex(shape) => {
                let convex = PlacedConvex { shape, pose: other.pose };
                convex.core_support(-normal) - normal * convex.outer_radius()
            }
            Form::HalfSpace(half_space) => {
                let facing = Plane::new(half_space, other.pose);
                // No push parts two that cross, and an endless one would wreck whoever applied it.
                if (facing.normal + normal).length() > TOUCH {
                    let gap = Gap { distance: 0.0, normal, on_a: plane.origin };
                    return Self { gap, margin: 0.0, slop };
                }
                facing.normal * facing.height
            }
        };
        let distance = normal.dot(offset + lowest) - plane.height;
        let on_a = other.pose.translation() + lowest - normal * distance;
        Self { gap: Gap { distance, normal, on_a }, margin: 0.0, slop }
    }

    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { gap: self.gap.flipped(), ..self }
    }

    #[inline(always)]
    pub fn is_apart(&self) -> bool {
        self.gap.distance > self.margin + self.slop
    }

    #[inline(always)]
    pub fn sweep(&self, direction: V, limit: f32) -> Option<Hit<V>> {
        let Self { gap, margin, slop } = *self;
        let hit = Hit { distance: 0.0, point: gap.on_b(), normal: -gap.normal, part: 0 };
        if !self.is_apart() {
            return (limit >= 0.0).then_some(hit);
        }
        let distance = (gap.distance - margin) / gap.normal.dot(direction);
        let point = gap.on_a + direction * distance + gap.normal * margin;
        let is_in_range = distance > 0.0 && distance.is_finite() && distance <= limit + slop;
        is_in_range.then(|| Hit { distance: distance.min(limit), point, ..hit })
    }
}
