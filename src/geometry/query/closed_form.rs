//! Nearest points that need no search: a point against a simple core, and two segments.

use glam::Vec2;

use super::answers::Gap;
use super::convex_pair::ConvexPair;
use super::piece::PlacedConvex;
use crate::geometry::Vector;
use crate::geometry::precise::Precise;
use crate::geometry::shape::Core;
use crate::geometry::support::Frustum;
use crate::geometry::vector::{greater, lesser};

/// A triangle is too thin for an `f32` to tell if the squared sine of an angle is below this.
const SLIVER: f64 = 1e-13;

/// The shortest way from `a`'s core to `b`'s, which is zero where they meet.
pub(super) struct Between<V> {
    pub on_a: V,
    pub span: V,
}

impl<V: Vector> Between<V> {
    #[inline(always)]
    pub fn gap(&self) -> Gap<V> {
        let distance = self.span.length();
        Gap { distance, normal: self.span * distance.recip(), on_a: self.on_a }
    }
}

#[inline(always)]
pub(super) fn between<V: Vector>(pair: &ConvexPair<V>) -> Option<Between<V>> {
    let ConvexPair { a, b, offset, .. } = *pair;
    match (&a.shape.core, &b.shape.core) {
        _ if !pair.is_uniform() => None,
        (Core::Point, Core::Point) => Some(Between { on_a: V::ZERO, span: offset }),
        (_, Core::Point) => {
            span_to_point(a, offset).map(|span| Between { on_a: offset - span, span })
        }
        (Core::Point, _) => {
            span_to_point(b, -offset).map(|span| Between { on_a: V::ZERO, span: -span })
        }
        (Core::Segment(ends_a), Core::Segment(ends_b)) => {
            let ends_a = ends_a.map(|end| Precise::new(a.pose.transform_vector(end)));
            let ends_b =
                ends_b.map(|end| Precise::new(b.pose.transform_vector(end)) + Precise::new(offset));
            Some(between_segments(ends_a, ends_b))
        }
        _ => None,
    }
}

/// The gap from a core to a point that is inside it or on it.
#[inline]
pub(super) fn escape<V: Vector>(pair: ConvexPair<V>) -> Option<Gap<V>> {
    let from = |placed: PlacedConvex<V>, offset: V| {
        let (normal, distance) = nearest_face(&placed.shape.core, in_own_space(placed, offset))?;
        let normal = placed.pose.transform_vector(normal).normalize_or_zero();
        let distance = distance * placed.pose.scale();
        (distance <= 0.0).then(|| Gap { distance, normal, on_a: offset - normal * distance })
    };
    match (&pair.a.shape.core, &pair.b.shape.core) {
        _ if !pair.is_uniform() => None,
        (_, Core::Point) => from(pair.a, pair.offset),
        (Core::Point, _) => {
            from(pair.b, -pair.offset).map(|gap| Gap { on_a: V::ZERO, ..gap.flipped() })
        }
        _ => None,
    }
}

#[inline(always)]
fn in_own_space<V: Vector>(placed: PlacedConvex<V>, offset: V) -> V {
    placed.pose.local_axis(offset) * placed.pose.scale().powi(-2)
}

/// From the core's nearest point to a point at `offset` from its origin.
#[inline(always)]
fn span_to_point<V: Vector>(placed: PlacedConvex<V>, offset: V) -> Option<V> {
    let point = in_own_space(placed, offset);
    let span = match &placed.shape.core {
        Core::Box(half) => point - point.zip_with(*half, |x, half| lesser(greater(x, -half), half)),
        Core::Segment(ends) => {
            span_from_segment(ends.map(Precise::new), Precise::new(point)).rounded()
        }
        Core::Triangle(corners) => span_from_triangle(corners, Precise::new(point)).rounded(),
        Core::Frustum(frustum) => span_from_frustum(frustum, point),
        _ => return None,
    };
    Some(placed.pose.transform_vector(span))
}

/// The normal of the face whose plane `point` is least far behind, and its signed distance.
fn nearest_face<V: Vector>(core: &Core<V>, point: V) -> Option<(V, f32)> {
    let outermost = |a: (V, f32), b: (V, f32)| if b.1 > a.1 { b } else { a };
    let flat = |i: usize, half: f32| (V::axis(i) * point[i].signum(), point[i].abs() - half);
    match core {
        Core::Box(half) => (0..V::DIM).map(|i| flat(i, half[i])).reduce(outermost),
        &Core::Triangle([a, b, c]) if V::DIM == 2 => {
            let face = |[from, to, other]: [V; 3]| {
                let normal: V = (to - from).resize::<Vec2>().perp().try_normalize()?.resize();
                let normal = normal * -normal.dot(other - from).signum();
                Some((normal, normal.dot(point - from)))
            };
            Some(outermost(outermost(face([a, b, c])?, face([b, c, a])?), face([c, a, b])?))
        }
        Core::Frustum(frustum) => {
            let (radial, [bottom, top]) = (Frustum::radial(point), frustum.side());
            let outward = (bottom - top).perp().try_normalize()?;
            let distance = outward.dot(Vec2::new(radial.length(), point[1]) - bottom);
            let radial = if radial.length() > 0.0 { radial } else { V::axis(0) };
            Some(outermost(
                flat(1, frustum.half_height),
                (Frustum::spin(outward, radial, radial.length()), distance),
            ))
        }
        _ => None,
    }
}

