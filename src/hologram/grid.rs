//! A rectangle of cells, with y up.

use std::ops::{Index, IndexMut};

use glam::{IVec2, UVec2};
use image::{ImageBuffer, Luma, imageops};

#[derive(Clone, Debug, Default)]
pub(super) struct Grid<T> {
    pub size: UVec2,
    /// Row by row, from the bottom.
    pub cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn new(size: UVec2, value: T) -> Self {
        Self { size, cells: vec![value; size.element_product() as usize] }
    }

    pub fn from_fn(size: UVec2, value: impl FnMut(UVec2) -> T) -> Self {
        let mut cells = Vec::with_capacity(size.element_product() as usize);
        places(UVec2::ZERO, size).map(value).for_each(|value| cells.push(value));
        Self { size, cells }
    }

    pub fn map<U>(&self, value: impl FnMut(T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().copied().map(value).collect() }
    }

    /// Both must be of one size.
    pub fn zip<U: Copy, R>(&self, other: &Grid<U>, value: impl Fn(T, U) -> R) -> Grid<R> {
        let pairs = self.cells.iter().zip(&other.cells);
        Grid { size: self.size, cells: pairs.map(|(&own, &other)| value(own, other)).collect() }
    }

    #[inline]
    pub fn get(&self, place: IVec2) -> Option<T> {
        // A negative coordinate wraps to a huge one.
        let place = place.as_uvec2();
        place.cmplt(self.size).all().then(|| self[place])
    }

    /// The places in the square that reaches `reach` cells each way from `center`.
    #[inline]
    pub fn around(&self, center: IVec2, reach: i32) -> impl Iterator<Item = UVec2> + use<T> {
        let within = |place: IVec2| place.clamp(IVec2::ZERO, self.size.as_ivec2()).as_uvec2();
        places(within(center - reach), within(center + reach + 1))
    }
}

/// From `low` up to but not including `high`, row by row.
#[inline]
pub(super) fn places(low: UVec2, high: UVec2) -> impl Iterator<Item = UVec2> {
    (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| UVec2::new(x, y)))
}

impl Grid<f32> {
    /// Under a Gaussian of `sigma` cells. The values must be from 0 to 1.
    pub fn blurred(&self, sigma: f32) -> Self {
        let image =
            ImageBuffer::<Luma<f32>, _>::from_raw(self.size.x, self.size.y, self.cells.clone())
                .expect("there is a cell for each place");
        Self { size: self.size, cells: imageops::fast_blur(&image, sigma).into_raw() }
    }
}

impl<T> Index<UVec2> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: UVec2) -> &T {
        &self.cells[(place.y * self.size.x + place.x) as usize]
    }
}

impl<T> IndexMut<UVec2> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, place: UVec2) -> &mut T {
        &mut self.cells[(place.y * self.size.x + place.x) as usize]
    }
}
