//! A character in the air.

use smallvec::SmallVec;

use super::character::Ground;
use super::planes::{across, along_surfaces};
use super::slide::MAX_SLIDES;
use super::walking::Walker;
use crate::geometry::tolerance::GRAZING;
use crate::geometry::{Unit, Vector};
use crate::world::Key;

/// A fall that is slowed to less than this share of its speed is wedged.
const WEDGED: f32 = 0.05;

pub(super) struct Fall<V, K> {
    /// What it landed on.
    pub ground: Option<Ground<V, K>>,
    /// After landing.
    pub seconds_left: f32,
    /// The upward speed that ceilings allow.
    pub most_rise: f32,
    /// The normals of what is too steep to stand on.
    walls: SmallVec<[V; 4]>,
}

impl<V: Vector, K> Fall<V, K> {
    /// What is left of a level velocity. A steep slope stops it as an upright wall would, so that
    /// pushing never climbs one.
    pub fn along_walls(&self, level: V, up: V) -> V {
        along_surfaces(level, self.walls.iter().map(|&wall| across(wall, up).normalize_or_zero()))
    }
}

impl<V: Vector, K: Key> Walker<'_, '_, V, K> {
    /// Flies at a level velocity and an upward speed, until it lands.
    pub fn fall(&mut self, level: V, rise: f32, seconds: f32) -> Fall<V, K> {
        let up = self.up;
        let mut fall = Fall {
            ground: None,
            seconds_left: seconds,
            most_rise: f32::MAX,
            walls: SmallVec::new(),
        };
        let mut normals = SmallVec::<[V; 4]>::new();
        let mut velocity = level + up * rise;
        for _ in 0..MAX_SLIDES {
            let Some(direction) = Unit::new(velocity * fall.seconds_left) else { break };
            let length = velocity.length() * fall.seconds_left;
            let blocks = self.mover.advance(*direction, length);
            let Some(&block) = blocks.first() else { break };
            fall.seconds_left *= 1.0 - block.distance / length;
            let highest_edge = self.floor_level() + self.step_height;
            if rise <= 0.0 {
                fall.ground = blocks.iter().find_map(|block| self.footing(block, highest_edge));
                if fall.ground.is_some() {
                    break;
                }
            }

            let normal = block.touch.normal;
            let is_overhead = normal.dot(up) < -GRAZING;
            if !self.is_walkable(normal) {
                self.note_hit(block.touch);
                if !is_overhead || self.ceiling != Some(block.touch) {
                    fall.walls.push(normal);
                }
            }
            normals.push(normal);
            velocity =
                along_surfaces(fall.along_walls(level, up) + up * rise, normals.iter().copied());
            if is_overhead && rise > 0.0 {
                fall.most_rise = fall.most_rise.min(velocity.dot(up).max(0.0));
            }
            // Between two steep slopes it can fall no farther, and must be able to jump out.
            if rise < 0.0 && normals.len() > 1 && velocity.dot(up) > WEDGED * rise {
                fall.ground = Some(Ground { touch: block.touch, plane: None });
                let along_groove = across(velocity, up);
                self.mover.slide_unchecked(along_groove, fall.seconds_left, &mut |_| {});
                break;
            }
        }
        fall
    }
}