pub(in crate::geometry) fn nearest_on_segment<V: Vector>(ends: [V; 2], point: V) -> V {
    point - span_from_segment(ends.map(Precise::new), Precise::new(point)).rounded()
}

/// `numerator / denominator` held between 0 and 1, and 0 for a segment of no length.
#[inline(always)]
fn share(numerator: f64, denominator: f64) -> f64 {
    let share = numerator / denominator;
    let share = if share > 0.0 { share } else { 0.0 };
    if share < 1.0 { share } else { 1.0 }
}

#[inline(always)]
fn span_from_segment<V: Vector>([start, end]: [Precise<V>; 2], point: Precise<V>) -> Precise<V> {
    let edge = end - start;
    let offset = point - start;
    offset - edge * share(offset.dot(edge), edge.length_squared())
}

#[inline(always)]
fn span_from_triangle<V: Vector>(corners: &[V; 3], point: Precise<V>) -> Precise<V> {
    let corner = |index: usize| Precise::new(corners[index % 3]);
    let ab = corner(1) - corner(0);
    let ac = corner(2) - corner(0);
    let offset = point - corner(0);
    let bb = ab.length_squared();
    let bc = ab.dot(ac);
    let cc = ac.length_squared();
    let along_b = offset.dot(ab);
    let along_c = offset.dot(ac);
    let area = bb * cc - bc * bc;
    let to_b = cc * along_b - bc * along_c;
    let to_c = bb * along_c - bc * along_b;
    // Which edges the point is beyond: edge i runs from corner i to the next.
    let beyond = [to_c < 0.0, to_b + to_c > area, to_b < 0.0];
    let edge = if area <= SLIVER * bb * cc {
        // A sliver thinner than an f32 can tell is its longest edge.
        let third = bb + cc - 2.0 * bc;
        if bb >= cc.max(third) { 0 } else { 1 + usize::from(cc > third) }
    } else if beyond[0] | beyond[1] | beyond[2] {
        // Beyond two edges, the later one is nearer if the point is past their shared corner.
        let past = [along_b > 0.0, along_c - along_b > bc - bb, along_c < cc];
        let is_nearest = |i: usize| {
            beyond[i]
                & (!beyond[(i + 2) % 3] | past[i])
                & !(beyond[(i + 1) % 3] & past[(i + 1) % 3])
        };
        usize::from(is_nearest(1)) + 2 * usize::from(is_nearest(2))
    } else if V::DIM == 2 {
        return Precise::zero();
    } else {
        return offset - (ab * to_b + ac * to_c) * area.recip();
    };
    span_from_segment([corner(edge), corner(edge + 1)], point)
}

#[inline(always)]
fn span_from_frustum<V: Vector>(frustum: &Frustum, point: V) -> V {
    let (radial, [bottom, top]) = (Frustum::radial(point), frustum.side());
    let profile = Vec2::new(radial.length(), point[1]);
    let rim = if profile.y > 0.0 { top } else { bottom };
    let span = if (profile.y.abs() >= frustum.half_height) & (profile.x <= rim.x) {
        Vec2::new(0.0, profile.y - rim.y)
    } else if (profile.y.abs() < frustum.half_height)
        & ((top - bottom).perp_dot(profile - bottom) >= 0.0)
    {
        Vec2::ZERO
    } else {
        span_from_segment([bottom, top].map(Precise::new), Precise::new(profile)).rounded()
    };
    Frustum::spin(span, radial, profile.x)
}

/// Ericson, "Real-Time Collision Detection", 5.1.9.
#[inline(always)]
fn between_segments<V: Vector>([a0, a1]: [Precise<V>; 2], [b0, b1]: [Precise<V>; 2]) -> Between<V> {
    let along_a = a1 - a0;
    let along_b = b1 - b0;
    let offset = b0 - a0;
    let aa = along_a.length_squared();
    let ab = along_a.dot(along_b);
    let bb = along_b.length_squared();
    let to_a = offset.dot(along_a);
    let to_b = offset.dot(along_b);
    let s = share(to_a * bb - to_b * ab, aa * bb - ab * ab);
    let t = share(s * ab - to_b, bb);
    let on_a = a0 + along_a * share(t * ab + to_a, aa);
    Between { on_a: on_a.rounded(), span: (b0 + along_b * t - on_a).rounded() }
}
