//! Lets `bevy_picking` hit colliders.

use bevy::picking::backend::prelude::*;
use bevy::prelude::*;

use super::{SpatialQuery2d, SpatialQuery3d, SpatialQueryFilter};

/// A picking backend: pointers hit 3D colliders along their rays, and 2D colliders where those rays
/// cross the plane z = 0. Opt an entity out with `Pickable::IGNORE`.
#[derive(Default)]
pub struct OverlapPickingPlugin;

impl Plugin for OverlapPickingPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(PreUpdate, pick.in_set(PickingSystems::Backend));
    }
}

fn pick(
    rays: Res<RayMap>,
    cameras: Query<&Camera>,
    transforms: Query<&GlobalTransform>,
    (flat, solid): (SpatialQuery2d, SpatialQuery3d),
    mut hits: MessageWriter<PointerHits>,
) {
    let filter = SpatialQueryFilter::default();
    for (id, ray) in rays.iter() {
        let Ok(camera) = cameras.get(id.camera) else { continue };
        let solids = solid.ray_hits(ray.origin, ray.direction, f32::MAX, &filter).into_iter();
        let mut picks: Vec<_> = solids
            .map(|hit| {
                (
                    hit.entity,
                    HitData::new(id.camera, hit.distance, Some(hit.point), Some(hit.normal)),
                )
            })
            .collect();
        if let Some(point) = ray.plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Dir3::Z))
        {
            for entity in flat.point_intersections(point.xy(), &filter) {
                // As with sprites, z decides which is on top.
                let point =
                    point.with_z(transforms.get(entity).map_or(0.0, |it| it.translation().z));
                let depth = (point - ray.origin).dot(*ray.direction);
                picks.push((entity, HitData::new(id.camera, depth, Some(point), Some(Vec3::Z))));
            }
        }
        if !picks.is_empty() {
            hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}
