//! ASCII text with fixed-point numbers, which is several times quicker than `format!`.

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
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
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
        let (mut digits, mut rest) = ([b'-'; 24], scaled.unsigned_abs());
        let (point, mut start) = (digits.len() - 1 - decimals as usize, digits.len());
        while start >= point || rest > 0 {
            start -= 1;
            (digits[start], rest) =
                if start == point { (b'.', rest) } else { (b'0' + (rest % 10) as u8, rest / 10) };
        }
        self.0.extend_from_slice(&digits[start - usize::from(scaled < 0)..]);
        self
    }

    pub fn append_all(&mut self, parts: Vec<Self>) {
        self.0.reserve(parts.iter().map(|part| part.0.len()).sum::<usize>() + 1024);
        parts.into_iter().for_each(|part| self.0.extend(part.0));
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0).expect("only whole strings and digits were pushed")
    }
}
