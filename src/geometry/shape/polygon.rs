//! Splits the inside of any outline into convex pieces.
//!
//! Projections of a concave shape describe only its hull. So the outline is untangled, cut into
//! triangles, and those are merged while they stay convex.

use glam::Vec2;
use i_triangle::float::triangulatable::Triangulatable;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::float::single::SingleFloatOverlay;

use super::kind::Shape;
use crate::geometry::error::check_points;
use crate::geometry::query::nearest_on_segment;
use crate::geometry::support::{hull_indices, turn};
use crate::geometry::tolerance::{MAX_CROSSINGS, TOUCH};
use crate::geometry::tree::{BoxTree, Order};
use crate::geometry::{Aabb, ShapeError};

pub(super) type Contour = Vec<[f64; 2]>;

impl Shape<Vec2> {
    /// All that an outline winds round. It may be concave, go either way, and touch or cross itself.
    pub fn polygon(outline: impl IntoIterator<Item = Vec2>) -> Result<Self, ShapeError> {
        let mut outline = check_points(outline, 3)?;
        let noise = TOUCH * outline.iter().map(|point| point.length()).fold(0.0, f32::max);
        outline.dedup_by(|a, b| a.distance(*b) <= noise);
        if outline.len() > 1 && outline[0].distance(outline[outline.len() - 1]) <= noise {
            outline.pop();
        }
        if follows_hull(&outline, &hull_indices(&outline), noise) {
            return Self::convex_hull(outline);
        }
        check_crossings(std::slice::from_ref(&outline))?;
        Self::from_contours(&[anticlockwise(&outline)])
    }

    /// A [`polygon`](Self::polygon), less what any of `holes` winds round. Holes may overlap each
    /// other and the rim.
    pub fn polygon_with_holes<H: IntoIterator<Item = Vec2>>(
        outline: impl IntoIterator<Item = Vec2>,
        holes: impl IntoIterator<Item = H>,
    ) -> Result<Self, ShapeError> {
        let mut outlines = vec![check_points(outline, 3)?];
        for hole in holes {
            outlines.push(check_points(hole, 3)?);
        }
        check_crossings(&outlines)?;
        let rim = anticlockwise(&outlines[0]);
        let holes: Vec<Contour> = outlines[1..].iter().map(|hole| anticlockwise(hole)).collect();
        let regions = rim.overlay_as::<i64>(&holes, OverlayRule::Difference, FillRule::NonZero);
        Self::from_contours(&regions.concat())
    }

    /// The points that `contours` wind round a number of times other than zero.
    pub(super) fn from_contours(contours: &[Contour]) -> Result<Self, ShapeError> {
        // The library works on a grid of integers. One of 64 bits moves no `f32` corner.
        let pieces = contours.triangulate_as::<i64>().into_delaunay().to_convex_polygons();
        if pieces.is_empty() {
            return Err(ShapeError::NoArea);
        }
        let part = |corners: Contour| {
            let corners = corners.into_iter().map(|[x, y]| Vec2::new(x as f32, y as f32));
            Ok((Vec2::ZERO, Self::convex_hull(corners)?))
        };
        Self::compound(pieces.into_iter().map(part).collect::<Result<Vec<_>, ShapeError>>()?)
    }
}

/// Outlines that all go the same way add up where they overlap, and do not cancel.
fn anticlockwise(outline: &[Vec2]) -> Contour {
    let area: f64 = outline.windows(2).map(|edge| turn(outline[0], edge[0], edge[1])).sum();
    let mut contour: Contour = outline.iter().map(|point| point.as_dvec2().into()).collect();
    if area < 0.0 {
        contour.reverse();
    }
    contour
}

/// Whether `outline` goes once round its `hull`, never more than `slack` inside it.
pub(super) fn follows_hull(outline: &[Vec2], hull: &[usize], slack: f32) -> bool {
    let count = outline.len();
    let follows = |step: usize| {
        let mut visited = 0;
        hull.iter().zip(hull.iter().cycle().skip(1)).all(|(&from, &to)| {
            let mut between = std::iter::successors(Some(from), |i| Some((i + step) % count))
                .take_while(|&i| i != to);
            between.all(|i| {
                visited += 1;
                let nearest = nearest_on_segment([outline[from], outline[to]], outline[i]);
                visited <= count && nearest.distance(outline[i]) <= slack
            })
        })
    };
    follows(1) || follows(count - 1)
}

/// A scribble crosses itself as often as the square of its length, so it is refused early.
fn check_crossings(outlines: &[Vec<Vec2>]) -> Result<(), ShapeError> {
    let edges: Vec<[Vec2; 2]> = outlines
        .iter()
        .flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]))
        .collect();
    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| turn(a, b, c) * turn(a, b, d) < 0.0;
    let tree = BoxTree::new(edges.iter().map(|&edge| Aabb::from_iter(edge)), Order::Hilbert);
    let mut crossings = 0;
    for (index, &edge) in edges.iter().enumerate() {
        tree.search(&Aabb::from_iter(edge), 0.0, &mut |other| {
            let is_earlier = (other as usize) < index;
            let other = edges[other as usize];
            crossings +=
                usize::from(is_earlier && straddles(edge, other) && straddles(other, edge));
            0.0
        });
        if crossings > MAX_CROSSINGS {
            return Err(ShapeError::TooTangled);
        }
    }
    Ok(())
}
