//! What a world's queries return. `entity` is a body's key, and `owner` is its owner's key, or its
//! own if it has none.

use super::body::{Key, Occupant};
use crate::geometry::{Contact, Hit, Impact, Vector};

/// A [`Hit`] on a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyHit<V: Vector, K> {
    /// What was hit.
    pub entity: K,
    /// Its owner, or else itself.
    pub owner: K,
    /// How far the ray or shape travelled: zero if it started inside.
    pub distance: f32,
    /// The point touched.
    pub point: V,
    /// The unit normal out of what was hit.
    pub normal: V,
    /// The triangle, segment or compound's part that was hit, counted in the order given.
    pub part: u32,
    /// The voxel that was hit, if it was one.
    pub cell: Option<V::Cell>,
}

impl<V: Vector, K: Key> BodyHit<V, K> {
    #[inline]
    pub(super) fn new(
        Hit { distance, point, normal, part }: Hit<V>,
        body: &Occupant<V, K>,
    ) -> Self {
        let cell = body.placed().cell(part, point);
        Self { entity: body.key, owner: body.owner, distance, point, normal, part, cell }
    }
}

/// An [`Impact`] on a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyImpact<V: Vector, K> {
    /// What was hit.
    pub entity: K,
    /// Its owner, or else itself.
    pub owner: K,
    /// How much of the way the shape went, from 0 to 1.
    pub fraction: f32,
    /// The point touched.
    pub point: V,
    /// The unit normal out of what was hit.
    pub normal: V,
    /// The part that was hit.
    pub part: u32,
    /// The voxel that was hit, if it was one.
    pub cell: Option<V::Cell>,
}

impl<V: Vector, K: Key> BodyImpact<V, K> {
    pub(super) fn new(
        Impact { fraction, point, normal, part }: Impact<V>,
        body: &Occupant<V, K>,
    ) -> Self {
        let cell = body.placed().cell(part, point);
        Self { entity: body.key, owner: body.owner, fraction, point, normal, part, cell }
    }
}

/// A [`Contact`] from a shape toward one part of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyContact<V: Vector, K> {
    /// What is overlapped.
    pub entity: K,
    /// Its owner, or else itself.
    pub owner: K,
    /// The body is the second shape.
    pub contact: Contact<V>,
    /// The voxel that is overlapped, if it is one.
    pub cell: Option<V::Cell>,
}

impl<V: Vector, K: Key> BodyContact<V, K> {
    pub(super) fn new(contact: Contact<V>, body: &Occupant<V, K>) -> Self {
        let cell = body.placed().cell(contact.part_b, contact.point);
        Self { entity: body.key, owner: body.owner, contact, cell }
    }
}

/// A body that is near a point or a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestBody<V: Vector, K> {
    /// Which it is.
    pub entity: K,
    /// Its owner, or else itself.
    pub owner: K,
    /// How far away it is: zero if they overlap.
    pub distance: f32,
    /// The nearest point on the body.
    pub point: V,
    /// The nearest point on what was asked about.
    pub from: V,
    /// The body's part that is nearest.
    pub part: u32,
    /// The voxel that is nearest, if it is one.
    pub cell: Option<V::Cell>,
}
