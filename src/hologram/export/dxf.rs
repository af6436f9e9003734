//! DXF in its plainest form: release 12, with the plate's outline on a layer of its own. Each cut is
//! one polyline with bulges, since loose arcs have no order or direction and a cutter lifts between them.

use glam::DVec2;

use super::text::Text;
use crate::hologram::build::Hologram;
use crate::hologram::settings::{Blank, Settings};
use crate::hologram::toolpath::fit_arcs;

/// A short arc's slope, and so its glint, hangs on its last decimals.
const DECIMALS: u32 = 6;
const BULGE_DECIMALS: u32 = 9;
/// Cuts for each job of a thread.
const BATCH: usize = 1024;

pub(super) fn write(hologram: &Hologram) -> Text {
    let Settings { plate, machine, .. } = &hologram.report.settings;
    let mut text = Text::from(
        "0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n9\n$INSUNITS\n70\n4\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n",
    );
    if plate.blank == Blank::Rectangle {
        for [DVec2 { x: x1, y: y1 }, DVec2 { x: x2, y: y2 }] in plate.outline().array_windows() {
            text.push(&format!("0\nLINE\n8\nPLATE\n10\n{x1}\n20\n{y1}\n11\n{x2}\n21\n{y2}\n"));
        }
    }
    for (DVec2 { x, y }, radius) in plate.circles() {
        text.push(&format!("0\nCIRCLE\n8\nPLATE\n10\n{x}\n20\n{y}\n40\n{radius}\n"));
    }
    text.append_batches(0..hologram.grooves.len(), BATCH, |text, batch| {
        let mut arcs = Vec::new();
        for cut in hologram.grooves.in_order(batch) {
            fit_arcs(&cut, machine.tolerance, &mut arcs);
            text.push("0\nPOLYLINE\n8\nGROOVES\n66\n1\n10\n0\n20\n0\n30\n0\n70\n0\n");
            for arc in &arcs {
                vertex(text, arc.start);
                text.push("42\n").number((arc.sweep() / 4.0).tan(), BULGE_DECIMALS).push("\n");
            }
            vertex(text, cut.ends()[1]);
            text.push("0\nSEQEND\n8\nGROOVES\n");
        }
    });
    text.push("0\nENDSEC\n0\nEOF\n");
    text
}

fn vertex(text: &mut Text, point: DVec2) {
    text.push("0\nVERTEX\n8\nGROOVES\n10\n").number(point.x, DECIMALS);
    text.push("\n20\n").number(point.y, DECIMALS).push("\n");
}
