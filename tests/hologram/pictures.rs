//! A plate looks like its subject. Rays cast by Parry at the model itself say what it should show.

use bevy::math::{DMat3, DMat4, DVec2, DVec3};
use bevy::prelude::*;
use bevy_overlap::hologram::{Cut, Engraving, Format, Hologram, Model, Viewpoint};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

use crate::glints::least_distance;
use crate::readers::strokes;
use crate::{build, bundled, glints, with};

/// The model on the plate, with its depth in true proportion.
fn true_shape(model: &Model, hologram: &Hologram) -> TriMesh {
    let matrix = hologram.model_to_plate();
    let rows = DMat3::from_mat4(matrix).transpose();
    let stretch = DVec3::new(1.0, 1.0, rows.x_axis.length() / rows.z_axis.length());
    let matrix = DMat4::from_scale(stretch) * matrix;
    let place = |&position: &DVec3| matrix.transform_point3(position).as_vec3().to_array().into();
    TriMesh::new(model.positions().iter().map(place).collect(), model.triangles().to_vec()).unwrap()
}

/// The z and the shade of the surface that is seen at a point of the plate.
fn look(shape: &TriMesh, at: DVec2) -> Option<(f64, f64)> {
    let ray = Ray::new([at.x as f32, at.y as f32, 300.0].into(), [0.0, 0.0, -1.0].into());
    let hit = shape.cast_local_ray_and_get_normal(&ray, 1e3, false)?;
    let normal = Vec3::from(hit.normal.to_array());
    let shade = (normal * normal.z.signum()).dot(vec3(-0.55, 0.6, 0.58)).max(0.0);
    Some((300.0 - f64::from(hit.time_of_impact), shade.into()))
}

/// Each glint from straight ahead, with its point's z.
fn ahead(hologram: &Hologram) -> Vec<DVec3> {
    let crest = |cut: Cut| {
        let x = cut.point.x + 1e-6;
        let curve = cut.beziers().find(|curve| (curve.0[0].x < x) != (curve.0[3].x < x))?;
        Some(curve.point((x - curve.0[0].x) / (curve.0[3].x - curve.0[0].x)).extend(cut.point.z))
    };
    hologram.cuts().filter_map(crest).collect()
}

/// By sums over the glints and over rays half a millimetre apart, with no grid of light.
fn likeness(shape: &TriMesh, glints: &[DVec3]) -> f64 {
    let at = |cell: IVec2| cell.as_dvec2() / 2.0;
    let square =
        |low: i32, high: i32| (low..high).flat_map(move |y| (low..high).map(move |x| ivec2(x, y)));
    let shades: Vec<Option<f64>> =
        square(0, 200).map(|cell| look(shape, at(cell)).map(|it| it.1)).collect();
    let shade = |cell: IVec2| shades[(cell.y * 200 + cell.x) as usize];
    let gaussian = |offset: DVec2| (-offset.length_squared() / 2.0).exp();
    let is_inner = |&cell: &IVec2| {
        square(-4, 5).filter(|it| it.length_squared() <= 16).all(|it| shade(cell + it).is_some())
    };
    let pair = |cell: IVec2| {
        let near = glints.iter().filter(|glint| (glint.x - at(cell).x).abs() < 4.0);
        let seen =
            near.map(|glint| glint.z.abs().sqrt() * gaussian(glint.truncate() - at(cell))).sum();
        let wanted =
            square(-6, 7).map(|it| shade(cell + it).unwrap_or(0.0) * gaussian(at(it))).sum();
        DVec2::new(seen, wanted)
    };
    let pairs: Vec<DVec2> = square(3, 97).map(|cell| 2 * cell).filter(is_inner).map(pair).collect();
    let mean = pairs.iter().sum::<DVec2>() / pairs.len() as f64;
    let spreads: DVec2 = pairs.iter().map(|&it| (it - mean) * (it - mean)).sum();
    pairs.iter().map(|&it| (it - mean).element_product()).sum::<f64>()
        / spreads.element_product().sqrt()
}

