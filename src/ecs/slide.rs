//! Moves a character through the world, sliding along what it meets.
//!
//! The body hovers a thin skin away from every surface, and only what would come within half that
//! skin can block it. The next tile of a flat floor is a whole skin away, so seams never catch.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::space::Space;
use super::spatial_query::usable;
use super::{Collider, Dimension, SpatialQuery, SpatialQueryFilter};
use crate::geometry::tolerance::TOUCH;
use crate::geometry::tree::Sweep;
use crate::geometry::{Aabb, Gap, Hit, Placed, Pose, Shape, Unit, Vector};

/// The skin, as a share of half the diagonal of the body's box.
const SKIN: f32 = 0.01;
const MAX_SLIDES: usize = 8;
const MAX_PUSHES: usize = 6;

/// A cosine this small is motion along a surface, not into it.
const GRAZING: f32 = 1e-4;

/// The outcome of [`SpatialQuery::move_and_slide`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide<V> {
    /// Where the body ends up.
    pub position: V,
    /// Its velocity, less what the surfaces took.
    pub velocity: V,
    /// The surfaces that it rested against or ran into, in that order.
    pub touches: Vec<Touch<V>>,
}

/// A surface that a sliding body touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch<V> {
    /// Whose surface it is.
    pub entity: Entity,
    /// A point on it.
    pub point: V,
    /// Its unit normal, toward the body.
    pub normal: V,
}

impl<V: Dimension> SpatialQuery<'_, '_, V> {
    /// Moves `collider` from `pose` at `velocity` for `seconds`. It first climbs out of anything it
    /// is in, and then slides along whatever it meets. Exclude the body's own entity with `filter`.
    ///
    /// The body keeps a skin of 0.5% of its box's diagonal from every surface. So it overlaps none,
    /// and it is [`Slide::touches`] that tells of them, not a collision event.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_overlap::prelude::*;
    /// fn fall(spatial: SpatialQuery3d, time: Res<Time>, body: Single<(Entity, &Collider3d, &mut Transform)>) {
    ///     let (entity, collider, mut transform) = body.into_inner();
    ///     let filter = SpatialQueryFilter::from_excluded_entities([entity]);
    ///     let slide = spatial.move_and_slide(collider, *transform, Vec3::NEG_Y, time.delta_secs(), &filter);
    ///     transform.translation = slide.position;
    ///     let grounded = slide.touches.iter().any(|touch| touch.normal.y > 0.7);
    /// }
    /// ```
    pub fn move_and_slide(
        &self,
        collider: &Collider<V>,
        pose: impl Into<Pose<V>>,
        velocity: V,
        seconds: f32,
        filter: &SpatialQueryFilter,
    ) -> Slide<V> {
        let pose = collider.pose(pose);
        let mut slide = Slide { position: pose.translation(), velocity, touches: Vec::new() };
        if let Some(placed) = usable(collider, &pose).filter(|placed| placed.reach().is_finite()) {
            let skin = self.skin(placed, velocity * seconds.max(0.0), filter);
            let mut mover = Mover { space: &self.space, filter, shape: placed.shape, pose, skin };
            let mut surfaces = mover.climb_out();
            slide.position = mover.pose.translation();
            for _ in 0..V::DIM {
                surfaces = mover.squeeze(&surfaces).unwrap_or(surfaces);
            }
            let touch = |&(entity, gap): &(Entity, Gap<V>)| Touch {
                entity,
                point: gap.on_b(),
                normal: -gap.normal,
            };
            slide.touches.extend(surfaces.iter().map(touch));
            let start = mover.pose.translation();
            mover.travel(&mut slide, seconds.max(0.0));
            slide.position = mover.pose.translation() + (slide.position - start);
        }
        slide
    }

    /// Far from the origin of the world, or of a large obstacle, it must be thicker than rounding.
    fn skin(&self, placed: Placed<V>, motion: V, filter: &SpatialQueryFilter) -> f32 {
        let (bounds, position) = (placed.bounds(), placed.pose.translation());
        let (usual, mut far) = (SKIN * bounds.size().length() / 2.0, position.taxicab_length());
        let reachable = bounds.grown(usual + 4.0 * TOUCH * far);
        self.space.search(&Sweep::new(reachable, motion), 1.0, filter, |body, _| {
            far = far.max((body.pose.translation() - position).taxicab_length());
        });
        usual.max(4.0 * TOUCH * (far + placed.reach()))
    }
}

