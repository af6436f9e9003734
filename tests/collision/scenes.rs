//! Colliders from meshes, scenes and glTF files.

use bevy::gltf::GltfPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::reflect::serde::TypedReflectDeserializer;
use bevy::scene::ScenePlugin;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_overlap::prelude::*;
use serde::de::DeserializeSeed;

use crate::app::TestApp;
use crate::released::load_scene;

#[derive(Resource, Default)]
struct Ready(Vec<Entity>);

fn app_with_assets() -> TestApp {
    let mut app = TestApp::new();
    app.add_plugins((
        AssetPlugin::default(),
        MeshPlugin,
        WorldSerializationPlugin,
        ScenePlugin,
        GltfPlugin::default(),
    ))
    .init_resource::<Ready>()
    .add_observer(|on: On<CollidersReady>, mut ready: ResMut<Ready>| ready.0.push(on.entity));
    app.finish();
    app
}

/// Runs frames until `count` constructors are ready, and returns their entities.
fn await_ready(app: &mut TestApp, count: usize) -> Vec<Entity> {
    for _ in 0..20_000 {
        app.update();
        if app.world().resource::<Ready>().0.len() >= count {
            return std::mem::take(&mut app.world_mut().resource_mut::<Ready>().0);
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    panic!("the colliders never came");
}

/// How high the topmost collider is over a point.
fn top(app: &mut TestApp, x: f32, z: f32) -> Option<f32> {
    let hit = app.ask(move |spatial: SpatialQuery3d| {
        spatial.cast_ray(vec3(x, 50.0, z), Dir3::NEG_Y, 99.0, &default())
    });
    hit.map(|hit| (hit.point.y * 100.0).round() / 100.0)
}

fn add_cube(app: &mut TestApp, size: f32) -> Handle<Mesh> {
    app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(size))
}

#[test]
fn a_gltf_level_gets_colliders_by_name() {
    let mut app = app_with_assets();
    app.register_type::<(Transform, GlobalTransform, TransformTreeChanged, Name, ChildOf, Children)>()
        .register_type::<(Mesh3d, Visibility, InheritedVisibility, ViewVisibility, bevy::camera::primitives::Aabb)>()
        .register_type::<(bevy::gltf::GltfMeshName, bevy::gltf::GltfMaterialName, bevy::gltf::GltfSceneName)>();
    let scene = app
        .world()
        .resource::<AssetServer>()
        .load(GltfAssetLabel::Scene(0).from_asset("level.glb"));
    let hierarchy = ColliderConstructorHierarchy::default()
        .with_constructor_for_name("Goal", ColliderConstructor::SolidMeshFromMesh)
        .with_sensor_for_name("Goal")
        .with_layers_for_name("Pillar", CollisionLayers::new(2, 1))
        .without_constructor_for_name("Bush");
    let levels = [0.0, 100.0].map(|x| {
        app.spawn((
            WorldAssetRoot(scene.clone()),
            hierarchy.clone(),
            Transform::from_xyz(x, 0.0, 0.0),
        ))
    });
    assert_eq!(await_ready(&mut app, 2).len(), 2);
    assert_eq!(app.frame(), [], "a level does not meet itself");
    for x in [0.0, 100.0] {
        assert_eq!(
            [(6.0, 1.0), (3.0, -9.0), (5.0, -11.0)].map(|it| top(&mut app, x + it.0, it.1)),
            [0.0, 1.0, 5.0].map(Some)
        );
    }
    app.ask(move |spatial: SpatialQuery3d| {
        assert_eq!(
            spatial
                .point_intersections(
                    vec3(0.0, 2.5, -10.0),
                    &SpatialQueryFilter::default().only_sensors()
                )
                .len(),
            1
        );
        let pillar = spatial.project_point(Vec3::ZERO, &SpatialQueryFilter::from_mask(2)).unwrap();
        assert!(pillar.owner == levels[0] && pillar.distance > 11.0);
    });

    app.entity(levels[0])
        .insert(ColliderConstructorHierarchy::new(ColliderConstructor::ConvexHullFromMesh));
    await_ready(&mut app, 1);
    assert_eq!(top(&mut app, 6.0, 1.0), Some(1.16));
    assert_eq!(app.ask(|sensors: Query<&Sensor>| sensors.count()), 1);
    app.entity(levels[0]).remove::<ColliderConstructorHierarchy>();
    app.frame();
    assert_eq!([top(&mut app, 6.0, 1.0), top(&mut app, 106.0, 1.0)], [None, Some(0.0)]);
}

#[test]
fn a_constructor_waits_for_its_mesh_and_follows_its_changes() {
    let mut app = app_with_assets();
    let mesh = app.world().resource::<Assets<Mesh>>().reserve_handle();
    let rock = app.spawn((Mesh3d(mesh.clone()), ColliderConstructor::ConvexHullFromMesh));
    app.frame();
    assert_eq!(top(&mut app, 0.0, 0.0), None);
    for size in [2.0, 6.0] {
        app.world_mut()
            .resource_mut::<Assets<Mesh>>()
            .insert(&mesh, Cuboid::from_length(size).into())
            .unwrap();
        assert_eq!(await_ready(&mut app, 1), [rock]);
        assert_eq!(top(&mut app, 0.0, 0.0), Some(size / 2.0));
    }
    app.spawn((
        Mesh3d(mesh),
        ColliderConstructor::ConvexHullFromMesh,
        Transform::from_xyz(20.0, 0.0, 0.0),
    ));
    app.frame();
    assert_eq!(top(&mut app, 20.0, 0.0), Some(3.0), "a second instance has the shape at once");

    let lines = Mesh::from(Polyline3d::new([Vec3::ZERO, Vec3::X]));
    let lines = app.world_mut().resource_mut::<Assets<Mesh>>().add(lines);
    app.entity(rock).insert((Mesh3d(lines), ColliderConstructor::TrimeshFromMesh));
    await_ready(&mut app, 2);
    assert!(
        app.entity(rock)
            .get::<Collider3d>()
            .unwrap()
            .shape()
            .unwrap_err()
            .to_string()
            .contains("no triangles")
    );
}

#[test]
fn a_hierarchy_leaves_a_collider_that_is_not_its_own() {
    let mut app = app_with_assets();
    let cube = add_cube(&mut app, 2.0);
    let flat = (Mesh2d(cube.clone()), Transform::from_xyz(9.0, 0.0, 0.0));
    app.spawn((
        ColliderConstructorHierarchy::default(),
        Transform::default(),
        children![(Mesh3d(cube), Collider3d::sphere(5.0)), flat],
    ));
    await_ready(&mut app, 1);
    assert_eq!(top(&mut app, 0.0, 0.0), Some(5.0));
    assert_eq!(
        app.ask(|flat: SpatialQuery2d| flat.point_intersections(vec2(9.5, 0.5), &default()).len()),
        1
    );
}

#[test]
fn constructors_can_be_written_in_a_scene_file_and_in_bsn() {
    let mut app = app_with_assets();
    let text = r#"(resources: {}, entities: { 4294967270: (components: { "bevy_overlap::ColliderConstructor": Sphere(radius: 2.0), "bevy_overlap::Sensor": () }) })"#;
    load_scene(&mut app, text);
    let scene = bsn! { ColliderConstructor::Cylinder { radius: 1.0, height: 8.0 } Sensor Transform::from_xyz(9.0, 0.0, 0.0) };
    app.world_mut().spawn_scene(scene).unwrap();
    app.frame();
    assert_eq!([top(&mut app, 0.0, 0.0), top(&mut app, 9.0, 0.0)], [Some(2.0), Some(4.0)]);
}

/// Blender's add-ons put components on a node, as JSON that they read through reflection.
#[test]
fn a_constructor_from_json_on_a_node_serves_the_nodes_meshes() {
    let mut app = app_with_assets();
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let rules =
        r#"{"default_constructor": "SolidMeshFromMesh", "default_layers": null, "rules": []}"#;
    for (x, path, json) in [
        (0.0, "ColliderConstructor", r#""ConvexHullFromMesh""#),
        (9.0, "ColliderConstructorHierarchy", rules),
    ] {
        let registration = registry.get_with_type_path(&format!("bevy_overlap::{path}")).unwrap();
        let value = TypedReflectDeserializer::new(registration, &registry)
            .deserialize(&mut serde_json::Deserializer::from_str(json));
        let cube = add_cube(&mut app, 2.0);
        let node = app.spawn((Transform::from_xyz(x, 0.0, 0.0), children![Mesh3d(cube)]));
        registration.data::<ReflectComponent>().unwrap().insert(
            &mut app.entity(node),
            &*value.unwrap(),
            &registry,
        );
        assert_eq!(await_ready(&mut app, 1), [node]);
        assert_eq!(top(&mut app, x, 0.0), Some(1.0));
    }
}
