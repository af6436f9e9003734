//! Convex things, and how each is projected on an axis.

mod cloud;
mod curve;
mod frustum;
mod outline;

pub(super) use cloud::{Cloud, IndexedCloud};
pub use curve::ParametricCurve;
pub(super) use curve::SampledCurve;
pub(super) use frustum::Frustum;
pub use outline::ConvexOutline;
pub(super) use outline::{hull_indices, turn};

use super::{Aabb, Shadow, Unit, Vector};

/// Something convex, known by its farthest point in each direction.
///
/// Implement it, or write a closure, and [`Shape::custom`](super::Shape::custom) makes every query
/// work for it. A slice of points is a vertex set, and a slice of one is a point.
pub trait Support<V: Vector> {
    /// A point of the shape that is farthest along `direction`. Any will do in a tie.
    fn support(&self, direction: Unit<V>) -> V;

    /// The shape's shadow on `axis`.
    fn project(&self, axis: Unit<V>) -> Shadow {
        Shadow { min: axis.dot(self.support(-axis)), max: axis.dot(self.support(axis)) }
    }
}

impl<V: Vector, F: Fn(Unit<V>) -> V> Support<V> for F {
    fn support(&self, direction: Unit<V>) -> V {
        self(direction)
    }
}

impl<V: Vector> Support<V> for [V] {
    fn support(&self, direction: Unit<V>) -> V {
        farthest(self, *direction)
    }

    #[inline]
    fn project(&self, axis: Unit<V>) -> Shadow {
        self.iter().map(|&point| axis.dot(point)).collect()
    }
}

impl<V: Vector> Support<V> for Aabb<V> {
    fn support(&self, direction: Unit<V>) -> V {
        V::from_fn(|i| if direction[i] < 0.0 { self.min[i] } else { self.max[i] })
    }
}

/// A circle, a sphere, or the same in more dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hypersphere<V> {
    /// The middle.
    pub center: V,
    /// The distance from the middle to the surface.
    pub radius: f32,
}

impl<V: Vector> Support<V> for Hypersphere<V> {
    fn support(&self, direction: Unit<V>) -> V {
        self.center + *direction * self.radius
    }

    fn project(&self, axis: Unit<V>) -> Shadow {
        Shadow::point(axis.dot(self.center)).grown(self.radius)
    }
}

/// One halving of a dichotomy, in the outline's parameter, whose period is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchStep {
    /// Where the farthest point was known to be before this step.
    pub bracket: Shadow,
    /// Where the step looked.
    pub probe: f32,
    /// How many dot products the step took.
    pub evaluations: u32,
}

/// The linear scan. No points give the origin.
#[inline(always)]
pub(super) fn farthest<V: Vector>(points: &[V], direction: V) -> V {
    let mut best = (f32::NEG_INFINITY, 0);
    for (index, point) in points.iter().enumerate() {
        let height = point.dot(direction);
        best = std::hint::select_unpredictable(height > best.0, (height, index), best);
    }
    points.get(best.1).copied().unwrap_or(V::ZERO)
}
