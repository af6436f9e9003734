//! Inputs that other collision libraries got wrong, each in both orders, and moved, turned and scaled.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_overlap::geometry::{Contact, Hit, Placed, Pose, Shape, ToShape, Unit, Vector};
use fastrand::Rng;

use crate::oracle::{in_cube, rotation};

/// One variation of the world. Results are taken back to the case's own terms.
struct Frame<V: Vector> {
    pose: Pose<V>,
    scale: f32,
}

type At<'a, V> = (&'a Shape<V>, V);

fn frames<V: Vector>() -> impl Iterator<Item = Frame<V>> {
    (0..24).map(|seed| {
        let (rng, scale) = (&mut Rng::with_seed(seed), [1.0, 1e-3, 1e3][seed as usize % 3]);
        let axes = if seed % 12 < 3 { V::array(V::axis) } else { rotation::<V>(rng) };
        let shift = if seed < 12 { V::ZERO } else { in_cube(rng, 2.0 * scale) };
        Frame { pose: Pose::new(V::array(|i| axes[i] * scale), shift), scale }
    })
}

impl<V: Vector> Frame<V> {
    fn with<R>(&self, a: At<V>, b: At<V>, ask: impl Fn(Placed<V>, Placed<V>) -> R) -> R {
        let pose = |position| Pose::new(*self.pose.axes(), self.pose.transform_point(position));
        ask(a.0.at(&pose(a.1)), b.0.at(&pose(b.1)))
    }

    fn unturned(&self, normal: V) -> V {
        V::from_fn(|i| self.pose.axes()[i].dot(normal) / self.scale)
    }

    fn direction(&self, direction: V) -> Unit<V> {
        Unit::new(self.pose.transform_vector(*Unit::new(direction).unwrap())).unwrap()
    }

    fn overlaps(&self, a: At<V>, b: At<V>) -> bool {
        let (forward, backward) = self.with(a, b, |a, b| (a.overlaps(b), b.overlaps(a)));
        assert_eq!(forward, backward);
        forward
    }

    /// From each order, with the normal from `a` toward `b`.
    fn contacts(&self, a: At<V>, b: At<V>) -> [Contact<V>; 2] {
        self.with(a, b, |a, b| [(a.contact(b).unwrap(), 1.0), (b.contact(a).unwrap(), -1.0)]).map(
            |(mut it, sign)| {
                it.depth /= self.scale;
                it.normal = self.unturned(it.normal) * sign;
                it
            },
        )
    }

    /// From each order, with `b`'s normal.
    fn casts(&self, a: At<V>, direction: V, limit: f32, b: At<V>) -> [Option<Hit<V>>; 2] {
        let (way, limit) = (self.direction(direction), limit * self.scale);
        self.with(a, b, |a, b| {
            [(a.cast_shape(way, limit, b), 1.0), (b.cast_shape(-way, limit, a), -1.0)]
        })
        .map(|(hit, sign)| {
            hit.map(|mut it| {
                it.distance /= self.scale;
                it.normal = self.unturned(it.normal) * sign;
                it
            })
        })
    }

    fn ray(&self, origin: V, direction: V, target: &Shape<V>) -> Option<f32> {
        let hit = target.at(&self.pose).cast_ray(
            self.pose.transform_point(origin),
            self.direction(direction),
            f32::INFINITY,
        );
        hit.map(|hit| hit.distance / self.scale)
    }
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected}");
}

fn shape<P: ToShape>(primitive: P) -> Shape<P::Vector> {
    primitive.to_shape().unwrap()
}

fn cuboid<V: Vector>(half_extents: V) -> Shape<V> {
    Shape::cuboid(half_extents).unwrap()
}

#[test]
fn shared_centre() {
    let (large, small) = (shape(Cylinder::new(100.0, 100.0)), shape(Cylinder::new(1.0, 3.0)));
    for frame in frames() {
        let overlaps = |at| frame.overlaps((&large, Vec3::ZERO), (&small, at));
        assert_eq!(
            [Vec3::ZERO, Vec3::Y * 51.6, Vec3::X * 101.1].map(overlaps),
            [true, false, false]
        );
        frame
            .contacts((&large, Vec3::ZERO), (&small, Vec3::ZERO))
            .iter()
            .for_each(|it| assert_near(it.depth, 51.5, 1e-3));
    }
}

