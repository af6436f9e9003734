//! Why a model or a toolpath cannot be read.

use glam::DVec3;

/// Why a model or a toolpath cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// There is no geometry.
    #[error("it is empty: there are no triangles, lines or points")]
    Empty,
    /// The file stops short.
    #[error("it is truncated: {0}")]
    Truncated(String),
    /// A line of a text file is wrong.
    #[error("line {line}: expected {expected}, but found {found:?}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What belongs there.
        expected: &'static str,
        /// What is there.
        found: String,
    },
    /// The file breaks its format's rules.
    #[error("it is not valid {format}: {cause}")]
    Malformed {
        /// The format's name.
        format: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// The file uses something that cannot be read here.
    #[error("it uses {0}")]
    Unsupported(String),
    /// A face or line names a vertex that does not exist.
    #[error(
        "a face or line names a vertex beyond the {0} that there are; the file may be truncated"
    )]
    BadIndex(usize),
    /// A coordinate is NaN, infinite or absurd.
    #[error("a vertex is at {0}, which is not a finite position")]
    NotFinite(DVec3),
    /// A text has a character that its font lacks.
    #[error("the font has no {0:?}: give a `font` that has")]
    MissingGlyph(String),
    /// There is more of something than the limit allows.
    #[error("it has more than the limit of {limit} {what}")]
    TooMany {
        /// What there are too many of.
        what: &'static str,
        /// The limit.
        limit: usize,
    },
}

impl ModelError {
    pub(in crate::hologram) fn malformed<E: ToString>(format: &'static str) -> impl Fn(E) -> Self {
        move |cause| Self::Malformed { format, cause: cause.to_string() }
    }
}
