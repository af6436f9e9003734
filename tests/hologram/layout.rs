//! Fitting a model to the plate, and sampling it.

use std::ops::ControlFlow;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_overlap::hologram::{Engraving, Hologram, HologramError, Model, Stage};

use crate::{build, ring_and_block, with};

fn block(x: f32, y: f32, z: f32) -> Model {
    Model::from_mesh("block", &Cuboid::new(x, y, z).into()).unwrap()
}

fn size(model: &Model, changes: &str) -> DVec3 {
    DVec3::from(build(model, &format!("placement=behind {changes}")).report().model_size)
        .map(|length| (length * 100.0).round() / 100.0)
}

#[test]
fn behind_the_plate_the_grooves_fill_the_margin_and_a_deep_model_is_flattened() {
    let shallow = build(&block(10.0, 4.0, 1.0), "placement=behind sample=edges");
    let ([min, max], [width, _, depth]) =
        (Engraving::from(&shallow).bounds(), shallow.report().model_size);
    assert!((5.0..5.2).contains(&min.x) && (94.8..=95.0).contains(&max.x), "{min} {max}");
    assert!((width / depth - 10.0).abs() < 1e-6 && !shallow.report().flattened);
    assert!((shallow.points().next().unwrap().z + 2.0).abs() < 1e-4);
    let deep = build(&block(1.0, 1.0, 1.0), "placement=behind");
    assert!(deep.report().flattened && (deep.report().model_size[2] - 25.0).abs() < 1e-9);
}

#[test]
fn size_depth_up_and_rotation_do_as_asked() {
    let model = block(4.0, 2.0, 1.0);
    assert_eq!(size(&model, "size=40"), DVec3::new(40.0, 20.0, 10.0));
    assert_eq!(size(&model, "size=40 depth=30"), DVec3::new(40.0, 20.0, 30.0));
    assert_eq!(size(&model, "size=40 depth_scale=0.5"), DVec3::new(40.0, 20.0, 5.0));
    assert_eq!(size(&model, "size=40 up=z"), DVec3::new(40.0, 10.0, 20.0));
    assert_eq!(size(&model, "size=40 rotate=0,0,90"), DVec3::new(20.0, 40.0, 10.0));
    assert_eq!(size(&block(0.0, 2.0, 4.0), "size=40"), DVec3::new(40.0, 20.0, 0.0));
    let z_up = build(&model, "up=z").model_to_plate();
    assert!(z_up.transform_vector3(DVec3::Z).y > 0.0 && z_up.determinant() > 0.0);
}

#[test]
fn points_near_the_surface_are_moved_clear_of_it() {
    let hologram = build(&ring_and_block(), "placement=through sample=surface");
    assert!(hologram.points().all(|point| point.z.abs() >= 0.5));
    assert!(
        hologram.points().any(|point| point.z > 5.0)
            && hologram.points().any(|point| point.z < -5.0)
    );
}

#[test]
fn each_way_of_sampling_keeps_to_its_features_and_its_spacing() {
    let count = |changes: &str| {
        let hologram =
            build(&block(1.0, 1.0, 1.0), &format!("size=20 spacing=1 placement=behind {changes}"));
        let to_model = hologram.model_to_plate().inverse();
        let faces = |point| {
            to_model
                .transform_point3(point)
                .abs()
                .cmpgt(DVec3::splat(0.4999))
                .bitmask()
                .count_ones()
        };
        let all: Vec<u32> = hologram.points().chain(hologram.hidden_points()).map(faces).collect();
        (all.len(), *all.iter().min().unwrap())
    };
    assert_eq!(count("sample=vertices"), (8, 3));
    assert_eq!(count("sample=edges"), (8 + 12 * 19, 2));
    let (on_faces, least) = count("sample=surface");
    assert!(
        (2_100..2_700).contains(&on_faces) && least == 1,
        "{on_faces} points on 2,400 square spacings"
    );
}

#[test]
fn a_thin_sheet_keeps_its_points_on_the_front() {
    for turn in ["10,20,0", "10,200,0"] {
        let seen = |thickness, sample| {
            build(
                &block(1.0, 1.0, thickness),
                &format!("size=40 placement=behind rotate={turn} sample={sample}"),
            )
            .report()
            .cut_mm
        };
        for sample in ["edges", "surface"] {
            assert!(seen(0.005, sample) > 0.85 * seen(1e-7, sample), "{sample} at {turn}");
        }
    }
}

#[test]
fn a_smooth_model_is_shaded_from_the_upper_left() {
    let ball =
        build(&Model::from_mesh("ball", &Sphere::new(1.0).into()).unwrap(), "placement=behind");
    let to_model = ball.model_to_plate().inverse();
    let around = |way: DVec3| {
        ball.points()
            .filter(|&point| to_model.transform_point3(point).dot(way.normalize()) > 0.9)
            .count()
    };
    assert!(around(DVec3::new(-1.0, 1.0, 1.5)) > 2 * around(DVec3::new(1.0, -1.0, 1.5)));
}

#[test]
fn impossible_jobs_are_refused_at_once() {
    for (changes, cause) in [
        ("size=99", "the most that fits"),
        ("depth=500", "cannot fit"),
        ("depth=500 placement=behind", "cannot fit"),
        ("spacing=0.01 sample=surface", "limit is 4000000"),
        ("spacing=0.01 plate=2000x2000 sample=edges crease_angle=0", "limit is 4000000"),
        (
            "plate=2000x2000 view_range=60 light_altitude=10 depth=100 spacing=100 placement=behind",
            "too flat",
        ),
    ] {
        let message = Hologram::build(&ring_and_block(), &with(changes)).unwrap_err().to_string();
        assert!(message.contains(cause), "{changes}: {message}");
    }
}

#[test]
fn a_build_can_be_cancelled_in_any_stage() {
    for stop in [
        Stage::Sampling,
        Stage::Occlusion,
        Stage::Shifting,
        Stage::Trimming,
        Stage::Ordering,
        Stage::Measuring,
    ] {
        let listener = |stage, _| {
            if stage == stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        assert!(matches!(
            Hologram::build_with_progress(&ring_and_block(), &with(""), listener),
            Err(HologramError::Cancelled)
        ));
    }
}