#[test]
fn shared_axis() {
    let (circle, capsule) = (shape(Circle::new(10.0)), shape(Capsule2d::new(10.0, 80.0)));
    for contact in
        frames().flat_map(|frame| frame.contacts((&circle, Vec2::Y * 20.0), (&capsule, Vec2::ZERO)))
    {
        assert_near(contact.depth, 20.0, 1e-4);
        assert_near(contact.normal.x.abs(), 1.0, 1e-5);
    }
}

#[test]
fn big_beside_small() {
    let floor = cuboid(Vec3::splat(50.0));
    for (frame, length) in
        frames().flat_map(|frame| [1.0, 0.0].map(|length| (Frame { ..frame }, length)))
    {
        let capsule = shape(Capsule3d::new(0.5, length));
        assert!((0..200).all(|k| {
            frame
                .overlaps((&capsule, Vec3::Y * (0.005 * k as f32 - 0.5)), (&floor, Vec3::Y * -50.0))
        }));
    }
}

#[test]
fn exact_touch() {
    let cube = cuboid(Vec3::splat(0.5));
    for (frame, (x, depth)) in
        frames().flat_map(|frame| [(1.5, 0.0), (1.2, 0.3)].map(|case| (Frame { ..frame }, case)))
    {
        assert!(frame.overlaps((&cube, Vec3::X * 0.5), (&cube, Vec3::X * x)));
        for contact in frame.contacts((&cube, Vec3::X * 0.5), (&cube, Vec3::X * x)) {
            assert_near(contact.depth, depth, 1e-5);
            assert_near(contact.normal.x, 1.0, 1e-5);
        }
    }
}

#[test]
fn argument_order() {
    let (square, tall) = (cuboid(Vec2::ONE), cuboid(Vec2::new(1.0, 2.0)));
    for frame in frames() {
        let distances = frame.with((&square, Vec2::ZERO), (&tall, Vec2::X * -5.573167), |a, b| {
            [a.distance(b), b.distance(a)]
        });
        distances.iter().for_each(|distance| assert_near(distance / frame.scale, 3.573167, 1e-5));
    }
}

#[test]
fn centre_on_a_corner() {
    let (circle, square) = (shape(Circle::new(1.0)), cuboid(Vec2::ONE));
    for contact in
        frames().flat_map(|frame| frame.contacts((&square, Vec2::ZERO), (&circle, Vec2::ONE)))
    {
        assert_near(contact.depth, 1.0, 1e-5);
        assert_near(contact.normal.length(), 1.0, 1e-5);
        assert!(contact.normal.min_element() > -1e-5);
    }
}

#[test]
fn long_thin_triangle() {
    let triangle =
        shape(Triangle2d::new(vec2(64.0, 507.0), vec2(440.0, 326.0), vec2(1072.0, 507.0)));
    let capsule = shape(Capsule2d::new(10.0, 10.0));
    for contact in frames().flat_map(|frame| {
        frame.contacts((&triangle, Vec2::ZERO), (&capsule, vec2(381.592, 348.491)))
    }) {
        assert_near(contact.depth, 9.4363, 1e-3);
        assert_near(contact.normal.distance(vec2(-0.43374, -0.90104)), 0.0, 1e-4);
    }
}

#[test]
fn nearly_flat() {
    let triangle = shape(Triangle3d::new(
        vec3(9.0, -0.9, -6.0),
        vec3(9.0, -0.9, 4.0),
        vec3(-11.0, -0.899999, 4.0),
    ));
    let capsule = shape(Capsule3d::new(0.5, 1.0));
    for contact in
        frames().flat_map(|frame| frame.contacts((&triangle, Vec3::ZERO), (&capsule, Vec3::ZERO)))
    {
        assert_near(contact.depth, 0.1, 1e-5);
        assert_near(contact.normal.y, 1.0, 1e-5);
    }
}

#[test]
fn cast_at_a_huge_floor() {
    let (ball, floor) = (shape(Sphere::new(0.5166)), cuboid(vec3(500.0, 0.5, 500.0)));
    for hit in frames().flat_map(|frame| {
        frame.casts((&ball, vec3(1.4, 1.177, 2.8)), Vec3::NEG_Y, 10.0, (&floor, Vec3::Y * -0.5))
    }) {
        assert_near(hit.unwrap().distance, 0.6604, 2e-4);
        assert_near(hit.unwrap().normal.y, 1.0, 1e-5);
    }
}

