//! A circle swings through a box and a star, and the log says what it meets.

#[path = "common/display.rs"]
mod display;

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_overlap::prelude::*;

#[derive(Component)]
struct Swinging;

fn main() {
    display::require();
    App::new()
        .add_plugins((DefaultPlugins, OverlapPlugin::default(), OverlapGizmosPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, swing)
        .run();
}

fn spawn(mut commands: Commands) -> Result {
    commands.spawn(Camera2d);
    let star = Collider2d::parametric(|t| {
        Vec2::from_angle(t * TAU) * (110.0 + 45.0 * (5.0 * t * TAU).cos())
    })?;
    commands.spawn((Name::new("the star"), star, Transform::from_xyz(220.0, 0.0, 0.0)));
    commands.spawn((
        Name::new("the box"),
        Collider2d::from(Rectangle::new(200.0, 160.0)),
        Transform::from_xyz(-220.0, 0.0, 0.0),
    ));
    commands.spawn((Swinging, Collider2d::from(Circle::new(60.0)))).observe(report);
    Ok(())
}

fn report(hit: On<CollisionStart>, names: Query<&Name>) -> Result {
    info!("the circle met {}", names.get(hit.other)?);
    Ok(())
}

fn swing(time: Res<Time>, mut circle: Single<&mut Transform, With<Swinging>>) {
    circle.translation = Vec3::new(420.0 * (0.6 * time.elapsed_secs()).sin(), 90.0, 0.0);
}
