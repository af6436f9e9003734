//! Gets a body out of what it overlaps, and never by way of another surface.
//!
//! Which side of a surface a body is on goes by its middle. While that is in the open, each contact
//! is a plane, and the way out is the shortest that all of them allow. Once it is buried, contacts
//! no longer tell the way, and the body is dug out along the faces of what holds it.

use smallvec::SmallVec;

use super::mover::Mover;
use super::obstacle::{Obstacle, Solids};
use super::planes::{Plane, nearest_allowed};
use crate::geometry::tolerance::TIE;
use crate::geometry::tree::Sweep;
use crate::geometry::{Aabb, Pose, Shape, Unit, Vector, searches};
use crate::world::{Key, Occupant};

/// Curved surfaces take a few pushes, since each is only along their tangent planes.
const MAX_PUSHES: usize = 6;
/// Where there is no room for the whole skin, the room is found by halving this many times.
const SKIN_HALVINGS: usize = 8;
/// Getting its skin back moves a body by at most this many skins.
const MOST_SKINS: f32 = 2.0;
/// A buried body is dug out from this many times its size.
const DEEPEST: f32 = 32.0;

impl<V: Vector, K: Key> Mover<'_, V, K> {
    /// Leaves every overlap by the shortest free way. If there is none it stays, and this is false.
    pub fn escape(&mut self) -> bool {
        let start = self.pose;
        let is_free = self.push_out();
        if !is_free {
            self.pose = start;
        }
        is_free
    }

    fn push_out(&mut self) -> bool {
        let start = self.position();
        for _ in 0..MAX_PUSHES {
            let depth = self.depth();
            if (depth.is_some_and(|depth| depth > self.hair) || self.is_near_solid_mesh)
                && self.is_buried()
            {
                return self.dig_out();
            }
            let Some(depth) = depth else { return true };
            self.cover(self.bounds().grown(depth), V::ZERO);
            let Some(push) = self.least_push() else { return false };
            let is_deep = depth > self.skin;
            let is_too_far = (self.position() + push - start).length() > self.size().length();
            if is_too_far
                || is_deep && Unit::new(push).is_some_and(|way| self.open_way(*way) < push.length())
            {
                return false;
            }
            if push.length() <= self.hair {
                break;
            }
            self.shift(push);
        }
        self.depth().is_none_or(|depth| depth <= 2.0 * self.hair)
    }

    /// How deep its deepest overlap with any one piece is.
    fn depth(&mut self) -> Option<f32> {
        let outline = self.outline();
        self.cover(self.bounds(), V::ZERO);
        let body = self.shape.at(&self.pose);
        let solids = self.obstacles.iter_mut().filter(|obstacle| obstacle.solid_side.is_none());
        let touching =
            solids.filter_map(|it| it.measure_if_within(body, &outline, self.hair / 2.0));
        touching.map(|clearance| -clearance.gap).reduce(f32::max)
    }

    /// The shortest move that clears every overlap, with as much of the skin as there is room for.
    fn least_push(&mut self) -> Option<V> {
        // Each with its present gap, and whether that must be opened.
        let mut surfaces = SmallVec::<[(V, f32, bool); 16]>::new();
        let body = self.shape.at(&self.pose);
        // Corners that only touch, as at the mouth of a shaft, face no way and ask for no skin.
        let shrunken = self.shrunken();
        let is_faced = |obstacle: &Obstacle<V, K>, normal: V| {
            self.shape
                .at(&shrunken)
                .cast_shape(Unit(-normal), self.skin, obstacle.placed())
                .is_some()
        };
        let mut is_overlapped = vec![false; self.obstacles.len()];
        searches::for_each_contact(body, &Solids(&self.obstacles), |contact, index| {
            if contact.depth > self.hair
                || is_faced(&self.obstacles[index as usize], -contact.normal)
            {
                surfaces.push((-contact.normal, -contact.depth, true));
            }
            is_overlapped[index as usize] = true;
        });
        for (obstacle, is_overlapped) in self.obstacles.iter_mut().zip(is_overlapped) {
            let clearance = obstacle.measure(body);
            let is_solid = obstacle
                .solid_side
                .is_none_or(|side| clearance.gap >= 0.0 && clearance.normal.dot(side) > 0.0);
            if is_solid && !is_overlapped {
                let is_grazed = clearance.gap <= self.hair
                    && obstacle.solid_side.is_none()
                    && is_faced(obstacle, clearance.normal);
                let is_seam = surfaces.iter().any(|&(normal, gap, _)| {
                    obstacle.placed().project(Unit(normal)).max
                        <= body.project(Unit(normal)).min - gap + self.hair
                });
                surfaces.extend((!is_seam).then_some((clearance.normal, clearance.gap, is_grazed)));
            }
        }
        let push_for = |skin: f32| {
            let plane = |&(normal, gap, must_open): &(V, f32, bool)| Plane {
                normal,
                level: if must_open { skin - gap } else { (skin - gap).min(0.0) },
            };
            nearest_allowed(
                V::ZERO,
                &surfaces.iter().map(plane).collect::<SmallVec<[_; 16]>>(),
                self.hair / 8.0,
            )
        };
        let mut push = push_for(-self.hair)?;
        let longest = push.length() + MOST_SKINS * self.skin;
        let [mut fits, mut is_too_thick] = [-self.hair, self.skin];
        let mut skin = self.skin;
        for _ in 0..=SKIN_HALVINGS {
            match push_for(skin).filter(|push| push.length() <= longest) {
                Some(wider) if skin == self.skin => return Some(wider),
                Some(wider) => (push, fits) = (wider, skin),
                None => is_too_thick = skin,
            }
            skin = fits.midpoint(is_too_thick);
        }
        Some(push)
    }

    fn for_each_solid(&self, bounds: Aabb<V>, motion: V, visit: impl FnMut(&Occupant<V, K>)) {
        let is_solid = |body: &Occupant<V, K>| !body.is_one_way && (self.sees)(body);
        self.world.search(&Sweep::new(bounds, motion), 1.0, is_solid, visit);
    }

    /// The sizes of the bodies that hold its middle.
    fn holders(&self) -> SmallVec<[V; 2]> {
        let middle = self.bounds().center();
        let mut sizes = SmallVec::new();
        self.for_each_solid(Aabb::point(middle), V::ZERO, |body| {
            sizes.extend(
                body.placed().contains_point(middle).then(|| body.placed().bounds().size()),
            );
        });
        sizes
    }

    fn is_buried(&self) -> bool {
        !self.holders().is_empty()
    }

    /// How far its middle can go before it enters something. From within a tile, other tiles of
    /// that size are the same ground.
    fn open_way(&self, direction: V) -> f32 {
        let middle = self.bounds().center();
        let holders = self.holders();
        let mut open = DEEPEST * self.size().length();
        self.for_each_solid(Aabb::point(middle), direction * open, |body| {
            let size = body.placed().bounds().size();
            if holders.iter().all(|&holder| (holder - size).length() > TIE * size.length())
                || body.shape.piece_count() > 1
            {
                let hits = body.placed().ray_hits(middle, Unit(direction), open);
                open = hits
                    .iter()
                    .map(|hit| hit.distance)
                    .find(|&distance| distance > self.hair)
                    .unwrap_or(open);
            }
        });
        open
    }

    fn overlaps_anything_at(&self, pose: &Pose<V>) -> bool {
        let body = self.shape.at(pose);
        let mut any = false;
        self.for_each_solid(body.padded_bounds(), V::ZERO, |other| {
            any = any || body.overlaps(other.placed())
        });
        any
    }

    fn dig_out(&mut self) -> bool {
        let mut directions = SmallVec::<[V; 16]>::new();
        let middle = self.bounds().center();
        let point = Shape::POINT;
        self.for_each_solid(Aabb::point(middle), V::ZERO, |body| {
            let contacts = [
                body.placed().contact(self.placed()),
                body.placed().contact(point.at(&middle.into())),
            ];
            if contacts[1].is_some() {
                directions.extend(contacts.into_iter().flatten().map(|contact| contact.normal));
                let faces =
                    (0..V::DIM).map(|i| body.pose.transform_normal(V::axis(i)).normalize_or_zero());
                directions.extend(faces.flat_map(|normal| [normal, -normal]));
            }
        });
        let size = self.size();
        let longest_side = (0..V::DIM).map(|i| size[i]).fold(0.0, f32::max);
        let mut shortest = DEEPEST * size.length();
        let open_ways: SmallVec<[f32; 16]> =
            directions.iter().map(|&it| self.open_way(it)).collect();
        // Caught against another surface, it goes no farther than its own size. More would be a leap.
        if open_ways.iter().any(|&open| open < longest_side) {
            shortest = longest_side;
        }
        let mut way_out = None;
        for (&direction, open) in directions.iter().zip(open_ways) {
            // What presses it against a surface is not to be passed through.
            let is_pressed = self.open_way(-direction)
                <= middle.dot(direction) - self.lowest(direction) + 2.0 * self.skin;
            if !is_pressed && let Some(distance) = self.first_free(direction, shortest.min(open)) {
                shortest = distance;
                way_out = Some(direction * distance);
            }
        }
        let Some(way_out) = way_out else { return false };
        self.shift(way_out);
        // It is a hair inside, from where an ordinary push gives it its skin.
        self.cover(self.bounds(), V::ZERO);
        if let Some(push) = self.least_push() {
            self.shift(push);
        }
        true
    }

    /// The least distance along `direction`, if under `limit`, at which it overlaps nothing.
    fn first_free(&self, direction: V, limit: f32) -> Option<f32> {
        let shrunken = self.shrunken();
        let is_free =
            |distance: f32| !self.overlaps_anything_at(&shrunken.shifted(direction * distance));
        let stride = self.size().length() / 8.0;
        let mut buried = 0.0;
        let mut free = stride.min(limit);
        while !is_free(free) {
            if free >= limit {
                return None;
            }
            buried = free;
            free = (free + stride).min(limit);
        }
        while free - buried > self.hair / 4.0 && buried.midpoint(free) < free {
            let between = buried.midpoint(free);
            if is_free(between) { free = between } else { buried = between }
        }
        Some(free)
    }
}
