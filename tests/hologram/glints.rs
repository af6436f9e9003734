//! Finds each file's glints by the law of reflection, and checks position, occlusion and clearance.

use std::collections::HashMap;

use bevy::math::{DVec2, DVec3, IVec2, Vec3};
use bevy_overlap::hologram::{
    Engraving, Format, Hologram, Model, Placement, Removal, Settings, Viewpoint,
};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

use crate::readers::{Stroke, samples, strokes};
use crate::{build, ring_and_block};

struct Room<'a>(&'a Settings);

impl Room<'_> {
    fn toward(&self, direction: DVec3, distance: Option<f64>, from: DVec3) -> DVec3 {
        let center = (DVec2::from(self.0.plate.size) / 2.0).extend(0.0);
        distance.map_or(direction, |distance| center + direction * distance - from).normalize()
    }

    fn to_eye(&self, azimuth: f64, from: DVec3) -> DVec3 {
        self.toward(DVec3::new(azimuth.tan(), 0.0, 1.0), self.0.plate.eye_distance, from)
    }

    fn half_way(&self, azimuth: f64, at: DVec2) -> DVec2 {
        let (sin, cos) = self.0.plate.light_altitude.to_radians().sin_cos();
        (self.toward(DVec3::new(0.0, sin, cos), self.0.plate.lamp_distance, at.extend(0.0))
            + self.to_eye(azimuth, at.extend(0.0)))
        .truncate()
    }

    /// The azimuth from which a groove with this tangent glints.
    fn glint_azimuth(&self, at: DVec2, tangent: DVec2) -> f64 {
        let halve = |[low, high]: [f64; 2], _| {
            let middle = low.midpoint(high);
            if self.half_way(middle, at).dot(tangent) * tangent.x < 0.0 {
                [middle, high]
            } else {
                [low, middle]
            }
        };
        (0..32).fold([-1.3, 1.3], halve)[0]
    }

    /// Where the line from the eye through `point` crosses the plate.
    fn sight(&self, point: DVec3, azimuth: f64) -> DVec2 {
        let way = self.to_eye(azimuth, point);
        (point - way * (point.z / way.z)).truncate()
    }
}

/// A stroke's glints, as azimuth and place, and the one point that they all show.
struct Shown {
    glints: Vec<(f64, DVec2)>,
    point: usize,
}

fn explain(stroke: &Stroke, points: &[DVec3], room: &Room) -> Shown {
    let glints: Vec<_> =
        samples(stroke, 0.5).map(|(at, tangent)| (room.glint_azimuth(at, tangent), at)).collect();
    let (settings, distant) =
        (room.0, room.0.plate.lamp_distance.is_none() && room.0.plate.eye_distance.is_none());
    let error = |point: DVec3| {
        glints
            .iter()
            .map(|&(azimuth, at)| (room.sight(point, azimuth).x - at.x).abs())
            .fold(0.0, f64::max)
    };
    let height_fits = |point: DVec3| {
        let hyperbola = |x: f64| {
            point.y
                + (point.z.hypot(x - point.x).copysign(point.z) - point.z)
                    / settings.plate.light_altitude.to_radians().sin()
        };
        let shifts = glints.iter().map(|(_, at)| at.y - hyperbola(at.x));
        let (low, high) =
            (shifts.clone().fold(f64::MAX, f64::min), shifts.fold(f64::MIN, f64::max));
        let drift = |&(azimuth, at): &(f64, DVec2)| (at.y - room.sight(point, azimuth).y).abs();
        let is_parallel = !distant || high - low <= 2.0 * settings.machine.tolerance;
        is_parallel
            && match settings.plate.stripe {
                Some(band) => glints
                    .iter()
                    .all(|glint| drift(glint) <= band / 2.0 + settings.machine.tolerance),
                None if distant => {
                    high.max(-low) <= settings.machine.max_shift + settings.machine.tolerance
                }
                None => glints.iter().all(|glint| {
                    drift(glint)
                        <= settings.machine.max_shift + 0.03 + 1.5 * (point.z * glint.0.tan()).abs()
                }),
            }
    };
    let (azimuth, at) = glints[0];
    let near =
        (0..points.len()).filter(|&i| (room.sight(points[i], azimuth).x - at.x).abs() <= 0.05);
    let point = near
        .filter(|&i| error(points[i]) <= 0.05 && height_fits(points[i]))
        .min_by(|&a, &b| error(points[a]).total_cmp(&error(points[b])));
    Shown {
        point: point.unwrap_or_else(|| panic!("no point explains the glints {glints:?}")),
        glints,
    }
}

