//! Where a ray enters one piece. An affine map keeps a ray a ray, so each is solved in the piece's
//! own space.

use std::hint::select_unpredictable;

use glam::{Vec2, Vec3};

use super::answers::Hit;
use super::convex_pair::{ConvexPair, SLOPS_FOR_A_NORMAL};
use super::gjk;
use super::piece::{Form, PlacedConvex};
use crate::geometry::shape::{Convex, Core, HalfSpace};
use crate::geometry::support::Frustum;
use crate::geometry::tolerance::TOUCH;
use crate::geometry::vector::{greater, lesser};
use crate::geometry::{Pose, Shadow, Vector};

/// An entry within this share of a face from its edge may be on a seam.
const NEAR_EDGE: f32 = 2e-4;

/// The points `origin + velocity * time`. The velocity need not be a unit.
///
/// `SEAMS` says whether pieces have neighbours. A ray at one convex shape is spared that care.
#[derive(Clone, Copy)]
pub(super) struct Ray<V, const SEAMS: bool> {
    pub origin: V,
    pub velocity: V,
    /// How far rounding may have moved it. It hits an edge that it passes this near, and so cannot
    /// slip between two pieces that meet there.
    slack: f32,
}

/// When a ray enters a shape.
#[derive(Clone, Copy)]
pub(super) struct Entry<V> {
    pub time: f32,
    /// Outward and of any length. It means nothing at time 0.
    pub normal: V,
    pub is_near_edge: bool,
}

impl<V> Entry<V> {
    #[inline(always)]
    const fn smooth(time: f32, normal: V) -> Self {
        Self { time, normal, is_near_edge: false }
    }
}

/// A ball swept against a ball or capsule is a ray against a fatter one. `None` for other pairs.
#[inline(always)]
pub(super) fn sweep_ball<V: Vector>(pair: &ConvexPair<V>, direction: V) -> Option<Option<Hit<V>>> {
    let ConvexPair { a, b, radius, slop, .. } = *pair;
    let ray = Ray::<V, false>::new(-pair.offset, direction);
    let (entry, a_is_ball) = match (&a.shape.core, &b.shape.core) {
        _ if !pair.is_uniform() || radius <= SLOPS_FOR_A_NORMAL * slop => return None,
        (Core::Point, Core::Point) => (ray.enter_ball(radius, slop), true),
        (Core::Point, Core::Segment(ends)) => {
            (ray.enter_capsule(ends.map(|end| b.pose.transform_vector(end)), radius, slop), true)
        }
        (Core::Segment(ends), Core::Point) => {
            (ray.enter_capsule(ends.map(|end| -a.pose.transform_vector(end)), radius, slop), false)
        }
        _ => return None,
    };
    Some(entry.map(|Entry { time, normal, .. }| {
        let normal = normal.normalize_or_zero();
        let point = if a_is_ball {
            a.pose.translation() + direction * time - normal * (radius - b.outer_radius())
        } else {
            b.pose.translation() + normal * b.outer_radius()
        };
        Hit { distance: time, point, normal, part: 0 }
    }))
}

impl<V: Vector, const SEAMS: bool> Ray<V, SEAMS> {
    pub const INSIDE: Entry<V> = Entry::smooth(0.0, V::ZERO);

    #[inline(always)]
    pub fn new(origin: V, velocity: V) -> Self {
        Self { origin, velocity, slack: 0.0 }
    }

    #[inline(always)]
    pub fn at(self, time: f32) -> V {
        self.origin + self.velocity * time
    }

    /// The ray in the own space of something at `pose`, and the linear map that took it there.
    #[inline(always)]
    pub fn within(self, pose: &Pose<V>) -> Option<(Self, Pose<V>)> {
        let offset = self.origin - pose.translation();
        if !(pose.is_valid() & offset.taxicab_length().is_finite()) {
            return None;
        }
        let inverse = pose.inverse_axes();
        let origin = inverse.transform_vector(offset);
        let rounding =
            TOUCH * offset.taxicab_length() + f32::EPSILON * pose.translation().taxicab_length();
        let slack = if SEAMS { (self.slack + rounding) * inverse.scale() } else { 0.0 };
        Some((Self { origin, velocity: inverse.transform_vector(self.velocity), slack }, inverse))
    }

