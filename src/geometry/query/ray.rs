//! Rays. An affine map keeps a ray a ray, so each is solved in the shape's own space.

use std::hint::select_unpredictable;

use glam::{Vec2, Vec3};

use super::{Hit, Pair, Placed, gjk};
use crate::geometry::shape::Core;
use crate::geometry::support::Frustum;
use crate::geometry::tree::Sweep;
use crate::geometry::vector::{greater, lesser};
use crate::geometry::{Aabb, Pose, Shadow, Shape, Unit, Vector};

/// The points `origin + velocity * time`. The velocity need not be a unit.
#[derive(Clone, Copy)]
struct Ray<V> {
    origin: V,
    velocity: V,
}

/// When a ray enters a shape, and an outward normal of any length, which means nothing at time 0.
#[derive(Clone, Copy)]
struct Entry<V> {
    time: f32,
    normal: V,
}

impl<V: Vector> Placed<'_, V> {
    /// Where a ray first meets the shape. Shapes are solid, so from inside the distance is zero.
    #[inline]
    pub fn cast_ray(
        self,
        origin: V,
        direction: impl Into<Unit<V>>,
        max_distance: f32,
    ) -> Option<Hit<V>> {
        let direction = *direction.into();
        let Entry { time, normal } =
            Ray { origin, velocity: direction }.enter_placed(self, max_distance)?;
        let length = normal.length();
        let normal =
            if (time > 0.0) & (length > 0.0) { normal * length.recip() } else { -direction };
        Some(Hit { distance: time, point: origin + direction * time, normal })
    }
}

/// A ball swept against a ball or capsule is a ray against a fatter one. `None` for other pairs.
#[inline(always)]
pub(super) fn sweep_ball<V: Vector>(pair: &Pair<V>, direction: V) -> Option<Option<Hit<V>>> {
    let (ray, radius) = (Ray { origin: -pair.offset, velocity: direction }, pair.radius);
    let (entry, a_is_ball) = match (&pair.a.shape.core, &pair.b.shape.core) {
        _ if !pair.is_uniform() || radius <= 256.0 * pair.slop => return None,
        (Core::Point, Core::Point) => (ray.enter_ball(radius), true),
        (Core::Point, Core::Segment(ends)) => {
            (ray.enter_capsule(ends.map(|end| pair.b.pose.transform_vector(end)), radius), true)
        }
        (Core::Segment(ends), Core::Point) => {
            (ray.enter_capsule(ends.map(|end| -pair.a.pose.transform_vector(end)), radius), false)
        }
        _ => return None,
    };
    Some(entry.map(|Entry { time, normal }| {
        let (normal, b_radius) = (normal.normalize_or_zero(), pair.b.outer_radius());
        let point = if a_is_ball {
            pair.a.pose.translation() + direction * time - normal * (radius - b_radius)
        } else {
            pair.b.pose.translation() + normal * b_radius
        };
        Hit { distance: time, point, normal }
    }))
}

impl<V: Vector> Ray<V> {
    const INSIDE: Entry<V> = Entry { time: 0.0, normal: V::ZERO };

    #[inline(always)]
    fn at(self, time: f32) -> V {
        self.origin + self.velocity * time
    }

    #[inline(always)]
    fn enter_placed(self, Placed { shape, pose }: Placed<V>, limit: f32) -> Option<Entry<V>> {
        let offset = self.origin - pose.translation();
        if !(pose.is_valid() & offset.taxicab_length().is_finite()) {
            return None;
        }
        if pose.is_uniform() && matches!(shape.core, Core::Point) {
            let entry = Ray { origin: offset, ..self }.enter_ball(shape.radius * pose.scale());
            return entry.filter(|entry| entry.time <= limit);
        }
        let inverse = pose.inverse_axes();
        let local = Ray {
            origin: inverse.transform_vector(offset),
            velocity: inverse.transform_vector(self.velocity),
        };
        local
            .enter(shape, limit)
            .map(|entry| Entry { normal: inverse.local_axis(entry.normal), ..entry })
    }

