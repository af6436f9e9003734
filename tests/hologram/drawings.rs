//! SVG and DXF drawings give what a viewer sees in them.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_overlap::hologram::{Format, Hologram, Model};
use resvg::tiny_skia::{Color, Pixmap, Transform};

use crate::models::{area, read};
use crate::{build, ring_and_block};

#[test]
fn a_drawing_is_upright_and_keeps_its_holes_when_extruded() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40mm" height="50mm" viewBox="0 0 4 5">
        <g transform="scale(2)"><path fill-rule="evenodd" d="M0 0H2V2H0ZM.5 .5H1.5V1.5H.5Z"/></g>
        <rect width="9" height="9" fill-opacity="0"/><circle cx="-9" r="1"/><g display="none"><text>old</text></g></svg>"#;
    let frame = read("a.svg", svg);
    assert!((area(&frame) - 1200.0).abs() < 4.0, "{}", area(&frame));
    assert!(
        frame.bounds()[0].as_vec3().abs_diff_eq(vec3(0.0, 10.0, 0.0), 0.05),
        "{:?}",
        frame.bounds()
    );
    let flat = build(&frame, "size=40 spacing=2 gap=12 sample=edges");
    assert!(flat.points().len() == 120 && flat.points().all(|point| (point.z + 12.0).abs() < 1e-4));
    let solid = build(&frame, "size=40 spacing=2 extrude=10 sample=edges");
    assert_eq!(solid.points().len() + solid.hidden_points().len(), 2 * 120 + 8 * 4);
    let [width, _, depth] = build(&frame, "extrude=6 rotate=0,90,0").report().model_size;
    assert!((width - 6.0).abs() < 0.02 && depth > 40.0, "{width} {depth}");
    assert!(solid.points().any(|point| point.z < -11.9) && solid.hidden_points().len() > 20);
}

/// On a page of 100 by 100 millimetres.
fn page(body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="100mm" height="100mm" viewBox="0 0 100 100">{body}</svg>"#
    )
}

/// The points of a hologram, in the drawing's own millimetres.
fn on_drawing(hologram: &Hologram) -> Vec<DVec2> {
    let to_model = hologram.model_to_plate().inverse();
    hologram.points().map(|point| to_model.transform_point3(point).truncate()).collect()
}

fn outlines(name: &str, text: &str) -> Vec<DVec2> {
    on_drawing(&build(&read(name, text), "sample=edges spacing=0.5 size=60 gap=1 crossings=true"))
}

/// Where neighbouring pixels of resvg's picture differ, away from the page's border.
fn rendered_edges(svg: &str) -> Vec<DVec2> {
    const SIDE: u32 = 500;
    let tree = usvg::Tree::from_str(svg, &default(), &default()).unwrap();
    let mut pixmap = Pixmap::new(SIDE, SIDE).unwrap();
    pixmap.fill(Color::WHITE);
    let scale = SIDE as f32 / tree.size().width();
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    let color = |x, y| {
        pixmap
            .pixel(x, y)
            .map(|it| ivec3(it.red().into(), it.green().into(), it.blue().into()))
            .unwrap()
    };
    // Across two pixels, so that the hairline between touching shapes is not an edge.
    let differs = |a: IVec3, b: IVec3| (a - b).abs().max_element() > 90;
    let is_edge = |&(x, y): &(u32, u32)| {
        differs(color(x - 1, y), color(x + 1, y)) || differs(color(x, y - 1), color(x, y + 1))
    };
    let pixels = (2..SIDE - 2).flat_map(|y| (2..SIDE - 2).map(move |x| (x, y)));
    let in_mm = |pixel: u32| (f64::from(pixel) + 0.5) * 100.0 / f64::from(SIDE);
    pixels.filter(is_edge).map(|(x, y)| DVec2::new(in_mm(x), 100.0 - in_mm(y))).collect()
}

/// The farthest that any of `points` is from all of `others`.
fn farthest(points: &[DVec2], others: &[DVec2]) -> f64 {
    let nearest = |point: &DVec2| {
        others.iter().map(|it| it.distance_squared(*point)).fold(f64::MAX, f64::min)
    };
    points.iter().map(nearest).fold(0.0, f64::max).sqrt()
}

