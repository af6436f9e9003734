//! The outline of a picture's solid pixels.

use glam::{DVec2, UVec2, Vec2};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::float::simplify::SimplifyShape;

use super::kind::Shape;
use super::polygon::Contour;
use crate::geometry::ShapeError;
use crate::geometry::error::check_length;
use crate::geometry::query::nearest_on_segment;
use crate::geometry::tolerance::MAX_SAMPLES;

impl Shape<Vec2> {
    /// The solid pixels of a picture, with its holes and islands, and with no outline moved by more
    /// than `tolerance` pixels. Row 0 is at the top. Like a sprite, the shape is centred on the
    /// origin, and a pixel is one unit wide.
    pub fn from_pixels(
        size: UVec2,
        mut is_solid: impl FnMut(UVec2) -> bool,
        tolerance: f32,
    ) -> Result<Self, ShapeError> {
        let tolerance = check_length("tolerance", tolerance)?;
        let center = size.as_dvec2() / 2.0;
        let corner = |x: u32, y: u32| [f64::from(x) - center.x, center.y - f64::from(y)];
        let mut runs: Vec<Contour> = Vec::new();
        for y in 0..size.y {
            let mut start = None;
            for x in 0..=size.x {
                if x < size.x && is_solid(UVec2::new(x, y)) {
                    start.get_or_insert(x);
                } else if let Some(start) = start.take() {
                    runs.push(vec![
                        corner(start, y),
                        corner(start, y + 1),
                        corner(x, y + 1),
                        corner(x, y),
                    ]);
                }
            }
            if 4 * runs.len() > MAX_SAMPLES {
                return Err(ShapeError::TooDetailed);
            }
        }
        let outlines = runs.simplify_shape(FillRule::NonZero).concat();
        Self::from_contours(&Vec::from_iter(outlines.iter().map(|it| simplified(it, tolerance))))
    }
}

/// An island or a line that is thinner than the tolerance would vanish, and so gets a finer one.
fn simplified(outline: &Contour, mut tolerance: f32) -> Contour {
    let ring: Vec<Vec2> =
        outline.iter().chain(&outline[..1]).map(|&it| DVec2::from(it).as_vec2()).collect();
    let area = |corners: &[Vec2]| -> f64 {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        edges.map(|(a, b)| a.as_dvec2().perp_dot(b.as_dvec2())).sum()
    };
    loop {
        let corners = douglas_peucker(&ring, tolerance);
        if area(&corners) / area(&ring) > KEPT_AREA || tolerance == 0.0 {
            return corners.iter().map(|corner| corner.as_dvec2().into()).collect();
        }
        tolerance /= 2.0;
    }
}

/// A simplified outline keeps more than this share of its area.
const KEPT_AREA: f64 = 0.75;

/// The points that cannot be left out, but for the last.
fn douglas_peucker(points: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    let mut pending = vec![[0, points.len() - 1]];
    while let Some([from, to]) = pending.pop() {
        let stray = |i: usize| {
            nearest_on_segment([points[from], points[to]], points[i]).distance(points[i])
        };
        match (from + 1..to).map(|i| (stray(i), i)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((most, farthest)) if most > tolerance => {
                pending.extend([[farthest, to], [from, farthest]])
            }
            _ => kept.push(points[from]),
        }
    }
    kept
}
