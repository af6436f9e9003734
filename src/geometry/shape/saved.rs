//! The stored form of a shape. Loading goes through the constructors, so it checks what they check.

use glam::{UVec2, Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::compound::Compound;
use super::convex::{Convex, Core, UncommonCore};
use super::heightfield::Heightfield;
use super::indexed::{Polyline, TriangleMesh};
use super::kind::{Composite, Kind, Shape};
use super::rounded::Rounded;
use super::solid::SolidMesh;
use super::voxels::Voxels;
use crate::geometry::support::Frustum;
use crate::geometry::{Pose, ShapeError, Unit, Vector};

type Coordinates = Vec<f32>;

/// Binary formats store a variant by its position, so new ones go at the end.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Saved {
    Hypersphere { radius: f32 },
    Cuboid { half_extents: Coordinates },
    Ellipsoid { radii: Coordinates },
    Hull { points: Vec<Coordinates> },
    Frustum { half_height: f32, bottom_radius: f32, top_radius: f32 },
    Arc { end: [f32; 2], with_center: bool },
    Prism { base: Box<Saved>, half_depth: f32 },
    HalfSpace { normal: Coordinates },
    Rounded { shape: Box<Saved>, radius: f32 },
    Compound { parts: Vec<Part> },
    Trimesh { vertices: Vec<Coordinates>, triangles: Vec<[u32; 3]> },
    Polyline { points: Vec<Coordinates> },
    SolidMesh { vertices: Vec<Coordinates>, triangles: Vec<[u32; 3]> },
    Heightfield { heights: Vec<Vec<f32>>, size: [f32; 2], holes: Vec<[u32; 2]> },
    Voxels { cell_size: Coordinates, bricks: Vec<Brick> },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    /// The axes and then the translation, or nothing for a part at the origin.
    #[serde(default)]
    pose: Vec<Coordinates>,
    shape: Saved,
}

/// A block of 8 × 8 or 4 × 4 × 4 cells.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Brick {
    /// Its lowest cell.
    corner: Vec<i32>,
    /// A bit for each cell, with the last axis changing fastest. The low half comes first, since
    /// not every format holds 64 bits.
    mask: [u32; 2],
}

#[derive(Debug, thiserror::Error)]
enum StoreError {
    #[error("a custom support function cannot be saved")]
    Custom,
    #[error("the saved shape is not {0}-dimensional")]
    Dimension(usize),
    #[error("a half-space's normal must be finite and not zero")]
    Normal,
    #[error(transparent)]
    Shape(#[from] ShapeError),
}

fn coordinates<V: Vector>(vector: V) -> Coordinates {
    (0..V::DIM).map(|i| vector[i]).collect()
}

fn list<V: Vector>(vectors: &[V]) -> Vec<Coordinates> {
    vectors.iter().copied().map(coordinates).collect()
}

fn vector<V: Vector>(coordinates: &Coordinates) -> Result<V, StoreError> {
    (coordinates.len() == V::DIM)
        .then(|| V::from_fn(|i| coordinates[i]))
        .ok_or(StoreError::Dimension(V::DIM))
}

fn vectors<V: Vector>(list: &[Coordinates]) -> Result<Vec<V>, StoreError> {
    list.iter().map(vector).collect()
}

impl Saved {
    fn new<V: Vector>(shape: &Shape<V>) -> Result<Self, StoreError> {
        match &shape.kind {
            Kind::Convex(convex) => Self::convex(convex),
            Kind::HalfSpace(plane) => {
                Ok(Self::HalfSpace { normal: coordinates(plane.normal) }.rounded(plane.radius))
            }
            Kind::Composite(composite) => Self::composite(&**composite),
        }
    }

    fn convex<V: Vector>(convex: &Convex<V>) -> Result<Self, StoreError> {
        let core = match &convex.core {
            Core::Point => return Ok(Self::Hypersphere { radius: convex.radius }),
            &Core::Box(half_extents) => Self::Cuboid { half_extents: coordinates(half_extents) },
            &Core::Frustum(Frustum { half_height, bottom_radius, top_radius }) => {
                Self::Frustum { half_height, bottom_radius, top_radius }
            }
            &Core::Uncommon(UncommonCore::Ellipsoid(radii)) => {
                Self::Ellipsoid { radii: coordinates(radii) }
            }
            &Core::Uncommon(UncommonCore::Arc { end, with_center }) => {
                Self::Arc { end: end.into(), with_center }
            }
            Core::Uncommon(UncommonCore::Prism { base, half_depth }) => {
                Self::Prism { base: Self::convex(base)?.into(), half_depth: *half_depth }
            }
            Core::Uncommon(UncommonCore::Curve(curve)) => {
                Self::Hull { points: list(curve.outline.vertices()) }
            }
            other => Self::Hull { points: list(&other.vertices().ok_or(StoreError::Custom)?) },
        };
        Ok(core.rounded(convex.radius))
    }

    fn composite<V: Vector>(composite: &dyn Composite<V>) -> Result<Self, StoreError> {
        Ok(if let Some(compound) = composite.downcast::<Compound<V>>() {
            Self::Compound { parts: compound.members().map(Part::new).collect::<Result<_, _>>()? }
        } else if let Some(mesh) = composite.downcast::<TriangleMesh<V>>() {
            Self::Trimesh { vertices: list(&mesh.vertices), triangles: mesh.triangles.clone() }
        } else if let Some(line) = composite.downcast::<Polyline<V>>() {
            Self::Polyline { points: list(&line.points) }
        } else if let Some(SolidMesh { skin, .. }) = composite.downcast::<SolidMesh<V>>() {
            Self::SolidMesh { vertices: list(&skin.vertices), triangles: skin.triangles.clone() }
        } else if let Some(field) = composite.downcast::<Heightfield<V>>() {
            Self::heightfield(field)
        } else if let Some(voxels) = composite.downcast::<Voxels<V>>() {
            Self::voxels(voxels)
        } else {
            let rounded = composite.downcast::<Rounded<V>>().ok_or(StoreError::Custom)?;
            Self::composite(&*rounded.inner)?.rounded(rounded.radius)
        })
    }

