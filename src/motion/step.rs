//! One step of a character: change shape, ride the ground, get free, and then walk or fall.

use super::character::{Character, CharacterStep, Ground, Memory};
use super::mover::Mover;
use super::obstacle::{Obstacle, Touch};
use super::planes::across;
use super::slide::can_move;
use super::walking::Walker;
use crate::geometry::tolerance::TOUCH;
use crate::geometry::{Aabb, Placed, Pose, Shape, Unit, Vector};
use crate::world::{CollisionWorld, Key, Occupant};

/// The default step and snap, as a share of the character's height.
const STEP_SHARE: f32 = 0.2;
/// A slope at the limit is walkable, though its normal is rounded by up to this many radians.
const SLOPE_SLACK: f32 = 2e-3;
/// To drop through a platform it sinks this many skins, which puts it inside.
const DROP_SKINS: f32 = 4.0;
/// A character that is more than this many times its reach from its ground has been teleported.
const FARTHEST_GROUND: f32 = 2.0;
/// A wall is another one if the cosine between their normals is less than this.
const SAME_WALL: f32 = 0.5;

impl<V: Vector, K: Key> Character<V, K> {
    /// Moves the body `key` for `seconds`, and returns where it gets to. The world is not changed:
    /// give the body its new position, and any new shape, afterwards.
    ///
    /// It is blocked by what its layers collide with, except sensors and what shares its owner. Of
    /// the room between itself and another [`Body::character`](crate::world::Body::character) it
    /// takes only half. So many can step through one world in any order, or at once.
    ///
    /// `None` means that the world has no such body, or that it cannot move.
    pub fn step(
        &mut self,
        world: &CollisionWorld<V, K>,
        key: K,
        seconds: f32,
    ) -> Option<CharacterStep<V, K>> {
        let own = world.body(world.slot(key)?);
        let foreseen = (self.velocity + self.gravity * seconds) * seconds;
        if !(can_move(own.placed()) && seconds > 0.0 && own.pose.shifted(foreseen).is_valid()) {
            return None;
        }
        let up = Unit::new(-self.gravity).map_or(V::ZERO, |up| *up);
        let blocks = |other: &Occupant<V, K>| !other.is_sensor && other.accepts(own);
        let is_scenery = |other: &Occupant<V, K>| blocks(other) && !other.is_character;
        let before = Memory { wanted_shape: None, ..self.memory.clone() };

        let new_shape = self.take_wanted_shape(world, &blocks, own.placed(), up);
        let start = new_shape.as_ref().map_or(own.placed(), |(shape, pose)| shape.at(pose));
        let (carry, ground_motion) = self.carry(world, start, seconds);
        let mut pose = *start.pose;
        if let Some(ground) = before.ground.filter(|_| carry != V::ZERO) {
            // The ground has moved already, and is not in the way of its own rider.
            let is_other =
                |other: &Occupant<V, K>| is_scenery(other) && other.key != ground.touch.entity;
            let mut mover =
                Mover::new(world, &is_other, start, Aabb::point(carry), self.skin_width);
            mover.slide_unchecked(carry, 1.0, &mut |_| {});
            pose = mover.pose;
        }

        let body = start.shape.at(&pose);
        let height = if up == V::ZERO { 0.0 } else { body.project(Unit(up)).length() };
        let step_height = self.step_height.unwrap_or(STEP_SHARE * height).max(0.0);
        let snap_distance =
            self.snap_distance.unwrap_or(step_height.max(STEP_SHARE * height)).max(0.0);
        let motion = foreseen
            + if before.ground.is_some() { V::ZERO } else { before.carried_velocity * seconds };
        let reach =
            Aabb::from_iter([motion, motion - up * snap_distance, motion + up * motion.length()]);
        let mut mover = Mover::new(world, &is_scenery, body, reach, self.skin_width);
        share_room(&mut mover, start, motion.length(), &|other| {
            blocks(other) && other.is_character
        });

        let memory = &mut self.memory;
        memory.is_crushed = !mover.escape();
        memory.wall = None;
        memory.ceiling = None;
        memory.up = up;
        let mut landing_speed = None;
        if memory.is_crushed {
            self.velocity = across(self.velocity, up);
        } else if up == V::ZERO {
            memory.ground = None;
            memory.carried_velocity = V::ZERO;
            self.velocity =
                mover.slide(self.velocity, seconds, &mut |touch| memory.wall = Some(touch));
        } else {
            let least_rise = (self.max_slope.clamp(0.0, std::f32::consts::FRAC_PI_2) + SLOPE_SLACK)
                .cos()
                .max(SLOPE_SLACK);
            let mut walker = Walker {
                mover: &mut mover,
                up,
                least_rise,
                step_height,
                snap_distance,
                wall: None,
                ceiling: None,
            };
            landing_speed = self.walk_or_fall(&mut walker, &before, seconds);
            self.memory.wall = walker.wall;
            self.memory.ceiling = walker.ceiling;
            mover.escape();
        }

        let memory = &mut self.memory;
        memory.drops_through = false;
        if let Some(ground) = memory.ground.and_then(|ground| world.get(ground.touch.entity)) {
            memory.ground_pose = *ground.pose;
        }
        let is_new = |[was, is]: [Option<Touch<V, K>>; 2]| {
            is.filter(|is| was.is_none_or(|was| was.normal.dot(is.normal) < SAME_WALL))
        };
        let position = mover.position();
        Some(CharacterStep {
            position,
            ground_motion,
            landing_speed: landing_speed
                .filter(|_| before.ground.is_none() && memory.ground.is_some()),
            left_ground: before.ground.is_some() && memory.ground.is_none(),
            hits: [[before.wall, memory.wall], [before.ceiling, memory.ceiling]].map(is_new),
            was_crushed: memory.is_crushed && !before.is_crushed,
            new_shape: new_shape.as_ref().map(|(shape, _)| shape.clone()),
        })
    }

