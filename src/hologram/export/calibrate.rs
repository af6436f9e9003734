//! A test plate, for finding the cut depth and feed that polish best.
//!
//! Each trial is a few grooves with a glinting arc in the middle. A straight run on each side is
//! long enough for the machine to reach the trial's feed before the arc, and to stop after it.

use glam::DVec2;

use super::program::Program;
use super::text::Text;
use crate::hologram::error::HologramError;
use crate::hologram::settings::{Dialect, MachineSettings, Settings, SettingsError};
use crate::hologram::toolpath::{Arc, HeightMap, SLOWEST_ACCELERATION, Tool};

/// The room for labels beside and below the trials, and between two trials, in millimetres.
const LABELS: DVec2 = DVec2::new(10.0, 4.0);
const GAP: DVec2 = DVec2::new(2.5, 1.2);
const GLYPH: DVec2 = DVec2::new(1.2, 2.4);
const GLYPH_ADVANCE: f64 = 1.8;
/// A trial's grooves, and the distance between them in millimetres.
const GROOVES: u32 = 5;
const PITCH: f64 = 0.6;
/// The arc's least radius and its length, in millimetres. A longer one would be more chords than a
/// controller reads ahead, and it would slow down in it.
const RADIUS: f64 = 15.0;
const ARC_LENGTH: f64 = 5.0;
/// The most that a straight run may fall, in millimetres.
const DROP: f64 = 2.5;
/// Runs and radii are this many times what the feed needs.
const AMPLE: f64 = 1.15;

/// The shape of the grooves. All the trials share it, so that their glints can be compared.
struct Shape {
    radius: f64,
    /// The way along the right-hand run.
    heading: DVec2,
    acceleration: f64,
}

impl Shape {
    fn new(machine: &MachineSettings, fastest: f64) -> Self {
        /// GRBL's rule for corners lets it take its chords with this many times the acceleration.
        const ROUND_CHORDS: f64 = 4.0;
        let acceleration = machine.acceleration.map_or(SLOWEST_ACCELERATION, |[x, y, _]| x.min(y));
        let mut shape = Self { radius: RADIUS, heading: DVec2::X, acceleration };
        let is_exact = machine.dialect == Dialect::LinuxCnc;
        shape.radius =
            RADIUS.max(2.0 * shape.run(fastest) / if is_exact { 1.0 } else { ROUND_CHORDS });
        let slope = (ARC_LENGTH / 2.0 / shape.radius).min(DROP / shape.run(fastest));
        shape.heading = DVec2::from_angle(-slope);
        shape
    }

    /// The length that the machine needs to reach a feed.
    fn run(&self, feed: f64) -> f64 {
        AMPLE * (feed / 60.0).powi(2) / (2.0 * self.acceleration)
    }

    /// The arc, with its crest at `crest`.
    fn arc(&self, crest: DVec2) -> Arc {
        let center = crest - DVec2::Y * self.radius;
        let spoke = self.heading.perp() * self.radius;
        Arc { start: center + spoke.with_x(-spoke.x), end: center + spoke, center }
    }

    /// From the crest to the groove's right-hand end.
    fn reach(&self, feed: f64) -> DVec2 {
        self.arc(DVec2::ZERO).end + self.heading * self.run(feed)
    }
}

