//! An owl on a branch, modelled as a distance field and meshed by surface nets.

use std::collections::HashMap;
use std::fmt::Write;

use bevy::prelude::*;

/// The side of a cell of the mesh, and the cells from the middle to each side of the box round it.
const CELL: f32 = 0.03;
const REACH: IVec3 = IVec3::new(38, 44, 26);

fn ellipsoid(point: Vec3, center: Vec3, radii: Vec3) -> f32 {
    (((point - center) / radii).length() - 1.0) * radii.min_element()
}

/// A rod from `a` to `b`, with a radius at each end.
fn rod(point: Vec3, [a, b]: [Vec3; 2], [first, last]: [f32; 2]) -> f32 {
    let along = ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
    point.distance(a.lerp(b, along)) - first.lerp(last, along)
}

/// Both shapes, with a fillet of about this size where they meet.
fn blend(a: f32, b: f32, fillet: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / fillet).max(0.0);
    a.min(b) - overlap * overlap * fillet / 4.0
}

/// `a` with `b` taken out of it.
fn carve(a: f32, b: f32, fillet: f32) -> f32 {
    -blend(-a, b, fillet)
}

fn head(point: Vec3) -> f32 {
    let skull = ellipsoid(point, vec3(0.0, 0.58, 0.02), vec3(0.66, 0.5, 0.52));
    let tuft = rod(point, [vec3(0.4, 0.85, 0.1), vec3(0.63, 1.2, 0.1)], [0.16, 0.03]);
    let dish = ellipsoid(point, vec3(0.28, 0.6, 0.58), vec3(0.29, 0.29, 0.26));
    let face = carve(blend(skull, tuft, 0.12), dish, 0.04);
    let eyeball = ellipsoid(point, vec3(0.27, 0.6, 0.3), Vec3::splat(0.185));
    let pupil = ellipsoid(point, vec3(0.26, 0.6, 0.5), Vec3::splat(0.09));
    let beak = rod(point, [vec3(0.0, 0.48, 0.5), vec3(0.0, 0.24, 0.62)], [0.1, 0.02]);
    face.min(carve(eyeball, pupil, 0.01)).min(beak)
}

fn body(point: Vec3) -> f32 {
    let trunk = ellipsoid(point, vec3(0.0, -0.24, 0.0), vec3(0.62, 0.72, 0.52));
    let feathers = (0..3).map(|row| {
        let row = row as f32;
        let shoulder = vec3(0.5 + 0.05 * row, 0.05, 0.24 - 0.14 * row);
        let tip = vec3(0.42 + 0.14 * row, -0.52 - 0.11 * row, 0.36 - 0.17 * row);
        rod(point, [shoulder, tip], [0.17, 0.06])
    });
    let toes = (0..3).map(|toe| {
        let x = 0.13 + 0.11 * toe as f32;
        rod(point, [vec3(x, -0.86, 0.24), vec3(x, -1.02, 0.32)], [0.06, 0.045])
    });
    feathers.chain(toes).fold(trunk, |all, part| blend(all, part, 0.02))
}

/// Negative inside.
fn distance(point: Vec3) -> f32 {
    let mirrored = point.with_x(point.x.abs());
    let branch = rod(point, [vec3(-0.98, -1.1, 0.15), vec3(0.98, -1.0, 0.15)], [0.12, 0.09]);
    blend(head(mirrored), body(mirrored), 0.06).min(branch)
}

/// The point of the surface that is nearest to a cell's middle, by Newton's method.
fn on_surface(cell: IVec3) -> Vec3 {
    const STEP: f32 = 0.2 * CELL;
    let middle = (cell.as_vec3() + 0.5) * CELL;
    (0..3).fold(middle, |point, _| {
        let slope = |axis: Vec3| distance(point + axis * STEP) - distance(point - axis * STEP);
        let outward = Vec3::from(Vec3::AXES.map(slope)).normalize_or_zero();
        (point - outward * distance(point)).clamp(middle - CELL, middle + CELL)
    })
}

/// Each edge of the grid that crosses the surface gives a face, with a corner in each cell round it.
pub fn obj() -> Result<String> {
    let mut vertices = String::new();
    let mut faces = String::new();
    let mut numbers = HashMap::new();
    let span = |axis: usize| -REACH[axis]..REACH[axis];
    let nodes =
        span(0).flat_map(|x| span(1).flat_map(move |y| span(2).map(move |z| ivec3(x, y, z))));
    let is_inside = |node: IVec3| distance(node.as_vec3() * CELL) < 0.0;
    for (node, axis) in nodes.flat_map(|node| (0..3).map(move |axis| (node, axis))) {
        let [along, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        if is_inside(node) == is_inside(node + along) {
            continue;
        }
        let mut cells = [node, node - u, node - u - v, node - v];
        if !is_inside(node) {
            cells.reverse();
        }
        faces += "f";
        for cell in cells {
            let next = numbers.len() + 1;
            let number = *numbers.entry(cell).or_insert(next);
            if number == next {
                let Vec3 { x, y, z } = on_surface(cell) * 100.0;
                writeln!(vertices, "v {x:.1} {y:.1} {z:.1}")?;
            }
            write!(faces, " {number}")?;
        }
        faces += "\n";
    }
    Ok(vertices + &faces)
}
