//! One convex piece of the world, as a moving body meets it.

use crate::geometry::tolerance::GRAZING;
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Aabb, Placed, Pose, Scenery, Shape, Vector, greater};

/// A surface that a moving body touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch<V, K> {
    /// Whose surface it is.
    pub entity: K,
    /// The part that it is on.
    pub part: u32,
    /// A point on it.
    pub point: V,
    /// Its unit normal, toward the body.
    pub normal: V,
}

pub(super) struct Obstacle<V: Vector, K> {
    pub shape: Shape<V>,
    pub pose: Pose<V>,
    pub bounds: Aabb<V>,
    pub key: K,
    pub part: u32,
    /// If it blocks from one side only, the direction of that side.
    pub solid_side: Option<V>,
    /// The last one that was measured.
    pub clearance: Option<Clearance<V>>,
}

/// The gap between a body and an obstacle. The obstacle lies wholly behind this plane, so the plane
/// bounds the gap at other positions too, and spares most searches.
#[derive(Clone, Copy)]
pub(super) struct Clearance<V> {
    /// Where the body was.
    pub position: V,
    /// Negative in an overlap.
    pub gap: f32,
    /// Toward the body.
    pub normal: V,
    /// On the obstacle.
    pub point: V,
}

/// A rounded box round a body, which rules most obstacles out in a few instructions.
pub(super) struct Outline<V> {
    pub core: Aabb<V>,
    pub radius: f32,
}

impl<V: Vector> Outline<V> {
    /// The shortest way from a box to the core.
    #[inline]
    fn span_from(&self, bounds: &Aabb<V>) -> V {
        let above = (self.core.min - bounds.max).zip_with(V::ZERO, greater);
        above - (bounds.min - self.core.max).zip_with(V::ZERO, greater)
    }
}

impl<V: Vector> Clearance<V> {
    /// The gap at another position is at least this.
    #[inline]
    pub fn least_gap_at(&self, position: V) -> f32 {
        self.gap + self.normal.dot(position - self.position)
    }
}

impl<V: Vector, K: Copy> Obstacle<V, K> {
    #[inline]
    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }

    /// The exact clearance of `body`.
    #[inline]
    pub fn measure(&mut self, body: Placed<V>) -> Clearance<V> {
        let position = body.pose.translation();
        if let Some(known) = self.clearance.filter(|known| known.position == position) {
            return known;
        }
        let gap = body.least_gap(self.placed());
        *self.clearance.insert(Clearance {
            position,
            gap: gap.distance,
            normal: -gap.normal,
            point: gap.on_b(),
        })
    }

    /// The clearance, unless it is known to be more than `margin`.
    #[inline]
    pub fn measure_if_within(
        &mut self,
        body: Placed<V>,
        outline: &Outline<V>,
        margin: f32,
    ) -> Option<Clearance<V>> {
        let span = outline.span_from(&self.bounds);
        let is_clear = span.dot(span) > (outline.radius + margin).powi(2)
            || self
                .plane(body)
                .is_some_and(|plane| plane.least_gap_at(body.pose.translation()) > margin);
        if is_clear { None } else { Some(self.measure(body)).filter(|it| it.gap <= margin) }
    }

    /// The last clearance, if it bounds the gap elsewhere. A concave body has no one plane.
    #[inline]
    fn plane(&self, body: Placed<V>) -> Option<&Clearance<V>> {
        self.clearance.as_ref().filter(|_| body.shape.as_convex().is_some())
    }

    /// From what is known already, how far the body surely goes before it is within `skin`.
    #[inline]
    pub fn soonest_stop(
        &self,
        body: Placed<V>,
        outline: &Outline<V>,
        direction: V,
        skin: f32,
    ) -> f32 {
        let by_plane = |normal_speed: f32, gap: f32| match -normal_speed {
            closing if closing > GRAZING => (gap - skin) / closing,
            _ if gap > 0.0 => f32::INFINITY,
            _ => 0.0,
        };
        let span = outline.span_from(&self.bounds);
        let distance = span.length();
        // Most obstacles lie behind it or off to one side.
        if distance > outline.radius && span.dot(direction) >= 0.0 {
            return f32::INFINITY;
        }
        let mut soonest = 0.0;
        for axis in (0..V::DIM).filter(|&axis| span[axis].abs() > outline.radius) {
            let speed = direction[axis] * span[axis].signum();
            soonest = by_plane(speed, span[axis].abs() - outline.radius).max(soonest);
        }
        if distance > outline.radius {
            soonest =
                by_plane(span.dot(direction) / distance, distance - outline.radius).max(soonest);
        }
        self.plane(body).map_or(soonest, |plane| {
            let position = body.pose.translation();
            // Where it was measured, even an overlap is left by going along the plane.
            let is_leaving = plane.position == position && plane.normal.dot(direction) >= -GRAZING;
            let stop = by_plane(plane.normal.dot(direction), plane.least_gap_at(position));
            if is_leaving { f32::INFINITY } else { stop.max(soonest) }
        })
    }

    pub fn touch(&self, point: V, normal: V) -> Touch<V, K> {
        Touch { entity: self.key, part: self.part, point, normal }
    }
}

/// The obstacles that block from every side, each known by its index.
pub(super) struct Solids<'a, V: Vector, K>(pub &'a [Obstacle<V, K>]);

impl<V: Vector, K: Copy> Scenery<V> for Solids<'_, V, K> {
    fn search(&self, probe: &BoxProbe<V>, _: f32, mut visit: impl FnMut(Placed<V>, u32) -> f32) {
        for (obstacle, index) in self.0.iter().zip(0..) {
            let is_far = matches!(probe, BoxProbe::Near(near) if near.bounds.intersection(&obstacle.bounds).is_none());
            if obstacle.solid_side.is_none() && !is_far {
                visit(obstacle.placed(), index);
            }
        }
    }
}
