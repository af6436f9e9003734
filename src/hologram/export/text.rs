//! ASCII text with fixed-point numbers, which is several times quicker than `format!`.

use std::ops::Range;

use crate::threads;

#[derive(Default)]
pub(in crate::hologram) struct Text(Vec<u8>);

impl From<&str> for Text {
    fn from(start: &str) -> Self {
        Self(start.into())
    }
}

/// `value` in units of its last decimal.
#[inline]
fn scaled(value: f64, decimals: u32) -> i64 {
    (value * 10_u64.pow(decimals) as f64 + 0.5_f64.copysign(value)) as i64
}

/// The number that a reader gets back from [`Text::number`].
#[inline]
pub(super) fn rounded(value: f64, decimals: u32) -> f64 {
    scaled(value, decimals) as f64 / 10_u64.pow(decimals) as f64
}

impl Text {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn push(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    /// Never with an exponent, and never `-0`. There must be at least one decimal.
    #[inline]
    pub fn number(&mut self, value: f64, decimals: u32) -> &mut Self {
        let scaled = scaled(value, decimals);
        let mut digits = [b'-'; 24];
        let mut rest = scaled.unsigned_abs();
        let point = digits.len() - 1 - decimals as usize;
        let mut start = digits.len();
        while start >= point || rest > 0 {
            start -= 1;
            (digits[start], rest) =
                if start == point { (b'.', rest) } else { (b'0' + (rest % 10) as u8, rest / 10) };
        }
        self.0.extend_from_slice(&digits[start - usize::from(scaled < 0)..]);
        self
    }

    /// The same without its trailing zeros, which a slow serial line need not carry.
    #[inline]
    pub fn short_number(&mut self, value: f64, decimals: u32) -> &mut Self {
        self.number(value, decimals);
        while self.0.pop_if(|last| *last == b'0').is_some() {}
        self.0.pop_if(|last| *last == b'.');
        self
    }

    /// Appends what `write` makes of each batch of `range`, in order, using every thread.
    pub fn append_batches(
        &mut self,
        range: Range<usize>,
        batch: usize,
        write: impl Fn(&mut Self, Range<usize>) + Sync,
    ) {
        /// About what one cut takes.
        const BYTES: usize = 192;
        let parts = threads::map_ranges(range.len(), batch, |own| {
            let mut part = Self(Vec::with_capacity(own.len() * BYTES));
            write(&mut part, range.start + own.start..range.start + own.end);
            part
        });
        self.0.reserve(parts.iter().map(|part| part.0.len()).sum::<usize>() + 1024);
        parts.into_iter().for_each(|part| self.0.extend(part.0));
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0).expect("only whole strings and digits were pushed")
    }
}

/// A name with nothing in it that a controller or an XML parser could act on.
pub(super) fn harmless(name: &str) -> String {
    const LONGEST: usize = 48;
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "._- ".contains(it);
    name.chars().take(LONGEST).map(|it| if is_plain(it) { it } else { '_' }).collect()
}
