//! Random shapes with their own `f64` formulas, which judge the library's answers.
//!
//! The signed distance of two convex shapes is the greatest gap between their shadows over all
//! axes. So an answer is right if its own axis shows that gap, and no other axis shows more.

use bevy::prelude::*;
use bevy_overlap::geometry::{Hit, Placed, Pose, Shape, ToShape, Unit, Vector};
use fastrand::Rng;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn in_cube<V: Vector>(rng: &mut Rng, half: f32) -> V {
    V::from_fn(|_| between(rng, -half, half))
}

pub fn direction<V: Vector>(rng: &mut Rng) -> Unit<V> {
    std::iter::repeat_with(|| in_cube(rng, 1.0)).find_map(Unit::new).unwrap()
}

/// Turns in enough random planes to reach any rotation.
pub fn rotation<V: Vector>(rng: &mut Rng) -> V::Array<V> {
    let mut axes = V::array(V::axis);
    for (i, j) in (0..V::DIM).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let (sin, cos) = between(rng, -3.2, 3.2).sin_cos();
        (axes[i], axes[j]) = (axes[i] * cos + axes[j] * sin, axes[j] * cos - axes[i] * sin);
    }
    axes
}

fn dot<V: Vector>(a: V, b: V) -> f64 {
    (0..V::DIM).map(|i| f64::from(a[i]) * f64::from(b[i])).sum()
}

#[derive(Clone, Debug)]
pub enum Kind<V> {
    Ball(f32),
    Cuboid(V),
    Capsule { half_length: f32, radius: f32 },
    Hull(Vec<V>),
    Frustum { half_height: f32, bottom: f32, top: f32 },
    Ellipsoid(V),
    Rounded(Box<Kind<V>>, f32),
}

impl<V: Vector> Kind<V> {
    /// With `exotic`, also kinds that Parry lacks.
    pub fn random(rng: &mut Rng, size: f32, exotic: bool) -> Self {
        let choice = rng.u32(..if exotic { 12 } else { 9 });
        // Round lengths make exact ties likely.
        let round = rng.bool();
        let mut length =
            || size * if round { rng.u32(1..=4) as f32 / 4.0 } else { between(rng, 0.1, 1.0) };
        let (a, b, c) = (length(), length(), length());
        let lengths = V::from_fn(|_| length());
        let mut hull = |count| Self::Hull((0..count).map(|_| in_cube(rng, size)).collect());
        match choice {
            0 => Self::Ball(a),
            1 => Self::Cuboid(lengths),
            2 => Self::Capsule { half_length: a, radius: b },
            3 => hull(2),
            4 => hull(3),
            6 if V::DIM == 3 => Self::Frustum { half_height: a, bottom: b, top: b },
            7 if V::DIM == 3 => Self::Frustum { half_height: a, bottom: b, top: 0.0 },
            8 => Self::Rounded(Self::Cuboid(lengths).into(), a / 4.0),
            9 if V::DIM == 3 => Self::Frustum { half_height: a, bottom: b, top: c },
            10 => Self::Ellipsoid(lengths),
            11 => hull(300),
            _ => hull(12),
        }
    }

    pub fn shape(&self) -> Shape<V> {
        match self {
            &Self::Ball(radius) => Shape::hypersphere(radius),
            &Self::Cuboid(half) => Shape::cuboid(half),
            &Self::Capsule { half_length, radius } => {
                Shape::capsule(V::axis(1) * -half_length, V::axis(1) * half_length, radius)
            }
            Self::Hull(points) => Shape::convex_hull(points.iter().copied()),
            &Self::Ellipsoid(radii) => Shape::ellipsoid(radii),
            Self::Rounded(inner, radius) => inner.shape().rounded(*radius),
            &Self::Frustum { half_height, bottom, top } => {
                let shape = ConicalFrustum {
                    radius_top: top,
                    radius_bottom: bottom,
                    height: 2.0 * half_height,
                }
                .to_shape();
                (&shape as &dyn std::any::Any).downcast_ref().cloned().expect("a frustum is 3D")
            }
        }
        .unwrap()
    }

