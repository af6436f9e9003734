//! Fast colliders.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_overlap::prelude::*;

use crate::app::Heard::{End, Start};
use crate::app::{TestApp, ball_at, pair};

fn wall_at(x: f32) -> (Collider3d, Transform) {
    (Cuboid::new(0.1, 9.0, 9.0).into(), Transform::from_xyz(x, 0.0, 0.0))
}

#[test]
fn swept_colliders_do_not_tunnel() {
    let mut app = TestApp::new();
    let wall = app.spawn(Collider3d::aabb(vec3(0.01, 5.0, 5.0)));
    let (swept, plain) =
        (app.spawn((ball_at(-20.0, 0.0, 0.0), Swept)), app.spawn(ball_at(-20.0, 3.0, 0.0)));
    assert_eq!(app.frame(), []);
    [swept, plain].iter().for_each(|&bullet| app.transform(bullet).translation.x = 20.0);
    assert_eq!(app.frame(), [Start(pair(swept, wall))]);
    let contact = app.ask(move |collisions: Collisions3d| collisions.contact(swept, wall).unwrap());
    assert!(
        contact.normal.abs_diff_eq(Vec3::X, 1e-5)
            && contact.point.abs_diff_eq(Vec3::X * -0.01, 1e-4),
        "{contact:?}"
    );
    assert_eq!(app.frame(), [End(pair(swept, wall))]);

    app.entity(swept).insert((Swept, Transform::from_xyz(-20.0, 0.0, 0.0)));
    assert_eq!(app.frame(), [], "inserting Swept again teleports");
}

#[test]
fn a_bullet_is_swept_from_its_muzzle_and_stops_at_the_first_thing_in_its_way() {
    #[derive(Resource, Default)]
    struct Struck(Vec<Entity>);
    let mut app = TestApp::new();
    let [_enemy, wall, _at_origin] = [18.0, 14.0, 0.0].map(|x| app.spawn(ball_at(x, 0.0, 0.0)));
    app.init_resource::<Struck>().update();
    let bullet = app.spawn((Collider3d::hypersphere(0.1), Swept));
    app.entity(bullet).insert(Transform::from_xyz(10.0, 0.0, 0.0)).observe(
        |hit: On<CollisionStart>, mut struck: ResMut<Struck>, mut commands: Commands| {
            struck.0.push(hit.other);
            commands.entity(hit.entity).despawn();
        },
    );
    app.transform(bullet).translation.x = 20.0;
    assert_eq!(app.frame().len(), 2);
    assert_eq!(app.world().resource::<Struck>().0, [wall]);
}

#[test]
fn a_swept_hit_keeps_its_contact_until_the_next_fixed_step() {
    let mut app = TestApp::with(OverlapPlugin::new(FixedPostUpdate));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let (wall, bullet) = (
        app.spawn(ball_at(0.0, 0.0, 0.0)),
        app.spawn((ball_at(-9.0, 0.0, 0.0), Swept, CollisionLayers::default())),
    );
    app.frame();
    app.transform(bullet).translation.x = 9.0;
    app.entity(bullet).remove::<CollisionLayers>();
    assert_eq!(app.frame(), [Start(pair(bullet, wall))]);
    app.ask(move |collisions: Collisions3d| {
        assert_eq!(collisions.contact(bullet, wall).unwrap().point, Vec3::X * -0.5);
        assert_eq!(collisions.colliding_with(bullet).collect::<Vec<_>>(), [wall]);
    });
}

#[test]
fn a_swept_body_meets_a_second_piece_of_a_level_but_not_its_follower() {
    let mut app = TestApp::new();
    let level =
        app.spawn(Collider2d::polyline([vec2(-1.0, 0.0), vec2(5.0, 0.0), vec2(5.0, 5.0)]).unwrap());
    let ball = app.spawn((Collider2d::hypersphere(0.1), Swept));
    let [leader, follower] = [1.1, 0.0].map(|x| app.spawn(ball_at(x, 0.0, 0.0)));
    app.entity(leader).insert(Swept);
    assert_eq!(app.frame(), [Start(pair(ball, level))]);
    app.transform(ball).translation = vec3(10.0, 4.0, 0.0);
    [leader, follower].iter().for_each(|&runner| app.transform(runner).translation.x += 0.5);
    assert_eq!(app.frame(), [End(pair(ball, level)), Start(pair(ball, level))]);
    assert!(
        app.ask(move |collisions: Collisions2d| collisions.contact(ball, level).unwrap().normal.x
            > 0.99)
    );
    assert_eq!(app.frame(), [End(pair(ball, level))]);
}