struct Mover<'a, V: Dimension> {
    space: &'a Space<V>,
    filter: &'a SpatialQueryFilter,
    shape: &'a Shape<V>,
    pose: Pose<V>,
    skin: f32,
}

type Surfaces<V> = SmallVec<[(Entity, Gap<V>); 8]>;

impl<V: Dimension> Mover<'_, V> {
    fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }

    /// Restores the skin all round, and lists what the body then rests against.
    fn climb_out(&mut self) -> Surfaces<V> {
        let start = self.pose;
        let mut surfaces = self.surfaces();
        for _ in 0..MAX_PUSHES {
            let push = least_push(&surfaces, self.skin);
            if push.length() <= 0.05 * self.skin {
                break;
            }
            self.pose = self.pose.shifted(push);
            surfaces = self.surfaces();
        }
        // Deep in a floor of tiles, each tile's nearest way out leads into the next.
        if surfaces.first().is_some_and(|(_, gap)| gap.distance < 0.0)
            && let Some(free) = self.dig_out(&start)
        {
            self.pose = free;
            surfaces = self.surfaces();
        }
        surfaces
    }

    /// In a corridor with no room for the skin, narrows the body for this move until there is.
    fn squeeze(&mut self, surfaces: &Surfaces<V>) -> Option<Surfaces<V>> {
        let (_, gap) = surfaces.first().filter(|(_, gap)| gap.distance.abs() < 0.75 * self.skin)?;
        let (across, shadow) = (gap.normal, self.placed().project(Unit::new(gap.normal)?));
        let share = (2.0 * (self.skin - gap.distance) / (shadow.max - shadow.min)).min(0.5);
        let narrowed =
            V::array(|i| self.pose.axes()[i] - across * (self.pose.axes()[i].dot(across) * share));
        let off_center = self.pose.translation().dot(across) - shadow.min.midpoint(shadow.max);
        self.pose = Pose::new(narrowed, self.pose.translation() - across * (off_center * share));
        Some(self.surfaces())
    }

    /// What is within the skin, nearest first, less the seams that lie behind a nearer surface.
    fn surfaces(&self) -> Surfaces<V> {
        let (margin, mut all, mut visible) =
            (1.1 * self.skin, Surfaces::new(), Surfaces::<V>::new());
        self.space.search(
            &self.placed().padded_bounds().grown(margin),
            0.0,
            self.filter,
            |body, _| {
                self.placed()
                    .for_each_gap(body.placed(), margin, |gap| all.push((body.entity, gap)));
            },
        );
        all.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        for (entity, gap) in all {
            let hides = |(_, nearer): &(Entity, Gap<V>)| {
                (gap.on_b() - nearer.on_b()).dot(nearer.normal) > -0.1 * self.skin
            };
            if !visible.iter().any(hides) {
                visible.push((entity, gap));
            }
        }
        visible
    }

    /// The nearest free pose along a coordinate axis, for a body whose middle is buried. One that is
    /// only squeezed stays where it is, and does not jump through a wall.
    fn dig_out(&self, start: &Pose<V>) -> Option<Pose<V>> {
        let any_overlap = |placed: Placed<V>| {
            let mut any = false;
            self.space.search(&placed.padded_bounds(), 0.0, self.filter, |body, _| {
                any = any || placed.overlaps(body.placed())
            });
            any
        };
        let bounds: Aabb<V> = self.shape.at(start).bounds();
        if !any_overlap(Shape::POINT.at(&bounds.center().into())) {
            return None;
        }
        (0..8).find_map(|doublings| {
            let distance = bounds.size().length() * 2_f32.powi(doublings - 1);
            let ways =
                (0..V::DIM).flat_map(|axis| [V::axis(axis), -V::axis(axis)]).filter_map(|way| {
                    let outside = Mover { pose: start.shifted(way * distance), ..*self };
                    let back = || outside.first_block(-way, distance).map_or(0.0, |(back, _)| back);
                    (!any_overlap(outside.placed())).then(|| way * (distance - back()))
                });
            ways.min_by(|a, b| a.length().total_cmp(&b.length())).map(|way| start.shifted(way))
        })
    }

    fn travel(&mut self, slide: &mut Slide<V>, mut seconds: f32) {
        let wish = slide.velocity;
        let mut normals: SmallVec<[V; 8]> =
            slide.touches.iter().map(|touch| touch.normal).collect();
        for slides in 0.. {
            slide.velocity = along_surfaces(slide.velocity, &normals);
            if slide.velocity.dot(wish) < 0.0 {
                slide.velocity = V::ZERO;
            }
            let motion = slide.velocity * seconds;
            let Some(direction) = Unit::new(motion).filter(|_| slides < MAX_SLIDES) else { return };
            let length = motion.length();
            let Some((distance, touch)) = self.first_block(*direction, length) else {
                return self.pose = self.pose.shifted(motion);
            };
            self.pose = self.pose.shifted(*direction * distance);
            seconds *= 1.0 - distance / length;
            normals.retain(|normal| normal.dot(*direction) * distance < self.skin);
            normals.push(touch.normal);
            slide.touches.push(touch);
        }
    }

    /// The first surface in the way, and how far the body can go and keep its whole skin from it.
    fn first_block(&self, direction: V, length: f32) -> Option<(f32, Touch<V>)> {
        let (half_skin, mut first) = (self.skin / 2.0, None::<(Entity, Hit<V>)>);
        let sweep = Sweep::new(self.placed().padded_bounds().grown(half_skin), direction);
        self.space.search(&sweep, length + self.skin, self.filter, |body, limit| {
            self.placed().for_each_hit((direction, half_skin), *limit, body.placed(), |hit| {
                if hit.distance > 0.0 || hit.normal.dot(direction) < -GRAZING {
                    (first, *limit) = (Some((body.entity, hit)), hit.distance);
                }
                *limit
            });
        });
        let (entity, Hit { distance, point, normal }) = first?;
        let clear = (distance - half_skin / (-normal.dot(direction)).max(GRAZING)).max(0.0);
        (clear < length).then_some((clear, Touch { entity, point, normal }))
    }
}

