//! A hologram's G-code, whole or in parts, and the pass that checks its set-up.

use std::ops::Range;

use glam::DVec2;

use super::program::Program;
use super::text::{Text, harmless};
use crate::hologram::build::Hologram;
use crate::hologram::error::HologramError;
use crate::hologram::settings::Settings;
use crate::hologram::toolpath::{Motion, Move, Phase, Tool};

/// Cuts for each job of a thread.
const BATCH: usize = 1024;

impl Hologram {
    /// A whole program for some of the [`cuts`](Self::cuts), as for resuming a job. Its comments
    /// number the cuts from 1, so the one that it calls `Cut 500` has the index 499.
    pub fn gcode(&self, cuts: Range<usize>) -> Result<String, HologramError> {
        if cuts.is_empty() || cuts.end > self.grooves.len() {
            return Err(HologramError::NoSuchCut(self.grooves.len()));
        }
        Ok(write(self, cuts).finish())
    }

    /// Splits the cuts from the index `first` on into the fewest parts that each take no more than
    /// `minutes`. Every part has at least one cut.
    pub fn parts(&self, first: usize, minutes: f64) -> Vec<Range<usize>> {
        let mut parts: Vec<Range<usize>> = Vec::new();
        let mut spent = 0.0;
        for (index, &own) in self.timing.each.iter().enumerate().skip(first) {
            spent += f64::from(own);
            match parts.last_mut().filter(|_| spent <= minutes) {
                Some(part) => part.end += 1,
                None => {
                    parts.push(index..index + 1);
                    spent = own.into();
                }
            }
        }
        parts
    }
}

pub(super) fn write(hologram: &Hologram, cuts: Range<usize>) -> Text {
    let settings = &hologram.report.settings;
    let tool = || Tool::new(&settings.machine, hologram.surface.as_ref());
    let program = Program::new(settings, &tool());
    let mut text = program.begin(&describe(hologram, &cuts));
    program.allow_cutting(&mut text, true);
    text.append_batches(cuts, BATCH, |text, batch| {
        let mut tool = tool();
        for index in batch {
            program.remark(text, &format!("Cut {}", index + 1));
            program.write(text, tool.cut(&hologram.cut(index)));
        }
    });
    program.lift_to_park(&mut text);
    program.allow_cutting(&mut text, false);
    program.end(&mut text);
    text
}

fn describe(hologram: &Hologram, cuts: &Range<usize>) -> Vec<String> {
    let report = &hologram.report;
    let machine = &report.settings.machine;
    let own: f64 = hologram.timing.each[cuts.clone()].iter().copied().map(f64::from).sum();
    let [least, most] = report.minutes_range.map(|minutes| minutes * own / report.minutes);
    let time = match machine.acceleration {
        Some(_) => format!("about {own:.0} minutes"),
        None => format!("{least:.0} to {most:.0} minutes"),
    };
    let mut remarks = vec![
        format!("Specular hologram of {}", harmless(&hologram.name)),
        format!("Cuts {} to {} of {}, {time}", cuts.start + 1, cuts.end, report.grooves),
        format!("Expect glints within {:.2} mm of their places", report.glint_error_mm),
    ];
    if let Some([x, y]) = machine.lattice() {
        remarks.push(format!("Corners are on whole steps, at {x:.3} x {y:.3} a mm"));
    }
    remarks
}

/// G-code that traces the plate's edge at the park height, to check the set-up. It cuts nothing.
pub fn outline_pass(settings: &Settings) -> Result<String, HologramError> {
    settings.validate()?;
    let machine = &settings.machine;
    let program = Program::new(settings, &Tool::new(machine, None));
    let mut text = program.begin(&["Outline of the plate, traced above it".into()]);
    let step = |(index, point): (usize, DVec2)| Move {
        to: (point - DVec2::from(machine.origin)).extend(program.park),
        motion: if index == 0 { Motion::Rapid } else { Motion::Line { feed: machine.feed } },
        phase: Phase::Travel,
    };
    let moves: Vec<Move> = settings.plate.outline().into_iter().enumerate().map(step).collect();
    program.write(&mut text, &moves);
    program.end(&mut text);
    Ok(text.finish())
}
