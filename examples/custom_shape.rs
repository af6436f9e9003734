//! A shape of your own, from one function: its farthest point in each direction.

#[path = "common/display.rs"]
mod display;

use bevy::prelude::*;
use bevy_overlap::geometry::Support;
use bevy_overlap::prelude::*;

/// The overlap of two circles that are `offset` above and below the origin.
struct Lens {
    radius: f32,
    offset: f32,
}

impl Support<Vec2> for Lens {
    fn support(&self, direction: Unit<Vec2>) -> Vec2 {
        let on_arc = *direction * self.radius - Vec2::Y * self.offset.copysign(direction.y);
        let tip =
            Vec2::X * (self.radius.powi(2) - self.offset.powi(2)).sqrt().copysign(direction.x);
        if on_arc.y * direction.y > 0.0 { on_arc } else { tip }
    }
}

#[derive(Component)]
struct Spinning;

fn main() {
    display::require();
    App::new()
        .add_plugins((DefaultPlugins, OverlapPlugin::default(), OverlapGizmosPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, (spin, shine_rays))
        .run();
}

fn spawn(mut commands: Commands) -> Result {
    commands.spawn(Camera2d);
    commands.spawn((Spinning, Collider2d::custom(Lens { radius: 300.0, offset: 220.0 })?));
    commands.spawn((
        Collider2d::from(RegularPolygon::new(90.0, 6)),
        Transform::from_xyz(240.0, 60.0, 0.0),
    ));
    Ok(())
}

fn spin(time: Res<Time>, mut lens: Single<&mut Transform, With<Spinning>>) {
    lens.rotate_z(0.4 * time.delta_secs());
}

/// Every query works on it, with no more code.
fn shine_rays(spatial: SpatialQuery2d, mut gizmos: Gizmos) {
    for start in (-8..=8).map(|row| vec2(-600.0, row as f32 * 25.0)) {
        let hit = spatial.cast_ray(start, Dir2::X, 1200.0, &default());
        gizmos.line_2d(
            start,
            hit.map_or(start + Vec2::X * 1200.0, |hit| hit.point),
            Color::srgb(0.5, 0.5, 0.55),
        );
    }
}