pub fn least_distance(strokes: &[Stroke], cell: f64) -> f64 {
    let (mut grid, mut least) = (HashMap::<IVec2, Vec<DVec2>>::new(), f64::MAX);
    for stroke in strokes {
        let points: Vec<_> = samples(stroke, cell / 8.0)
            .map(|(point, _)| (point, (point / cell).as_ivec2()))
            .collect();
        for (point, home) in &points {
            let around = (0..9)
                .filter_map(|i| grid.get(&(home + IVec2::new(i % 3 - 1, i / 3 - 1))))
                .flatten();
            least = around.map(|other| other.distance(*point)).fold(least, f64::min);
        }
        points.into_iter().for_each(|(point, home)| grid.entry(home).or_default().push(point));
    }
    least
}

fn csv_points(hologram: &Hologram) -> Vec<DVec3> {
    let row = |line: &str| {
        DVec3::from_slice(
            &line.split(',').map(|number| number.parse().unwrap()).collect::<Vec<_>>(),
        )
    };
    hologram.export(Format::Csv).strip_prefix("x,y,z\n").unwrap().lines().map(row).collect()
}

fn check(changes: &str) {
    let model = ring_and_block();
    let hologram = build(&model, &format!("plate=60x50 spacing=2 placement=behind {changes}"));
    let (report, points) = (hologram.report(), csv_points(&hologram));
    let (settings, room) = (&report.settings, Room(&report.settings));
    let on_plate =
        |position: &DVec3| hologram.model_to_plate().transform_point3(*position).as_vec3();
    let (positions, triangles) = match settings.subject.placement {
        // A relief bends the model. `pictures` holds that surface to the model's own.
        Placement::Auto => (hologram.mesh().0.to_vec(), hologram.mesh().1),
        _ => (model.positions().iter().map(on_plate).collect(), model.triangles()),
    };
    let positions = positions.into_iter().map(|position| position.to_array().into());
    let mesh = TriMesh::new(positions.collect(), triangles.to_vec()).unwrap();
    let is_seen = |point: DVec3, azimuth: f64| {
        let way = room.to_eye(azimuth, point);
        !mesh.intersects_local_ray(
            &Ray::new(
                (point + way * 0.02).as_vec3().to_array().into(),
                way.as_vec3().to_array().into(),
            ),
            1e4,
        )
    };
    let azimuths = || {
        (0..60).map(|step| {
            (settings.plate.view_range * ((f64::from(step) + 0.5) / 30.0 - 1.0)).to_radians()
        })
    };
    // Points near the surface are moved off the model, so no ray can speak for them.
    let on_model = |point: DVec3| point.z.abs() > 1.0;

    for format in [Format::Svg, Format::Gcode, Format::Dxf] {
        let strokes = strokes(&hologram, format);
        assert_eq!(strokes.len(), report.grooves);
        assert!(
            least_distance(&strokes, 2.0 * settings.machine.least_clearance())
                >= settings.machine.least_clearance(),
            "{format:?}"
        );
        let (mut lit, mut leaks, mut recovered) = (0_u32, 0_u32, 0);
        for Shown { glints, point } in strokes.iter().map(|stroke| explain(stroke, &points, &room))
        {
            let by_azimuth = |a: &&(f64, DVec2), b: &&(f64, DVec2)| a.0.total_cmp(&b.0);
            let (&(from, first), &(to, last)) = (
                glints.iter().min_by(by_azimuth).unwrap(),
                glints.iter().max_by(by_azimuth).unwrap(),
            );
            for azimuth in azimuths().filter(|azimuth| (from..to).contains(azimuth)) {
                lit += 1;
                leaks += u32::from(on_model(points[point]) && !is_seen(points[point], azimuth));
            }
            if to - from > 0.08 {
                // Two sight lines meet at the point.
                let [a, b] = [(from, first), (to, last)]
                    .map(|(azimuth, at)| room.to_eye(azimuth, at.extend(0.0)))
                    .map(|way| way.x / way.z);
                let z = (last.x - first.x) / (a - b);
                assert!(
                    (z - points[point].z).abs() < 0.1 / (b - a).abs()
                        && (first.x + a * z - points[point].x).abs()
                            < 0.05 + 0.1 * (a / (b - a)).abs()
                );
                recovered += 1;
            }
        }
        assert!(
            recovered > 100 && f64::from(leaks) < 0.005 * f64::from(lit),
            "{recovered} recovered; {leaks} of {lit} leak"
        );
        if points.iter().all(|&point| on_model(point)) {
            let visible = points
                .iter()
                .map(|&point| azimuths().filter(|&azimuth| is_seen(point, azimuth)).count())
                .sum::<usize>();
            assert!(
                (f64::from(lit) / visible as f64 - report.light_kept).abs() < 0.015,
                "{lit} of {visible} is not {}",
                report.light_kept
            );
            assert!(visible < points.len() * 57, "the model should hide something");
        }
    }
    let seen_after_all = hologram
        .hidden_points()
        .filter(|&point| azimuths().filter(|&azimuth| is_seen(point, azimuth)).count() > 1);
    assert!(seen_after_all.count() * 50 <= hologram.hidden_points().len());
}

