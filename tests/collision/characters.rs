//! Characters as components.

use std::time::Duration;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_overlap::prelude::*;

use crate::app::TestApp;

fn app_on(schedule: impl ScheduleLabel) -> TestApp {
    let mut app = TestApp::with(OverlapPlugin::new(schedule));
    let frame = Duration::from_secs_f64(1.0 / 64.0);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    app
}

fn hero(at: Vec3) -> impl Bundle {
    (
        Collider3d::capsule_y(0.4, 1.0),
        Character3d::new(Vec3::NEG_Y * 20.0),
        Transform::from_translation(at),
    )
}

fn run(app: &mut TestApp, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

#[test]
fn a_platform_that_moves_in_update_carries_its_rider_and_camera_in_the_same_frame() {
    for schedule in [PostUpdate.intern(), FixedPostUpdate.intern()] {
        let mut app = app_on(schedule);
        let platform =
            app.spawn((Collider3d::cuboid(8.0, 1.0, 8.0), Transform::from_xyz(0.0, -0.5, 0.0)));
        let rider = app.spawn(hero(vec3(2.0, 1.0, 0.0)));
        let camera = app.spawn((
            Transform::from_xyz(0.0, 0.0, 1.0),
            Collider3d::sphere(2.0),
            Sensor,
            ChildOf(rider),
        ));
        run(&mut app, 20);
        for _ in 0..50 {
            app.transform(platform).translation += vec3(0.1, -0.2, 0.0);
            app.transform(platform).rotate_y(0.05);
            app.update();
            let [platform, camera] =
                [platform, camera].map(|it| *app.world().get::<GlobalTransform>(it).unwrap());
            let aboard = camera.reparented_to(&platform);
            assert!(
                aboard.translation.abs_diff_eq(vec3(2.0, 1.41, 1.0), 2e-3)
                    && aboard.rotation.is_near_identity(),
                "{aboard:?}"
            );
        }
    }
}

#[test]
fn a_character_tells_what_happens_to_it() {
    #[derive(Resource, Default)]
    struct Told(Vec<&'static str>);
    let mut app = app_on(PostUpdate);
    let ground = app.spawn((Collider2d::half_space(Dir2::Y), SurfaceVelocity(Vec3::X * 100.0)));
    let wall =
        app.spawn((Collider2d::half_space(Dir2::NEG_X), Transform::from_xyz(90.0, 0.0, 0.0)));
    app.spawn((Collider2d::circle(9.0), Sensor, Transform::from_xyz(40.0, 9.0, 0.0)));
    app.spawn((
        Collider2d::circle(9.0),
        CollisionLayers::new(2, 2),
        Transform::from_xyz(60.0, 9.0, 0.0),
    ));
    let body = (Collider2d::rectangle(12.0, 24.0), Character2d::new(Vec2::NEG_Y * 900.0));
    let hero = app.spawn((body, Transform::from_xyz(0.0, 20.0, 7.0)));
    app.init_resource::<Told>();
    app.entity(hero)
        .observe(move |it: On<CharacterLanded>, mut told: ResMut<Told>| {
            told.0.extend((it.ground == ground).then_some("landed"))
        })
        .observe(move |it: On<CharacterHit>, mut told: ResMut<Told>| {
            told.0.extend((it.other == wall).then_some("hit"))
        })
        .observe(|_: On<CharacterLeftGround>, mut told: ResMut<Told>| told.0.push("left"))
        .observe(|_: On<CharacterCrushed>, mut told: ResMut<Told>| told.0.push("crushed"));
    run(&mut app, 80);
    assert!(
        app.transform(hero).translation.abs_diff_eq(vec3(83.87, 12.13, 7.0), 0.02),
        "{:?}",
        *app.transform(hero)
    );
    app.entity(ground).remove::<SurfaceVelocity>();
    app.entity(hero).get_mut::<Character2d>().unwrap().velocity = vec2(50.0, 200.0);
    run(&mut app, 60);
    app.spawn((Collider2d::half_space(Dir2::NEG_Y), Transform::from_xyz(0.0, 20.0, 0.0)));
    run(&mut app, 3);
    assert_eq!(app.world().resource::<Told>().0, ["landed", "left", "hit", "landed", "crushed"]);

    app.entity(hero).get_mut::<Character2d>().unwrap().request_collider(Rectangle::new(12.0, 12.0));
    run(&mut app, 2);
    assert!(!app.entity(hero).get::<Character2d>().unwrap().is_crushed());
    assert!((app.transform(hero).translation.y - 6.1).abs() < 0.05);
}

#[test]
fn a_character_under_a_parent_moves_in_the_world() {
    let mut app = app_on(PostUpdate);
    app.spawn((Collider3d::cuboid(50.0, 1.0, 50.0), OneWay, Transform::from_xyz(0.0, -0.5, 0.0)));
    let parent =
        app.spawn(Transform::from_xyz(5.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0)));
    let child = app.spawn((hero(Vec3::ZERO), ChildOf(parent)));
    run(&mut app, 20);
    app.entity(child).get_mut::<Character3d>().unwrap().velocity = Vec3::X * 2.0;
    run(&mut app, 64);
    assert!(
        app.world()
            .get::<GlobalTransform>(child)
            .unwrap()
            .translation()
            .abs_diff_eq(vec3(7.0, 0.91, 0.0), 2e-3)
    );
    app.entity(child).get_mut::<Character3d>().unwrap().drop_through();
    run(&mut app, 30);
    assert!(app.world().get::<GlobalTransform>(child).unwrap().translation().y < -1.0);
}

/// Where a crowd that is large enough for every thread ends up.
pub fn crowd() -> Vec<Vec3> {
    let mut app = app_on(PostUpdate);
    app.spawn(Collider3d::half_space(Dir3::Y));
    let crowd: Vec<_> =
        (0..200).map(|i| app.spawn(hero(vec3((i % 20) as f32, 1.0, (i / 20) as f32)))).collect();
    app.add_systems(Update, |mut all: Query<(&mut Character3d, &Transform)>| {
        for (mut character, transform) in &mut all {
            character.velocity =
                (vec3(9.3, 0.0, 4.1) - transform.translation).with_y(character.velocity.y);
        }
    });
    run(&mut app, 30);
    crowd.iter().map(|&it| app.transform(it).translation).collect()
}
