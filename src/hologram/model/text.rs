//! The words of a text file, as bytes: names in any encoding are skipped without being decoded.

use glam::DVec3;

use super::ModelError;

pub(super) struct Words<'a> {
    all: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Words<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { all: text, rest: text }
    }

    /// The next word on this line. A backslash joins lines, and `#` starts a comment.
    #[inline]
    pub fn on_line(&mut self) -> Option<&'a [u8]> {
        loop {
            self.rest = match self.rest {
                [b' ' | b'\t', rest @ ..]
                | [b'\\', b'\r', b'\n', rest @ ..]
                | [b'\\', b'\n' | b'\r', rest @ ..] => rest,
                [] | [b'\n' | b'\r' | b'#', ..] => return None,
                _ => break,
            };
        }
        let length = self.rest[1..]
            .iter()
            .take_while(|&&byte| byte > b' ' && byte != b'\\' && byte != b'#')
            .count();
        self.rest.split_off(..=length)
    }

    /// The next word, on any line.
    #[inline]
    pub fn anywhere(&mut self) -> Option<&'a [u8]> {
        while !self.rest.is_empty() {
            match self.on_line() {
                Some(word) => return Some(word),
                None => self.skip_line(),
            }
        }
        None
    }

    #[inline]
    pub fn skip_line(&mut self) {
        let end = self.rest.iter().position(|&byte| byte == b'\n' || byte == b'\r');
        self.rest = end.map_or(&[], |end| &self.rest[end + 1..]);
    }

    #[inline]
    pub fn position(&mut self) -> Result<DVec3, ModelError> {
        let mut number = || {
            let word = self.on_line();
            word.and_then(|word| fast_float2::parse(word).ok())
                .ok_or_else(|| self.unexpected("a number", word))
        };
        Ok(DVec3::new(number()?, number()?, number()?))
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
