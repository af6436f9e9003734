//! Texts, pictures, several subjects on one plate, and the plate's own shape.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy_overlap::hologram::{Cut, Format, Hologram, Job, Model, Point, Subject};
use image::{GrayImage, Luma, Rgba, RgbaImage};

use crate::readers::{samples, strokes};
use crate::{build, bundled, glints, with};

fn text(words: &str) -> Model {
    Model::from_text(words, None).unwrap()
}

fn compose<const N: usize>(subjects: [(Model, &str); N]) -> Hologram {
    let mut job = Job::default();
    job.subjects =
        subjects.map(|(model, changes)| Subject::new(model, with(changes).subject)).into();
    Hologram::compose(&job).unwrap()
}

fn square() -> Model {
    Model::from_mesh("square", &Rectangle::new(1.0, 1.0).into()).unwrap()
}

#[test]
fn letters_6_mm_high_keep_every_stroke_and_stay_on_it() {
    let model = text("Ada 2027\nQuick & <bold>");
    let hologram = build(&model, "text_height=6");
    let on_plate =
        |position: &DVec3| hologram.model_to_plate().transform_point3(*position).truncate();
    let corners: Vec<DVec2> = model.positions().iter().map(on_plate).collect();
    let along = |&[from, to]: &[u32; 2]| {
        let [from, to] = [from, to].map(|index| corners[index as usize]);
        let steps = (from.distance(to) / 0.2).ceil();
        (0..steps as u32).map(move |step| from.lerp(to, f64::from(step) / steps))
    };
    let sides = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a]];
    let edges: Vec<[u32; 2]> = model.triangles().iter().flat_map(sides).collect();
    let outlines: Vec<DVec2> = edges.iter().flat_map(along).collect();
    let depth = -hologram.report().subjects[0].front;
    for azimuth in [0.01_f64, -15.0, 15.0] {
        let (tan, sec) = (azimuth.to_radians().tan(), 1.0 / azimuth.to_radians().cos());
        let drift = DVec2::new(tan, (1.0 - sec) / 0.5_f64.sqrt()) * depth;
        let seen: Vec<DVec2> =
            glints(&hologram, azimuth).iter().map(|glint| glint - drift).collect();
        let near = |point: &DVec2, others: &[DVec2], reach| {
            others.iter().any(|it| it.distance(*point) < reach)
        };
        let covered = outlines.iter().filter(|point| near(point, &seen, 1.0)).count();
        assert!(
            covered * 100 > outlines.len() * 90,
            "{covered} of {} at {azimuth}",
            outlines.len()
        );
        assert!(seen.iter().all(|glint| near(glint, &outlines, 0.7)));
    }
    assert!(depth >= 4.0);
    let [_, height, _] = build(&text("HH"), "text_height=6").report().model_size;
    assert!((height - 6.0).abs() < 0.02);
}

#[test]
fn large_letters_are_filled_outlined_or_extruded_in_any_font() {
    let count =
        |changes: &str| build(&text("H"), &format!("text_height=50 {changes}")).points().len();
    assert!(count("") * 10 > count("fill=outlined") * 12);
    assert!((build(&text("H"), "extrude=7").report().model_size[2] - 7.0).abs() < 0.05);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bold.ttf");
    std::fs::write(&path, notosans::BOLD_TTF).unwrap();
    let bold = Model::from_text("H", Some(&path)).unwrap();
    assert!(crate::models::area(&bold) > 1.3 * crate::models::area(&text("H")));
    assert!(Model::from_text(" \n", None).unwrap_err().to_string().contains("empty"));
}

/// How many of the glints from ahead are in each third of the plate, from the left.
fn thirds(hologram: &Hologram) -> [usize; 3] {
    let seen = glints(hologram, 0.01);
    [10.0, 37.0, 64.0]
        .map(|left| seen.iter().filter(|it| (left..left + 26.0).contains(&it.x)).count())
}

