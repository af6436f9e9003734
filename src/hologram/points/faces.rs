//! Scatters points over faces, evenly or as shading.

use glam::{DVec2, DVec3, Mat3, Vec3};

use super::Scatter;
use crate::geometry::Shadow;
use crate::hologram::progress::Progress;
use crate::hologram::{HologramError, Model};

/// Random points this many spacings apart settle at one to each square spacing.
pub(super) const RADIUS: f32 = 0.69;
/// No shading spreads its points more than this many times wider.
pub(super) const WIDEST: f32 = 2.35;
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
        let (mut volume, per_square) = (0.0, (2.0 * spacing * spacing).recip());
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

    /// With the model's rotation for `shading`, the points thin out away from the light.
    pub fn scatter(
        &self,
        shading: Option<Mat3>,
        scatter: &mut Scatter,
        progress: Progress,
    ) -> Result<(), HologramError> {
        let (mut sequence, mut offers) = (DVec2::ZERO, 0_u32);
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
                let spread = shading.map_or(1.0, |turn| {
                    spread(
                        turn * normal(&self.model.positions, triangle),
                        normal(self.positions, triangle),
                    )
                });
                while owed >= 1.0 {
                    // Steps by the plastic number fill a square more evenly than chance does.
                    sequence = (sequence
                        + DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053))
                    .map(|x| if x < 1.0 { x } else { x - 1.0 });
                    let folded =
                        if sequence.element_sum() > 1.0 { 1.0 - sequence } else { sequence }
                            .as_vec2();
                    scatter.offer(
                        a + (b - a) * folded.x + (c - a) * folded.y,
                        self.spacing * RADIUS * spread,
                    );
                    (owed, offers) = (owed - 1.0, offers + 1);
                    if offers % 8192 == 0 {
                        progress.report(pass, 2 * ROUNDS)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn corners<P: Copy>(positions: &[P], triangle: &[u32; 3]) -> [P; 3] {
    let [a, b, c] = *triangle;
    [positions[a as usize], positions[b as usize], positions[c as usize]]
}

fn normal<P: Copy + Into<DVec3>>(positions: &[P], triangle: &[u32; 3]) -> Vec3 {
    let [a, b, c] = corners(positions, triangle).map(P::into);
    (b - a).cross(c - a).normalize_or_zero().as_vec3()
}

/// Glints are light on dark, so points crowd where a lamp to the upper left would shine. A slanted
/// face gets fewer, since the viewer sees them closer together.
fn spread(true_normal: Vec3, normal_on_plate: Vec3) -> f32 {
    let brightness =
        (true_normal * true_normal.z.signum()).dot(Vec3::new(-0.4, 0.55, 0.73)).max(0.0);
    let density = (0.245 + 0.575 * brightness.powi(3)) * normal_on_plate.z.abs().max(0.3);
    density.sqrt().recip().min(WIDEST)
}
