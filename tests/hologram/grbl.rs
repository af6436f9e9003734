//! A model of GRBL 1.1 that shares nothing with the library's: it reads a program's text, cuts arcs
//! as chords, rounds them to steps, and replans its 15 blocks before it runs each one.

use bevy::math::{DVec2, DVec3};

use crate::readers::words;

const BUFFER: usize = 15;
const ARC_TOLERANCE: f64 = 0.002;
const JUNCTION_DEVIATION: f64 = 0.01;

pub struct Grbl {
    pub steps_per_mm: f64,
    pub accelerations: DVec3,
    /// In millimetres a minute.
    pub max_rates: DVec3,
}

/// Speeds are in millimetres a second.
#[derive(Clone, Copy)]
pub struct Block {
    pub from: DVec3,
    pub to: DVec3,
    pub nominal: f64,
    pub is_of_arc: bool,
}

/// How a block was run.
pub struct Run {
    pub seconds: f64,
    pub slowest: f64,
}

impl Block {
    pub fn is_cutting(&self) -> bool {
        self.from.z < 0.0 && self.to.z < 0.0
    }

    fn unit(&self) -> DVec3 {
        (self.to - self.from).normalize()
    }
}

fn limit_by_axis(limits: DVec3, unit: DVec3) -> f64 {
    (0..3)
        .filter(|&axis| unit[axis] != 0.0)
        .map(|axis| limits[axis] / unit[axis].abs())
        .fold(f64::MAX, f64::min)
}

impl Grbl {
    pub fn new(steps_per_mm: f64, acceleration: f64) -> Self {
        Self {
            steps_per_mm,
            accelerations: DVec3::splat(acceleration),
            max_rates: DVec3::splat(3000.0),
        }
    }

    /// For a program in millimetres.
    pub fn blocks(&self, program: &str) -> Vec<Block> {
        let mut blocks = Vec::new();
        let (mut asked, mut reached, mut feed) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for words in program.lines().map(words) {
            let Some(&code @ 0.0..=3.0) = words.get(&'G') else { continue };
            let axis = |letter, index: usize| words.get(&letter).copied().unwrap_or(asked[index]);
            let target = DVec3::new(axis('X', 0), axis('Y', 1), axis('Z', 2));
            feed = words.get(&'F').copied().unwrap_or(feed);
            let mut ends = Vec::new();
            if code >= 2.0 {
                let center = asked.truncate() + DVec2::new(words[&'I'], words[&'J']);
                let (spoke, last) = (asked.truncate() - center, target.truncate() - center);
                let (radius, angle) = (spoke.length(), spoke.perp_dot(last).atan2(spoke.dot(last)));
                let count = (0.5 * angle * radius).abs()
                    / (ARC_TOLERANCE * (2.0 * radius - ARC_TOLERANCE)).sqrt();
                let turned = |chord: u32| {
                    DVec2::from_angle(angle * f64::from(chord) / count.floor()).rotate(spoke)
                };
                ends.extend(
                    (1..count as u32).map(|chord| (center + turned(chord)).extend(target.z)),
                );
            }
            for end in ends.into_iter().chain([target]) {
                let to = ((end * self.steps_per_mm).round() / self.steps_per_mm).with_z(end.z);
                if to != reached {
                    let most = limit_by_axis(self.max_rates, (to - reached).normalize());
                    let nominal = if code == 0.0 { most } else { most.min(feed) } / 60.0;
                    blocks.push(Block { from: reached, to, nominal, is_of_arc: code >= 2.0 });
                    reached = to;
                }
            }
            asked = target;
        }
        blocks
    }

    fn junction_speed(&self, before: &Block, after: &Block) -> f64 {
        let cosine = -before.unit().dot(after.unit());
        let speed = if cosine < -0.999999 {
            f64::MAX
        } else {
            let sine = (0.5 * (1.0 - cosine)).max(0.0).sqrt();
            let acceleration =
                limit_by_axis(self.accelerations, (after.unit() - before.unit()).normalize());
            (acceleration * JUNCTION_DEVIATION * sine / (1.0 - sine)).sqrt()
        };
        speed.min(before.nominal).min(after.nominal)
    }

    pub fn run(&self, blocks: &[Block]) -> Vec<Run> {
        /// Each block is run in this many slices of its length.
        const SLICES: u32 = 24;
        let acceleration = |block: &Block| limit_by_axis(self.accelerations, block.unit());
        let faster = |speed: f64, block: &Block, share: f64| {
            (speed * speed + 2.0 * acceleration(block) * block.from.distance(block.to) * share)
                .sqrt()
        };
        let mut entry = 0.0;
        let run = |(index, block): (usize, &Block)| {
            let buffer = &blocks[index..blocks.len().min(index + BUFFER)];
            let exit = buffer.array_windows().rev().fold(0.0, |exit, [before, after]| {
                faster(exit, after, 1.0).min(self.junction_speed(before, after))
            });
            let speed = |slice: u32| {
                let share = f64::from(slice) / f64::from(SLICES);
                faster(entry, block, share).min(faster(exit, block, 1.0 - share)).min(block.nominal)
            };
            let slice = block.from.distance(block.to) / f64::from(SLICES);
            let seconds = (0..SLICES).map(|it| slice / speed(it).midpoint(speed(it + 1))).sum();
            let slowest = speed(0).min(speed(SLICES));
            entry = speed(SLICES);
            Run { seconds, slowest }
        };
        blocks.iter().enumerate().map(run).collect()
    }

    pub fn minutes(&self, program: &str) -> f64 {
        self.run(&self.blocks(program)).iter().map(|run| run.seconds).sum::<f64>() / 60.0
    }
}
