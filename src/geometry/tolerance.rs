//! Every tolerance and limit of the geometry, named once.

/// Shapes this near count as touching, as a share of the distance between their origins plus the
/// smaller one's size. It is four `f32` roundings, so an exact touch survives being rotated.
pub const TOUCH: f32 = 4.0 * f32::EPSILON;

/// A box is grown by this share of its shape's size, so that it overlaps whatever counts as
/// touching the shape.
pub(crate) const BOX_PADDING: f32 = 4.0 * TOUCH;

/// Two faces are flush, and make one surface, within this share of their coordinates.
pub const FLUSH: f32 = 4.0 * TOUCH;

/// Two normals are the same within this many radians.
pub(crate) const SAME_NORMAL: f32 = 1e-4;

/// Motion goes along a surface, and not into it, within this many radians.
pub const GRAZING: f32 = 1e-4;

/// Shapes this near touch whatever their size, since the square of a smaller gap is no `f32`.
pub const LEAST_GAP: f32 = 1e-18;

/// Searches on curved shapes stop within this share of the smaller shape's size.
pub const CONVERGED: f32 = 1e-5;

/// Two hits of a cast are at the same distance within this share of the moving shape's size.
pub const TIE: f32 = 1e-4;

/// A pose whose axes are this near to equal and square, as a share of their length, takes the fast
/// paths for uniform scale. A quaternion multiplied for thousands of frames drifts about this far.
pub const UNIFORM: f32 = 5e-5;

/// A pose has collapsed when an axis is this near, in radians, to the span of the others.
pub const COLLAPSED: f32 = 1e-6;

/// The largest coordinate, size or scale; the smallest scale is its inverse. The product of three
/// such numbers still fits an `f32`.
pub const MAX_COORDINATE: f32 = 1e12;

/// How far a parametric curve's samples stray from it by default, as a share of its size.
pub const CURVE: f32 = 1e-4;

/// How far a parametric surface's samples stray from it by default, as a share of its size.
pub const SURFACE: f32 = 1e-3;

/// The finest tolerance for a curve or surface. Below it, samples would chase `f32` rounding.
pub const FINEST: f32 = 1e-6;

/// The most times that a polygon's outlines may cross.
pub const MAX_CROSSINGS: usize = 100_000;

/// The most samples of a curve or surface, and the most sides of a regular polygon.
pub const MAX_SAMPLES: usize = 1 << 20;
