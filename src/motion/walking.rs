//! A character on the ground: slopes, walls, steps up and snaps down.

use smallvec::SmallVec;

use super::character::Ground;
use super::mover::{Block, Mover};
use super::obstacle::{Solids, Touch};
use super::planes::{across, along_surfaces};
use crate::geometry::{Unit, Vector, searches};
use crate::world::Key;

/// The ground is found again after this share of the body's width, so that no stair is skipped.
const STRIDE: f32 = 0.5;
/// A longer walk takes longer strides.
const MAX_STRIDES: f32 = 64.0;
/// A stride that has been stopped this often is in a corner, and ends there.
const MAX_STOPS: usize = 8;
/// To get a foot on a step, a body must cross its skin and a little more.
const FOOTHOLD_SKINS: f32 = 1.5;
/// A step is tried with strides of this many lengths.
const STEP_TRIES: usize = 4;
/// The surface behind an edge is looked for from this many skins above it.
const EDGE_PROBE_SKINS: f32 = 8.0;
/// A surface whose normal points down by more than this cosine is a ceiling.
const CEILING_COSINE: f32 = 0.5;

/// A mover that knows which way is up.
pub(super) struct Walker<'a, 'w, V: Vector, K> {
    pub mover: &'a mut Mover<'w, V, K>,
    pub up: V,
    /// The cosine of the steepest slope.
    pub least_rise: f32,
    pub step_height: f32,
    pub snap_distance: f32,
    pub wall: Option<Touch<V, K>>,
    pub ceiling: Option<Touch<V, K>>,
}

impl<V: Vector, K: Key> Walker<'_, '_, V, K> {
    pub fn is_walkable(&self, normal: V) -> bool {
        normal.dot(self.up) >= self.least_rise
    }

    pub fn note_hit(&mut self, touch: Touch<V, K>) {
        let is_ceiling = touch.normal.dot(self.up) < -CEILING_COSINE;
        *if is_ceiling { &mut self.ceiling } else { &mut self.wall } = Some(touch);
    }

    /// The height of the floor that it would be standing on.
    pub fn floor_level(&self) -> f32 {
        self.mover.lowest(self.up) - self.mover.skin
    }

    /// The ground, if `block` can be stood on. A round body also stands on the edge of a walkable
    /// surface, which is how it mounts a step, if that edge is no higher than `highest_edge`.
    pub fn footing(&self, block: &Block<V, K>, highest_edge: f32) -> Option<Ground<V, K>> {
        let Block { touch, is_face, .. } = *block;
        let is_low_edge =
            !is_face && touch.normal.dot(self.up) > 0.0 && touch.point.dot(self.up) <= highest_edge;
        let surface = || {
            if is_face {
                None
            } else {
                self.surface_behind(touch).filter(|&it| self.is_walkable(it))
            }
        };
        if self.is_walkable(touch.normal) {
            Some(Ground {
                touch: Touch { normal: surface().unwrap_or(touch.normal), ..touch },
                plane: Some(touch.normal),
            })
        } else if is_low_edge {
            Some(Ground { touch: Touch { normal: surface()?, ..touch }, plane: Some(self.up) })
        } else {
            None
        }
    }

    /// The normal of the surface just beyond a touch, as seen from above.
    fn surface_behind(&self, touch: Touch<V, K>) -> Option<V> {
        let Mover { skin, obstacles, .. } = &*self.mover;
        let inward =
            across(touch.point - self.mover.bounds().center(), self.up).normalize_or_zero();
        let above = touch.point + inward * (skin / 2.0) + self.up * (EDGE_PROBE_SKINS * skin);
        let (hit, _) =
            searches::cast_ray(above, -self.up, 2.0 * EDGE_PROBE_SKINS * skin, &Solids(obstacles))?;
        (hit.distance > 0.0).then_some(hit.normal)
    }

    /// Walks at a level velocity. Returns what walls leave of it, and the ground unless it fell off.
    pub fn walk(
        &mut self,
        mut ground: Ground<V, K>,
        wish: V,
        seconds: f32,
    ) -> (V, Option<Ground<V, K>>) {
        let distance = wish.length() * seconds;
        let size = self.mover.size();
        let width = (0..V::DIM).map(|i| size[i]).fold(f32::MAX, f32::min);
        let strides = (distance / (STRIDE * width)).ceil().clamp(1.0, MAX_STRIDES);
        let stride_seconds = seconds / strides;
        let mut velocity = wish;
        for stride in 1..=strides as u32 {
            let start = self.mover.position();
            velocity = self.stride(&mut ground, wish, stride_seconds);
            let Some(next) =
                self.settle(&ground, across(self.mover.position() - start, self.up).length())
            else {
                let seconds_left = seconds - stride as f32 * stride_seconds;
                let fall = self.fall(velocity, 0.0, seconds_left);
                return (fall.along_walls(velocity, self.up), None);
            };
            ground = next;
        }
        (velocity, Some(ground))
    }

