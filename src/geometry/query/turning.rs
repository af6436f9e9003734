//! Shapes that turn as they travel, by conservative advancement (Mirtich, 1996).
//!
//! Two pieces that are apart have a separating axis. Their gap along that axis is measured now and
//! a little later. No point strays from its chord by more than its acceleration allows, so between
//! the two the gap stays above a known parabola. Time advances to where that reaches zero, and so
//! never passes a touch. Near one the parabola flattens, and each step doubles the correct digits.

use super::answers::Impact;
use super::cast::way_out;
use super::first_hit::mend_impact;
use super::pair::Pair;
use super::parts::{self, Cost};
use super::piece::{Form, Piece};
use super::placed::Placed;
use super::scenery::Scenery;
use crate::geometry::precise::Precise;
use crate::geometry::tolerance::TOUCH;
use crate::geometry::tree::{BoxProbe, STOP};
use crate::geometry::{Aabb, Pose, Shape, Trajectory, Unit, Vector};

/// A wheel that spins just clear of a floor takes about two hundred steps for each turn.
const MAX_STEPS: usize = 100_000;

/// A shape on its way.
#[derive(Clone, Copy)]
pub(crate) struct Moving<'a, V: Vector> {
    pub shape: &'a Shape<V>,
    pub trajectory: &'a Trajectory<V>,
}

impl<V: Vector> Shape<V> {
    /// Where the shape first touches `target` as it follows `trajectory`, turning on the way.
    pub fn cast_along(&self, trajectory: &Trajectory<V>, target: Placed<V>) -> Option<Impact<V>> {
        cast_along(Moving { shape: self, trajectory }, &target).map(|(impact, _)| impact)
    }
}

impl<V: Vector> Moving<'_, V> {
    /// No point strays farther from a straight path. A half-space has no such bound, and is taken
    /// not to turn.
    fn swing(self) -> f32 {
        if self.trajectory.is_straight() || self.shape.reach.is_infinite() {
            return 0.0;
        }
        let reach = self.shape.as_convex().map_or(self.shape.reach, |convex| {
            turning_reach(
                Piece::whole(Form::Convex(convex), self.trajectory.start()),
                self.trajectory,
            )
        });
        self.trajectory.swing(reach)
    }

    /// The box that holds the shape at every moment, if the box follows the travel.
    fn travelling_bounds(self) -> Aabb<V> {
        self.shape.at(self.trajectory.start()).padded_bounds().grown(self.swing())
    }

    /// A box round everywhere that the shape goes.
    pub fn swept_bounds(self) -> Aabb<V> {
        let start = self.travelling_bounds();
        start.union(&start.shifted(self.trajectory.travel()))
    }
}

/// How far from its shape's origin a piece's turning matters. A rounding looks the same all round.
fn turning_reach<V: Vector>(piece: Piece<V>, trajectory: &Trajectory<V>) -> f32 {
    let Form::Convex(convex) = piece.form else { return 0.0 };
    let stays_round = piece.pose.is_uniform() && trajectory.is_rigid();
    let reach = if stays_round { convex.reach - convex.radius } else { convex.reach };
    piece.local_pose.map_or(reach, |pose| pose.translation().length() + reach * pose.max_stretch())
}

/// The first impact, and the number of its shape.
pub(crate) fn cast_along<V: Vector>(
    mover: Moving<V>,
    scenery: &impl Scenery<V>,
) -> Option<(Impact<V>, u32)> {
    let Moving { shape, trajectory } = mover;
    if !trajectory.is_valid() {
        return None;
    }
    let probe = BoxProbe::Sweep { start: mover.travelling_bounds(), velocity: trajectory.travel() };
    let mut first = None;
    let mut limit = 1.0;
    scenery.search(&probe, limit, |target, source| {
        let still = Trajectory::straight(*target.pose, V::ZERO);
        let standing = Moving { shape: target.shape, trajectory: &still };
        for_each_impact(mover, standing, limit, &mut |impact, _| {
            limit = impact.fraction;
            first = Some((impact, source));
            if impact.fraction == 0.0 {
                limit = STOP;
                if let Some(hit) = way_out(shape.at(trajectory.start()), target, scenery) {
                    let impact =
                        Impact { point: hit.point, normal: hit.normal, part: hit.part, ..impact };
                    first = Some((impact, source));
                }
            }
            limit
        });
        limit
    });
    let (impact, _) = first?;
    if impact.fraction == 0.0 {
        return first;
    }
    let pose = trajectory.pose_at(impact.fraction);
    let velocity = trajectory.velocity_at(impact.fraction, impact.point);
    mend_impact(shape.at(&pose), velocity, impact, scenery).or(first)
}

