//! A test plate, for finding the cut depth and feed that polish best.

use glam::{DVec2, DVec3};

use super::export::{Program, fit_arcs};
use super::optics::Optics;
use super::report::arc_tolerance;
use super::{Cut, HologramError, Settings, SettingsError};

/// The room for one trial, and for the labels beside the grid, in millimetres.
const CELL: DVec2 = DVec2::new(11.0, 7.0);
const LABELS: DVec2 = DVec2::new(10.0, 5.0);
const GLYPH: DVec2 = DVec2::new(1.2, 2.4);
const GLYPH_ADVANCE: f64 = 1.8;

/// G-code for a grid of short trial grooves: a row for each of `depths` and a column for each of
/// `feeds`, with their values scratched beside them. It starts from the margin's lower left corner.
pub fn calibration_plate(
    settings: &Settings,
    depths: &[f64],
    feeds: &[f64],
) -> Result<String, HologramError> {
    let trial = |cut_depth, feed| Settings { cut_depth, feed, ..settings.clone() };
    let size =
        LABELS + CELL * DVec2::new(feeds.len() as f64, depths.len() as f64) + 2.0 * settings.margin;
    let refuse = |key, value: String, expected: String| {
        Err(SettingsError::BadValue { key, value, expected }.into())
    };
    if depths.is_empty() || feeds.is_empty() {
        return refuse("depths and feeds", String::new(), "at least one number each".into());
    }
    if size.cmpgt(settings.plate.into()).any() {
        return refuse(
            "plate",
            settings.get("plate").unwrap_or_default(),
            format!("at least {}x{} for this many trials", size.x, size.y),
        );
    }
    depths
        .iter()
        .flat_map(|&depth| feeds.iter().map(move |&feed| (depth, feed)))
        .try_for_each(|(depth, feed)| trial(depth, feed).validate())?;

    // Each trial shows a column of five points, far enough behind the plate to fill its cell.
    let optics = Optics::new(&Settings {
        lamp_distance: None,
        eye_distance: None,
        view_range: 30.0,
        light_altitude: 45.0,
        ..settings.clone()
    });
    let (labels, corner) = (Program::new(settings), DVec2::splat(settings.margin));
    let mut text = labels.begin(
        &["Test plate - rows are cut depths in mm, columns are feeds in mm/min".into()],
        arc_tolerance(10.0),
    );
    let (mut knots, mut arcs) = (Vec::new(), Vec::new());
    for (row, &depth) in depths.iter().enumerate() {
        let bottom = corner.y + LABELS.y + CELL.y * row as f64;
        strokes(&label(depth, 3), DVec2::new(corner.x, bottom + 2.0))
            .for_each(|stroke| labels.lines(&mut text, &stroke));
        for (column, &feed) in feeds.iter().enumerate() {
            let (left, trial) = (corner.x + LABELS.x + CELL.x * column as f64, trial(depth, feed));
            if row == 0 {
                strokes(&label(feed, 0), DVec2::new(left + 1.5, corner.y))
                    .for_each(|stroke| labels.lines(&mut text, &stroke));
            }
            for line in 0..5 {
                let point =
                    DVec3::new(left + CELL.x / 2.0, bottom + 2.5 + 0.8 * f64::from(line), -8.0);
                let groove = optics.groove(point);
                groove.trace_whole(groove.step(), &mut knots);
                fit_arcs(
                    &Cut { point, knots: &knots, reversed: !settings.one_way && line % 2 == 1 },
                    settings.tolerance,
                    &mut arcs,
                );
                Program::new(&trial).arcs(&mut text, &arcs);
            }
        }
    }
    labels.end(&mut text);
    Ok(text.finish())
}

/// At most five characters, for any depth or feed in range.
fn label(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A stroke for each digit, drawn on a grid of two columns and three rows, numbered from the bottom.
fn strokes(label: &str, corner: DVec2) -> impl Iterator<Item = Vec<DVec2>> {
    const DIGITS: [&[u8]; 10] = [
        &[0, 1, 5, 4, 0],
        &[1, 5],
        &[4, 5, 3, 2, 0, 1],
        &[4, 5, 3, 2, 3, 1, 0],
        &[4, 2, 3, 5, 1],
        &[5, 4, 2, 3, 1, 0],
        &[5, 4, 0, 1, 3, 2],
        &[4, 5, 1],
        &[2, 4, 5, 1, 0, 2, 3],
        &[0, 1, 5, 4, 2, 3],
    ];
    label.chars().zip(0..).map(move |(character, place)| {
        let corner = corner + DVec2::X * GLYPH_ADVANCE * f64::from(place);
        let node = |&node: &u8| {
            corner + GLYPH * DVec2::new(f64::from(node % 2), f64::from(node / 2) / 2.0)
        };
        match character.to_digit(10) {
            Some(digit) => DIGITS[digit as usize].iter().map(node).collect(),
            None => vec![corner + DVec2::new(0.6, 0.0), corner + DVec2::new(0.6, 0.4)],
        }
    })
}
