//! SVG that cutters import at true size: millimetres, absolute commands, and no transforms or styles.

use glam::DVec2;

use super::remarks::remarks;
use super::text::{Text, harmless};
use crate::hologram::build::Hologram;
use crate::hologram::settings::Blank;

/// A short Bézier's slope, and so its glint, hangs on its last decimals.
const DECIMALS: u32 = 6;
/// A path ends once it has this many bytes. libxml2, which Inkscape uses, refuses an attribute of
/// over 10 MB.
const LONGEST_PATH: usize = 4_000_000;

pub(super) fn write(hologram: &Hologram) -> Text {
    let settings = &hologram.report.settings;
    let [width, height] = settings.plate.size;
    let mut text = Text::from(&*format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">
<title>Specular hologram of {name}</title>
"#,
        name = harmless(&hologram.name)
    ));
    for remark in remarks(settings, false) {
        text.push(&format!("<!-- {remark} -->\n"));
    }
    text.push("<g id=\"plate\" fill=\"none\" stroke=\"#ff0000\" stroke-width=\"0.1\">\n");
    if settings.plate.blank == Blank::Rectangle {
        text.push(&format!(
            "<rect x=\"0\" y=\"0\" width=\"{width}\" height=\"{height}\" fill=\"none\"/>\n"
        ));
    }
    for (center, radius) in settings.plate.circles() {
        let x = center.x;
        let y = height - center.y;
        text.push(&format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"none\"/>\n"));
    }
    text.push("</g>\n<g id=\"grooves\" fill=\"none\" stroke=\"#000000\" stroke-width=\"0.05\">\n");

    // Some cutters' software stalls on many paths, so there are few.
    let cuts_in_path = hologram.grooves.len().div_ceil(8).clamp(4096, 16_384);
    // SVG's y points down.
    let put = |text: &mut Text, lead, point: DVec2| {
        text.push(lead).number(point.x, DECIMALS).push(" ").number(height - point.y, DECIMALS);
    };
    text.append_batches(0..hologram.grooves.len(), cuts_in_path, |text, batch| {
        let mut cuts = hologram.grooves.in_order(batch).peekable();
        while cuts.peek().is_some() {
            let limit = text.len() + LONGEST_PATH;
            let mut lead = "<path fill=\"none\" d=\"M";
            while let Some(cut) = cuts.next_if(|_| text.len() < limit) {
                put(text, std::mem::replace(&mut lead, "\nM"), cut.ends()[0]);
                for curve in cut.beziers() {
                    for (lead, &point) in [" C", " ", " "].into_iter().zip(&curve.0[1..]) {
                        put(text, lead, point);
                    }
                }
            }
            text.push("\"/>\n");
        }
    });
    text.push("</g>\n</svg>\n");
    text
}