#[test]
fn a_picture_glints_as_it_is_light_and_a_depth_map_raises_it() {
    let folder = tempfile::tempdir().unwrap();
    let [png, jpeg, depth] = ["a.png", "a.JPG", "depth.png"].map(|name| folder.path().join(name));
    let ramp = GrayImage::from_fn(256, 128, |x, _| Luma([x as u8]));
    ramp.save(&png).unwrap();
    ramp.save(&jpeg).unwrap();
    for path in [&png, &jpeg] {
        let model = Model::load(path).unwrap();
        let [dark, middle, light] = thirds(&build(&model, ""));
        assert!(
            2 * dark < middle && 3 * middle < 2 * light && light > 500,
            "{dark} {middle} {light}"
        );
        let [dark, _, light] = thirds(&build(&model, "invert=true"));
        assert!(dark > 4 * light && build(&model, "").points().all(|point| point.z <= -5.0));
    }
    GrayImage::from_fn(64, 32, |_, y| Luma([8 * y as u8])).save(&depth).unwrap();
    let raised = build(&Model::load_with_depth_map(&png, &depth).unwrap(), "");
    let points: Vec<DVec3> = raised.points().collect();
    assert!(
        raised.report().depth_span_mm > 8.0
            && points.array_windows().all(|[near, far]| near.y < far.y + 3.0)
    );
    GrayImage::new(32, 32).save(&depth).unwrap();
    assert!(Model::load_with_depth_map(&png, &depth).unwrap_err().to_string().contains("32 x 32"));

    // A black logo on a clear ground.
    let is_ink = |x: u32, y: u32| x.abs_diff(50).max(y.abs_diff(50)) < 30 && x.abs_diff(50) > 12;
    RgbaImage::from_fn(100, 100, |x, y| Rgba([0, 0, 0, if is_ink(x, y) { 255 } else { 0 }]))
        .save(&png)
        .unwrap();
    let [left, middle, right] = thirds(&build(&Model::load(&png).unwrap(), ""));
    assert!(left > 300 && right > 300 && middle == 0);
}

#[test]
fn subjects_hide_each_other_as_their_depths_say() {
    let back = "size=70 gap=10 sample=surface spacing=3";
    let hologram = compose([
        (square(), back),
        (square(), "size=20 at=40,50 placement=front gap=10 sample=vertices"),
    ]);
    let mut hidden_somewhere = 0;
    for azimuth in [-25.0_f64, 0.01, 25.0] {
        let lean = azimuth.to_radians().tan();
        let is_lit = |cut: &Cut| {
            let x = cut.point.x + 10.0 * lean;
            cut.point.z < 0.0 && (cut.ends()[0].x < x) != (cut.ends()[1].x < x)
        };
        // Where a point's sight line passes the nearer square, from its middle.
        let passes = |point: DVec3| {
            (DVec2::new(point.x + 20.0 * lean - 40.0, point.y - 50.0)).abs().max_element()
        };
        let lit: Vec<f64> = hologram.cuts().filter(is_lit).map(|cut| passes(cut.point)).collect();
        assert!(
            lit.iter().all(|&it| it > 9.95) && lit.iter().filter(|&&it| it < 12.0).count() > 10
        );
        hidden_somewhere += hologram.points().filter(|&it| it.z < 0.0 && passes(it) < 10.0).count();
    }
    assert!(hidden_somewhere > 100, "what is hidden from one side is seen from another");
}

#[test]
fn a_caption_stands_in_front_at_the_foot() {
    let hologram = compose([(bundled("owl.obj"), ""), (text("Ada"), "")]);
    let [owl, name] = &hologram.report().subjects[..] else { panic!() };
    assert!(name.front > owl.front && name.at[1] < 15.0 && (name.at[0] - 50.0).abs() < 0.5);
}

