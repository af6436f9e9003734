//! Whole frames.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_overlap::geometry::Pose;
use bevy_overlap::prelude::Dimension;

use crate::Options;
use crate::apps::SceneApp;
use crate::parry::Parry;
use crate::scene::{Scene, Twist};
use crate::table::{Table, geometric_mean, median, ratio, time};

pub type Pairs = BTreeSet<[usize; 2]>;

pub trait Engine {
    /// Moves the bodies to where they are on `frame`, and returns the seconds that count.
    fn step(&mut self, frame: usize) -> f64;
    fn pairs(&self) -> Pairs;
}

const ROUNDS: usize = 5;
const FRAMES_IN_ROUND: usize = 40;
/// A slow engine leaves a round early, after this many seconds.
const PATIENCE: f64 = 0.5;

/// Each engine's median frame, and the pairs that all agree on at the end.
fn measure(scene: &Scene, engines: &mut [Box<dyn Engine>]) -> (Vec<f64>, usize) {
    let mut times = vec![Vec::new(); engines.len()];
    for _ in 0..ROUNDS {
        for (engine, times) in engines.iter_mut().zip(&mut times) {
            let mut spent = 0.0;
            for _ in 0..FRAMES_IN_ROUND {
                spent += *times.push_mut(engine.step(times.len() + 1));
                if spent > PATIENCE {
                    break;
                }
            }
        }
    }
    // The last frame is repeated for the plugins that report a frame late.
    let last = ROUNDS * FRAMES_IN_ROUND + 1;
    engines.iter_mut().for_each(|engine| (0..3).for_each(|_| _ = engine.step(last)));
    let ours = engines[1].pairs();
    for (number, engine) in engines.iter().enumerate().skip(2) {
        let differing: Vec<_> = ours.symmetric_difference(&engine.pairs()).copied().collect();
        let gap = if scene.dimensions == 2 { gap::<Vec2> } else { gap::<Vec3> };
        let clear = differing.iter().filter(|&&pair| gap(scene, pair, last) > 2e-3).count();
        assert!(
            clear * 1000 <= ours.len(),
            "engine {number} differs on {clear} of {} pairs that are not at the boundary",
            ours.len()
        );
    }
    // The first frames build things.
    (times.into_iter().map(|times| median(times[2..].to_vec())).collect(), ours.len())
}

/// How far a pair is from just touching.
fn gap<V: Dimension>(scene: &Scene, pair: [usize; 2], frame: usize) -> f32 {
    let [a, b] = pair.map(|i| {
        (
            scene.bodies[i].kind.ours::<V>(),
            Pose::<V>::from(scene.transform(i, frame).compute_affine()),
        )
    });
    let [a, b] = [&a, &b].map(|(collider, pose)| collider.shape().unwrap().at(pose));
    a.contact(b).map_or(a.distance(b), |contact| contact.depth)
}

/// The frames of the empty app, ours, Parry and, with `plugins`, Avian and bevy_rapier.
pub fn time_scene(scene: Scene, plugins: bool) -> ([f64; 5], usize) {
    let scene = Arc::new(scene);
    let parry = if scene.dimensions == 2 { Vec2::engine(&scene) } else { Vec3::engine(&scene) };
    let mut engines: Vec<Box<dyn Engine>> =
        vec![Box::new(SceneApp::empty(&scene)), Box::new(SceneApp::ours(&scene)), parry];
    if plugins {
        engines.extend(
            [SceneApp::avian(&scene), SceneApp::rapier(&scene)].map(|app| Box::new(app) as _),
        );
    }
    let (times, pairs) = measure(&scene, &mut engines);
    (std::array::from_fn(|i| times.get(i).copied().unwrap_or(f64::NAN)), pairs)
}

/// Other seeds change the number of bodies too.
fn resized(count: usize, seed: u64) -> usize {
    if seed == 0 {
        count
    } else {
        count * fastrand::Rng::with_seed(seed + count as u64).usize(60..180) / 100
    }
}

pub fn ordinary(options: &Options) -> Vec<Table> {
    let columns = [
        "Scene",
        "Pairs",
        "Empty app",
        "Our frame",
        "Avian",
        "bevy_rapier",
        "Frame's lead",
        "Our cost",
        "Parry",
        "Cost's lead",
    ];
    let (mut table, mut leads) = (Table::new("Frames", &columns), Vec::new());
    for (name, dimensions, counts, mixed) in [
        ("2D, 10,000 circles", 2, [10_000, 0], false),
        ("2D, 10,000 mixed", 2, [10_000, 0], true),
        ("3D, 10,000 spheres", 3, [10_000, 0], false),
        ("3D, 10,000 mixed", 3, [10_000, 0], true),
        ("3D, 1,000 moving among 100,000", 3, [1_000, 100_000], true),
        ("3D, 100,000 mixed", 3, [100_000, 0], true),
        ("3D, 200 mixed", 3, [200, 0], true),
        ("3D, 10 mixed", 3, [10, 0], true),
    ] {
        let scene = Scene::new(
            dimensions,
            counts.map(|count| resized(count, options.seed)),
            mixed,
            Twist::None,
            options.seed,
        );
        let ([empty, ours, parry, avian, rapier], pairs) = time_scene(scene, !options.no_plugins);
        // A few colliders can cost less than the empty app's frames vary.
        let cost = if ours > empty { ours - empty } else { f64::NAN };
        let (cost_lead, frame_lead) = (parry / cost, avian.min(rapier) / ours);
        let [empty, frame, avian, rapier, cost, parry] =
            [empty, ours, avian, rapier, cost, parry].map(time);
        table.row([
            name.into(),
            pairs.to_string(),
            empty,
            frame,
            avian,
            rapier,
            ratio(frame_lead),
            cost,
            parry,
            ratio(cost_lead),
        ]);
        if counts[0] >= 1_000 {
            table.bars.push((name.into(), [cost_lead, frame_lead]));
            leads.push([frame_lead, cost_lead]);
        }
    }
    let [frame, cost] = [0, 1]
        .map(|i| ratio(geometric_mean(&leads.iter().map(|lead| lead[i]).collect::<Vec<_>>())));
    table.row(
        ["Mean of the large scenes", "", "", "", "", "", &frame, "", "", &cost].map(String::from),
    );
    vec![table]
}

pub fn hard(options: &Options) -> Vec<Table> {
    let (mut table, mut leads) =
        (Table::new("Hard scenes", &["3D, 10,000 mixed", "Our cost", "Parry", "Lead"]), Vec::new());
    for (name, twist) in [
        ("Sizes spread over 1:1,000", Twist::SpreadSizes),
        ("One huge floor", Twist::HugeFloor),
        ("Tight clusters in a vast world", Twist::Clusters),
        ("A tall stack", Twist::Stack),
        ("Everything teleporting", Twist::Teleporting),
        ("10% despawned and spawned each frame", Twist::Churn),
    ] {
        let ([empty, ours, parry, ..], _) = time_scene(
            Scene::new(3, [resized(10_000, options.seed), 0], true, twist, options.seed),
            false,
        );
        table.versus(name, [ours - empty, parry]);
        leads.push(parry / (ours - empty));
    }
    table.row(["Mean", "", "", &ratio(geometric_mean(&leads))].map(String::from));
    vec![table]
}
