//! The point of a simplex nearest to a target, in any dimension.
//!
//! This is the minor cycle of Wolfe's method ("Finding the nearest point in a polytope", 1976):
//! walk from the present point toward the nearest point of the vertices' affine hull, and drop a
//! vertex whenever its weight runs out. It needs no case for each region of each simplex.

use crate::geometry::Vector;
use crate::geometry::precise::Precise;

/// An edge within this angle of the others' span is in it. That is far more than `f64` rounding,
/// and far less than any angle that `f32` points can make.
const FLAT: f64 = 1e-12;

/// A point of `b` minus `a`, with the point of `a` that it came from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex<V: Vector> {
    pub point: Precise<V>,
    pub on_a: V,
}

/// An apex and up to `DIM` other vertices. The apex has whatever weight the others leave.
#[derive(Clone, Copy)]
pub(super) struct Simplex<V: Vector> {
    apex: Vertex<V>,
    others: V::Array<Vertex<V>>,
    weights: V::Array<f64>,
    len: usize,
}

impl<V: Vector> Simplex<V> {
    #[inline(always)]
    pub fn new(apex: Vertex<V>) -> Self {
        Self { apex, others: V::array(|_| apex), weights: V::array(|_| 0.0), len: 0 }
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vertex<V>> {
        self.others.as_ref()[..self.len].iter().copied().chain([self.apex])
    }

    /// Whether it has volume, and so holds the target.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len == V::DIM
    }

    /// Whether the present point is within `share` of the rim of a face.
    pub fn is_near_rim(&self, share: f64) -> bool {
        let weights = &self.weights.as_ref()[..self.len];
        let of_apex = 1.0 - weights.iter().sum::<f64>();
        weights.iter().chain([&of_apex]).filter(|&&weight| weight > share).count() < V::DIM
    }

    /// Adds a vertex of no weight. The simplex must not be full.
    #[inline(always)]
    pub fn push(&mut self, vertex: Vertex<V>) {
        self.weights[self.len] = self.apex_weight(&self.weights);
        self.others[self.len] = std::mem::replace(&mut self.apex, vertex);
        self.len += 1;
    }

    /// The point of `a` that goes with the present point.
    #[inline]
    pub fn on_a(&self) -> V {
        let apex = Precise::new(self.apex.on_a);
        let part = |i: usize| (Precise::new(self.others[i].on_a) - apex) * self.weights[i];
        (0..self.len).fold(apex, |sum, i| sum + part(i)).rounded()
    }

    /// Moves nearer to `target`, and returns the vector from there to the new point.
    #[inline(always)]
    pub fn settle(&mut self, target: Precise<V>) -> Precise<V> {
        loop {
            // Constant lengths let the loops inside unroll.
            let (nearest, goal) = match self.len {
                0 => return self.apex.point - target,
                1 => self.affine_nearest(1, target),
                2 => self.affine_nearest(2, target),
                3 if V::DIM >= 3 => self.affine_nearest(3.min(V::DIM), target),
                len => self.affine_nearest(len, target),
            };
            let apex_goal = self.apex_weight(&goal);
            if (0..V::DIM).fold(apex_goal >= 0.0, |inside, i| inside & (goal[i] >= 0.0)) {
                self.weights = goal;
                return if self.is_full() { Precise::zero() } else { nearest };
            }
            self.walk_toward(&goal, apex_goal);
        }
    }

    /// Goes as far toward `goal` as keeps all weights positive, and drops the vertex that stops it.
    #[inline(always)]
    fn walk_toward(&mut self, goal: &V::Array<f64>, apex_goal: f64) {
        let limit =
            |now: f64, goal: f64| if goal < 0.0 { now / (now - goal) } else { f64::INFINITY };
        let mut stop = (limit(self.apex_weight(&self.weights), apex_goal), self.len);
        for i in 0..V::DIM {
            let share = limit(self.weights[i], goal[i]);
            stop = std::hint::select_unpredictable(share < stop.0, (share, i), stop);
        }
        let (share, dropped) = stop;
        // A flat simplex has no goal, and loses its apex where it stands.
        if share.is_finite() {
            self.weights = V::array(|i| self.weights[i] + (goal[i] - self.weights[i]) * share);
        }
        self.len -= 1;
        if dropped > self.len {
            self.apex = self.others[self.len];
        } else {
            self.others[dropped] = self.others[self.len];
            self.weights[dropped] = self.weights[self.len];
        }
        self.weights[self.len] = 0.0;
    }

    /// Weights past `len` are always zero.
    #[inline(always)]
    fn apex_weight(&self, weights: &V::Array<f64>) -> f64 {
        weights.as_ref().iter().fold(1.0, |rest, weight| rest - weight)
    }

    /// The nearest point of the affine hull, by Gram-Schmidt, and its weights: NaN if it is flat.
    #[inline(always)]
    fn affine_nearest(&self, len: usize, target: Precise<V>) -> (Precise<V>, V::Array<f64>) {
        let whole_edge = |i: usize| self.others[i].point - self.apex.point;
        let mut edges = V::array(whole_edge);
        let mut overlaps = V::array(|_| V::array(|_| 0.0));
        let mut nearest = self.apex.point - target;
        let mut weights = V::array(|_| 0.0);
        for i in 0..len {
            let edge = edges[i];
            let square = edges[i].length_squared();
            let is_flat = i > 0 && square <= FLAT * FLAT * whole_edge(i).length_squared();
            let per_square = if is_flat { f64::NAN } else { square.recip() };
            for later in i + 1..len {
                overlaps[i][later] = edges[later].dot(edge) * per_square;
                edges[later] = edges[later] - edge * overlaps[i][later];
            }
            weights[i] = -nearest.dot(edge) * per_square;
            nearest = nearest + edge * weights[i];
        }
        for i in (0..len).rev() {
            for later in i + 1..len {
                weights[i] -= overlaps[i][later] * weights[later];
            }
        }
        (nearest, weights)
    }
}
