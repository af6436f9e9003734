//! The bodies and their paths, which every engine shares. A 2D scene leaves z at zero.

use bevy::prelude::*;
use bevy_overlap::geometry::Vector;
use bevy_overlap::prelude::*;
use fastrand::Rng;

#[derive(Clone, Debug)]
pub enum Kind {
    Ball(f32),
    Cuboid(Vec3),
    /// Half the segment's length, and the radius.
    Capsule(f32, f32),
    Hull(Vec<Vec3>),
    Triangle([Vec3; 3]),
    /// Half the height, and the radius.
    Cylinder(f32, f32),
    Cone(f32, f32),
}

pub const KIND_NAMES: [&str; 7] =
    ["sphere", "box", "capsule", "hull", "triangle", "cylinder", "cone"];

/// A point of the cube or square from -1 to 1.
pub fn random_point(rng: &mut Rng, dimensions: usize) -> Vec3 {
    Vec3::from_fn(|i| if i < dimensions { rng.f32() * 2.0 - 1.0 } else { 0.0 })
}

pub fn random_direction(rng: &mut Rng, dimensions: usize) -> Vec3 {
    random_point(rng, dimensions).normalize()
}

pub fn random_rotation(rng: &mut Rng, dimensions: usize) -> Quat {
    Quat::from_axis_angle(
        if dimensions == 2 { Vec3::Z } else { random_direction(rng, 3) },
        rng.f32() * 6.3,
    )
}

impl Kind {
    /// One of [`KIND_NAMES`], about `size` across.
    pub fn random(which: usize, rng: &mut Rng, dimensions: usize, size: f32) -> Self {
        let radius = size * (0.35 + 0.3 * rng.f32());
        match which {
            0 => Self::Ball(radius),
            1 => Self::Cuboid((random_point(rng, 3) * 0.2 + 0.8) * radius),
            2 => Self::Capsule(0.6 * radius, 0.6 * radius),
            3 => Self::Hull(
                (0..8 * (dimensions - 1))
                    .map(|_| random_direction(rng, dimensions) * radius * 1.2)
                    .collect(),
            ),
            4 => Self::Triangle(
                [0.0, 2.0, 4.0]
                    .map(|angle| (Vec2::from_angle(angle + rng.f32()) * radius * 1.4).extend(0.0)),
            ),
            5 => Self::Cylinder(0.8 * radius, 0.8 * radius),
            _ => Self::Cone(radius, radius),
        }
    }

    pub fn ours<V: Dimension>(&self) -> Collider<V> {
        let solid = |collider: Collider3d| {
            (&collider as &dyn std::any::Any).downcast_ref().cloned().expect("it is 3D")
        };
        let hull = |points: &[Vec3]| {
            Collider::convex_hull(points.iter().map(|point| point.resize())).unwrap()
        };
        match *self {
            Self::Ball(radius) => Collider::hypersphere(radius),
            Self::Cuboid(half) => Shape::cuboid(half.resize()).unwrap().into(),
            Self::Capsule(half, radius) => {
                Collider::capsule(V::axis(1) * -half, V::axis(1) * half, radius)
            }
            Self::Hull(ref points) => hull(points),
            Self::Triangle(ref points) => hull(points),
            Self::Cylinder(half_height, radius) => solid(Cylinder { radius, half_height }.into()),
            Self::Cone(half_height, radius) => solid(Cone::new(radius, 2.0 * half_height).into()),
        }
    }
}

