//! One piece of a shape, at its pose in the world.

use smallvec::{SmallVec, smallvec};

use crate::geometry::aabb::BOUNDLESS;
use crate::geometry::shape::{Convex, HalfSpace, Kind, Part};
use crate::geometry::tolerance::{BOX_PADDING, TOUCH};
use crate::geometry::{Aabb, Pose, Shadow, Shape, Unit, Vector};

/// A whole convex shape or half-space, or one part of a composite.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a, V: Vector> {
    pub form: Form<'a, V>,
    pub pose: &'a Pose<V>,
    pub part: u32,
    /// Its pose within its composite, unless that is the origin.
    pub local_pose: Option<&'a Pose<V>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Form<'a, V: Vector> {
    Convex(&'a Convex<V>),
    HalfSpace(&'a HalfSpace<V>),
}

#[derive(Clone, Copy)]
pub(crate) struct PlacedConvex<'a, V: Vector> {
    pub shape: &'a Convex<V>,
    pub pose: &'a Pose<V>,
}

/// A half-space in the world.
#[derive(Clone, Copy)]
pub(super) struct Plane<V> {
    pub normal: V,
    pub origin: V,
    /// How far the surface is from the origin, along the normal.
    pub height: f32,
}

impl<V: Vector> Plane<V> {
    pub fn new(half_space: &HalfSpace<V>, pose: &Pose<V>) -> Self {
        let normal = pose.transform_normal(half_space.normal).normalize_or_zero();
        let height = half_space.radius * pose.local_axis(normal).length();
        Self { normal, origin: pose.translation(), height }
    }

    fn project(&self, axis: V) -> Shadow {
        let end = |facing: V| {
            let surface = facing.dot(self.origin) + self.height;
            if (facing - self.normal).length() <= TOUCH { surface } else { f32::INFINITY }
        };
        Shadow { min: -end(-axis), max: end(axis) }
    }
}

impl<'a, V: Vector> Piece<'a, V> {
    #[inline(always)]
    pub fn whole(form: Form<'a, V>, pose: &'a Pose<V>) -> Self {
        Self { form, pose, part: 0, local_pose: None }
    }

    /// Calls `visit` with a part of the composite that stands at `pose`.
    #[inline(always)]
    pub fn of_part<R>(part: Part<V>, pose: &Pose<V>, visit: impl FnOnce(Piece<V>) -> R) -> R {
        let composed = part.pose.map(|local| pose.then(local));
        let pose = composed.as_ref().unwrap_or(pose);
        visit(Piece { form: Form::Convex(part.shape), pose, part: part.id, local_pose: part.pose })
    }

    /// The piece as a shape of its own.
    pub fn to_shape(self) -> Shape<V> {
        match self.form {
            Form::Convex(convex) => Shape::unmeasured(convex.clone()),
            Form::HalfSpace(&half_space) => Shape {
                kind: Kind::HalfSpace(half_space),
                ..Shape::half_space(Unit(half_space.normal))
            },
        }
    }

    /// The shadow on a unit axis.
    pub fn project(self, axis: V) -> Shadow {
        match self.form {
            Form::Convex(shape) => PlacedConvex { shape, pose: self.pose }.project(axis),
            Form::HalfSpace(half_space) => Plane::new(half_space, self.pose).project(axis),
        }
    }

    #[inline(always)]
    pub fn bounds(self) -> Aabb<V> {
        match self.form {
            Form::Convex(shape) => PlacedConvex { shape, pose: self.pose }.bounds(),
            Form::HalfSpace(_) => Aabb::around(V::ZERO, V::splat(BOUNDLESS)),
        }
    }

    /// No point of a convex piece is farther from its origin. A half-space gives zero.
    #[inline(always)]
    pub fn size(self) -> f32 {
        match self.form {
            Form::Convex(shape) => PlacedConvex { shape, pose: self.pose }.reach(),
            Form::HalfSpace(_) => 0.0,
        }
    }

    /// A point inside.
    pub fn middle(self) -> V {
        match self.form {
            Form::Convex(shape) => self.pose.transform_point(shape.core.middle()),
            Form::HalfSpace(_) => self.pose.translation(),
        }
    }

    /// Unit normals among which are those of the flat faces, as far as they are known.
    pub fn face_normals(self) -> SmallVec<[V; 8]> {
        match self.form {
            Form::Convex(shape) => {
                let normals = shape.core.face_normals().into_iter();
                let in_world = normals.filter_map(|it| Unit::new(self.pose.transform_normal(it)));
                in_world.flat_map(|normal| [*normal, -*normal]).collect()
            }
            Form::HalfSpace(half_space) => smallvec![Plane::new(half_space, self.pose).normal],
        }
    }
}

/// Grows the bounds of a shape so that they overlap another's whenever the two count as touching.
#[inline(always)]
pub(super) fn pad<V: Vector>(bounds: Aabb<V>, reach: f32, pose: &Pose<V>) -> Aabb<V> {
    // Adding the translation rounds each side once.
    let rounding = f32::EPSILON * pose.translation().taxicab_length();
    bounds.grown(BOX_PADDING * reach.min(BOUNDLESS) + rounding)
}

impl<V: Vector> PlacedConvex<'_, V> {
    /// The shadow on a unit axis.
    pub fn project(self, axis: V) -> Shadow {
        let own = self.shape.core.project(self.pose.local_axis(axis));
        own.grown(self.radius_along(axis)).shifted(axis.dot(self.pose.translation()))
    }

    #[inline(always)]
    pub fn bounds(self) -> Aabb<V> {
        let Self { shape, pose } = self;
        let rows = V::array(|i| V::from_fn(|j| pose.axes()[j][i]));
        let shadows = shape.core.project_on_each(&rows);
        let radii = if pose.is_uniform() {
            V::splat(shape.radius * pose.scale())
        } else {
            V::from_fn(|i| self.radius_along(V::axis(i)))
        };
        let min = V::from_fn(|i| shadows[i].min) - radii;
        let max = V::from_fn(|i| shadows[i].max) + radii;
        Aabb { min, max }.shifted(pose.translation())
    }

    /// No point of the shape is farther from its origin.
    #[inline(always)]
    pub fn reach(self) -> f32 {
        self.shape.reach * self.pose.max_stretch()
    }

    /// How far the rounding reaches along a unit axis.
    #[inline]
    fn radius_along(self, axis: V) -> f32 {
        self.shape.radius * self.pose.local_axis(axis).length()
    }

    /// The rounding that is still a sphere in the world. A stretched one counts as part of the core.
    #[inline(always)]
    pub fn outer_radius(self) -> f32 {
        if self.pose.is_uniform() { self.shape.radius * self.pose.scale() } else { 0.0 }
    }

    /// The core's farthest point along `direction`, as an offset from the shape's origin.
    #[inline(always)]
    pub fn core_support(self, direction: V) -> V {
        let local = self.pose.local_axis(direction);
        let mut point = self.shape.core.support(local);
        if !self.pose.is_uniform() && self.shape.radius > 0.0 {
            point = point + local.normalize_or_zero() * self.shape.radius;
        }
        self.pose.transform_vector(point)
    }
}
