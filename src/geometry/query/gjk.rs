//! Finds separating axes from support points alone (Gilbert, Johnson and Keerthi, 1988).
//!
//! The cores touch where their difference, `b` minus `a`, holds the origin. A simplex inside the
//! difference bounds their distance from above. Its nearest point is an axis, and projecting on
//! that axis bounds the distance from below and gives the simplex its next vertex.

use super::answers::{Gap, Hit};
use super::convex_pair::ConvexPair;
use super::simplex::{Simplex, Vertex};
use crate::geometry::Vector;
use crate::geometry::precise::Precise;

/// Polytopes end exactly, and curved shapes converge, long before this.
const MAX_STEPS: usize = 128;

/// Origins whose squared distance is below this give no first axis.
const SAME_ORIGIN: f32 = 1e-20;

/// A gap below this share of the pair's size is rounding in the simplex, and has no direction.
const NO_GAP: f64 = 1e-10;

/// A vertex that brings a sweep nearer by less than this share is one that the simplex has.
const LEAST_PROGRESS: f64 = 1e-12;

struct Search<'a, V: Vector> {
    pair: &'a ConvexPair<'a, V>,
    simplex: Simplex<V>,
    /// From the target to the simplex's nearest point.
    nearest: Precise<V>,
    /// Brings an axis near unit length, so that its square fits an `f32`.
    per_size: f64,
}

impl<'a, V: Vector> Search<'a, V> {
    #[inline(always)]
    fn new(pair: &'a ConvexPair<'a, V>, first: Vertex<V>) -> Self {
        Self {
            pair,
            simplex: Simplex::new(first),
            nearest: first.point,
            per_size: pair.size().recip(),
        }
    }

    #[inline(always)]
    fn support(&self) -> Vertex<V> {
        self.pair.support((self.nearest * self.per_size).rounded())
    }

    /// Adds a vertex, and says whether that came any nearer to `target`.
    #[inline(always)]
    fn advance(&mut self, vertex: Vertex<V>, target: Precise<V>) -> bool {
        let before = self.nearest.length_squared();
        self.simplex.push(vertex);
        self.nearest = self.simplex.settle(target);
        self.nearest.length_squared() < before
    }
}

#[inline(always)]
fn first_axis<V: Vector>(pair: &ConvexPair<V>) -> V {
    if pair.offset.dot(pair.offset) > SAME_ORIGIN { pair.offset } else { V::axis(0) }
}

#[inline(always)]
pub(super) fn separating_axis<V: Vector>(pair: &ConvexPair<V>) -> Option<V> {
    separate(pair).ok()
}

/// The gap between the cores, or the last simplex if they come within `touching`.
#[inline(never)]
pub(super) fn nearest<V: Vector>(pair: ConvexPair<V>, touching: f32) -> Result<Gap<V>, Simplex<V>> {
    converge(Search::new(&pair, pair.support(first_axis(&pair))), touching)
}

/// The same for shapes that no axis separates, going on from where the search for one stopped.
#[inline(never)]
pub(super) fn nearest_if_touching<V: Vector>(
    pair: ConvexPair<V>,
) -> Option<Result<Gap<V>, Simplex<V>>> {
    separate(&pair).err().map(|search| converge(search, pair.slop))
}

/// Stops at the first axis that separates, or as soon as none can.
#[inline(always)]
fn separate<'a, V: Vector>(pair: &'a ConvexPair<V>) -> Result<V, Search<'a, V>> {
    let touching = f64::from(pair.radius + pair.slop).powi(2);
    let separates = |axis: Precise<V>, vertex: &Vertex<V>| {
        let gap = axis.dot(vertex.point);
        gap * gap.abs() > touching * axis.length_squared()
    };
    let axis = first_axis(pair);
    let first = pair.support(axis);
    if separates(Precise::new(axis), &first) {
        return Ok(axis);
    }
    let mut search = Search::new(pair, first);
    for _ in 0..MAX_STEPS {
        if search.nearest.length_squared() <= touching {
            break;
        }
        let vertex = search.support();
        if separates(search.nearest, &vertex) {
            return Ok((search.nearest * search.per_size).rounded());
        }
        if !search.advance(vertex, Precise::zero()) {
            break;
        }
    }
    Err(search)
}