#[derive(Clone)]
pub struct Body {
    pub kind: Kind,
    pub moves: bool,
    /// It bounces about in the box that reaches `room` from `home`.
    home: Vec3,
    room: Vec3,
    start: Vec3,
    velocity: Vec3,
    rotation: Quat,
    spin_axis: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Twist {
    None,
    SpreadSizes,
    HugeFloor,
    Clusters,
    Stack,
    Teleporting,
    Churn,
}

pub struct Scene {
    pub dimensions: usize,
    pub bodies: Vec<Body>,
    pub half_size: f32,
    twist: Twist,
}

impl Scene {
    /// Bodies about one unit across, with three units of room each. `mixed` has equal parts sphere,
    /// box, capsule and hull under seed 0, and a random mix of those under any other.
    pub fn new(
        dimensions: usize,
        [moving, still]: [usize; 2],
        mixed: bool,
        twist: Twist,
        seed: u64,
    ) -> Self {
        let (rng, count) = (&mut Rng::with_seed(seed), moving + still);
        let half_for = |count: usize| (3.0 * count as f32).powf((dimensions as f32).recip()) / 2.0;
        let (half_size, flat) = (half_for(count), Vec3::from_fn(|i| f32::from(i < dimensions)));
        let clusters: Vec<Vec3> =
            (0..20).map(|_| random_point(rng, dimensions) * 5_000.0).collect();
        let mix: Vec<usize> =
            (0..8).map(|i| if seed == 0 { i % 4 } else { rng.usize(..4) }).collect();
        let body = |index: usize| {
            let (home, room) = match twist {
                Twist::Clusters => (clusters[index % 20], flat * half_for(count / 20)),
                Twist::Stack => (Vec3::Y * index as f32 * 0.9, flat * 0.2),
                Twist::HugeFloor => (
                    Vec3::Y * 1.5,
                    vec3(1.0, 0.0, 1.0) * (count as f32).sqrt() / 2.0 + Vec3::Y * 1.5,
                ),
                Twist::SpreadSizes => (Vec3::ZERO, flat * half_size * 2.0),
                _ => (Vec3::ZERO, flat * half_size),
            };
            // From 0.05 to 50, with ten times as many for each quartering of size.
            let size = if twist == Twist::SpreadSizes {
                (0.05 * (1e-5 + rng.f32()).powf(-0.6)).max(if index < 3 { 50.0 } else { 0.0 })
            } else {
                1.0
            };
            Body {
                kind: Kind::random(if mixed { mix[index % 8] } else { 0 }, rng, dimensions, size),
                moves: index < moving,
                home,
                room,
                start: random_point(rng, dimensions) * room,
                velocity: random_direction(rng, dimensions) * 0.1 * rng.f32(),
                rotation: random_rotation(rng, dimensions),
                spin_axis: if dimensions == 2 { Vec3::Z } else { random_direction(rng, 3) },
            }
        };
        let mut bodies: Vec<Body> = (0..count).map(body).collect();
        if twist == Twist::HugeFloor {
            let kind = Kind::Cuboid(vec3(500.0, 0.5, 500.0));
            bodies.push(Body {
                kind,
                moves: false,
                home: Vec3::Y * -0.5,
                start: Vec3::ZERO,
                rotation: Quat::IDENTITY,
                ..bodies[0].clone()
            });
        }
        Self { dimensions, bodies, half_size, twist }
    }

    /// Whether a body is despawned and spawned anew on this frame.
    pub fn is_replaced(&self, index: usize, frame: usize) -> bool {
        self.twist == Twist::Churn && (index + frame).is_multiple_of(10)
    }

    pub fn transform(&self, index: usize, frame: usize) -> Transform {
        let body = &self.bodies[index];
        let time = if body.moves { frame as f32 } else { 0.0 };
        let jumps = match self.twist {
            Twist::Teleporting => frame,
            Twist::Churn => (index + frame) / 10,
            _ => 0,
        };
        let start = if jumps == 0 {
            body.start
        } else {
            random_point(&mut Rng::with_seed((index << 20 | jumps) as u64), self.dimensions)
                * body.room
        };
        let room = body.room.max(Vec3::splat(1e-30));
        let phase = (start + body.velocity * time + room) / (4.0 * room);
        let bounced =
            (1.0 - 4.0 * ((phase - phase.as_ivec3().as_vec3()).abs() - 0.5).abs()) * body.room;
        Transform::from_translation(body.home + bounced)
            .with_rotation(Quat::from_axis_angle(body.spin_axis, 0.02 * time) * body.rotation)
    }
}