    #[inline(always)]
    pub fn enter_placed(self, form: Form<V>, pose: &Pose<V>, limit: f32) -> Option<Entry<V>> {
        if let Form::Convex(Convex { core: Core::Point, radius, .. }) = form
            && pose.is_uniform()
        {
            let ray = Self { origin: self.origin - pose.translation(), ..self };
            return ray.enter_ball(radius * pose.scale(), 0.0).filter(|entry| entry.time <= limit);
        }
        let (local, inverse) = self.within(pose)?;
        let entry = match form {
            Form::Convex(convex) => local.enter_convex(convex, limit),
            Form::HalfSpace(half_space) => local.enter_half_space(half_space, limit),
        }?;
        Some(Entry { normal: inverse.local_axis(entry.normal), ..entry })
    }

    #[inline(always)]
    pub fn enter_convex(self, shape: &Convex<V>, limit: f32) -> Option<Entry<V>> {
        let sharp = shape.radius == 0.0;
        let entry = match &shape.core {
            Core::Point => self.enter_ball(shape.radius, 0.0),
            Core::Segment(ends) if !sharp => self.enter_capsule(*ends, shape.radius, 0.0),
            Core::Box(half_extents) if sharp => self.enter_box(*half_extents),
            Core::Frustum(frustum) if sharp => self.enter_frustum(frustum, shape.reach),
            Core::Triangle(corners) if sharp && V::DIM == 3 => {
                self.cross_triangle(corners).unwrap_or_else(|| self.search(shape, limit))
            }
            Core::Segment(ends) if V::DIM == 2 => self.enter_polygon(2, |i| ends[i]),
            Core::Triangle(corners) if sharp && V::DIM == 2 => {
                self.enter_polygon(3, |i| corners[i])
            }
            Core::Hull(cloud) if sharp && V::DIM == 2 => {
                self.enter_polygon(cloud.len(), |i| cloud.point(i))
            }
            _ => self.search(shape, limit),
        };
        entry.filter(|entry| entry.time <= limit)
    }

    fn enter_half_space(
        self,
        &HalfSpace { normal, radius }: &HalfSpace<V>,
        limit: f32,
    ) -> Option<Entry<V>> {
        let height = self.origin.dot(normal) - radius;
        let time = if height > 0.0 { -height / self.velocity.dot(normal) } else { 0.0 };
        (time >= 0.0 && time.is_finite() && time <= limit).then_some(Entry::smooth(time, normal))
    }

    /// Any convex shape: a point is swept against it.
    #[inline(never)]
    fn search(self, shape: &Convex<V>, limit: f32) -> Option<Entry<V>> {
        let speed = self.velocity.length();
        let direction = self.velocity * speed.recip();
        let point = PlacedConvex { shape: &Convex::POINT, pose: &Pose::from(self.origin) };
        let target = PlacedConvex { shape, pose: &Pose::default() };
        let mut pair = ConvexPair::new(point, target);
        pair.slop = pair.slop.max(self.slack);
        if !pair.may_meet(direction, limit * speed) {
            return None;
        }
        let (hit, simplex) = gjk::sweep_to_simplex(pair, direction, limit * speed)?;
        let is_near_edge = SEAMS
            && shape.radius == 0.0
            && shape.core.has_flat_faces()
            && simplex.is_near_rim(NEAR_EDGE.into());
        Some(Entry { time: (hit.distance / speed).min(limit), normal: hit.normal, is_near_edge })
    }

    /// A ray that starts or passes within `slop` of the ball touches it.
    #[inline(always)]
    fn enter_ball(self, radius: f32, slop: f32) -> Option<Entry<V>> {
        let touching = (radius + slop).powi(2);
        if self.origin.dot(self.origin) <= touching {
            return Some(Self::INSIDE);
        }
        // Going by the closest approach keeps a small ball far away from vanishing in rounding.
        let per_square = self.velocity.dot(self.velocity).recip();
        let closest_time = -self.origin.dot(self.velocity) * per_square;
        let closest = self.at(closest_time);
        let room = radius * radius - closest.dot(closest);
        ((closest_time > 0.0) & (closest.dot(closest) <= touching)).then(|| {
            let early = (greater(room, 0.0) * per_square).sqrt();
            Entry::smooth(greater(closest_time - early, 0.0), closest - self.velocity * early)
        })
    }

    #[inline(always)]
    fn enter_capsule(self, [start, end]: [V; 2], radius: f32, slop: f32) -> Option<Entry<V>> {
        let axis = end - start;
        let from_start = Self { origin: self.origin - start, ..self };
        let per_square = greater(axis.dot(axis), f32::MIN_POSITIVE).recip();
        let across = |vector: V| vector - axis * (vector.dot(axis) * per_square);
        let side =
            Self { origin: across(from_start.origin), velocity: across(self.velocity), ..self }
                .enter_ball(radius, slop)?;
        match from_start.at(side.time).dot(axis) * per_square {
            ..0.0 => from_start.enter_ball(radius, slop),
            // On a long capsule, rounding leaves some of the axis in the normal.
            0.0..1.0 => Some(Entry { normal: across(side.normal), ..side }),
            _ => Self { origin: self.origin - end, ..self }.enter_ball(radius, slop),
        }
    }

