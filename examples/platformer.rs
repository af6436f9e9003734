//! A 2D character in a level of tiles. Run with A and D or the arrows, jump with Space, and
//! drop through a ledge with S.

#[path = "common/display.rs"]
mod display;

use bevy::prelude::*;
use bevy_overlap::prelude::*;

const LEVEL: [&str; 9] = [
    "#                      #",
    "#              o o     #",
    "#             #####    #",
    "#        o             #",
    "#       ---         o  #",
    "#   o              --- #",
    "#  ---      /###       #",
    "#   o  P   /####  o    #",
    "########################",
];
const TILE: f32 = 48.0;

fn main() {
    display::require();
    App::new()
        .add_plugins((DefaultPlugins, OverlapPlugin::default(), OverlapGizmosPlugin))
        .add_systems(Startup, spawn_level)
        .add_systems(Update, run_and_jump)
        .run();
}

fn cells(symbol: char) -> impl Iterator<Item = IVec2> {
    LEVEL.iter().rev().zip(0..).flat_map(move |(line, y)| {
        line.chars().zip(0..).filter(move |it| it.0 == symbol).map(move |(_, x)| ivec2(x, y))
    })
}

fn spawn_level(mut commands: Commands) -> Result {
    commands.spawn((Camera2d, Transform::from_xyz(12.0 * TILE, 4.5 * TILE, 0.0)));
    let at = |cell: IVec2| Transform::from_translation(((cell.as_vec2() + 0.5) * TILE).extend(0.0));
    let map = |symbol| Collider2d::voxels(Vec2::splat(TILE), cells(symbol));
    let level = commands.spawn((CollisionOwner, map('#')?, children![(map('-')?, OneWay)])).id();
    let half = TILE / 2.0;
    for cell in cells('/') {
        let slope = Collider2d::triangle(vec2(-half, -half), vec2(half, -half), vec2(half, half));
        commands.spawn((slope, at(cell), ChildOf(level)));
    }
    for cell in cells('o') {
        commands.spawn((Collider2d::circle(9.0), Sensor, at(cell))).observe(collect);
    }
    for cell in cells('P') {
        commands.spawn((
            Collider2d::capsule_y(13.0, 20.0),
            Character2d::new(Vec2::NEG_Y * 1800.0),
            at(cell),
        ));
    }
    Ok(())
}

fn collect(coin: On<CollisionStart>, mut commands: Commands) {
    info!("collected a coin");
    commands.entity(coin.entity).despawn();
}

fn run_and_jump(keys: Res<ButtonInput<KeyCode>>, mut player: Single<&mut Character2d>) {
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let steering =
        held([KeyCode::KeyD, KeyCode::ArrowRight]) - held([KeyCode::KeyA, KeyCode::ArrowLeft]);
    player.velocity.x = 280.0 * steering;
    if player.is_grounded() && keys.pressed(KeyCode::Space) {
        player.velocity.y = 780.0;
    }
    if keys.any_just_pressed([KeyCode::KeyS, KeyCode::ArrowDown]) {
        player.drop_through();
    }
}
