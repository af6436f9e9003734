//! The marks that a G-code program leaves.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use kurbo::Shape;

use super::engraving::Engraving;
use crate::hologram::curve::{Bezier, to_kurbo};
use crate::hologram::limits;
use crate::hologram::model::ModelError;
use crate::hologram::settings::{MM_PER_INCH, MachineSettings};
use crate::hologram::toolpath::{chord_ends, on_lattice};

/// How far a Bézier may be from its arc, as a share of the radius. Its slope must be true too.
const ARC_ACCURACY: f64 = 1e-7;

/// What one line of a program asks for.
#[derive(Default)]
struct Block {
    target: [Option<f64>; 3],
    offset: DVec2,
}

struct Interpreter<'a> {
    machine: &'a MachineSettings,
    engraving: &'a mut Engraving,
    tool: DVec3,
    /// The number of the last G0, G1, G2 or G3.
    motion: u8,
    mm_per_unit: f64,
    relative: bool,
    /// The last vertical move was a feed downward. On a warped plate, that may end above Z0.
    plunged: bool,
    /// The corners of the lines that have been cut since the last curve or lift.
    corners: Vec<DVec2>,
}

/// If the machine's steps are known, arcs become the chords that it would cut.
pub(super) fn read(
    text: &str,
    machine: &MachineSettings,
    engraving: &mut Engraving,
) -> Result<(), ModelError> {
    let mut interpreter = Interpreter {
        machine,
        engraving,
        tool: DVec3::ZERO,
        motion: 0,
        mm_per_unit: 1.0,
        relative: false,
        plunged: false,
        corners: Vec::new(),
    };
    for (line, number) in text.lines().zip(1..) {
        if let Some(block) = interpreter.parse(line, number)? {
            interpreter.run(&block);
        }
        let Engraving { curves, bends, .. } = &interpreter.engraving;
        if curves.len() + bends.len() + interpreter.corners.len() > limits::CURVES {
            return Err(ModelError::TooMany { what: "curves", limit: limits::CURVES });
        }
    }
    interpreter.end_lines();
    Ok(())
}

impl Interpreter<'_> {
    /// Takes the line's modes, and returns its move if it has one.
    fn parse(&mut self, line: &str, number: usize) -> Result<Option<Block>, ModelError> {
        let mut block = Block::default();
        let mut moves = true;
        for word in words(line, number) {
            match word? {
                ('G', code @ (0.0 | 1.0 | 2.0 | 3.0)) => self.motion = code as u8,
                ('G', 20.0) => self.mm_per_unit = MM_PER_INCH,
                ('G', 21.0) => self.mm_per_unit = 1.0,
                ('G', code @ (90.0 | 91.0)) => self.relative = code == 91.0,
                // These name positions that are not the tool's on the plate.
                ('G', 10.0 | 28.0 | 30.0 | 38.0..39.0 | 53.0 | 92.0) => moves = false,
                ('M', 117.0 | 118.0) => break,
                ('M', _) => moves = false,
                (axis @ 'X'..='Z', value) => {
                    block.target[axis as usize - 'X' as usize] = Some(value)
                }
                (axis @ 'I'..='J', value) => block.offset[axis as usize - 'I' as usize] = value,
                ('R', _) if self.motion >= 2 => {
                    return Err(ModelError::Unsupported(format!(
                        "an arc by its radius, on line {number}: use I and J"
                    )));
                }
                _ => {}
            }
        }
        let is_idle = block.target == [None; 3] && block.offset == DVec2::ZERO;
        Ok((moves && !is_idle).then_some(block))
    }

    fn run(&mut self, block: &Block) {
        let start = self.tool;
        for (axis, target) in block.target.into_iter().enumerate() {
            let base = if self.relative { start[axis] } else { 0.0 };
            self.tool[axis] = target.map_or(start[axis], |value| base + value * self.mm_per_unit);
        }
        let from = start.truncate();
        let to = self.tool.truncate();
        let is_arc = self.motion >= 2 && block.offset != DVec2::ZERO;
        if from == to && !is_arc {
            self.plunged = self.motion == 1 && self.tool.z < start.z;
            self.end_lines();
        } else if self.motion == 0 || !(self.plunged || self.tool.z <= 0.0) {
            self.end_lines();
        } else if is_arc {
            self.cut_arc(from, to, from + block.offset * self.mm_per_unit);
        } else {
            self.cut_line(from, to);
        }
    }

    fn cut_line(&mut self, from: DVec2, to: DVec2) {
        let ends =
            [from, to].map(|end| on_lattice(end, self.machine) + DVec2::from(self.machine.origin));
        if self.corners.is_empty() {
            self.corners.push(ends[0]);
        }
        if self.corners.last() != Some(&ends[1]) {
            self.corners.push(ends[1]);
        }
    }

    fn end_lines(&mut self) {
        self.engraving.add_lines(&self.corners);
        self.corners.clear();
    }

    fn cut_arc(&mut self, from: DVec2, to: DVec2, center: DVec2) {
        let spoke = from - center;
        let sign = if self.motion == 2 { -1.0 } else { 1.0 };
        let turn = sign * f64::atan2(spoke.perp_dot(to - center), spoke.dot(to - center));
        let sweep = sign * if turn > 0.0 { turn } else { turn + TAU };
        if self.machine.lattice().is_some() {
            return chord_ends(from, center, sweep, self.machine)
                .for_each(|end| self.cut_line(from, end));
        }
        self.end_lines();
        let radius = spoke.length();
        let center = to_kurbo(center + DVec2::from(self.machine.origin));
        let arc = kurbo::Arc::new(center, (radius, radius), spoke.y.atan2(spoke.x), sweep, 0.0);
        let curves = arc.path_segments(ARC_ACCURACY * radius).map(|it| Bezier::of(it.to_cubic()));
        self.engraving.curves.extend(curves);
    }
}

/// Each letter with its number, which is zero where a bare letter stands, as in Marlin's `G28 X`.
fn words(line: &str, number: usize) -> impl Iterator<Item = Result<(char, f64), ModelError>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        while let Some(comment) = rest.trim_start().strip_prefix('(') {
            rest = comment.split_once(')').map_or("", |(_, after)| after);
        }
        let letter = rest.trim_start().chars().next().filter(char::is_ascii_alphabetic)?;
        let tail = rest.trim_start()[1..].trim_start();
        let digits;
        (digits, rest) = tail.split_at(
            tail.find(|it: char| !it.is_ascii_digit() && !"+-.,".contains(it))
                .unwrap_or(tail.len()),
        );
        let value = if digits.is_empty() {
            Some(0.0)
        } else {
            digits.parse().ok().filter(|value: &f64| value.abs() < 1e9)
        };
        let wrong = || ModelError::Syntax {
            line: number,
            expected: "a number",
            found: digits.chars().take(40).collect(),
        };
        Some(value.map(|value| (letter.to_ascii_uppercase(), value)).ok_or_else(wrong))
    })
}
