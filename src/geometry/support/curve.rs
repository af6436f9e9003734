//! Closed parametric curves, projected by sampling or by dichotomy.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;

use super::{ConvexOutline, SearchStep};
use crate::geometry::tolerance::{CURVE, TOUCH};
use crate::geometry::{Shadow, Unit, Vector};

type Function<V> = Arc<dyn Fn(f32) -> V + Send + Sync>;

/// A closed curve S(t) with period 1. Its projection on an axis is P(t) = S(t) · axis.
///
/// ```
/// use bevy::math::{Dir2, Vec2};
/// use bevy_overlap::geometry::ParametricCurve;
/// use std::f32::consts::TAU;
///
/// let ellipse = ParametricCurve::new(|t| Vec2::from_angle(t * TAU + 1.0) * Vec2::new(3.0, 1.0));
/// let shadow = ellipse.project_by_dichotomy(Dir2::X.into(), 12);
/// assert!((shadow.max - 3.0).abs() < 1e-5);
/// ```
#[derive(Clone)]
pub struct ParametricCurve<V> {
    point: Function<V>,
    derivative: Option<Function<V>>,
    pub(in crate::geometry) tolerance: f32,
}

/// Three parameters, of which the middle one projects highest, so the peak lies between the others.
struct Bracket<V> {
    low: f32,
    middle: f32,
    high: f32,
    best: V,
}

impl<V: Vector> ParametricCurve<V> {
    /// The curve that `point` traces as its argument goes from 0 to 1.
    pub fn new(point: impl Fn(f32) -> V + Send + Sync + 'static) -> Self {
        Self { point: Arc::new(point), derivative: None, tolerance: CURVE }
    }

    /// Supplies S′(t), whose sign tells the dichotomy which half to look in.
    pub fn with_derivative(self, derivative: impl Fn(f32) -> V + Send + Sync + 'static) -> Self {
        Self { derivative: Some(Arc::new(derivative)), ..self }
    }

    /// Sets how far a shape made of this curve may stray from it, as a share of the curve's size.
    /// The default is [`tolerance::CURVE`](crate::geometry::tolerance::CURVE).
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// S(t), for any `t`.
    pub fn point(&self, t: f32) -> V {
        (self.point)(t - t.floor())
    }

    /// S(1), which only a closed curve has in common with S(0).
    pub(in crate::geometry) fn end(&self) -> V {
        (self.point)(1.0)
    }

    /// The shadow of `precision` evenly spaced points. It suits any curve.
    pub fn project_by_sampling(&self, axis: Unit<V>, precision: u32) -> Shadow {
        (0..precision).map(|i| axis.dot(self.point(i as f32 / precision as f32))).collect()
    }

    /// The shadow of a convex curve, with the search for each end halved `depth` times.
    pub fn project_by_dichotomy(&self, axis: Unit<V>, depth: u32) -> Shadow {
        let end = |direction| axis.dot(self.search(direction, depth, drop));
        Shadow { min: end(-*axis), max: end(*axis) }
    }

    /// The point of a convex curve farthest along `direction`. `on_step` sees each step.
    pub fn search(&self, direction: V, depth: u32, mut on_step: impl FnMut(SearchStep)) -> V {
        const MOST_SAMPLES: u32 = 3 << 8;
        // Three samples bracket the peak, unless they tie on one flat side: then look closer.
        let mut samples = 3;
        loop {
            let step = (samples as f32).recip();
            let mut middle = 0.0;
            let mut best = V::ZERO;
            let mut heights = Shadow::EMPTY;
            for t in (0..samples).map(|i| i as f32 * step) {
                let point = self.point(t);
                if point.dot(direction) > heights.max {
                    middle = t;
                    best = point;
                }
                heights = heights.union(Shadow::point(point.dot(direction)));
            }
            let whole = Shadow { min: 0.0, max: 1.0 };
            on_step(SearchStep { bracket: whole, probe: middle, evaluations: samples });
            let noise = 4.0 * TOUCH * best.length() * direction.length();
            if heights.max - heights.min > noise || samples == MOST_SAMPLES {
                let bracket = Bracket { low: middle - step, middle, high: middle + step, best };
                return self.narrow(bracket, direction, depth, on_step);
            }
            samples *= 4;
        }
    }

    fn narrow(
        &self,
        Bracket { mut low, mut middle, mut high, mut best }: Bracket<V>,
        direction: V,
        depth: u32,
        mut on_step: impl FnMut(SearchStep),
    ) -> V {
        // After this many halvings no f32 is left between the ends.
        for _ in 0..depth.min(2 * f32::MANTISSA_DIGITS) {
            let bracket = Shadow { min: low, max: high };
            let probe = middle;
            let derivative =
                self.derivative.as_ref().map(|derivative| derivative(middle - middle.floor()));
            let slope = derivative.map_or(0.0, |derivative| derivative.dot(direction));
            if slope > 0.0 {
                low = middle;
            } else if slope < 0.0 {
                high = middle;
            }
            let mut evaluations = u32::from(derivative.is_some());
            for t in [low.midpoint(probe), probe.midpoint(high)].into_iter().filter(|&t| t != probe)
            {
                let point = self.point(t);
                evaluations += 1;
                if point.dot(direction) > best.dot(direction) {
                    (low, high) = if t < probe { (low, probe) } else { (probe, high) };
                    middle = t;
                    best = point;
                    break;
                }
                (low, high) = if t < probe { (t, high) } else { (low, t) };
            }
            on_step(SearchStep { bracket, probe, evaluations });
        }
        best
    }
}

impl<V> fmt::Debug for ParametricCurve<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParametricCurve")
            .field("tolerance", &self.tolerance)
            .finish_non_exhaustive()
    }
}

/// A convex curve with its samples, which make the first halvings without calling the closure.
#[derive(Debug)]
pub(crate) struct SampledCurve {
    pub curve: ParametricCurve<Vec2>,
    pub outline: ConvexOutline,
    /// For each of the outline's vertices, its parameter between those of the samples beside it.
    pub brackets: Vec<[f32; 3]>,
}

impl SampledCurve {
    /// Each halving quarters the error, so this ends 16 times nearer than the samples are.
    const DEPTH: u32 = 2;

    pub fn support(&self, direction: Vec2) -> Vec2 {
        let index = self.outline.search(direction, drop);
        let [low, middle, high] = self.brackets[index];
        let bracket = Bracket { low, middle, high, best: self.outline.vertices()[index] };
        self.curve.narrow(bracket, direction, Self::DEPTH, drop)
    }
}
