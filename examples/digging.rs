//! A tile world of one collider. Dig with the left button, build with the right, and watch the
//! marbles fall through your tunnels.

#[path = "common/display.rs"]
mod display;

use bevy::prelude::*;
use bevy_overlap::prelude::*;

const TILE: f32 = 16.0;

#[derive(Component)]
struct Map;

#[derive(Component, Default)]
struct Velocity(Vec2);

fn main() {
    display::require();
    App::new()
        .add_plugins((DefaultPlugins, OverlapPlugin::default(), OverlapGizmosPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, (dig, roll))
        .run();
}

fn spawn(mut commands: Commands) -> Result {
    commands.spawn(Camera2d);
    let surface = |x: i32| (5.0 * (x as f32 / 9.0).sin() + 2.0 * (x as f32 / 3.0).cos()) as i32;
    let ground = (-38..38).flat_map(|x| (-21..surface(x)).map(move |y| ivec2(x, y)));
    commands.spawn((Map, Collider2d::voxels(Vec2::splat(TILE), ground)?));
    for i in -8..=8 {
        let at = Transform::from_xyz(i as f32 * 60.0, 200.0, 0.0);
        commands.spawn((Collider2d::circle(10.0), Velocity::default(), at));
    }
    Ok(())
}

fn dig(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut map: Single<&mut Collider2d, With<Map>>,
    spatial: SpatialQuery2d,
) {
    let (camera, eye) = *camera;
    let cursor = window.cursor_position().and_then(|it| camera.viewport_to_world_2d(eye, it).ok());
    let Some(cursor) = cursor else { return };
    if buttons.pressed(MouseButton::Left) {
        // A contact for each tile under the brush, and each tells its cell.
        let under_brush = spatial.shape_contacts(&Collider2d::circle(TILE), cursor, &default());
        for cell in under_brush.iter().filter_map(|contact| contact.cell) {
            map.set_voxel(cell, false);
            info!("dug out {cell}");
        }
    } else if buttons.pressed(MouseButton::Right) {
        map.set_voxel((cursor / TILE).floor().as_ivec2(), true);
    }
}

fn roll(
    time: Res<Time>,
    spatial: SpatialQuery2d,
    mut marbles: Query<(Entity, &Collider2d, &mut Transform, &mut Velocity)>,
) {
    let seconds = time.delta_secs();
    for (entity, collider, mut transform, mut velocity) in &mut marbles {
        let others = SpatialQueryFilter::from_excluded_entities([entity]);
        let falling = velocity.0 + Vec2::NEG_Y * 900.0 * seconds;
        let slide = spatial.move_and_slide(collider, *transform, falling, seconds, &others);
        transform.translation = slide.position.extend(0.0);
        velocity.0 = slide.velocity;
    }
}
