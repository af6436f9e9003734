//! The plugin as a Bevy citizen.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use bevy::diagnostic::DiagnosticsStore;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_overlap::prelude::*;

use crate::app::Heard::{End, Start};
use crate::app::{TestApp, ball_at, pair};

#[test]
fn observers_hear_each_side_with_its_contact() {
    #[derive(Resource, Default)]
    struct Seen(Vec<(Entity, Contact<Vec3>)>);
    let mut app = TestApp::new();
    app.init_resource::<Seen>();
    let (a, b) = (app.spawn(ball_at(0.0, 0.0, 0.0)), app.spawn(ball_at(0.75, 0.0, 0.0)));
    for entity in [a, b] {
        app.entity(entity).observe(
            |hit: On<CollisionStart>, collisions: Collisions3d, mut seen: ResMut<Seen>| {
                seen.0.push((hit.entity, collisions.contact(hit.entity, hit.other).unwrap()));
            },
        );
    }
    assert_eq!(app.frame(), [Start(pair(a, b))]);
    assert_eq!(app.frame(), []);
    let seen = app
        .world()
        .resource::<Seen>()
        .0
        .iter()
        .map(|(entity, it)| (*entity, it.normal, it.depth, it.point.x));
    assert_eq!(Vec::from_iter(seen), [(a, Vec3::X, 0.25, 0.375), (b, Vec3::NEG_X, 0.25, 0.375)]);
}

#[test]
fn an_observer_may_despawn_what_it_hears_of() {
    let mut app = TestApp::new();
    app.add_observer(|hit: On<CollisionStart>, mut commands: Commands| {
        commands.entity(hit.other).try_despawn();
        commands.run_system_cached(sync_colliders);
    });
    (0..3).for_each(|_| _ = app.spawn(ball_at(0.0, 0.0, 0.0)));
    assert_eq!(app.frame().len(), 3);
    assert!(matches!(app.frame()[..], [End(_), End(_), End(_)]));
}

#[test]
fn every_start_gets_one_end_even_on_a_slow_fixed_step() {
    let partings: [fn(EntityWorldMut); 7] = [
        |it| it.despawn(),
        |mut it| _ = it.remove::<Collider3d>(),
        |mut it| _ = it.insert(Disabled),
        |mut it| _ = it.insert(CollisionLayers::new(0b10, 0b10)),
        |mut it| _ = it.insert(Collider3d::hypersphere(0.1)),
        |mut it| it.get_mut::<Transform>().unwrap().scale = Vec3::splat(0.1),
        |mut it| it.get_mut::<Transform>().unwrap().translation.x = f32::NAN,
    ];
    for (part, fixed) in partings.into_iter().flat_map(|part| [(part, false), (part, true)]) {
        let mut app =
            if fixed { TestApp::with(OverlapPlugin::new(FixedPostUpdate)) } else { TestApp::new() };
        app.insert_resource(Time::<Fixed>::from_hz(4.0))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)));
        let (a, b) = (app.spawn(ball_at(0.0, 0.0, 0.0)), app.spawn(ball_at(0.9, 0.0, 0.0)));
        assert_eq!((0..50).flat_map(|_| app.frame()).collect::<Vec<_>>(), [Start(pair(a, b))]);
        part(app.entity(b));
        assert_eq!((0..50).flat_map(|_| app.frame()).collect::<Vec<_>>(), [End(pair(a, b))]);
    }
}

#[test]
fn a_child_of_a_turning_parent_has_no_lag_and_no_hit_at_the_origin() {
    for plugin in
        [OverlapPlugin::default(), OverlapPlugin::new(FixedPostUpdate), OverlapPlugin::new(Update)]
    {
        let mut app = TestApp::with(plugin);
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.frame();
        let (_origin, target) =
            (app.spawn(ball_at(0.0, 0.0, 0.0)), app.spawn(ball_at(0.0, 10.0, 0.0)));
        let parent = app.spawn(Transform::from_scale(Vec3::splat(2.0)));
        let child = app.spawn((ball_at(5.0, 0.0, 0.0), ChildOf(parent)));
        assert_eq!(app.frame(), []);
        app.transform(parent).rotate_z(std::f32::consts::FRAC_PI_2);
        assert_eq!(app.frame(), [Start(pair(child, target))]);
    }
}

#[test]
fn a_spawn_between_propagation_and_the_step_has_its_true_pose() {
    let mut app = TestApp::new();
    app.spawn(ball_at(0.0, 0.0, 0.0));
    let spawn = |mut commands: Commands, mut count: Local<f32>| {
        *count += 1.0;
        commands.spawn(ball_at(2.0 * *count, 0.0, 0.0));
    };
    app.add_systems(PostUpdate, spawn.after(TransformSystems::Propagate).before(OverlapSystems));
    assert_eq!([app.frame(), app.frame()].concat(), []);
}

