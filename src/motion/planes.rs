//! The nearest point that several planes allow (Seidel, 1991).

use smallvec::SmallVec;

use crate::geometry::Vector;
use crate::geometry::tolerance::GRAZING;

/// Two planes that are within this many radians of parallel make no crease.
const PARALLEL: f32 = 10.0 * GRAZING;

/// What is left of a velocity below this share is rounding.
const STOPPED: f32 = 8.0 * f32::EPSILON;

/// Allows the points whose projection on a unit normal is `level` or more.
#[derive(Clone, Copy)]
pub(super) struct Plane<V> {
    pub normal: V,
    pub level: f32,
}

/// The allowed point nearest to `point`, or `None` if the planes are more than `slack` from
/// allowing any. If the answer for the earlier planes breaks the next, the new answer lies on that
/// one: the same problem, one dimension down.
pub(super) fn nearest_allowed<V: Vector>(point: V, planes: &[Plane<V>], slack: f32) -> Option<V> {
    let mut allowed = point;
    for (index, &Plane { normal, level }) in planes.iter().enumerate() {
        if allowed.dot(normal) >= level {
            continue;
        }
        let mut creases = SmallVec::<[Plane<V>; 4]>::new();
        for earlier in &planes[..index] {
            let cosine = earlier.normal.dot(normal);
            let across = earlier.normal - normal * cosine;
            let shortfall = earlier.level - level * cosine;
            let sine = across.length();
            if sine > PARALLEL {
                creases.push(Plane { normal: across * sine.recip(), level: shortfall / sine });
            } else if shortfall > slack {
                return None;
            }
        }
        allowed = nearest_allowed(point + normal * (level - point.dot(normal)), &creases, slack)?;
    }
    Some(allowed)
}

/// The nearest velocity that heads into none of the surfaces. It is never faster.
pub(super) fn along_surfaces<V: Vector>(velocity: V, normals: impl IntoIterator<Item = V>) -> V {
    let planes: SmallVec<[_; 4]> =
        normals.into_iter().map(|normal| Plane { normal, level: 0.0 }).collect();
    let allowed = nearest_allowed(velocity, &planes, 0.0);
    allowed.filter(|allowed| allowed.length() > STOPPED * velocity.length()).unwrap_or(V::ZERO)
}

/// The part of `vector` that is square to a unit `axis`.
#[inline]
pub(super) fn across<V: Vector>(vector: V, axis: V) -> V {
    vector - axis * vector.dot(axis)
}
