//! What the default settings make of each model.

use bevy_overlap::hologram::{Bezier, Engraving, Format, Hologram, Model, Settings};

use crate::Options;
use crate::table::{Table, ratio};

/// The farthest, sideways, that any curve glints from where its cut's point should be seen.
fn glint_error(hologram: &Hologram, curves: impl Iterator<Item = Bezier>) -> String {
    let (mut cuts, lift) =
        (hologram.cuts().peekable(), hologram.report().settings.light_altitude.to_radians().sin());
    let mut worst = 0.0_f64;
    for curve in curves {
        let point = cuts.peek().unwrap().point;
        for t in (0..=16).map(|i| f64::from(i) / 16.0) {
            let azimuth = (-curve.tangent(t).y / curve.tangent(t).x * lift).asin();
            worst = worst.max((curve.point(t).x - (point.x - point.z * azimuth.tan())).abs());
        }
        cuts.next_if(|cut| cut.ends()[1].distance(curve.0[3]) < 1e-3);
    }
    format!("{worst:.3} mm")
}

pub fn run(options: &Options) -> Vec<Table> {
    let columns = [
        "Model",
        "Points",
        "Light kept",
        "With `--max-shift 0`",
        "Less lost",
        "Plunges",
        "Glint error, Béziers",
        "Glint error, G-code",
        "Less travel",
    ];
    let mut table = Table::new("Light, error and travel", &columns);
    for model in options.model.iter().map(|path| Model::load(path).unwrap()) {
        let mut settings = Settings::default();
        let hologram = Hologram::build(&model, &settings).unwrap();
        settings.max_shift = 0.0;
        let (report, unshifted) =
            (hologram.report(), Hologram::build(&model, &settings).unwrap().report().light_kept);
        let arcs = Engraving::from_bytes("plate.nc", hologram.export(Format::Gcode).as_bytes())
            .unwrap()
            .curves;
        table.row([
            model.name().into(),
            report.points.to_string(),
            format!("{:.1}%", 100.0 * report.light_kept),
            format!("{:.1}%", 100.0 * unshifted),
            ratio((1.0 - unshifted) / (1.0 - report.light_kept)),
            report.plunges.to_string(),
            glint_error(&hologram, hologram.cuts().flat_map(|cut| cut.beziers())),
            glint_error(&hologram, arcs.into_iter()),
            ratio(report.depth_order_rapid_mm / report.rapid_mm),
        ]);
    }
    vec![table]
}
