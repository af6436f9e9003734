//! The text of a DXF drawing, as outlines in the bundled font.

use dxf::entities::{MText, Text};
use dxf::enums::HorizontalTextJustification as Across;
use dxf::enums::VerticalTextJustification as Up;
use glam::{DVec2, DVec3};
use kurbo::{Affine, PathEl, Shape};

use super::curves::{point, vector};
use crate::hologram::curve::from_kurbo;
use crate::hologram::model::error::ModelError;
use crate::hologram::model::lettering::Typeface;

/// How far a chord may stray from a letter's curve, as a share of the capitals' height.
const FLATNESS: f64 = 0.002;

pub(super) struct Label {
    text: String,
    at: DVec3,
    height: f64,
    angle: f64,
    /// The point of the text that is at `at`: from left to right, and from baseline to top.
    anchor: DVec2,
}

impl From<&Text> for Label {
    fn from(text: &Text) -> Self {
        let up = match text.vertical_text_justification {
            Up::Baseline | Up::Bottom => 0.0,
            Up::Middle => 0.5,
            Up::Top => 1.0,
        };
        let anchor = match text.horizontal_text_justification {
            Across::Left | Across::Aligned | Across::Fit => DVec2::new(0.0, up),
            Across::Center => DVec2::new(0.5, up),
            Across::Right => DVec2::new(1.0, up),
            Across::Middle => DVec2::splat(0.5),
        };
        let at = if anchor == DVec2::ZERO { &text.location } else { &text.second_alignment_point };
        let angle = text.rotation.to_radians();
        Self { text: plain(&text.value), at: point(at), height: text.text_height, angle, anchor }
    }
}

impl From<&MText> for Label {
    fn from(text: &MText) -> Self {
        // Numbered from 1, in rows from the top left.
        let corner = text.attachment_point as u8 - 1;
        let heading = vector(&text.x_axis_direction).truncate();
        Self {
            text: plain(&unformatted(&(text.extended_text.concat() + &text.text))),
            at: point(&text.insertion_point),
            height: text.initial_text_height,
            angle: if heading.y == 0.0 {
                text.rotation_angle.to_radians()
            } else {
                heading.to_angle()
            },
            anchor: DVec2::new(f64::from(corner % 3) / 2.0, 1.0 - f64::from(corner / 3) / 2.0),
        }
    }
}

impl Label {
    pub fn polylines(&self, typeface: &Typeface) -> Result<Vec<Vec<DVec3>>, ModelError> {
        let outlines = typeface.outlines(&self.text)?;
        let bounds = outlines.bounding_box();
        let last_baseline = if self.text.contains('\n') { bounds.y0 } else { 0.0 };
        let anchor = (
            bounds.x0 + bounds.width() * self.anchor.x,
            last_baseline + (1.0 - last_baseline) * self.anchor.y,
        );
        let place = Affine::translate(-kurbo::Vec2::from(anchor))
            .then_scale(self.height)
            .then_rotate(self.angle);
        let placed = |corner| self.at + from_kurbo(place * corner).extend(0.0);
        let mut polylines: Vec<Vec<DVec3>> = Vec::new();
        kurbo::flatten(outlines, FLATNESS, |element| match (element, polylines.last_mut()) {
            (PathEl::LineTo(to), Some(polyline)) => polyline.push(placed(to)),
            (PathEl::ClosePath, Some(polyline)) => polyline.push(polyline[0]),
            _ => polylines.extend(element.end_point().map(|start| vec![placed(start)])),
        });
        Ok(polylines)
    }
}

/// With AutoCAD's codes for signs replaced.
fn plain(text: &str) -> String {
    let signs = [("%%d", "°"), ("%%c", "Ø"), ("%%p", "±"), ("%%u", ""), ("%%o", "")];
    signs.iter().fold(text.into(), |text: String, (code, sign)| {
        text.replace(code, sign).replace(&code.to_uppercase(), sign)
    })
}

/// Without MTEXT's braces and backslash codes.
fn unformatted(text: &str) -> String {
    let mut characters = text.chars();
    let mut words = String::new();
    while let Some(character) = characters.next() {
        match character {
            '{' | '}' => {}
            '\\' => match characters.next() {
                Some('P') => words.push('\n'),
                Some('~') => words.push(' '),
                Some(literal @ ('\\' | '{' | '}')) => words.push(literal),
                // A stacked fraction's words follow, and these others stand alone.
                Some('S' | 'L' | 'l' | 'O' | 'o' | 'K' | 'k') | None => {}
                Some(_) => _ = characters.find(|&it| it == ';'),
            },
            _ => words.push(character),
        }
    }
    words
}
