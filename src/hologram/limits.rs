//! The largest jobs that are accepted. Anything past them is refused before the work begins.

/// The largest file, in bytes.
pub const FILE_BYTES: u64 = 2 << 30;
/// The most triangles, lines or vertices in a model, counting each instance.
pub const TRIANGLES: usize = 20_000_000;
/// The most corners in one face.
pub const FACE_CORNERS: usize = 100_000;
/// The most sampled points, seen or hidden.
pub const POINTS: usize = 4_000_000;
/// The flattest groove, as a radius in millimetres. Controllers lose larger arcs to rounding.
pub const ARC_RADIUS: f64 = 10_000.0;
/// The most pixels along each side of one view in a preview.
pub const PICTURE_SIDE: u32 = 4096;
/// The most pixels in a picture or a depth map that is read.
pub const IMAGE_PIXELS: u64 = 200_000_000;
/// The most characters in a text.
pub const TEXT_CHARACTERS: usize = 10_000;
/// The most curves and corners in a toolpath that is read back.
pub const CURVES: usize = 20_000_000;
