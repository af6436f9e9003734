//! SVG that cutters import at true size: millimetres, absolute commands, and no transforms or styles.

use super::{Text, harmless};
use crate::hologram::Hologram;

/// A short Bézier's slope, and so its glint, hangs on its last decimals.
const DECIMALS: u32 = 6;

pub(super) fn write(hologram: &Hologram) -> Text {
    let [width, height] = hologram.report.settings.plate;
    let mut text = Text::from(&*format!(
        r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">
<title>Specular hologram of {name}</title>
<g id="plate" fill="none" stroke="#ff0000" stroke-width="0.1">
<rect x="0" y="0" width="{width}" height="{height}" fill="none"/>
</g>
<g id="grooves" fill="none" stroke="#000000" stroke-width="0.05">
"##,
        name = harmless(&hologram.name)
    ));
    let cuts_in_path = hologram.route.len().div_ceil(8).clamp(4096, 16_384);
    hologram.write_cuts(&mut text, cuts_in_path, |text, cuts| {
        // SVG's y points down.
        let mut put = |lead, point: glam::DVec2| {
            _ = text
                .push(lead)
                .number(point.x, DECIMALS)
                .push(" ")
                .number(height - point.y, DECIMALS)
        };
        for (index, cut) in cuts.enumerate() {
            put(if index == 0 { "<path fill=\"none\" d=\"M" } else { "\nM" }, cut.ends()[0]);
            for curve in cut.beziers() {
                [" C", " ", " "]
                    .into_iter()
                    .zip(&curve.0[1..])
                    .for_each(|(lead, &point)| put(lead, point));
            }
        }
        text.push("\"/>\n");
    });
    text.push("</g>\n</svg>\n");
    text
}
