//! The stored form of a shape. Loading goes through the constructors, so it checks what they check.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Core, Shape};
use crate::geometry::{Pose, ShapeError, Unit, Vector};

type Coordinates = Vec<f32>;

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
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    /// The axes and then the translation, or nothing for a part at the origin.
    #[serde(default)]
    pose: Vec<Coordinates>,
    shape: Saved,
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
        let core = match &shape.core {
            Core::Point => return Ok(Self::Hypersphere { radius: shape.radius }),
            &Core::Box(half_extents) => Self::Cuboid { half_extents: coordinates(half_extents) },
            &Core::Ellipsoid(radii) => Self::Ellipsoid { radii: coordinates(radii) },
            &Core::HalfSpace(normal) => Self::HalfSpace { normal: coordinates(normal) },
            &Core::Arc { end, with_center } => Self::Arc { end: end.into(), with_center },
            Core::Frustum(it) => Self::Frustum {
                half_height: it.half_height,
                bottom_radius: it.bottom_radius,
                top_radius: it.top_radius,
            },
            Core::Prism { base, half_depth } => {
                Self::Prism { base: Self::new(base)?.into(), half_depth: *half_depth }
            }
            Core::Curve(curve) => Self::Hull {
                points: curve.outline.vertices().iter().map(|&p| coordinates(p)).collect(),
            },
            Core::Compound(compound) => {
                Self::Compound { parts: compound.parts().map(Part::new).collect::<Result<_, _>>()? }
            }
            other => Self::Hull {
                points: other
                    .vertices()
                    .ok_or(StoreError::Custom)?
                    .into_iter()
                    .map(coordinates)
                    .collect(),
            },
        };
        Ok(if shape.radius > 0.0 {
            Self::Rounded { shape: core.into(), radius: shape.radius }
        } else {
            core
        })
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
                Shape::prism(base.load::<Vec2>()?, *half_depth)?
            }
            Self::Rounded { shape, radius } => shape.load::<V>()?.rounded(*radius)?,
            Self::Compound { parts } => {
                Shape::compound(parts.iter().map(Part::load).collect::<Result<Vec<_>, _>>()?)?
            }
            _ => return Err(StoreError::Dimension(V::DIM)),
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