#[test]
fn dimensions_share_an_app_and_do_not_meet() {
    let mut app = TestApp::new();
    let flat = [0.0, 500.0].map(|z| {
        app.spawn((
            Collider2d::hypersphere(1.0),
            Transform::from_xyz(0.0, 0.0, z).with_scale(vec3(1.0, 1.0, z)),
        ))
    });
    app.spawn(ball_at(0.0, 0.0, 0.0));
    let four = [0.0, 1.9, 4.0]
        .map(|w| app.spawn((Collider4d::hypersphere(1.0), HyperPosition(Vec4::W * w))));
    let seven = [
        Collider::aabb(VecN([1.0; 7])),
        Collider::convex_hull([VecN([1.0; 7]), VecN([2.0; 7])]).unwrap(),
    ]
    .map(|it| app.spawn(it));
    assert_eq!(
        app.frame(),
        [pair(flat[0], flat[1]), pair(four[0], four[1]), pair(seven[0], seven[1])].map(Start)
    );
    app.entity(seven[1]).insert(HyperPosition(VecN([0.1; 7])));
    assert_eq!(app.frame(), [End(pair(seven[0], seven[1]))]);
    assert!(app.ask(|unused: Collisions<VecN<9>>| unused.is_empty()));
}

#[test]
fn scale_mirrors_and_stretches_exactly_and_an_aabb_never_turns() {
    let holds = |collider: Collider3d, transform: Transform, point: Vec3| {
        let mut app = TestApp::new();
        app.spawn((collider, transform));
        app.spawn((Collider3d::hypersphere(0.0), Transform::from_translation(point)));
        !app.frame().is_empty()
    };
    let (arm, mirror) = (
        Collider3d::capsule(Vec3::X, Vec3::X * 2.0, 0.1),
        Transform::from_scale(vec3(-1.0, 1.0, 1.0)),
    );
    assert!(holds(arm.clone(), mirror, Vec3::NEG_X) && !holds(arm, mirror, Vec3::X));
    let in_ellipsoid = |point| {
        holds(Collider3d::hypersphere(1.0), Transform::from_scale(vec3(5.0, 1.0, 1.0)), point)
    };
    assert!(in_ellipsoid(vec3(3.0, 0.799, 0.0)) && !in_ellipsoid(vec3(3.0, 0.801, 0.0)));
    let turned =
        Transform::from_rotation(Quat::from_rotation_z(0.8)).with_scale(vec3(2.0, 1.0, 1.0));
    let in_aabb = |point| holds(Collider3d::aabb(Vec3::ONE), turned, point);
    assert!(in_aabb(vec3(1.99, -0.99, 0.0)) && !in_aabb(vec3(0.0, 1.01, 0.0)));
}

#[test]
fn bad_colliders_are_reported_once_harm_no_other_and_recover() {
    let mut app = TestApp::new();
    let good = [0.0, 0.5].map(|x| app.spawn(ball_at(x, 0.0, 0.0)));
    let flat = app.spawn((
        Collider3d::hypersphere(0.1),
        Transform::from_xyz(-0.4, 0.0, 0.0).with_scale(vec3(1.0, 0.0, 1.0)),
    ));
    let bad = [
        flat,
        app.spawn(ball_at(f32::INFINITY, 0.0, 0.0)),
        app.spawn(Collider3d::hypersphere(-1.0)),
    ];
    let mut reports = Vec::new();
    for frame in 0..4 {
        bad.iter().for_each(|&entity| app.transform(entity).translation.y += 0.001);
        assert_eq!(
            app.frame(),
            Vec::from_iter((frame == 0).then_some(Start(pair(good[0], good[1]))))
        );
        reports.extend(app.world_mut().resource_mut::<Messages<InvalidCollider>>().drain());
    }
    assert_eq!(reports.iter().map(|report| report.entity).collect::<Vec<_>>(), bad);
    assert!(reports[2].to_string().contains("radius is -1"));
    app.transform(flat).scale = Vec3::ONE;
    assert_eq!(app.frame(), [Start(pair(good[0], flat))]);
}

