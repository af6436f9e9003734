//! Holograms, judged from the files that they are written as.

mod command_line;
mod controllers;
mod drawings;
mod glints;
mod gltf;
mod grbl;
mod layout;
mod machines;
mod models;
mod pictures;
mod readers;
mod settings;
mod subjects;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_overlap::hologram::{Engraving, Hologram, Model, Settings, Viewpoint};

/// Settings from `name=value` words.
fn with(changes: &str) -> Settings {
    let mut settings = Settings::default();
    for (name, value) in changes.split_whitespace().map(|change| change.split_once('=').unwrap()) {
        settings.set(name, value).unwrap();
    }
    settings
}

/// A tilted ring through a block, so that each hides part of the other and of itself.
fn ring_and_block() -> Model {
    let mut mesh =
        Mesh::from(Torus::new(0.6, 1.0)).rotated_by(Quat::from_euler(EulerRot::XYZ, 1.0, 0.0, 0.5));
    mesh.merge(&Mesh::from(Cuboid::new(0.5, 1.6, 0.6)).rotated_by(Quat::from_euler(
        EulerRot::XYZ,
        0.2,
        0.6,
        0.1,
    )))
    .unwrap();
    Model::from_mesh("ring", &mesh).unwrap()
}

fn build(model: &Model, changes: &str) -> Hologram {
    Hologram::build(model, &with(changes)).unwrap()
}

fn bundled(name: &str) -> Model {
    Model::load(format!("{}/assets/models/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Where a hologram glints, with the eye this many degrees to the right.
fn glints(hologram: &Hologram, azimuth: f64) -> Vec<DVec2> {
    let engraving = Engraving::from(hologram);
    engraving.glints(&Viewpoint::new(&engraving.plate).turned(azimuth))
}
