//! The words of a text file, as bytes: names in any encoding are skipped without being decoded.

use glam::DVec3;

use super::error::ModelError;

pub(super) struct Words<'a> {
    all: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Words<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { all: text, rest: text }
    }

    /// Goes to the next word on this line, if any. A backslash joins lines, and `#` starts a comment.
    #[inline(always)]
    pub fn line_goes_on(&mut self) -> bool {
        loop {
            self.rest = match self.rest {
                [b' ' | b'\t', rest @ ..]
                | [b'\\', b'\r', b'\n', rest @ ..]
                | [b'\\', b'\n' | b'\r', rest @ ..] => rest,
                [] | [b'\n' | b'\r' | b'#', ..] => return false,
                _ => return true,
            };
        }
    }

    /// The next word on this line.
    #[inline]
    pub fn on_line(&mut self) -> Option<&'a [u8]> {
        self.line_goes_on().then_some(())?;
        let length = self.rest[1..].iter().take_while(|&&byte| is_in_word(byte)).count();
        self.rest.split_off(..=length)
    }

    /// Reads the next word on this line in one pass. `parse` gives a value and the bytes it took.
    #[inline(always)]
    pub fn value<T>(
        &mut self,
        expected: &'static str,
        parse: impl FnOnce(&[u8]) -> Option<(T, usize)>,
    ) -> Result<T, ModelError> {
        if self.line_goes_on()
            && let Some((value, length)) = parse(self.rest)
            && !self.rest.get(length).is_some_and(|&next| is_in_word(next))
        {
            self.rest = &self.rest[length..];
            return Ok(value);
        }
        let word = self.on_line();
        Err(self.unexpected(expected, word))
    }

    /// The next word, on any line.
    #[inline]
    pub fn anywhere(&mut self) -> Option<&'a [u8]> {
        self.skip_blank_lines();
        self.on_line()
    }

    #[inline]
    pub fn skip_blank_lines(&mut self) {
        while !self.line_goes_on() && !self.rest.is_empty() {
            self.skip_line();
        }
    }

    /// Goes to the byte at `offset` from the start.
    pub fn skip_to(&mut self, offset: usize) {
        self.rest = &self.all[offset..];
    }

    #[inline]
    pub fn skip_line(&mut self) {
        let end = self.rest.iter().position(|&byte| byte == b'\n' || byte == b'\r');
        self.rest = end.map_or(&[], |end| &self.rest[end + 1..]);
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64, ModelError> {
        self.value("a number", |text| fast_float2::parse_partial(text).ok())
    }

    #[inline]
    pub fn position(&mut self) -> Result<DVec3, ModelError> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    #[cold]
    pub fn unexpected(&self, expected: &'static str, found: Option<&[u8]>) -> ModelError {
        let read = &self.all[..self.all.len() - self.rest.len()];
        let count = |end| read.iter().filter(|&&byte| byte == end).count();
        let line = 1 + count(b'\n').max(count(b'\r'));
        match found {
            None if self.rest.trim_ascii().is_empty() => {
                ModelError::Truncated(format!("it ends on line {line}, before {expected}"))
            }
            _ => {
                let found =
                    String::from_utf8_lossy(found.unwrap_or_default()).chars().take(40).collect();
                ModelError::Syntax { line, expected, found }
            }
        }
    }
}

#[inline(always)]
pub(super) fn is_in_word(byte: u8) -> bool {
    byte > b' ' && byte != b'\\' && byte != b'#'
}