/// G-code for a grid of trial grooves: a row for each of `depths` and a column for each of `feeds`,
/// with their values scratched beside them. Columns that do not fit across start a second grid
/// above the first. With no acceleration set, the grooves are long enough for the slowest machine.
pub fn calibration_plate(
    settings: &Settings,
    depths: &[f64],
    feeds: &[f64],
) -> Result<String, HologramError> {
    let trial = |cut_depth, feed| {
        let machine = MachineSettings { cut_depth, feed, ..settings.machine.clone() };
        Settings { machine, ..settings.clone() }
    };
    if depths.is_empty() || feeds.is_empty() {
        return Err(refusal("depths and feeds", String::new(), "at least one number each".into()));
    }
    settings.validate()?;
    for &depth in depths {
        feeds.iter().try_for_each(|&feed| trial(depth, feed).validate())?;
    }
    let machine = &settings.machine;
    let fastest = feeds.iter().copied().fold(0.0, f64::max);
    if fastest > machine.rapid_feed {
        let expected = format!("no more than the machine's top speed of {}", machine.rapid_feed);
        return Err(refusal("feeds", fastest.to_string(), expected));
    }
    let shape = Shape::new(machine, fastest);
    let row_height = f64::from(GROOVES - 1) * PITCH - shape.reach(fastest).y + GAP.y;
    let columns =
        place_columns(settings, &shape, feeds, LABELS.y + row_height * depths.len() as f64)?;

    let surface = machine.height_map.as_deref().map(HeightMap::load).transpose()?;
    if let Some(surface) = &surface {
        let far = columns.iter().fold(DVec2::MIN, |far, column| far.max(column.far));
        let corners = [columns[0].corner - LABELS.with_y(0.0), far];
        surface.check_covers(corners.map(|corner| corner - DVec2::from(machine.origin)))?;
    }
    let mut pen = Tool::new(machine, surface.as_ref());
    let program = Program::new(settings, &pen);
    let mut text = program
        .begin(&["Test plate - rows are cut depths in mm, columns are feeds in mm/min".into()]);
    program.allow_cutting(&mut text, true);
    let mut write = |text: &mut Text, label: String, corner: DVec2| {
        for stroke in strokes(&label, corner) {
            pen.enter(stroke[0]);
            stroke[1..].iter().for_each(|&point| pen.line_to(point));
            program.write(text, pen.leave());
        }
    };
    for (row, &depth) in depths.iter().enumerate() {
        for (column, &feed) in columns.iter().zip(feeds) {
            let corner = column.corner + DVec2::Y * (LABELS.y + row_height * row as f64);
            if row == 0 {
                write(&mut text, label(feed, 0), column.corner);
            }
            if column.corner.x == columns[0].corner.x {
                write(&mut text, label(depth, 3), corner + DVec2::new(-LABELS.x, GAP.y));
            }
            let trial = trial(depth, feed);
            let mut tool = Tool::new(&trial.machine, surface.as_ref());
            let reach = shape.reach(feed);
            for groove in 0..GROOVES {
                let crest = corner
                    + DVec2::new(reach.x, PITCH * f64::from(groove) - shape.reach(fastest).y);
                let arc = shape.arc(crest);
                tool.enter(crest + reach.with_x(-reach.x));
                tool.line_to(arc.start);
                tool.follow(arc);
                tool.line_to(crest + reach);
                program.write(&mut text, tool.leave());
            }
        }
    }
    program.lift_to_park(&mut text);
    program.allow_cutting(&mut text, false);
    program.end(&mut text);
    Ok(text.finish())
}

fn refusal(key: &'static str, value: String, expected: String) -> HologramError {
    SettingsError::BadValue { key, value, expected }.into()
}

/// The lower left and upper right corners of one feed's trials, with their label.
struct Column {
    corner: DVec2,
    far: DVec2,
}

fn place_columns(
    settings: &Settings,
    shape: &Shape,
    feeds: &[f64],
    height: f64,
) -> Result<Vec<Column>, HologramError> {
    let plate = &settings.plate;
    let start = plate.cut_rectangle_corner();
    let limit = DVec2::from(plate.size) - start;
    let mut corner = start + LABELS.with_y(0.0);
    let mut columns: Vec<Column> = Vec::new();
    for &feed in feeds {
        let width = (2.0 * shape.reach(feed).x).max(GLYPH_ADVANCE * label(feed, 0).len() as f64);
        if corner.x + width > limit.x && !columns.is_empty() {
            corner = DVec2::new(start.x + LABELS.x, corner.y + height);
        }
        let far = corner + DVec2::new(width, height);
        if far.cmpgt(limit).any() {
            let expected = format!(
                "larger for these trials, whose grooves must reach their feeds at {} mm/s²: or give \
                 fewer or slower ones, or the machine's `acceleration`",
                shape.acceleration
            );
            return Err(refusal("plate", settings.get("plate").unwrap_or_default(), expected));
        }
        let nearest = |[x, y, _]: [f64; 3]| DVec2::new(x, y).clamp(corner.with_x(start.x), far);
        if plate.hole.is_some_and(|hole| plate.inside_cut_area(nearest(hole)) <= 0.0) {
            return Err(refusal(
                "hole",
                settings.get("hole").unwrap_or_default(),
                "clear of the trials".into(),
            ));
        }
        columns.push(Column { corner, far });
        corner.x += width + GAP.x;
    }
    Ok(columns)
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
