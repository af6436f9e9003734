//! Single queries between two shapes, and queries into a world.

use std::hint::black_box;
use std::sync::Arc;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_overlap::geometry::{Placed, Vector};
use bevy_overlap::prelude::*;
use fastrand::Rng;
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};

use crate::Options;
use crate::apps::SceneApp;
use crate::parry::{Parry, solid};
use crate::scene::{
    KIND_NAMES, Kind, Scene, Twist, random_direction, random_point, random_rotation,
};
use crate::table::{Table, geometric_mean, race, ratio};

/// Enough that no branch predictor learns them.
const CASES: usize = 8_192;
const QUERIES: [&str; 5] = ["Overlap", "Contact", "Distance", "Shape cast", "Ray cast"];

/// Seconds for each case, ours and theirs, once their answers are seen to agree.
pub fn compare<C>(cases: &[C], ours: impl Fn(&C) -> f32, theirs: impl Fn(&C) -> f32) -> [f64; 2] {
    let differing = cases.iter().filter(|case| (ours(case) - theirs(case)).abs() > 0.01).count();
    assert!(differing * 50 <= cases.len(), "{differing} of {} answers differ", cases.len());
    let (mut run_ours, mut run_theirs) = (
        || _ = black_box(cases.iter().map(&ours).sum::<f32>()),
        || _ = black_box(cases.iter().map(&theirs).sum::<f32>()),
    );
    race(9, [&mut run_ours, &mut run_theirs]).map(|seconds| seconds / cases.len() as f64)
}

struct Both<V: Parry> {
    shape: Shape<V>,
    pose: Pose<V>,
    parry: V::Body,
}

impl<V: Parry> Both<V> {
    fn new(kind: &Kind, position: Vec3, rng: &mut Rng) -> Self {
        let transform =
            Transform::from_translation(position).with_rotation(random_rotation(rng, V::DIM));
        Self {
            shape: kind.ours::<V>().shape().unwrap().clone(),
            pose: transform.compute_affine().into(),
            parry: V::body(kind, transform),
        }
    }

    #[inline(always)]
    fn placed(&self) -> Placed<'_, V> {
        self.shape.at(&self.pose)
    }
}

/// Pairs about as a broad phase would pass them on: near enough that half overlap.
fn near_pairs<V: Parry>(
    rng: &mut Rng,
    spread: f32,
    mut kinds: impl FnMut(&mut Rng) -> [Kind; 2],
) -> Vec<[Both<V>; 2]> {
    let mut pair = |_| {
        let [a, b] = kinds(rng);
        [Both::new(&a, Vec3::ZERO, rng), Both::new(&b, random_point(rng, V::DIM) * spread, rng)]
    };
    (0..CASES).map(&mut pair).collect()
}

fn overlap_times<V: Parry>(pairs: &[[Both<V>; 2]]) -> [f64; 2] {
    compare(
        pairs,
        |[a, b]| a.placed().overlaps(b.placed()).into(),
        |[a, b]| V::overlap(&a.parry, &b.parry),
    )
}

