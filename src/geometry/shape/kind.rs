//! The three kinds of shape: convex, a half-space, or a composite of convex parts.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::convex::Convex;
use crate::geometry::aabb::BOUNDLESS;
use crate::geometry::error::check_length;
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Aabb, Pose, ShapeError, Vector};

/// Any shape that can collide. Clones share their large data.
///
/// Bevy's primitives become shapes through [`ToShape`](super::ToShape).
#[derive(Clone, Debug)]
pub struct Shape<V: Vector> {
    pub(crate) kind: Kind<V>,
    /// No point of the shape is farther from its origin.
    pub(crate) reach: f32,
    /// The shape holds a ball of this radius round its origin. If negative, it is at most that far.
    pub(crate) inner_reach: f32,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind<V: Vector> {
    Convex(Convex<V>),
    HalfSpace(HalfSpace<V>),
    Composite(Arc<dyn Composite<V>>),
}

/// The points whose projection on `normal` is `radius` or less.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace<V> {
    pub normal: V,
    pub radius: f32,
}

/// A shape that is made of convex parts, and makes each when it is asked for.
pub(crate) trait Composite<V: Vector>: Any + Debug + Send + Sync {
    /// A box round every part.
    fn bounds(&self) -> Aabb<V>;

    fn part_count(&self) -> usize;

    /// Visits the parts that may cost `limit` or less, and perhaps some others. Each visit returns
    /// the limit for the rest of the search, and the last limit is returned.
    fn search(&self, probe: &BoxProbe<V>, limit: f32, visit: &mut PartVisitor<V>) -> f32;

    /// Whether its parts are the skin of a solid.
    fn has_inside(&self) -> bool {
        false
    }

    /// If `point` is within that skin, the id of a part of it.
    fn encloses(&self, _point: V) -> Option<u32> {
        None
    }
}

pub(crate) type PartVisitor<'a, V> = dyn FnMut(Part<V>) -> f32 + 'a;

#[derive(Clone, Copy)]
pub(crate) struct Part<'a, V: Vector> {
    pub id: u32,
    pub shape: &'a Convex<V>,
    /// Its pose within the composite, unless that is the origin.
    pub pose: Option<&'a Pose<V>>,
}

impl<V: Vector> dyn Composite<V> {
    pub fn for_each_part(&self, mut visit: impl FnMut(Part<V>)) {
        let bounds = Aabb::around(V::ZERO, V::splat(BOUNDLESS));
        self.search(&BoxProbe::near(bounds), 0.0, &mut |part| {
            visit(part);
            0.0
        });
    }

    pub fn downcast<T: Any>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

impl<V: Vector> Shape<V> {
    pub(crate) const POINT: Self =
        Self { kind: Kind::Convex(Convex::POINT), reach: 0.0, inner_reach: 0.0 };

    /// Wraps a convex shape, with no claim about what it holds.
    #[inline]
    pub(crate) fn unmeasured(convex: Convex<V>) -> Self {
        Self { reach: convex.reach, inner_reach: -convex.reach, kind: Kind::Convex(convex) }
    }

    pub(crate) fn composite(composite: impl Composite<V>) -> Result<Self, ShapeError> {
        let reach = check_length("size", composite.bounds().reach())?;
        Ok(Self { kind: Kind::Composite(Arc::new(composite)), reach, inner_reach: f32::MIN })
    }

    #[inline(always)]
    pub(crate) fn as_convex(&self) -> Option<&Convex<V>> {
        if let Kind::Convex(convex) = &self.kind { Some(convex) } else { None }
    }

    #[inline(always)]
    pub(crate) fn as_composite(&self) -> Option<&dyn Composite<V>> {
        if let Kind::Composite(composite) = &self.kind { Some(&**composite) } else { None }
    }
}
