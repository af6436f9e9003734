//! A level from a glTF file, with colliders chosen by the names of its nodes. Roll the ball up the
//! ramp to the goal with W, A, S and D. The `make_models` example generates the file.

#[path = "common/display.rs"]
mod display;

use bevy::camera::primitives::Aabb as Bounds;
use bevy::camera::visibility::VisibilityClass;
use bevy::gltf::{GltfMaterialName, GltfMeshName, GltfSceneName};
use bevy::prelude::*;
use bevy_overlap::prelude::*;

#[derive(Component)]
struct Ball;

fn main() {
    display::require();
    App::new()
        .add_plugins((DefaultPlugins, OverlapPlugin::default(), OverlapGizmosPlugin))
        .add_plugins(register_scene_types)
        .add_systems(Startup, load_level)
        .add_systems(Update, roll)
        .run();
}

/// With Bevy's default features this happens by itself. These examples are built with fewer.
fn register_scene_types(app: &mut App) {
    app.register_type::<(Transform, GlobalTransform, TransformTreeChanged, Name, ChildOf, Children)>()
        .register_type::<(Visibility, InheritedVisibility, ViewVisibility, VisibilityClass, Bounds)>()
        .register_type::<(Mesh3d, MeshMaterial3d<StandardMaterial>)>()
        .register_type::<(GltfMeshName, GltfMaterialName, GltfSceneName)>();
}

fn load_level(mut commands: Commands, assets: Res<AssetServer>) {
    let colliders = ColliderConstructorHierarchy::new(ColliderConstructor::TrimeshFromMesh)
        .with_constructor_for_name("Goal", ColliderConstructor::SolidMeshFromMesh)
        .with_sensor_for_name("Goal")
        .without_constructor_for_name("Bush");
    let scene = assets.load(GltfAssetLabel::Scene(0).from_asset("level.glb"));
    commands.spawn((WorldAssetRoot(scene), colliders)).observe(let_in).observe(reach_goal);

    commands.spawn((
        Camera3d::default(),
        Transform::from_xyz(6.0, 8.0, 11.0).looking_at(Vec3::NEG_Z * 4.0, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(vec3(-1.0, -1.5, -0.6), Vec3::Y),
    ));
}

/// The ball comes only once there is a floor to stand on.
fn let_in(_: On<CollidersReady>, balls: Query<(), With<Ball>>, mut commands: Commands) {
    if balls.is_empty() {
        commands.spawn((Ball, Collider3d::sphere(0.5), Transform::from_xyz(0.0, 1.0, 2.0)));
    }
}

/// The level owns its colliders, so its observer hears them all.
fn reach_goal(start: On<CollisionStart>, sensors: Query<(), With<Sensor>>) {
    if sensors.contains(start.collider) {
        info!("reached the goal");
    }
}

fn roll(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    spatial: SpatialQuery3d,
    ball: Single<(Entity, &Collider3d, &mut Transform), With<Ball>>,
) {
    let (entity, collider, mut transform) = ball.into_inner();
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    let velocity =
        vec3(axis(KeyCode::KeyD, KeyCode::KeyA), -0.7, axis(KeyCode::KeyS, KeyCode::KeyW)) * 6.0;
    let others = SpatialQueryFilter::from_excluded_entities([entity]);
    transform.translation =
        spatial.move_and_slide(collider, *transform, velocity, time.delta_secs(), &others).position;
}