    /// The requested shape and its pose, if there is room for it.
    fn take_wanted_shape(
        &mut self,
        world: &CollisionWorld<V, K>,
        blocks: &dyn Fn(&Occupant<V, K>) -> bool,
        body: Placed<V>,
        up: V,
    ) -> Option<(Shape<V>, Pose<V>)> {
        let shape = self.memory.wanted_shape.as_ref()?;
        let foot = |body: Placed<V>| if up == V::ZERO { 0.0 } else { body.project(Unit(up)).min };
        let pose = body.pose.shifted(up * (foot(body) - foot(shape.at(body.pose))));
        if !can_move(shape.at(&pose)) {
            return None;
        }
        // A wider shape may have to move off a wall, but not out from under a ceiling.
        let mut mover =
            Mover::new(world, blocks, shape.at(&pose), Aabb::point(V::ZERO), self.skin_width);
        let growth = across(mover.size() - body.bounds().size(), up).length() / 2.0;
        let has_room = mover.escape()
            && (mover.position() - pose.translation()).length() <= growth + 2.0 * mover.skin;
        let pose = mover.pose;
        has_room.then(|| self.memory.wanted_shape.take()).flatten().map(|shape| (shape, pose))
    }

    /// How far the ground takes it in this step, and the ground's two poses if they differ.
    fn carry(
        &mut self,
        world: &CollisionWorld<V, K>,
        body: Placed<V>,
        seconds: f32,
    ) -> (V, Option<[Pose<V>; 2]>) {
        let Memory { ground: Some(Ground { touch, .. }), ground_pose: old, up, .. } = self.memory
        else {
            return (V::ZERO, None);
        };
        let position = body.pose.translation();
        let has_left = (touch.point - position).length() > FARTHEST_GROUND * body.reach();
        let Some(new) = world.get(touch.entity).map(|ground| *ground.pose).filter(|_| !has_left)
        else {
            self.memory.ground = self.memory.ground.filter(|_| !has_left);
            self.memory.carried_velocity = V::ZERO;
            return (V::ZERO, None);
        };
        let foot = position + up * up.dot(touch.point - position);
        let has_moved = new != old;
        let mut carry =
            across(new.transform_vector(world.surface_velocity(touch.entity)), touch.normal)
                * seconds;
        if has_moved {
            // By differences, so that ground which only travels carries it by exactly as much.
            let local = old.local_point(foot);
            carry = carry
                + (new.translation() - old.translation())
                + (new.transform_vector(local) - old.transform_vector(local));
        }
        self.memory.carried_velocity = carry * seconds.recip();
        (carry, has_moved.then_some([old, new]))
    }

