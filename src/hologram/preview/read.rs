//! Reads a toolpath back from its file. Straight moves are left out, since they do not glint.

use std::f64::consts::TAU;
use std::path::Path;

use glam::{DVec2, DVec3};
use lyon_tessellation::path::PathEvent;

use super::Engraving;
use crate::hologram::model::svg_paths;
use crate::hologram::{Bezier, Format, HologramError, ModelError, files, limits};

/// The most that one Bézier of an arc turns, in radians.
const TURN: f64 = 0.4;

impl Engraving {
    /// Reads an SVG or G-code file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HologramError> {
        let path = path.as_ref();
        Self::from_bytes(path, &files::read(path).map_err(HologramError::io(path))?)
    }

    /// Reads a file that is already in memory. `path` gives its format.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, HologramError> {
        let (path, bytes) = (path.as_ref(), files::without_byte_order_mark(bytes));
        let curves = match Format::of(path) {
            Ok(Format::Svg) => read_svg(bytes),
            Ok(Format::Gcode) => read_gcode(&String::from_utf8_lossy(bytes)),
            _ => {
                return Err(HologramError::UnknownFormat {
                    path: path.into(),
                    expected: ".svg, .nc, .gcode, .ngc, .gc or .tap",
                });
            }
        };
        let uncut = || ModelError::Malformed {
            format: "as a hologram",
            cause: "it has no arcs or curves to glint".into(),
        };
        let curves =
            curves.and_then(|curves| if curves.is_empty() { Err(uncut()) } else { Ok(curves) });
        Ok(Self { curves: curves.map_err(HologramError::in_file(path))? })
    }
}

fn read_svg(bytes: &[u8]) -> Result<Vec<Bezier>, ModelError> {
    let curve = |event| {
        let controls = match event {
            PathEvent::Cubic { from, ctrl1, ctrl2, to } => [from, ctrl1, ctrl2, to],
            PathEvent::Quadratic { from, ctrl, to } => {
                [from, ctrl.lerp(from, 1.0 / 3.0), ctrl.lerp(to, 1.0 / 3.0), to]
            }
            _ => return None,
        };
        Some(Bezier(controls.map(|point| DVec2::new(point.x.into(), point.y.into()))))
    };
    Ok(svg_paths(bytes)?.iter().flat_map(|(path, _)| path.iter().filter_map(curve)).collect())
}

fn read_gcode(text: &str) -> Result<Vec<Bezier>, ModelError> {
    let (mut curves, mut tool) = (Vec::new(), DVec3::ZERO);
    let (mut motion, mut mm_per_unit, mut relative) = (0, 1.0, false);
    for (line, number) in text.lines().zip(1..) {
        let (mut target, mut offset, mut moves) = ([None; 3], DVec2::ZERO, true);
        for word in words(line, number) {
            match word? {
                ('G', code @ (0.0 | 1.0 | 2.0 | 3.0)) => motion = code as u8,
                ('G', code @ (20.0 | 21.0)) => mm_per_unit = if code == 20.0 { 25.4 } else { 1.0 },
                ('G', code @ (90.0 | 91.0)) => relative = code == 91.0,
                // These name positions that are not the tool's on the plate.
                ('G', 10.0 | 28.0 | 30.0 | 38.0..39.0 | 53.0 | 92.0) => moves = false,
                ('M', 117.0 | 118.0) => break,
                ('M', _) => moves = false,
                (axis @ 'X'..='Z', value) => target[axis as usize - 'X' as usize] = Some(value),
                (axis @ 'I'..='J', value) => offset[axis as usize - 'I' as usize] = value,
                ('R', _) if motion >= 2 => {
                    return Err(ModelError::Unsupported(format!(
                        "an arc by its radius, on line {number}: use I and J"
                    )));
                }
                _ => {}
            }
        }
        if moves {
            let start = tool;
            tool = DVec3::from(std::array::from_fn(|i| {
                target[i].map_or(start[i], |value| {
                    value * mm_per_unit + if relative { start[i] } else { 0.0 }
                })
            }));
            if motion >= 2 && offset != DVec2::ZERO && tool.z <= 0.0 {
                curves.extend(arc(
                    start.truncate(),
                    tool.truncate(),
                    start.truncate() + offset * mm_per_unit,
                    motion == 2,
                ));
            }
        }
        if curves.len() > limits::TRIANGLES {
            return Err(ModelError::TooMany { what: "curves", limit: limits::TRIANGLES });
        }
    }
    Ok(curves)
}

/// Each letter with its number, which is zero where a bare letter stands, as in Marlin's `G28 X`.
fn words(line: &str, number: usize) -> impl Iterator<Item = Result<(char, f64), ModelError>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        while let Some(comment) = rest.trim_start().strip_prefix('(') {
            rest = comment.split_once(')').map_or("", |(_, after)| after);
        }
        let letter = rest.trim_start().chars().next().filter(char::is_ascii_alphabetic)?;
        let tail = rest.trim_start()[1..].trim_start();
        let digits;
        (digits, rest) = tail.split_at(
            tail.find(|it: char| !it.is_ascii_digit() && !"+-.,".contains(it))
                .unwrap_or(tail.len()),
        );
        let value = if digits.is_empty() {
            Some(0.0)
        } else {
            digits.parse().ok().filter(|value: &f64| value.abs() < 1e9)
        };
        let wrong = || ModelError::Syntax {
            line: number,
            expected: "a number",
            found: digits.chars().take(40).collect(),
        };
        Some(value.map(|value| (letter.to_ascii_uppercase(), value)).ok_or_else(wrong))
    })
}

fn arc(start: DVec2, end: DVec2, center: DVec2, clockwise: bool) -> impl Iterator<Item = Bezier> {
    let (spoke, sign) = (start - center, if clockwise { -1.0 } else { 1.0 });
    let turn = f64::atan2(spoke.perp_dot(end - center), spoke.dot(end - center)) * sign;
    let sweep = if turn > 0.0 { turn } else { turn + TAU };
    let parts = (sweep / TURN).ceil();
    let step = sign * sweep / parts;
    (0..parts as u32).map(move |part| {
        let [from, to] =
            [part, part + 1].map(|part| DVec2::from_angle(step * f64::from(part)).rotate(spoke));
        let handle = 4.0 / 3.0 * (step / 4.0).tan();
        Bezier(
            [from, from + from.perp() * handle, to - to.perp() * handle, to]
                .map(|point| point + center),
        )
    })
}
