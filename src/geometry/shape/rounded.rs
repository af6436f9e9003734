//! Growing any shape by a radius.

use super::compound::Compound;
use super::kind::{Composite, HalfSpace, Kind, Part, PartVisitor, Shape};
use crate::geometry::error::check_length;
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Aabb, ShapeError, Vector};

/// A composite whose parts are grown as they are made. They must not be scaled.
#[derive(Clone, Debug)]
pub(super) struct Rounded<V: Vector> {
    pub inner: std::sync::Arc<dyn Composite<V>>,
    pub radius: f32,
}

impl<V: Vector> Composite<V> for Rounded<V> {
    fn bounds(&self) -> Aabb<V> {
        self.inner.bounds().grown(self.radius)
    }

    fn part_count(&self) -> usize {
        self.inner.part_count()
    }

    fn search(&self, probe: &BoxProbe<V>, limit: f32, visit: &mut PartVisitor<V>) -> f32 {
        self.inner.search(&probe.grown(self.radius), limit, &mut |part| {
            visit(Part { shape: &part.shape.grown(self.radius), ..part })
        })
    }

    fn has_inside(&self) -> bool {
        self.inner.has_inside()
    }

    fn encloses(&self, point: V) -> Option<u32> {
        self.inner.encloses(point)
    }
}

impl<V: Vector> Shape<V> {
    /// The shape grown by `radius` all round, which rounds its corners and edges. A pose that
    /// stretches a shape, or a part of a compound, stretches its rounding with it.
    pub fn rounded(self, radius: f32) -> Result<Self, ShapeError> {
        let radius = check_length("radius", radius)?;
        let total = check_length("radius", self.radius() + radius)?;
        let kind = match self.kind {
            Kind::Convex(convex) => Kind::Convex(convex.grown(radius)),
            Kind::HalfSpace(plane) => Kind::HalfSpace(HalfSpace { radius: total, ..plane }),
            Kind::Composite(_) if radius == 0.0 => return Ok(self),
            Kind::Composite(inner) => {
                return match inner.downcast::<Compound<V>>() {
                    Some(compound) => compound.rounded(radius),
                    None => Self::composite(Rounded { inner, radius }),
                };
            }
        };
        Ok(Self { kind, reach: self.reach + radius, inner_reach: self.inner_reach + radius })
    }
}