    /// The top of the shadow on an axis of any length.
    fn height(&self, axis: &[f64]) -> f64 {
        let length = axis.iter().map(|x| x * x).sum::<f64>().sqrt();
        let scaled = |by: V| axis.iter().enumerate().map(move |(i, x)| x * f64::from(by[i]));
        match self {
            &Self::Ball(radius) => f64::from(radius) * length,
            &Self::Cuboid(half) => scaled(half).map(f64::abs).sum(),
            &Self::Capsule { half_length, radius } => {
                f64::from(half_length) * axis[1].abs() + f64::from(radius) * length
            }
            Self::Hull(points) => {
                points.iter().map(|&point| scaled(point).sum()).fold(f64::MIN, f64::max)
            }
            &Self::Ellipsoid(radii) => scaled(radii).map(|x| x * x).sum::<f64>().sqrt(),
            Self::Rounded(inner, radius) => inner.height(axis) + f64::from(*radius) * length,
            &Self::Frustum { half_height, bottom, top } => {
                let (across, along) = (axis[0].hypot(axis[2]), f64::from(half_height) * axis[1]);
                (f64::from(top) * across + along).max(f64::from(bottom) * across - along)
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Body<V: Vector> {
    pub kind: Kind<V>,
    pub shape: Shape<V>,
    pub pose: Pose<V>,
    pub size: f32,
}

impl<V: Vector> Body<V> {
    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }

    fn is_curved(&self) -> bool {
        let stretched =
            self.pose.axes().as_ref().iter().any(|axis| (axis.length() - 1.0).abs() > 1e-5);
        matches!(self.kind, Kind::Frustum { .. } | Kind::Ellipsoid(_))
            || stretched && self.shape.radius() > 0.0
    }

    pub fn height(&self, axis: V) -> f64 {
        let local = V::array(|i| dot(self.pose.axes()[i], axis));
        self.kind.height(local.as_ref()) + dot(self.pose.translation(), axis)
    }
}

/// Two shapes, and a direction in which to cast the first.
#[derive(Debug)]
pub struct Trial<V: Vector> {
    pub a: Body<V>,
    pub b: Body<V>,
    pub direction: Unit<V>,
    pub reach: f32,
}

/// Axes that someone else believes in.
pub struct Rivals<V> {
    pub axes: Vec<V>,
    /// Whether to search for a better axis as well.
    pub disagree: bool,
}

impl<V: Vector> Trial<V> {
    /// Sizes differ by up to 10,000. Poses are general, axis-aligned, concentric or touching.
    pub fn random(rng: &mut Rng, exotic: bool) -> Self {
        let small = [1.0, 1.0, 1e-3, 1e2][rng.usize(..4)];
        let large = small * [1.0, 1.0, 1.0, 10.0, 1e2, 1e4][rng.usize(..6)];
        let aligned = rng.u32(..3) == 0;
        let mut body = |size| {
            let mut axes = if aligned { V::array(V::axis) } else { rotation::<V>(rng) };
            if exotic && rng.u32(..3) == 0 {
                axes = V::array(|i| axes[i] * [-1.0, 0.5, 1.0, 1.5][rng.usize(..4)]);
                axes[0] = axes[0] + axes[1] * between(rng, -0.3, 0.3);
            }
            let kind = Kind::random(rng, size, exotic);
            Body { shape: kind.shape(), kind, pose: Pose::new(axes, V::ZERO), size }
        };
        let (mut a, mut b) = (body(large), body(small));
        let side =
            if aligned { Unit::new(V::axis(rng.usize(..V::DIM))).unwrap() } else { direction(rng) };
        let touching = a.placed().support(side).unwrap() - b.placed().support(-side).unwrap();
        b.pose = b.pose.shifted(match rng.u32(..8) {
            0 => V::ZERO,
            1 => touching,
            2 => *side * (a.height(*side) + b.height(-*side)) as f32,
            3 => *side * between(rng, 0.0, large + small),
            4 | 5 => touching + in_cube::<V>(rng, small),
            _ => in_cube(rng, large + small),
        });
        if rng.bool() {
            std::mem::swap(&mut a, &mut b);
        }
        let aim = b.pose.translation() - a.pose.translation() + in_cube::<V>(rng, large);
        let direction = if aligned && rng.bool() { side } else { Unit::new(aim).unwrap() };
        Self { a, b, direction, reach: 4.0 * large }
    }

    /// The tolerance that the docs promise, with sizes here being radii.
    pub fn tolerance(&self) -> f64 {
        let offset = (self.b.pose.translation() - self.a.pose.translation()).length();
        let (small, large) = (self.a.size.min(self.b.size), self.a.size.max(self.b.size));
        f64::from(2e-4 * small + 4e-6 * (large + offset))
    }

    /// Deep inside a curved shape the docs allow a share of the depth as well.
    fn depth_tolerance(&self) -> f64 {
        let depth = self.a.placed().contact(self.b.placed()).map_or(0.0, |contact| contact.depth);
        let curved = self.a.is_curved() || self.b.is_curved();
        self.tolerance() + if curved { 1e-3 * f64::from(depth) } else { 0.0 }
    }

    /// The gap on an axis between `b` and everywhere that `a` passes in `travel`.
    fn gap(&self, axis: V, travel: f32) -> f64 {
        let swept = (dot(axis, *self.direction) * f64::from(travel)).max(0.0);
        (-self.b.height(-axis) - self.a.height(axis) - swept) / dot(axis, axis).sqrt()
    }

    /// Checks overlap, distance, depth and the cast. Returns what is wrong.
    pub fn judge(&self, rivals: &Rivals<V>, rng: &mut Rng) -> Result<(), String> {
        let (a, b, tolerance) = (self.a.placed(), self.b.placed(), self.depth_tolerance());
        let require = |what: &str, error: f64| {
            (error <= tolerance)
                .then_some(())
                .ok_or_else(|| format!("{what} is off by {:.1} tolerances", error / tolerance))
        };
        let steps = if rivals.disagree { 400 } else { 0 };
        let mut best = |own: V, score: &dyn Fn(V) -> f64| {
            climb(rivals.axes.iter().copied().chain([own]), steps, rng, score)
        };

        let (signed, normal, on_a) = match (a.separating_axis(b), a.contact(b), a.closest_points(b))
        {
            (Some(axis), ..) if self.gap(*axis, 0.0) < -tolerance => {
                return Err("the axis does not separate".into());
            }
            (Some(_), Some(_), _) | (None, None, _) => {
                return Err("overlap and contact disagree".into());
            }
            (_, Some(contact), _) => (
                -contact.depth,
                contact.normal,
                contact.point + contact.normal * (contact.depth / 2.0),
            ),
            (Some(axis), _, None) => (0.0, *axis, a.support(axis).unwrap()),
            (_, _, Some(closest)) => (closest.distance, closest.normal, closest.on_a),
        };
        let widest = best(normal, &|axis| self.gap(axis, 0.0));
        require("the distance or depth", widest - f64::from(signed))?;
        require("the distance alone", f64::from(a.distance(b) - signed.max(0.0)).abs())?;
        require("the normal", f64::from(signed) - self.gap(normal, 0.0))?;
        require(
            "the normal's length",
            f64::from((normal.length() - 1.0).abs()) * tolerance / 1e-4,
        )?;
        if signed != 0.0 {
            for (body, point, out) in
                [(&self.a, on_a, normal), (&self.b, on_a + normal * signed, -normal)]
            {
                require("a witness", best(out, &|axis| dot(axis, point) - body.height(axis)))?;
            }
        }

        match a.cast_shape(self.direction, self.reach, b) {
            Some(Hit { distance, normal, point, .. }) => {
                require("the cast's stop", best(-normal, &|axis| self.gap(axis, distance)))?;
                if distance > 0.0 {
                    require("the cast's overshoot", -self.gap(-normal, distance))?;
                    require(
                        "the cast's point",
                        best(normal, &|axis| dot(axis, point) - self.b.height(axis)),
                    )?;
                }
            }
            None if rivals.disagree => {
                let (mover, path) = (self.a.clone(), *self.direction * self.reach);
                let swept = move |way: Unit<V>| {
                    mover.placed().support(way).unwrap()
                        + if way.dot(path) > 0.0 { path } else { V::ZERO }
                };
                let (swept, origin) = (Shape::custom(swept).unwrap(), Pose::default());
                let swept = swept.at(&origin);
                let axis = swept
                    .separating_axis(b)
                    .map_or_else(|| swept.contact(b).unwrap().normal, |axis| *axis);
                // Any axis with a gap proves a miss. Along so long a path, the least lean hides one.
                let square = axis - *self.direction * axis.dot(*self.direction);
                let gaps = [axis, square, normal].map(|axis| self.gap(axis, self.reach));
                require("the cast's miss", -gaps.into_iter().fold(f64::MIN, f64::max))?;
            }
            None => {}
        }
        Ok(())
    }
}

/// The best score among `starts` and the unit axes that a random walk uphill finds.
pub fn climb<V: Vector>(
    starts: impl Iterator<Item = V>,
    steps: u32,
    rng: &mut Rng,
    score: &dyn Fn(V) -> f64,
) -> f64 {
    let scored = |axis: V| (score(axis), axis);
    let higher = |a: (f64, V), b: (f64, V)| if b.0 > a.0 || a.0.is_nan() { b } else { a };
    let mut best = starts
        .filter_map(Unit::new)
        .map(|axis| scored(*axis))
        .reduce(higher)
        .unwrap_or((f64::NAN, V::ZERO));
    for step in 0..steps {
        let stride = 4.0 * 1e-4_f32.powf(step as f32 / steps as f32);
        best = higher(best, scored((best.1 + in_cube::<V>(rng, stride)).normalize_or_zero()));
    }
    best.0
}

/// Fails with a tally of faults and the first few in full.
pub fn run_trials(count: u64, mut trial: impl FnMut(&mut Rng) -> Result<(), String>) {
    let faults: Vec<_> = (0..count)
        .filter_map(|seed| Some((seed, trial(&mut Rng::with_seed(seed)).err()?)))
        .collect();
    let shown: Vec<_> =
        faults.iter().take(12).map(|(seed, fault)| format!("seed {seed}: {fault:.300}")).collect();
    assert!(faults.is_empty(), "{} of {count} are wrong:\n{}", faults.len(), shown.join("\n"));
}
