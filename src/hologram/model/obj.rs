//! Wavefront OBJ. No crate reads all of its lines, points, continuations and foreign names.

use super::ModelError;
use super::builder::{Builder, Topology};
use super::text::Words;

pub(super) fn read(text: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let (mut words, mut corners) = (Words::new(text), Vec::new());
    while let Some(keyword) = words.anywhere() {
        match keyword {
            b"v" => _ = builder.vertex(words.position()?)?,
            b"f" | b"l" | b"p" => {
                corners.clear();
                while let Some(word) = words.on_line() {
                    corners.push(
                        index(word, builder.vertex_count())
                            .ok_or_else(|| words.unexpected("a vertex's number", Some(word)))?,
                    );
                }
                match keyword {
                    b"l" => builder.primitive(Topology::LineStrip, &corners)?,
                    b"p" => builder.primitive(Topology::Points, &corners)?,
                    _ if corners.len() < 3 => {
                        return Err(words.unexpected("a face's third corner", None));
                    }
                    _ => builder.face(&corners)?,
                }
            }
            b"surf" | b"curv" => {
                return Err(ModelError::Unsupported(
                    "free-form curves or surfaces: export it as polygons".into(),
                ));
            }
            _ => {}
        }
        words.skip_line();
    }
    Ok(())
}

/// The number before any slash, counted from 1, or back from the last vertex if it is negative.
#[inline]
fn index(word: &[u8], vertex_count: u32) -> Option<u32> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let digit = |number: u32, &byte: &u8| {
        number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?)
    };
    let steps =
        digits.iter().take_while(|&&byte| byte != b'/').try_fold(0, digit)?.checked_sub(1)?;
    if digits.len() < word.len() { vertex_count.checked_sub(steps + 1) } else { Some(steps) }
}
