//! Lets `bevy_picking` hit colliders.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashSet;
use bevy::picking::backend::prelude::*;
use bevy::prelude::*;

use crate::ecs::query::{SpatialQuery2d, SpatialQuery3d, SpatialQueryFilter};

/// A picking backend: pointers hit 3D colliders along their rays, and 2D colliders where those rays
/// cross the plane z = 0. It skips a collider that is hidden or under a hidden
/// parent, in other `RenderLayers` than the
/// camera, or round the camera itself. Opt any other out with `Pickable::IGNORE`.
#[derive(Default)]
pub struct OverlapPickingPlugin;

impl Plugin for OverlapPickingPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(PreUpdate, pick.in_set(PickingSystems::Backend));
    }
}

fn pick(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, Option<&RenderLayers>)>,
    looks: Query<(&GlobalTransform, Option<&RenderLayers>)>,
    visibilities: Query<(Option<&Visibility>, Option<&InheritedVisibility>)>,
    parents: Query<&ChildOf>,
    (flat, solid): (SpatialQuery2d, SpatialQuery3d),
    mut hits: MessageWriter<PointerHits>,
) {
    let filter = SpatialQueryFilter::default();
    // A collider needs no `Visibility`, and Bevy does not propagate through an entity without one.
    let is_hidden = |entity: Entity| {
        let lineage = std::iter::once(entity).chain(parents.iter_ancestors(entity));
        let verdict =
            |(own, inherited): (Option<&Visibility>, Option<&InheritedVisibility>)| match own {
                _ if inherited.is_some_and(|inherited| !inherited.get()) => Some(true),
                Some(Visibility::Visible) => Some(false),
                _ => None,
            };
        visibilities.iter_many(lineage).find_map(verdict).unwrap_or(false)
    };
    for (id, ray) in rays.iter() {
        let Ok((camera, seen_layers)) = cameras.get(id.camera) else { continue };
        let data = |depth, point, normal| HitData::new(id.camera, depth, Some(point), Some(normal));
        let solids = solid.ray_hits(ray.origin, ray.direction, f32::MAX, &filter).into_iter();
        let mut met = EntityHashSet::new();
        let mut picks: Vec<_> = solids
            .filter(|hit| met.insert(hit.entity) && hit.distance > 0.0)
            .map(|hit| (hit.entity, data(hit.distance, hit.point, hit.normal)))
            .collect();
        if let Some(point) = ray.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Dir3::Z))
        {
            for entity in flat.point_intersections(point.xy(), &filter) {
                // As with sprites, z decides which is on top.
                let point = point.with_z(looks.get(entity).map_or(0.0, |it| it.0.translation().z));
                picks
                    .push((entity, data((point - ray.origin).dot(*ray.direction), point, Vec3::Z)));
            }
        }
        picks.retain(|&(entity, _)| {
            looks.get(entity).is_ok_and(|(_, layers)| {
                !is_hidden(entity)
                    && layers.unwrap_or_default().intersects(seen_layers.unwrap_or_default())
            })
        });
        if !picks.is_empty() {
            hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}
