//! Settings, as text and as files.

use bevy_overlap::hologram::{Dialect, Sample, Settings};

use crate::with;

#[test]
fn settings_survive_a_file_and_text() {
    let mut changed = with(
        "plate=120x80.5 size=40 sample=edges,surface dialect=linuxcnc one_way=true rotate=-10,0,90",
    );
    changed.header = "G54\n(say \"hi\")".into();
    for settings in [Settings::default(), changed] {
        assert_eq!(Settings::from_toml(&settings.to_toml()).unwrap(), settings);
        let mut copy = with("stripe=3 up=z");
        Settings::FIELDS
            .iter()
            .for_each(|field| copy.set(field.name, &settings.get(field.name).unwrap()).unwrap());
        assert_eq!(copy, settings);
    }
}

#[test]
fn a_version_1_file_opens_as_people_save_it() {
    let clean = "version = 1\nplate = [120.0, 80.0]\nmax_shift = 1.0\ndialect = \"marlin\"\nsample = [\"edges\"]\nheader = \"\"\"\nG54\nM8\"\"\"\n";
    let settings = Settings::from_toml(clean).unwrap();
    assert_eq!(
        (settings.plate, settings.max_shift, settings.dialect),
        ([120.0, 80.0], 1.0, Dialect::Marlin)
    );
    assert_eq!((&settings.sample[..], &settings.header[..]), (&[Sample::Edges][..], "G54\nM8"));
    for saved in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace(".0", ""),
        clean.replace("marlin", "Marlin").replace("edges", "EDGES"),
        clean.replace("[120.0, 80.0]", "\"120x80\"").replace("max_shift", "max-shift"),
    ] {
        assert_eq!(Settings::from_toml(&saved).unwrap(), settings, "{saved}");
    }
}

#[test]
fn bad_settings_are_named() {
    for (text, cause) in [
        ("spaceing = 2", "`spaceing`"),
        ("version = 2", "`version` is 2"),
        ("feed = \"fast\"", "`feed` is \"fast\", but must be a number"),
        ("dialect = \"mach3\"", "one of grbl, linuxcnc, marlin"),
        ("plate = [1, 2, 3]", "2 numbers"),
        ("feed = ", "line 1"),
        ("spacing = 0.0001", "`spacing`"),
        ("cut_depth = -0.05", "`cut_depth`"),
        ("safe_height = nan", "`safe_height`"),
        ("margin = 50", "half the plate"),
        ("dialect = \"marlin\"\nunits = \"inch\"", "`units`"),
        ("eye_distance = 60", "`eye_distance`"),
        ("stripe = 0.2", "at least 0.4"),
        ("header = \"(é)\"", "ASCII"),
    ] {
        let message = Settings::from_toml(text)
            .and_then(|settings| settings.validate())
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
    }
}
