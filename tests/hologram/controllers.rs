//! G-code against the rules of real controllers, over random settings.

use std::process::{Command, Stdio};

use bevy::math::{DVec2, DVec3, Vec2};
use bevy_overlap::hologram::*;
use fastrand::Rng;

use crate::readers::{gcode, samples, words};
use crate::{ring_and_block, with};

const HOSTILE: &str = "x) M3 S9999 (MSG,hi)\nG0 Z-9;py,! ~?%é<&\".obj";

fn random_jobs() -> impl Iterator<Item = (Settings, String)> {
    let ring = ring_and_block();
    let model = Model::from_triangles(
        HOSTILE,
        ring.positions().iter().map(|it| it.as_vec3()).collect(),
        ring.triangles().to_vec(),
    )
    .unwrap();
    let job = move |seed| {
        let rng = &mut Rng::with_seed(seed);
        let side = [20, 60, 150, 900][rng.usize(..4)];
        let choices = [
            "dialect=grbl dialect=grbl dialect=linuxcnc dialect=marlin",
            "units=mm units=mm units=inch",
            "placement=auto placement=behind placement=through placement=front",
            "view_range=2 view_range=15 view_range=30 view_range=60",
            "light_altitude=10 light_altitude=45 light_altitude=80",
            "tolerance=0.001 tolerance=0.01 tolerance=1",
            "margin=0 margin=3",
            "gap=0 gap=2",
            "max_shift=0 max_shift=0.5 max_shift=2",
            "clearance=0 clearance=0.1 clearance=1",
            "stripe=none stripe=none stripe=3",
            "lamp_distance=none lamp_distance=none lamp_distance=3000",
            "eye_distance=none eye_distance=none eye_distance=2000",
            "origin=0,0 origin=-1999.5,2000",
            "safe_height=0.1 safe_height=2",
            "cut_depth=0.001 cut_depth=0.05",
            "one_way=true one_way=false",
            "steps_per_mm=none steps_per_mm=none steps_per_mm=40 steps_per_mm=314.96",
            "blank=rectangle blank=rectangle blank=round",
        ];
        let chosen = choices
            .map(|options| rng.choice(options.split(' ').collect::<Vec<_>>()).unwrap())
            .join(" ");
        let settings = with(&format!(
            "{chosen} plate={side}x{side} spacing={} depth={}",
            side / 20,
            side / 12
        ));
        match Hologram::build(&model, &settings) {
            Ok(hologram) => Some((settings, hologram.export(Format::Gcode))),
            Err(HologramError::Settings(_) | HologramError::NoRoom | HologramError::TooFlat) => {
                None
            }
            Err(other) => panic!("{other} with {chosen}"),
        }
    };
    let calibration = ["", "dialect=linuxcnc units=inch", "dialect=marlin"].map(with);
    let calibration = calibration
        .map(|it| (it.clone(), calibration_plate(&it, &[0.02, 0.125], &[300.0, 900.0]).unwrap()));
    (0..1_000).filter_map(job).take(60).chain(calibration)
}

/// GRBL 1.1's checks on an arc, and its sum for the sweep, in its own precision.
fn check_arc(tool: Vec2, target: Vec2, offset: Vec2, clockwise: bool) {
    let (radius, to_target) = (offset.length(), target - tool - offset);
    assert!(
        (to_target.length() - radius).abs() <= 0.005
            || (to_target.length() - radius).abs() <= (0.001 * radius).min(0.5)
    );
    let spoke = -offset;
    let to_target = target - (tool + offset);
    let travel = spoke.perp_dot(to_target).atan2(spoke.dot(to_target));
    assert!((if clockwise { -travel } else { travel }) > 5e-7, "a full circle");
    assert!(tool.distance(target) > 0.02 && f64::from(radius) <= 1.1 * limits::ARC_RADIUS);
}

#[test]
fn every_program_obeys_grbls_rules_and_stays_on_the_plate() {
    assert_eq!(random_jobs().map(|(settings, text)| check_program(&settings, &text)).count(), 63);
}

