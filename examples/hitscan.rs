//! A 3D character on a mesh, with a hitscan ray. Walk with W and S, turn with A and D, and fire
//! with Space.

#[path = "common/display.rs"]
mod display;

use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy_overlap::prelude::*;

#[derive(Component, Default)]
struct Player {
    fall_speed: f32,
    /// The normal of what it stands on.
    ground: Option<Vec3>,
}

#[derive(Component)]
struct Target;

fn main() {
    display::require();
    App::new()
        .add_plugins((DefaultPlugins, OverlapPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, (walk, aim).chain())
        .run();
}

fn ground_height(x: f32, z: f32) -> f32 {
    0.7 * (0.4 * x).sin() * (0.3 * z).cos()
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut look =
        |mesh: Mesh, color: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(color)));
    let mut ground = Plane3d::default().mesh().size(80.0, 80.0).subdivisions(80).build();
    if let Some(VertexAttributeValues::Float32x3(positions)) =
        ground.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    {
        positions.iter_mut().for_each(|[x, y, z]| *y = ground_height(*x, *z));
    }
    commands.spawn((
        Collider3d::trimesh_from_mesh(&ground)?,
        look(ground.with_computed_normals(), Color::srgb(0.3, 0.45, 0.35)),
    ));
    // Invisible walls round the edge.
    for normal in [Dir3::X, Dir3::NEG_X, Dir3::Z, Dir3::NEG_Z] {
        commands.spawn((
            Collider3d::half_space(normal),
            CollisionLayers::new(1, 0),
            Transform::from_translation(normal * -39.0),
        ));
    }
    let pillar = Cylinder::new(0.7, 4.0);
    for Vec2 { x, y: z } in
        (0..12).map(|i| Vec2::from_angle(i as f32 * 2.4).rotate(Vec2::NEG_Y) * (9.0 + i as f32))
    {
        let at = Transform::from_xyz(x, ground_height(x, z) + 1.5, z);
        commands.spawn((
            Target,
            Collider3d::from(pillar),
            at,
            look(pillar.into(), Color::srgb(0.85, 0.5, 0.3)),
        ));
    }
    let body = Capsule3d::new(0.4, 1.0);
    let camera = (
        Camera3d::default(),
        Transform::from_xyz(1.5, 2.5, 7.0).looking_at(Vec3::NEG_Z * 4.0, Vec3::Y),
    );
    commands.spawn((
        Player::default(),
        Collider3d::from(body),
        Transform::from_xyz(0.0, 2.0, 0.0),
        look(body.into(), Color::WHITE),
        children![camera],
    ));
    commands.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(vec3(-1.0, -1.2, -0.6), Vec3::Y),
    ));
    Ok(())
}

fn walk(
    (time, keys): (Res<Time>, Res<ButtonInput<KeyCode>>),
    spatial: SpatialQuery3d,
    player: Single<(Entity, &mut Player, &mut Transform, &Collider3d)>,
) {
    let (entity, mut player, mut transform, collider) = player.into_inner();
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    transform.rotate_y(2.0 * axis(KeyCode::KeyA, KeyCode::KeyD) * time.delta_secs());
    player.fall_speed += 20.0 * time.delta_secs();
    // Pressing straight into the ground keeps it from creeping down a slope.
    let down = -player.ground.unwrap_or(Vec3::Y);
    let velocity =
        transform.forward() * 6.0 * axis(KeyCode::KeyW, KeyCode::KeyS) + down * player.fall_speed;

    let others = SpatialQueryFilter::from_excluded_entities([entity]);
    let slide = spatial.move_and_slide(collider, *transform, velocity, time.delta_secs(), &others);
    transform.translation = slide.position;
    player.ground = slide.touches.iter().map(|touch| touch.normal).find(|normal| normal.y > 0.7);
    if player.ground.is_some() {
        player.fall_speed = 2.0;
    }
}

fn aim(
    keys: Res<ButtonInput<KeyCode>>,
    spatial: SpatialQuery3d,
    player: Single<(Entity, &Transform), With<Player>>,
    targets: Query<(), With<Target>>,
    mut gizmos: Gizmos,
    mut commands: Commands,
) {
    let (entity, transform) = *player;
    let (eye, others) = (
        transform.translation + Vec3::Y * 0.6,
        SpatialQueryFilter::from_excluded_entities([entity]),
    );
    let Some(hit) = spatial.cast_ray(eye, transform.forward(), 200.0, &others) else { return };
    let color = Color::srgb(1.0, 0.2, 0.2);
    gizmos.line(eye, hit.point, color);
    gizmos.sphere(hit.point, 0.12, color);
    if keys.just_pressed(KeyCode::Space) && targets.contains(hit.entity) {
        info!("hit a pillar {:.1} away", hit.distance);
        commands.entity(hit.entity).despawn();
    }
}
