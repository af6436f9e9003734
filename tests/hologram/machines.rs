//! What a real controller makes of our programs: its glints, its time and its feeds.

use std::collections::HashMap;

use bevy::math::{DVec2, DVec3};
use bevy_overlap::hologram::*;

use crate::glints::least_distance;
use crate::grbl::{Block, Grbl};
use crate::readers::{strokes, words};
use crate::{build, glints, ring_and_block, with};

const DEEP: &str = "placement=behind depth=25";

/// Each cut's chords.
fn chords(grbl: &Grbl, hologram: &Hologram) -> Vec<Vec<Block>> {
    let blocks = grbl.blocks(&hologram.export(Format::Gcode));
    let runs = blocks.chunk_by(|a, b| a.is_cutting() == b.is_cutting());
    runs.filter(|run| run[0].is_cutting()).map(Vec::from).collect()
}

/// The 95th percentile, over the views, of how far a chord's ends are from where its slope belongs.
fn glint_error(grbl: &Grbl, hologram: &Hologram) -> f64 {
    let cuts = chords(grbl, hologram);
    assert_eq!(cuts.len(), hologram.cuts().len());
    let mut errors = Vec::new();
    for (chords, cut) in cuts.iter().zip(hologram.cuts()) {
        for Block { from, to, .. } in chords {
            let slope = (to.y - from.y) / (to.x - from.x);
            let azimuth = (-slope * 0.5_f64.sqrt()).clamp(-0.99, 0.99).asin();
            let place = cut.point.x - cut.point.z * azimuth.tan();
            let error = (from.x - place).abs().max((to.x - place).abs());
            errors.push((error, ((to.x - from.x) / cut.point.z).abs()));
        }
    }
    errors.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = 0.95 * errors.iter().map(|&(_, views)| views).sum::<f64>();
    let reaches = |&(_, views): &(f64, f64)| {
        rest -= views;
        rest <= 0.0
    };
    errors.into_iter().find(reaches).unwrap().0
}

#[test]
fn corners_on_the_lattice_keep_glints_in_place_without_starving_the_controller() {
    for (steps, most) in [(250.0, 0.1), (80.0, 0.2)] {
        let hologram =
            build(&ring_and_block(), &format!("{DEEP} steps_per_mm={steps} origin=3.21,-7.777"));
        let at_origin = build(&ring_and_block(), &format!("{DEEP} steps_per_mm={steps}"));
        let grbl = Grbl::new(steps, 50.0);
        let error = glint_error(&grbl, &at_origin);
        assert!(
            error <= most && (at_origin.report().glint_error_mm / error - 1.0).abs() < 0.1,
            "{error}"
        );
        assert!(least_distance(&strokes(&hologram, Format::Gcode), 0.2) >= 0.1);

        let program = hologram.export(Format::Gcode);
        let lines: Vec<&str> = program.lines().filter(|line| line.starts_with("G1 X")).collect();
        let is_whole = |mm: f64| (mm * steps - (mm * steps).round()).abs() < 0.02;
        assert!(
            lines.iter().map(|line| words(line)).all(|it| is_whole(it[&'X']) && is_whole(it[&'Y']))
        );
        let cuts = chords(&grbl, &hologram);
        let length =
            |chords: &[Block]| chords.iter().map(|it| it.from.distance(it.to)).sum::<f64>();
        // At 10 mm/s, the machine stops in 1 mm, and the longest line is 28 bytes.
        assert!(cuts.iter().flat_map(|cut| cut.windows(14)).all(|ahead| length(ahead) >= 1.0));
        assert!(
            cuts.iter().all(|cut| 28.0 * cut.len() as f64 / (length(cut) / 10.0) < 11_500.0 / 2.0)
        );
    }
}

#[test]
fn with_no_machine_the_report_states_the_error_of_stock_chords() {
    let hologram = build(&ring_and_block(), DEEP);
    let error = glint_error(&Grbl::new(1e5, 50.0), &hologram);
    assert!(error > 0.2 && (hologram.report().glint_error_mm / error - 1.0).abs() < 0.1, "{error}");
}

