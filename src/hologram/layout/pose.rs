//! Which way a model faces.

use glam::{DMat3, DVec3, EulerRot, UVec2};

use crate::hologram::front_view::FrontView;
use crate::hologram::grid::Grid;
use crate::hologram::model::{Kind, Model};
use crate::hologram::settings::{Placement, SubjectSettings, Up};

/// A side shorter than this share of the longest is only rounding.
pub(super) const FLAT: f64 = 1e-6;
/// A view is judged on this many cells along its longer side.
const GLANCE_SIDE: u32 = 96;
/// A face whose normal has this much z is seen square on: within about 8°.
const SQUARE_ON: f32 = 0.99;
/// A view with more than this share of its area seen square on shows no depth.
const MOSTLY: f64 = 0.6;
/// The turns that are tried for such a model, in degrees, all at one tilt. The front comes first.
const TURNS: [f64; 4] = [-30.0, 30.0, -150.0, 150.0];
const TILT: f64 = 25.0;
/// A later turn must show this many more bits of variety to be chosen.
const CLEARLY_RICHER: f64 = 0.35;

#[derive(Clone, Copy)]
pub(in crate::hologram) struct Pose {
    pub rotation: DMat3,
    /// The turn and the tilt in it, in degrees.
    pub turn: f64,
    pub tilt: f64,
}

impl Pose {
    pub fn new(model: &Model, settings: &SubjectSettings) -> Self {
        let [x, y, z] = settings.rotate.map(f64::to_radians);
        let rotated = DMat3::from_euler(EulerRot::ZYX, z, y, x) * upright(model, settings.up);
        let posed = |turn: f64, tilt: f64| {
            let swing = DMat3::from_euler(EulerRot::XYZ, tilt.to_radians(), turn.to_radians(), 0.0);
            Self { rotation: swing * rotated, turn, tilt }
        };
        let asked = posed(settings.turn.unwrap_or(0.0), settings.tilt.unwrap_or(0.0));
        let is_free = settings.turn.is_none()
            && settings.tilt.is_none()
            && settings.rotate == [0.0; 3]
            && settings.placement == Placement::Auto
            && model.kind == Kind::Solid
            && model.size().min_element() > FLAT * model.size().max_element();
        let look = |pose: Self| FrontView::new(model, pose.rotation, GLANCE_SIDE);
        if !is_free || !(shows_no_depth(&look(asked)) || has_lines_end_on(model, asked)) {
            return asked;
        }
        let candidates =
            TURNS.map(|turn| posed(turn, TILT)).map(|pose| (pose, variety(&look(pose))));
        let richer = |best: (Self, f64), next: (Self, f64)| {
            if next.1 > best.1 + CLEARLY_RICHER { next } else { best }
        };
        candidates.into_iter().reduce(richer).map_or(asked, |(pose, _)| pose)
    }
}

/// A flat model is also turned to face the viewer.
fn upright(model: &Model, up: Up) -> DMat3 {
    let z_up = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);
    let size = model.size();
    let flat = size.cmple(DVec3::splat(FLAT * size.max_element()));
    match (up, flat.bitmask()) {
        (Up::Y, _) | (Up::Auto, 0b100) => DMat3::IDENTITY,
        (Up::Z, _) | (Up::Auto, 0b010) => z_up,
        (Up::Auto, 0b001) if model.z_up => DMat3::from_cols(DVec3::Z, DVec3::X, DVec3::Y),
        (Up::Auto, 0b001) => DMat3::from_cols(DVec3::Z, DVec3::Y, DVec3::NEG_X),
        (Up::Auto, _) if model.z_up => z_up,
        (Up::Auto, _) => DMat3::IDENTITY,
    }
}

fn shows_no_depth(view: &FrontView) -> bool {
    let covered = view.normals.cells.iter().filter(|normal| normal.z > 0.0).count();
    let square_on = view.normals.cells.iter().filter(|normal| normal.z > SQUARE_ON).count();
    covered > 0 && square_on as f64 > MOSTLY * covered as f64
}

/// Whether a fair part of a wireframe points at the viewer, as a third of a box's does.
fn has_lines_end_on(model: &Model, pose: Pose) -> bool {
    const FAIR_PART: f64 = 0.15;
    let heading = |&[a, b]: &[u32; 2]| model.positions[b as usize] - model.positions[a as usize];
    let lines = model.lines.iter().map(|line| pose.rotation * heading(line));
    let is_end_on = |line: &DVec3| line.z.abs() > f64::from(SQUARE_ON) * line.length();
    let end_on: f64 = lines.clone().filter(is_end_on).map(DVec3::length).sum();
    end_on > FAIR_PART * lines.map(DVec3::length).sum::<f64>()
}

/// The entropy of the normals that are seen, in bits.
fn variety(view: &FrontView) -> f64 {
    const BINS: u32 = 12;
    let mut counts = Grid::new(UVec2::splat(BINS + 1), 0.0);
    for normal in view.normals.cells.iter().filter(|normal| normal.z > 0.0) {
        counts[((normal.truncate() + 1.0) * (BINS as f32 / 2.0)).as_uvec2()] += 1.0;
    }
    let total: f64 = counts.cells.iter().sum();
    let shares = counts.cells.iter().filter(|&&count| count > 0.0).map(|count| count / total);
    shares.map(|share| -share * share.log2()).sum()
}
