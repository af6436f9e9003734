//! Reads exports back with no help from the library.

use std::collections::HashMap;

use bevy::math::DVec2;
use bevy_overlap::hologram::{Format, Hologram};

#[derive(Clone, Copy, Debug)]
pub enum Curve {
    Arc { center: DVec2, spoke: DVec2, sweep: f64 },
    Cubic([DVec2; 4]),
}

impl Curve {
    /// The point and the tangent.
    pub fn at(&self, t: f64) -> (DVec2, DVec2) {
        match *self {
            Self::Arc { center, spoke, sweep } => {
                let spoke = DVec2::from_angle(sweep * t).rotate(spoke);
                (center + spoke, spoke.perp() * sweep)
            }
            Self::Cubic([a, b, c, d]) => {
                let (ab, bc, cd) = (a.lerp(b, t), b.lerp(c, t), c.lerp(d, t));
                let (left, right) = (ab.lerp(bc, t), bc.lerp(cd, t));
                (left.lerp(right, t), (right - left) * 3.0)
            }
        }
    }
}

/// From a plunge to a lift.
pub type Stroke = Vec<Curve>;

pub fn samples(stroke: &Stroke, step: f64) -> impl Iterator<Item = (DVec2, DVec2)> {
    stroke.iter().flat_map(move |curve| {
        let count = (curve.at(0.5).1.length() / step).ceil().max(4.0);
        (0..=count as u32).map(move |i| curve.at(f64::from(i) / count))
    })
}

/// The strokes of one export, in plate coordinates.
pub fn strokes(hologram: &Hologram, format: Format) -> Vec<Stroke> {
    let (text, settings) = (hologram.export(format), &hologram.report().settings);
    match format {
        Format::Gcode => gcode(&text, settings.machine.origin.into()),
        Format::Svg => svg(&text, settings.plate.size[1]),
        _ => dxf(&text),
    }
}

pub fn words(line: &str) -> HashMap<char, f64> {
    let code = line.split(['(', ';']).next().unwrap();
    code.split_whitespace()
        .map(|word| (word.chars().next().unwrap(), word[1..].parse().unwrap()))
        .collect()
}

pub fn gcode(text: &str, origin: DVec2) -> Vec<Stroke> {
    let (mut strokes, mut tool, mut scale) = (Vec::<Stroke>::new(), DVec2::ZERO, 1.0);
    for words in text.lines().map(words) {
        let target = words.get(&'X').map_or(tool, |&x| DVec2::new(x, words[&'Y']) * scale + origin);
        match words.get(&'G') {
            Some(20.0) => scale = 25.4,
            Some(1.0) if words.get(&'Z').is_some_and(|&z| z < 0.0) => strokes.push(Vec::new()),
            Some(1.0) if target != tool && !strokes.is_empty() => {
                let controls = [0.0, 1.0, 2.0, 3.0].map(|third| tool.lerp(target, third / 3.0));
                strokes.last_mut().unwrap().push(Curve::Cubic(controls));
            }
            Some(&turn @ (2.0 | 3.0)) => {
                let spoke = -DVec2::new(words[&'I'], words[&'J']) * scale;
                let end = target - tool + spoke;
                let sweep = spoke.perp_dot(end).atan2(spoke.dot(end));
                assert_eq!(sweep < 0.0, turn == 2.0, "an arc goes the long way round");
                strokes.last_mut().unwrap().push(Curve::Arc { center: tool - spoke, spoke, sweep });
            }
            _ => {}
        }
        tool = target;
    }
    strokes
}

fn svg(text: &str, height: f64) -> Vec<Stroke> {
    let paths = text.split(" d=\"").skip(1).map(|rest| rest.split_once('"').unwrap().0);
    let stroke = |data: &str| {
        let numbers: Vec<f64> = data
            .replace('C', "")
            .split_whitespace()
            .map(|number| number.parse().unwrap())
            .collect();
        let points: Vec<DVec2> =
            numbers.chunks(2).map(|xy| DVec2::new(xy[0], height - xy[1])).collect();
        points.array_windows().step_by(3).map(|&controls| Curve::Cubic(controls)).collect()
    };
    paths.flat_map(|data| data.split('M').skip(1).map(stroke)).collect()
}

/// Each polyline, with an arc for each bulge.
fn dxf(text: &str) -> Vec<Stroke> {
    let vertex = |entity: &str| {
        let lines: Vec<&str> = entity.lines().collect();
        let value = |code| {
            let pair = lines.chunks_exact(2).find(|pair| pair[0] == code);
            pair.map_or(0.0, |pair| pair[1].parse::<f64>().unwrap())
        };
        (DVec2::new(value("10"), value("20")), value("42"))
    };
    let arc = |&[(from, bulge), (to, _)]: &[(DVec2, f64); 2]| {
        let center =
            from.midpoint(to) + (to - from).perp() * ((1.0 - bulge * bulge) / (4.0 * bulge));
        Curve::Arc { center, spoke: from - center, sweep: 4.0 * bulge.atan() }
    };
    let stroke = |polyline: &str| {
        let (vertices, _) = polyline.split_once("\nSEQEND\n").unwrap();
        let vertices: Vec<_> = vertices.split("\nVERTEX\n").skip(1).map(vertex).collect();
        vertices.array_windows().map(arc).collect()
    };
    text.split("\nPOLYLINE\n").skip(1).map(stroke).collect()
}