#[test]
fn the_time_is_that_of_the_planner() {
    let job = |changes: &str| build(&ring_and_block(), &format!("plate=50 {changes}"));
    let router = Grbl {
        steps_per_mm: 40.0,
        accelerations: DVec3::new(500.0, 500.0, 50.0),
        max_rates: DVec3::new(8000.0, 8000.0, 500.0),
    };
    for (changes, grbl) in [
        ("acceleration=10 steps_per_mm=250", Grbl::new(250.0, 10.0)),
        (
            "acceleration=10 steps_per_mm=250 feed=1500 safe_height=0.3 placement=behind",
            Grbl::new(250.0, 10.0),
        ),
        ("acceleration=50", Grbl::new(800.0, 50.0)),
        ("acceleration=200 steps_per_mm=80 placement=behind", Grbl::new(80.0, 200.0)),
        ("acceleration=500,500,50 steps_per_mm=40 rapid_feed=8000 z_rapid_feed=500", router),
    ] {
        let hologram = job(changes);
        let (ours, real) =
            (hologram.report().minutes, grbl.minutes(&hologram.export(Format::Gcode)));
        assert!((ours / real - 1.0).abs() < 0.03, "{ours} against {real} with {changes}");
    }
    let unnamed = job("");
    let program = unnamed.export(Format::Gcode);
    for (ours, acceleration) in unnamed.report().minutes_range.into_iter().zip([500.0, 10.0]) {
        assert!((ours / Grbl::new(800.0, acceleration).minutes(&program) - 1.0).abs() < 0.05);
    }
    let saving =
        1.0 - job("safe_height=0.3 plunge_feed=600").report().minutes / unnamed.report().minutes;
    let advice = unnamed.report().time_advice.as_ref().unwrap();
    let told: f64 = advice.rsplit(' ').next().unwrap().trim_end_matches('%').parse().unwrap();
    assert!(advice.contains("safe_height") && (told / 100.0 - saving).abs() < 0.02, "{advice}");
}

#[test]
fn the_preview_shows_the_glints_of_the_chords_that_are_cut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plate.nc");
    for changes in ["", "steps_per_mm=80"] {
        let hologram = build(&ring_and_block(), &format!("{DEEP} {changes}"));
        write_files([(&path, hologram.export(Format::Gcode))]).unwrap();
        let engraving =
            Engraving::load_with(&path, |it| Ok(it.set("steps_per_mm", "80")?)).unwrap();
        let shown = engraving.glints(&Viewpoint::new(&engraving.plate).turned(11.0));

        let wanted = -11_f64.to_radians().sin() / 0.5_f64.sqrt();
        let is_steeper =
            |chord: &Block| (chord.to.y - chord.from.y) / (chord.to.x - chord.from.x) < wanted;
        let cuts = chords(&Grbl::new(80.0, 50.0), &hologram);
        let corners = cuts
            .iter()
            .flat_map(|cut| cut.array_windows())
            .filter(|[a, b]| is_steeper(a) != is_steeper(b));
        let real: Vec<DVec2> = corners.map(|[before, _]| before.to.truncate()).collect();
        let agree =
            real.iter().filter(|&&it| shown.iter().any(|glint| glint.distance(it) < 1e-6)).count();
        assert!(
            real.len() > 300 && agree * 100 >= 99 * real.len().max(shown.len()),
            "{agree} of {}",
            shown.len()
        );
    }
}

#[test]
fn a_time_budget_thins_the_picture_evenly() {
    let model = crate::bundled("owl.obj");
    let whole = build(&model, "acceleration=50");
    let budget = (whole.report().minutes / 2.0).round();
    let half = build(&model, &format!("acceleration=50 time_budget={budget}"));
    let minutes = Grbl::new(800.0, 50.0).minutes(&half.export(Format::Gcode));
    assert!((0.93 * budget..1.02 * budget).contains(&minutes), "{minutes} of {budget}");
    assert!(half.report().likeness.unwrap() > 0.7);
    for band in [20.0..40.0, 40.0..60.0, 60.0..80.0] {
        let count = |hologram| {
            glints(hologram, 1.0).iter().filter(|it| band.contains(&it.y)).count() as f64
        };
        assert!((0.4..0.7).contains(&(count(&half) / count(&whole))));
    }
}

#[test]
fn the_test_plate_reaches_its_feeds_on_the_slowest_machine() {
    for (changes, acceleration, feeds) in [
        ("", 10.0, [300.0, 600.0, 900.0, 1200.0]),
        ("acceleration=50", 50.0, [250.0, 1000.0, 1800.0, 2600.0]),
    ] {
        let program =
            calibration_plate(&with(changes), &[0.02, 0.04, 0.06, 0.08, 0.1], &feeds).unwrap();
        let grbl = Grbl::new(250.0, acceleration);
        let blocks = grbl.blocks(&program);
        let mut tried = HashMap::new();
        for (block, run) in
            blocks.iter().zip(grbl.run(&blocks)).filter(|(block, _)| block.is_of_arc)
        {
            assert!(run.slowest > 0.97 * block.nominal, "{} of {}", run.slowest, block.nominal);
            *tried.entry((60.0 * block.nominal).round() as u32).or_insert(0) += 1;
        }
        assert!(feeds.iter().all(|&feed| tried[&(feed as u32)] > 25));
    }
}