#[test]
fn still_colliders_are_never_looked_at_again() {
    let (mut app, calls) = (TestApp::new(), Arc::new(AtomicUsize::new(0)));
    let counter = calls.clone();
    let watched = Collider2d::custom(move |way: Unit<Vec2>| {
        counter.fetch_add(1, Ordering::Relaxed);
        *way
    });
    app.add_plugins(OverlapDiagnosticsPlugin);
    (0..100).for_each(|x| {
        _ = app.spawn((watched.clone().unwrap(), Transform::from_xyz(x as f32 * 1.5, 0.0, 0.0)))
    });
    let mover = app.spawn((Collider2d::hypersphere(1.0), Transform::from_xyz(0.0, 50.0, 0.0)));
    assert_eq!(app.frame().len(), 99);
    calls.store(0, Ordering::Relaxed);
    for _ in 0..20 {
        app.transform(mover).translation.x += 1.0;
        assert_eq!(app.frame(), []);
    }
    assert_eq!(calls.load(Ordering::Relaxed), 0);
    let measured =
        |path| app.world().resource::<DiagnosticsStore>().get_measurement(&path).unwrap().value;
    type Paths = OverlapDiagnosticsPlugin;
    assert_eq!(
        [Paths::COLLIDERS, Paths::OVERLAPPING_PAIRS, Paths::CANDIDATE_PAIRS].map(measured),
        [101.0, 99.0, 0.0]
    );
}

#[test]
fn any_disabling_component_ends_pairs_and_a_pooled_collider_comes_back_where_it_was_put() {
    #[derive(Component, Default)]
    struct Asleep;
    #[derive(Component, Default)]
    #[component(storage = "SparseSet")]
    struct Stored;
    fn check<Hidden: Component + Default>(register: bool) {
        let mut app = TestApp::new();
        if register {
            app.register_disabling_component::<Hidden>();
        }
        let [here, there, pooled] = [0.0, 9.0, 0.0].map(|x| app.spawn(ball_at(x, 0.0, 0.0)));
        assert_eq!(app.frame(), [Start(pair(here, pooled))]);
        app.entity(pooled).insert((Hidden::default(), Transform::from_xyz(9.0, 0.0, 0.0)));
        assert_eq!([app.frame(), app.frame()].concat(), [End(pair(here, pooled))]);
        app.entity(pooled).remove::<Hidden>();
        assert_eq!(app.frame(), [Start(pair(there, pooled))]);
    }
    check::<Disabled>(false);
    check::<Asleep>(true);
    check::<Stored>(true);
}

#[test]
fn colliders_are_cloned_through_reflection() {
    let mut app = TestApp::new();
    let (original, copy) = (app.spawn(ball_at(0.0, 0.0, 0.0)), app.spawn(()));
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let reflect =
        registry.get_type_data::<ReflectComponent>(std::any::TypeId::of::<Collider3d>()).unwrap();
    let value = reflect.reflect(app.world().entity(original)).unwrap().to_dynamic();
    reflect.insert(&mut app.entity(copy), &*value, &registry);
    assert_eq!(app.frame(), [Start(pair(original, copy))]);
}

#[test]
fn pointers_pick_colliders() {
    use bevy::picking::backend::{PointerHits, ray::*};
    let mut app = TestApp::new();
    app.add_plugins(OverlapPickingPlugin).init_resource::<RayMap>().add_message::<PointerHits>();
    let (camera, solid, _missed) = (
        app.spawn(Camera::default()),
        app.spawn(ball_at(0.0, 0.0, 3.0)),
        app.spawn(ball_at(2.0, 0.0, 0.0)),
    );
    let flat = app.spawn((Collider2d::hypersphere(1.0), Transform::from_xyz(0.0, 0.0, 1.0)));
    app.spawn((ball_at(0.0, 0.0, 5.0), InheritedVisibility::HIDDEN));
    app.spawn((ball_at(0.0, 0.0, 7.0), bevy::camera::visibility::RenderLayers::layer(1)));
    let hidden = app.spawn((Transform::default(), Visibility::Hidden));
    app.spawn((Transform::default(), ChildOf(hidden), children![ball_at(0.0, 0.0, 6.0)]));
    let _round_the_camera = app.spawn(ball_at(0.0, 0.0, 10.0));
    let id = RayId::new(camera, bevy::picking::pointer::PointerId::Mouse);
    app.world_mut()
        .resource_mut::<RayMap>()
        .map
        .insert(id, Ray3d::new(Vec3::Z * 10.0, Dir3::NEG_Z));
    app.frame();
    let hits = app.world_mut().resource_mut::<Messages<PointerHits>>().drain().next().unwrap();
    assert_eq!(
        hits.picks.iter().map(|(entity, hit)| (*entity, hit.depth)).collect::<Vec<_>>(),
        [(solid, 6.5), (flat, 9.0)]
    );
}

#[test]
fn a_scene_being_made_gains_no_resource_and_an_app_sees_colliders_older_than_the_plugin() {
    let mut scene = World::new();
    let before = scene.iter_resources().count();
    scene.spawn((Collider3d::default(), Swept));
    assert_eq!(scene.iter_resources().count(), before);

    let mut app = App::new();
    app.world_mut().spawn_batch([Collider::<VecN<5>>::default(), default()]);
    app.add_plugins((MinimalPlugins, TransformPlugin, OverlapPlugin::default())).update();
    assert_eq!(app.world().resource::<Messages<CollisionStart>>().len(), 1);
}
