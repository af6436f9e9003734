//! DXF in its plainest form: release 12, with arcs, and the plate's outline on a layer of its own.

use super::{Text, fit_arcs};
use crate::hologram::Hologram;

pub(super) fn write(hologram: &Hologram) -> Text {
    let settings = &hologram.report.settings;
    let mut text = Text::from(
        "0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n9\n$INSUNITS\n70\n4\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n",
    );
    let [width, height] = settings.plate;
    for [[x1, y1], [x2, y2]] in
        [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]].array_windows()
    {
        text.push(&format!("0\nLINE\n8\nPLATE\n10\n{x1}\n20\n{y1}\n11\n{x2}\n21\n{y2}\n"));
    }
    hologram.write_cuts(&mut text, 1024, |text, cuts| {
        let mut arcs = Vec::new();
        for cut in cuts {
            fit_arcs(&cut, settings.tolerance, &mut arcs);
            for arc in &arcs {
                // A DXF arc always runs anticlockwise.
                let ends =
                    if arc.is_clockwise() { [arc.end, arc.start] } else { [arc.start, arc.end] };
                let [from, to] =
                    ends.map(|end| (end - arc.center).to_angle().to_degrees().rem_euclid(360.0));
                text.push("0\nARC\n8\nGROOVES\n10\n")
                    .number(arc.center.x, 5)
                    .push("\n20\n")
                    .number(arc.center.y, 5);
                text.push("\n40\n").number(arc.center.distance(arc.start), 5);
                text.push("\n50\n").number(from, 7).push("\n51\n").number(to, 7).push("\n");
            }
        }
    });
    text.push("0\nENDSEC\n0\nEOF\n");
    text
}