    /// The times between which one coordinate is within `half` of zero.
    #[inline(always)]
    fn slab(self, axis: usize, half: f32) -> (f32, f32) {
        let origin = self.origin[axis];
        let velocity = self.velocity[axis];
        if velocity.abs() < f32::MIN_POSITIVE {
            let forever = if origin.abs() <= half { f32::INFINITY } else { f32::NEG_INFINITY };
            return (-forever, forever);
        }
        let far_side = half.copysign(velocity);
        let rate = velocity.recip();
        ((-far_side - origin) * rate, (far_side - origin) * rate)
    }

    #[inline]
    fn enter_box(self, half_extents: V) -> Option<Entry<V>> {
        let slabs = V::array(|i| self.slab(i, half_extents[i] + self.slack));
        let enter = slabs.as_ref().iter().fold(0.0, |time, slab| greater(time, slab.0));
        let leave = slabs.as_ref().iter().fold(f32::MAX, |time, slab| lesser(time, slab.1));
        (enter <= leave).then(|| {
            let axis =
                (0..V::DIM).fold(0, |axis, i| select_unpredictable(slabs[i].0 == enter, i, axis));
            let time = if SEAMS && enter > 0.0 {
                lesser(self.slab(axis, half_extents[axis]).0, leave)
            } else {
                enter
            };
            let is_outermost = |&i: &usize| {
                self.at(time)[i].abs() >= half_extents[i] * (1.0 - NEAR_EDGE) - self.slack
            };
            let is_near_edge = SEAMS && (0..V::DIM).filter(is_outermost).count() > 1;
            Entry {
                time,
                normal: V::from_fn(|i| if i == axis { -self.velocity[i].signum() } else { 0.0 }),
                is_near_edge,
            }
        })
    }

    /// A convex polygon of either winding has two edges that cross the ray's line, or none.
    #[inline(always)]
    fn enter_polygon(self, count: usize, corner: impl Fn(usize) -> V) -> Option<Entry<V>> {
        let velocity: Vec2 = self.velocity.resize();
        let offset = |index: usize| (corner(index) - self.origin).resize::<Vec2>();
        let on_line = self.slack * (velocity.x.abs() + velocity.y.abs());
        let side_of = |corner: Vec2| {
            let side = velocity.perp_dot(corner);
            select_unpredictable(SEAMS && side.abs() <= on_line, 0.0, side)
        };
        let mut first = f32::INFINITY;
        let mut last = f32::NEG_INFINITY;
        let mut edge = 0;
        let mut from = offset(count - 1);
        let mut from_side = side_of(from);
        for index in 0..count {
            let to = offset(index);
            let side = side_of(to);
            let share = side / (side - from_side);
            // NaN where the edge does not cross, or lies along the line, which neither bound takes.
            let along = select_unpredictable(
                (share - 0.5).abs() <= 0.5,
                (to + (from - to) * share).dot(velocity),
                f32::NAN,
            );
            edge = select_unpredictable(along < first, index, edge);
            first = lesser(along, first);
            last = greater(along, last);
            from = to;
            from_side = side;
        }
        if (first > last) & (from_side == 0.0) {
            // All of it lies along the line, so it has no side to face the ray with.
            let shadow: Shadow = (0..count).map(|index| offset(index).dot(velocity)).collect();
            let time = greater(shadow.min, 0.0) / velocity.length_squared();
            return (shadow.max >= 0.0).then_some(Entry::smooth(time, V::ZERO));
        }
        (last >= 0.0).then(|| {
            let ends = [edge, edge.checked_sub(1).unwrap_or(count - 1)];
            let normal = (corner(ends[0]) - corner(ends[1])).resize::<Vec2>().perp();
            let [left, right] = ends.map(|end| side_of(offset(end)).abs());
            Entry {
                time: greater(first, 0.0) / velocity.length_squared(),
                normal: (normal * -normal.dot(velocity).signum()).resize(),
                is_near_edge: SEAMS && lesser(left, right) <= NEAR_EDGE * (left + right),
            }
        })
    }