#[test]
fn one_float_decides() {
    let (square, segment) =
        (cuboid(Vec2::splat(2.0)), shape(Segment2d::new(vec2(1.0, 1.0), vec2(124.0, 1.0))));
    for x in [15.689464, 15.689465, 15.689466] {
        let cast = |frame: Frame<Vec2>| {
            frame.casts(
                (&square, vec2(x, 54.00709)),
                vec2(0.0081385, -0.999966),
                100.0,
                (&segment, Vec2::ZERO),
            )
        };
        frames().flat_map(cast).for_each(|hit| assert_near(hit.unwrap().distance, 51.0088, 2e-4));
    }
}

#[test]
fn cast_from_inside() {
    let (ball, floor) = (shape(Sphere::new(1.0)), cuboid(vec3(20.0, 1.0, 20.0)));
    for hit in frames().flat_map(|frame| {
        frame.casts((&ball, Vec3::Y * 0.8), vec3(0.1, 1.0, 0.0), 10.0, (&floor, Vec3::NEG_Y))
    }) {
        assert_eq!(hit.unwrap().distance, 0.0);
        assert_near(hit.unwrap().normal.y, 1.0, 1e-5);
    }
}

#[test]
fn subnormal_motion() {
    let (ball, triangle) = (
        shape(Sphere::new(0.375)),
        shape(Triangle3d::new(Vec3::X, Vec3::Z, Vec3::NEG_ONE.with_y(0.0))),
    );
    for frame in frames() {
        assert_eq!(
            frame.casts(
                (&ball, Vec3::ZERO),
                Vec3::Y * 6.9e-42,
                6.9e-42,
                (&triangle, Vec3::Y * 12.0)
            ),
            [None; 2]
        );
    }
}

#[test]
fn ray_parallel_to_faces() {
    let cube = Shape::convex_hull(cuboid(Vec3::ONE).vertices().unwrap()).unwrap();
    for frame in frames() {
        for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            assert_near(frame.ray(way * -2.0, way, &cube).unwrap(), 1.0, 1e-5);
        }
    }
}

#[test]
fn ray_along_the_axis() {
    let (cylinder, cone) = (shape(Cylinder::new(3.0, 4.0)), shape(Cone::new(3.0, 4.0)));
    for frame in frames() {
        assert_eq!(frame.ray(Vec3::ZERO, Vec3::Y, &cylinder), Some(0.0));
        for target in [&cylinder, &cone] {
            assert_near(frame.ray(Vec3::Y * 5.0, Vec3::NEG_Y, target).unwrap(), 3.0, 1e-4);
        }
    }
}

#[test]
fn collapsed_triangle() {
    let (triangle, point) = (
        shape(Triangle3d::new(Vec3::ZERO, Vec3::X * 100.0, Vec3::X * 160.0)),
        shape(Sphere::new(0.0)),
    );
    for frame in frames() {
        let distances =
            frame.with((&triangle, Vec3::ZERO), (&point, vec3(10.0, 10.0, 0.0)), |a, b| {
                [a.distance(b), b.distance(a)]
            });
        distances.iter().for_each(|distance| assert_near(distance / frame.scale, 10.0, 1e-4));
    }
}

#[test]
fn tiny_or_poor_hulls() {
    let tiny = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|point| point * 1e-23).to_vec();
    let collinear = (0..400).map(|i| Vec3::X * -(i as f32)).collect();
    let ball = shape(Sphere::new(1.0));
    for points in [tiny, vec![Vec3::ZERO], vec![Vec3::ZERO, Vec3::NEG_X], collinear] {
        let hull = Shape::convex_hull(points).unwrap();
        for frame in frames() {
            assert_near(
                frame.with((&hull, Vec3::ZERO), (&ball, Vec3::X * 3.0), |a, b| a.distance(b))
                    / frame.scale,
                2.0,
                1e-4,
            );
            frame
                .contacts((&hull, Vec3::ZERO), (&ball, Vec3::ZERO))
                .iter()
                .for_each(|it| assert_near(it.depth, 1.0, 1e-4));
        }
    }
    assert!(Shape::convex_hull([Vec3::ZERO, Vec3::NAN]).is_err());
    assert!(Shape::<Vec3>::convex_hull([]).is_err());
}

#[test]
fn fine_outline() {
    for (frame, count) in frames::<Vec2>().zip([240, 241, 1_000, 20_000].into_iter().cycle()) {
        let outline = (0..count)
            .map(|i| frame.pose.transform_point(Vec2::from_angle(TAU * i as f32 / count as f32)));
        assert_eq!(Shape::polygon(outline).unwrap().piece_count(), 1);
    }
}