    /// Goes along the ground, over steps and along walls, and returns the velocity that is left.
    fn stride(&mut self, ground: &mut Ground<V, K>, wish: V, mut seconds: f32) -> V {
        let up = self.up;
        let mut walls = SmallVec::<[V; 4]>::new();
        let mut velocity = wish;
        for _ in 0..MAX_STOPS {
            // It keeps its heading and its speed on a slope, so each wall is seen along the slope.
            let plane = ground.plane.unwrap_or(up);
            let on_slope =
                |wall: &V| (*wall - plane * (wall.dot(up) / plane.dot(up))).normalize_or_zero();
            velocity = along_surfaces(wish, walls.iter().map(on_slope));
            let length = velocity.length() * seconds;
            let Some(direction) = Unit::new(velocity - up * (velocity.dot(plane) / plane.dot(up)))
                .filter(|_| length > 0.0)
            else {
                break;
            };
            let Some(&block) = self.mover.advance(*direction, length).first() else { break };
            seconds *= 1.0 - block.distance / length;

            let base = self.floor_level().max(ground.touch.point.dot(up));
            let highest_step = base + self.step_height + 2.0 * self.mover.hair;
            let is_low = block.touch.point.dot(up) <= highest_step;
            if self.is_walkable(block.touch.normal) && (is_low || block.is_face) {
                *ground = Ground { touch: block.touch, plane: Some(block.touch.normal) };
            } else if is_low
                && let Some((top, distance)) = self.step_up(velocity * seconds, highest_step)
            {
                *ground = top;
                seconds -= distance / velocity.length();
            } else {
                self.note_hit(block.touch);
                walls.push(block.touch.normal);
            }
        }
        velocity
    }

    /// Goes up, across and down again. Returns where it stands and how far across it got, or
    /// `None`, having gone nowhere, if that is no step.
    fn step_up(&mut self, motion: V, highest_step: f32) -> Option<(Ground<V, K>, f32)> {
        let start = self.mover.pose;
        let heading = Unit::new(motion)?;
        let foothold = FOOTHOLD_SKINS * self.mover.skin;
        let mut length = motion.length();
        for _ in 0..STEP_TRIES {
            self.mover.advance(self.up, highest_step - self.floor_level());
            let lift = (self.mover.position() - start.translation()).dot(self.up);
            let distance =
                self.mover.advance(*heading, length).first().map_or(length, |block| block.distance);
            let blocks = self.mover.advance(-self.up, lift);
            let rise = (self.mover.position() - start.translation()).dot(self.up);
            let is_low = |block: &&Block<V, K>| block.touch.point.dot(self.up) <= highest_step;
            let top =
                blocks.iter().filter(is_low).find_map(|block| self.footing(block, highest_step));
            if let Some(top) =
                top.filter(|_| distance > self.mover.hair.min(length / 2.0) && rise > 0.0)
            {
                return Some((top, distance));
            }
            self.mover.pose = start;
            length = match distance {
                // On steep stairs, a long stride comes down on the step after next.
                _ if distance > 2.0 * foothold => distance / 2.0,
                _ if length < foothold && distance == length => foothold,
                _ => break,
            };
        }
        None
    }

    /// Drops to the ground, if that is near enough after walking `distance` from `last`.
    fn settle(&mut self, last: &Ground<V, K>, distance: f32) -> Option<Ground<V, K>> {
        let steepest = (1.0 - self.least_rise.powi(2)).sqrt() / self.least_rise;
        let reach = self.snap_distance.max(2.0 * distance * steepest.min(2.0)) + self.mover.skin;
        let blocks = self.mover.cast(-self.up, reach);
        let drop = blocks.first()?.distance;
        // An edge that it stood on at the last step still holds it, while it sinks no lower.
        let edge_height = self.step_height.max(last.touch.point.dot(self.up) - self.floor_level());
        let highest_edge = self.floor_level() - drop + edge_height + 2.0 * self.mover.hair;
        let ground = blocks.iter().find_map(|block| self.footing(block, highest_edge))?;
        if drop > self.mover.hair {
            self.mover.shift(self.up * -drop);
        }
        Some(ground)
    }

    /// Sinks `skins` into the ground, if all that holds it up is one-way.
    pub fn drop_through(&mut self, skins: f32) -> bool {
        let depth = skins * self.mover.skin;
        self.mover.passes_one_ways = true;
        let is_clear = self.mover.cast(-self.up, depth).is_empty();
        self.mover.passes_one_ways = false;
        if is_clear {
            self.mover.shift(self.up * -depth);
        }
        is_clear
    }
}