    fn enter_frustum(self, frustum: &Frustum, reach: f32) -> Option<Entry<V>> {
        let (between_caps, leave) = self.slab(1, frustum.half_height);
        // Starting near the shape keeps the quadratic well conditioned.
        let speed = self.velocity.length();
        let nearby = (-self.origin.dot(self.velocity) / speed - 1.1 * reach) / speed;
        let start = between_caps.max(nearby).max(0.0);
        if start > leave {
            return None;
        }
        let (point, [bottom, top]) = (self.at(start), frustum.side());
        let taper =
            if frustum.half_height > 0.0 { (top.x - bottom.x) / (top.y - bottom.y) } else { 0.0 };
        let middle =
            if frustum.half_height > 0.0 { bottom.x.midpoint(top.x) } else { bottom.x.max(top.x) };
        let (radial, drift) = (Frustum::radial(point), Frustum::radial(self.velocity));
        let radius = middle + taper * point[1];
        let growth = taper * self.velocity[1];
        if radial.length() <= radius.max(0.0) {
            return Some(Entry::smooth(start, V::axis(1) * -self.velocity[1].signum()));
        }
        // Outside by a·t² + 2b·t + c. Near an apex its roots nearly meet, which needs f64.
        let product = |u: V, v: V, x: f32, y: f32| {
            (0..V::DIM).map(|i| f64::from(u[i]) * f64::from(v[i])).sum::<f64>()
                - f64::from(x) * f64::from(y)
        };
        let a = product(drift, drift, growth, growth);
        let b = product(radial, drift, radius, growth);
        let c = product(radial, radial, radius, radius);
        let wait = (c / ((b * b - a * c).sqrt() - b)) as f32;
        let radial = radial + drift * wait;
        let normal = Frustum::spin(Vec2::new(1.0, -taper), radial, radial.length());
        (wait >= 0.0 && start + wait <= leave.min(f32::MAX))
            .then_some(Entry::smooth(start + wait, normal))
    }

    /// By the signs of three volumes, which two triangles compute alike for the edge they share,
    /// so no ray slips between them. `None` if the ray lies along the triangle's plane.
    #[inline(always)]
    fn cross_triangle(self, corners: &[V; 3]) -> Option<Option<Entry<V>>> {
        let precise = |vector: V| vector.resize::<Vec3>().as_dvec3();
        let origin = precise(self.origin);
        let velocity = precise(self.velocity);
        let [a, b, c] = corners.map(|corner| precise(corner) - origin);
        let volumes = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(velocity));
        let any = |test: fn(f64) -> bool| test(volumes[0]) | test(volumes[1]) | test(volumes[2]);
        if any(|volume| volume < 0.0) & any(|volume| volume > 0.0) {
            let total = volumes[0] + volumes[1] + volumes[2];
            // Twice the volumes whose sign is the odd one, and so how far outside an edge it is.
            let miss = volumes[0].abs() + volumes[1].abs() + volumes[2].abs() - total.abs();
            let slack = || {
                2.0 * f64::from(self.slack)
                    * velocity.length()
                    * ((b - a).length() + (c - a).length())
            };
            if !SEAMS || miss > f64::from(NEAR_EDGE) * total.abs() || miss > slack() {
                return Some(None);
            }
        }
        let normal = (b - a).cross(c - a);
        let facing = normal.dot(velocity);
        let time = (normal.dot(a) / facing) as f32;
        let normal = || (normal.normalize() * -facing.signum()).as_vec3().resize();
        // The volumes are in the proportions of the point's barycentric coordinates.
        let is_near_edge = SEAMS
            && volumes.iter().fold(false, |any, volume| {
                any | (volume.abs() <= f64::from(NEAR_EDGE) * facing.abs())
            });
        (facing != 0.0)
            .then(|| (time >= 0.0).then(|| Entry { time, normal: normal(), is_near_edge }))
    }
}

pub(in crate::geometry) struct Crossing {
    /// The triangle's front is the side from which its corners go anticlockwise.
    pub is_from_behind: bool,
    pub is_near_edge: bool,
}

/// How a ray in 3D passes through a triangle, if it does.
#[inline]
pub(in crate::geometry) fn crosses_triangle<V: Vector>(
    origin: V,
    velocity: V,
    corners: [V; 3],
) -> Option<Crossing> {
    let Entry { is_near_edge, .. } =
        Ray::<V, true>::new(origin, velocity).cross_triangle(&corners)??;
    let [a, b, c] = corners.map(|corner| corner.resize::<Vec3>().as_dvec3());
    let is_from_behind = (b - a).cross(c - a).dot(velocity.resize::<Vec3>().as_dvec3()) > 0.0;
    Some(Crossing { is_from_behind, is_near_edge })
}
