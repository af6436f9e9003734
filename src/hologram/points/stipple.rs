//! Points with a given density, spread as blue noise.
//!
//! The grid is halved again and again into parts of equal weight, until each holds one point. A few
//! rounds of Lloyd's relaxation then even out their spacing (Secord, "Weighted Voronoi Stippling",
//! 2002).

use glam::{UVec2, Vec2, Vec3};

use crate::hologram::grid::{Grid, places};

const ROUNDS: usize = 5;
/// A point gathers the cells within this many of its own spacings, and never more than this many
/// cells away.
const GATHERING: f32 = 0.9;
const FARTHEST: i32 = 24;

/// `density` is in points for each cell. No point lands where it is zero.
pub(super) fn stipple(density: &Grid<f32>) -> Vec<UVec2> {
    let sums = Sums::new(density);
    let count = sums.within(UVec2::ZERO, density.size).round() as u32;
    let mut seeds = Vec::with_capacity(count as usize);
    sums.divide(density, [UVec2::ZERO, density.size], count, &mut seeds);
    for _ in 0..ROUNDS {
        relax(density, &mut seeds);
    }
    let mut cells: Vec<_> = seeds.iter().filter_map(|seed| nearest_lit(density, seed)).collect();
    cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
    cells.dedup();
    cells
}

struct Seed {
    at: Vec2,
    /// How many cells away it gathers from.
    reach: i32,
}

/// A summed-area table: each entry is the weight below and to the left of it.
struct Sums(Grid<f64>);

impl Sums {
    fn new(density: &Grid<f32>) -> Self {
        let mut sums = Grid::new(density.size + 1, 0.0);
        for y in 0..density.size.y {
            let mut row = 0.0;
            for place in places(UVec2::new(0, y), UVec2::new(density.size.x, y + 1)) {
                row += f64::from(density[place]);
                sums[place + 1] = row + sums[place + UVec2::X];
            }
        }
        Self(sums)
    }

    fn within(&self, low: UVec2, high: UVec2) -> f64 {
        self.0[high] - self.0[low.with_x(high.x)] - self.0[low.with_y(high.y)] + self.0[low]
    }

    fn divide(
        &self,
        density: &Grid<f32>,
        [low, high]: [UVec2; 2],
        count: u32,
        seeds: &mut Vec<Seed>,
    ) {
        let size = high - low;
        if count == 0 {
            return;
        }
        if count == 1 || size.max_element() == 1 {
            let weighed =
                places(low, high).map(|it| (it.as_vec2() + 0.5).extend(1.0) * density[it]);
            let sum: Vec3 = weighed.sum();
            if sum.z > 0.0 {
                let spacing = (size.element_product() as f32).sqrt();
                let reach = ((GATHERING * spacing).ceil() as i32).min(FARTHEST);
                seeds.push(Seed { at: sum.truncate() / sum.z, reach });
            }
            return;
        }
        let axis = usize::from(size.y > size.x);
        let moved = |mut corner: UVec2, cut: u32| {
            corner[axis] = cut;
            corner
        };
        let whole = self.within(low, high);
        let share_before = |cut: u32| self.within(low, moved(high, cut)) / whole;
        let wanted = f64::from(count / 2) / f64::from(count);
        let miss = |&cut: &u32| (share_before(cut) - wanted).abs();
        let cuts = low[axis] + 1..high[axis];
        let cut = cuts.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(low[axis]);
        let before = ((share_before(cut) * f64::from(count)).round() as u32).min(count);
        self.divide(density, [low, moved(high, cut)], before, seeds);
        self.divide(density, [moved(low, cut), high], count - before, seeds);
    }
}

/// Moves each seed to the centroid of the cells that are nearest to it.
fn relax(density: &Grid<f32>, seeds: &mut [Seed]) {
    let mut nearest = Grid::new(density.size, (f32::MAX, u32::MAX));
    for (seed, number) in seeds.iter().zip(0..) {
        density.around(seed.at.as_ivec2(), seed.reach).for_each(|place| {
            let square = seed.at.distance_squared(place.as_vec2() + 0.5);
            if square < nearest[place].0 {
                nearest[place] = (square, number);
            }
        });
    }
    let mut sums = vec![Vec3::ZERO; seeds.len()];
    places(UVec2::ZERO, density.size).for_each(|place| {
        if let Some(sum) = sums.get_mut(nearest[place].1 as usize) {
            // Points settle at the square root of the weight, so it is the density squared.
            *sum += (place.as_vec2() + 0.5).extend(1.0) * density[place].powi(2);
        }
    });
    for (seed, sum) in seeds.iter_mut().zip(sums).filter(|(_, sum)| sum.z > 0.0) {
        seed.at = sum.truncate() / sum.z;
    }
}

/// The centroid of a bent or parted region may lie outside it.
fn nearest_lit(density: &Grid<f32>, seed: &Seed) -> Option<UVec2> {
    let distance = |place: &UVec2| seed.at.distance_squared(place.as_vec2() + 0.5);
    let lit = density.around(seed.at.as_ivec2(), seed.reach).filter(|&place| density[place] > 0.0);
    lit.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