    #[inline]
    fn enter(self, shape: &Shape<V>, limit: f32) -> Option<Entry<V>> {
        let sharp = shape.radius == 0.0;
        let entry = match &shape.core {
            Core::Point => self.enter_ball(shape.radius),
            Core::Segment(ends) if !sharp => self.enter_capsule(*ends, shape.radius),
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
            &Core::HalfSpace(normal) => {
                let height = self.origin.dot(normal) - shape.radius;
                let time = if height > 0.0 { -height / self.velocity.dot(normal) } else { 0.0 };
                (time >= 0.0 && time.is_finite()).then_some(Entry { time, normal })
            }
            Core::Compound(_) => self.enter_pieces(shape, limit),
            _ => self.search(shape, limit),
        };
        entry.filter(|entry| entry.time <= limit)
    }

    fn enter_pieces(self, shape: &Shape<V>, mut limit: f32) -> Option<Entry<V>> {
        let (Core::Compound(compound), mut first) = (&shape.core, None) else { return None };
        compound.tree.search(
            &Sweep::new(Aabb::point(self.origin), self.velocity),
            limit,
            &mut |index| {
                let entry = match compound.piece(index) {
                    (piece, Some(pose)) => self.enter_placed(piece.at(pose), limit),
                    (piece, None) => self.enter(piece, limit),
                };
                if let Some(entry) = entry {
                    (first, limit) = (Some(entry), entry.time);
                }
                limit
            },
        );
        first
    }

    /// Any convex shape: a point is swept against it.
    #[inline(never)]
    fn search(self, shape: &Shape<V>, limit: f32) -> Option<Entry<V>> {
        let (speed, start, origin) =
            (self.velocity.length(), Pose::from(self.origin), Pose::default());
        let (point, direction) = (Shape::POINT, self.velocity * speed.recip());
        let pair = Pair::new(point.at(&start), shape.at(&origin));
        let hit = pair
            .may_meet(direction, limit * speed)
            .then(|| gjk::sweep(pair, direction, limit * speed))??;
        Some(Entry { time: (hit.distance / speed).min(limit), normal: hit.normal })
    }

    #[inline(always)]
    fn enter_ball(self, radius: f32) -> Option<Entry<V>> {
        if self.origin.dot(self.origin) <= radius * radius {
            return Some(Self::INSIDE);
        }
        // Going by the closest approach keeps a small ball far away from vanishing in rounding.
        let per_square = self.velocity.dot(self.velocity).recip();
        let closest_time = -self.origin.dot(self.velocity) * per_square;
        let closest = self.at(closest_time);
        let room = radius * radius - closest.dot(closest);
        ((closest_time > 0.0) & (room >= 0.0)).then(|| {
            let early = (room * per_square).sqrt();
            Entry {
                time: greater(closest_time - early, 0.0),
                normal: closest - self.velocity * early,
            }
        })
    }

    #[inline(always)]
    fn enter_capsule(self, [start, end]: [V; 2], radius: f32) -> Option<Entry<V>> {
        let (axis, from_start) = (end - start, Ray { origin: self.origin - start, ..self });
        let per_square = greater(axis.dot(axis), f32::MIN_POSITIVE).recip();
        let across = |vector: V| vector - axis * (vector.dot(axis) * per_square);
        let side = Ray { origin: across(from_start.origin), velocity: across(self.velocity) }
            .enter_ball(radius)?;
        match from_start.at(side.time).dot(axis) * per_square {
            ..0.0 => from_start.enter_ball(radius),
            // On a long capsule, rounding leaves some of the axis in the normal.
            0.0..1.0 => Some(Entry { normal: across(side.normal), ..side }),
            _ => Ray { origin: self.origin - end, ..self }.enter_ball(radius),
        }
    }

    /// The times between which one coordinate is within `half` of zero.
    #[inline(always)]
    fn slab(self, axis: usize, half: f32) -> (f32, f32) {
        let (origin, velocity) = (self.origin[axis], self.velocity[axis]);
        if velocity.abs() < f32::MIN_POSITIVE {
            let forever = if origin.abs() <= half { f32::INFINITY } else { f32::NEG_INFINITY };
            return (-forever, forever);
        }
        let (far_side, rate) = (half.copysign(velocity), velocity.recip());
        ((-far_side - origin) * rate, (far_side - origin) * rate)
    }

