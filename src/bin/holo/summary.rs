//! What `holo build` says when it is done.

use std::path::PathBuf;

use bevy_overlap::hologram::{Dialect, Report, SubjectReport};

use crate::flags::as_flags;

pub fn of_build(report: &Report, outputs: &[PathBuf]) -> String {
    let mut rows: Vec<_> = report.subjects.iter().map(|it| ("Subject", subject(it))).collect();
    rows.extend([("Image", image(report)), ("Cutting", cutting(report)), ("Time", time(report))]);
    rows.extend(report.time_advice.iter().map(|advice| ("", as_flags(advice))));
    let tip_angle = report.settings.machine.tip_angle;
    rows.extend([
        ("Glints", accuracy(report)),
        ("Tip", format!("a {tip_angle}° tip shows {:.0}° to each side", report.tip_view_range)),
        ("Wrote", written(outputs)),
    ]);
    rows.extend(report.warnings.iter().map(|warning| ("Warning", as_flags(warning))));
    rows.into_iter().map(|(heading, text)| format!("{heading:9}{text}\n")).collect()
}

fn subject(SubjectReport { name, model_size, turn, tilt, front, .. }: &SubjectReport) -> String {
    let [width, height, depth] = model_size;
    let depth = match (*depth > 0.0, *front > 0.0) {
        (true, _) => format!(" x {depth:.1} mm"),
        (false, true) => format!(" mm, {front:.1} mm in front"),
        (false, false) => format!(" mm, {:.1} mm behind", -front),
    };
    let is_turned = *turn != 0.0 || *tilt != 0.0;
    let pose = if is_turned { format!(", at --turn {turn} --tilt {tilt}") } else { String::new() };
    format!("{name}, {width:.1} x {height:.1}{depth}{pose}")
}

fn image(report: &Report) -> String {
    let likeness = report.likeness.map_or(String::new(), |it| format!(", likeness {it:.2}"));
    let light = 100.0 * report.light_kept;
    format!("{} glints from ahead{likeness}, {light:.1}% of the light kept", report.glints)
}

fn cutting(report: &Report) -> String {
    let [cut, travel] = [report.cut_mm, report.rapid_mm].map(|mm| mm / 1e3);
    format!("{} plunges, {cut:.2} m of groove, {travel:.2} m of travel", report.plunges)
}

fn time(report: &Report) -> String {
    let [least, most] = report.minutes_range;
    let total = match report.settings.machine.acceleration {
        Some(_) => format!("about {:.0} minutes", report.minutes),
        None => format!("{least:.0} to {most:.0} minutes, by the machine (see --machine)"),
    };
    let spent = &report.minutes_spent;
    let [lifting, cutting, travel] = [spent.lifting, spent.cutting, spent.travel]
        .map(|minutes| 100.0 * minutes / report.minutes);
    format!(
        "{total}: {lifting:.0}% lifting and plunging, {cutting:.0}% cutting, {travel:.0}% travel"
    )
}

fn accuracy(report: &Report) -> String {
    let machine = &report.settings.machine;
    let cause = match (machine.dialect, machine.steps_per_mm) {
        (Dialect::LinuxCnc, _) => "since this controller cuts arcs exactly",
        (_, Some(_)) => "with the corners on whole steps",
        (_, None) => "or more, as the controller cuts arcs in chords: --steps-per-mm improves that",
    };
    format!("expect an error of {:.2} mm, {cause}", report.glint_error_mm)
}

fn written(outputs: &[PathBuf]) -> String {
    let names: Vec<_> = outputs.iter().map(|path| path.display().to_string()).collect();
    if names.is_empty() { "nothing: name a file with -o".into() } else { names.join(", ") }
}