#[inline(always)]
fn converge<V: Vector>(mut search: Search<V>, touching: f32) -> Result<Gap<V>, Simplex<V>> {
    let touching = f64::from(touching).max(NO_GAP * search.pair.size());
    let accuracy = search.pair.accuracy();
    let mut steps_left = MAX_STEPS;
    loop {
        let square = search.nearest.length_squared();
        if square <= touching * touching {
            return Err(search.simplex);
        }
        let distance = square.sqrt();
        if steps_left > 0 {
            let vertex = search.support();
            // Near a touch, only a closer answer tells which side of it the shapes are on.
            let allowed = accuracy.min((distance - touching) / 2.0);
            if search.nearest.dot(vertex.point) < square - allowed * distance {
                steps_left =
                    if search.advance(vertex, Precise::zero()) { steps_left - 1 } else { 0 };
                continue;
            }
        }
        let normal = (search.nearest * distance.recip()).rounded();
        return Ok(Gap { distance: distance as f32, normal, on_a: search.simplex.on_a() });
    }
}

/// Moves `a` up to each separating plane in turn, until none is left (van den Bergen, "Ray casting
/// against general convex objects", 2004). A hit at distance zero has no point or normal.
#[inline(never)]
pub(super) fn sweep<V: Vector>(pair: ConvexPair<V>, direction: V, limit: f32) -> Option<Hit<V>> {
    sweep_to_simplex(pair, direction, limit).map(|(hit, _)| hit)
}

/// The same, with the simplex that was struck.
#[inline(always)]
pub(super) fn sweep_to_simplex<V: Vector>(
    pair: ConvexPair<V>,
    direction: V,
    limit: f32,
) -> Option<(Hit<V>, Simplex<V>)> {
    let radius = f64::from(pair.radius);
    let slop = f64::from(pair.slop);
    let accuracy = pair.accuracy();
    let mut travelled = 0.0;
    let mut normal = Precise::zero();
    let heading = Precise::new(direction);
    let mut search = Search::new(&pair, pair.support(first_axis(&pair)));
    for _ in 0..MAX_STEPS {
        // At the start, touching means what it does for an overlap.
        let (touch, least_move) =
            if travelled > 0.0 { (accuracy, slop / 2.0) } else { (slop, slop) };
        let distance = search.nearest.length_squared().sqrt();
        if distance <= radius + touch {
            break;
        }
        let vertex = search.support();
        let axis = search.nearest * distance.recip();
        let gap = axis.dot(vertex.point - heading * travelled) - radius;
        let moves = gap > least_move;
        if moves {
            let closing = axis.dot(heading);
            travelled += gap / closing;
            normal = axis;
            if closing <= 0.0 || travelled > f64::from(limit.min(f32::MAX)) + slop {
                return None;
            }
            search.nearest = search.simplex.settle(heading * travelled);
        }
        let target = heading * travelled;
        let square = search.nearest.length_squared();
        let helps = search.nearest.dot(vertex.point - target) < square * (1.0 - LEAST_PROGRESS);
        let nearer = helps && !search.simplex.is_full() && search.advance(vertex, target);
        if !(nearer || moves) {
            break;
        }
    }
    // On a rounded surface the last nearest point is newer than the last plane, if it is sound.
    if travelled > 0.0
        && radius > accuracy
        && let Some(axis) = search.nearest.normalize()
        && axis.dot(heading) > 0.0
        && axis.dot(search.support().point - heading * travelled) >= radius - accuracy
    {
        normal = axis;
    }
    let distance = (travelled as f32).min(limit);
    let normal = normal.rounded();
    let outward = search.nearest.normalize().map_or(normal, Precise::rounded);
    let on_a = search.simplex.on_a() + outward * (pair.radius - pair.b.outer_radius());
    let hit = Hit {
        distance,
        point: on_a + direction * distance + pair.a.pose.translation(),
        normal: -normal,
        part: 0,
    };
    Some((hit, search.simplex))
}
