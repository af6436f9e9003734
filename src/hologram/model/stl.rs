//! STL, binary and text. No crate reads every solid, letter case and foreign name.

use glam::DVec3;

use super::builder::{Builder, within};
use super::error::ModelError;
use super::words::Words;
use crate::hologram::{files, limits};

const HEADER: usize = 84;
const FACET: usize = 50;

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    builder.model.z_up = true;
    // Many binary files also start with "solid". Text has no zero byte, and a binary count has one.
    let text = files::without_byte_order_mark(bytes).trim_ascii_start();
    let says_solid = text.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"solid"));
    if says_solid && !bytes.iter().take(HEADER + FACET).skip(HEADER - 4).any(|&byte| byte == 0) {
        read_text(files::without_byte_order_mark(bytes), builder)
    } else {
        read_binary(bytes, builder)
    }
}

fn read_binary(bytes: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let Some(([.., a, b, c, d], body)) = bytes.split_first_chunk::<HEADER>() else {
        return Err(ModelError::Truncated("it is shorter than an STL header".into()));
    };
    let count = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
    let facets = body.as_chunks::<FACET>().0;
    if facets.len() < count {
        return Err(ModelError::Truncated(format!(
            "its header promises {count} triangles, but it holds {}",
            facets.len()
        )));
    }
    // A writer that streams may leave the count at zero. Any other wrong count would lose triangles.
    let count = if count == 0 && body.len() % FACET == 0 { facets.len() } else { count };
    if facets.len() > count && body.len() % FACET == 0 {
        return Err(ModelError::malformed("STL")(format!(
            "its header counts {count} triangles, but it holds {}",
            facets.len()
        )));
    }
    within(count, limits::TRIANGLES, "triangles")?;
    for facet in &facets[..count] {
        let numbers = facet.as_chunks().0;
        let mut corner = |first: usize| {
            builder.vertex(DVec3::from_array(
                [0, 1, 2].map(|i| f32::from_le_bytes(numbers[first + i]).into()),
            ))
        };
        let corners = [corner(3)?, corner(6)?, corner(9)?];
        builder.face(&corners)?;
    }
    Ok(())
}

fn read_text(text: &[u8], builder: &mut Builder) -> Result<(), ModelError> {
    let mut words = Words::new(text);
    let mut corners = Vec::new();
    let mut in_solid = false;
    while let Some(word) = words.anywhere() {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        if is("vertex") {
            corners.push(builder.vertex(words.position()?)?);
        } else if is("endloop") {
            if corners.len() < 3 {
                return Err(words.unexpected("a facet's third vertex", Some(word)));
            }
            builder.face(&corners)?;
            corners.clear();
        } else if is("solid")
            || is("endsolid")
            || is("end") && words.on_line().is_some_and(|next| next.eq_ignore_ascii_case(b"solid"))
        {
            in_solid = is("solid");
            words.skip_line();
        }
    }
    if in_solid || !corners.is_empty() { Err(words.unexpected("`endsolid`", None)) } else { Ok(()) }
}
