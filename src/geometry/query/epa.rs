//! The depth of overlap, by expanding a polytope inside the cores' difference until its nearest
//! facet is a face of the difference itself (van den Bergen, 2001). It works in any dimension.

use smallvec::SmallVec;

use super::answers::Gap;
use super::convex_pair::ConvexPair;
use super::gjk;
use super::simplex::{Simplex, Vertex};
use crate::geometry::Vector;
use crate::geometry::precise::Precise;
use crate::geometry::tolerance::TOUCH;

/// Only round shapes that are nearly concentric need this many. Their depth is then much the same
/// along every axis, so the best one found is close.
const MAX_VERTICES: usize = 512;
const MAX_FACETS: usize = 1 << 14;
const POLISHES: usize = 8;

#[derive(Clone, Copy)]
struct Facet<V: Vector> {
    /// Into the polytope, which is from `a` toward `b`.
    normal: Precise<V>,
    /// Negative while the origin is inside.
    gap: f64,
    /// Ascending.
    corners: V::Array<u16>,
}

struct Polytope<V: Vector> {
    vertices: SmallVec<[Vertex<V>; 32]>,
    facets: SmallVec<[Facet<V>; 64]>,
    inside: Precise<V>,
    /// Heights below this are rounding.
    flat: f64,
}

/// A polytope that is thinner than this share of the pair's size is flat.
const FLAT: f64 = 1e-11;

/// Shapes this many accuracies apart have a precise normal between them.
const PARTED: f32 = 64.0;

/// The gap between two cores that meet, from the simplex that showed it.
pub(super) fn deepest<V: Vector>(pair: ConvexPair<V>, simplex: &Simplex<V>) -> Gap<V> {
    let flat = FLAT * pair.size();
    let mut polytope = Polytope {
        vertices: SmallVec::new(),
        facets: SmallVec::new(),
        inside: Precise::zero(),
        flat,
    };
    if let Err(normal) = polytope.inflate(&pair, simplex) {
        return Gap { distance: 0.0, normal, on_a: simplex.on_a() };
    }
    let accuracy = pair.accuracy();
    let mut best = (f64::MIN, V::axis(0));
    while let Some(&facet) = polytope.facets.iter().reduce(|a, b| if b.gap > a.gap { b } else { a })
    {
        let normal = facet.normal.rounded();
        let vertex = pair.support(normal);
        let distance = facet.normal.dot(vertex.point);
        if facet.gap - distance <= accuracy {
            return Gap { distance: distance as f32, normal, on_a: polytope.witness(&facet) };
        }
        if distance > best.0 {
            best = (distance, normal);
        }
        if polytope.vertices.len() >= MAX_VERTICES || polytope.facets.len() >= MAX_FACETS {
            break;
        }
        polytope.expand(vertex);
    }
    polish(&pair, best.0 as f32, best.1)
}

/// Parts the cores along the best axis found. Their nearest points then give a better one.
#[cold]
fn polish<V: Vector>(pair: &ConvexPair<V>, distance: f32, normal: V) -> Gap<V> {
    let mut best = Gap { distance, normal, on_a: pair.support(normal).on_a };
    // The push is as long as the depth, and must part them in spite of its own rounding.
    let room = PARTED * pair.accuracy() as f32 - 4.0 * TOUCH * distance;
    for _ in 0..POLISHES {
        let push = best.normal * (room - best.distance);
        let Ok(parted) = gjk::nearest(ConvexPair { offset: pair.offset + push, ..*pair }, 0.0)
        else {
            break;
        };
        let distance = Precise::new(parted.normal).dot(pair.support(parted.normal).point) as f32;
        // The two points are not quite in line with the axis. The larger shape minds that less.
        let from_b = parted.on_b() - push - parted.normal * distance;
        best = Gap {
            distance,
            on_a: if pair.a.reach() > pair.b.reach() { from_b } else { parted.on_a },
            ..parted
        };
    }
    best
}

impl<V: Vector> Polytope<V> {
    /// Grows `simplex` until it has volume, or returns an axis along which the difference has none.
    fn inflate(&mut self, pair: &ConvexPair<V>, simplex: &Simplex<V>) -> Result<(), V> {
        let mut span = Span::default();
        for vertex in simplex.vertices() {
            if self
                .vertices
                .first()
                .is_none_or(|first| span.extend(vertex.point - first.point, self.flat))
            {
                self.vertices.push(vertex);
            }
        }
        while self.vertices.len() <= V::DIM {
            let axis = span.normal();
            let [low, high] = [axis, -axis].map(|axis| pair.support(axis.rounded()));
            let height = |vertex: &Vertex<V>| axis.dot(vertex.point - self.vertices[0].point).abs();
            let vertex = if height(&low) > height(&high) { low } else { high };
            if !span.extend(
                vertex.point - self.vertices[0].point,
                self.flat.max(f64::from(pair.slop) / 4.0),
            ) {
                return Err(axis.rounded());
            }
            self.vertices.push(vertex);
        }
        let sum = self.vertices.iter().fold(Precise::zero(), |sum, vertex| sum + vertex.point);
        self.inside = sum * (self.vertices.len() as f64).recip();
        for left_out in 0..=V::DIM {
            self.add_facet(V::array(|i| (i + usize::from(i >= left_out)) as u16));
        }
        Ok(())
    }