    #[inline]
    fn enter_box(self, half_extents: V) -> Option<Entry<V>> {
        let slabs = V::array(|i| self.slab(i, half_extents[i]));
        let time = slabs.as_ref().iter().fold(0.0, |time, slab| greater(time, slab.0));
        let leave = slabs.as_ref().iter().fold(f32::MAX, |time, slab| lesser(time, slab.1));
        let normal =
            || V::from_fn(|i| if slabs[i].0 == time { -self.velocity[i].signum() } else { 0.0 });
        (time <= leave).then(|| Entry { time, normal: normal() })
    }

    /// A convex polygon of either winding has two edges that cross the ray's line, or none.
    #[inline(always)]
    fn enter_polygon(self, count: usize, corner: impl Fn(usize) -> V) -> Option<Entry<V>> {
        let velocity: Vec2 = self.velocity.resize();
        let offset = |index: usize| (corner(index) - self.origin).resize::<Vec2>();
        let (mut first, mut last, mut edge) = (f32::INFINITY, f32::NEG_INFINITY, 0);
        let (mut from, mut from_side) = (offset(count - 1), velocity.perp_dot(offset(count - 1)));
        for index in 0..count {
            let (to, side) = (offset(index), velocity.perp_dot(offset(index)));
            let share = side / (side - from_side);
            // NaN where the edge does not cross, or lies along the line, which neither bound takes.
            let along = select_unpredictable(
                (share - 0.5).abs() <= 0.5,
                (to + (from - to) * share).dot(velocity),
                f32::NAN,
            );
            edge = select_unpredictable(along < first, index, edge);
            (first, last, from, from_side) = (lesser(along, first), greater(along, last), to, side);
        }
        if (first > last) & (from_side == 0.0) {
            // All of it lies along the line, so it has no side to face the ray with.
            let shadow: Shadow = (0..count).map(|index| offset(index).dot(velocity)).collect();
            let time = greater(shadow.min, 0.0) / velocity.length_squared();
            return (shadow.max >= 0.0).then_some(Entry { time, normal: V::ZERO });
        }
        (last >= 0.0).then(|| {
            let normal = (corner(edge) - corner(edge.checked_sub(1).unwrap_or(count - 1)))
                .resize::<Vec2>()
                .perp();
            Entry {
                time: greater(first, 0.0) / velocity.length_squared(),
                normal: (normal * -normal.dot(velocity).signum()).resize(),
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
        let (radius, growth) = (middle + taper * point[1], taper * self.velocity[1]);
        if radial.length() <= radius.max(0.0) {
            return Some(Entry { time: start, normal: V::axis(1) * -self.velocity[1].signum() });
        }
        // Outside by a·t² + 2b·t + c. Near an apex its roots nearly meet, which needs f64.
        let product = |u: V, v: V, x: f32, y: f32| {
            (0..V::DIM).map(|i| f64::from(u[i]) * f64::from(v[i])).sum::<f64>()
                - f64::from(x) * f64::from(y)
        };
        let (a, b) =
            (product(drift, drift, growth, growth), product(radial, drift, radius, growth));
        let c = product(radial, radial, radius, radius);
        let wait = (c / ((b * b - a * c).sqrt() - b)) as f32;
        let radial = radial + drift * wait;
        let normal = Frustum::spin(Vec2::new(1.0, -taper), radial, radial.length());
        (wait >= 0.0 && start + wait <= leave.min(f32::MAX))
            .then_some(Entry { time: start + wait, normal })
    }

    /// By the signs of three volumes, which two triangles compute alike for the edge they share,
    /// so no ray slips between them. `None` if the ray lies along the triangle's plane.
    #[inline(always)]
    fn cross_triangle(self, corners: &[V; 3]) -> Option<Option<Entry<V>>> {
        let precise = |vector: V| vector.resize::<Vec3>().as_dvec3();
        let (origin, velocity) = (precise(self.origin), precise(self.velocity));
        let [a, b, c] = corners.map(|corner| precise(corner) - origin);
        let volumes = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(velocity));
        let any = |test: fn(f64) -> bool| test(volumes[0]) | test(volumes[1]) | test(volumes[2]);
        if any(|volume| volume < 0.0) & any(|volume| volume > 0.0) {
            return Some(None);
        }
        let normal = (b - a).cross(c - a);
        let facing = normal.dot(velocity);
        let time = (normal.dot(a) / facing) as f32;
        let normal = || (normal.normalize() * -facing.signum()).as_vec3().resize();
        (facing != 0.0).then(|| (time >= 0.0).then(|| Entry { time, normal: normal() }))
    }
}
