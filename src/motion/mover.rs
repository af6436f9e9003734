//! A body on its way through a world.
//!
//! It hovers a thin skin away from what it runs into, so the next tile of a floor never catches it.
//! The skin only sets where it stops. What stops it is found by casting its own shape, a hair
//! smaller, so normals are the true ones, and what fits exactly, fits.

use smallvec::SmallVec;

use super::obstacle::{Clearance, Obstacle, Outline, Touch};
use crate::geometry::tolerance::{GRAZING, TOUCH};
use crate::geometry::tree::Sweep;
use crate::geometry::{Aabb, Placed, Pose, Shape, Support, Unit, Vector};
use crate::world::{CollisionWorld, Key, Occupant};

/// The default skin, as a share of the diagonal of the body's box.
const SKIN: f32 = 0.005;
/// A hair is this share of the default skin, or the rounding of positions if that is more.
const HAIR: f32 = 1.0 / 64.0;
/// No skin is thinner than this many hairs.
const HAIRS_IN_SKIN: f32 = 4.0;
/// A cast looks this many skins beyond its end, to stop short of what lies just there.
const LOOK_AHEAD: f32 = 4.0;
/// A face within this many skins blocks by its plane, with no cast.
const NEAR_FACE: f32 = 2.0;
/// A surface within this many skins is touched.
pub(super) const TOUCHING: f32 = 1.1;
/// A one-way surface blocks where the cosine between its normal and its solid side is above this.
const ONE_WAY_COSINE: f32 = 0.1;

pub(super) struct Mover<'a, V: Vector, K> {
    pub world: &'a CollisionWorld<V, K>,
    /// The bodies that are in its way.
    pub sees: &'a dyn Fn(&Occupant<V, K>) -> bool,
    pub shape: &'a Shape<V>,
    pub pose: Pose<V>,
    /// Its box, relative to its position.
    extent: Aabb<V>,
    pub skin: f32,
    /// A gap or an overlap that is too small to matter.
    pub hair: f32,
    /// The stand-ins come first, and then every piece of the world that reaches into `region`.
    pub obstacles: Vec<Obstacle<V, K>>,
    stand_ins: usize,
    region: Aabb<V>,
    /// Some solid mesh in the region may hold the body without touching it.
    pub is_near_solid_mesh: bool,
    pub passes_one_ways: bool,
}

/// A surface in the way.
#[derive(Clone, Copy)]
pub(super) struct Block<V, K> {
    /// How far the body can go and keep its skin.
    pub distance: f32,
    pub touch: Touch<V, K>,
    /// The normal is that of a flat face, and not of an edge.
    pub is_face: bool,
    pub obstacle: usize,
}

/// The first surface in the way, and then any others that are within a skin of it.
pub(super) type Blocks<V, K> = SmallVec<[Block<V, K>; 4]>;

impl<'a, V: Vector, K: Key> Mover<'a, V, K> {
    /// `reach` is a box round the moves that it is likely to make.
    pub fn new(
        world: &'a CollisionWorld<V, K>,
        sees: &'a dyn Fn(&Occupant<V, K>) -> bool,
        body: Placed<'a, V>,
        reach: Aabb<V>,
        skin: Option<f32>,
    ) -> Self {
        let position = body.pose.translation();
        let extent = body.shape.at(&body.pose.shifted(-position)).bounds();
        let default_skin = SKIN * extent.size().length();
        let mut mover = Self {
            world,
            sees,
            shape: body.shape,
            pose: *body.pose,
            extent,
            skin: skin.filter(|skin| skin.is_finite()).unwrap_or(default_skin),
            hair: HAIR * default_skin,
            obstacles: Vec::with_capacity(16),
            stand_ins: 0,
            region: Aabb::empty(),
            is_near_solid_mesh: false,
            passes_one_ways: false,
        };
        mover.allow_for_rounding(position.taxicab_length());
        let near = Aabb::around(V::ZERO, V::splat(extent.size().length()));
        let reach = reach.union(&Aabb::point(V::ZERO)).intersection(&near).unwrap_or(near);
        let bounds = mover.bounds();
        mover.gather(Aabb { min: bounds.min + reach.min, max: bounds.max + reach.max }, V::ZERO);
        let origins =
            mover.obstacles.iter().map(|it| (it.pose.translation() - position).taxicab_length());
        mover.allow_for_rounding(origins.fold(0.0, f32::max));
        mover
    }

    /// Far from the origin of the world, or of a large obstacle, positions are coarse.
    fn allow_for_rounding(&mut self, distance: f32) {
        self.hair = self.hair.max(TOUCH * (distance + self.placed().reach()));
        self.skin = self.skin.max(HAIRS_IN_SKIN * self.hair);
    }

