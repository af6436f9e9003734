//! A first-person obstacle course, with a hitscan ray. Walk with W and S, turn with A and D, jump
//! with J, crouch with C, and fire at the pillars with Space.

#[path = "common/display.rs"]
mod display;

use bevy::prelude::*;
use bevy_overlap::prelude::*;

#[derive(Component)]
struct Target;

#[derive(Component)]
struct Lift;

fn main() {
    display::require();
    App::new()
        .add_plugins((DefaultPlugins, OverlapPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, (walk, crouch, aim, move_lift))
        .run();
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut solid = |mesh: Mesh, hue: f32| {
        let look =
            (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(Color::hsl(hue, 0.35, 0.5))));
        (look, ColliderConstructor::ConvexHullFromMesh)
    };
    let block = |x, y, z| Mesh::from(Cuboid::new(x, y, z));
    let at = Transform::from_xyz;
    commands.spawn((CollisionOwner, Transform::default(), Visibility::default())).with_children(
        |course| {
            course.spawn((solid(block(80.0, 1.0, 80.0), 120.0), at(0.0, -0.5, 0.0)));
            // The ground holds the player while the other colliders are being built.
            course.spawn(Collider3d::half_space(Dir3::Y));
            for i in (0..8).map(|i| i as f32) {
                let slope = Quat::from_rotation_x((10.0 * (i + 1.0)).to_radians());
                course.spawn((
                    solid(block(1.8, 0.2, 8.0), 210.0),
                    at(-2.0 - 2.0 * i, 0.0, -14.0).with_rotation(slope),
                ));
                course.spawn((
                    solid(block(3.0, 0.4 * (i + 1.0), 0.4), 40.0),
                    at(4.0, 0.0, -8.0 - 0.4 * i),
                ));
                let pillar = Mesh::from(Cylinder::new(0.6, 5.0));
                course.spawn((Target, solid(pillar, 20.0), at(3.0 * i, 2.5, -20.0)));
            }
            course.spawn((solid(block(3.0, 0.3, 3.0), 280.0), at(-4.0, 1.45, -6.0)));
            course.spawn((
                solid(block(8.0, 0.2, 1.5), 60.0),
                at(-3.0, 0.0, -3.5),
                SurfaceVelocity(Vec3::NEG_X * 2.0),
            ));
            course.spawn((Lift, solid(block(3.0, 0.2, 3.0), 0.0), at(4.0, 0.0, -13.0)));
        },
    );
    let eye = (Camera3d::default(), at(0.0, 0.6, 0.0));
    let body = (Collider3d::capsule_y(0.4, 1.0), Character3d::new(Vec3::NEG_Y * 20.0));
    commands.spawn((body, at(0.0, 1.0, 4.0), Visibility::default(), children![eye]));
    commands.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(vec3(-1.0, -1.2, -0.6), Vec3::Y),
    ));
}

fn walk(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(&mut Character3d, &mut Transform)>,
) {
    let (mut character, mut transform) = player.into_inner();
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    transform.rotate_y(2.0 * axis(KeyCode::KeyA, KeyCode::KeyD) * time.delta_secs());
    let jumps = character.is_grounded() && keys.pressed(KeyCode::KeyJ);
    let rise = if jumps { 7.0 } else { character.velocity.y };
    character.velocity =
        (transform.forward() * 6.0 * axis(KeyCode::KeyW, KeyCode::KeyS)).with_y(rise);
}

fn crouch(keys: Res<ButtonInput<KeyCode>>, mut player: Single<&mut Character3d>) {
    if keys.just_pressed(KeyCode::KeyC) {
        player.request_collider(Capsule3d::new(0.4, 0.4));
    } else if keys.just_released(KeyCode::KeyC) {
        player.request_collider(Capsule3d::new(0.4, 1.0));
    }
}

fn move_lift(time: Res<Time>, mut lift: Single<&mut Transform, With<Lift>>) {
    lift.translation.y = 2.5 + time.elapsed_secs().sin();
    lift.rotate_y(0.5 * time.delta_secs());
}

fn aim(
    keys: Res<ButtonInput<KeyCode>>,
    spatial: SpatialQuery3d,
    eye: Single<(&GlobalTransform, &ChildOf), With<Camera3d>>,
    targets: Query<(), With<Target>>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let (eye, player) = *eye;
    let others = SpatialQueryFilter::from_excluded_entities([player.parent()]);
    let Some(hit) = spatial.cast_ray(eye.translation(), eye.forward(), 200.0, &others) else {
        return;
    };
    gizmos.sphere(hit.point, 0.12, Color::srgb(1.0, 0.2, 0.2));
    if keys.just_pressed(KeyCode::Space) && targets.contains(hit.entity) {
        info!("hit a pillar {:.1} away", hit.distance);
        commands.entity(hit.entity).despawn();
    }
}