    #[inline(always)]
    fn add_facet(&mut self, corners: V::Array<u16>) {
        let corner = |i: usize| self.vertices[usize::from(corners[i])].point;
        let edge = |i: usize| corner(i + 1) - corner(0);
        let across = match V::DIM {
            2 => Precise(V::array(|i| if i == 0 { -edge(0).0[1] } else { edge(0).0[0] })),
            3 => {
                let u = edge(0).0;
                let v = edge(1).0;
                Precise(V::array(|i| {
                    u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]
                }))
            }
            _ => {
                let mut span = Span::default();
                (0..V::DIM - 1).for_each(|i| _ = span.extend(edge(i), 0.0));
                span.normal()
            }
        };
        let per_length = across.length_squared().sqrt().recip();
        if per_length.is_finite() {
            let normal = across * per_length.copysign(across.dot(self.inside - corner(0)));
            self.facets.push(Facet { normal, gap: normal.dot(corner(0)), corners });
        }
    }

    /// Replaces the facets that `vertex` can see with a cone from it to their rim.
    fn expand(&mut self, vertex: Vertex<V>) {
        let newest = self.vertices.len() as u16;
        self.vertices.push(vertex);
        let mut cone: SmallVec<[V::Array<u16>; 32]> = SmallVec::new();
        for index in (0..self.facets.len()).rev() {
            let facet = &self.facets[index];
            if facet.normal.dot(vertex.point) >= facet.gap - self.flat {
                continue;
            }
            let seen = self.facets.swap_remove(index).corners;
            for left_out in 0..V::DIM {
                let corners = V::array(|i| {
                    if i + 1 < V::DIM { seen[i + usize::from(i >= left_out)] } else { newest }
                });
                // A ridge between two seen facets is not on the rim.
                match cone.iter().position(|other| {
                    (0..V::DIM - 1).fold(true, |same, i| same & (other[i] == corners[i]))
                }) {
                    Some(twin) => _ = cone.swap_remove(twin),
                    None => cone.push(corners),
                }
            }
        }
        cone.into_iter().for_each(|corners| self.add_facet(corners));
    }

    /// The point of `a` under the origin's projection on a facet's plane. That may fall in another
    /// facet of the same face, so the simplex walks there over the polytope's vertices.
    fn witness(&self, facet: &Facet<V>) -> V {
        let corner = |i: usize| self.vertices[usize::from(facet.corners[i])];
        let mut simplex = Simplex::new(corner(0));
        let target = facet.normal * facet.gap;
        (1..V::DIM).for_each(|i| simplex.push(corner(i)));
        let mut miss = simplex.settle(target);
        while miss.length_squared() > self.flat * self.flat {
            let height = |vertex: &&Vertex<V>| miss.dot(vertex.point);
            let lowest = self.vertices.iter().min_by(|a, b| height(a).total_cmp(&height(b)));
            let mut next = simplex;
            lowest.into_iter().for_each(|&vertex| next.push(vertex));
            match next.settle(target) {
                nearer if nearer.length_squared() < miss.length_squared() => {
                    (simplex, miss) = (next, nearer)
                }
                _ => break,
            }
        }
        simplex.on_a()
    }
}

/// An orthonormal basis of the directions seen so far.
struct Span<V: Vector> {
    basis: V::Array<Precise<V>>,
    len: usize,
}

impl<V: Vector> Default for Span<V> {
    fn default() -> Self {
        Self { basis: V::array(|_| Precise::zero()), len: 0 }
    }
}

impl<V: Vector> Span<V> {
    /// Adds `edge` if it leaves the span by more than `least`.
    fn extend(&mut self, edge: Precise<V>, least: f64) -> bool {
        let rest = edge.reject(&self.basis.as_ref()[..self.len]);
        let length = rest.length_squared().sqrt();
        if length > least {
            self.basis[self.len] = rest * length.recip();
            self.len += 1;
        }
        length > least
    }

    /// A unit vector square to the span, which must not be the whole space.
    fn normal(&self) -> Precise<V> {
        let rests =
            (0..V::DIM).map(|i| Precise::new(V::axis(i)).reject(&self.basis.as_ref()[..self.len]));
        let longest =
            rests.reduce(|a, b| if b.length_squared() > a.length_squared() { b } else { a });
        longest.and_then(Precise::normalize).unwrap_or(Precise::new(V::axis(0)))
    }
}
