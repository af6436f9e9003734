//! Generates the models and the level in assets/. It needs no window.

mod level;
mod owl;

use std::f32::consts::TAU;
use std::fmt::Write;
use std::path::Path;

use bevy::prelude::*;

fn main() -> Result {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/models");
    std::fs::write(folder.join("owl.obj"), owl::obj()?)?;
    std::fs::write(folder.join("../level.glb"), level::glb()?)?;
    std::fs::write(folder.join("knot.obj"), knot()?)?;
    std::fs::write(folder.join("gear.stl"), gear())?;
    Ok(std::fs::write(folder.join("globe.obj"), globe()?)?)
}

fn write_vertex(obj: &mut String, Vec3 { x, y, z }: Vec3) -> std::fmt::Result {
    writeln!(obj, "v {x:.4} {y:.4} {z:.4}")
}

/// A tube round a trefoil: a smooth surface that hides parts of itself.
fn knot() -> Result<String> {
    const RINGS: usize = 150;
    const SIDES: usize = 16;
    let path = |t: f32| {
        vec3(
            t.sin() + 2.0 * (2.0 * t).sin(),
            t.cos() - 2.0 * (2.0 * t).cos(),
            -0.8 * (3.0 * t).sin(),
        )
    };
    let mut obj = String::new();
    for t in (0..RINGS).map(|ring| TAU * ring as f32 / RINGS as f32) {
        let heading = (path(t + 0.01) - path(t - 0.01)).normalize();
        let spoke = heading.cross(Vec3::Z).normalize() * 0.42;
        for side in 0..SIDES {
            write_vertex(
                &mut obj,
                path(t) + Quat::from_axis_angle(heading, TAU * side as f32 / SIDES as f32) * spoke,
            )?;
        }
    }
    for (ring, side) in (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(along, around)| 1 + (ring + along) % RINGS * SIDES + (side + around) % SIDES);
        writeln!(obj, "f {a} {b} {c} {d}")?;
    }
    Ok(obj)
}

/// A machined part with creases, tilted to show its thickness. Like most STL files, it has z up.
fn gear() -> Vec<u8> {
    const CORNERS: usize = 4 * 9;
    let tilt = Quat::from_rotation_z(-0.45) * Quat::from_rotation_x(TAU / 4.0 - 0.3);
    // The four corners of the gear's cross-section at one angle.
    let section = |corner: usize| {
        let (way, rim) = (
            Vec2::from_angle(TAU * corner as f32 / CORNERS as f32),
            [20.0, 20.0, 15.0, 15.0][corner % 4],
        );
        [(7.0, 3.0), (rim, 3.0), (rim, -3.0), (7.0, -3.0)]
            .map(|(radius, z)| tilt * (way * radius).extend(z))
    };
    let mut stl = [&[b' '; 80][..], &(8 * CORNERS as u32).to_le_bytes()].concat();
    for (here, next, side) in (0..CORNERS).flat_map(|corner| {
        (0..4).map(move |side| (section(corner), section((corner + 1) % CORNERS), side))
    }) {
        let after = (side + 1) % 4;
        for [a, b, c] in
            [[here[side], here[after], next[after]], [here[side], next[after], next[side]]]
        {
            let numbers = [(b - a).cross(c - a).normalize(), a, b, c]
                .into_iter()
                .flat_map(|vector| vector.to_array());
            stl.extend(numbers.flat_map(f32::to_le_bytes).chain([0, 0]));
        }
    }
    stl
}

/// A wireframe of meridians and parallels.
fn globe() -> Result<String> {
    const STEPS: usize = 48;
    let meridians = (0..4).map(|i| (Quat::from_rotation_y(TAU * i as f32 / 8.0 + 0.2), 0.0));
    let parallels = [-0.6, 0.0, 0.6].map(|height: f32| (Quat::from_rotation_x(TAU / 4.0), height));
    let (mut obj, tilt) = (String::new(), Quat::from_rotation_z(0.4) * Quat::from_rotation_x(0.4));
    for (turn, height) in meridians.chain(parallels) {
        for step in 0..STEPS {
            let point = (Vec2::from_angle(TAU * step as f32 / STEPS as f32)
                * (1.0 - height * height).sqrt())
            .extend(height);
            write_vertex(&mut obj, tilt * turn * point)?;
        }
        writeln!(
            obj,
            "l{} -{STEPS}",
            (1..=STEPS).rev().map(|back| format!(" -{back}")).collect::<String>()
        )?;
    }
    Ok(obj)
}
