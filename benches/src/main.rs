//! Times bevy_overlap beside Avian, bevy_rapier and Parry, checks that they agree, and prints ratios.

mod apps;
mod characters;
mod frames;
mod hologram;
#[cfg(feature = "jolt")]
mod jolt;
mod levels;
mod memory;
mod models;
mod odds;
mod parry;
mod quality;
mod queries;
mod scaling;
mod scene;
mod slide;
mod table;

use std::path::PathBuf;

use clap::Parser;
use table::Table;

#[derive(Parser)]
pub struct Options {
    /// Run only these: frames, hard, pairs, world, levels, slide, characters, memory, hologram, quality, scaling, odds, crossover
    sections: Vec<String>,
    /// Other seeds give other scenes, with other sizes and mixes of shapes
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// A model to make holograms of. It can repeat, and the first is the one that is timed
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/models/knot.obj"))]
    model: Vec<PathBuf>,
    /// Also print each pair of shapes
    #[arg(long)]
    verbose: bool,
    /// Leave out Avian and bevy_rapier, which take most of the time
    #[arg(long)]
    no_plugins: bool,
    /// Rewrite the tables and the chart under docs/
    #[arg(long)]
    write: bool,
}

fn main() -> std::io::Result<()> {
    let options = Options::parse();
    let sections: [(&str, fn(&Options) -> Vec<Table>); 13] = [
        ("frames", frames::ordinary),
        ("hard", frames::hard),
        ("pairs", queries::pairs),
        ("world", queries::world),
        ("levels", levels::run),
        ("slide", slide::run),
        ("characters", characters::run),
        ("memory", memory::run),
        ("hologram", hologram::run),
        ("quality", quality::run),
        ("scaling", scaling::run),
        ("odds", odds::others),
        ("crossover", odds::crossover),
    ];
    // As an app would, before anything else can make pools of another size.
    bevy::app::TaskPoolOptions::default().create_default_pools();
    let wanted = sections.iter().filter(|(name, _)| {
        options.sections.is_empty() || options.sections.iter().any(|it| it == name)
    });
    let tables: Vec<Table> =
        wanted.flat_map(|(_, run)| run(&options)).inspect(|table| println!("{table}")).collect();
    if options.write { table::write_docs(&tables) } else { Ok(()) }
}
