//! A whole character step, beside Jolt's: capsules walking over bumpy terrain.

use bevy::prelude::*;
use bevy_overlap::motion::Character;
use bevy_overlap::prelude::*;
use bevy_overlap::world::{Body, CollisionWorld};
use fastrand::Rng;

use crate::Options;
use crate::scene::{random_direction, random_point};
use crate::table::{Table, race};

pub const STEPS: usize = 200;
pub const SECONDS: f32 = 1.0 / 60.0;
pub const GRAVITY: f32 = 20.0;
const SAMPLES: u32 = 257;

/// A walker's start and its velocity.
pub type Walk = [Vec3; 2];

fn height(x: f32, z: f32) -> f32 {
    1.5 * (x / 5.0).sin() * (z / 7.0).cos() + 0.12 * (1.7 * x + 1.1 * z).sin()
}

pub fn run(options: &Options) -> Vec<Table> {
    let rng = &mut Rng::with_seed(options.seed);
    let at = |i: u32| 0.5 * i as f32 - 64.0;
    let vertex =
        |i: u32| vec3(at(i / SAMPLES), height(at(i / SAMPLES), at(i % SAMPLES)), at(i % SAMPLES));
    let vertices: Vec<Vec3> = (0..SAMPLES * SAMPLES).map(vertex).collect();
    let corners = (0..SAMPLES * (SAMPLES - 1)).filter(|i| i % SAMPLES < SAMPLES - 1);
    let triangles: Vec<_> = corners
        .flat_map(|i| [[i, i + 1, i + SAMPLES], [i + 1, i + SAMPLES + 1, i + SAMPLES]])
        .collect();
    let mut walk = || {
        let Vec3 { x, z, .. } = random_point(rng, 3) * 50.0;
        [vec3(x, height(x, z) + 1.0, z), random_direction(rng, 2).xzy() * 3.0]
    };
    let walks: Vec<Walk> = (0..500).map(|_| walk()).collect();

    // Layers keep the walkers from meeting each other, as Jolt's do not.
    let mut world = CollisionWorld::new();
    let terrain = Shape::trimesh(vertices.iter().copied(), triangles.iter().copied()).unwrap();
    world.insert(usize::MAX, Body::new(terrain, Vec3::ZERO));
    let capsule = Capsule3d::new(0.4, 1.0).to_shape().unwrap();
    for (key, [start, _]) in walks.iter().enumerate() {
        world.insert(
            key,
            Body::new(capsule.clone(), *start).with_layers(CollisionLayers::new(2, 1)),
        );
    }
    let character =
        Character::new(Vec3::NEG_Y * GRAVITY).with_step_height(0.4).with_snap_distance(0.5);
    let mut ours = || -> Vec<Vec3> {
        let mut characters = vec![character.clone(); walks.len()];
        let mut positions: Vec<Vec3> = walks.iter().map(|[start, _]| *start).collect();
        for _ in 0..STEPS {
            positions
                .iter()
                .enumerate()
                .for_each(|(key, &position)| _ = world.set_pose(key, position));
            for (key, character) in characters.iter_mut().enumerate() {
                character.velocity = walks[key][1].with_y(character.velocity.y);
                positions[key] = character.step(&world, key, SECONDS).unwrap().position;
            }
        }
        positions
    };

    #[cfg(feature = "jolt")]
    let times = {
        let jolt = crate::jolt::Terrain::new(&vertices, &triangles, walks.len());
        let agreeing =
            ours().iter().zip(jolt.walk(&walks)).filter(|(a, b)| a.distance(*b) < 1.0).count();
        assert!(agreeing * 10 >= walks.len() * 9, "only {agreeing} walkers end in the same place");
        race(7, [&mut || _ = ours(), &mut || _ = jolt.walk(&walks)])
    };
    #[cfg(not(feature = "jolt"))]
    let times = [race(7, [&mut || _ = ours()])[0], f64::NAN];
    let mut table = Table::new("Characters", &["Work", "Ours", "Jolt", "Lead"]);
    table.versus(
        "One step, with stairs and snapping on",
        times.map(|it| it / (walks.len() * STEPS) as f64),
    );
    vec![table]
}