#[test]
fn the_clearance_follows_the_width_that_the_tool_cuts() {
    for (changes, width) in [
        ("", 0.1),
        ("cut_depth=0.05", 0.173),
        ("cut_depth=0.1 tip_angle=90", 0.2),
        ("cut_depth=0.3 groove_width=0.13", 0.13),
    ] {
        let hologram = build(&ring_and_block(), &format!("plate=50 {changes}"));
        let least = least_distance(&strokes(&hologram, Format::Gcode), 2.0 * width);
        assert!((width..width + 0.02).contains(&least), "{least} with {changes}");
        assert!(hologram.report().warnings.iter().all(|warning| !warning.contains("wide")));
    }
    assert!(
        build(&ring_and_block(), "cut_depth=0.05 clearance=0.1").report().warnings[0]
            .contains("0.17 mm wide")
    );
}

#[test]
fn the_outline_pass_goes_round_the_plate_above_the_clamps() {
    let trace = |changes| Grbl::new(1000.0, 50.0).blocks(&outline_pass(&with(changes)).unwrap());
    let ends: Vec<DVec3> = trace("plate=80x60 origin=40,10").iter().map(|block| block.to).collect();
    let expected = [[0, 0], [-40, -10], [40, -10], [40, 50], [-40, 50], [-40, -10]];
    assert_eq!(ends, expected.map(|[x, y]| DVec3::new(x.into(), y.into(), 10.0)));
    let round = trace("plate=80 blank=round origin=40,40");
    assert!(
        round.len() > 50
            && round[1..]
                .iter()
                .all(|it| it.to.z == 10.0 && (it.to.truncate().length() - 40.0).abs() < 0.01)
    );
}

#[test]
fn the_tool_follows_a_probed_surface() {
    let surface = |x: f64, y: f64| 0.004 * x - 0.002 * y + 0.0001 * x * y;
    let grid = (0..3).flat_map(|row| {
        (0..4).map(move |column| [20.0 * f64::from(column) - 10.0, 30.0 * f64::from(row)])
    });
    let table: String = grid.map(|[x, y]| format!("{x},{y},{:.6}\n", surface(x, y))).collect();
    let folder = tempfile::tempdir().unwrap();
    let follow = |table: &str, changes: &str| {
        let mut settings = with(&format!("plate=60 origin=10,0 {changes}"));
        let path = settings.machine.height_map.insert(folder.path().join("probe.csv"));
        std::fs::write(path, table).unwrap();
        Hologram::build(&ring_and_block(), &settings).map(|hologram| hologram.export(Format::Gcode))
    };
    let backward = |line: &str| line.rsplit(',').collect::<Vec<_>>().join(",") + ",ok\n";
    let reordered =
        "Z (mm),Y (mm),X (mm),note\n".to_owned() + &String::from_iter(table.lines().map(backward));
    assert!(follow(&reordered, "").unwrap() == follow(&table, "").unwrap());
    for changes in ["", "steps_per_mm=250 safe_height=0.2"] {
        let program = follow(&table, changes).unwrap();
        let (mut z, mut cutting) = (0.0, 0);
        for words in program.lines().map(words) {
            z = words.get(&'Z').copied().unwrap_or(z);
            match (words.get(&'G'), words.get(&'X')) {
                (Some(0.0), Some(_)) => assert!(z >= surface(50.0, 60.0) + 0.2 - 1e-4),
                (_, Some(&x)) => {
                    assert!((z + 0.025 - surface(x, words[&'Y'])).abs() < 2e-4);
                    cutting += 1;
                }
                _ => {}
            }
        }
        let engraving = Engraving::from_bytes("a.nc", program.as_bytes()).unwrap();
        let shown = engraving.glints(&Viewpoint::new(&engraving.plate).turned(2.0));
        assert!(cutting > 1000 && shown.len() > 400, "{}", shown.len());
    }
    let spreadsheet = format!(
        "\u{feff}X;Y;Z\r\n{}\r\n",
        table.replace(',', ";").replace('.', ",").replace('\n', "\r\n")
    );
    assert_eq!(follow(&spreadsheet, "").unwrap(), follow(&table, "").unwrap());
    for (table, cause) in [
        (table.replacen("-10,0,-0.040000\n", "", 1), "whole grid"),
        (table.replace("-0.040000", "-35.2"), "work zero"),
        (format!("{table}1,2\n"), "line 13"),
        ("0,0,0\n2,0,0\n0,2,0\n2,2,0".into(), "the cuts reach"),
    ] {
        let message = follow(&table, "").unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