    /// Returns the speed at which it landed, if it did.
    fn walk_or_fall(
        &mut self,
        walker: &mut Walker<V, K>,
        before: &Memory<V, K>,
        seconds: f32,
    ) -> Option<f32> {
        let up = walker.up;
        let memory = &mut self.memory;
        let mut level = across(self.velocity, up);
        let mut rise = self.velocity.dot(up);
        // On a small planet, what was level at the last step points a little up at this one.
        let least_jump = level.length() * (2.0 * (up - before.up).length() + 16.0 * TOUCH);
        let is_dropping =
            memory.drops_through && memory.ground.is_some() && walker.drop_through(DROP_SKINS);
        let footing =
            memory.ground.filter(|it| it.plane.is_some() && rise <= least_jump && !is_dropping);
        if let Some(ground) = footing {
            let speed = self.velocity.length();
            let wish = if rise > 0.0 { level.normalize_or_zero() * speed } else { level };
            (self.velocity, memory.ground) = walker.walk(ground, wish, seconds);
            if memory.ground.is_none() {
                self.velocity = self.velocity + up * memory.carried_velocity.dot(up);
                memory.carried_velocity = across(memory.carried_velocity, up);
            }
            return None;
        }

        rise += memory.carried_velocity.dot(up);
        let carried = across(memory.carried_velocity, up);
        let gravity = self.gravity.length();
        // The mean speed over the step makes a jump as high at any rate.
        let fall = walker.fall(level + carried, rise - gravity * seconds / 2.0, seconds);
        level = fall.along_walls(level, up);
        memory.carried_velocity = fall.along_walls(carried, up);
        memory.ground = fall.ground;
        rise -= gravity * seconds;
        let Some(ground) = fall.ground else {
            self.velocity = level + up * rise.min(fall.most_rise);
            return None;
        };
        memory.carried_velocity = V::ZERO;
        self.velocity = level;
        if ground.plane.is_some() {
            (self.velocity, memory.ground) = walker.walk(ground, level, fall.seconds_left);
        }
        Some((-rise - gravity * fall.seconds_left).max(0.0))
    }
}

/// Puts a plane halfway to each other character that is near. Both see the same plane, so neither
/// can reach the other, whichever moves first. `start` is where the others see this one.
fn share_room<V: Vector, K: Key>(
    mover: &mut Mover<V, K>,
    start: Placed<V>,
    travel: f32,
    is_other_character: &dyn Fn(&Occupant<V, K>) -> bool,
) {
    let margin = 2.0 * (travel + 2.0 * mover.skin);
    // Whoever is beside it is taken to ride the same ground.
    let carry = mover.position() - start.pose.translation();
    let world = mover.world;
    world.search(&start.bounds().grown(margin), 0.0, is_other_character, |other| {
        start.for_each_gap(other.placed(), margin, |gap, part| {
            let normal = -gap.normal;
            // Keeping its skin from this plane leaves it half a skin short of the middle.
            let spare = (gap.distance - mover.skin) / 2.0;
            let pose = Pose::from(gap.on_b() + normal * spare + carry);
            let shape = Shape::half_space(Unit(normal));
            let bounds = shape.at(&pose).bounds();
            mover.add_stand_in(Obstacle {
                shape,
                pose,
                bounds,
                key: other.key,
                part,
                solid_side: None,
                clearance: None,
            });
        });
    });
}
