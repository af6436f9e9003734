//! Gives a drawing depth.

use glam::DVec3;

use super::data::{ALL_DIAGONALS, Model};

/// An outline that turns by more than this, in radians, has an edge there when extruded.
const CORNER: f64 = 0.5;

impl Model {
    /// A drawing with a back, walls, and an edge from front to back at each corner.
    pub(in crate::hologram) fn extruded(&self, thickness: f64) -> Self {
        let mut solid = self.clone();
        let back = self.positions.len() as u32;
        solid
            .positions
            .extend(self.positions.iter().map(|&position| position - DVec3::Z * thickness));
        solid.triangles.extend(self.triangles.iter().map(|corners| corners.map(|i| i + back)));
        let heading = |[a, b]: [u32; 2]| self.positions[b as usize] - self.positions[a as usize];
        for outline in self.lines.chunk_by(|a, b| a[1] == b[0]) {
            for (index, &[a, b]) in outline.iter().enumerate() {
                solid.lines.push([a + back, b + back]);
                solid.triangles.extend([[a, b, b + back], [a, b + back, a + back]]);
                let before = outline[(index + outline.len() - 1) % outline.len()];
                let joined = self.positions[before[1] as usize] == self.positions[a as usize];
                if !joined || heading(before).angle_between(heading([a, b])) > CORNER {
                    solid.lines.push([a, a + back]);
                }
                if !joined {
                    solid.lines.push([before[1], before[1] + back]);
                }
            }
        }
        solid.diagonals.resize(solid.triangles.len(), ALL_DIAGONALS);
        solid
    }
}