/// For each query, each pair of kinds with its times.
fn time_pairs<V: Parry>(seed: u64, results: &mut [Vec<(String, [f64; 2])>; 5]) {
    let (rng, kinds) = (&mut Rng::with_seed(seed), 2 * V::DIM + 1);
    for (first, second) in
        (0..kinds).flat_map(|first| (first..kinds).map(move |second| (first, second)))
    {
        let mut kinds =
            |rng: &mut Rng| [first, second].map(|which| Kind::random(which, rng, V::DIM, 1.0));
        let name = |kinds: &[usize]| {
            format!(
                "{}D {}",
                V::DIM,
                kinds.iter().map(|&it| KIND_NAMES[it]).collect::<Vec<_>>().join(" and ")
            )
        };
        let pairs = near_pairs::<V>(rng, 1.1, &mut kinds);
        let depth = |[a, b]: &[Both<V>; 2]| {
            black_box(a.placed().contact(b.placed())).map_or(-1.0, |contact| contact.depth)
        };
        let distance = |[a, b]: &[Both<V>; 2]| a.placed().distance(b.placed());

        // Casts start apart, and about half hit.
        let mut aimed = |_| {
            let ([a, b], from) = (kinds(rng), random_direction(rng, V::DIM) * 3.0);
            let [way, ray] = [1.5, 0.7].map(|spread| {
                Unit::new((random_point(rng, V::DIM) * spread - from).resize::<V>()).unwrap()
            });
            (Both::<V>::new(&a, from, rng), Both::<V>::new(&b, Vec3::ZERO, rng), way, ray)
        };
        let casts: Vec<_> = (0..CASES).map(&mut aimed).collect();
        let times = [
            overlap_times(&pairs),
            compare(&pairs, depth, |[a, b]| V::depth(&a.parry, &b.parry)),
            compare(&pairs, distance, |[a, b]| V::distance(&a.parry, &b.parry)),
            compare(
                &casts,
                |(a, b, way, _)| {
                    black_box(a.placed().cast_shape(*way, 9.0, b.placed()))
                        .map_or(-1.0, |hit| hit.distance)
                },
                |(a, b, way, _)| V::cast(&a.parry, **way, 9.0, &b.parry),
            ),
        ];
        results
            .iter_mut()
            .zip(times)
            .for_each(|(results, times)| results.push((name(&[first, second]), times)));
        if first == second {
            let times = compare(
                &casts,
                |(a, b, _, way)| {
                    black_box(b.placed().cast_ray(a.pose.translation(), *way, 9.0))
                        .map_or(-1.0, |hit| hit.distance)
                },
                |(a, b, _, way)| V::ray(a.pose.translation(), **way, 9.0, &b.parry),
            );
            results[4].push((name(&[first]), times));
        }
    }
}

pub fn pairs(options: &Options) -> Vec<Table> {
    let mut results = Default::default();
    time_pairs::<Vec2>(options.seed, &mut results);
    time_pairs::<Vec3>(options.seed, &mut results);
    let mut table = Table::new(
        "Single queries",
        &["Query", "Mean lead over Parry", "Least lead", "Rows that we lose"],
    );
    let mut detail = Table::new("Each pair", &["Query", "Ours", "Parry", "Lead"]);
    for (query, results) in QUERIES.into_iter().zip(&results) {
        let mut leads: Vec<_> =
            results.iter().map(|(name, [ours, theirs])| (theirs / ours, name)).collect();
        leads.sort_by(|a, b| a.0.total_cmp(&b.0));
        let describe = |&(lead, name): &(f64, &String)| format!("{} ({name})", ratio(lead));
        let lost: Vec<_> = leads.iter().filter(|(lead, _)| *lead < 1.0).map(describe).collect();
        let mean = geometric_mean(&leads.iter().map(|(lead, _)| *lead).collect::<Vec<_>>());
        table.row([
            query.into(),
            ratio(mean),
            describe(&leads[0]),
            if lost.is_empty() { "none".into() } else { lost.join(", ") },
        ]);
        results.iter().for_each(|(name, times)| detail.versus(&format!("{query}, {name}"), *times));
    }
    let polygon = Kind::Hull(
        (0..1024)
            .map(|i| {
                (Vec2::from_angle(i as f32 * std::f32::consts::TAU / 1024.0) * vec2(60.0, 40.0))
                    .extend(0.0)
            })
            .collect(),
    );
    let rng = &mut Rng::with_seed(options.seed);
    let polygons = [0, 1].map(|_| Both::<Vec2>::new(&polygon, Vec3::ZERO, rng));
    let mut pairs = near_pairs::<Vec2>(rng, 110.0, |_| [Kind::Ball(1.0), Kind::Ball(1.0)]);
    for (body, polygon) in pairs.as_flattened_mut().iter_mut().zip(polygons.iter().cycle()) {
        (body.shape, body.parry.1) = (polygon.shape.clone(), polygon.parry.1.clone());
    }
    let [ours, theirs] = overlap_times(&pairs);
    table.row(
        ["Overlap of two polygons of 1,024 vertices", &ratio(theirs / ours), "", ""]
            .map(String::from),
    );
    options.verbose.then_some(detail).into_iter().chain([table]).collect()
}

