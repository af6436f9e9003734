//! Points that keep their distance, found again through a hash of grid cells.

use bevy::platform::collections::HashMap;
use glam::{IVec3, Vec3};

const NONE: u32 = u32::MAX;

pub(super) struct Scatter {
    /// Each point, and the one before it in its cell.
    points: Vec<(Vec3, u32)>,
    last_in_cell: HashMap<u64, u32>,
    per_cell: f32,
    /// Offers come in runs, so the point that settled the last one often settles the next.
    recent: Vec3,
}

impl Scatter {
    /// No offer may have a greater radius than `widest`.
    pub fn new(widest: f32) -> Self {
        Self {
            points: Vec::new(),
            last_in_cell: HashMap::new(),
            per_cell: (2.0 * widest).recip(),
            recent: Vec3::INFINITY,
        }
    }

    pub fn add(&mut self, point: Vec3) {
        let before = self.last_in_cell.insert(key(self.cell(point)), self.points.len() as u32);
        self.points.push((point, before.unwrap_or(NONE)));
        self.recent = point;
    }

    /// Adds `point` unless another is within `radius`.
    pub fn offer(&mut self, point: Vec3, radius: f32) -> bool {
        let crowds = |other: Vec3| other.distance_squared(point) < radius * radius;
        if crowds(self.recent) {
            return false;
        }
        let own = self.cell(point);
        let low = self.cell(point - radius);
        let high = self.cell(point + radius);
        let across = low + high - own - own;
        for step in (0..8)
            .map(|bits| IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2))
            .filter(|step| step.cmple(across.abs()).all())
        {
            let mut index =
                self.last_in_cell.get(&key(own + step * across)).copied().unwrap_or(NONE);
            while let Some(&(other, before)) = self.points.get(index as usize) {
                if crowds(other) {
                    self.recent = other;
                    return false;
                }
                index = before;
            }
        }
        self.add(point);
        true
    }

    pub fn into_points(self) -> Vec<Vec3> {
        self.points.into_iter().map(|(point, _)| point).collect()
    }

    fn cell(&self, point: Vec3) -> IVec3 {
        // Kept positive, so that the cast rounds down.
        (point * self.per_cell + 65_536.0).as_ivec3()
    }
}

fn key(cell: IVec3) -> u64 {
    cell.to_array().into_iter().fold(0, |key, index| key << 21 ^ u64::from(index as u32))
}
