//! A hologram of 10,000 points, beside one Parry ray for each point and degree.

use std::ops::ControlFlow;
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;

use bevy::math::{DVec3, Vec3};
use bevy_overlap::hologram::{
    Engraving, Format, Hologram, Model, Placement, Sample, Settings, Stage, Viewpoint,
};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;
use rayon::prelude::*;

use crate::Options;
use crate::parry::solid::vector;
use crate::table::{Table, median, race, ratio, time};

const STAGES: [Stage; 6] = [
    Stage::Sampling,
    Stage::Occlusion,
    Stage::Shifting,
    Stage::Trimming,
    Stage::Ordering,
    Stage::Measuring,
];

/// The seconds of each stage, from when each first reports.
fn stage_times(model: &Model, settings: &Settings) -> Vec<f64> {
    let starts = Mutex::new([None; STAGES.len()]);
    let listener = |stage, _| {
        starts.lock().unwrap()[STAGES.iter().position(|&it| it == stage).unwrap()]
            .get_or_insert_with(Instant::now);
        ControlFlow::Continue(())
    };
    let _hologram = Hologram::build_with_progress(model, settings, listener).unwrap();
    let marks: Vec<Instant> =
        starts.into_inner().unwrap().into_iter().flatten().chain([Instant::now()]).collect();
    marks.array_windows().map(|[from, to]| (*to - *from).as_secs_f64()).collect()
}

pub fn run(options: &Options) -> Vec<Table> {
    let (model, mut settings) = (Model::load(&options.model[0]).unwrap(), Settings::default());
    settings.plate.size = [300.0; 2];
    // In true proportions, so that the peer's mesh is an affine image of the model.
    settings.subject.placement = Placement::Behind;
    settings.subject.sample = vec![Sample::Surface];
    let samples = |hologram: &Hologram| {
        hologram.points().chain(hologram.hidden_points()).collect::<Vec<DVec3>>()
    };
    let mut spacing = 4.0;
    for _ in 0..4 {
        settings.subject.spacing = Some(spacing);
        let count = samples(&Hologram::build(&model, &settings).unwrap()).len();
        spacing *= (count as f64 / 1e4).sqrt();
    }
    settings.subject.spacing = Some(spacing);
    let hologram = Hologram::build(&model, &settings).unwrap();

    let points = samples(&hologram);
    let on_plate =
        |position: &DVec3| vector(hologram.model_to_plate().transform_point3(*position).as_vec3());
    let positions: Vec<_> = model.positions().iter().map(on_plate).collect();
    let ways: Vec<Vec3> = (-30..=30)
        .map(|degrees| (degrees as f32).to_radians().sin_cos())
        .map(|(sin, cos)| Vec3::new(sin, 0.0, cos))
        .collect();
    let rays = || -> Vec<usize> {
        let mesh = TriMesh::new(positions.clone(), model.triangles().to_vec()).unwrap();
        let is_seen = |point: Vec3, way: Vec3| {
            !mesh.intersects_local_ray(&Ray::new(vector(point + way * 0.03), vector(way)), 1e4)
        };
        points
            .par_iter()
            .map(|point| ways.iter().filter(|&&way| is_seen(point.as_vec3(), way)).count())
            .collect()
    };
    let seen = rays().iter().filter(|&&views| views > 0).count();
    assert!(seen.abs_diff(hologram.points().len()) * 50 <= seen, "the rays see {seen} points");

    let output = std::env::temp_dir().join("bevy_overlap_bench.nc");
    let mut holo = Command::new("cargo");
    holo.args(["build", "--quiet", "--release", "--bin", "holo"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    assert!(holo.status().unwrap().success());
    let mut holo = Command::new(std::env::current_exe().unwrap().with_file_name("holo"));
    holo.arg("build").arg(&options.model[0]).arg("-o").arg(&output);
    holo.args([
        "--plate",
        "300x300",
        "--placement",
        "behind",
        "--sample",
        "surface",
        "--spacing",
        &spacing.to_string(),
    ]);
    let mut stages = Vec::new();
    let [rays, whole, _] = race(
        9,
        [&mut || _ = rays(), &mut || assert!(holo.output().unwrap().status.success()), &mut || {
            stages.push(stage_times(&model, &settings))
        }],
    );
    let stage = |index: usize| median(stages.iter().map(|times| times[index]).collect());

    let mut table = Table::new("Holograms", &["Work", "Ours", "Parry's rays", "Lead"]);
    table.versus(
        &format!("Occlusion of {} points on {} triangles", points.len(), model.triangles().len()),
        [stage(1), rays],
    );
    table.row([
        format!("All of `holo build`, for {} cuts", hologram.cuts().len()),
        time(whole),
        time(rays),
        ratio(rays / whole),
    ]);
    let mut alone =
        |name: &str, seconds| table.row([name.into(), time(seconds), String::new(), String::new()]);
    [0, 2, 3, 4, 5].into_iter().for_each(|index| alone(&STAGES[index].to_string(), stage(index)));
    for (name, format) in [("G-code", Format::Gcode), ("SVG", Format::Svg), ("DXF", Format::Dxf)] {
        alone(&format!("Writing {name}"), race(5, [&mut || _ = hologram.export(format)])[0]);
    }
    let preview = &mut || {
        let engraving = Engraving::load(&output).unwrap();
        engraving.picture(&Viewpoint::new(&settings.plate), engraving.frame(), 800);
    };
    alone("Reading the G-code back and drawing it", race(5, [preview])[0]);
    _ = std::fs::remove_file(output);
    vec![table]
}