pub fn world(options: &Options) -> Vec<Table> {
    let scene = Arc::new(Scene::new(3, [0, 100_000], true, Twist::None, options.seed));
    let (mut app, parry, rng) =
        (SceneApp::ours(&scene), solid::World::new(&scene), &mut Rng::with_seed(options.seed));
    (0..3).for_each(|frame| app.update(frame));
    let mut state = SystemState::<SpatialQuery3d>::new(app.app.world_mut());
    let (spatial, filter) = (state.get(app.app.world()).unwrap(), &SpatialQueryFilter::default());
    let mut probe = |index: usize| {
        let kind = Kind::random(index % 4, rng, 3, 0.5);
        let body = Both::<Vec3>::new(&kind, random_point(rng, 3) * scene.half_size, rng);
        (body, kind.ours::<Vec3>(), Dir3::new(random_direction(rng, 3)).unwrap())
    };
    let mut kinds = 0..;
    let probes: Vec<_> = std::iter::repeat_with(|| probe(kinds.next().unwrap()))
        .filter(|(body, collider, _)| {
            spatial.shape_intersections(collider, body.pose, filter).is_empty()
        })
        .take(CASES)
        .collect();
    let body = |index: u32| &parry.bodies[index as usize];
    let found = |answer: f32| (answer >= 0.0).then_some(answer);
    let bounds = |probe: &Both<Vec3>| probe.parry.1.compute_aabb(&probe.parry.0);
    let grown = |node: Aabb, by: &Aabb| {
        Aabb::new(node.mins - by.half_extents(), node.maxs + by.half_extents())
    };

    let mut table =
        Table::new("Queries in a world of 100,000", &["Query", "Ours", "Parry", "Lead"]);
    let ray = compare(
        &probes,
        |(probe, _, way)| {
            spatial
                .cast_ray(probe.pose.translation(), *way, 50.0, filter)
                .map_or(-1.0, |hit| hit.distance)
        },
        |(probe, _, way)| {
            let ray = Ray::new(probe.parry.0.translation, solid::vector(**way));
            let hit = parry.still.cast_ray(&ray, 50.0, |index, limit| {
                found(<Vec3 as Parry>::ray(probe.pose.translation(), **way, limit, body(index)))
            });
            hit.map_or(-1.0, |hit| hit.1)
        },
    );
    let cast = compare(
        &probes,
        |(probe, collider, way)| {
            spatial
                .cast_shape(collider, probe.pose, *way, 50.0, filter)
                .map_or(-1.0, |hit| hit.distance)
        },
        |(probe, _, way)| {
            let own = bounds(probe);
            let ray = Ray::new(own.center(), solid::vector(**way));
            let hit = parry.still.find_best(
                50.0,
                |node, limit| {
                    grown(node.aabb(), &own).cast_local_ray(&ray, limit, true).unwrap_or(f32::MAX)
                },
                |index, limit| found(Vec3::cast(&probe.parry, **way, limit, body(index))),
            );
            hit.map_or(-1.0, |hit| hit.1)
        },
    );
    let distance = compare(
        &probes,
        |(probe, collider, _)| {
            spatial.closest_points(collider, probe.pose, 50.0, filter).unwrap().distance
        },
        |(probe, ..)| {
            let own = bounds(probe);
            let to_node = |node: Aabb| {
                (node.mins - own.maxs)
                    .max(own.mins - node.maxs)
                    .max(solid::vector(Vec3::ZERO))
                    .length()
            };
            parry
                .still
                .find_best(
                    50.0,
                    |node, _| to_node(node.aabb()),
                    |index, _| Some(<Vec3 as Parry>::distance(&probe.parry, body(index))),
                )
                .unwrap()
                .1
        },
    );
    let large: Vec<_> = (0..CASES).map(|index| Kind::random(index % 4, rng, 3, 1.5)).collect();
    let large: Vec<_> = large
        .iter()
        .map(|kind| {
            (
                Both::<Vec3>::new(kind, random_point(rng, 3) * scene.half_size, rng),
                kind.ours::<Vec3>(),
            )
        })
        .collect();
    let contact = compare(
        &large,
        |(probe, collider)| {
            let others = spatial.shape_intersections(collider, probe.pose, filter).into_iter();
            others
                .filter_map(|other| probe.placed().contact(spatial.get(other)?))
                .fold(0.0, |deepest, it| it.depth.max(deepest))
        },
        |(probe, _)| {
            parry
                .still
                .intersect_aabb(&bounds(probe))
                .map(|index| Vec3::depth(&probe.parry, body(index)))
                .fold(0.0, f32::max)
        },
    );
    for (name, times) in [
        ("Ray cast", ray),
        ("Shape cast", cast),
        ("Distance to the nearest", distance),
        ("Contacts of a shape", contact),
    ] {
        table.versus(name, times);
    }
    vec![table]
}
