//! Every conversion from Bevy's primitives.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use bevy::prelude::*;

use super::convex::{Convex, UncommonCore};
use super::kind::{Kind, Shape};
use crate::geometry::error::{check_count, check_length};
use crate::geometry::tolerance::MAX_SAMPLES;
use crate::geometry::{Pose, ShapeError, Vector};

/// A Bevy primitive that has a [`Shape`], and so converts into a collider.
pub trait ToShape {
    /// The primitive's dimension.
    type Vector: Vector;

    /// The shape, or what is wrong with the primitive's values.
    fn to_shape(&self) -> Result<Shape<Self::Vector>, ShapeError>;
}

macro_rules! shapes {
    ($vector:ty: $($(#[$doc:meta])* $primitive:ty => |$it:ident| $shape:expr,)*) => {$(
        $(#[$doc])*
        impl ToShape for $primitive {
            type Vector = $vector;
            fn to_shape(&self) -> Result<Shape<$vector>, ShapeError> {
                let $it = self;
                $shape
            }
        }
    )*};
}

shapes! { Vec2:
    Circle => |it| Shape::hypersphere(it.radius),
    Ellipse => |it| Shape::ellipsoid(it.half_size),
    Rectangle => |it| Shape::cuboid(it.half_size),
    Capsule2d => |it| upright_capsule(it.half_length, it.radius),
    Segment2d => |it| Shape::convex_hull(it.vertices),
    Triangle2d => |it| Shape::convex_hull(it.vertices),
    ConvexPolygon => |it| Shape::convex_hull(it.vertices().iter().copied()),
    Polygon => |it| Shape::polygon(it.vertices.iter().copied()),
    Polyline2d => |it| Shape::polyline(it.vertices.iter().copied()),
    Rhombus => |it| rhombus(it.half_diagonals),
    RegularPolygon => |it| regular_polygon(it),
    /// To within [`CURVE`](crate::geometry::tolerance::CURVE) of its size.
    Annulus => |it| annulus(it),
    CircularSector => |it| sector(it.arc),
    CircularSegment => |it| Shape::arc(arc_end(it.arc)?, false),
    /// The half-space behind the line.
    Plane2d => |it| Ok(Shape::half_space(it.normal)),
}

shapes! { Vec3:
    Sphere => |it| Shape::hypersphere(it.radius),
    Cuboid => |it| Shape::cuboid(it.half_size),
    Capsule3d => |it| upright_capsule(it.half_length, it.radius),
    Cylinder => |it| Shape::frustum(it.half_height, it.radius, it.radius),
    Cone => |it| Shape::frustum(it.height / 2.0, it.radius, 0.0),
    ConicalFrustum => |it| Shape::frustum(it.height / 2.0, it.radius_bottom, it.radius_top),
    /// To within [`CURVE`](crate::geometry::tolerance::CURVE) of its size.
    Torus => |it| torus(it),
    Segment3d => |it| Shape::convex_hull(it.vertices),
    Triangle3d => |it| Shape::convex_hull(it.vertices),
    Tetrahedron => |it| Shape::convex_hull(it.vertices),
    Polyline3d => |it| Shape::polyline(it.vertices.iter().copied()),
    /// A rectangle with no thickness, as its mesh is.
    Plane3d => |it| flat_rectangle(it),
    /// The half-space behind the plane.
    InfinitePlane3d => |it| Ok(Shape::half_space(it.normal)),
}

impl<T: Primitive2d + ToShape<Vector = Vec2>> ToShape for Extrusion<T> {
    type Vector = Vec3;
    fn to_shape(&self) -> Result<Shape<Vec3>, ShapeError> {
        self.base_shape.to_shape()?.extruded(self.half_depth)
    }
}

impl Shape<Vec2> {
    /// The 3D shape that this one sweeps out between `-half_depth` and `half_depth` along z.
    pub fn extruded(&self, half_depth: f32) -> Result<Shape<Vec3>, ShapeError> {
        let prism = |base: &Convex<Vec2>| Shape::prism(base.clone(), half_depth);
        let lift = |pose: Pose<Vec2>| {
            let [x, y] = pose.axes().map(|axis| axis.extend(0.0));
            Pose::new([x, y, Vec3::Z], pose.translation().extend(0.0))
        };
        match &self.kind {
            Kind::Convex(base) => prism(base),
            Kind::HalfSpace(_) => Err(ShapeError::Unbounded),
            Kind::Composite(composite) => {
                let mut parts = Vec::new();
                composite.for_each_part(|part| {
                    let pose = lift(part.pose.copied().unwrap_or_default());
                    parts.push((part.id, prism(part.shape).map(|prism| (pose, prism))));
                });
                parts.sort_by_key(|&(id, _)| id);
                let parts = parts.into_iter().map(|(_, part)| part);
                Shape::compound(parts.collect::<Result<Vec<_>, _>>()?)
            }
        }
    }
}

impl<V: Vector> Shape<V> {
    pub(super) fn prism(base: Convex<Vec2>, half_depth: f32) -> Result<Self, ShapeError> {
        let reach = base.reach.hypot(check_length("half depth", half_depth)?);
        Ok(Self::uncommon(UncommonCore::Prism { base: Arc::new(base), half_depth }, reach))
    }

    pub(super) fn arc(end: Vec2, with_center: bool) -> Result<Self, ShapeError> {
        let radius = check_length("radius", end.length())?;
        Ok(Self::uncommon(UncommonCore::Arc { end: end.with_x(end.x.abs()), with_center }, radius))
    }
}

fn upright_capsule<V: Vector>(half_length: f32, radius: f32) -> Result<Shape<V>, ShapeError> {
    let top = V::axis(1) * check_length("half length", half_length)?;
    Shape::capsule(-top, top, radius)
}

fn rhombus(half_diagonals: Vec2) -> Result<Shape<Vec2>, ShapeError> {
    let x = Vec2::X * check_length("half diagonal", half_diagonals.x)?;
    let y = Vec2::Y * check_length("half diagonal", half_diagonals.y)?;
    Shape::convex_hull([x, y, -x, -y])
}

fn regular_polygon(polygon: &RegularPolygon) -> Result<Shape<Vec2>, ShapeError> {
    check_length("radius", polygon.circumradius())?;
    check_count("sides", polygon.sides as usize, 3)?;
    if polygon.sides as usize > MAX_SAMPLES {
        return Err(ShapeError::TooDetailed);
    }
    Shape::convex_hull(polygon.vertices(0.0))
}

/// With this many sides, a polygon is within the tolerance for curves of its circle.
const RING_SIDES: u32 = 160;

/// Round a unit circle, and back to exactly the first point.
fn ring() -> impl Iterator<Item = Vec2> {
    (0..=RING_SIDES).map(|i| Vec2::from_angle((i % RING_SIDES) as f32 * TAU / RING_SIDES as f32))
}

fn annulus(annulus: &Annulus) -> Result<Shape<Vec2>, ShapeError> {
    let inner = check_length("inner radius", annulus.inner_circle.radius)?;
    let outer = inner + check_length("thickness", annulus.outer_circle.radius - inner)?;
    if inner == 0.0 {
        return Shape::hypersphere(outer);
    }
    let side = |(a, b): (Vec2, Vec2)| {
        Ok((Vec2::ZERO, Shape::convex_hull([a * inner, a * outer, b * outer, b * inner])?))
    };
    Shape::compound(ring().zip(ring().skip(1)).map(side).collect::<Result<Vec<_>, ShapeError>>()?)
}

fn torus(torus: &Torus) -> Result<Shape<Vec3>, ShapeError> {
    let radius = check_length("major radius", torus.major_radius)?;
    Shape::polyline(ring().map(|point| Vec3::new(point.x, 0.0, point.y) * radius))?
        .rounded(torus.minor_radius)
}

fn arc_end(arc: Arc2d) -> Result<Vec2, ShapeError> {
    let (sin, cos) = check_length("half angle", arc.half_angle)?.min(PI).sin_cos();
    Ok(Vec2::new(sin, cos) * check_length("radius", arc.radius)?)
}

fn sector(arc: Arc2d) -> Result<Shape<Vec2>, ShapeError> {
    let end = arc_end(arc)?;
    if arc.half_angle <= FRAC_PI_2 {
        return Shape::arc(end, true);
    }
    // More than half a disc is concave, but its two halves are not.
    let quarter = arc.half_angle.min(PI) / 2.0;
    let half = sector(Arc2d::new(arc.radius, quarter))?;
    Shape::compound(
        [quarter, -quarter].map(|angle| (Isometry2d::from(Rot2::radians(angle)), half.clone())),
    )
}

fn flat_rectangle(plane: &Plane3d) -> Result<Shape<Vec3>, ShapeError> {
    let level = Shape::cuboid(Vec3::new(plane.half_size.x, 0.0, plane.half_size.y))?;
    Shape::compound([(Isometry3d::from(Quat::from_rotation_arc(Vec3::Y, *plane.normal)), level)])
}
