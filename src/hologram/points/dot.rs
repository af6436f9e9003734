//! A point of the image, as the later stages take it.

use glam::DVec3;
use smallvec::SmallVec;

/// Spans of the view's tangent, in order.
pub(in crate::hologram) type Views = SmallVec<[[f32; 2]; 2]>;

/// A point for [`Hologram::from_points`](crate::hologram::Hologram::from_points) to show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// In the plate's coordinates, so z is negative behind it.
    pub position: DVec3,
    /// The azimuths between which it shows, in degrees from left to right. Unset, it always shows.
    pub seen_from: Option<[f64; 2]>,
}

impl Point {
    /// The same point, shown only between two azimuths.
    pub fn seen_from(self, left: f64, right: f64) -> Self {
        Self { seen_from: Some([left, right]), ..self }
    }
}

impl From<DVec3> for Point {
    fn from(position: DVec3) -> Self {
        Self { position, seen_from: None }
    }
}

/// Lines say most about a shape, so their grooves are given room first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::hologram) enum Role {
    /// On a level stroke of a letter, where a groove has no room to give way.
    Bar,
    Line,
    Tone,
}

#[derive(Clone, Debug)]
pub(in crate::hologram) struct Dot {
    pub position: DVec3,
    pub views: Views,
    pub role: Role,
    /// How far its groove may move up or down before the picture suffers, in millimetres.
    pub leeway: f32,
    /// It is one of a crowd, so a short piece of its groove is not worth a plunge.
    pub is_spare: bool,
}

impl Dot {
    /// How far a glint may stray from a line, to either side, in millimetres.
    pub const STRAIGHT: f32 = 0.09;

    /// Its views are for the caller to fill in.
    pub fn new(position: DVec3, role: Role, leeway: f32) -> Self {
        Self { position, views: Views::new(), role, leeway, is_spare: false }
    }

    /// The leeway of a point on a line with this heading. Sliding along the line does no harm.
    pub fn leeway_along(heading: glam::Vec2) -> f32 {
        Self::STRAIGHT / heading.normalize_or(glam::Vec2::X).x.abs()
    }
}
