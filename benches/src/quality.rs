//! What the default settings make of each model.

use bevy_overlap::hologram::{Bezier, Engraving, Format, Hologram, Model, Settings, Viewpoint};

use crate::Options;
use crate::table::{Table, race, ratio, time};

/// The farthest, sideways, that any curve glints from where its cut's point should be seen.
fn glint_error(hologram: &Hologram, curves: impl Iterator<Item = Bezier>) -> String {
    let (mut cuts, lift) = (
        hologram.cuts().peekable(),
        hologram.report().settings.plate.light_altitude.to_radians().sin(),
    );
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
    let models: Vec<Model> = options.model.iter().map(|path| Model::load(path).unwrap()).collect();
    vec![pictures(&models), errors(&models), machines(&models[0])]
}

fn pictures(models: &[Model]) -> Table {
    let columns =
        ["Model", "Likeness", "Glints", "At ±20°", "Depth span", "Light kept", "Plunges", "Build"];
    let mut table = Table::new("Pictures", &columns);
    for model in models {
        let build = || Hologram::build(model, &Settings::default()).unwrap();
        let hologram = build();
        let report = hologram.report();
        let engraving = Engraving::from(&hologram);
        let glints = |azimuth| engraving.glints(&Viewpoint::new(&engraving.plate).turned(azimuth));
        table.row([
            model.name().into(),
            report.likeness.map_or(String::new(), |likeness| format!("{likeness:.2}")),
            report.glints.to_string(),
            glints(-20.0).len().min(glints(20.0).len()).to_string(),
            format!("{:.1} mm", report.depth_span_mm),
            format!("{:.1}%", 100.0 * report.light_kept),
            report.plunges.to_string(),
            time(race(5, [&mut || _ = build()])[0]),
        ]);
    }
    table
}

fn errors(models: &[Model]) -> Table {
    let columns = ["Model", "Glint error, Béziers", "Glint error, arcs", "Less travel"];
    let mut table = Table::new("Error and travel", &columns);
    for model in models {
        let hologram = Hologram::build(model, &Settings::default()).unwrap();
        let program = hologram.export(Format::Gcode);
        let arcs = Engraving::from_bytes("plate.nc", program.as_bytes()).unwrap().curves;
        table.row([
            model.name().into(),
            glint_error(&hologram, hologram.cuts().flat_map(|cut| cut.beziers())),
            glint_error(&hologram, arcs.into_iter()),
            ratio(hologram.report().depth_order_rapid_mm / hologram.report().rapid_mm),
        ]);
    }
    table
}

fn machines(model: &Model) -> Table {
    let mut table = Table::new("Machines", &["Steps a millimetre", "25 mm deep", "Default relief"]);
    for steps in ["none", "800", "250", "80", "40"] {
        let error = |layout: &[(&str, &str)]| {
            let mut settings = Settings::default();
            for (key, value) in layout.iter().chain([&("steps_per_mm", steps)]) {
                settings.set(key, value).unwrap();
            }
            format!("{:.2} mm", Hologram::build(model, &settings).unwrap().report().glint_error_mm)
        };
        let name = if steps == "none" { "Unknown: arcs" } else { steps };
        table.row([name.into(), error(&[("placement", "behind"), ("depth", "25")]), error(&[])]);
    }
    table
}
