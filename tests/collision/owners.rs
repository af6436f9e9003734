//! Owners, sensors, switching off, and the components that keep answers.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_overlap::prelude::*;

use crate::app::Heard::{End, Start};
use crate::app::{TestApp, ball_at, pair};

#[test]
fn an_owners_colliders_are_one_thing() {
    #[derive(Resource, Default)]
    struct Heard(Vec<(bool, [Entity; 3])>);
    let mut app = TestApp::new();
    let model = app.spawn((CollisionOwner, Transform::default(), CollidingEntities::default()));
    let bone = app.spawn((Transform::default(), ChildOf(model)));
    let [head, chest] = [0.4, 0.0].map(|y| app.spawn((ball_at(0.0, y, 0.0), ChildOf(bone))));
    app.init_resource::<Heard>();
    app.entity(model)
        .observe(|it: On<CollisionStart>, mut heard: ResMut<Heard>| {
            heard.0.push((true, [it.collider, it.owner, it.other_owner]))
        })
        .observe(|it: On<CollisionEnd>, mut heard: ResMut<Heard>| {
            heard.0.push((false, [it.collider, it.owner, it.other_owner]))
        });
    assert_eq!(app.frame(), []);

    let bullet = app.spawn(ball_at(0.0, 1.2, 0.0));
    assert_eq!(app.frame(), [Start(pair(head, bullet))]);
    app.ask(move |spatial: SpatialQuery3d| {
        let hit = spatial.cast_ray(Vec3::NEG_Y * 5.0, Dir3::Y, 9.0, &default()).unwrap();
        assert_eq!([hit.entity, hit.owner], [chest, model]);
        let others = SpatialQueryFilter::from_excluded_entities([model]);
        assert_eq!(
            spatial.cast_ray(Vec3::NEG_Y * 5.0, Dir3::Y, 9.0, &others).unwrap().owner,
            bullet
        );
    });
    assert!(app.entity(model).get::<CollidingEntities>().unwrap().contains(bullet));

    // A head that comes off meets the chest, and its old owner hears the last of it.
    app.entity(head).remove::<ChildOf>();
    assert_eq!(app.frame().len(), 3);
    let heard = [
        (true, [head, model, bullet]),
        (false, [head, model, bullet]),
        (true, [chest, model, head]),
    ];
    assert_eq!(app.world().resource::<Heard>().0, heard);
    assert_eq!(
        Vec::from_iter(app.entity(model).get::<CollidingEntities>().unwrap().iter()),
        [head]
    );

    app.entity(head).insert(ChildOf(bone));
    assert!(app.frame().contains(&End(pair(head, chest))));
    app.entity(model).remove::<CollisionOwner>();
    assert!(app.frame().contains(&Start(pair(head, chest))));
}

#[test]
fn a_level_of_tiles_under_an_owner_starts_nothing() {
    let mut app = TestApp::new();
    let level = app.spawn((CollisionOwner, Transform::default()));
    for i in 0..900 {
        app.spawn((
            Collider2d::rectangle(1.0, 1.0),
            Transform::from_xyz((i % 30) as f32, (i / 30) as f32, 0.0),
            ChildOf(level),
        ));
    }
    assert_eq!(app.frame(), []);
    app.spawn((CollisionOwner, Collider2d::circle(0.1), ChildOf(level)));
    assert_eq!(app.frame().len(), 1, "an owner under another is a thing of its own");
}

#[test]
fn a_sensor_gives_events_and_never_blocks() {
    let mut app = TestApp::new();
    let (sensor, visitor) = (app.spawn(ball_at(0.0, 0.0, 0.0)), app.spawn(ball_at(0.0, 0.9, 0.0)));
    let gets_through = |app: &mut TestApp| {
        let ball = Collider3d::sphere(0.1);
        app.ask(move |spatial: SpatialQuery3d| {
            spatial.move_and_slide(&ball, Vec3::NEG_X, Vec3::X, 2.0, &default()).position == Vec3::X
        })
    };
    assert_eq!(app.frame(), [Start(pair(sensor, visitor))]);
    assert!(!gets_through(&mut app));
    app.entity(sensor).insert(Sensor);
    assert!(app.frame().is_empty() && gets_through(&mut app));
    app.entity(sensor).remove::<Sensor>();
    assert!(app.frame().is_empty() && !gets_through(&mut app));

    app.entity(sensor).insert(ColliderDisabled);
    assert!(app.frame() == [End(pair(sensor, visitor))] && gets_through(&mut app));
    app.transform(sensor).translation.y += 0.1;
    assert_eq!(app.frame(), []);
    app.entity(sensor).remove::<ColliderDisabled>();
    assert_eq!(app.frame(), [Start(pair(sensor, visitor))]);
}

