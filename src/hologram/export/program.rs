//! G-code that every supported controller reads alike: ASCII, one command to a short line, no
//! exponents, and no word that means something else in another dialect.

use glam::{DVec2, DVec3};

use super::remarks::remarks;
use super::text::{Text, rounded};
use crate::hologram::settings::{
    Dialect, LINE_LENGTH, MM_PER_INCH, MachineSettings, Settings, Units,
};
use crate::hologram::toolpath::{Motion, Move, Phase, Tool};

/// How far LinuxCNC may round a corner, in millimetres.
const BLENDING: f64 = 0.001;

pub(super) struct Program<'a> {
    settings: &'a Settings,
    per_mm: f64,
    decimals: u32,
    /// Whether cutting moves need their z.
    follows_surface: bool,
    /// The z at which the tool passes over clamps.
    pub park: f64,
}

impl<'a> Program<'a> {
    pub fn new(settings: &'a Settings, tool: &Tool) -> Self {
        let machine = &settings.machine;
        let (per_mm, decimals) = match machine.units {
            Units::Inch => (MM_PER_INCH.recip(), 6),
            Units::Mm => (1.0, 4),
        };
        let park = tool.above_all(machine.park_height.max(machine.safe_height));
        Self { settings, per_mm, decimals, follows_surface: tool.follows_surface(), park }
    }

    fn is_marlin(&self) -> bool {
        self.settings.machine.dialect == Dialect::Marlin
    }

    /// It must hold nothing but letters, digits and plain punctuation.
    pub fn remark(&self, text: &mut Text, remark: &str) {
        let [open, close] = if self.is_marlin() { ["; ", "\n"] } else { ["(", ")\n"] };
        text.push(open).push(&remark[..remark.len().min(LINE_LENGTH - 2)]).push(close);
    }

    /// Sets the modes, and lifts the tool to the park height.
    pub fn begin(&self, own_remarks: &[String]) -> Text {
        let machine = &self.settings.machine;
        let mut text = Text::default();
        for remark in own_remarks.iter().chain(&remarks(self.settings, true)) {
            self.remark(&mut text, remark);
        }
        self.remark(&mut text, "Drag the tool with the spindle off");
        if !self.is_marlin() {
            text.push("M5\n");
        }
        self.set_modes(&mut text);
        if !machine.header.is_empty() {
            machine.header.lines().for_each(|line| _ = text.push(line).push("\n"));
            // The user's header may have changed any of them.
            self.set_modes(&mut text);
        }
        // The tool may start on the plate, so the first lift is not rapid either.
        self.lift_to_park(&mut text);
        text
    }

    fn set_modes(&self, text: &mut Text) {
        let MachineSettings { dialect, units, .. } = self.settings.machine;
        text.push(if units == Units::Inch { "G20\nG90\n" } else { "G21\nG90\n" });
        if dialect != Dialect::Marlin {
            text.push("G17\nG94\n");
        }
        if dialect == Dialect::LinuxCnc {
            // It keeps absolute arc centres from an earlier job. Marlin would take G91.1 for G91.
            text.push("G91.1\nG40\nG64");
            self.word(text, " P", BLENDING);
            // Without Q0, shallow arcs are run as lines.
            text.push(" Q0\n");
        }
    }

    /// Marlin's soft endstops hold the tool at the Z0 that it was homed to, so it would cut nothing.
    pub fn allow_cutting(&self, text: &mut Text, allowed: bool) {
        if self.is_marlin() {
            text.push(if allowed { "M211 S0\n" } else { "M211 S1\n" });
        }
    }

    pub fn lift_to_park(&self, text: &mut Text) {
        let motion = Motion::Line { feed: self.settings.machine.feed };
        self.write(text, &[Move { to: DVec3::Z * self.park, motion, phase: Phase::Vertical }]);
    }

    pub fn end(&self, text: &mut Text) {
        self.settings.machine.footer.lines().for_each(|line| _ = text.push(line).push("\n"));
        text.push(if self.is_marlin() { "M400\n" } else { "M2\n" });
    }

    /// The moves rely on no feed or position from before, so a program can start at any stroke.
    pub fn write(&self, text: &mut Text, moves: &[Move]) {
        let mut tool = DVec2::ZERO;
        let mut last_feed = None;
        for &Move { to, motion, phase } in moves {
            let (command, feed) = match motion {
                // Marlin's G0 moves at the last feed.
                Motion::Rapid => {
                    ("G0", self.is_marlin().then_some(self.settings.machine.rapid_feed))
                }
                Motion::Line { feed } => ("G1", Some(feed)),
                Motion::Arc { feed, arc } => {
                    (if arc.is_clockwise() { "G2" } else { "G3" }, Some(feed))
                }
            };
            text.push(command);
            let start = tool;
            if phase != Phase::Vertical {
                tool = DVec2::new(self.word(text, " X", to.x), self.word(text, " Y", to.y));
            }
            if phase == Phase::Vertical || phase == Phase::Cutting && self.follows_surface {
                self.word(text, " Z", to.z);
            }
            if let Motion::Arc { arc, .. } = motion {
                // From the rounded start, which is where the controller is.
                self.word(text, " I", arc.center.x - start.x);
                self.word(text, " J", arc.center.y - start.y);
            }
            if let Some(feed) = feed.filter(|&feed| last_feed.replace(feed) != Some(feed)) {
                self.word(text, " F", feed);
            }
            text.push("\n");
        }
    }

    /// Returns the millimetres that the controller will read.
    #[inline]
    fn word(&self, text: &mut Text, letter: &str, millimetres: f64) -> f64 {
        let value = millimetres * self.per_mm;
        text.push(letter).short_number(value, self.decimals);
        rounded(value, self.decimals) / self.per_mm
    }
}
