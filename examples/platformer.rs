//! A 2D character in a level of tiles. Run with A and D or the arrows, and jump with Space.

#[path = "common/display.rs"]
mod display;

use bevy::prelude::*;
use bevy_overlap::prelude::*;

const LEVEL: [&str; 9] = [
    "#                      #",
    "#              o o     #",
    "#             #####    #",
    "#        o             #",
    "#       ###         o  #",
    "#   o              ### #",
    "#  ###      /###       #",
    "#   o  P   /####  o    #",
    "########################",
];
const TILE: f32 = 48.0;

const TILES: u32 = 0b001;
const PLAYER: u32 = 0b010;
const COINS: u32 = 0b100;

#[derive(Component, Default)]
struct Player {
    velocity: Vec2,
}

fn main() {
    display::require();
    App::new()
        .add_plugins((DefaultPlugins, OverlapPlugin::default(), OverlapGizmosPlugin))
        .add_systems(Startup, spawn_level)
        .add_systems(Update, run_and_jump)
        .run();
}

fn spawn_level(mut commands: Commands) {
    commands.spawn((Camera2d, Transform::from_xyz(11.5 * TILE, -4.0 * TILE, 0.0)));
    // Tiles collide with no layer, so they never pair with each other. Queries still see them.
    let (tile, half) = (CollisionLayers::new(TILES, 0), TILE / 2.0);
    let ramp = Triangle2d::new(vec2(-half, -half), vec2(half, -half), vec2(half, half));
    for (row, line) in LEVEL.iter().enumerate() {
        for (column, symbol) in line.chars().enumerate() {
            let at = Transform::from_xyz(column as f32 * TILE, row as f32 * -TILE, 0.0);
            match symbol {
                '#' => _ = commands.spawn((at, tile, Collider2d::aabb(Vec2::splat(half)))),
                '/' => _ = commands.spawn((at, tile, Collider2d::from(ramp))),
                'o' => {
                    _ = commands
                        .spawn((
                            at,
                            CollisionLayers::new(COINS, PLAYER),
                            Collider2d::hypersphere(9.0),
                        ))
                        .observe(collect)
                }
                'P' => {
                    let body = Collider2d::from(Capsule2d::new(13.0, 20.0));
                    commands.spawn((
                        at,
                        CollisionLayers::new(PLAYER, COINS),
                        body,
                        Player::default(),
                    ));
                }
                _ => {}
            }
        }
    }
}

fn collect(coin: On<CollisionStart>, mut commands: Commands) {
    info!("collected a coin");
    commands.entity(coin.entity).despawn();
}

fn run_and_jump(
    (time, keys): (Res<Time>, Res<ButtonInput<KeyCode>>),
    spatial: SpatialQuery2d,
    player: Single<(&mut Player, &mut Transform, &Collider2d)>,
) {
    let (mut player, mut transform, collider) = player.into_inner();
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    player.velocity.x = 280.0
        * (held([KeyCode::KeyD, KeyCode::ArrowRight]) - held([KeyCode::KeyA, KeyCode::ArrowLeft]));
    player.velocity.y -= 1800.0 * time.delta_secs();

    let solid = SpatialQueryFilter::from_mask(TILES);
    let slide =
        spatial.move_and_slide(collider, *transform, player.velocity, time.delta_secs(), &solid);
    transform.translation = slide.position.extend(0.0);
    player.velocity = slide.velocity;
    if player.velocity.y < 400.0 && slide.touches.iter().any(|touch| touch.normal.y > 0.6) {
        player.velocity.y = if keys.pressed(KeyCode::Space) { 740.0 } else { 0.0 };
    }
}
