//! A radix sort that borrows its working memory, which the crates for this allocate on each call.

use std::ops::Range;

/// Counts for this many bits fit the first-level cache.
pub(crate) const DIGIT_BITS: u32 = 11;

/// Below this, clearing the counts costs more than comparing.
const FEW: usize = 192;

/// Sorts `values` by some of their `bits`. They must not differ in any higher ones.
pub(crate) fn radix_sort(values: &mut [u64], spare: &mut Vec<u64>, bits: Range<u32>) {
    if values.len() < FEW {
        return values.sort_unstable();
    }
    if spare.len() < values.len() {
        spare.resize(values.len(), 0);
    }
    let passes = (bits.end - bits.start).div_ceil(DIGIT_BITS).max(1);
    let width = (bits.end - bits.start).div_ceil(passes);
    let mut to = &mut spare[..values.len()];
    let mut from = values;
    for pass in 0..passes {
        let shift = bits.start + pass * width;
        let digit =
            |value: u64| ((value >> shift) & ((1 << width) - 1)) as usize % (1 << DIGIT_BITS);
        let mut starts = [0_u32; 1 << DIGIT_BITS];
        for &value in from.iter() {
            starts[digit(value)] += 1;
        }
        let mut total = 0;
        for start in &mut starts[..1 << width] {
            total += std::mem::replace(start, total);
        }
        for &value in from.iter() {
            let next = &mut starts[digit(value)];
            to[*next as usize] = value;
            *next += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
}
