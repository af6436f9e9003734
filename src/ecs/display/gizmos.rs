//! Draws colliders and contacts.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use quickhull::{ConvexHull3d, ConvexHull3dSettings};

use crate::ecs::components::Dimension;
use crate::ecs::report::Collisions;
use crate::ecs::stages::OverlapSystems;
use crate::ecs::sync::space::WorldRef;
use crate::geometry::{Placed, Vector};

/// Of a collider with more pieces than this, only so many round the camera are drawn.
const MOST_PIECES: usize = 20_000;

/// Draws every 2D and 3D collider, or the part of a huge one that is near the camera.
/// Change its look through [`OverlapGizmos`].
#[derive(Default)]
pub struct OverlapGizmosPlugin;

/// The gizmo group of [`OverlapGizmosPlugin`], kept in Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
pub struct OverlapGizmos {
    /// The colour of a collider that overlaps nothing.
    pub apart: Color,
    /// The colour of a collider that overlaps something.
    pub overlapping: Color,
    /// The colour of each contact's push, or `None` to draw none.
    pub contacts: Option<Color>,
}

impl Default for OverlapGizmos {
    fn default() -> Self {
        Self {
            apart: Color::srgb(0.35, 0.75, 0.95),
            overlapping: Color::srgb(1.0, 0.55, 0.25),
            contacts: Some(Color::srgb(1.0, 0.9, 0.4)),
        }
    }
}

impl Plugin for OverlapGizmosPlugin {
    fn build(&self, app: &mut App) {
        let both = (draw::<Vec2>, draw::<Vec3>).chain().after(OverlapSystems);
        app.init_gizmo_group::<OverlapGizmos>().add_systems(PostUpdate, both);
    }
}

/// Silhouettes miss some edges of a sharp 3D hull, so its faces are found if they are few.
fn hull_edges<V: Vector>(Placed { shape, pose }: Placed<V>) -> Option<Vec<[V; 2]>> {
    let corners = shape
        .vertices()
        .filter(|corners| V::DIM == 3 && shape.radius() == 0.0 && corners.len() <= 256)?;
    let corner = |point: Vec3A| pose.transform_point(Vec3::from(point).resize());
    let corners: Vec<Vec3A> =
        corners.into_iter().map(|corner| corner.resize::<Vec3>().into()).collect();
    if let [a, b, c] = corners[..] {
        return Some([[a, b], [b, c], [c, a]].map(|edge| edge.map(corner)).into());
    }
    let hull = ConvexHull3d::try_from_points(&corners, ConvexHull3dSettings::default()).ok()?;
    let faces = hull.faces().iter().map(|face| face.vertex_indices(hull.indices()));
    let edges = faces.flat_map(|face| face.iter().zip(face.iter().cycle().skip(1)));
    Some(
        edges
            .map(|(&a, &b)| [a, b].map(|index| corner(hull.vertices()[usize::from(index)])))
            .collect(),
    )
}

fn draw<V: Dimension>(
    mut gizmos: Gizmos<OverlapGizmos>,
    world: WorldRef<V>,
    collisions: Collisions<V>,
    cameras: Query<(&Camera, &GlobalTransform)>,
) {
    if !gizmos.config.enabled {
        return;
    }
    let style = gizmos.config_ext.clone();
    let camera = cameras
        .iter()
        .filter(|(camera, _)| camera.is_active)
        .min_by_key(|(camera, _)| camera.order);
    let eye = camera.map_or(V::ZERO, |(_, transform)| transform.translation().resize());
    let overlapping: EntityHashSet = collisions.iter().flat_map(<[Entity; 2]>::from).collect();
    for (entity, body) in world.iter() {
        let color = if overlapping.contains(&entity) { style.overlapping } else { style.apart };
        let mut draw = |lines: Vec<[V; 2]>| {
            lines.into_iter().for_each(|[a, b]| gizmos.line(a.resize(), b.resize(), color))
        };
        if V::DIM == 2 && body.shape.piece_count() <= MOST_PIECES {
            draw(body.wireframe());
        } else {
            body.for_each_piece_near(eye, MOST_PIECES, |piece| {
                let shape = piece.to_shape();
                let placed = shape.at(piece.pose);
                let edges = body.voxel_edges(piece).or_else(|| hull_edges(placed));
                draw(edges.unwrap_or_else(|| placed.wireframe()));
            });
        }
        if let Some(normal) = body.half_space_normal().map(Vector::resize::<Vec3>) {
            // A patch of the plane, which in 2D is seen edge on.
            let origin = body.pose.translation().resize::<Vec3>();
            let cell = if V::DIM == 2 { 100.0 } else { 1.0 };
            let turn = Quat::from_rotation_arc(Vec3::Z, normal);
            gizmos.grid(Isometry3d::new(origin, turn), UVec2::splat(40), Vec2::splat(cell), color);
        }
    }
    let Some(color) = style.contacts else { return };
    for contact in collisions.iter().filter_map(|(a, b)| collisions.contact(a, b)) {
        let half = contact.normal * (contact.depth / 2.0);
        gizmos.arrow(
            (contact.point - half).resize::<Vec3>(),
            (contact.point + half).resize::<Vec3>(),
            color,
        );
    }
}
