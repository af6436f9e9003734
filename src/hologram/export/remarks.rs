//! The comments at the top of a toolpath that say what it is made for. A preview reads them back.

use super::text::rounded;
use crate::hologram::settings::{Blank, Settings, SettingsError};

/// For each setting: the words before its value, between its numbers, and after it.
const REMARKS: [(&str, [&str; 3]); 9] = [
    ("light_altitude", ["Lamp ", "", " degrees above the normal"]),
    ("lamp_distance", ["Lamp ", "", " mm from the centre"]),
    ("eye_distance", ["Eye ", "", " mm from the plate"]),
    ("view_range", ["Seen from ", "", " degrees to each side"]),
    ("plate", ["Plate ", " x ", " mm, Z0 on its surface"]),
    ("blank", ["The blank is ", "", ""]),
    ("hole", ["Hole at x, y and of diameter ", ", ", " mm"]),
    ("origin", ["X0 Y0 is ", ", ", " mm from its lower left corner"]),
    ("dialect", ["Written for ", "", ""]),
];

/// The remarks are looked for in this many lines.
const HEAD: usize = 32;

/// They hold nothing but letters, digits and plain punctuation.
pub(super) fn remarks(settings: &Settings, for_machine: bool) -> Vec<String> {
    let is_wanted = |key: &str| match key {
        "origin" | "dialect" => for_machine,
        "blank" => settings.plate.blank != Blank::Rectangle,
        _ => true,
    };
    let remark = |&(key, [before, between, after]): &(&str, [&str; 3])| {
        let value = settings.get(key).filter(|value| is_wanted(key) && value != "none")?;
        let shortened =
            |word: &str| word.parse().map_or(word.into(), |it| rounded(it, 3).to_string());
        let words: Vec<String> = value.split(',').map(shortened).collect();
        Some(format!("{before}{}{after}", words.join(between)))
    };
    REMARKS.iter().filter_map(remark).collect()
}

/// The settings that a toolpath's remarks give, and the defaults for the rest.
pub(in crate::hologram) fn read_remarks(text: &str) -> Result<Settings, SettingsError> {
    let mut settings = Settings::default();
    for line in text.lines().take(HEAD) {
        let line = line.trim().trim_start_matches("<!--").trim_end_matches("-->");
        let remark = line.trim_matches(['(', ')', ';', ' ']);
        for (key, [before, _, after]) in REMARKS {
            if let Some(value) = remark.strip_prefix(before).and_then(|it| it.strip_suffix(after)) {
                // Someone's own comment may start with the same words.
                _ = settings.set(key, value);
            }
        }
    }
    settings.plate.margin = 0.0;
    settings.validate().map(|()| settings)
}