#[test]
fn a_plate_flips_between_subjects_that_do_not_hide_each_other() {
    let left = "size=30 at=40,50 gap=4 seen_from=-30,-2";
    let hologram = compose([(square(), left), (square(), "size=30 at=60,50 gap=8 seen_from=2,30")]);
    for (azimuth, middle) in [(-15.0_f64, 40.0 - 4.0 * 0.268), (15.0, 60.0 + 8.0 * 0.268)] {
        let seen = glints(&hologram, azimuth);
        let mean = seen.iter().map(|it| it.x).sum::<f64>() / seen.len() as f64;
        assert!(seen.len() > 200 && (mean - middle).abs() < 1.5, "{mean} at {azimuth}");
        assert!(seen.iter().all(|it| (it.x - middle).abs() < 15.1));
    }
    assert_eq!(glints(&hologram, 0.5), []);
}

#[test]
fn cuts_keep_to_a_round_blank_and_off_its_hole() {
    let ball = Model::from_mesh("ball", &Sphere::new(1.0).into()).unwrap();
    let hologram = build(&ball, "plate=80 blank=round hole=30,50,6");
    let cuts = strokes(&hologram, Format::Gcode);
    let from = |center: DVec2| {
        cuts.iter().flat_map(|it| samples(it, 0.1)).map(move |(at, _)| at.distance(center))
    };
    assert!((34.0..=35.0).contains(&from(DVec2::splat(40.0)).fold(0.0, f64::max)));
    assert!((4.0..4.1).contains(&from(DVec2::new(30.0, 50.0)).fold(f64::MAX, f64::min)));
    assert!(hologram.report().model_size[0] > 60.0, "a disc is not fitted by its box");
}

#[test]
fn a_caller_brings_points_and_takes_grooves() {
    let points = [
        Point::from(DVec3::new(20.0, 30.0, -10.0)),
        Point::from(DVec3::new(70.0, 60.0, 10.0)).seen_from(0.0, 20.0),
    ];
    let hologram = Hologram::from_points("two", points, &with("")).unwrap();
    let seen = glints(&hologram, 15.0);
    let drift = DVec2::new(2.6795, -0.4989);
    assert!(
        seen.len() == 2 && seen.iter().any(|it| it.distance(DVec2::new(20.0, 30.0) + drift) < 0.02)
    );
    assert!(seen.iter().any(|it| it.distance(DVec2::new(70.0, 60.0) - drift) < 0.02));
    assert_eq!(glints(&hologram, -15.0).len(), 1);
    for bad in [DVec3::NAN, DVec3::new(120.0, 5.0, 1.0), DVec3::new(5.0, 5.0, 1e9)] {
        assert!(
            Hologram::from_points("bad", [bad], &with(""))
                .unwrap_err()
                .to_string()
                .contains("not over the plate")
        );
    }
}

#[test]
fn long_slanted_triangles_hide_what_rays_say_they_do() {
    use parry3d::query::{Ray, RayCast};

    let rng = &mut fastrand::Rng::with_seed(1);
    let mut random = || vec3(rng.f32(), rng.f32(), rng.f32());
    let sliver = |_| {
        let (from, to) = (random(), random());
        [from, to, to + 0.05 * random()]
    };
    let positions: Vec<Vec3> = (0..300).flat_map(sliver).collect();
    let triangles: Vec<[u32; 3]> =
        (0..300).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
    let model = Model::from_triangles("straw", positions, triangles.clone()).unwrap();
    let hologram = build(&model, "placement=behind sample=surface spacing=1 crossings=true");
    let on_plate =
        |it: &DVec3| hologram.model_to_plate().transform_point3(*it).as_vec3().to_array().into();
    let mesh =
        parry3d::shape::TriMesh::new(model.positions().iter().map(on_plate).collect(), triangles)
            .unwrap();
    let is_hidden = |cut: &Cut| {
        let way = (cut.ends()[0].midpoint(cut.ends()[1]).with_y(cut.point.y).extend(0.0)
            - cut.point)
            .normalize();
        let [from, way] = [cut.point + 0.05 * way, way].map(|it| it.as_vec3().to_array().into());
        mesh.intersects_local_ray(&Ray::new(from, way), 1e3)
    };
    let leaks = hologram.cuts().filter(is_hidden).count();
    assert!(hologram.cuts().len() > 1000 && leaks * 100 < hologram.cuts().len(), "{leaks} leaks");
}
