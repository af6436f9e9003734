//! Settings, as text and as files.

use bevy_overlap::hologram::{Dialect, Format, Hologram, MachineSettings, Sample, Settings};

use crate::{bundled, with};

#[test]
fn settings_survive_a_file_and_text() {
    let mut changed = with(
        "plate=120x80.5 size=40 sample=edges,surface dialect=linuxcnc one_way=true rotate=-10,0,90 \
         units=inch cut_depth=0.002mm acceleration=50 hole=3,4,5 seen_from=-20,0",
    );
    changed.machine.header = "G54\n(say \"hi\")".into();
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
        (settings.plate.size, settings.machine.max_shift, settings.machine.dialect),
        ([120.0, 80.0], 1.0, Dialect::Marlin)
    );
    assert_eq!(
        (&settings.subject.sample[..], &settings.machine.header[..]),
        (&[Sample::Edges][..], "G54\nM8")
    );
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
        ("version = 3", "`version` is 3"),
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
        ("units = \"inch\"\ncut_depth = 0.002", "0.002 mm or 0.002 in"),
        ("units = \"inch\"\nfeed = 24", "24 mm/min or 24 in/min"),
        ("cut_depth = \"3 furlongs\"", "followed by cm"),
        ("cut_depth = 1", "`groove_width`"),
        ("blank = \"round\"\nplate = [80, 60]", "one diameter"),
        ("seen_from = [40, 50]", "`view_range`"),
        ("machine = \"mill\"", "x-carve"),
        ("[[subject]]\nfeed = 3", "before the first [[subject]]"),
        ("header = \"(é)\"", "ASCII"),
    ] {
        let message = Settings::from_toml(text)
            .and_then(|settings| settings.validate())
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// Both the file and the matrix were written by version 0.1.0.
#[test]
fn a_released_file_keeps_its_layout_and_its_machine() {
    let model_to_plate = [
        [9.96839161319297, 0.6300299415180909, 3.573077353146358, 54.284743428547294],
        [0.0, 10.446979287252399, -1.8420843152450868, 47.13447586191393],
        [-2.581740902039206, 1.2317342481346827, 6.985512048046714, -17.22404646991766],
        [0.0, 0.0, 0.0, 1.0],
    ];
    let saved = Settings::from_toml(include_str!("released/settings-1.toml")).unwrap();
    let hologram = Hologram::build(&bundled("knot.obj"), &saved).unwrap();
    let found = hologram.report().model_to_plate;
    assert!(
        found
            .as_flattened()
            .iter()
            .zip(model_to_plate.as_flattened())
            .all(|(a, b)| (a - b).abs() < 1e-9)
    );
    let program = hologram.export(Format::Gcode);
    for line in ["G64 P0.001 Q0\nG54\n", "G1 Z10 F450\n", "G1 Z-0.05 F150\n", "(X0 Y0 is 10, 5 mm"]
    {
        assert!(program.contains(line), "{line}");
    }
    // What a file left out had that version's defaults.
    let terse = "version = 1\nplate = [120, 80]\nrotate = [10, 20, 0]\nlight_altitude = 35\n\
        dialect = 'linuxcnc'\norigin = [10, 5]\nfeed = 450\nheader = 'G54'";
    assert_eq!(Settings::from_toml(terse).unwrap(), saved);
    assert_eq!(Settings::from_toml(&saved.to_toml()).unwrap(), saved);
}

#[test]
fn lengths_feeds_and_times_take_units() {
    let typed = with(
        "plate=4x3in margin=1cm cut_depth=0.002in feed=10mm/s plunge_feed=6ipm time_budget=1.5h origin=1in,2mm",
    );
    assert_eq!(
        typed,
        with(
            "plate=101.6x76.2 margin=10 cut_depth=0.0508 feed=600 plunge_feed=152.4 time_budget=90 origin=25.4,2"
        )
    );
    assert!(Settings::default().set("rotate", "1in,0,0").is_err());
}

#[test]
fn a_grbl_listing_reads_however_a_sender_logged_it() {
    let plain = "$11=0.020\n$12=0.000\n$100=80.000\n$101=100.000\n$102=400.000\n$110=5000.000\n$111=4000.000\n\
        $112=500.000\n$120=200.000\n$121=150.000\n$122=30.000\nok\n";
    let expected = with(
        "steps_per_mm=80,100 acceleration=200,150,30 rapid_feed=4000 z_rapid_feed=500 junction_deviation=0.02",
    );
    for listing in [
        plain.into(),
        format!(">>> $$\r\n{}", plain.replace('=', " = ").replace('\n', " (a setting, mm)\r\n")),
        format!("$100=5\n{}", plain.replace('$', "[12:00:01] < $")),
    ] {
        let mut machine = MachineSettings::default();
        machine.read_grbl_listing(&listing).unwrap();
        assert_eq!(machine, expected.machine, "{listing}");
    }
    let error = MachineSettings::default().read_grbl_listing("$100=80\n$101=80").unwrap_err();
    assert!(error.to_string().contains("$120"));
    for name in MachineSettings::profiles() {
        let settings =
            Settings::from_toml(&format!("machine = '{name}'\nrapid_feed = 123")).unwrap();
        assert!(settings.validate().is_ok() && settings.machine.acceleration.is_some());
        assert_eq!(settings.machine.rapid_feed, 123.0);
    }
}
