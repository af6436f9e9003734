//! A shape's way from one pose to another.

use glam::{Mat3, Quat, Vec2, Vec3};

use super::tolerance::TOUCH;
use super::{Pose, Vector};

/// Steady travel in a straight line, with steady turning about a point that travels along.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_overlap::geometry::Trajectory;
///
/// let swing = Trajectory::straight(Vec2::X, Vec2::ZERO).turning(3.0).about(Vec2::ZERO);
/// assert!(swing.pose_at(0.5).translation().abs_diff_eq(Vec2::from_angle(1.5), 1e-6));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Trajectory<V: Vector> {
    start: Pose<V>,
    /// How far the pivot goes.
    travel: V,
    /// From the pivot to the shape's origin, at the start.
    arm: V,
    turn: Turn<V>,
    /// How each axis changes by scale or shear, before it is turned.
    growth: V::Array<V>,
    /// Only the arm turns.
    is_upright: bool,
}

/// A rotation by `angle` in the plane of two square unit vectors, from the first toward the second.
#[derive(Clone, Copy, Debug)]
struct Turn<V> {
    plane: [V; 2],
    angle: f32,
}

impl<V: Vector> Turn<V> {
    const NONE: Self = Self { plane: [V::ZERO; 2], angle: 0.0 };

    fn about_axis(scaled_axis: Vec3) -> Self {
        let Some(axis) = scaled_axis.try_normalize() else { return Self::NONE };
        let first = if V::DIM == 2 { Vec3::X } else { axis.any_orthonormal_vector() };
        Self { plane: [first.resize(), axis.cross(first).resize()], angle: scaled_axis.length() }
    }

    /// The shortest turn between two poses, or `None` if one is the other's mirror image.
    fn between(start: &Pose<V>, end: &Pose<V>) -> Option<Self> {
        if V::DIM > 3 || start.axes().as_ref() == end.axes().as_ref() {
            return Some(Self::NONE);
        }
        let rotation = frame(end) * frame(start).transpose();
        if rotation.determinant() < 0.0 {
            return None;
        }
        let rotation = Quat::from_mat3(&rotation).normalize();
        let shorter = if rotation.w < 0.0 { -rotation } else { rotation };
        Some(Self::about_axis(shorter.to_scaled_axis()))
    }

    /// Turns `vector` through `fraction` of the angle.
    fn apply(&self, fraction: f32, vector: V) -> V {
        let [u, v] = self.plane;
        let flat = Vec2::new(vector.dot(u), vector.dot(v));
        let change = Vec2::from_angle(self.angle * fraction).rotate(flat) - flat;
        vector + u * change.x + v * change.y
    }
}

/// A pose's axes, made square and of length one.
fn frame<V: Vector>(pose: &Pose<V>) -> Mat3 {
    let axis = |i: usize| if i < V::DIM { pose.axes()[i].resize() } else { Vec3::Z };
    let x = axis(0).normalize();
    let y = axis(1).reject_from_normalized(x).normalize();
    let z = x.cross(y);
    Mat3::from_cols(x, y, z * z.dot(axis(2)).signum())
}

impl<V: Vector> Trajectory<V> {
    /// From `start` by `travel`, with no turning.
    pub fn straight(start: impl Into<Pose<V>>, travel: V) -> Self {
        let growth = V::array(|_| V::ZERO);
        Self {
            start: start.into(),
            travel,
            arm: V::ZERO,
            turn: Turn::NONE,
            growth,
            is_upright: false,
        }
    }

    /// From one pose to another, turning the shorter way about the shape's origin. Scale changes
    /// steadily too. No turn leads to a mirror image, so that is taken on at the start.
    pub fn between(start: impl Into<Pose<V>>, end: impl Into<Pose<V>>) -> Self {
        let start: Pose<V> = start.into();
        let end: Pose<V> = end.into();
        let travel = end.translation() - start.translation();
        let Some(turn) = Turn::between(&start, &end) else {
            return Self::straight(Pose::new(*end.axes(), start.translation()), travel);
        };
        let growth = V::array(|i| {
            if turn.angle == 0.0 {
                return end.axes()[i] - start.axes()[i];
            }
            let growth = turn.apply(-1.0, end.axes()[i]) - start.axes()[i];
            // Turning back leaves some rounding, which is no growth.
            if growth.length() > 4.0 * TOUCH * start.scale() { growth } else { V::ZERO }
        });
        Self { start, travel, arm: V::ZERO, turn, growth, is_upright: false }
    }

