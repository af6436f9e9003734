//! What is left of a shape when its rounding is taken away.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;

use super::{Compound, Shape};
use crate::geometry::support::{Cloud, Frustum, IndexedCloud, SampledCurve, farthest};
use crate::geometry::{ConvexOutline, Shadow, Support, Unit, Vector};

#[derive(Clone, Debug)]
#[repr(u8)] // A plain tag is the quickest to branch on.
pub(crate) enum Core<V: Vector> {
    Point,
    Segment([V; 2]),
    Triangle([V; 3]),
    /// By its half extents.
    Box(V),
    Hull(Cloud<V>),
    LargeHull(Arc<IndexedCloud<V>>),
    LargePolygon(Arc<ConvexOutline>),
    /// By its radii.
    Ellipsoid(V),
    Frustum(Frustum),
    /// The hull of an arc that is symmetric about +y and ends at `end`, and perhaps of its centre.
    Arc {
        end: Vec2,
        with_center: bool,
    },
    /// A convex 2D shape, drawn out to `half_depth` either way along z.
    Prism {
        base: Arc<Shape<Vec2>>,
        half_depth: f32,
    },
    Curve(Arc<SampledCurve>),
    Custom(Custom<V>),
    /// By its outward normal. It has no support point, so queries treat it apart.
    HalfSpace(V),
    /// Not convex, so queries go to its pieces.
    Compound(Arc<Compound<V>>),
}

#[derive(Clone)]
pub(crate) struct Custom<V>(pub Arc<dyn Support<V> + Send + Sync>);

impl<V> fmt::Debug for Custom<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl<V: Vector> Core<V> {
    /// The farthest point along `direction`, which may have any length.
    #[inline(always)]
    pub fn support(&self, direction: V) -> V {
        match self {
            Self::Point => V::ZERO,
            Self::Segment(ends) => ends[usize::from((ends[1] - ends[0]).dot(direction) > 0.0)],
            Self::Triangle(corners) => farthest(corners, direction),
            Self::Box(half_extents) => half_extents.zip_with(direction, f32::copysign),
            Self::Hull(cloud) => cloud.support(direction),
            Self::Frustum(frustum) => frustum.support(direction),
            // Copied, so that the common cases need not return through memory too.
            _ => self.uncommon_support(direction).resize(),
        }
    }

    /// Kept out of line, so that the common cases are small enough to inline.
    #[inline(never)]
    fn uncommon_support(&self, direction: V) -> V {
        match self {
            Self::LargeHull(cloud) => cloud.support(direction),
            Self::LargePolygon(outline) => outline.farthest(direction.resize()).resize(),
            Self::Curve(curve) => curve.support(direction.resize()).resize(),
            Self::Ellipsoid(radii) => {
                let stretch = |vector: V| vector.zip_with(*radii, |a, b| a * b);
                stretch(stretch(direction).normalize_or_zero())
            }
            Self::Arc { end, with_center } => {
                let direction: Vec2 = direction.resize();
                let on_circle = direction.normalize_or(Vec2::Y) * end.length();
                let on_arc = if on_circle.y >= end.y {
                    on_circle
                } else {
                    end.with_x(end.x.copysign(direction.x))
                };
                if *with_center && on_arc.dot(direction) < 0.0 { V::ZERO } else { on_arc.resize() }
            }
            Self::Prism { base, half_depth } => {
                let mut point: V = base.support(direction.resize()).resize();
                point[V::DIM - 1] = half_depth.copysign(direction[V::DIM - 1]);
                point
            }
            Self::Custom(custom) => {
                custom.0.support(Unit::new(direction).unwrap_or(Unit(V::axis(0))))
            }
            _ => V::ZERO,
        }
    }

    /// The shadow on `axis`, scaled by the axis's length.
    pub fn project(&self, axis: V) -> Shadow {
        Shadow { min: axis.dot(self.support(-axis)), max: axis.dot(self.support(axis)) }
    }

    /// The same on several axes, with short cuts for the common cores.
    #[inline(always)]
    pub fn project_on_each(&self, axes: &V::Array<V>) -> V::Array<Shadow> {
        match self {
            Self::Segment(ends) => V::array(|i| ends.iter().map(|end| end.dot(axes[i])).collect()),
            Self::Box(half_extents) => V::array(|i| {
                Shadow::point(0.0)
                    .grown(half_extents.zip_with(axes[i], |a, b| a * b).taxicab_length())
            }),
            Self::Triangle(corners) => {
                V::array(|i| corners.iter().map(|corner| corner.dot(axes[i])).collect())
            }
            Self::Hull(cloud) => V::array(|i| cloud.project(axes[i])),
            _ => V::array(|i| self.project(axes[i])),
        }
    }

    /// The corners of a polytope.
    pub fn vertices(&self) -> Option<Vec<V>> {
        Some(match self {
            Self::Point => vec![V::ZERO],
            Self::Segment(ends) => ends.to_vec(),
            Self::Triangle(corners) => corners.to_vec(),
            Self::Box(half) => (0..V::DIM).fold(vec![*half], |corners, axis| {
                let mirrored =
                    |corner: V| V::from_fn(|i| if i == axis { -corner[i] } else { corner[i] });
                corners.iter().copied().chain(corners.iter().rev().copied().map(mirrored)).collect()
            }),
            Self::Hull(cloud) => cloud.points(),
            Self::LargeHull(cloud) => cloud.points.clone(),
            Self::LargePolygon(outline) => outline.vertices().iter().map(|v| v.resize()).collect(),
            _ => return None,
        })
    }
}