#[test]
fn shifted() {
    check("");
}

#[test]
fn in_relief() {
    check("placement=auto spacing=none");
    check("placement=auto spacing=none eye_distance=300 cut_depth=0.06");
}

#[test]
fn cut_only() {
    check("max_shift=0 sample=surface");
}

#[test]
fn striped() {
    check("stripe=1 sample=edges,surface spacing=3");
}

#[test]
fn near_lamp_and_eye() {
    check("lamp_distance=400 eye_distance=300");
}

#[test]
fn near_and_striped() {
    check("lamp_distance=1000 eye_distance=600 stripe=1.5");
}

#[test]
fn in_front_and_through() {
    check("placement=front eye_distance=500");
    check("placement=through sample=surface");
}

#[test]
fn wide_low_and_fine_in_inches() {
    check(
        "view_range=50 light_altitude=25 depth=8 tolerance=0.002 clearance=0.25 max_shift=1 units=inch origin=30,25 one_way=true",
    );
}

/// One point at (50, ·, −20), under the default light.
fn lone_point() -> Hologram {
    build(&Model::from_triangles("point", vec![Vec3::ZERO], Vec::new()).unwrap(), "gap=20")
}

#[test]
fn a_groove_is_the_hyperbola_and_the_preview_finds_its_glints() {
    let hologram = lone_point();
    let point = hologram.points().next().unwrap();
    assert!(point.with_y(0.0).abs_diff_eq(DVec3::new(50.0, 0.0, -20.0), 1e-4));
    let read =
        |name, format| Engraving::from_bytes(name, hologram.export(format).as_bytes()).unwrap();
    for engraving in
        [Engraving::from(&hologram), read("a.svg", Format::Svg), read("a.nc", Format::Gcode)]
    {
        for (azimuth, x, drop) in
            [(0.001, 50.0, 0.0), (15.0, 55.3590, 0.9978), (-29.9, 38.4995, 4.3428)]
        {
            let glints =
                engraving.glints(&Viewpoint::new(&Settings::default().plate).turned(azimuth));
            assert!(
                glints.len() == 1 && glints[0].distance(DVec2::new(x, point.y - drop)) < 0.06,
                "{glints:?} at {azimuth}"
            );
        }
        assert_eq!(engraving.glints(&Viewpoint::new(&Settings::default().plate).turned(31.0)), []);
    }
}

