//! Every kind of collider that the sandbox offers, and how each is made.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_overlap::prelude::*;

use crate::scene::{Body, Space};

pub struct Parameter {
    pub name: &'static str,
    pub default: f32,
    pub range: RangeInclusive<f32>,
}

type Built<V> = Result<Collider<V>, ShapeError>;

enum Recipe {
    Flat(fn(&[f32], &[Vec2]) -> Built<Vec2>),
    Curve(fn(&[f32], f32) -> Vec2),
    Solid(fn(&[f32]) -> Built<Vec3>),
    Hyper(fn(&[f32]) -> Collider4d),
}

pub struct Kind {
    pub name: &'static str,
    pub space: Space,
    pub parameters: &'static [Parameter],
    /// Corners that can be dragged.
    pub points: &'static [Vec2],
    recipe: Recipe,
}

#[derive(Clone)]
pub enum AnyCollider {
    Flat(Collider2d),
    Solid(Collider3d),
    Hyper(Collider4d),
}

impl Kind {
    const fn new(name: &'static str, parameters: &'static [Parameter], recipe: Recipe) -> Self {
        let space = match recipe {
            Recipe::Flat(_) | Recipe::Curve(_) => Space::Flat,
            Recipe::Solid(_) => Space::Solid,
            Recipe::Hyper(_) => Space::Hyper,
        };
        Self { name, space, parameters, points: &[], recipe }
    }

    const fn of_points(
        name: &'static str,
        points: &'static [Vec2],
        make: fn(&[f32], &[Vec2]) -> Built<Vec2>,
    ) -> Self {
        Self { points, ..Self::new(name, &[], Recipe::Flat(make)) }
    }

    pub fn curve(&self, body: &Body) -> Option<ParametricCurve<Vec2>> {
        let (&Recipe::Curve(curve), parameters) = (&self.recipe, body.parameters.clone()) else {
            return None;
        };
        Some(ParametricCurve::new(move |t| curve(&parameters, t * TAU)).with_tolerance(1e-3))
    }

    pub fn build(&self, body: &Body) -> Result<AnyCollider, ShapeError> {
        Ok(match self.recipe {
            Recipe::Flat(make) => AnyCollider::Flat(make(&body.parameters, &body.points)?),
            Recipe::Curve(_) => AnyCollider::Flat(
                Shape::parametric(self.curve(body).expect("it is a curve"))?.into(),
            ),
            Recipe::Solid(make) => AnyCollider::Solid(make(&body.parameters)?),
            Recipe::Hyper(make) => AnyCollider::Hyper(make(&body.parameters)),
        })
    }
}

pub fn named(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name))
}

const fn length(name: &'static str, default: f32) -> Parameter {
    Parameter { name, default, range: 0.05..=6.0 }
}

const fn number(name: &'static str, default: f32, range: RangeInclusive<f32>) -> Parameter {
    Parameter { name, default, range }
}

const RADIUS: &[Parameter] = &[length("radius", 1.0)];
const OBLONG: &[Parameter] = &[length("half width", 1.3), length("half height", 0.8)];
const BLOCK: &[Parameter] =
    &[length("half width", 1.1), length("half height", 0.7), length("half depth", 0.8)];
const ROD: &[Parameter] = &[length("radius", 0.65), length("length", 1.6)];
const PENTAGON: &[Vec2] =
    &[vec2(-1.2, -0.9), vec2(0.9, -1.2), vec2(1.5, 0.3), vec2(0.2, 1.3), vec2(-1.3, 0.6)];
const ARROW: &[Vec2] = &[
    vec2(-1.3, -1.1),
    vec2(0.0, -0.3),
    vec2(1.3, -1.1),
    vec2(0.9, 0.6),
    vec2(0.0, 1.3),
    vec2(-0.9, 0.6),
];

/// A point of a circle, pushed out toward a square as `exponent` grows past 2.
fn squircle(angle: f32, exponent: f32) -> Vec2 {
    let way = Vec2::from_angle(angle);
    way / way.abs().powf(exponent).element_sum().powf(exponent.recip())
}