/// The shortest move that opens every gap to `skin`, or evens them out where there is no room.
fn least_push<V: Vector>(surfaces: &Surfaces<V>, mut skin: f32) -> V {
    let mut push = V::ZERO;
    for _ in 0..4 {
        let shortfall =
            |gap: &Gap<V>, push: V| (skin - gap.distance + gap.normal.dot(push)).max(0.0);
        push = V::ZERO;
        for _ in 0..16.min(surfaces.len().pow(4)) {
            push = surfaces
                .iter()
                .fold(push, |push, (_, gap)| push - gap.normal * shortfall(gap, push));
        }
        let unmet = surfaces.iter().map(|(_, gap)| shortfall(gap, push)).fold(0.0, f32::max);
        if unmet <= 0.01 * skin.abs() {
            break;
        }
        skin -= unmet / 2.0;
    }
    push
}

/// The nearest velocity that heads into none of the surfaces. If the answer for the earlier ones
/// heads into the next, the new answer lies along it: the same problem, one dimension down (Seidel).
fn along_surfaces<V: Vector>(velocity: V, normals: &[V]) -> V {
    let mut allowed = velocity;
    for (index, &normal) in normals.iter().enumerate() {
        if allowed.dot(normal) < 0.0 {
            let flatten = |vector: V| vector - normal * vector.dot(normal);
            let earlier = normals[..index]
                .iter()
                .map(|&other| flatten(other))
                .filter(|other| other.length() > 10.0 * GRAZING);
            let earlier: SmallVec<[V; 8]> = earlier.map(Vector::normalize_or_zero).collect();
            allowed = along_surfaces(flatten(velocity), &earlier);
        }
    }
    if allowed.length() > f32::EPSILON * 8.0 * velocity.length() { allowed } else { V::ZERO }
}
