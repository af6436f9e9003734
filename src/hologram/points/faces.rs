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
    pub model: &'a Model,
    /// The model's positions, on the plate.
    pub positions: &'a [Vec3],
    pub spacing: f32,
}

impl Faces<'_> {
    /// In square spacings.
    pub fn area(&self) -> f64 {
        self.model
            .triangles
            .iter()
            .map(|triangle| self.area_of(corners(self.positions, triangle)))
            .sum()
    }

    fn area_of(&self, [a, b, c]: [Vec3; 3]) -> f64 {
        f64::from((b - a).cross(c - a).length() / (2.0 * self.spacing * self.spacing))
    }

    /// The faces toward the viewer go first, so that the back of a thin wall does not take the
    /// places of its front. A model that is wound inconsistently only loses that care.
    fn front_and_back(&self) -> [Vec<[u32; 3]>; 2] {
        let facing = |[a, b, c]: [Vec3; 3]| (b - a).truncate().perp_dot((c - a).truncate());
        let middle = self.positions.iter().map(|position| position.z).collect::<Shadow>();
        let under = |it: [Vec3; 3]| {
            f64::from(facing(it) * (it[0].z + it[1].z + it[2].z - 1.5 * (middle.min + middle.max)))
        };
        let volume: f64 = self
            .model
            .triangles
            .iter()
            .map(|triangle| under(corners(self.positions, triangle)))
            .sum();
        let is_front = |triangle: &&[u32; 3]| {
            (facing(corners(self.positions, triangle)) > 0.0) == (volume >= 0.0)
        };
        <[_; 2]>::from(self.model.triangles.iter().partition::<Vec<[u32; 3]>, _>(is_front))
    }

    /// With the model's rotation for `shading`, the points thin out away from the light.
    pub fn scatter(
        &self,
        shading: Option<Mat3>,
        scatter: &mut Scatter,
        progress: Progress,
    ) -> Result<(), HologramError> {
        let (mut sequence, mut offers, sides) = (DVec2::ZERO, 0_u32, self.front_and_back());
        for (pass, triangles) in sides.iter().flat_map(|side| [side; ROUNDS]).enumerate() {
            // Each round starts elsewhere, or on a fine mesh all would pick the same triangles.
            let mut owed = ((pass % ROUNDS) as f64 + 0.5) / ROUNDS as f64;
            for triangle in triangles.iter() {
                let [a, b, c] = corners(self.positions, triangle);
                owed += OFFERS * self.area_of([a, b, c]);
                if owed < 1.0 {
                    continue;
                }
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
    triangle.map(|i| positions[i as usize])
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