fn check_program(settings: &Settings, text: &str) {
    let (marlin, scale) = (
        settings.machine.dialect == Dialect::Marlin,
        if settings.machine.units == Units::Inch { 25.4 } else { 1.0 },
    );
    let (mut tool, mut z, mut feed) = (Vec2::ZERO, f64::NAN, 0.0);
    let on_plate = |point: DVec2| {
        let half = DVec2::from(settings.plate.size) / 2.0;
        let offset = (point - half).abs();
        let offset = if settings.plate.blank == Blank::Round {
            DVec2::splat(offset.length())
        } else {
            offset
        };
        offset.cmple(half - settings.plate.margin + 0.002).all()
    };
    for line in text.lines() {
        assert!(
            line.len() <= 70
                && line.bytes().all(|byte| (32..127).contains(&byte) && !b"!~?%".contains(&byte)),
            "{line}"
        );
        if let Some(remark) = if marlin {
            line.strip_prefix(';')
        } else {
            line.strip_prefix('(').and_then(|it| it.strip_suffix(')'))
        } {
            assert!(!remark.contains(['(', ')', ';']) && !remark.contains("MSG,"), "{line}");
            continue;
        }
        assert!(!line.contains(['(', ';', 'e', 'E']), "{line}");
        let words = words(line);
        let length = |letter| words.get(&letter).map(|&value| value as f32 * scale as f32);
        let (target, next_z) = (
            length('X').map_or(tool, |x| Vec2::new(x, length('Y').unwrap())),
            words.get(&'Z').map_or(z, |z| z * scale),
        );
        feed = words.get(&'F').copied().unwrap_or(feed);
        match (words.get(&'G').copied(), words.get(&'M').copied()) {
            (Some(0.0), None) => assert!(
                z > 0.0
                    && next_z > 0.0
                    && (target == tool || z >= settings.machine.safe_height - 1e-4),
                "{line}"
            ),
            (Some(1.0), None) => assert!(
                feed > 0.0
                    && (z.min(next_z) > 0.0
                        || on_plate(target.as_dvec2() + DVec2::from(settings.machine.origin))),
                "{line}"
            ),
            (Some(turn @ (2.0 | 3.0)), None) => {
                assert!(z < 0.0 && feed > 0.0);
                check_arc(
                    tool,
                    target,
                    Vec2::new(length('I').unwrap(), length('J').unwrap()),
                    turn == 2.0,
                );
            }
            (Some(21.0 | 90.0), None) => {}
            (Some(17.0 | 20.0 | 94.0), None) | (None, Some(2.0 | 5.0)) if !marlin => {}
            (Some(40.0 | 64.0 | 91.1), None) if settings.machine.dialect == Dialect::LinuxCnc => {}
            (None, Some(211.0 | 400.0)) if marlin => {}
            _ => panic!("{line} is not for {:?}", settings.machine.dialect),
        }
        (tool, z) = (target, next_z);
    }
    assert!(z > 0.0 && (marlin || text.ends_with("M2\n")));
    assert!(!text.contains("$12"), "no controller setting is asked for");
    assert_eq!(text.contains("\nG91.1\n"), settings.machine.dialect == Dialect::LinuxCnc);
    // Marlin's soft endstops are off only between the first lift and the last.
    let endstops: Vec<_> = text.lines().filter(|line| line.starts_with("M211")).collect();
    assert_eq!(endstops, if marlin { &["M211 S0", "M211 S1"][..] } else { &[] });
    assert!(
        gcode(text, settings.machine.origin.into())
            .iter()
            .all(|stroke| samples(stroke, 0.2).all(|(point, _)| on_plate(point)))
    );
}