fn smooth_models() -> [Model; 4] {
    let ring = Mesh::from(Torus::new(0.5, 1.0)).rotated_by(Quat::from_rotation_x(1.0));
    let pill = Mesh::from(Capsule3d::new(0.6, 1.0)).rotated_by(Quat::from_rotation_z(0.7));
    let [ring, pill] = [ring, pill].map(|mesh| Model::from_mesh("smooth", &mesh).unwrap());
    [bundled("owl.obj"), bundled("knot.obj"), ring, pill]
}

#[test]
fn by_default_a_smooth_model_is_a_likeness_with_depth_that_lasts_to_the_sides() {
    for model in smooth_models() {
        let hologram = build(&model, "");
        let (report, mut seen) = (hologram.report(), ahead(&hologram));
        let score = likeness(&true_shape(&model, &hologram), &seen);
        assert!(
            score > 0.88 && (report.likeness.unwrap() - score).abs() < 0.03,
            "{score}: {report:?}"
        );
        seen.sort_by(|a, b| a.z.total_cmp(&b.z));
        let span = seen[seen.len() * 95 / 100].z - seen[seen.len() * 5 / 100].z;
        assert!(span >= 8.0 && (span - report.depth_span_mm).abs() < 0.1, "{span}");
        assert!(
            seen.len() > 2000
                && seen.len().abs_diff(report.glints) < 10
                && report.plunges < 3 * seen.len() / 2
        );
        assert!([-20.0, 20.0].iter().all(|&it| glints(&hologram, it).len() * 10 > seen.len() * 6));
        assert!(seen.iter().all(|glint| glint.z.abs() >= 0.5));
    }
}

#[test]
fn a_relief_keeps_the_order_of_depth_and_its_points_stay_on_it() {
    let model = bundled("knot.obj");
    let hologram = build(&model, "");
    let shape = true_shape(&model, &hologram);
    let (positions, triangles) = hologram.mesh();
    let relief =
        TriMesh::new(positions.iter().map(|it| it.to_array().into()).collect(), triangles.to_vec())
            .unwrap();
    // Points on an outline may be on either of the surfaces that meet there.
    let is_inner = |point: &DVec3| {
        let around = DVec2::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let depths: Option<Vec<f64>> =
            around.map(|it| look(&shape, point.truncate() + 0.3 * it).map(|it| it.0)).collect();
        depths.is_some_and(|it| (it[0] - it[1]).abs().max((it[2] - it[3]).abs()) < 1.5)
    };
    let inner: Vec<DVec3> = hologram.points().filter(is_inner).collect();
    assert!(inner.len() > 1500);
    let true_depths: Vec<f64> =
        inner.iter().map(|it| look(&shape, it.truncate()).unwrap().0).collect();
    assert!(true_depths.array_windows().all(|[nearer, farther]| *nearer > farther - 0.01));
    let is_on_it =
        |point: &&DVec3| (look(&relief, point.truncate()).unwrap().0 - point.z).abs() < 0.01;
    assert!(inner.iter().filter(is_on_it).count() + 3 >= inner.len());
}

#[test]
fn a_full_plate_thins_evenly_and_keeps_its_tone() {
    let owl = bundled("owl.obj");
    let deep = build(&owl, "placement=behind depth=25 spacing=0.1");
    assert!(likeness(&true_shape(&owl, &deep), &ahead(&deep)) > 0.8);

    // Far more points than fit, on a sheet that slopes away to the right.
    let point = |i: u32| {
        DVec3::new(
            30.0 + 0.4 * f64::from(i % 100),
            30.0 + 0.4 * f64::from(i / 100),
            -6.0 - 0.02 * f64::from(i % 100),
        )
    };
    let sheet = Hologram::from_points("sheet", (0..10_000).map(point), &with("")).unwrap();
    let mut counts = [0; 16];
    for glint in glints(&sheet, 5.0).iter().map(|it| ((*it - 34.0) / 8.0).floor().as_ivec2()) {
        if glint.min_element() >= 0 && glint.max_element() < 4 {
            counts[(4 * glint.y + glint.x) as usize] += 1;
        }
    }
    assert!(
        sheet.report().light_kept < 0.25
            && 10 * counts.iter().min().unwrap() > 6 * counts.iter().max().unwrap(),
        "{counts:?}"
    );
}

