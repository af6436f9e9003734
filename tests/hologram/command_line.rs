//! The `holo` command.

use std::fs;
use std::process::{Command, Output};

use bevy_overlap::hologram::{Engraving, Format, Hologram, Model, write_files};
use tempfile::TempDir;

use crate::with;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write(
            "wedge.obj",
            "v 0 0 0\nv 2 0 1\nv 1 2 0\nv 1 0 -1\nf 1 2 3\nf 2 4 3\nf 4 1 3\nf 1 4 2\n",
        );
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_holo"))
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    fn succeed(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn fail(&self, arguments: &str, cause: &str) {
        let output = self.run(arguments);
        assert!(
            matches!(output.status.code(), Some(1 | 2))
                && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn build_writes_what_the_library_exports_with_flags_over_the_file() {
    let folder = Folder::new();
    folder.write("job.toml", "version = 2\nspacing = 3\nfeed = 900");
    let summary = folder.succeed(
        "build wedge.obj -o a.nc -o a.SVG -o a.dxf -o a.csv --report a.json --save-settings used.toml \
         --settings job.toml --feed 450 --plate 80x60 --rotate -20,10,0 --one-way",
    );
    let settings = with("spacing=3 feed=450 plate=80x60 rotate=-20,10,0 one_way=true");
    let hologram =
        Hologram::build(&Model::load(folder.0.path().join("wedge.obj")).unwrap(), &settings)
            .unwrap();
    for name in ["a.nc", "a.SVG", "a.dxf", "a.csv", "a.json"] {
        assert!(
            folder.read(name) == hologram.export(Format::of(name).unwrap()).as_bytes(),
            "{name}"
        );
    }
    assert_eq!(folder.read("used.toml"), settings.to_toml().as_bytes());
    assert!(
        !summary.contains("$12")
            && summary.contains("likeness 0.")
            && summary.contains("light kept"),
        "{summary}"
    );
    let report: serde_json::Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!((&report["triangles"], &report["model_bounds"]["max"][1]), (&4.into(), &2.0.into()));
    assert_eq!(
        (&report["model_to_plate"][3][3], &report["settings"]["feed"]),
        (&1.0.into(), &450.0.into())
    );
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder = Folder::new();
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg"><circle cx="5" cy="5" r="5"/></svg>"#;
    folder.write("logo.svg", drawing);
    folder.write("old.nc", "precious");
    fs::create_dir(folder.0.path().join("taken.svg")).unwrap();
    folder.fail("build logo.svg -o ./logo.svg", "is an input");
    folder.fail("build wedge.obj -o old.nc -o old.nc", "two outputs");
    folder.fail("build wedge.obj -o old.nc -o missing/a.svg", "folder does not exist");
    folder.fail("build wedge.obj -o old.nc -o taken.svg", "taken.svg");
    folder.fail("build wedge.obj -o old.nc -o a.pdf", "must end in");
    folder.fail("build wedge.obj -o old.nc --cut-depth 4in", "--cut-depth is \"4in\"");
    folder.fail("build wedge.obj -o old.nc --units inch --cut-depth 0.002", "0.002 mm or 0.002 in");
    folder.fail("calibrate -o old.nc --units inch --depths 0.002", "--depths is 0.002");
    folder.fail("build wedge.obj -o old.nc --resume-from 999999", "no such cut");
    // The output is looked at before the model is.
    folder.fail("build gone.obj -o taken.svg", "taken.svg");
    folder.fail("build wedge.obj -o old.nc --spaceing 1", "--spacing");
    folder.fail("build gone.obj -o old.nc", "gone.obj");
    folder.fail("preview old.nc -o a.png", "no arcs");
    assert!(
        write_files([
            (folder.0.path().join("old.nc"), "new"),
            (folder.0.path().join("missing/a.nc"), "new")
        ])
        .is_err()
    );
    assert_eq!(
        (folder.read("old.nc"), folder.read("logo.svg")),
        ("precious".into(), drawing.into())
    );
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 4);
}

#[test]
fn preview_draws_stills_pairs_and_sweeps_of_either_format() {
    let folder = Folder::new();
    folder.succeed("build wedge.obj -o a.nc -o a.svg");
    folder.succeed("calibrate -o test.nc");
    let picture = |arguments: &str| {
        folder.succeed(&format!("preview {arguments} -o a.png --pixels 400"));
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(folder.read("a.png"))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let (info, brightness) = (
            reader.info(),
            pixels.iter().map(|&value| f64::from(value.saturating_sub(180))).sum::<f64>(),
        );
        (info.width, info.animation_control.map_or(1, |control| control.num_frames), brightness)
    };
    let (width, frames, brightness) = picture("a.nc --azimuth -10");
    assert!(
        frames == 1
            && brightness > 1e3
            && (picture("a.svg --azimuth -10").2 / brightness - 1.0).abs() < 0.05
    );
    assert_eq!((picture("a.nc --stereo").0, picture("a.svg --sweep").1), (2 * width, 48));
    assert!(picture("a.nc --azimuth 40").2 == 0.0 && picture("test.nc --azimuth 3").2 > 0.0);
}

#[test]
fn preview_takes_its_light_from_the_file_however_that_is_saved() {
    let folder = Folder::new();
    folder.succeed(
        "build wedge.obj -o a.nc -o a.svg --light-altitude 25 --plate 70 --blank round --origin 35,35 --eye-distance 400",
    );
    let program = String::from_utf8(folder.read("a.nc")).unwrap();
    folder.write("cr.nc", &program.replace('\n', "\r"));
    folder.write("crlf.nc", &format!("\u{feff}{}", program.replace('\n', "\r\n")));
    let picture = |arguments: &str| {
        let summary =
            folder.succeed(&format!("preview {arguments} -o a.png --pixels 200 --azimuth 12"));
        (summary, folder.read("a.png"))
    };
    let own = picture("a.nc");
    assert!(own.0.contains("lamp at 25°") && picture("a.svg").0.contains("lamp at 25°"));
    assert!(picture("cr.nc") == own && picture("crlf.nc") == own);
    assert!(
        picture("a.nc --light-altitude 45").1 != own.1
            && picture("a.nc --machine x-carve").1 != own.1
    );
    let svg = Engraving::load(folder.0.path().join("a.svg")).unwrap();
    let gcode = Engraving::load(folder.0.path().join("a.nc")).unwrap();
    assert!(svg.plate == gcode.plate && svg.bounds()[0].distance(gcode.bounds()[0]) < 0.2);
}

#[test]
fn a_name_in_front_of_a_model_takes_four_lines_and_survives_saving() {
    let folder = Folder::new();
    folder.write("job.toml", "[[subject]]\nmodel = 'wedge.obj'\n[[subject]]\ntext = 'Ada'\n");
    folder.succeed("build job.toml -o job.nc");
    folder.succeed("build wedge.obj --text Ada -o flags.nc --save-settings saved.toml");
    folder.succeed("build saved.toml -o saved.nc");
    assert!(
        folder.read("job.nc") == folder.read("flags.nc")
            && folder.read("job.nc") == folder.read("saved.nc")
    );
    folder.fail("build job.toml --save-settings wedge.obj", "is an input");
    folder.fail("build job.toml --size 99", "subject 1 (wedge.obj)");
    folder.fail("build --text 月", "the font has no \"月\"");
    folder.fail("build --text Ada --font wedge.obj", "wedge.obj: it is not valid TrueType");
    assert!(
        folder.succeed("views wedge.obj -o views.png --pixels 60 --plate 30").contains("views.png")
    );
}

#[test]
fn parts_and_a_resumed_job_hold_the_same_cuts_as_the_whole() {
    let folder = Folder::new();
    let build =
        |flags: &str| folder.succeed(&format!("build wedge.obj --plate 40 --machine 3018 {flags}"));
    let cuts = |name: &str| -> Vec<String> {
        let program = String::from_utf8(folder.read(name)).unwrap();
        assert!(program.contains("\nG21\nG90\n") && program.ends_with("G1 Z10 F600\nM2\n"));
        program
            .trim_end_matches("G1 Z10 F600\nM2\n")
            .split("(Cut ")
            .skip(1)
            .map(Into::into)
            .collect()
    };
    build("-o whole.nc");
    build("-o rest.nc --resume-from 100");
    let count = build("-o part.nc --split 2").matches("part-").count();
    assert!(count > 2 && cuts("rest.nc") == cuts("whole.nc")[99..]);
    assert!((1..=count).flat_map(|part| cuts(&format!("part-{part}.nc"))).eq(cuts("whole.nc")));
}

#[cfg(unix)]
#[test]
fn an_interrupt_while_writing_leaves_no_partial_file() {
    let folder = Folder::new();
    let partial = || {
        let entries = fs::read_dir(folder.0.path()).unwrap().flatten();
        let is_partial =
            |entry: &fs::DirEntry| entry.path().extension().is_some_and(|it| it == "part");
        entries.filter(is_partial).any(|entry| entry.metadata().is_ok_and(|it| it.len() > 0))
    };
    let outputs = (0..12).flat_map(|number| ["-o".into(), format!("{number}.dxf")]);
    let mut holo = Command::new(env!("CARGO_BIN_EXE_holo"));
    holo.args(["build", "wedge.obj", "--plate", "200"]).args(outputs).current_dir(folder.0.path());
    let mut holo = holo.stdout(std::process::Stdio::null()).spawn().unwrap();
    while !partial() && holo.try_wait().unwrap().is_none() {}
    Command::new("sh").args(["-c", &format!("kill -INT {} 2>&-", holo.id())]).status().unwrap();
    holo.wait().unwrap();
    assert!(!partial() && folder.read("11.dxf").ends_with(b"EOF\n"));
}
