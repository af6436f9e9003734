//! Convex shapes: a core that has a support point in every direction, grown by a radius.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use smallvec::{SmallVec, smallvec};

use crate::geometry::support::{Cloud, Frustum, IndexedCloud, SampledCurve, farthest};
use crate::geometry::vector::greater;
use crate::geometry::{ConvexOutline, Shadow, Support, Unit, Vector};

#[derive(Clone, Debug)]
pub(crate) struct Convex<V: Vector> {
    pub core: Core<V>,
    pub radius: f32,
    /// No point of the shape is farther from its origin.
    pub reach: f32,
}

/// What is left of a convex shape when its rounding is taken away.
#[derive(Clone, Debug)]
#[repr(u8)] // A plain tag is the quickest to branch on.
pub(crate) enum Core<V: Vector> {
    Point,
    Segment([V; 2]),
    Triangle([V; 3]),
    /// By its half extents.
    Box(V),
    Hull(Cloud<V>),
    Frustum(Frustum),
    Uncommon(UncommonCore<V>),
}

/// Cores that have no closed forms, and whose support points are found out of line.
#[derive(Clone, Debug)]
pub(crate) enum UncommonCore<V: Vector> {
    LargeHull(Arc<IndexedCloud<V>>),
    LargePolygon(Arc<ConvexOutline>),
    /// By its radii.
    Ellipsoid(V),
    /// The hull of an arc that is symmetric about +y and ends at `end`, and perhaps of its centre.
    Arc {
        end: Vec2,
        with_center: bool,
    },
    /// A 2D shape, drawn out to `half_depth` either way along z.
    Prism {
        base: Arc<Convex<Vec2>>,
        half_depth: f32,
    },
    Curve(Arc<SampledCurve>),
    Custom(Custom<V>),
}

#[derive(Clone)]
pub(crate) struct Custom<V>(pub Arc<dyn Support<V> + Send + Sync>);

impl<V> fmt::Debug for Custom<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl<V: Vector> Convex<V> {
    pub const POINT: Self = Self { core: Core::Point, radius: 0.0, reach: 0.0 };

    #[inline(always)]
    pub fn sharp(core: Core<V>, reach: f32) -> Self {
        Self { core, radius: 0.0, reach }
    }

    #[inline(always)]
    pub fn cuboid(half_extents: V) -> Self {
        Self::sharp(Core::Box(half_extents), half_extents.length())
    }

    #[inline(always)]
    pub fn segment(ends: [V; 2]) -> Self {
        Self::sharp(Core::Segment(ends), reach_of_points(&ends))
    }

    #[inline(always)]
    pub fn triangle(corners: [V; 3]) -> Self {
        Self::sharp(Core::Triangle(corners), reach_of_points(&corners))
    }

    /// The best core for some checked points. In 2D, more than three must be in hull order.
    pub fn polytope(points: &[V]) -> Self {
        let core = match *points {
            [a] => Core::Segment([a, a]),
            [a, b] => Core::Segment([a, b]),
            [a, b, c] => Core::Triangle([a, b, c]),
            _ if V::DIM == 2 && points.len() > ConvexOutline::SCAN_LIMIT => {
                let ring = points.iter().map(|point| point.resize()).collect();
                Core::Uncommon(UncommonCore::LargePolygon(Arc::new(ConvexOutline::from_hull(ring))))
            }
            _ if points.len() > IndexedCloud::<V>::WORTHWHILE => {
                let cloud = IndexedCloud::new(points.to_vec());
                Core::Uncommon(UncommonCore::LargeHull(Arc::new(cloud)))
            }
            _ => Core::Hull(Cloud::new(points)),
        };
        Self::sharp(core, reach_of_points(points))
    }

    #[inline]
    pub fn grown(&self, radius: f32) -> Self {
        Self { core: self.core.clone(), radius: self.radius + radius, reach: self.reach + radius }
    }