#[test]
fn level_edges_stay_straight_from_every_side() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 50"><rect x="5" y="5" width="80" height="30"/></svg>"#;
    let model = Model::from_bytes("bar.svg", svg.as_bytes()).unwrap();
    for changes in ["", "sample=edges gap=10", "fill=outlined"] {
        let hologram = build(&model, changes);
        let (top, depth) =
            hologram.points().fold((0.0_f64, 0.0), |(top, _), it| (top.max(it.y), -it.z));
        for azimuth in [0.01_f64, 12.0, -24.0] {
            let level = top - depth * (1.0 / azimuth.to_radians().cos() - 1.0) / 0.5_f64.sqrt();
            let on_edge = |cut: &Cut| (cut.point.y - top).abs() < 1e-3;
            let mut edge = Engraving::from(&hologram);
            edge.curves = hologram.cuts().filter(on_edge).flat_map(|cut| cut.beziers()).collect();
            let row = edge.glints(&Viewpoint::new(&edge.plate).turned(azimuth));
            assert!(
                row.len() > 12 && row.iter().all(|it| (it.y - level).abs() <= 0.1),
                "{changes} at {azimuth}: {level} and {row:?}"
            );
            assert!(
                glints(&hologram, azimuth).iter().all(|it| it.y < level + 0.25),
                "the fill stays inside"
            );
        }
    }
}

#[test]
fn a_part_seen_square_on_is_turned_and_stays_upright() {
    let block = Model::from_mesh("block", &Cuboid::new(2.0, 1.5, 1.0).into()).unwrap();
    for (changes, turned) in
        [("", true), ("turn=40 tilt=20", true), ("turn=0", false), ("placement=behind", false)]
    {
        let matrix = build(&block, changes).model_to_plate();
        let [side, up] = [DVec3::X, DVec3::Y].map(|axis| matrix.transform_vector3(axis));
        assert!(up.x.abs() < 1e-9 && up.y > 0.0 && (side.z.abs() > 1e-3) == turned, "{changes}");
    }
    let front = build(&block, "turn=40 tilt=20").model_to_plate().transform_vector3(DVec3::Z);
    assert!(front.x > 0.0 && front.y < 0.0, "its front goes right and down");
    assert_eq!(build(&bundled("owl.obj"), "").report().subjects[0].turn, 0.0);
}

#[test]
fn with_crossings_each_stretch_of_groove_takes_one_plunge() {
    let hologram = build(&bundled("owl.obj"), "crossings=true");
    let report = hologram.report();
    assert!(
        report.light_kept > 0.99
            && report.plunges < report.points * 21 / 20
            && report.glints > 5000
    );
    assert!(least_distance(&strokes(&hologram, Format::Svg), 0.2) < 0.02);
}

#[test]
fn a_preview_is_as_bright_as_its_grooves_are_flat_and_shows_the_plate() {
    let points = [DVec3::new(30.0, 50.0, -1.0), DVec3::new(70.0, 50.0, -4.0)];
    let engraving =
        Engraving::from(&Hologram::from_points("two", points, &with("blank=round")).unwrap());
    let picture = engraving.picture(
        &Viewpoint::new(&engraving.plate).turned(0.1),
        [DVec2::ZERO, DVec2::splat(100.0)],
        1000,
    );
    let linear = |x: usize, y: usize| (f64::from(picture.pixels[y * 1000 + x][0]) / 255.0).powi(2);
    // Undoes the picture's compression of highlights.
    let light = |x, y| (linear(x, y) - linear(500, 500)) / (1.0 - linear(x, y) + linear(500, 500));
    let flux =
        |x: usize| (x - 15..x + 15).flat_map(|x| (485..515).map(move |y| light(x, y))).sum::<f64>();
    assert!((flux(700) / flux(300) - 4.0).abs() < 0.3, "{}", flux(700) / flux(300));
    assert!(
        linear(500, 0) > 2.0 * linear(5, 5) && linear(5, 5) > 2.0 * linear(500, 20),
        "edge, wall and plate"
    );
}
