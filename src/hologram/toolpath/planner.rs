//! How long a controller takes over its moves.
//!
//! Each straight block speeds up, cruises and slows down. Its ends are limited by the corners
//! there, and by the need to stop within the blocks that the controller has read ahead.

use glam::DVec3;

use super::controller::{LINUXCNC_TOLERANCE, chord_ends};
use super::moves::{Motion, Move, Phase};
use crate::hologram::settings::{Dialect, MachineSettings};

/// The blocks that GRBL and Marlin, and that LinuxCNC, hold at once.
const LOOK_AHEAD: usize = 15;
const LINUXCNC_LOOK_AHEAD: usize = 50;
/// A move shorter than this, in millimetres, is no step of any motor.
const NO_MOVE: f64 = 1e-6;

/// Speeds are in millimetres a second.
struct Block {
    length: f64,
    heading: DVec3,
    cruise: f64,
    acceleration: f64,
    /// The square of the speed at its start.
    entry: f64,
    /// A block that only stands for a neighbouring stroke has none.
    phase: Option<Phase>,
}

impl Block {
    /// How much the square of the speed can change along it.
    fn gain(&self) -> f64 {
        2.0 * self.acceleration * self.length
    }

    fn seconds(&self, exit: f64) -> f64 {
        let peak = (self.cruise * self.cruise).min((self.gain() + self.entry + exit) / 2.0);
        let ramps = (2.0 * peak - self.entry - exit) / (2.0 * self.acceleration);
        let ramping = (2.0 * peak.sqrt() - self.entry.sqrt() - exit.sqrt()) / self.acceleration;
        ramping + (self.length - ramps).max(0.0) / peak.sqrt()
    }
}

pub(super) struct Planner<'a> {
    machine: &'a MachineSettings,
    accelerations: DVec3,
    top_speeds: DVec3,
    deviation: f64,
    look_ahead: usize,
    blocks: Vec<Block>,
}

impl<'a> Planner<'a> {
    pub fn new(machine: &'a MachineSettings, accelerations: [f64; 3]) -> Self {
        let sideways = machine.rapid_feed;
        let top_feeds = DVec3::new(sideways, sideways, machine.z_rapid_feed.unwrap_or(sideways));
        let (deviation, look_ahead) = match machine.dialect {
            Dialect::LinuxCnc => (LINUXCNC_TOLERANCE, LINUXCNC_LOOK_AHEAD),
            Dialect::Grbl | Dialect::Marlin => (machine.junction_deviation, LOOK_AHEAD),
        };
        let accelerations = accelerations.into();
        Self {
            machine,
            accelerations,
            top_speeds: top_feeds / 60.0,
            deviation,
            look_ahead,
            blocks: Vec::new(),
        }
    }

    /// Tells `spend` the seconds of each block of one stroke, which follows a lift to `from`.
    pub fn time(&mut self, mut from: DVec3, moves: &[Move], mut spend: impl FnMut(Phase, f64)) {
        self.blocks.clear();
        self.add(DVec3::Z, f64::MAX, None);
        for &Move { to, motion, phase } in moves {
            match motion {
                Motion::Rapid => self.add(to - from, f64::MAX, Some(phase)),
                Motion::Line { feed } => self.add(to - from, feed, Some(phase)),
                Motion::Arc { feed, arc } => {
                    let mut start = arc.start;
                    for end in chord_ends(arc.start, arc.center, arc.sweep(), self.machine) {
                        self.add((end - start).extend(0.0), feed, Some(phase));
                        start = end;
                    }
                }
            }
            from = to;
        }
        self.add(DVec3::X, f64::MAX, None);
        self.limit_speeds();
        for [block, next] in self.blocks.array_windows() {
            block.phase.into_iter().for_each(|phase| spend(phase, block.seconds(next.entry)));
        }
    }

    fn add(&mut self, travel: DVec3, feed: f64, phase: Option<Phase>) {
        let length = travel.length();
        if length < NO_MOVE {
            return;
        }
        let heading = travel / length;
        let cruise = (feed / 60.0).min(along(self.top_speeds, heading));
        let entry = self.blocks.last().map_or(0.0, |before| {
            self.corner_speed_squared(before.heading, heading)
                .min(cruise.min(before.cruise).powi(2))
        });
        let acceleration = along(self.accelerations, heading);
        self.blocks.push(Block { length, heading, cruise, acceleration, entry, phase });
    }

    /// The speed round the circle that passes the corner within the junction deviation.
    fn corner_speed_squared(&self, before: DVec3, after: DVec3) -> f64 {
        let Some(turn) = (after - before).try_normalize() else { return f64::MAX };
        let half_cosine = ((1.0 + before.dot(after)) / 2.0).clamp(0.0, 1.0 - f64::EPSILON).sqrt();
        along(self.accelerations, turn) * self.deviation * half_cosine / (1.0 - half_cosine)
    }

    fn limit_speeds(&mut self) {
        let blocks = &mut self.blocks[..];
        let mut exit = 0.0;
        // What the blocks that are known, while the one before runs, can take off the speed.
        let mut braking = 0.0;
        for index in (0..blocks.len()).rev() {
            braking += blocks[index].gain();
            braking -= blocks.get(index + self.look_ahead - 1).map_or(0.0, Block::gain);
            let block = &mut blocks[index];
            block.entry = block.entry.min(exit + block.gain()).min(braking.max(0.0));
            exit = block.entry;
        }
        let mut reachable = 0.0;
        for block in blocks {
            block.entry = block.entry.min(reachable);
            reachable = block.entry + block.gain();
        }
    }
}

/// The most along `heading` that keeps each axis within its own limit.
fn along(limits: DVec3, heading: DVec3) -> f64 {
    (limits / heading.abs()).min_element()
}