    /// The same travel and turn, but about `pivot`, which is a point in the world at the start.
    pub fn about(self, pivot: V) -> Self {
        Self { arm: self.start.translation() - pivot, ..self }
    }

    /// Between the same two poses, but turning about the point that is at `pivot` at the end.
    pub(crate) fn ending_about(self, pivot: V) -> Self {
        let end_arm = self.pose_at(1.0).translation() - pivot;
        let arm = self.turn.apply(-1.0, end_arm);
        Self { arm, travel: pivot - (self.start.translation() - arm), ..self }
    }

    /// The way of a shape whose origin follows this one, but that never rotates.
    pub(crate) fn upright(&self) -> Self {
        Self {
            start: self.start.upright(),
            growth: V::array(|_| V::ZERO),
            is_upright: true,
            ..*self
        }
    }

    /// The pose at `fraction` of the way, from 0 to 1.
    pub fn pose_at(&self, fraction: f32) -> Pose<V> {
        let travelled = self.travel * fraction;
        if fraction == 0.0 || self.is_straight() {
            return self.start.shifted(travelled);
        }
        let axis = |i: usize| self.start.axes()[i] + self.growth[i] * fraction;
        let turned = if self.is_upright { 0.0 } else { fraction };
        let axes = V::array(|i| self.turn.apply(turned, axis(i)));
        let swung = self.turn.apply(fraction, self.arm) - self.arm;
        Pose::new(axes, self.start.translation() + (travelled + swung))
    }

    #[inline]
    pub(crate) fn start(&self) -> &Pose<V> {
        &self.start
    }

    #[inline]
    pub(crate) fn travel(&self) -> V {
        self.travel
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.start.is_valid() && self.pose_at(1.0).is_valid()
    }

    #[inline]
    pub(crate) fn is_straight(&self) -> bool {
        self.turn.angle == 0.0 && self.is_rigid()
    }

    #[inline]
    pub(crate) fn is_rigid(&self) -> bool {
        self.growth.as_ref().iter().all(|&growth| growth == V::ZERO)
    }

    /// The velocity of the shape's point that is at `point` after `fraction` of the way.
    pub(crate) fn velocity_at(&self, fraction: f32, point: V) -> V {
        let [u, v] = self.turn.plane;
        let arm = point - (self.start.translation() - self.arm + self.travel * fraction);
        self.travel + (v * arm.dot(u) - u * arm.dot(v)) * self.turn.angle
    }

    /// No point within `reach` of the shape's origin, in its own space, strays farther from a
    /// straight path.
    pub(crate) fn swing(&self, reach: f32) -> f32 {
        // A chord is no longer than its arc, or than the circle's diameter.
        self.turn.angle.min(2.0) * self.longest_arm(reach) + self.most_growth(reach)
    }

    /// No such point has a greater acceleration, with the whole way as the unit of time.
    pub(crate) fn acceleration(&self, reach: f32) -> f32 {
        let angle = self.turn.angle;
        angle * angle * self.longest_arm(reach) + 2.0 * angle * self.most_growth(reach)
    }

    fn longest_arm(&self, reach: f32) -> f32 {
        self.arm.length() + reach * self.start.max_stretch() + self.most_growth(reach)
    }

    fn most_growth(&self, reach: f32) -> f32 {
        reach * self.growth.as_ref().iter().map(|growth| growth.dot(*growth)).sum::<f32>().sqrt()
    }
}

impl Trajectory<Vec2> {
    /// The same travel, turning anticlockwise by `radians`, which may be many turns.
    pub fn turning(self, radians: f32) -> Self {
        Self { turn: Turn::about_axis(Vec3::Z * radians), ..self }
    }
}

impl Trajectory<Vec3> {
    /// The same travel, turning about an axis by its length in radians, which may be many turns.
    pub fn turning_about_axis(self, scaled_axis: Vec3) -> Self {
        Self { turn: Turn::about_axis(scaled_axis), ..self }
    }
}
