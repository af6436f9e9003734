//! Where a shape stands: any affine map.

use bevy::math::{Isometry2d, Isometry3d};
use glam::{Affine2, Affine3A, Vec2, Vec3};

use super::precise::Precise;
use super::tolerance::{COLLAPSED, MAX_COORDINATE, TOUCH, UNIFORM};
use super::vector::greater;
use super::{Aabb, Vector};

/// Translation, rotation, scale, mirroring and shear, all honoured exactly.
///
/// It converts from a position, an isometry, an affine map, a `Transform` or a `GlobalTransform`.
#[derive(Clone, Copy, Debug)]
pub struct Pose<V: Vector> {
    axes: V::Array<V>,
    translation: V,
    /// The length of the longest axis.
    scale: f32,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Spheres stay spheres.
    Uniform,
    Stretched,
    Invalid,
}

impl<V: Vector> Pose<V> {
    /// The pose that takes each coordinate axis to one of `axes`, and the origin to `translation`.
    #[inline(always)]
    pub fn new(axes: V::Array<V>, translation: V) -> Self {
        let squares = V::from_fn(|i| axes[i].dot(axes[i]));
        let longest = (1..V::DIM).fold(squares[0], |longest, i| greater(longest, squares[i]));
        let allowed = 2.0 * UNIFORM * longest;
        let mut uniform = true;
        for i in 0..V::DIM {
            uniform &= longest - squares[i] <= allowed;
            for j in 0..i {
                uniform &= 2.0 * axes[i].dot(axes[j]).abs() <= allowed;
            }
        }
        // Most poses are rigid, and need not wait for a root.
        let scale = if (longest - 1.0).abs() <= TOUCH { 1.0 } else { root(longest) };
        let in_range = (MAX_COORDINATE.recip()..=MAX_COORDINATE).contains(&scale)
            && translation.taxicab_length() <= MAX_COORDINATE;
        let kind = match (in_range, uniform) {
            (true, true) => Kind::Uniform,
            (true, false) if spans_space::<V>(&axes) => Kind::Stretched,
            _ => Kind::Invalid,
        };
        Self { axes, translation, scale, kind }
    }

    /// Where the shape's origin is.
    #[inline]
    pub fn translation(&self) -> V {
        self.translation
    }

    /// Where each coordinate axis points, with its scale.
    #[inline]
    pub fn axes(&self) -> &V::Array<V> {
        &self.axes
    }

    /// Whether it is finite and has not collapsed. A shape at an invalid pose meets nothing.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.kind != Kind::Invalid
    }

    /// The same pose, moved by `offset`.
    #[inline]
    pub fn shifted(&self, offset: V) -> Self {
        let translation = self.translation + offset;
        let in_range = translation.taxicab_length() <= MAX_COORDINATE;
        Self { translation, kind: if in_range { self.kind } else { Kind::Invalid }, ..*self }
    }

    /// Takes a point from the shape's own space to the world.
    #[inline]
    pub fn transform_point(&self, point: V) -> V {
        self.transform_vector(point) + self.translation
    }

    /// Takes an offset from the shape's own space to the world.
    #[inline(always)]
    pub fn transform_vector(&self, vector: V) -> V {
        (1..V::DIM).fold(self.axes[0] * vector[0], |sum, i| sum + self.axes[i] * vector[i])
    }

    /// Takes a face's normal from the shape's own space to the world, at any length.
    #[inline]
    pub(crate) fn transform_normal(&self, normal: V) -> V {
        if self.is_uniform() {
            self.transform_vector(normal)
        } else {
            self.inverse_axes().local_axis(normal)
        }
    }

    /// Takes a point from the world to the shape's own space.
    #[inline]
    pub(crate) fn local_point(&self, point: V) -> V {
        self.inverse_axes().transform_vector(point - self.translation)
    }

    /// The box in the world round a box in the shape's own space.
    #[inline]
    pub(crate) fn transform_box(&self, local: &Aabb<V>) -> Aabb<V> {
        let half = local.size() * 0.5;
        let spread = |i: usize| (0..V::DIM).map(|j| self.axes[j][i].abs() * half[j]).sum();
        Aabb::around(self.transform_point(local.center()), V::from_fn(spread))
    }

    /// The axis, in the shape's own space, on which points project as they do on a world axis.
    /// This is the transpose, not the inverse, and is why scale and shear need no special case.
    #[inline(always)]
    pub(crate) fn local_axis(&self, axis: V) -> V {
        V::from_fn(|i| self.axes[i].dot(axis))
    }

    #[inline(always)]
    pub(crate) fn is_uniform(&self) -> bool {
        self.kind == Kind::Uniform
    }

    #[inline(always)]
    pub(crate) fn scale(&self) -> f32 {
        self.scale
    }

    /// The pose with its translation and scale, and no rotation.
    #[inline]
    pub(crate) fn upright(&self) -> Self {
        Self::new(V::array(|i| V::axis(i) * self.axes[i].length()), self.translation)
    }

    /// The world pose of something at `inner` within this pose.
    #[inline]
    pub(crate) fn then(&self, inner: &Self) -> Self {
        if (0..V::DIM).all(|i| inner.axes[i] == V::axis(i)) && inner.is_valid() {
            return self.shifted(self.transform_vector(inner.translation));
        }
        let axes = V::array(|i| self.transform_vector(inner.axes[i]));
        Self::new(axes, self.transform_point(inner.translation))
    }

    /// The linear map that undoes this pose's axes.
    #[inline]
    pub(crate) fn inverse_axes(&self) -> Self {
        let rows = if self.is_uniform() {
            V::array(|i| self.axes[i] * self.scale.powi(-2))
        } else {
            V::array(|i| {
                let alone = beyond_other_axes::<V>(&self.axes, i);
                (alone * alone.length_squared().recip()).rounded()
            })
        };
        let axes = V::array(|i| V::from_fn(|j| rows[j][i]));
        if self.is_uniform() {
            Self { axes, translation: V::ZERO, scale: self.scale.recip(), kind: self.kind }
        } else {
            Self::new(axes, V::ZERO)
        }
    }

    /// No offset grows by more than this factor.
    #[inline(always)]
    pub(crate) fn max_stretch(&self) -> f32 {
        if self.is_uniform() { self.scale } else { self.scale * (V::DIM as f32).sqrt() }
    }
}

