//! The collider component.

use bevy::prelude::*;

use super::Dimension;
use super::registry::{note_change, note_launch, note_spawn};
use crate::geometry::{
    ParametricCurve, Pose, Shape, ShapeError, Support, ToShape, Unit, tolerance,
};

/// A collider in the xy plane, placed by its `Transform`.
pub type Collider2d = Collider<Vec2>;
/// A collider in space, placed by its `Transform`.
pub type Collider3d = Collider<Vec3>;
/// A collider in four dimensions, placed by its [`HyperPosition`](super::HyperPosition).
pub type Collider4d = Collider<Vec4>;

type Placement<V> = <V as Dimension>::Local;

/// Gives an entity a [`Shape`] that collides with others of its dimension.
///
/// It converts from Bevy's primitives, and from any `Shape`. A constructor here that cannot fail
/// turns a bad value into an inert collider, reported once as an
/// [`InvalidCollider`](super::InvalidCollider); its twin on `Shape` returns the error instead.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_overlap::prelude::*;
/// let barrel = Collider3d::from(Cylinder::new(0.4, 1.2));
/// let die = Collider3d::from(Cuboid::from_length(1.0)).rounded(0.1);
/// let ramp = Collider2d::convex_hull([Vec2::ZERO, Vec2::X, Vec2::ONE])?;
/// assert!(Collider2d::hypersphere(-1.0).shape().is_err());
/// # Ok::<(), ShapeError>(())
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[require(Placement<V>)]
#[component(on_add = note_spawn::<V>, on_remove = note_change)]
#[reflect(opaque, Component, Clone, Debug, Default)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
pub struct Collider<V: Dimension> {
    shape: Result<Shape<V>, ShapeError>,
    /// It never rotates.
    upright: bool,
}

impl<V: Dimension> Collider<V> {
    fn new(shape: Result<Shape<V>, ShapeError>) -> Self {
        Self { shape, upright: false }
    }

    /// A circle, a sphere, or the same in more dimensions.
    pub fn hypersphere(radius: f32) -> Self {
        Self::new(Shape::hypersphere(radius))
    }

    /// A box that follows its entity's translation and scale, and never rotates, unless as part of
    /// a compound. For one that rotates, convert a `Rectangle` or a `Cuboid`.
    pub fn aabb(half_extents: V) -> Self {
        Self { shape: Shape::cuboid(half_extents), upright: true }
    }

    /// All points within `radius` of the segment from `a` to `b`.
    pub fn capsule(a: V, b: V, radius: f32) -> Self {
        Self::new(Shape::capsule(a, b, radius))
    }

    /// Everything behind a plane through the entity's origin.
    pub fn half_space(outward_normal: impl Into<Unit<V>>) -> Self {
        Shape::half_space(outward_normal).into()
    }

    /// The convex hull of any points, in any order.
    pub fn convex_hull(points: impl IntoIterator<Item = V>) -> Result<Self, ShapeError> {
        Shape::convex_hull(points).map(Self::from)
    }

    /// The segments that join `points` in order.
    pub fn polyline(points: impl IntoIterator<Item = V>) -> Result<Self, ShapeError> {
        Shape::polyline(points).map(Self::from)
    }

    /// Triangles that index `vertices`. In 3D it is a two-sided surface with no inside.
    pub fn trimesh(
        vertices: impl IntoIterator<Item = V>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        Shape::trimesh(vertices, triangles).map(Self::from)
    }

    /// Several colliders as one, each at a position, `Transform` or other [`Pose`].
    pub fn compound<P: Into<Pose<V>>>(
        parts: impl IntoIterator<Item = (P, Self)>,
    ) -> Result<Self, ShapeError> {
        let part = |(pose, part): (P, Self)| Ok((part.pose(pose), part.shape?));
        Shape::compound(parts.into_iter().map(part).collect::<Result<Vec<_>, _>>()?).map(Self::from)
    }

    /// A convex shape of your own, known by its [`Support`] function.
    pub fn custom(support: impl Support<V> + Send + Sync + 'static) -> Result<Self, ShapeError> {
        Shape::custom(support).map(Self::from)
    }

    /// The collider grown by `radius` all round.
    pub fn rounded(self, radius: f32) -> Self {
        Self { shape: self.shape.and_then(|shape| shape.rounded(radius)), ..self }
    }

    /// The shape, or why the collider is inert.
    pub fn shape(&self) -> Result<&Shape<V>, &ShapeError> {
        self.shape.as_ref()
    }

    /// The pose that the shape takes on an entity at `pose`. Only an [`aabb`](Self::aabb)'s differs.
    #[inline]
    pub fn pose(&self, pose: impl Into<Pose<V>>) -> Pose<V> {
        let pose = pose.into();
        if self.upright { pose.upright() } else { pose }
    }

    pub(super) fn is_upright(&self) -> bool {
        self.upright
    }
}

impl Collider2d {
    /// The inside of an outline, convex or not, that does not cross itself.
    pub fn polygon(outline: impl IntoIterator<Item = Vec2>) -> Result<Self, ShapeError> {
        Shape::polygon(outline).map(Self::from)
    }

    /// The inside of a closed curve with period 1, convex or not, that does not cross itself.
    /// [`Shape::parametric`] also takes a tolerance and a derivative.
    pub fn parametric(
        curve: impl Fn(f32) -> Vec2 + Send + Sync + 'static,
    ) -> Result<Self, ShapeError> {
        Shape::parametric(ParametricCurve::new(curve)).map(Self::from)
    }
}

impl Collider3d {
    /// The inside of a convex surface S(u, v), with both from 0 to 1.
    /// [`Shape::parametric_surface`] also takes a tolerance.
    pub fn parametric_surface(surface: impl Fn(f32, f32) -> Vec3) -> Result<Self, ShapeError> {
        Shape::parametric_surface(surface, tolerance::SURFACE).map(Self::from)
    }
}

/// A hypersphere one unit across.
impl<V: Dimension> Default for Collider<V> {
    fn default() -> Self {
        Self::hypersphere(0.5)
    }
}

impl<V: Dimension> From<Shape<V>> for Collider<V> {
    fn from(shape: Shape<V>) -> Self {
        Self::new(Ok(shape))
    }
}

impl<V: Dimension, P: ToShape<Vector = V>> From<P> for Collider<V> {
    fn from(primitive: P) -> Self {
        Self::new(primitive.to_shape())
    }
}

/// Tests a collider along its whole path since the last step, so that it cannot tunnel.
///
/// The path is straight and does not turn. It begins where the entity's `Transform` was when this
/// was inserted or the entity enabled, so to teleport one, move it and insert `Swept` again. Two
/// swept colliders are tested against each other's motion too. Hits start in the order that they
/// happened.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[component(on_insert = note_launch, on_remove = note_change)]
#[reflect(Component, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Swept;

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

    use super::{Collider, Dimension, Shape};

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Saved<S> {
        shape: S,
        #[serde(default)]
        upright: bool,
    }

    /// An inert collider cannot be saved, and gives its own error.
    impl<V: Dimension> Serialize for Collider<V> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved { shape: self.shape().map_err(ser::Error::custom)?, upright: self.upright }
                .serialize(serializer)
        }
    }

    impl<'de, V: Dimension> Deserialize<'de> for Collider<V> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { shape, upright } = Saved::<Shape<V>>::deserialize(deserializer)?;
            Ok(Self { shape: Ok(shape), upright })
        }
    }
}
