//! How time and memory grow with the size of a job.

use std::sync::Arc;

use bevy_overlap::hologram::{Format, Hologram, Settings};

use crate::Options;
use crate::apps::SceneApp;
use crate::frames::time_scene;
use crate::memory::{held_by, usage};
use crate::models::ring;
use crate::scene::{Scene, Twist};
use crate::table::{Table, median, race, ratio};

pub fn run(options: &Options) -> Vec<Table> {
    let mut table = Table::new("Ten times the size", &["From", "Time", "Memory"]);
    let mut row = |name: &str, [small, large]: [[f64; 2]; 2]| {
        table.row([name.into(), ratio(large[0] / small[0]), ratio(large[1] / small[1])])
    };
    let scene = |count| Scene::new(3, [count, 0], true, Twist::None, options.seed);
    let cost = |count| {
        let ([empty, ours, ..], _) = time_scene(scene(count), false);
        ours - empty
    };
    // The sizes take turns, so that a noisy spell cannot flatter the ratio.
    let rounds = [[10_000, 100_000]; 3].map(|counts| counts.map(cost));
    let colliders = |(size, count): (usize, usize)| {
        let time = median(rounds.iter().map(|round| round[size]).collect());
        [time, held_by(SceneApp::ours, &Arc::new(scene(count)))]
    };
    row("10,000 colliders", [(0, 10_000), (1, 100_000)].map(colliders));
    // The depth is fixed, so that each groove has as many neighbours on a larger plate.
    let hologram = |(triangles, side): (usize, f64)| {
        let (model, mut settings) = (ring(triangles), Settings::default());
        settings.plate.size = [side + 50.0; 2];
        settings.subject.size = Some(side);
        settings.subject.depth = Some(10.0);
        let build = || Hologram::build(&model, &settings).unwrap().export(Format::Gcode);
        [race(3, [&mut || _ = build()])[0], usage(build).peak]
    };
    row("A hologram of 100,000 triangles", [(100_000, 100.0), (1_000_000, 100.0)].map(hologram));
    row("A hologram 250 mm wide, by area", [(10_000, 250.0), (10_000, 790.6)].map(hologram));
    vec![table]
}
