//! Scatters points over faces, evenly.

use glam::{DVec2, Vec3};

use super::scatter::Scatter;
use crate::geometry::Shadow;
use crate::hologram::error::HologramError;
use crate::hologram::model::Model;
use crate::hologram::progress::Progress;

/// Random points this many spacings apart settle at one to each square spacing.
pub(super) const RADIUS: f32 = 0.69;
/// Each face is offered points in this many rounds, at this many to the square spacing.
const ROUNDS: usize = 3;
const OFFERS: f64 = 1.5;

pub(super) struct Faces<'a> {
    model: &'a Model,
    /// The model's positions, on the plate.
    positions: &'a [Vec3],
    spacing: f32,
    /// Each triangle's, in square spacings. It is negative for one that faces away from the viewer.
    areas: Vec<f32>,
}

impl<'a> Faces<'a> {
    /// A model that is wound inconsistently only loses the care that front faces get.
    pub fn new(model: &'a Model, positions: &'a [Vec3], spacing: f32) -> Self {
        let depths = positions.iter().map(|position| position.z).collect::<Shadow>();
        let mut volume = 0.0;
        let per_square = (2.0 * spacing * spacing).recip();
        let area = |triangle| {
            let [a, b, c] = corners(positions, triangle);
            let normal = (b - a).cross(c - a);
            volume += f64::from(normal.z * (a.z + b.z + c.z - 1.5 * (depths.min + depths.max)));
            normal.length() * if normal.z > 0.0 { per_square } else { -per_square }
        };
        let mut areas: Vec<f32> = model.triangles.iter().map(area).collect();
        if volume < 0.0 {
            areas.iter_mut().for_each(|area| *area = -*area);
        }
        Self { model, positions, spacing, areas }
    }

    /// In square spacings.
    pub fn area(&self) -> f64 {
        self.areas.iter().map(|area| f64::from(area.abs())).sum()
    }

    pub fn scatter(&self, scatter: &mut Scatter, progress: Progress) -> Result<(), HologramError> {
        let mut sequence = DVec2::ZERO;
        let mut offers = 0_u32;
        // The front goes first, so that the back of a thin wall does not take its places.
        for (pass, side) in [[1.0; ROUNDS], [-1.0; ROUNDS]].into_iter().flatten().enumerate() {
            // Each round starts elsewhere, or on a fine mesh all would pick the same triangles.
            let mut owed = ((pass % ROUNDS) as f64 + 0.5) / ROUNDS as f64;
            for (triangle, area) in self.model.triangles.iter().zip(&self.areas) {
                owed += OFFERS * f64::from((area * side).max(0.0));
                if owed < 1.0 {
                    continue;
                }
                let [a, b, c] = corners(self.positions, triangle);
                while owed >= 1.0 {
                    // Steps by the plastic number fill a square more evenly than chance does.
                    sequence = (sequence
                        + DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053))
                    .map(|x| if x < 1.0 { x } else { x - 1.0 });
                    let folded =
                        if sequence.element_sum() > 1.0 { 1.0 - sequence } else { sequence }
                            .as_vec2();
                    scatter
                        .offer(a + (b - a) * folded.x + (c - a) * folded.y, self.spacing * RADIUS);
                    owed -= 1.0;
                    offers += 1;
                    if offers.is_multiple_of(8192) {
                        progress.report(pass, 2 * ROUNDS)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn corners(positions: &[Vec3], triangle: &[u32; 3]) -> [Vec3; 3] {
    let [a, b, c] = *triangle;
    [positions[a as usize], positions[b as usize], positions[c as usize]]
}
