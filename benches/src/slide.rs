//! `move_and_slide`, beside Avian's: capsules walking over tiles among obstacles.

use std::time::Duration;

use avian3d::prelude as avian;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_overlap::prelude::*;
use fastrand::Rng;

use crate::Options;
use crate::apps::avian3d_shape;
use crate::scene::{Kind, random_direction, random_point, random_rotation};
use crate::table::{Table, race};

const STEPS: usize = 120;
const SECONDS: f32 = 1.0 / 60.0;

pub fn run(options: &Options) -> Vec<Table> {
    let (rng, mut app) = (&mut Rng::with_seed(options.seed), App::new());
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        OverlapPlugin::default(),
        avian::PhysicsPlugins::default(),
    ));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    let mut level: Vec<_> = (0..2_500)
        .map(|i| {
            (
                Kind::Cuboid(Vec3::ONE),
                Transform::from_xyz((i % 50 * 2 - 49) as f32, -1.0, (i / 50 * 2 - 49) as f32),
            )
        })
        .collect();
    level.extend((0..1_500).map(|i| {
        let position = (random_point(rng, 3) * 50.0).with_y(0.8);
        (
            Kind::random(i % 4, rng, 3, 1.5),
            Transform::from_translation(position).with_rotation(random_rotation(rng, 3)),
        )
    }));
    for (kind, transform) in level {
        app.world_mut().spawn((
            kind.ours::<Vec3>(),
            CollisionLayers::new(1, 0),
            avian3d_shape(&kind),
            avian::RigidBody::Static,
            transform,
        ));
    }
    (0..4).for_each(|_| app.update());

    let mut state = SystemState::<(SpatialQuery3d, avian::MoveAndSlide)>::new(app.world_mut());
    let (ours, theirs) = state.get(app.world()).unwrap();
    let (our_body, their_body) =
        (Kind::Capsule(0.5, 0.4).ours::<Vec3>(), avian3d_shape(&Kind::Capsule(0.5, 0.4)));
    let mut walker = || {
        (
            (random_point(rng, 3) * 35.0).with_y(0.92),
            (random_direction(rng, 2).xzy() * 5.0).with_y(-2.0),
        )
    };
    let is_free = |&(start, _): &(Vec3, Vec3)| {
        ours.shape_intersections(&our_body, start, &default()).is_empty()
    };
    let walkers: Vec<_> = std::iter::repeat_with(&mut walker).filter(is_free).take(200).collect();
    let walk = |step: &dyn Fn(Vec3, Vec3) -> Vec3| -> Vec<Vec3> {
        walkers
            .iter()
            .map(|&(start, velocity)| {
                (0..STEPS).fold(start, |position, _| step(position, velocity))
            })
            .collect()
    };
    let (config, filter, delta) = (default(), default(), Duration::from_secs_f32(SECONDS));
    let our_step = |position, velocity| {
        ours.move_and_slide(&our_body, position, velocity, SECONDS, &default()).position
    };
    let their_step = |position, velocity| {
        theirs
            .move_and_slide(
                &their_body,
                position,
                Quat::IDENTITY,
                velocity,
                delta,
                &config,
                &filter,
                |_| avian::MoveAndSlideHitResponse::Accept,
            )
            .position
    };
    let agreeing =
        walk(&our_step).iter().zip(walk(&their_step)).filter(|(a, b)| a.distance(*b) < 0.5).count();
    assert!(agreeing * 10 >= walkers.len() * 8, "only {agreeing} walkers end in the same place");

    let mut table = Table::new("Movement", &["Work", "Ours", "Avian", "Lead"]);
    let times = race(7, [&mut || _ = walk(&our_step), &mut || _ = walk(&their_step)]);
    table.versus(
        "One `move_and_slide` of a capsule",
        times.map(|seconds| seconds / (walkers.len() * STEPS) as f64),
    );
    vec![table]
}