#[test]
fn the_outlines_are_the_edges_that_resvg_draws() {
    let disc = r#"<circle cx="45" cy="50" r="30"/>"#;
    for body in [
        format!(r#"<rect width="100" height="100" fill="white"/>{disc}"#),
        format!(r#"<g opacity=".5"><rect width="100%" height="100%" fill="gold"/></g>{disc}"#),
        r#"<rect x="-5" y="-5" width="110" height="110" fill="navy"/><path d="M20 20H80L50 80Z" fill="white"/>"#.into(),
        format!(r#"<rect x="35" y="40" width="20" height="20" fill="red"/>{disc}"#),
        format!(r#"{disc}<rect x="50" y="30" width="40" height="20" fill="orange"/>"#),
        format!(r#"{disc}<rect x="50" y="30" width="40" height="20"/><rect x="50" y="50" width="40" height="9"/>"#),
        format!(r#"{disc}<path d="M30 40H60V60H30Z" fill="white"/><circle cx="75" cy="50" r="8" fill="white"/>"#),
        format!(r#"<clipPath id="c"><rect x="10" y="30" width="45" height="60"/></clipPath>
            <g clip-path="url(#c)" transform="rotate(10 50 50)">{disc}</g>"#),
        format!(r#"<mask id="m"><rect x="30" width="70" height="100" fill="white"/><circle cx="50" cy="50" r="9"/></mask>
            <g mask="url(#m)">{disc}</g>"#),
        r#"<path d="M20 30Q50 90 80 30" fill="none" stroke="black" stroke-width="9" stroke-dasharray="30 8"/>"#.into(),
        format!(r#"{disc}<path d="M5 5L60 60" stroke="black" stroke-width="4"/><circle r="9" cx="85" cy="15" display="none"/>"#),
    ] {
        let (ours, rendered) = (outlines("a.svg", &page(&body)), rendered_edges(&page(&body)));
        let (invented, missed) = (farthest(&ours, &rendered), farthest(&rendered, &ours));
        assert!(invented < 0.5 && missed < 0.9, "{invented} invented and {missed} missed in {body}");
    }
}

#[test]
fn hairlines_and_white_artwork_are_still_drawn() {
    for paint in [r#"fill="none" stroke="red" stroke-width="0.001""#, r#"fill="white""#] {
        let ring =
            outlines("a.svg", &page(&format!(r#"<circle cx="50" cy="50" r="30" {paint}/>"#)));
        let is_on_it = |point: &DVec2| (point.distance(DVec2::splat(50.0)) - 30.0).abs() < 0.05;
        assert!(ring.len() > 350 && ring.iter().all(is_on_it), "{paint}");
    }
}

#[test]
fn live_text_is_drawn_unless_it_is_hidden() {
    let width = |attributes: &str| {
        let body = format!(
            r#"<rect x="5" y="40" width="9" height="9"/><text x="20" y="50" font-size="20" {attributes}>Hello</text>"#
        );
        let [min, max] = read("a.svg", page(&body)).bounds();
        max.x - min.x
    };
    assert!(width(r#"font-family="No Such Font""#) > 45.0);
    for hidden in
        [r#"visibility="hidden""#, r#"style="display: none""#, r#"opacity="0""#, r#"fill="none""#]
    {
        assert!((width(hidden) - 9.0).abs() < 0.01, "{hidden}");
    }
}

#[test]
fn fills_of_different_colours_have_different_tones() {
    let body = r#"<rect y="30" width="50" height="40" fill="navy"/><rect x="50" y="30" width="50" height="40" fill="gold"/>"#;
    let model = read("a.svg", page(body));
    let count = |changes, left: f64| {
        let inside = |point: &&DVec2| {
            (**point - DVec2::new(left + 25.0, 50.0)).abs().cmplt(DVec2::new(21.0, 16.0)).all()
        };
        on_drawing(&build(&model, changes)).iter().filter(inside).count()
    };
    assert!(count("", 0.0) > 50 && count("", 50.0) > 2 * count("", 0.0));
    assert_eq!(count("fill=outlined", 50.0), 0);
    assert!(build(&model, "").points().all(|point| point.z <= -5.0), "it floats");
}

/// A file of these entities and blocks, written as words that alternate between codes and values.
fn dxf(blocks: &str, entities: &str) -> String {
    let words = format!(
        "0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    );
    words.split_whitespace().map(|word| format!("{word}\r\n")).collect()
}

#[test]
fn dxf_entities_have_their_shapes() {
    let block = "0 BLOCK 2 Bar 10 1 20 0 0 LINE 10 1 20 0 11 3 21 0 0 ENDBLK";
    let quarter_circle = "0 SPLINE 70 4 71 2 40 0 40 0 40 0 40 1 40 1 40 1 41 1 41 0.70710678 41 1 \
        10 1 20 0 30 0 10 1 20 1 30 0 10 0 20 1 30 0";
    let cases = [
        ("0 CIRCLE 10 5 20 5 40 2", [3.0, 3.0, 7.0, 7.0]),
        ("0 ARC 10 0 20 0 40 2 50 270 51 90", [0.0, -2.0, 2.0, 2.0]),
        ("0 ARC 10 1 20 0 40 2 50 0 51 90 210 0 220 0 230 -1", [-3.0, 0.0, -1.0, 2.0]),
        ("0 ELLIPSE 10 0 20 0 11 0 21 4 40 0.5 41 0 42 6.283185", [-2.0, -4.0, 2.0, 4.0]),
        ("0 LWPOLYLINE 90 2 70 1 10 0 20 0 42 1 10 4 20 0", [0.0, -2.0, 4.0, 0.0]),
        (quarter_circle, [0.0, 0.0, 1.0, 1.0]),
        ("0 INSERT 2 BAR 10 5 20 5 41 2 50 90 70 2 44 10", [5.0, 5.0, 5.0, 19.0]),
        ("0 LINE 10 0 20 0 11 1 21 1 0 LINE 67 1 10 0 20 0 11 9 21 9", [0.0, 0.0, 1.0, 1.0]),
    ];
    for (entities, expected) in cases {
        let [min, max] = read("a.dxf", dxf(block, entities)).bounds();
        let found = vec4(min.x as f32, min.y as f32, max.x as f32, max.y as f32);
        assert!(found.abs_diff_eq(expected.into(), 1e-3), "{found} for {entities}");
    }
    assert!(
        outlines("a.dxf", &dxf("", quarter_circle))
            .iter()
            .all(|it| (it.length() - 1.0).abs() < 1e-3)
    );
    let [min, max] = read("a.dxf", dxf("", "0 TEXT 10 2 20 3 40 5 1 HH")).bounds();
    assert!((min.y - 3.0).abs() < 0.01 && (max.y - 8.0).abs() < 0.01 && (min.x - 2.0).abs() < 0.01);
}

#[test]
fn another_library_reads_our_dxf() {
    let hologram = build(&ring_and_block(), "plate=60x40");
    let [min, max] =
        Model::from_bytes("a.dxf", hologram.export(Format::Dxf).as_bytes()).unwrap().bounds();
    assert_eq!([min.truncate(), max.truncate()], [DVec2::ZERO, DVec2::new(60.0, 40.0)]);
}