fn heart(angle: f32) -> Vec2 {
    let wave = |times: f32| (times * angle).cos();
    vec2(
        16.0 * angle.sin().powi(3),
        13.0 * wave(1.0) - 5.0 * wave(2.0) - 2.0 * wave(3.0) - wave(4.0) + 2.0,
    ) / 16.0
}

fn dumbbell<V: Dimension>(radius: f32, length: f32) -> Built<V> {
    let end = V::axis(0) * (length / 2.0 + radius / 2.0);
    let ball = Collider::hypersphere(radius);
    Collider::compound([
        (end, ball.clone()),
        (-end, ball),
        (V::ZERO, Collider::capsule(end, -end, radius / 3.0)),
    ])
}

/// A ball drawn out to a point, known only by its support function.
fn raindrop<V: Dimension>(radius: f32, length: f32) -> Built<V> {
    Collider::custom(
        move |way: Unit<V>| {
            if way[1] * length > radius { V::axis(1) * length } else { *way * radius }
        },
    )
}

fn rock(size: f32) -> Built<Vec3> {
    let mut rng = fastrand::Rng::with_seed(4);
    Collider3d::convex_hull(
        (0..20).map(|_| (vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize() * size),
    )
}

use Recipe::{Curve, Flat, Hyper, Solid};

#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    Kind::new("circle", RADIUS, Flat(|p, _| Ok(Circle::new(p[0]).into()))),
    Kind::new("ellipse", OBLONG, Flat(|p, _| Ok(Ellipse::new(p[0], p[1]).into()))),
    Kind::new("rectangle", OBLONG, Flat(|p, _| Ok(Rectangle::new(2.0 * p[0], 2.0 * p[1]).into()))),
    Kind::new("upright rectangle", OBLONG, Flat(|p, _| Ok(Collider2d::aabb(vec2(p[0], p[1]))))),
    Kind::new("rounded rectangle", OBLONG, Flat(|p, _| Ok(Collider2d::from(Rectangle::new(p[0], p[1])).rounded(0.4)))),
    Kind::new("stadium", ROD, Flat(|p, _| Ok(Capsule2d::new(p[0], p[1]).into()))),
    Kind::new("regular polygon", &[length("radius", 1.2), number("sides", 6.0, 3.0..=1024.0)],
        Flat(|p, _| Ok(RegularPolygon::new(p[0], p[1] as u32).into()))),
    Kind::new("sector", &[length("radius", 1.3), number("half angle", 135.0, 5.0..=180.0)],
        Flat(|p, _| Ok(CircularSector::new(p[0], p[1].to_radians()).into()))),
    Kind::of_points("segment", &[vec2(-1.2, -0.5), vec2(1.2, 0.5)], |_, points| Collider2d::convex_hull(points.to_vec())),
    Kind::of_points("triangle", &[vec2(-1.1, -0.8), vec2(1.2, -0.6), vec2(0.0, 1.2)], |_, points| Collider2d::convex_hull(points.to_vec())),
    Kind::of_points("convex polygon", PENTAGON, |_, points| Collider2d::convex_hull(points.to_vec())),
    Kind::of_points("concave polygon", ARROW, |_, points| Collider2d::polygon(points.to_vec())),
    Kind::of_points("polyline", ARROW, |_, points| Collider2d::polyline(points.to_vec())),
    Kind::new("half-plane", &[], Flat(|_, _| Ok(Collider2d::half_space(Dir2::Y)))),
    Kind::new("flat compound", ROD, Flat(|p, _| dumbbell(p[0], p[1]))),
    Kind::new("flat custom", ROD, Flat(|p, _| raindrop(p[0], p[1]))),
    Kind::new("parametric ellipse", OBLONG, Curve(|p, angle| Vec2::from_angle(angle) * vec2(p[0], p[1]))),
    Kind::new("superellipse", &[length("half width", 1.3), length("half height", 0.9), number("exponent", 4.0, 0.6..=10.0)],
        Curve(|p, angle| squircle(angle, p[2]) * vec2(p[0], p[1]))),
    Kind::new("star", &[length("radius", 1.2), number("arms", 5.0, 2.0..=12.0), number("depth", 0.35, 0.0..=0.8)],
        Curve(|p, angle| Vec2::from_angle(angle) * p[0] * (1.0 + p[2] * (p[1].round() * angle).sin()))),
    Kind::new("heart", &[length("size", 1.4)], Curve(|p, angle| heart(angle) * p[0])),

    Kind::new("sphere", RADIUS, Solid(|p| Ok(Sphere::new(p[0]).into()))),
    Kind::new("ellipsoid", BLOCK, Solid(|p| Ok(Shape::ellipsoid(Vec3::from_slice(p))?.into()))),
    Kind::new("box", BLOCK, Solid(|p| Ok(Shape::cuboid(Vec3::from_slice(p))?.into()))),
    Kind::new("upright box", BLOCK, Solid(|p| Ok(Collider3d::aabb(Vec3::from_slice(p))))),
    Kind::new("rounded box", BLOCK, Solid(|p| Ok(Collider3d::from(Cuboid::new(p[0], p[1], p[2])).rounded(0.35)))),
    Kind::new("capsule", ROD, Solid(|p| Ok(Capsule3d::new(p[0], p[1]).into()))),
    Kind::new("cylinder", ROD, Solid(|p| Ok(Cylinder::new(p[0], p[1]).into()))),
    Kind::new("cone", ROD, Solid(|p| Ok(Cone::new(p[0], p[1]).into()))),
    Kind::new("frustum", &[length("top radius", 0.5), length("base radius", 1.0), length("height", 1.4)],
        Solid(|p| Ok(ConicalFrustum { radius_top: p[0], radius_bottom: p[1], height: p[2] }.into()))),
    Kind::new("tetrahedron", &[length("size", 1.6)], Solid(|p| Collider3d::convex_hull(Tetrahedron::default().vertices.map(|it| it * p[0])))),
    Kind::new("prism", ROD, Solid(|p| Ok(Extrusion::new(RegularPolygon::new(p[0], 6), p[1]).into()))),
    Kind::new("convex hull", RADIUS, Solid(|p| rock(p[0]))),
    Kind::new("triangle mesh", RADIUS, Solid(|p| Collider3d::trimesh_from_mesh(&Torus::new(0.6 * p[0], 1.3 * p[0]).into()))),
    Kind::new("half-space", &[], Solid(|_| Ok(Collider3d::half_space(Dir3::Y)))),
    Kind::new("compound", ROD, Solid(|p| dumbbell(p[0], p[1]))),
    Kind::new("custom", ROD, Solid(|p| raindrop(p[0], p[1]))),
    Kind::new("parametric surface", &[length("radius", 0.8), length("half height", 1.1), number("exponent", 3.0, 1.2..=8.0)],
        Solid(|p| Collider3d::parametric_surface(|u, v| {
            Quat::from_rotation_y(u * TAU) * (squircle((v - 0.5) * PI, p[2]) * vec2(p[0], p[1])).extend(0.0)
        }))),

    Kind::new("hypersphere", RADIUS, Hyper(|p| Collider4d::hypersphere(p[0]))),
    Kind::new("hypercube", &[length("half side", 0.8)], Hyper(|p| Collider4d::aabb(Vec4::splat(p[0])))),
];

#[test]
fn every_kind_builds_at_its_defaults_and_at_the_ends_of_its_ranges() {
    for kind in KINDS {
        let mut body = Body::new(kind, Vec4::ZERO);
        assert!(
            kind.build(&body).is_ok() && std::ptr::eq(named(kind.name).unwrap(), kind),
            "{}",
            kind.name
        );
        for end in [RangeInclusive::start, RangeInclusive::end] {
            body.parameters =
                kind.parameters.iter().map(|parameter| *end(&parameter.range)).collect();
            assert_eq!(kind.build(&body).err(), None, "{}", kind.name);
        }
    }
}
