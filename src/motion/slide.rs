//! Moves a body through the world, sliding along what it meets.

use smallvec::SmallVec;

use super::mover::Mover;
use super::obstacle::Touch;
use super::planes::along_surfaces;
use crate::geometry::{Aabb, Placed, Unit, Vector};
use crate::world::{CollisionWorld, Key, Occupant, QueryFilter};

/// A move that has changed direction this often is in a corner, and ends there.
pub(super) const MAX_SLIDES: usize = 8;

/// The outcome of [`CollisionWorld::move_and_slide`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide<V, K> {
    /// Where the body ends up.
    pub position: V,
    /// Its velocity, less what the surfaces took.
    pub velocity: V,
    /// The surfaces that it rested against or ran into, in that order.
    pub touches: Vec<Touch<V, K>>,
    /// It is squeezed with no way out, and so has stayed where it was.
    pub crushed: bool,
}

impl<V, K> Slide<V, K> {
    pub(crate) fn unmoved(position: V, velocity: V) -> Self {
        Self { position, velocity, touches: Vec::new(), crushed: false }
    }
}

/// Settings for [`CollisionWorld::move_and_slide_with`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MoveAndSlideConfig {
    /// How far the body stops from a surface. By default it is 0.5% of the diagonal of its box. It is
    /// never so thin that rounding could close it.
    pub skin_width: Option<f32>,
}

impl MoveAndSlideConfig {
    /// Sets [`skin_width`](Self::skin_width).
    pub fn with_skin_width(mut self, skin_width: f32) -> Self {
        self.skin_width = Some(skin_width);
        self
    }
}

impl<V: Vector, K: Key> CollisionWorld<V, K> {
    /// Moves a shape at `velocity` for `seconds`. It first leaves anything that it is in, and then
    /// slides along whatever it meets. Sensors never block it.
    pub fn move_and_slide(
        &self,
        body: Placed<V>,
        velocity: V,
        seconds: f32,
        filter: &QueryFilter<K>,
    ) -> Slide<V, K> {
        self.move_and_slide_with(body, velocity, seconds, &MoveAndSlideConfig::default(), filter)
    }

    /// The same, with settings.
    pub fn move_and_slide_with(
        &self,
        body: Placed<V>,
        velocity: V,
        seconds: f32,
        config: &MoveAndSlideConfig,
        filter: &QueryFilter<K>,
    ) -> Slide<V, K> {
        let mut slide = Slide::unmoved(body.pose.translation(), velocity);
        if !can_move(body) {
            return slide;
        }
        let seconds = seconds.max(0.0);
        let is_sound = body.pose.shifted(velocity * seconds).is_valid();
        let motion = if is_sound { velocity * seconds } else { V::ZERO };
        let sees = |other: &Occupant<V, K>| !other.is_sensor && filter.sees(other);
        let mut mover = Mover::new(self, &sees, body, Aabb::point(motion), config.skin_width);
        slide.crushed = !mover.escape();
        slide.touches = mover.resting_touches();
        if slide.crushed {
            slide.velocity = V::ZERO;
        } else if is_sound {
            slide.velocity = mover.slide(velocity, seconds, &mut |touch| {
                let is_known = |known: &Touch<V, K>| {
                    known.entity == touch.entity && known.normal == touch.normal
                };
                if !slide.touches.iter().any(is_known) {
                    slide.touches.push(touch);
                }
            });
        }
        slide.position = mover.position();
        slide
    }
}

/// A half-space cannot, nor can anything at an invalid pose.
pub(super) fn can_move<V: Vector>(body: Placed<V>) -> bool {
    body.pose.is_valid() && body.reach().is_finite()
}

impl<V: Vector, K: Key> Mover<'_, V, K> {
    /// Returns the velocity that is left.
    pub fn slide(&mut self, wish: V, seconds: f32, on_hit: &mut dyn FnMut(Touch<V, K>)) -> V {
        let velocity = self.slide_unchecked(wish, seconds, on_hit);
        // Passing an edge by a hair can end in a touch.
        self.escape();
        velocity
    }

    /// The same, but it may end a hair inside something.
    pub fn slide_unchecked(
        &mut self,
        wish: V,
        mut seconds: f32,
        on_hit: &mut dyn FnMut(Touch<V, K>),
    ) -> V {
        let mut velocity = wish;
        let mut normals = SmallVec::<[V; 4]>::new();
        for _ in 0..MAX_SLIDES {
            let Some(direction) = Unit::new(velocity * seconds) else { break };
            let length = velocity.length() * seconds;
            let Some(&block) = self.advance(*direction, length).first() else { break };
            seconds *= 1.0 - block.distance / length;
            // A surface that it has drawn away from no longer holds it.
            normals.retain(|normal| normal.dot(*direction) * block.distance < self.skin);
            normals.push(block.touch.normal);
            on_hit(block.touch);
            velocity = along_surfaces(velocity, normals.iter().copied());
            if velocity.dot(wish) <= 0.0 {
                velocity = V::ZERO;
            }
        }
        velocity
    }
}
