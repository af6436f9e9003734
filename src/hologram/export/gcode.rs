//! G-code that every supported controller reads alike: ASCII, one command to a short line, fixed
//! decimals, and no word that means something else in another dialect.

use glam::DVec2;

use super::text::rounded;
use super::{Arc, Text, fit_arcs, harmless};
use crate::hologram::{Dialect, Hologram, Settings, Units};

/// The tool comes down rapidly to this height, in millimetres, and feeds from there.
pub(in crate::hologram) const APPROACH_HEIGHT: f64 = 0.5;

pub(super) fn write(hologram: &Hologram) -> Text {
    let report = &hologram.report;
    let (settings, program) = (&report.settings, Program::new(&report.settings));
    let mut text = program.begin(
        &[
            format!("Specular hologram of {}", harmless(&hologram.name)),
            format!("Lamp {} degrees above the normal", rounded(settings.light_altitude, 2)),
            format!("{} cuts, about {:.0} minutes", report.grooves, report.minutes),
        ],
        report.arc_tolerance_mm,
    );
    hologram.write_cuts(&mut text, 1024, |text, cuts| {
        let mut arcs = Vec::new();
        for cut in cuts {
            fit_arcs(&cut, settings.tolerance, &mut arcs);
            program.arcs(text, &arcs);
        }
    });
    program.end(&mut text);
    text
}

/// Writes strokes at one depth and feed. Each starts and ends at the safe height.
pub(in crate::hologram) struct Program<'a> {
    settings: &'a Settings,
    per_mm: f64,
    decimals: u32,
    /// Whole lines, or their ends, that every stroke repeats.
    plunge: String,
    lift: String,
    park: String,
    cut_feed: String,
}

impl<'a> Program<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let (per_mm, decimals) =
            if settings.units == Units::Inch { (1.0 / 25.4, 6) } else { (1.0, 4) };
        let number = |mm: f64| rounded(mm * per_mm, decimals);
        // Marlin's G0 moves at the last feed.
        let travel_feed = if settings.dialect == Dialect::Marlin {
            format!(" F{}", number(settings.rapid_feed))
        } else {
            String::new()
        };
        let approach = if settings.safe_height > APPROACH_HEIGHT {
            format!("G0 Z{}\n", number(APPROACH_HEIGHT))
        } else {
            String::new()
        };
        Self {
            plunge: format!(
                "{travel_feed}\n{approach}G1 Z{} F{}\n",
                number(-settings.cut_depth),
                number(settings.plunge_feed)
            ),
            lift: format!("G1 Z{}\n", number(settings.safe_height)),
            park: format!(
                "G1 Z{} F{}\n",
                number(settings.park_height.max(settings.safe_height)),
                number(settings.feed)
            ),
            cut_feed: format!(" F{}", number(settings.feed)),
            settings,
            per_mm,
            decimals,
        }
    }

    /// `remarks` must hold nothing but letters, digits and plain punctuation.
    pub fn begin(&self, remarks: &[String], arc_tolerance: f64) -> Text {
        let (settings, mut text) = (self.settings, Text::default());
        let ([width, height], [x, y]) =
            (settings.plate.map(|mm| rounded(mm, 3)), settings.origin.map(|mm| rounded(mm, 3)));
        let standing = [
            format!("Plate {width} x {height} mm, Z0 on its surface"),
            format!("X0 Y0 is {x}, {y} mm from its lower left corner"),
            "Drag the tool with the spindle off".into(),
            match settings.dialect {
                Dialect::Grbl => {
                    format!("Needs an arc tolerance, $12, of {arc_tolerance} mm or less")
                }
                Dialect::LinuxCnc => {
                    format!("Needs an arc tolerance of {arc_tolerance} mm - arcs are exact")
                }
                Dialect::Marlin => {
                    format!("Needs arc tolerance {arc_tolerance} mm - MAX_ARC_SEGMENT_MM 0.1")
                }
            },
        ];
        let (open, close) =
            if settings.dialect == Dialect::Marlin { ("; ", "\n") } else { ("(", ")\n") };
        for remark in remarks.iter().chain(&standing) {
            text.push(open)
                .push(&remark[..remark.len().min(Settings::LINE_LENGTH - 2)])
                .push(close);
        }
        let mut modes =
            String::from(if settings.units == Units::Inch { "G20\nG90\n" } else { "G21\nG90\n" });
        if settings.dialect != Dialect::Marlin {
            text.push("M5\n");
            modes += "G17\nG94\n";
        }
        if settings.dialect == Dialect::LinuxCnc {
            // Without Q0, shallow arcs are run as lines.
            modes += &format!("G40\nG64 P{} Q0\n", rounded(0.001 * self.per_mm, self.decimals));
        }
        text.push(&modes);
        for line in settings.header.lines() {
            text.push(line).push("\n");
        }
        // The user's header may have changed any of them.
        text.push(if settings.header.is_empty() { "" } else { &modes });
        // The tool may start on the plate, so the first lift is not rapid either.
        text.push(&self.park);
        text
    }

    pub fn end(&self, text: &mut Text) {
        text.push(&self.park);
        for line in self.settings.footer.lines() {
            text.push(line).push("\n");
        }
        text.push(if self.settings.dialect == Dialect::Marlin { "M400\n" } else { "M2\n" });
    }

    pub fn arcs(&self, text: &mut Text, arcs: &[Arc]) {
        let (mut tool, mut feed) = (self.enter(text, arcs[0].start), self.cut_feed.as_str());
        for arc in arcs {
            // From the rounded start, which is where the controller is.
            let offset = self.in_work(arc.center) - tool;
            tool = self.go(text, if arc.is_clockwise() { "G2 X" } else { "G3 X" }, arc.end);
            text.push(" I")
                .number(offset.x, self.decimals)
                .push(" J")
                .number(offset.y, self.decimals);
            text.push(std::mem::take(&mut feed)).push("\n");
        }
        text.push(&self.lift);
    }

    pub fn lines(&self, text: &mut Text, points: &[DVec2]) {
        self.enter(text, points[0]);
        for &point in &points[1..] {
            self.go(text, "G1 X", point);
            text.push(&self.cut_feed).push("\n");
        }
        text.push(&self.lift);
    }

    fn enter(&self, text: &mut Text, point: DVec2) -> DVec2 {
        let tool = self.go(text, "G0 X", point);
        text.push(&self.plunge);
        tool
    }

    /// Returns the position as it is written.
    #[inline]
    fn go(&self, text: &mut Text, command: &str, point: DVec2) -> DVec2 {
        let point = self.in_work(point);
        text.push(command).number(point.x, self.decimals).push(" Y").number(point.y, self.decimals);
        point.map(|coordinate| rounded(coordinate, self.decimals))
    }

    fn in_work(&self, point: DVec2) -> DVec2 {
        (point - DVec2::from(self.settings.origin)) * self.per_mm
    }
}
