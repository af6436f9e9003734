//! `holo build`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bevy_overlap::hologram::{
    Format, Hologram, HologramError, Job, Model, Settings, Source, Subject, SubjectSettings,
    parse_minutes,
};
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::Failure;
use crate::flags::SettingsFlags;
use crate::{outputs, summary};

#[derive(Args)]
pub struct Build {
    /// An STL, OBJ, PLY, glTF, GLB or 3MF model, an SVG or DXF drawing, a PNG or JPEG picture, or a
    /// TOML job
    #[arg(required_unless_present_any = ["text", "settings"])]
    model: Option<PathBuf>,
    /// A text to show, alone or as the model's caption. Repeat it, or write \n, for more lines
    #[arg(long, allow_hyphen_values = true)]
    text: Vec<String>,
    /// A TrueType or OpenType font for the text, in place of Noto Sans
    #[arg(long, value_name = "FILE", requires = "text")]
    font: Option<PathBuf>,
    /// A depth map for a picture, in which white is nearest
    #[arg(long, value_name = "FILE", requires = "model")]
    depth_map: Option<PathBuf>,
    /// A file to write: .nc, .gcode or .ngc, .svg, .dxf, or .csv for the points. It can repeat
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Write the G-code as parts that each take no longer than this: plate-1.nc, plate-2.nc and so on
    #[arg(long, value_name = "minutes", value_parser = duration)]
    split: Option<f64>,
    /// Start the G-code at this cut, as its comments number them
    #[arg(long, value_name = "CUT", value_parser = value_parser!(u32).range(1..))]
    resume_from: Option<u32>,
    /// Write the figures and settings as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the settings used as TOML. With a text or several subjects, that is a job file
    #[arg(long, value_name = "FILE")]
    save_settings: Option<PathBuf>,
    #[command(flatten)]
    pub settings: SettingsFlags,
}

fn duration(text: &str) -> Result<f64, &'static str> {
    parse_minutes(text)
        .filter(|&minutes| minutes >= 1.0)
        .ok_or("it must be a minute or more, as in 45 or 1.5h")
}

impl Build {
    pub fn run(&self) -> Result<String, Failure> {
        let mut exports = Vec::new();
        for path in &self.output {
            exports.push((path, Format::of(path)?));
        }
        let has_gcode = exports.iter().any(|&(_, format)| format == Format::Gcode);
        if !has_gcode && (self.split.is_some() || self.resume_from.is_some()) {
            return Err(Failure::Usage(
                "--split and --resume-from need a G-code file: name one with -o",
            ));
        }
        exports.extend(self.report.iter().map(|path| (path, Format::Json)));
        let named: Vec<&PathBuf> =
            exports.iter().map(|&(path, _)| path).chain(&self.save_settings).collect();
        // Once before a model is read, which may be slow, and again with the files that a job names.
        let mut inputs: Vec<PathBuf> = self.model.iter().cloned().collect();
        outputs::check(&named, &inputs)?;

        let bar = progress_bar();
        let job = self.job()?;
        inputs.extend(self.settings.inputs(&job.machine));
        inputs.extend(job.files().cloned());
        outputs::check(&named, &inputs)?;
        let hologram = Hologram::compose_with_progress(&job, |stage, done| {
            bar.set_position((done * 100.0) as u64);
            bar.set_message(stage.to_string());
            ControlFlow::Continue(())
        })?;

        bar.set_message("Writing");
        let mut files = Vec::new();
        for (path, format) in exports {
            match format {
                Format::Gcode => files.extend(self.programs(&hologram, path)?),
                _ => files.push((path.clone(), hologram.export(format))),
            }
        }
        if let Some(path) = &self.save_settings {
            files.push((path.clone(), self.settings_text(&job, path)?));
        }
        let written: Vec<PathBuf> = files.iter().map(|(path, _)| path.clone()).collect();
        outputs::check(&written, &inputs)?;
        outputs::write(files)?;
        Ok(summary::of_build(hologram.report(), &written))
    }

    /// The model, if it is a job file.
    fn job_file(&self) -> Option<&PathBuf> {
        let is_toml =
            |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        self.model.as_ref().filter(is_toml)
    }

    fn job(&self) -> Result<Job, Failure> {
        let (file, model) = match (self.job_file(), &self.settings.file) {
            (Some(_), Some(_)) => {
                return Err(Failure::Usage(
                    "a job file has its own settings, so --settings cannot join it",
                ));
            }
            (Some(job), None) => (Some(job), None),
            (None, file) => (file.as_ref(), self.model.clone()),
        };
        let mut shared = file.map_or_else(|| Ok(Settings::default()), Settings::load)?;
        self.settings.overrule(&mut shared)?;
        shared.validate().map_err(HologramError::from)?;

        let mut job = Job::new([], &shared);
        // Subjects on the command line take the place of a settings file's.
        let takes_subjects = self.job_file().is_some() || model.is_none() && self.text.is_empty();
        if let Some(file) = file.filter(|_| takes_subjects) {
            let listed = Job::load(file)?;
            for mut subject in listed.subjects {
                let mut settings = job.settings_for(&subject.settings);
                self.settings.overrule(&mut settings)?;
                subject.settings = settings.subject;
                job.subjects.push(subject);
            }
        }
        if let Some(path) = model {
            let model = Model::open(&Source::File { path, depth_map: self.depth_map.clone() })?;
            job.subjects.push(Subject::new(model, shared.subject.clone()));
        }
        if !self.text.is_empty() {
            let text =
                Model::from_text(&self.text.join("\n").replace("\\n", "\n"), self.font.as_deref())?;
            let settings = match job.subjects.first_mut() {
                Some(first) => caption_settings(&mut first.settings),
                None => shared.subject,
            };
            job.subjects.push(Subject::new(text, settings));
        }
        Ok(job)
    }

    /// The G-code for `path`: one file, or one for each part.
    fn programs(
        &self,
        hologram: &Hologram,
        path: &Path,
    ) -> Result<Vec<(PathBuf, String)>, HologramError> {
        let first = self.resume_from.map_or(0, |cut| cut as usize - 1);
        let parts = self.split.map_or(Vec::new(), |minutes| hologram.parts(first, minutes));
        if parts.is_empty() {
            return Ok(vec![(path.into(), hologram.gcode(first..hologram.cuts().len())?)]);
        }
        let digits = parts.len().to_string().len();
        let stem = path.file_stem().unwrap_or_default().display();
        let extension = path.extension().unwrap_or_default().display();
        let program = |(cuts, number)| {
            Ok((
                path.with_file_name(format!("{stem}-{number:0digits$}.{extension}")),
                hologram.gcode(cuts)?,
            ))
        };
        parts.into_iter().zip(1_usize..).map(program).collect()
    }

    /// One model's settings stay free of it, so that they can serve another.
    fn settings_text(&self, job: &Job, path: &Path) -> Result<String, HologramError> {
        match &job.subjects[..] {
            [only] if self.model.is_some() && self.job_file().is_none() => {
                Ok(job.settings_for(&only.settings).to_toml())
            }
            _ => job.to_toml(path.parent().unwrap_or(path)),
        }
    }
}

/// Beside a model, the flags are the model's, but for those that only a text can use.
fn caption_settings(model: &mut SubjectSettings) -> SubjectSettings {
    let mut caption = SubjectSettings::default();
    caption.text_height = model.text_height.take();
    caption.fill = model.fill;
    caption
}

/// It shows only on a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:10} {bar:40} {percent:>3}%")
        .expect("the template is valid");
    let bar = ProgressBar::new(100)
        .with_style(style)
        .with_message("Reading")
        .with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}
