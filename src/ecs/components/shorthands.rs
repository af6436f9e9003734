//! Bevy's primitives by name. Their arguments are in the order that Bevy's and Avian's are.

use bevy::prelude::*;

use super::collider::{Collider2d, Collider3d};

impl Collider2d {
    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Self::hypersphere(radius)
    }

    /// A rectangle, by its whole width and height.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Rectangle::new(width, height).into()
    }

    /// An ellipse, by its radii.
    pub fn ellipse(half_width: f32, half_height: f32) -> Self {
        Ellipse::new(half_width, half_height).into()
    }

    /// A capsule along y. `length` is that of its straight part.
    pub fn capsule_y(radius: f32, length: f32) -> Self {
        Capsule2d::new(radius, length).into()
    }

    /// A triangle, by its corners.
    pub fn triangle(a: Vec2, b: Vec2, c: Vec2) -> Self {
        Triangle2d::new(a, b, c).into()
    }

    /// A line with no thickness.
    pub fn segment(a: Vec2, b: Vec2) -> Self {
        Segment2d::new(a, b).into()
    }

    /// A regular polygon with a corner at the top.
    pub fn regular_polygon(circumradius: f32, sides: u32) -> Self {
        RegularPolygon { circumcircle: Circle::new(circumradius), sides }.into()
    }
}

impl Collider3d {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::hypersphere(radius)
    }

    /// A box, by its whole lengths.
    pub fn cuboid(x_length: f32, y_length: f32, z_length: f32) -> Self {
        Cuboid::new(x_length, y_length, z_length).into()
    }

    /// A cylinder along y, by its whole height.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Cylinder::new(radius, height).into()
    }

    /// A cone with its tip up, centred halfway along its height.
    pub fn cone(radius: f32, height: f32) -> Self {
        Cone::new(radius, height).into()
    }

    /// A capsule along y. `length` is that of its straight part.
    pub fn capsule_y(radius: f32, length: f32) -> Self {
        Capsule3d::new(radius, length).into()
    }

    /// A triangle, by its corners.
    pub fn triangle(a: Vec3, b: Vec3, c: Vec3) -> Self {
        Triangle3d::new(a, b, c).into()
    }

    /// A line with no thickness.
    pub fn segment(a: Vec3, b: Vec3) -> Self {
        Segment3d::new(a, b).into()
    }
}