#[test]
fn a_pooled_bullet_hears_only_its_first_hit_and_is_new_when_reused() {
    #[derive(Resource, Default)]
    struct Heard(Vec<(bool, Entity)>);
    let pools: [fn(&mut EntityCommands); 2] =
        [|it| _ = it.insert(Disabled), |it| _ = it.insert(ColliderDisabled)];
    for (pool, waits) in pools.into_iter().flat_map(|pool| [(pool, false), (pool, true)]) {
        let mut app = TestApp::new();
        let [_, first, _] = [8.0, 4.0, 6.0].map(|x| app.spawn(ball_at(x, 0.0, 0.0)));
        let bullet = app.spawn((ball_at(0.0, 0.0, 0.0), Swept));
        app.init_resource::<Heard>();
        app.entity(bullet)
            .observe(
                move |hit: On<CollisionStart>, mut heard: ResMut<Heard>, mut commands: Commands| {
                    heard.0.push((true, hit.other));
                    pool(&mut commands.entity(hit.entity));
                },
            )
            .observe(|end: On<CollisionEnd>, mut heard: ResMut<Heard>| {
                heard.0.push((false, end.other))
            });
        for _ in 0..2 {
            app.transform(bullet).translation.x = 20.0;
            app.frame();
            if waits {
                app.frame();
            }
            app.transform(bullet).translation.x = 0.0;
            app.entity(bullet).remove::<(Disabled, ColliderDisabled)>();
        }
        app.frame();
        assert_eq!(
            app.world().resource::<Heard>().0,
            [(true, first), (false, first), (true, first), (false, first)]
        );
    }
}

#[test]
fn predicates_read_the_games_components() {
    #[derive(Component, PartialEq)]
    struct Team(u8);
    let mut app = TestApp::new();
    app.add_pair_filter(|In(pair): In<[Entity; 2]>, teams: Query<&Team>| {
        !teams.get_many(pair).is_ok_and(|[a, b]| a == b)
    });
    let [a, b] = [0.0, 0.5].map(|x| app.spawn((ball_at(x, 0.0, 0.0), Team(1))));
    assert_eq!((0..12).flat_map(|_| app.frame()).count(), 0);
    app.entity(b).insert(Team(2));
    assert_eq!(app.frame(), [Start(pair(a, b))]);
    app.ask(move |spatial: SpatialQuery3d, teams: Query<&Team>| {
        let is_enemy = |entity| teams.get(entity) == Ok(&Team(2));
        let enemies = SpatialQueryFilter::default().with_predicate(&is_enemy);
        assert_eq!(spatial.cast_ray(Vec3::NEG_X, Dir3::X, 9.0, &enemies).unwrap().entity, b);
    });
    app.entity(a).insert(Team(2));
    assert_eq!(app.frame(), [End(pair(a, b))]);
}

#[test]
fn a_list_of_overlaps_that_is_added_late_is_whole() {
    let mut app = TestApp::new();
    let [a, b, c] = [0.0, 0.9, -0.9].map(|x| app.spawn(ball_at(x, 0.0, 0.0)));
    app.frame();
    app.entity(a).insert(CollidingEntities::default());
    let listed = |app: &mut TestApp| {
        app.frame();
        let list = app.world().get::<CollidingEntities>(a).unwrap();
        (list.len(), list.contains(b), list.contains(c))
    };
    assert_eq!(listed(&mut app), (2, true, true));
    app.entity(b).despawn();
    assert_eq!(listed(&mut app), (1, false, true));
}

#[test]
fn casters_follow_their_entities_and_skip_their_owners() {
    let mut app = TestApp::new();
    let [near, far] = [5.0, 9.0].map(|y| app.spawn(ball_at(0.0, y, 0.0)));
    let body = app.spawn((CollisionOwner, ball_at(0.0, 0.0, 0.0)));
    let ray = RayCaster3d::new(Vec3::X * 0.25, Dir3::X);
    let eye =
        app.spawn((ray.clone().with_max_hits(9), ray.with_shape(Sphere::new(1.0)), ChildOf(body)));
    let hits = |app: &mut TestApp| {
        app.frame();
        let (rays, shapes) = app.world().entity(eye).components::<(&RayHits3d, &ShapeHits3d)>();
        Vec::from_iter(
            rays.iter()
                .chain(shapes.iter())
                .map(|hit| (hit.entity, (hit.distance * 100.0).round())),
        )
    };
    assert_eq!(hits(&mut app), []);
    app.transform(body).rotate_z(std::f32::consts::FRAC_PI_2);
    assert_eq!(hits(&mut app), [(near, 425.0), (far, 825.0), (near, 325.0)]);
    app.entity(eye).get_mut::<RayCaster3d>().unwrap().enabled = false;
    assert_eq!(hits(&mut app), [(near, 325.0)]);
}
