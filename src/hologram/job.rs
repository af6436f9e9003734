//! Several subjects on one plate, and the file that describes them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::HologramError;
use super::files;
use super::model::{Model, Source};
use super::settings::{
    MachineSettings, PlateSettings, SOURCE_KEYS, Settings, SettingsError, SettingsFile,
    SubjectSettings, VERSION, to_table,
};

/// One thing that a plate shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subject {
    /// What it is.
    pub model: Arc<Model>,
    /// Where it goes, and how it is turned into points.
    pub settings: SubjectSettings,
}

impl Subject {
    /// A model with its settings.
    pub fn new(model: impl Into<Arc<Model>>, settings: SubjectSettings) -> Self {
        Self { model: model.into(), settings }
    }
}

/// Two subjects are equal if they share one model, and have the same settings.
impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.settings == other.settings
    }
}

/// What is shown, where, and how it is cut.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Job {
    /// They hide each other as their depths say. A text that follows another subject is its caption.
    pub subjects: Vec<Subject>,
    /// The plate, and the light and the views that it is made for.
    pub plate: PlateSettings,
    /// The tool, and the machine that moves it.
    pub machine: MachineSettings,
}

impl Job {
    /// A job that gives each of `models` the same settings.
    pub fn new(models: impl IntoIterator<Item = Model>, settings: &Settings) -> Self {
        let subject = |model| Subject::new(model, settings.subject.clone());
        let subjects = models.into_iter().map(subject).collect();
        Self { subjects, plate: settings.plate.clone(), machine: settings.machine.clone() }
    }

    /// Reads a job file, and the models that it names. A settings file is a job with no subjects.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, HologramError> {
        let path = path.as_ref();
        let file = SettingsFile::load(path)?;
        let mut job = Self::new([], &file.settings);
        for (values, settings) in file.subjects {
            let source =
                source(values, files::folder(path)).map_err(HologramError::in_file(path))?;
            job.subjects.push(Subject::new(Model::open(&source)?, settings));
        }
        Ok(job)
    }

    /// The plate's and the machine's settings, with those of one subject.
    pub fn settings_for(&self, subject: &SubjectSettings) -> Settings {
        Settings {
            subject: subject.clone(),
            plate: self.plate.clone(),
            machine: self.machine.clone(),
        }
    }

    /// Every file that the job reads, so that none is written over.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let sources = self.subjects.iter().filter_map(|subject| subject.model.source());
        let named = sources.flat_map(|source| match source {
            Source::File { path, depth_map } => [Some(path), depth_map.as_ref()],
            Source::Text { font, .. } => [font.as_ref(), None],
        });
        named.flatten().chain(&self.machine.height_map)
    }

    /// The text of a job file that is to be saved in `folder`. A model that was made in code has no
    /// file to name, and is an error.
    pub fn to_toml(&self, folder: impl AsRef<Path>) -> Result<String, HologramError> {
        let shared = self.settings_for(&SubjectSettings::default());
        let mut text =
            format!("version = {VERSION}\n{}", to_table(&shared, |part| part != "subject"));
        let folder = files::absolute(&Path::new(".").join(folder));
        let name =
            |path: &PathBuf| path.strip_prefix(&folder).unwrap_or(path).display().to_string();
        for Subject { model, settings } in &self.subjects {
            let values = match model.source() {
                Some(Source::File { path, depth_map }) => {
                    [Some(name(path)), depth_map.as_ref().map(name), None, None]
                }
                Some(Source::Text { text, font }) => {
                    [None, None, Some(text.clone()), font.as_ref().map(name)]
                }
                None => return Err(HologramError::NoSource(model.name().into())),
            };
            text += "\n[[subject]]\n";
            for (key, value) in SOURCE_KEYS.into_iter().zip(values) {
                value
                    .into_iter()
                    .for_each(|value| _ = writeln!(text, "{key} = {}", toml::Value::from(value)));
            }
            text += &to_table(&self.settings_for(settings), |part| part == "subject");
        }
        Ok(text)
    }
}

fn source(values: [Option<String>; 4], folder: &Path) -> Result<Source, SettingsError> {
    let in_folder = |name: String| folder.join(name);
    match values {
        [Some(path), depth_map, None, None] => {
            Ok(Source::File { path: in_folder(path), depth_map: depth_map.map(in_folder) })
        }
        [None, None, Some(text), font] => Ok(Source::Text { text, font: font.map(in_folder) }),
        _ => Err(SettingsError::Syntax(
            "each [[subject]] needs either a `model`, which may have a `depth_map`, or a `text`, \
             which may have a `font`"
                .into(),
        )),
    }
}