#[test]
fn a_picture_is_bright_only_at_the_glint_and_stereo_shows_depth() {
    let (hologram, camera) = (lone_point(), Viewpoint::new(&Settings::default().plate));
    let pair =
        Engraving::from(&hologram).stereo_pair(&camera, [DVec2::ZERO, DVec2::splat(100.0)], 400);
    let bright: Vec<usize> = (0..pair.pixels.len()).filter(|&i| pair.pixels[i][0] > 190).collect();
    let row = (100.0 - hologram.points().next().unwrap().y) * 4.0;
    assert!(bright.iter().all(|i| ((i / 800) as f64 - row).abs() < 2.5));
    let columns = |eye| {
        bright
            .iter()
            .map(|i| i % 800)
            .filter(move |column| column / 400 == eye)
            .map(|column| column % 400)
    };
    assert!(
        columns(0).max().unwrap() < 198 && columns(1).min().unwrap() > 202,
        "a point behind moves with the eye"
    );
}

#[test]
fn the_nearer_point_wins() {
    let model =
        Model::from_triangles("two", vec![Vec3::ZERO, Vec3::new(3.0, 0.0, -5.0)], Vec::new())
            .unwrap();
    let hologram = build(&model, "size=3 gap=10 up=y placement=behind max_shift=0");
    let cuts_at = |z: f64| hologram.cuts().filter(|cut| (cut.point.z - z).abs() < 1e-3).count();
    assert_eq!([cuts_at(-10.0), cuts_at(-15.0)], [1, 2]);
    assert!(
        hologram.removed().iter().all(|(cause, _)| *cause == Removal::Clearance)
            && !hologram.removed().is_empty()
    );
    assert!(build(&model, "size=3 gap=10 up=y placement=behind").report().light_kept > 0.999);
}

#[test]
fn shifting_saves_most_of_the_lost_light_and_the_route_is_short() {
    let deep = |shift| {
        build(&ring_and_block(), &format!("placement=behind sample=surface spacing=2.2 {shift}"))
    };
    let [shifted, cut] = ["", "max_shift=0"].map(deep);
    let (report, plain) = (shifted.report(), cut.report());
    assert!(
        report.light_kept >= 0.9 && 3.0 * (1.0 - report.light_kept) <= 1.0 - plain.light_kept,
        "{report:?} {plain:?}"
    );

    let ends: Vec<_> = strokes(&shifted, Format::Gcode)
        .iter()
        .map(|it| [it[0].at(0.0).0, it[it.len() - 1].at(1.0).0])
        .collect();
    let travel =
        ends[0][0].length() + ends.array_windows().map(|[a, b]| a[1].distance(b[0])).sum::<f64>();
    let length: f64 =
        strokes(&shifted, Format::Gcode).iter().flatten().map(|arc| arc.at(0.0).1.length()).sum();
    assert!((travel - report.rapid_mm).abs() < 0.1 && (length - report.cut_mm).abs() < 1.0);
    assert!(5.0 * travel <= report.depth_order_rapid_mm, "{report:?}");
    assert!(
        build(&ring_and_block(), "one_way=true")
            .cuts()
            .all(|cut| cut.ends()[0].x < cut.ends()[1].x)
    );
}

#[test]
fn the_report_knows_what_the_tip_can_show() {
    let report = lone_point().report().clone();
    let (sin, cos) = report.tip_view_range.to_radians().sin_cos();
    let wall = (0.5 + sin * sin).sqrt() / (0.5_f64.sqrt() + cos);
    assert!(
        (wall.atan().to_degrees() - 30.0).abs() < 1e-6 && report.tip_view_range.round() == 33.0
    );
}
