//! What a query is put to: one shape, or all the shapes of a world.

use super::placed::Placed;
use crate::geometry::Vector;
use crate::geometry::tree::BoxProbe;

/// A set of placed shapes, each known by a number.
pub(crate) trait Scenery<V: Vector> {
    /// Visits the shapes that may cost `limit` or less, and perhaps some others. Each visit returns
    /// the limit for the rest of the search.
    fn search(&self, probe: &BoxProbe<V>, limit: f32, visit: impl FnMut(Placed<V>, u32) -> f32);
}

impl<V: Vector> Scenery<V> for Placed<'_, V> {
    #[inline(always)]
    fn search(&self, _: &BoxProbe<V>, _: f32, mut visit: impl FnMut(Placed<V>, u32) -> f32) {
        visit(*self, 0);
    }
}
