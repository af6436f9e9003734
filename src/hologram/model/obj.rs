//! Wavefront OBJ. No crate reads all of its lines, points, continuations and foreign names.

use super::builder::{Builder, Topology};
use super::error::ModelError;
use super::words::{Words, is_in_word};

pub(super) fn read(text: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let mut words = Words::new(text);
    let mut corners = Vec::new();
    while let Some(keyword) = words.anywhere() {
        match keyword {
            b"v" => _ = builder.vertex(words.position()?)?,
            b"f" | b"l" | b"p" => {
                corners.clear();
                while words.line_goes_on() {
                    corners.push(
                        words.value("a vertex's number", |text| {
                            index(text, builder.vertex_count())
                        })?,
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
/// With it comes the length of the whole corner.
#[inline(always)]
fn index(text: &[u8], vertex_count: u32) -> Option<(u32, usize)> {
    let is_negative = text.starts_with(b"-");
    let mut number = 0_u32;
    let mut length = usize::from(is_negative);
    while let Some(digit @ b'0'..=b'9') = text.get(length) {
        number = number.checked_mul(10)?.checked_add((digit - b'0').into())?;
        length += 1;
    }
    if text.get(length) == Some(&b'/') {
        length += text[length..].iter().take_while(|&&byte| is_in_word(byte)).count();
    }
    let from_start = number.checked_sub(1)?;
    Some((if is_negative { vertex_count.checked_sub(number)? } else { from_start }, length))
}