    #[inline]
    pub fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }

    #[inline]
    pub fn position(&self) -> V {
        self.pose.translation()
    }

    #[inline]
    pub fn bounds(&self) -> Aabb<V> {
        self.extent.shifted(self.position())
    }

    #[inline]
    pub fn outline(&self) -> Outline<V> {
        let radius =
            if self.pose.is_uniform() { self.shape.radius() * self.pose.scale() } else { 0.0 };
        Outline { core: self.bounds().grown(-radius), radius }
    }

    #[inline]
    pub fn size(&self) -> V {
        self.extent.size()
    }

    #[inline]
    pub fn shift(&mut self, offset: V) {
        self.pose = self.pose.shifted(offset);
    }

    /// How far its lowest point is along a unit axis.
    #[inline]
    pub fn lowest(&self, axis: V) -> f32 {
        self.placed().project(Unit(axis)).min
    }

    /// Its pose when it is a hair smaller all round.
    pub fn shrunken(&self) -> Pose<V> {
        let size = self.size();
        let thinnest = (0..V::DIM).map(|i| size[i]).fold(f32::MAX, f32::min);
        // A thin body must not lose much of its length.
        let share = (2.0 * self.hair / thinnest).min(self.skin / size.length()).min(0.5);
        let axes = V::array(|i| self.pose.axes()[i] * (1.0 - share));
        Pose::new(axes, self.position() + self.extent.center() * share)
    }

    /// Adds an obstacle that is not in the world, and stays wherever the body goes.
    pub fn add_stand_in(&mut self, obstacle: Obstacle<V, K>) {
        self.obstacles.insert(self.stand_ins, obstacle);
        self.stand_ins += 1;
    }

    /// Makes `obstacles` hold all that is near `bounds` as it moves by `motion`.
    pub fn cover(&mut self, bounds: Aabb<V>, motion: V) {
        let needed = bounds.union(&bounds.shifted(motion)).grown(NEAR_FACE * self.skin);
        if self.region.union(&needed) == self.region {
            return;
        }
        if motion.length() > self.size().length() {
            self.gather(bounds, motion);
        } else {
            self.gather(needed, V::ZERO);
        }
    }

    fn gather(&mut self, bounds: Aabb<V>, motion: V) {
        let start = bounds.grown((LOOK_AHEAD + NEAR_FACE + 1.0) * self.skin);
        self.region = start;
        self.obstacles.truncate(self.stand_ins);
        self.is_near_solid_mesh = false;
        self.world.search(&Sweep::new(start, motion), 1.0, self.sees, |body| {
            let placed = body.placed();
            let solid_side =
                body.is_one_way.then(|| body.pose.transform_normal(V::axis(1)).normalize_or_zero());
            self.is_near_solid_mesh |= placed.has_inside();
            placed.for_each_piece_on_way(start, motion, |piece| {
                let shape = piece.to_shape();
                let bounds = piece.bounds();
                self.obstacles.push(Obstacle {
                    shape,
                    pose: *piece.pose,
                    bounds,
                    key: body.key,
                    part: piece.part,
                    solid_side,
                    clearance: None,
                });
            });
        });
    }

    /// What stops it within `length` along a unit direction.
    pub fn cast(&mut self, direction: V, length: f32) -> Blocks<V, K> {
        let look_ahead = LOOK_AHEAD * self.skin;
        self.cover(self.bounds(), direction * (length + look_ahead));
        let outline = self.outline();

        // The obstacles that could stop it soonest go first, and spare the rest from being measured.
        let mut candidates = SmallVec::<[(f32, usize); 32]>::new();
        let body = self.shape.at(&self.pose);
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            let soonest = obstacle.soonest_stop(body, &outline, direction, self.skin);
            if soonest < length && !(self.passes_one_ways && obstacle.solid_side.is_some()) {
                candidates.push((soonest, index));
            }
        }
        candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut blocks = Blocks::new();
        let mut limit = length;
        for (soonest, index) in candidates {
            if soonest >= limit {
                break;
            }
            let obstacle = &mut self.obstacles[index];
            if blocks
                .iter()
                .any(|it| it.is_face && is_behind(&obstacle.bounds, &it.touch, self.hair))
            {
                continue;
            }
            // Over so short a way, an obstacle can be met only near its nearest point.
            let nearest = Aabb::point(obstacle.measure(body).point);
            let hides = |it: &Block<V, K>| {
                it.is_face && it.distance <= self.skin && is_behind(&nearest, &it.touch, 0.0)
            };
            if self.shape.radius() > self.hair && blocks.iter().any(hides) {
                continue;
            }
            let soonest = obstacle.soonest_stop(body, &outline, direction, self.skin);
            if soonest < limit
                && let Some((mut block, touch_distance)) =
                    self.block_by(index, direction, limit + look_ahead)
            {
                block.distance = block.distance.max(soonest);
                limit = limit.min(touch_distance.max(block.distance + self.skin));
                blocks.extend((block.distance < length).then_some(block));
            }
        }
        // An edge that lies behind a face is a seam in that face.
        let faces: Blocks<V, K> = blocks.iter().copied().filter(|block| block.is_face).collect();
        blocks.retain(|it| {
            let edge = Aabb::point(it.touch.point);
            it.is_face || !faces.iter().any(|face| is_behind(&edge, &face.touch, self.hair))
        });
        blocks.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let first = blocks.first().map_or(0.0, |block| block.distance);
        blocks.retain(|block| block.distance <= first + self.skin);
        blocks
    }

    /// How one obstacle stops it, and how far it could go with no skin.
    fn block_by(&self, index: usize, direction: V, limit: f32) -> Option<(Block<V, K>, f32)> {
        let obstacle = &self.obstacles[index];
        let Clearance { gap, normal, point, .. } = obstacle.clearance?;
        let sweep = |direction, limit| {
            self.shape.at(&self.shrunken()).cast_shape(Unit(direction), limit, obstacle.placed())
        };
        // A sharp body can be level with a face, and yet pass just beside it.
        let is_over_face = gap <= NEAR_FACE * self.skin
            && normal.dot(direction) < -GRAZING
            && obstacle.placed().has_face(normal)
            && (self.shape.radius() > self.hair
                || sweep(-normal, gap.max(0.0) + self.skin).is_some());
        // A round body that heads squarely enough for the nearest point cannot miss it.
        let radius = self.outline().radius;
        let sine = (1.0 - normal.dot(direction).powi(2)).max(0.0).sqrt();
        let is_headed_for = gap <= NEAR_FACE * self.skin
            && (radius + gap) * sine < radius - self.skin
            && radius > self.skin;
        let (gap, normal, point) = if is_over_face || is_headed_for {
            (gap, normal, point)
        } else {
            let hit = sweep(direction, limit)?;
            let gap = if self.shape.as_convex().is_some() {
                self.lowest(hit.normal) - hit.normal.dot(hit.point)
            } else {
                -hit.normal.dot(direction) * hit.distance - self.hair
            };
            (gap, hit.normal, hit.point)
        };
        let closing = -normal.dot(direction);
        let is_face = is_over_face || !is_headed_for && obstacle.placed().has_face(normal);
        let is_solid = obstacle.solid_side.is_none_or(|side| {
            let is_above = is_face || self.lowest(side) >= side.dot(point) - self.skin;
            is_above && gap >= -self.hair && normal.dot(side) > ONE_WAY_COSINE
        });
        let distance = ((gap - self.skin) / closing).max(0.0);
        let block =
            Block { distance, touch: obstacle.touch(point, normal), is_face, obstacle: index };
        (is_solid && closing > GRAZING)
            .then_some((block, if is_face { distance } else { gap / closing }))
    }

    /// Goes as far as it can, and returns what stopped it.
    pub fn advance(&mut self, direction: V, length: f32) -> Blocks<V, K> {
        let mut blocks = self.cast(direction, length);
        if let Some(first) = blocks.first()
            && let Some(snug) = self.duck(direction, first)
        {
            self.shift(snug);
            blocks = self.cast(direction, length);
        }
        // A body at rest must not creep by its own rounding.
        if let Some(first) = blocks.first_mut().filter(|first| first.distance <= self.hair) {
            first.distance = 0.0;
        }
        self.shift(direction * blocks.first().map_or(length, |first| first.distance));
        blocks
    }

    /// The move that gives up its skin to a surface alongside, if that lets it pass `block`.
    fn duck(&self, direction: V, block: &Block<V, K>) -> Option<V> {
        let in_the_way = self.obstacles[block.obstacle].placed();
        let clearances = self.obstacles.iter().filter_map(|obstacle| obstacle.clearance);
        let mut alongside = clearances.filter(|it| it.normal.dot(direction) <= GRAZING);
        alongside.find_map(|clearance| {
            let gap = clearance.least_gap_at(self.position());
            if !(self.hair..=TOUCHING * self.skin).contains(&gap) {
                return None;
            }
            let axis = Unit(clearance.normal);
            let excess = self.placed().project(axis).max - in_the_way.project(axis).min;
            (excess > 0.0 && excess <= gap + self.hair / 2.0)
                .then(|| clearance.normal * -gap.min(gap.midpoint(excess)))
        })
    }

    /// What it rests against, nearest first, less the seams that lie behind a nearer surface.
    pub fn resting_touches(&mut self) -> Vec<Touch<V, K>> {
        let outline = self.outline();
        let mut near = SmallVec::<[(f32, Touch<V, K>); 8]>::new();
        for obstacle in &mut self.obstacles {
            if let Some(Clearance { gap, normal, point, .. }) = obstacle.measure_if_within(
                self.shape.at(&self.pose),
                &outline,
                TOUCHING * self.skin,
            ) && obstacle
                .solid_side
                .is_none_or(|side| gap >= 0.0 && normal.dot(side) > ONE_WAY_COSINE)
            {
                near.push((gap, obstacle.touch(point, normal)));
            }
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut touches: Vec<Touch<V, K>> = Vec::new();
        for (_, touch) in near {
            if touches
                .iter()
                .all(|nearer| (touch.point - nearer.point).dot(nearer.normal) > self.hair)
            {
                touches.push(touch);
            }
        }
        touches
    }
}

/// Whether a box reaches no more than `slack` in front of a face's plane.
#[inline]
fn is_behind<V: Vector, K>(bounds: &Aabb<V>, face: &Touch<V, K>, slack: f32) -> bool {
    (bounds.support(Unit(face.normal)) - face.point).dot(face.normal) <= slack
}
