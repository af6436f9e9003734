//! Files that version 0.1.0 wrote.

use std::any::TypeId;

use bevy::asset::{AssetPath, LoadFromPath};
use bevy::prelude::*;
use bevy::world_serialization::serde::WorldDeserializer;
use bevy_overlap::prelude::*;
use serde::de::DeserializeSeed;

use crate::app::{TestApp, ball_at};

#[test]
fn stored_colliders_and_layers_load() {
    let text = include_str!("released/colliders.json");
    let (solid, flat, layers): (Vec<Collider3d>, Vec<Collider2d>, CollisionLayers) =
        serde_json::from_str(text).unwrap();
    assert_eq!(solid[0].pose(Isometry3d::from(Quat::from_rotation_x(1.0))).axes()[2].y, 0.0);
    assert_eq!(layers, CollisionLayers::new(2, 5));
    let tops = [2.0, 0.5, 1.0, 0.5, 0.5, 3.25];
    for (collider, top) in solid.iter().zip(tops) {
        let hit =
            collider.shape().unwrap().at(&default()).cast_ray(Vec3::Y * 9.0, Dir3::NEG_Y, 9.0);
        assert!((hit.unwrap().point.y - top).abs() < 1e-3, "{collider:?}");
    }
    for (collider, top) in flat.iter().zip([2.0, 1.0, 2.0, 1.5]) {
        assert!((collider.shape().unwrap().at(&default()).project(Dir2::Y).max - top).abs() < 1e-5);
    }
}

#[test]
fn a_mesh_is_saved_with_each_vertex_once() {
    let mesh =
        Shape::trimesh([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y], [[0, 1, 2], [0, 2, 3]]).unwrap();
    let text = r#"{"trimesh":{"vertices":[[0.0,0.0],[1.0,0.0],[1.0,1.0],[0.0,1.0]],"triangles":[[0,1,2],[0,2,3]]}}"#;
    assert_eq!(serde_json::to_string(&mesh).unwrap(), text);
    assert!(
        serde_json::from_str::<Shape<Vec2>>(&text.replace('3', "4"))
            .unwrap_err()
            .to_string()
            .contains("vertex 4")
    );
}

pub fn load_scene(app: &mut App, text: &str) {
    struct NoAssets;
    impl LoadFromPath for NoAssets {
        fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
            panic!("the scene names {path}")
        }
    }
    app.register_type::<Transform>();
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let reader =
        WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut NoAssets };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    scene.write_to_world(app.world_mut(), &mut default()).unwrap();
}

#[test]
fn a_stored_scene_loads_and_its_swept_body_has_no_path() {
    let mut app = TestApp::new();
    let on_the_way = app.spawn((ball_at(50.0, 0.0, 0.0), CollisionLayers::new(1, 2)));
    app.frame();
    load_scene(&mut app, include_str!("released/scene.ron"));
    assert_eq!(app.frame(), []);
    let bullet = app.ask(|bullet: Single<Entity, (With<Swept>, With<CollisionLayers>)>| *bullet);
    app.transform(bullet).translation.x = 0.0;
    app.frame();
    app.ask(move |collisions: Collisions3d, flat: SpatialQuery2d, hyper: SpatialQuery4d| {
        assert!(collisions.contains(bullet, on_the_way));
        assert_eq!(flat.point_intersections(Vec2::ONE, &default()).len(), 1);
        assert_eq!(hyper.point_intersections(Vec4::W, &default()).len(), 1);
    });
}