/// Out of line, or the compiler would take the root before the branch.
#[inline(never)]
fn root(square: f32) -> f32 {
    square.sqrt()
}

/// The part of one axis that is square to all the others.
fn beyond_other_axes<V: Vector>(axes: &V::Array<V>, index: usize) -> Precise<V> {
    let mut basis = V::array(|_| Precise::zero());
    for (count, other) in (0..V::DIM).filter(|&other| other != index).enumerate() {
        let rest = Precise::new(axes[other]).reject(&basis.as_ref()[..count]);
        basis[count] = rest.normalize().unwrap_or(rest);
    }
    Precise::new(axes[index]).reject(basis.as_ref())
}

/// Gram-Schmidt, checking that each axis adds a dimension.
#[inline(never)]
fn spans_space<V: Vector>(axes: &V::Array<V>) -> bool {
    let mut rests = V::array(|i| Precise::new(axes[i]));
    (0..V::DIM).all(|i| {
        let rest = rests[i];
        let square = rests[i].length_squared();
        for later in &mut rests.as_mut()[i + 1..] {
            *later = *later - rest * (later.dot(rest) / square);
        }
        square > f64::from(COLLAPSED.powi(2) * axes[i].dot(axes[i]))
            && square > f64::from(MAX_COORDINATE.powi(-2))
    })
}

impl<V: Vector> PartialEq for Pose<V> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.translation == other.translation && self.axes.as_ref() == other.axes.as_ref()
    }
}

impl<V: Vector> Default for Pose<V> {
    fn default() -> Self {
        Self { axes: V::array(V::axis), translation: V::ZERO, scale: 1.0, kind: Kind::Uniform }
    }
}

impl<V: Vector> From<V> for Pose<V> {
    #[inline]
    fn from(position: V) -> Self {
        Self::default().shifted(position)
    }
}

impl From<Affine2> for Pose<Vec2> {
    fn from(affine: Affine2) -> Self {
        Self::new([affine.matrix2.x_axis, affine.matrix2.y_axis], affine.translation)
    }
}

/// Keeps the first coordinates, so 2D ignores translation and scale along z.
impl<V: Vector> From<Affine3A> for Pose<V> {
    #[inline(always)]
    fn from(affine: Affine3A) -> Self {
        let column =
            |i| if i < 3 { Vec3::from(affine.matrix3.col(i)).resize() } else { V::axis(i) };
        Self::new(V::array(column), Vec3::from(affine.translation).resize())
    }
}

impl From<Isometry2d> for Pose<Vec2> {
    fn from(isometry: Isometry2d) -> Self {
        Affine2::from(isometry).into()
    }
}

impl From<Isometry3d> for Pose<Vec3> {
    fn from(isometry: Isometry3d) -> Self {
        Affine3A::from(isometry).into()
    }
}
