//! What `holo build` says when it is done.

use std::path::PathBuf;

use bevy_overlap::hologram::{Dialect, Report};

pub fn of_build(report: &Report, outputs: &[&PathBuf]) -> String {
    let Report {
        triangles,
        points,
        grooves,
        minutes,
        tip_view_range,
        arc_tolerance_mm,
        settings,
        ..
    } = report;
    let [width, height, depth] = report.model_size;
    let flattened = if report.flattened { ", flattened as a relief (see --depth)" } else { "" };
    let warnings: String =
        report.warnings.iter().map(|warning| format!("Warning  {warning}\n")).collect();
    let controller = match settings.dialect {
        Dialect::Grbl => format!("set $12={arc_tolerance_mm} before cutting"),
        Dialect::Marlin => "build Marlin with MAX_ARC_SEGMENT_MM 0.1".into(),
        _ => "this controller cuts arcs exactly".into(),
    };
    let written: Vec<_> = outputs.iter().map(|path| path.display().to_string()).collect();
    let written =
        if written.is_empty() { "nothing: name a file with -o".into() } else { written.join(", ") };
    format!(
        "\
Model    {triangles} triangles, {width:.1} x {height:.1} x {depth:.1} mm{flattened}
Image    {points} points, {light:.1}% of the light kept
Cutting  {grooves} plunges, {cut:.2} m of groove, {rapid:.2} m of travel, about {minutes:.0} minutes
Tip      a {tip}° tip shows {tip_view_range:.0}° to each side
Arcs     need an arc tolerance of {arc_tolerance_mm} mm: {controller}
Wrote    {written}
{warnings}",
        light = report.light_kept * 100.0,
        cut = report.cut_mm / 1e3,
        rapid = report.rapid_mm / 1e3,
        tip = settings.tip_angle,
    )
}
