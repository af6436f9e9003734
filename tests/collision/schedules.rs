//! When the plugin runs, and what each schedule sees.

use std::time::Duration;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_overlap::prelude::*;

use crate::app::Heard::End;
use crate::app::{TestApp, ball_at, pair};

#[derive(Resource, Default)]
struct Seen {
    steps: f32,
    in_fixed_steps: Vec<f32>,
    drawn_at: f32,
}

fn distance(spatial: &SpatialQuery3d) -> f32 {
    spatial.cast_ray(Vec3::ZERO, Dir3::X, 999.0, &default()).unwrap().distance
}

#[test]
fn a_query_in_a_fixed_step_sees_that_steps_world_at_any_frame_rate() {
    type Mover<'w, 's> = Single<'w, 's, &'static mut Transform, With<Collider3d>>;
    let step = |spatial: SpatialQuery3d, mut mover: Mover, mut seen: ResMut<Seen>| {
        seen.in_fixed_steps.push(distance(&spatial));
        seen.steps += 1.0;
        mover.translation.x = 10.0 + seen.steps;
    };
    let draw = |spatial: SpatialQuery3d,
                mut mover: Mover,
                mut seen: ResMut<Seen>,
                time: Res<Time<Fixed>>| {
        let has_not_stepped = mover.translation.x == seen.drawn_at;
        assert!(
            !has_not_stepped || distance(&spatial) == seen.drawn_at - 0.5,
            "Update sees what was drawn"
        );
        if seen.steps > 0.0 {
            seen.drawn_at = 9.0 + seen.steps + (time.overstep_fraction() * 64.0).floor() / 64.0;
            mover.translation.x = seen.drawn_at;
        }
    };
    for schedule in [FixedPostUpdate.intern(), PostUpdate.intern()] {
        for frame_millis in [3, 10, 17, 20, 45] {
            let mut app = TestApp::with(OverlapPlugin::new(schedule));
            app.insert_resource(Time::<Fixed>::from_hz(100.0))
                .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                    frame_millis,
                )))
                .init_resource::<Seen>()
                .add_systems(FixedUpdate, step)
                .add_systems(Update, draw);
            app.spawn(ball_at(10.0, 0.0, 0.0));
            (0..30).for_each(|_| app.update());
            let seen = &app.world().resource::<Seen>().in_fixed_steps[..8];
            assert_eq!(
                seen,
                [9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5, 16.5],
                "{schedule:?} at {frame_millis} ms"
            );
        }
    }
}

#[test]
fn the_plugin_adds_no_ambiguity_to_an_app() {
    fn reads(_: SpatialQuery3d, _: Query<&Transform>) {}
    fn writes(_: Query<&mut Name>) {}
    for schedule in [PostUpdate.intern(), FixedPostUpdate.intern()] {
        let ambiguous = |label, rival: bool| {
            let mut app = TestApp::with(OverlapPlugin::new(schedule));
            app.add_systems(label, (reads.after(OverlapSystems), writes));
            if rival {
                app.add_systems(label, writes);
            }
            app.world_mut().schedule_scope(label, |world, schedule| {
                schedule.set_build_settings(ScheduleBuildSettings {
                    ambiguity_detection: LogLevel::Error,
                    ..default()
                });
                schedule.initialize(world).is_err()
            })
        };
        for label in [schedule, FixedFirst.intern(), FixedLast.intern()] {
            assert!(!ambiguous(label, false) && ambiguous(label, true), "{label:?}");
        }
    }
}

#[test]
fn a_paused_plugin_loses_no_end_however_many_entities_come_and_go() {
    #[derive(Resource)]
    struct Running;
    let mut app = TestApp::new();
    app.insert_resource(Running)
        .configure_sets(PostUpdate, OverlapSystems.run_if(resource_exists::<Running>));
    let [a, b] = [0.0, 0.5].map(|x| app.spawn(ball_at(x, 0.0, 0.0)));
    app.frame();
    app.world_mut().remove_resource::<Running>();
    app.entity(a).despawn();
    for _ in 0..1_000 {
        let passing = app.spawn((ball_at(0.0, 0.0, 0.0), Swept));
        app.entity(passing).despawn();
    }
    (0..300).for_each(|i| _ = app.spawn(ball_at(0.0, 5.0 + 2.0 * i as f32, 0.0)));
    assert_eq!(app.frame(), []);
    app.insert_resource(Running);
    assert_eq!(app.frame(), [End(pair(a, b))]);
    assert_eq!(app.ask(|spatial: SpatialQuery3d| spatial.world().len()), 301);
}
