//! The broad phase and the events, against brute force.

use std::collections::BTreeSet;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_overlap::geometry::Vector;
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::app::{Heard, TestApp, pair};
use crate::oracle::{Kind, between, in_cube};

type Pairs = BTreeSet<[Entity; 2]>;

fn brute_force<V: Dimension>(
    colliders: Query<
        (Entity, &Collider<V>, &V::Global, Option<&CollisionLayers>),
        Without<ColliderDisabled>,
    >,
    parents: Query<&ChildOf, Allow<Disabled>>,
    owners: Query<(), (With<CollisionOwner>, Allow<Disabled>)>,
) -> Pairs {
    let body =
        |(entity, collider, global, layers): (_, &Collider<V>, _, Option<&CollisionLayers>)| {
            Some((
                entity,
                collider.shape().ok()?.clone(),
                collider.pose(V::pose(global)),
                layers.copied().unwrap_or_default(),
            ))
        };
    let owner = |entity| {
        std::iter::once(entity)
            .chain(parents.iter_ancestors(entity))
            .find(|&it| owners.contains(it))
            .unwrap_or(entity)
    };
    let bodies: Vec<_> = colliders.iter().filter_map(body).collect();
    let all = bodies.iter().enumerate().flat_map(|(i, a)| bodies[..i].iter().map(move |b| (a, b)));
    all.filter(|(a, b)| {
        a.3.interacts_with(b.3) && a.1.at(&a.2).overlaps(b.1.at(&b.2)) && owner(a.0) != owner(b.0)
    })
    .map(|(a, b)| pair(a.0, b.0))
    .collect()
}

/// Runs a frame, plays its events onto `open`, and checks that and `Collisions`.
fn check_frame<V: Dimension>(
    app: &mut TestApp,
    open: &mut Pairs,
    anything_moved: bool,
) -> Vec<Heard> {
    let events = app.frame();
    for event in &events {
        match event {
            Heard::Start(pair) => assert!(open.insert(*pair), "a second start"),
            Heard::End(pair) => assert!(open.remove(pair), "an end with no start"),
        }
    }
    let mut truth = app.ask(brute_force::<V>);
    // A swept body also has the pairs that it met in passing, until it has stood still for a frame.
    let is_swept = |entity: &Entity| app.world().entity(*entity).contains::<Swept>();
    truth.extend(open.iter().filter(|pair| anything_moved && pair.iter().any(is_swept)));
    assert!(*open == truth, "{:?}", open.symmetric_difference(&truth).collect::<Vec<_>>());
    app.ask(move |collisions: Collisions<V>| {
        assert_eq!(collisions.iter().map(|(a, b)| pair(a, b)).collect::<Pairs>(), truth);
        assert_eq!((collisions.len(), collisions.iter().count()), (truth.len(), truth.len()));
        for &[a, b] in truth.iter().take(50) {
            assert!(collisions.contains(b, a) && collisions.contact(a, b).is_some());
            assert_eq!(
                collisions.colliding_with(a).count(),
                truth.iter().filter(|pair| pair.contains(&a)).count()
            );
        }
    });
    events
}

fn random_history<V: Dimension>(seed: u64) {
    let (mut app, rng, mut open) = (TestApp::new(), &mut Rng::with_seed(seed), Pairs::new());
    let mut entities: Vec<Entity> = Vec::new();
    let collider = |rng: &mut Rng| match rng.u32(..40) {
        0 => Collider::half_space(Unit::new(V::axis(1)).unwrap()),
        1 => Collider::hypersphere(f32::NAN),
        2..6 => Collider::aabb(V::splat(1.0)),
        _ => Collider::from(Kind::<V>::random(rng, 1.5, false).shape()),
    };
    let place = |rng: &mut Rng| {
        Transform::from_translation(in_cube(rng, 7.0))
            .with_rotation(Quat::from_rotation_z(rng.f32() * 7.0))
    };
    for _frame in 0..150 {
        // Quiet spells let bodies come to rest, and busy ones wake them.
        let edits = [0, 0, 1, 4, 60][rng.usize(..5)];
        for _ in 0..edits {
            entities.retain(|&entity| app.world().get_entity(entity).is_ok());
            if entities.len() < 20 || rng.u32(..6) == 0 {
                entities.push(app.spawn((collider(rng), place(rng))));
                continue;
            }
            let index = rng.usize(1..entities.len());
            let mut entity = app.entity(entities[index]);
            match rng.u32(..30) {
                0 | 1 => entity.despawn(),
                2 => _ = entity.remove::<Collider<V>>(),
                3 | 4 => _ = entity.insert(collider(rng)),
                5 => _ = entity.insert(Disabled),
                6 | 7 => _ = entity.remove::<Disabled>(),
                8 => _ = entity.insert(CollisionLayers::new(rng.u32(1..4), rng.u32(..4))),
                9 => _ = entity.remove::<CollisionLayers>(),
                10 => _ = entity.insert(ChildOf(entities[rng.usize(..index)])),
                11 => _ = entity.remove::<ChildOf>(),
                12 => {
                    entity.get_mut::<Transform>().unwrap().scale =
                        Vec3::from_fn(|_| [-1.0, 0.0, 0.5, 1.0, 2.0][rng.usize(..5)])
                }
                13 => app
                    .world_mut()
                    .run_system_cached::<Result, _, _>(sync_colliders)
                    .unwrap()
                    .unwrap(),
                22 | 23 => _ = entity.insert(Swept),
                24 => _ = entity.remove::<Swept>(),
                25 => _ = entity.insert(CollisionOwner),
                26 => _ = entity.remove::<CollisionOwner>(),
                27 => _ = entity.insert(ColliderDisabled),
                28 | 29 => _ = entity.remove::<ColliderDisabled>(),
                14..17 => _ = entity.insert(place(rng)),
                _ => {
                    entity.get_mut::<Transform>().unwrap().translation += in_cube::<Vec3>(rng, 0.5)
                }
            }
        }
        check_frame::<V>(&mut app, &mut open, edits > 0);
    }
    entities.into_iter().for_each(|entity| _ = app.world_mut().try_despawn(entity));
    check_frame::<V>(&mut app, &mut open, false);
    assert!(open.is_empty());
}

