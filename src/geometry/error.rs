//! Why a shape could not be made.

use super::Vector;
use super::tolerance::{FINEST, MAX_COORDINATE, MAX_CROSSINGS, MAX_SAMPLES};

/// Why a shape could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A length was negative, too large or not a number.
    #[error("the {name} is {value}, but must be from 0 to {MAX_COORDINATE:e}")]
    BadLength {
        /// Which length.
        name: &'static str,
        /// What it was.
        value: f32,
    },
    /// A point was too far away or not a number.
    #[error("a point has the coordinate {0}, but must be finite and within ±{MAX_COORDINATE:e}")]
    BadCoordinate(f32),
    /// There were not enough points, triangles or parts.
    #[error("the shape has {found} {what}, but needs at least {needed}")]
    TooFew {
        /// What was counted.
        what: &'static str,
        /// How many were given.
        found: usize,
        /// How many it takes.
        needed: usize,
    },
    /// A triangle named a vertex that does not exist.
    #[error("a triangle names vertex {index}, but there are only {vertices}")]
    BadIndex {
        /// The index given.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// An outline crossed itself too often.
    #[error("the outline crosses itself more than {MAX_CROSSINGS} times; are its points in order?")]
    TooTangled,
    /// An outline wound round nothing, or its holes left nothing.
    #[error("the outline encloses no area")]
    NoArea,
    /// A curve did not return to its start.
    #[error("the curve is not closed: S(0) and S(1) are {0} apart, but its period must be 1")]
    NotClosed(f32),
    /// A surface had a dent or a hole.
    #[error(
        "the surface is not convex: S({u}, {v}) lies inside it; use a triangle mesh or a compound"
    )]
    NotConvex {
        /// The first parameter of a point inside.
        u: f32,
        /// The second parameter of that point.
        v: f32,
    },
    /// A tolerance was out of range.
    #[error("the tolerance is {0}, but must be from {FINEST:e} to 1")]
    BadTolerance(f32),
    /// A curve, surface, picture or regular polygon needed too many points.
    #[error(
        "the shape needs more than {MAX_SAMPLES} points; if it is parametric, raise its tolerance"
    )]
    TooDetailed,
    /// A part of a compound had a non-finite or collapsed pose.
    #[error("a part's pose is not finite, or has collapsed")]
    BadPose,
    /// A half-space was given where a bounded shape is needed.
    #[error("a half-space cannot be part of a compound or an extrusion")]
    Unbounded,
    /// A length that things are divided by was too small, too large or not a number.
    #[error("the {name} is {value}, but must be from {:e} to {MAX_COORDINATE:e}", MAX_COORDINATE.recip())]
    BadExtent {
        /// Which length.
        name: &'static str,
        /// What it was.
        value: f32,
    },
    /// A heightfield's rows were not all as long as the first.
    #[error("row {row} has {found} heights, but the first has {needed}")]
    RaggedHeights {
        /// Which row.
        row: usize,
        /// How long it is.
        found: usize,
        /// How long the first is.
        needed: usize,
    },
    /// A heightfield had more triangles than a `u32` can count.
    #[error("a heightfield can have at most {} heights", i32::MAX)]
    TooManyHeights,
    /// A hole was outside its heightfield.
    #[error("the heightfield has no cell ({x}, {z}) to make a hole of")]
    BadHole {
        /// The cell along x.
        x: u32,
        /// The cell along z.
        z: u32,
    },
    /// Voxels were asked for above three dimensions.
    #[error("voxels have two or three dimensions")]
    TooManyDimensions,
    /// A Bevy image's pixels could not be read.
    #[error("the image cannot be read: {0}")]
    BadImage(String),
    /// A Bevy mesh had no triangles or positions that could be read.
    #[error("the mesh cannot be read: {0}")]
    BadMesh(String),
}

pub(super) fn check_length(name: &'static str, value: f32) -> Result<f32, ShapeError> {
    if (0.0..=MAX_COORDINATE).contains(&value) {
        Ok(value)
    } else {
        Err(ShapeError::BadLength { name, value })
    }
}

pub(super) fn check_extent(name: &'static str, value: f32) -> Result<f32, ShapeError> {
    if (MAX_COORDINATE.recip()..=MAX_COORDINATE).contains(&value) {
        Ok(value)
    } else {
        Err(ShapeError::BadExtent { name, value })
    }
}

pub(super) fn check_lengths<V: Vector>(name: &'static str, lengths: V) -> Result<V, ShapeError> {
    (0..V::DIM).try_for_each(|i| check_length(name, lengths[i]).map(drop))?;
    Ok(lengths)
}

pub(super) fn check_point<V: Vector>(point: V) -> Result<V, ShapeError> {
    let in_range = |value: &f32| value.abs() <= MAX_COORDINATE;
    match (0..V::DIM).map(|i| point[i]).find(|value| !in_range(value)) {
        Some(value) => Err(ShapeError::BadCoordinate(value)),
        None => Ok(point),
    }
}

pub(super) fn check_count(
    what: &'static str,
    found: usize,
    needed: usize,
) -> Result<(), ShapeError> {
    if found >= needed { Ok(()) } else { Err(ShapeError::TooFew { what, found, needed }) }
}

pub(super) fn check_points<V: Vector>(
    points: impl IntoIterator<Item = V>,
    needed: usize,
) -> Result<Vec<V>, ShapeError> {
    let points: Vec<V> = points.into_iter().collect();
    points.iter().try_for_each(|&point| check_point(point).map(drop))?;
    check_count("points", points.len(), needed)?;
    Ok(points)
}