#[test]
fn two_swept_colliders_meet_only_if_they_are_there_at_once() {
    for (start_y, meet) in [(-20.0, true), (-10.0, false)] {
        let mut app = TestApp::new();
        let (a, b) = (
            app.spawn((ball_at(-20.0, 0.0, 0.0), Swept)),
            app.spawn((ball_at(0.0, start_y, 0.0), Swept)),
        );
        app.frame();
        app.transform(a).translation.x += 40.0;
        app.transform(b).translation.y += 40.0;
        assert_eq!(app.frame(), Vec::from_iter(meet.then_some(Start(pair(a, b)))));
    }
}

#[test]
fn a_ball_that_ricochets_from_its_events_never_leaves_a_one_piece_arena() {
    #[derive(Component)]
    struct Velocity(Vec2);
    let bounce = |hit: On<CollisionStart>,
                  collisions: Collisions2d,
                  ball: Single<(&mut Transform, &mut Velocity)>,
                  mut commands: Commands| {
        let contact = collisions.contact(hit.entity, hit.other).unwrap();
        let (mut transform, mut velocity) = ball.into_inner();
        let clear =
            (contact.point - contact.normal * 2.1).clamp(Vec2::splat(-47.9), Vec2::splat(47.9));
        transform.translation = clear.extend(0.0);
        velocity.0 = velocity.0.reflect(contact.normal);
        commands.entity(hit.entity).insert(Swept);
    };
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
    for turn in 0..8 {
        let (mut app, velocity) = (TestApp::new(), Vec2::from_angle(0.1 + turn as f32) * 30.0);
        app.spawn(Collider2d::polyline(corners.map(|it| Vec2::from(it) * 50.0)).unwrap());
        let ball = app.spawn((Collider2d::hypersphere(2.0), Swept, Velocity(velocity)));
        app.entity(ball).observe(bounce);
        for _ in 0..100 {
            let velocity = app.entity(ball).get::<Velocity>().unwrap().0;
            app.transform(ball).translation += velocity.extend(0.0);
            app.frame();
            assert!(app.transform(ball).translation.abs().max_element() < 50.0);
        }
    }
}

#[test]
fn sliding_within_a_level_from_piece_to_piece_is_one_collision() {
    let mut app = TestApp::new();
    let floor = app.spawn(Collider2d::polyline((0..20).map(|x| Vec2::X * x as f32)).unwrap());
    let ball = app.spawn((Collider2d::hypersphere(0.2), Swept));
    assert_eq!(app.frame(), [Start(pair(floor, ball))]);
    for _ in 0..10 {
        app.transform(ball).translation.x += 1.7;
        assert_eq!(app.frame(), []);
    }
}

#[test]
fn a_reused_bullet_is_swept_from_its_new_muzzle() {
    let relaunches: [fn(&mut EntityWorldMut); 2] = [
        |bullet| _ = bullet.insert(Swept),
        |bullet| _ = bullet.insert(Disabled).remove::<Disabled>(),
    ];
    for relaunch in relaunches {
        let mut app = TestApp::new();
        let [target, _on_the_way_back] = [0.0, 20.0].map(|x| app.spawn(wall_at(x)));
        let bullet = app.spawn((ball_at(40.0, 0.0, 0.0), Swept));
        app.frame();
        app.transform(bullet).translation.x = -0.3;
        relaunch(&mut app.entity(bullet));
        app.transform(bullet).translation.x += 5.0;
        assert_eq!(app.frame(), [Start(pair(target, bullet))]);
    }
}

#[test]
fn a_thrown_child_is_not_swept_from_its_local_position() {
    let mut app = TestApp::new();
    app.spawn(wall_at(50.0));
    let hand = app.spawn(Transform::from_xyz(100.0, 0.0, 0.0));
    let stone = app.spawn((ball_at(1.0, 0.0, 0.0), ChildOf(hand)));
    app.frame();
    app.entity(stone).insert(Swept).remove_parent_in_place();
    assert_eq!(app.frame(), []);
}

#[test]
fn a_rider_keeps_one_collision_with_a_carrier_that_is_not_swept() {
    let mut app = TestApp::new();
    let (carrier, rider) =
        (app.spawn(ball_at(0.0, 0.0, 0.0)), app.spawn((ball_at(0.0, 0.5, 0.0), Swept)));
    assert_eq!(app.frame(), [Start(pair(carrier, rider))]);
    for _ in 0..3 {
        [carrier, rider].iter().for_each(|&entity| app.transform(entity).translation.x += 5.0);
        assert_eq!(app.frame(), []);
    }
}