    fn heightfield<V: Vector>(field: &Heightfield<V>) -> Self {
        let [along_x, along_z] = field.cells;
        let heights = field.heights.chunks(along_z as usize + 1).map(<[f32]>::to_vec).collect();
        let holes = (0..along_x * along_z).filter(|&cell| field.is_hole(cell));
        let holes = holes.map(|cell| [cell / along_z, cell % along_z]).collect();
        Self::Heightfield { heights, size: field.size.into(), holes }
    }

    fn voxels<V: Vector>(voxels: &Voxels<V>) -> Self {
        let mut bricks = Vec::new();
        voxels.cells.for_each_brick(&mut |corner, mask| {
            let corner = corner.as_ref().iter().map(|&it| it as i32).collect();
            bricks.push(Brick { corner, mask: [mask as u32, (mask >> 32) as u32] });
        });
        Self::Voxels { cell_size: coordinates(voxels.cell_size), bricks }
    }

    fn rounded(self, radius: f32) -> Self {
        if radius > 0.0 { Self::Rounded { shape: self.into(), radius } } else { self }
    }

    fn load<V: Vector>(&self) -> Result<Shape<V>, StoreError> {
        Ok(match self {
            &Self::Hypersphere { radius } => Shape::hypersphere(radius)?,
            Self::Cuboid { half_extents } => Shape::cuboid(vector(half_extents)?)?,
            Self::Ellipsoid { radii } => Shape::ellipsoid(vector(radii)?)?,
            Self::Hull { points } => Shape::convex_hull(vectors(points)?)?,
            Self::HalfSpace { normal } => {
                Shape::half_space(Unit::new(vector::<V>(normal)?).ok_or(StoreError::Normal)?)
            }
            &Self::Frustum { half_height, bottom_radius, top_radius } if V::DIM == 3 => {
                Shape::frustum(half_height, bottom_radius, top_radius)?
            }
            &Self::Arc { end, with_center } if V::DIM == 2 => Shape::arc(end.into(), with_center)?,
            Self::Prism { base, half_depth } if V::DIM == 3 => {
                let base = base.load::<Vec2>()?;
                Shape::prism(base.as_convex().ok_or(ShapeError::Unbounded)?.clone(), *half_depth)?
            }
            Self::Rounded { shape, radius } => shape.load::<V>()?.rounded(*radius)?,
            Self::Compound { parts } => {
                Shape::compound(parts.iter().map(Part::load).collect::<Result<Vec<_>, _>>()?)?
            }
            Self::Trimesh { vertices, triangles } => {
                Shape::trimesh(vectors(vertices)?, triangles.iter().copied())?
            }
            Self::Polyline { points } => Shape::polyline(vectors(points)?)?,
            Self::SolidMesh { vertices, triangles } if V::DIM == 3 => {
                let skin = TriangleMesh::new(vectors(vertices)?, triangles.iter().copied())?;
                Shape::composite(SolidMesh::new(skin))?
            }
            Self::Heightfield { heights, size: [x, z], holes } if V::DIM == 3 => {
                let holes = holes.iter().copied().map(UVec2::from);
                Shape::composite(Heightfield::new(heights, Vec3::new(*x, 1.0, *z), holes)?)?
            }
            Self::Voxels { cell_size, bricks } => {
                let mut voxels = Voxels::<V>::new(vector(cell_size)?)?;
                for Brick { corner, mask: [low, high] } in bricks {
                    if corner.len() != V::DIM {
                        return Err(StoreError::Dimension(V::DIM));
                    }
                    let mask = u64::from(*high) << 32 | u64::from(*low);
                    voxels.fill_brick(&V::array(|axis| corner[axis].into()), mask);
                }
                Shape::composite(voxels)?
            }
            Self::Frustum { .. }
            | Self::Arc { .. }
            | Self::Prism { .. }
            | Self::SolidMesh { .. }
            | Self::Heightfield { .. } => return Err(StoreError::Dimension(V::DIM)),
        })
    }
}

impl Part {
    fn new<V: Vector>((pose, shape): (Pose<V>, &Shape<V>)) -> Result<Self, StoreError> {
        let columns = pose.axes().as_ref().iter().copied().chain([pose.translation()]);
        let pose =
            if pose == Pose::default() { Vec::new() } else { columns.map(coordinates).collect() };
        Ok(Self { pose, shape: Saved::new(shape)? })
    }

    fn load<V: Vector>(&self) -> Result<(Pose<V>, Shape<V>), StoreError> {
        let pose = match vectors::<V>(&self.pose)?.as_slice() {
            [] => Pose::default(),
            [axes @ .., translation] if axes.len() == V::DIM => {
                Pose::new(V::array(|i| axes[i]), *translation)
            }
            _ => return Err(StoreError::Dimension(V::DIM)),
        };
        Ok((pose, self.shape.load()?))
    }
}

/// A curve is saved as its samples. A custom support function is an error.
impl<V: Vector> Serialize for Shape<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::new(self).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, V: Vector> Deserialize<'de> for Shape<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.load().map_err(de::Error::custom)
    }
}