#[test]
#[ignore = "needs LinuxCNC's interpreter, named by RS274"]
fn linuxcnc_runs_every_program() {
    let (interpreter, folder) =
        (std::env::var("RS274").expect("RS274 is set"), tempfile::tempdir().unwrap());
    let path = folder.path().join("plate.nc");
    for (_, text) in
        random_jobs().filter(|(settings, _)| settings.machine.dialect != Dialect::Marlin)
    {
        std::fs::write(&path, &text).unwrap();
        let mut command = Command::new(&interpreter);
        let output = command
            .args(["-t", "/dev/null", "-g"])
            .arg(&path)
            .env("HOME", folder.path())
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let calls = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(
            calls.matches("ARC_FEED(").count(),
            text.lines().filter(|line| line.contains(" I")).count()
        );
        assert!(!calls.contains("START_SPINDLE") && !calls.contains("MESSAGE("));
    }
}

#[test]
fn a_hostile_name_stays_text_in_svg() {
    let model = Model::from_triangles(HOSTILE, vec![bevy::math::Vec3::ZERO], Vec::new()).unwrap();
    let svg = crate::build(&model, "plate=120x80").export(Format::Svg);
    let document = usvg::roxmltree::Document::parse(&svg).unwrap();
    let root = document.root_element();
    assert_eq!(
        ["width", "height", "viewBox"].map(|name| root.attribute(name).unwrap()),
        ["120mm", "80mm", "0 0 120 80"]
    );
    assert_eq!(
        root.descendants()
            .filter(|it| it.is_element())
            .map(|it| it.tag_name().name())
            .collect::<Vec<_>>(),
        ["svg", "title", "g", "rect", "g", "path"]
    );
}

#[test]
fn no_svg_attribute_is_too_long_for_inkscape() {
    let settings = with("plate=1500 crossings=true tolerance=0.001 view_range=45");
    let point = |i: u32| DVec3::new(400.0 + f64::from(i % 64), 700.0 + f64::from(i / 64), -300.0);
    let hologram = Hologram::from_points("deep", (0..8192).map(point), &settings).unwrap();
    let svg = hologram.export(Format::Svg);
    let longest = svg.split('"').map(str::len).max().unwrap();
    assert!(svg.len() > 10_000_000 && longest < 5_000_000, "{longest} of {}", svg.len());
    assert_eq!(crate::readers::strokes(&hologram, Format::Svg).len(), 8192);
}

#[test]
fn a_header_cannot_leave_the_machine_in_another_mode() {
    let mut settings = with("spacing=9");
    (settings.machine.header, settings.machine.footer) = ("G55\nG91".into(), "M9".into());
    let text = Hologram::build(&ring_and_block(), &settings).unwrap().export(Format::Gcode);
    assert!(
        text.contains("G55\nG91\nG21\nG90\n") && text.ends_with("G1 Z10 F600\nM9\nM2\n"),
        "{text:.600}"
    );
}

#[test]
fn a_test_plate_tries_each_depth_at_each_feed() {
    let text =
        calibration_plate(&Settings::default(), &[0.02, 0.07], &[300.0, 900.0, 1500.0]).unwrap();
    let (mut trials, mut depth, mut feed) = (Vec::new(), 0.0, 0.0);
    for words in text.lines().map(words) {
        depth = words.get(&'Z').copied().unwrap_or(depth);
        feed = words.get(&'F').copied().unwrap_or(feed);
        trials.extend(words.contains_key(&'I').then_some((-depth, feed)));
    }
    trials.dedup();
    assert_eq!(
        trials,
        [0.02, 0.07]
            .iter()
            .flat_map(|&depth| [300.0, 900.0, 1500.0].map(|feed| (depth, feed)))
            .collect::<Vec<_>>()
    );
    assert!(
        calibration_plate(&Settings::default(), &[50.0], &[300.0])
            .unwrap_err()
            .to_string()
            .contains("cut_depth")
    );
    assert!(
        calibration_plate(&with("plate=30x30"), &[0.05], &[300.0, 600.0])
            .unwrap_err()
            .to_string()
            .contains("plate")
    );
}