#[test]
fn any_history_matches_brute_force() {
    (0..4).for_each(random_history::<Vec2>);
    (4..8).for_each(random_history::<Vec3>);
}

/// Enough bodies to use every thread.
fn hard_layout(layout: fn(&mut Rng) -> (Vec3, f32)) -> Vec<Heard> {
    let (mut app, rng, mut open) = (TestApp::new(), &mut Rng::with_seed(9), Pairs::new());
    let mut spawn = |(position, radius)| {
        app.spawn((Collider3d::hypersphere(radius), Transform::from_translation(position)))
    };
    let entities: Vec<Entity> = (0..2_500).map(|_| spawn(layout(rng))).collect();
    let mut events = Vec::new();
    for moving in [0, 2_500, 100] {
        entities[..moving]
            .iter()
            .for_each(|&entity| app.transform(entity).translation += in_cube::<Vec3>(rng, 0.3));
        events.extend(check_frame::<Vec3>(&mut app, &mut open, true));
    }
    assert!(open.len() > 100);
    events
}

#[test]
fn hard_layouts_match_brute_force() {
    hard_layout(|rng| (in_cube(rng, 60.0), 0.02 / between(rng, 0.001, 1.0).powf(1.1) + 0.3));
    hard_layout(|rng| {
        (in_cube::<Vec3>(&mut Rng::with_seed(rng.u64(..5)), 1e5) + in_cube::<Vec3>(rng, 6.0), 0.5)
    });
    hard_layout(|rng| (Vec3::Y * between(rng, 0.0, 2_000.0), 0.5));
    hard_layout(|rng| (Vec3::X * rng.u32(..100) as f32 * 3.0, 0.1));
}

/// A process has one pool of threads, so this test runs itself again with pools of other sizes.
#[test]
fn events_and_crowds_are_the_same_with_any_number_of_threads() {
    const THREADS: &str = "BEVY_OVERLAP_TEST_THREADS";
    if let Ok(threads) = std::env::var(THREADS) {
        let threads = threads.parse().unwrap();
        let pool =
            ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
        assert_eq!(pool.thread_num(), threads);
        return println!(
            "\nevents {:?} {:?}",
            hard_layout(|rng| (in_cube(rng, 10.0), 0.5)),
            crate::characters::crowd()
        );
    }
    let [one, two, eight] = ["1", "2", "8"].map(|threads| {
        let mut test = std::process::Command::new(std::env::current_exe().unwrap());
        let output =
            test.args(["with_any_number_of_threads", "--nocapture"]).env(THREADS, threads).output();
        let text = String::from_utf8(output.unwrap().stdout).unwrap();
        text.lines().find(|line| line.starts_with("events [")).unwrap().to_owned()
    });
    assert!(one == two && one == eight);
}

/// Pierre Terdiman's box-pruning scene, whose answer is public.
#[test]
fn the_box_pruning_scene_has_its_known_pairs() {
    let (mut app, mut state) = (TestApp::new(), 42_u32);
    let mut rand = || {
        state = state.wrapping_mul(214_013).wrapping_add(2_531_011);
        (state >> 16) & 32_767
    };
    for _ in 0..10_000 {
        let center = Vec3::from_fn(|_| (rand() & 4095) as f32 - 2048.0);
        app.spawn((
            Collider3d::aabb(Vec3::from_fn(|_| (rand() & 127) as f32)),
            Transform::from_translation(center),
        ));
    }
    assert_eq!(app.frame().len(), 11_811);
}

/// Linux tells a process its own resident size.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes minutes, and must have the process to itself"]
fn memory_stays_flat_over_a_million_frames() {
    let resident_pages = || -> usize {
        std::fs::read_to_string("/proc/self/statm")
            .unwrap()
            .split(' ')
            .nth(1)
            .unwrap()
            .parse()
            .unwrap()
    };
    let (mut app, rng, mut alive, mut open) =
        (TestApp::new(), &mut Rng::with_seed(1), Vec::new(), 0_i64);
    app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1));
    let mut run = |frames| {
        for _ in 0..frames {
            let place = Transform::from_translation(in_cube(rng, 3.0));
            alive.push(app.spawn((
                Collider3d::from(Kind::random(rng, 1.0, false).shape()),
                place,
                Swept,
            )));
            let chosen = rng.usize(..alive.len());
            app.transform(alive[chosen]).translation = in_cube(rng, 3.0);
            if alive.len() > 50 {
                app.entity(alive.swap_remove(rng.usize(..50))).despawn();
            }
            open += app
                .frame()
                .iter()
                .map(|event| if matches!(event, Heard::Start(_)) { 1 } else { -1 })
                .sum::<i64>();
        }
        resident_pages()
    };
    let (warm, after) = (run(50_000), run(950_000));
    println!("{warm} pages, and then {after}");
    assert!(after <= warm + 256, "it grew from {warm} to {after} pages");
    assert_eq!(open as usize, app.ask(|collisions: Collisions3d| collisions.len()));
}
