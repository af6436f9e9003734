//! The collider component.

use bevy::prelude::*;

use super::dimension::Dimension;
use crate::geometry::{
    ParametricCurve, Pose, Shape, ShapeError, Support, ToShape, Unit, tolerance,
};

/// A collider in the xy plane, placed by its `Transform`.
pub type Collider2d = Collider<Vec2>;
/// A collider in space, placed by its `Transform`.
pub type Collider3d = Collider<Vec3>;
/// A collider in four dimensions, placed by its [`HyperPosition`](super::HyperPosition).
pub type Collider4d = Collider<Vec4>;

/// Gives an entity a [`Shape`] that collides with others of its dimension.
///
/// It converts from Bevy's primitives, and from any `Shape`. A constructor here that cannot fail
/// turns a bad value into an inert collider, reported once as an
/// [`InvalidCollider`](crate::InvalidCollider); its twin on `Shape` returns the error instead.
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
#[derive(Reflect, Clone, Debug)]
#[type_path = "bevy_overlap::ecs::collider"] // Saved scenes know it by this name.
#[reflect(opaque, Component, Clone, Debug, Default)]
#[cfg_attr(feature = "serde", reflect(Serialize, Deserialize))]
pub struct Collider<V: Dimension> {
    shape: Result<Shape<V>, ShapeError>,
    /// It never rotates.
    upright: bool,
}

impl<V: Dimension> Collider<V> {
    pub(crate) fn new(shape: Result<Shape<V>, ShapeError>) -> Self {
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

    /// A tile map or a voxel world. Cell `c` spans from `c * cell_size` to `(c + 1) * cell_size`.
    pub fn voxels(
        cell_size: V,
        cells: impl IntoIterator<Item = V::Cell>,
    ) -> Result<Self, ShapeError> {
        Shape::voxels(cell_size, cells).map(Self::from)
    }

    /// Whether this is [`voxels`](Self::voxels), and that cell is filled.
    pub fn voxel(&self, cell: V::Cell) -> bool {
        self.shape().is_ok_and(|shape| shape.voxel(cell))
    }

    /// Fills or empties any cell, and says whether that changed it. A collider that is not
    /// [`voxels`](Self::voxels) never changes.
    pub fn set_voxel(&mut self, cell: V::Cell, filled: bool) -> bool {
        self.shape.as_mut().is_ok_and(|shape| shape.set_voxel(cell, filled))
    }

    /// Several colliders as one, each at a position, `Transform` or other [`Pose`].
    pub fn compound<P: Into<Pose<V>>>(
        parts: impl IntoIterator<Item = (P, Self)>,
    ) -> Result<Self, ShapeError> {
        let part = |(pose, part): (P, Self)| Ok((pose, part.shape?));
        Shape::compound(parts.into_iter().map(part).collect::<Result<Vec<_>, ShapeError>>()?)
            .map(Self::from)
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

    pub(crate) fn replace_shape(&mut self, shape: Shape<V>) {
        self.shape = Ok(shape);
    }

    pub(crate) fn is_upright(&self) -> bool {
        self.upright
    }
}

impl Collider2d {
    /// A line through evenly spaced heights, centred on the origin and `scale.x` across.
    pub fn heightfield(heights: Vec<f32>, scale: Vec2) -> Result<Self, ShapeError> {
        Shape::<Vec2>::heightfield(heights, scale).map(Self::from)
    }

    /// All that an outline winds round. It may be concave, go either way, and touch or cross itself.
    pub fn polygon(outline: impl IntoIterator<Item = Vec2>) -> Result<Self, ShapeError> {
        Shape::polygon(outline).map(Self::from)
    }

    /// A [`polygon`](Self::polygon), less what any of `holes` winds round.
    pub fn polygon_with_holes<H: IntoIterator<Item = Vec2>>(
        outline: impl IntoIterator<Item = Vec2>,
        holes: impl IntoIterator<Item = H>,
    ) -> Result<Self, ShapeError> {
        Shape::polygon_with_holes(outline, holes).map(Self::from)
    }

    /// The inside of a closed curve with period 1, convex or not.
    /// [`Shape::parametric`] also takes a tolerance and a derivative.
    pub fn parametric(
        curve: impl Fn(f32) -> Vec2 + Send + Sync + 'static,
    ) -> Result<Self, ShapeError> {
        Shape::parametric(ParametricCurve::new(curve)).map(Self::from)
    }
}

impl Collider3d {
    /// Terrain from heights that are indexed `[x][z]`. It is centred on the origin, `scale.x` by
    /// `scale.z` across, and each height is multiplied by `scale.y`. Like a mesh, it has no inside.
    pub fn heightfield(heights: Vec<Vec<f32>>, scale: Vec3) -> Result<Self, ShapeError> {
        Shape::<Vec3>::heightfield(heights, scale).map(Self::from)
    }

    /// The same, without the cells `(x, z)` that are in `holes`.
    pub fn heightfield_with_holes(
        heights: Vec<Vec<f32>>,
        scale: Vec3,
        holes: impl IntoIterator<Item = UVec2>,
    ) -> Result<Self, ShapeError> {
        Shape::heightfield_with_holes(heights, scale, holes).map(Self::from)
    }

    /// A closed [`trimesh`](Self::trimesh) and all that it holds. It may have small holes, flipped
    /// faces, cavities, and shells that overlap.
    pub fn solid_mesh(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        Shape::solid_mesh(vertices, triangles).map(Self::from)
    }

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