    /// The farthest point along `direction`, rounding included.
    #[inline]
    pub fn support(&self, direction: V) -> V {
        self.core.support(direction) + direction.normalize_or_zero() * self.radius
    }
}

#[inline(always)]
fn reach_of_points<V: Vector>(points: &[V]) -> f32 {
    points.iter().map(|point| point.dot(*point)).fold(0.0, greater).sqrt()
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
            Self::Uncommon(core) => core.support(direction).resize(),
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
            Self::Point => V::array(|_| Shadow::point(0.0)),
            Self::Segment(ends) => V::array(|i| ends.iter().map(|end| end.dot(axes[i])).collect()),
            Self::Box(half_extents) => V::array(|i| {
                let half_width = half_extents.zip_with(axes[i], |a, b| a * b).taxicab_length();
                Shadow::point(0.0).grown(half_width)
            }),
            Self::Triangle(corners) => {
                V::array(|i| corners.iter().map(|corner| corner.dot(axes[i])).collect())
            }
            Self::Hull(cloud) => V::array(|i| cloud.project(axes[i])),
            Self::Frustum(_) | Self::Uncommon(_) => V::array(|i| self.project(axes[i])),
        }
    }

    /// A point inside: the mean of the farthest points along each axis.
    pub fn middle(&self) -> V {
        // With no ties, opposite directions find opposite corners of a symmetric shape.
        const SLANT: f32 = 0.01;
        let ends = |axis: usize| {
            let direction = V::axis(axis) + V::splat(SLANT);
            self.support(direction) + self.support(-direction)
        };
        (0..V::DIM).map(ends).fold(V::ZERO, |sum, ends| sum + ends) * (0.5 / V::DIM as f32)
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
            Self::Uncommon(UncommonCore::LargeHull(cloud)) => cloud.points.clone(),
            Self::Uncommon(UncommonCore::LargePolygon(outline)) => {
                outline.vertices().iter().map(|vertex| vertex.resize()).collect()
            }
            Self::Frustum(_) | Self::Uncommon(_) => return None,
        })
    }

    /// Whether it can lie flush against another shape, and so make a seam.
    pub fn has_flat_faces(&self) -> bool {
        match self {
            Self::Point | Self::Frustum(_) => false,
            Self::Segment(_) => V::DIM == 2,
            Self::Triangle(_) | Self::Box(_) | Self::Hull(_) => true,
            Self::Uncommon(core) => matches!(
                core,
                UncommonCore::LargeHull(_)
                    | UncommonCore::LargePolygon(_)
                    | UncommonCore::Prism { .. }
            ),
        }
    }

    /// The normals of the flat faces that are known, of any length and facing either way. A hull
    /// above 2D keeps no faces, and gives its axes, along which blocks are usually laid.
    pub fn face_normals(&self) -> SmallVec<[V; 4]> {
        let across = |from: V, to: V| (to - from).resize::<Vec2>().perp().resize();
        match self {
            _ if V::DIM == 2
                && let Some(corners) = self.vertices() =>
            {
                let next = corners.iter().cycle().skip(1);
                corners.iter().zip(next).map(|(&from, &to)| across(from, to)).collect()
            }
            Self::Triangle(corners) if V::DIM == 3 => {
                let [a, b, c] = corners.map(|corner| corner.resize::<glam::Vec3>().as_dvec3());
                smallvec![(b - a).cross(c - a).normalize_or_zero().as_vec3().resize()]
            }
            Self::Box(_)
            | Self::Hull(_)
            | Self::Uncommon(UncommonCore::LargeHull(_) | UncommonCore::Prism { .. }) => {
                (0..V::DIM).map(V::axis).collect()
            }
            _ => SmallVec::new(),
        }
    }
}

impl<V: Vector> UncommonCore<V> {
    #[inline(never)]
    fn support(&self, direction: V) -> V {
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
        }
    }
}
