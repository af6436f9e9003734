//! Splits a simple polygon into convex pieces.
//!
//! Projections of a concave shape describe only its hull. So it is triangulated, and then each
//! diagonal whose removal leaves a convex piece is removed (Hertel and Mehlhorn, 1983).

use std::collections::BTreeMap;

use glam::Vec2;

use super::Shape;
use crate::geometry::error::check_points;
use crate::geometry::query::nearest_on_segment;
use crate::geometry::support::{hull_indices, turn};
use crate::geometry::tolerance::TOUCH;
use crate::geometry::tree::{BoxTree, Order};
use crate::geometry::{Aabb, ShapeError};

impl Shape<Vec2> {
    /// The inside of an outline, convex or not, wound either way. It must not cross itself.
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
        check_simple(&outline)?;
        let piece =
            |corners: Vec<u32>| Self::convex_hull(corners.into_iter().map(|i| outline[i as usize]));
        Self::from_pieces(
            convex_pieces(&outline).into_iter().map(piece).collect::<Result<_, _>>()?,
            Vec::new(),
        )
    }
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

fn check_simple(outline: &[Vec2]) -> Result<(), ShapeError> {
    let count = outline.len() as u32;
    let edge = |i: u32| [outline[i as usize], outline[((i + 1) % count) as usize]];
    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| turn(a, b, c) * turn(a, b, d) <= 0.0;
    let tree = BoxTree::new((0..count).map(|i| Aabb::from_iter(edge(i))), Order::Hilbert);
    // Edges are looked up one at a time, so that a scribble is refused at its first crossing.
    for i in 0..count {
        let mut crossed = false;
        tree.search(&Aabb::from_iter(edge(i)), 0.0, &mut |j| {
            let apart = (2..count - 1).contains(&i.abs_diff(j));
            crossed |= apart && straddles(edge(i), edge(j)) && straddles(edge(j), edge(i));
            0.0
        });
        if crossed {
            let Vec2 { x, y } = outline[i as usize];
            return Err(ShapeError::SelfIntersecting { x, y });
        }
    }
    Ok(())
}

/// The corners of each piece, as indices into `outline`.
fn convex_pieces(outline: &[Vec2]) -> Vec<Vec<u32>> {
    let points: Vec<[f64; 2]> = outline.iter().map(|point| point.as_dvec2().to_array()).collect();
    let mut triangles: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut_slice(&points, &[], &mut triangles);
    earcut::Refiner::new().refine(&mut triangles, &points);
    let turn_at = |a: u32, b: u32, c: u32| {
        turn(outline[a as usize], outline[b as usize], outline[c as usize])
    };

    // For each directed edge, anticlockwise round its piece: the corners before and after it.
    let mut edges: BTreeMap<[u32; 2], [u32; 2]> = BTreeMap::new();
    for &[a, b, c] in triangles.as_chunks().0 {
        let [b, c] = if turn_at(a, b, c) < 0.0 { [c, b] } else { [b, c] };
        edges.extend([([a, b], [c, c]), ([b, c], [a, a]), ([c, a], [b, b])]);
    }
    for [a, b] in edges.keys().copied().filter(|[a, b]| a < b).collect::<Vec<_>>() {
        let (Some(&[to_a, from_b]), Some(&[to_b, from_a])) =
            (edges.get(&[a, b]), edges.get(&[b, a]))
        else {
            continue;
        };
        if turn_at(to_a, a, from_a) >= 0.0 && turn_at(to_b, b, from_b) >= 0.0 {
            for (before, corner, after, gone) in
                [(to_a, a, from_a, [a, b]), (to_b, b, from_b, [b, a])]
            {
                edges.remove(&gone);
                edges.entry([before, corner]).and_modify(|[_, next]| *next = after);
                edges.entry([corner, after]).and_modify(|[previous, _]| *previous = before);
            }
        }
    }
    let mut pieces = Vec::new();
    while let Some((&(mut edge), _)) = edges.first_key_value() {
        let piece = pieces.push_mut(Vec::new());
        while let Some([_, next]) = edges.remove(&edge) {
            piece.push(edge[0]);
            edge = [edge[1], next];
        }
    }
    pieces
}