/// Visits the first impact on `b` of each pair of pieces that meet within `limit` of the way, with
/// the part of `a`. Each visit returns the new limit.
pub(crate) fn for_each_impact<V: Vector>(
    a: Moving<V>,
    b: Moving<V>,
    mut limit: f32,
    visit: &mut dyn FnMut(Impact<V>, u32) -> f32,
) {
    let [start_a, start_b] = [a, b].map(|it| it.shape.at(it.trajectory.start()));
    let velocity = a.trajectory.travel() - b.trajectory.travel();
    let margin = a.swing() + b.swing();
    if margin == 0.0 {
        let length = Precise::new(velocity).length_squared().sqrt() as f32;
        let direction = Unit::new(velocity).map_or(V::axis(0), |direction| *direction);
        start_a.for_each_hit(direction, 0.0, limit * length, start_b, |hit, [own, _]| {
            let fraction =
                if hit.distance > 0.0 { (hit.distance / length).min(limit) } else { 0.0 };
            let point = hit.point + b.trajectory.travel() * fraction;
            limit = visit(Impact { fraction, point, normal: hit.normal, part: hit.part }, own.part);
            if limit < 0.0 { STOP } else { limit * length }
        });
        return;
    }
    parts::split(start_a, start_b, Cost::Travel { velocity, margin }, limit, &mut |own, other| {
        let followers = [Follower::new(own, a.trajectory), Follower::new(other, b.trajectory)];
        if let Some(impact) = advance(followers, limit) {
            limit = visit(impact, own.part);
        }
        limit
    });
}

/// A piece of a moving shape.
#[derive(Clone, Copy)]
struct Follower<'a, V: Vector> {
    /// As it is at the start.
    piece: Piece<'a, V>,
    trajectory: &'a Trajectory<V>,
    acceleration: f32,
}

impl<'a, V: Vector> Follower<'a, V> {
    fn new(piece: &Piece<'a, V>, trajectory: &'a Trajectory<V>) -> Self {
        let acceleration = trajectory.acceleration(turning_reach(*piece, trajectory));
        Self { piece: *piece, trajectory, acceleration }
    }

    fn pose_at(&self, fraction: f32) -> Pose<V> {
        if fraction == 0.0 || matches!(self.piece.form, Form::HalfSpace(_)) {
            return self.piece.pose.shifted(self.trajectory.travel() * fraction);
        }
        let whole = self.trajectory.pose_at(fraction);
        self.piece.local_pose.map_or(whole, |local| whole.then(local))
    }
}

fn advance<V: Vector>(followers: [Follower<V>; 2], limit: f32) -> Option<Impact<V>> {
    let [a, b] = followers;
    let acceleration = a.acceleration + b.acceleration;
    let mut now = 0.0;
    let mut span = limit;
    for step in 0..=MAX_STEPS {
        let poses = followers.map(|follower| follower.pose_at(now));
        let pair =
            Pair::new(Piece { pose: &poses[0], ..a.piece }, Piece { pose: &poses[1], ..b.piece });
        let gap = pair.gap();
        let rounding = TOUCH * (poses[0].translation().taxicab_length() + a.piece.size());
        let touches = if step == 0 {
            pair.separating_axis().is_none()
        } else {
            gap.distance <= pair.accuracy() + rounding
        };
        if touches || step == MAX_STEPS {
            let fraction = if step == 0 { 0.0 } else { f32::max(now, f32::MIN_POSITIVE) };
            let impact =
                Impact { fraction, point: gap.on_b(), normal: -gap.normal, part: b.piece.part };
            return (fraction <= limit).then_some(impact);
        }
        if now >= limit {
            break;
        }
        span = span.min(limit - now);
        let poses = followers.map(|follower| follower.pose_at(now + span));
        let later =
            Pair::new(Piece { pose: &poses[0], ..a.piece }, Piece { pose: &poses[1], ..b.piece });
        let sag = acceleration * span * span / 2.0;
        let safe = span * first_zero(gap.distance.max(0.0), later.gap_along(gap.normal), sag);
        // The next span is about as long as the way that is left to a touch.
        span = (2.0 * safe).max(f32::EPSILON);
        now = (now + safe).max(now.next_up()).min(limit);
    }
    None
}

/// The least `s` at which `start + (end - start) * s - sag * s * (1 - s)` is zero, or else 1.
fn first_zero(start: f32, end: f32, sag: f32) -> f32 {
    let [start, end, sag] = [start, end, sag].map(f64::from);
    let fall = start - end + sag;
    let discriminant = fall * fall - 4.0 * sag * start;
    if fall <= 0.0 || discriminant < 0.0 {
        return 1.0;
    }
    (2.0 * start / (fall + discriminant.sqrt())).min(1.0) as f32
}
