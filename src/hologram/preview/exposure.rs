//! Glints as pixels, on their plate and above a scale.
//!
//! A glint's flux is in proportion to its groove's radius, so a deep point outshines a shallow one.
//! The exposure depends only on the plate's size, so two pictures of one plate can be compared.

use glam::{DVec2, UVec2, Vec2, Vec3};
use kurbo::{Rect, Shape};

use super::engraving::{Engraving, Glint};
use super::picture::Picture;
use super::viewpoint::Viewpoint;
use crate::hologram::grid::Grid;
use crate::hologram::limits;

const WALL: Vec3 = Vec3::new(0.012, 0.014, 0.02);
const PLATE: Vec3 = Vec3::new(0.002, 0.0025, 0.004);
const EDGE: Vec3 = Vec3::new(0.08, 0.09, 0.11);
const GLINT: Vec3 = Vec3::new(1.0, 0.92, 0.78);
/// On a plate of 100 mm: the eye's blur as a deviation in millimetres, and the groove radius whose
/// glint is half as bright as a picture can show.
const BLUR: f64 = 0.17;
const HALF_BRIGHT: f64 = 0.9;
/// The least deviation, in pixels, that does not twinkle as it moves.
const SHARPEST: f64 = 0.5;
/// A lamp has a size, which caps the flux of a nearly straight groove at that of this radius.
const FLATTEST: f64 = 100.0;
/// Half the angle between two eyes at reading distance, in degrees.
const EYE_OFFSET: f64 = 3.5;

impl Engraving {
    /// The part of the plate between two corners, such as [`Self::frame`]'s, with `side` pixels
    /// along its longer side.
    pub fn picture(&self, viewpoint: &Viewpoint, frame: [DVec2; 2], side: u32) -> Picture {
        self.expose(&[(*viewpoint, GLINT)], frame, side)
    }

    /// Both eyes' views in one picture, for glasses with red on the left and cyan on the right.
    pub fn anaglyph(&self, viewpoint: &Viewpoint, frame: [DVec2; 2], side: u32) -> Picture {
        let left = (viewpoint.turned(-EYE_OFFSET), Vec3::X);
        let right = (viewpoint.turned(EYE_OFFSET), Vec3::Y + Vec3::Z);
        self.expose(&[left, right], frame, side)
    }

    /// The left eye's view beside the right eye's.
    pub fn stereo_pair(&self, viewpoint: &Viewpoint, frame: [DVec2; 2], side: u32) -> Picture {
        let view = |offset| self.picture(&viewpoint.turned(offset), frame, side);
        Picture::tiled(&[-EYE_OFFSET, EYE_OFFSET].map(view), 2)
    }

    fn expose(&self, views: &[(Viewpoint, Vec3)], [min, max]: [DVec2; 2], side: u32) -> Picture {
        let side = side.clamp(1, limits::PICTURE_SIDE);
        let scale = f64::from(side) / (max - min).max_element();
        let size = ((max - min) * scale).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(side));
        // A larger plate is seen from farther away, and its points lie deeper.
        let largeness = DVec2::from(self.plate.size).element_product().sqrt() / 100.0;
        let blur = BLUR * largeness.sqrt() * scale;
        let sigma = blur.max(SHARPEST);
        let peak_per_radius = (blur / sigma).powi(2) / (HALF_BRIGHT * largeness);

        let mut light = Grid::new(size, Vec3::ZERO);
        for (viewpoint, color) in views {
            for Glint { at, radius } in self.find_glints(viewpoint) {
                let peak = *color * (radius.min(FLATTEST * largeness) * peak_per_radius) as f32;
                spread(&mut light, ((at - min) * scale).as_vec2(), sigma as f32, peak);
            }
        }
        let mut pixels = Vec::with_capacity(light.cells.len());
        for y in (0..size.y).rev() {
            pixels.extend((0..size.x).map(|x| {
                let place = UVec2::new(x, y);
                let ground = self.ground(min + (place.as_dvec2() + 0.5) / scale, scale);
                let shown = ground + light[place] / (1.0 + light[place]);
                shown.to_array().map(|linear| (linear.sqrt() * 255.0) as u8)
            }));
        }
        let mut picture = Picture { width: size.x, height: size.y, pixels };
        draw_scale(&mut picture, scale, DVec2::new(-min.x, max.y) * scale);
        picture
    }

    /// The colour of the plate, of its edge or of the wall.
    fn ground(&self, point: DVec2, pixels_per_mm: f64) -> Vec3 {
        let inside = self.plate.inside_edge(point).min(self.plate.outside_hole(point));
        let inside = (inside * pixels_per_mm) as f32;
        let flat = if inside > 0.0 { PLATE } else { WALL };
        flat.lerp(EDGE, (1.0 - inside.abs()).max(0.0))
    }
}

/// Adds a glint as the eye sees it: a sharp core, and a faint skirt of glare.
fn spread(light: &mut Grid<Vec3>, center: Vec2, sigma: f32, peak: Vec3) {
    /// In deviations.
    const REACH: f32 = 6.0;
    const GLARE: f32 = 0.012;
    for place in light.around(center.as_ivec2(), (REACH * sigma).ceil() as i32) {
        let square = center.distance_squared(place.as_vec2() + 0.5) / (sigma * sigma);
        let skirt = (1.0 - square / (REACH * REACH)).max(0.0).powi(3);
        light[place] += peak * ((-square / 2.0).exp() + GLARE * skirt);
    }
}

/// A bar of a round length, under the plate's lower left corner, which is at the pixel `corner`.
fn draw_scale(picture: &mut Picture, pixels_per_mm: f64, corner: DVec2) {
    /// The least room in pixels that a label can be read in.
    const LEAST_ROOM: f64 = 10.0;
    let room = f64::from(picture.height) - corner.y;
    if room < LEAST_ROOM {
        return;
    }
    let longest = f64::from(picture.width) / pixels_per_mm / 6.0;
    let power = 10_f64.powf(longest.log10().floor());
    let length =
        [5.0, 2.0].map(|it| it * power).into_iter().find(|&it| it <= longest).unwrap_or(power);
    let height = (0.42 * room).min(f64::from(picture.width) / 40.0);
    let start = DVec2::new(corner.x.max(0.0), corner.y + room / 2.0);
    let bar = Rect::new(start.x, start.y, start.x + length * pixels_per_mm, start.y);
    picture.fill(&bar.inflate(0.0, (height / 10.0).max(0.5)).to_path(1.0));
    let label_at = DVec2::new(bar.x1 + height / 2.0, start.y + height / 2.0);
    picture.write(&format!("{length} mm"), label_at, height, 0.0);
}
