//! The job, and the hologram that is kept up to date with it.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_overlap::hologram::{
    Engraving, Format, Hologram, Job, Model, Settings, Source, Stage, Subject, SubjectReport,
    SubjectSettings,
};

use crate::layers::{self, Layer};
use crate::worker::Worker;

pub const BUNDLED: [(&str, &[u8]); 4] = [
    ("owl.obj", include_bytes!("../../assets/models/owl.obj")),
    ("knot.obj", include_bytes!("../../assets/models/knot.obj")),
    ("gear.stl", include_bytes!("../../assets/models/gear.stl")),
    ("globe.obj", include_bytes!("../../assets/models/globe.obj")),
];

pub struct Built {
    pub job: Job,
    pub hologram: Hologram,
    /// Read back from the G-code, as `holo preview` would.
    pub engraving: Engraving,
    pub frame: [DVec2; 2],
}

/// Which subject a model is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Selected,
    New,
}

enum Loaded {
    /// With the number of its subject, if that is not a new one.
    Model(Box<Model>, Option<usize>),
    /// With the settings at the top of its file.
    Job(Box<(Job, Settings)>),
}

#[derive(Resource, Default)]
pub struct Project {
    pub job: Job,
    pub selected: usize,
    pub built: Option<Arc<Built>>,
    /// Made along with the hologram, and waiting to go to the GPU.
    pub new_meshes: Vec<(Layer, Mesh)>,
    /// What the last file operation had to say.
    pub notice: Option<Result<String, String>>,
    /// Why the present settings give no hologram.
    pub build_error: Option<String>,
    /// What a subject was last asked to be. A text that is being typed may not yet make a model.
    wanted: Option<(usize, Source)>,
    /// For the first subject, if a settings file was opened before there was one.
    first_settings: SubjectSettings,
    loader: Worker<Loaded>,
    builder: Worker<(Built, Vec<(Layer, Mesh)>)>,
    /// The job that the newest build was started with, and when.
    started: Option<(Job, Instant)>,
    /// That build holds this weakly, so replacing it cancels the build.
    progress: Arc<Mutex<Option<(Stage, f32)>>>,
}

impl Project {
    pub fn new(path: Option<PathBuf>) -> Self {
        let mut project = Self::default();
        if let Some(path) = path {
            project.open(path, Slot::New);
        }
        project
    }

    /// Opens a model, a job or a settings file. If it is bad, the present work stays.
    pub fn open(&mut self, path: PathBuf, slot: Slot) {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return self.load(Source::File { path, depth_map: None }, slot);
        }
        self.notice = None;
        self.loader.start(move || {
            let settings = Settings::load(&path)?;
            settings.validate()?;
            Ok(Loaded::Job(Box::new((Job::load(&path)?, settings))))
        });
    }

    pub fn load(&mut self, source: Source, slot: Slot) {
        let subject = (slot == Slot::Selected).then_some(self.selected);
        self.notice = None;
        self.wanted = subject.map(|subject| (subject, source.clone()));
        self.loader.start(move || Ok(Loaded::Model(Box::new(Model::open(&source)?), subject)));
    }

    pub fn open_bundled(&mut self, index: usize) {
        let (name, bytes) = BUNDLED[index];
        // A saved job names the model's own file.
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/models").join(name);
        let subject = Some(self.selected);
        self.wanted = None;
        self.loader
            .start(move || Ok(Loaded::Model(Box::new(Model::from_bytes(path, bytes)?), subject)));
    }

    pub fn selected_source(&self) -> Option<Source> {
        match &self.wanted {
            Some((subject, text @ Source::Text { .. })) if *subject == self.selected => {
                Some(text.clone())
            }
            _ => self.job.subjects.get(self.selected)?.model.source().cloned(),
        }
    }

    pub fn remove(&mut self, index: usize) {
        self.job.subjects.remove(index);
        self.selected = self.selected.min(self.job.subjects.len() - 1);
        // Both name a subject by its number.
        self.wanted = None;
        self.loader = default();
    }

    /// Edits the plate's and the machine's settings, with those of the selected subject.
    pub fn edit_settings(&mut self, edit: impl FnOnce(&mut Settings)) {
        let own = self.job.subjects.get(self.selected).map(|subject| subject.settings.clone());
        let mut settings = self.job.settings_for(&own.unwrap_or_default());
        edit(&mut settings);
        self.job.plate = settings.plate;
        self.job.machine = settings.machine;
        if let Some(subject) = self.job.subjects.get_mut(self.selected) {
            subject.settings = settings.subject;
        }
    }

    pub fn describe_machine(&mut self, profile_or_file: &Path) {
        self.notice =
            self.job.machine.describe(profile_or_file).err().map(|error| Err(error.to_string()));
    }

    /// Moves the selected subject, which was built as `held`, and returns where it went. It keeps its
    /// size, so it stops at the margin, unless it fills the plate and must shrink to move at all.
    pub fn move_selected(&mut self, held: &SubjectReport, to: DVec2) -> DVec2 {
        /// Beyond what its grooves reach, in millimetres.
        const SPARE: f64 = 1.0;
        let plate = &self.job.plate;
        let size = DVec2::from_slice(&held.model_size);
        let depth = held.front.abs().max((held.front - held.model_size[2]).abs());
        let border = plate.margin + depth * plate.view_range.to_radians().tan() + SPARE;
        let play = (DVec2::from(plate.size) - size) / 2.0 - border;
        let middle = DVec2::from(plate.size) / 2.0;
        let can_slide = play.max_element() > SPARE;
        let reach = if can_slide { play.max(DVec2::ZERO) } else { 0.6 * middle };
        let at = (to.clamp(middle - reach, middle + reach) * 10.0).round() / 10.0;
        self.edit_settings(|settings| {
            let subject = &mut settings.subject;
            subject.at = Some(at.into());
            if can_slide
                && play.min_element() > 0.0
                && subject.size.or(subject.text_height).is_none()
            {
                subject.size = Some(size.max_element().floor());
            }
        });
        at
    }

    /// What is running, and how far it has come.
    pub fn progress(&self) -> Option<(String, f32)> {
        let reported = self.progress.lock().ok().and_then(|progress| *progress);
        let (stage, done) = reported.unwrap_or((Stage::Sampling, 0.0));
        let reading = self.loader.is_busy().then(|| ("Reading".into(), 0.0));
        reading.or_else(|| self.builder.is_busy().then(|| (stage.to_string(), done)))
    }

    /// The hologram, if it is of the job that is on screen.
    pub fn current(&self) -> Option<&Arc<Built>> {
        let is_settled = self.progress().is_none() && self.build_error.is_none();
        self.built.as_ref().filter(|built| is_settled && built.job == self.job)
    }

    fn take(&mut self, loaded: Loaded) {
        match loaded {
            Loaded::Model(model, subject) => match subject
                .and_then(|it| self.job.subjects.get_mut(it))
            {
                Some(subject) => subject.model = model.into(),
                None => {
                    self.selected = self.job.subjects.len();
                    let settings =
                        if self.selected == 0 { self.first_settings.clone() } else { default() };
                    self.job.subjects.push(Subject::new(model, settings));
                }
            },
            Loaded::Job(file) if file.0.subjects.is_empty() => {
                self.first_settings = file.1.subject.clone();
                self.edit_settings(|settings| *settings = file.1);
            }
            Loaded::Job(file) => {
                self.job = file.0;
                self.selected = 0;
                self.wanted = None;
            }
        }
    }

    /// A quick build is let finish though it is stale, so that the picture follows a drag.
    fn needs_build(&self) -> bool {
        const PATIENCE: Duration = Duration::from_millis(600);
        let is_stale = |(job, since): &(Job, Instant)| {
            *job != self.job && (!self.builder.is_busy() || since.elapsed() > PATIENCE)
        };
        !self.job.subjects.is_empty() && self.started.as_ref().is_none_or(is_stale)
    }

    fn start_build(&mut self) {
        self.progress = Arc::default();
        self.started = Some((self.job.clone(), Instant::now()));
        let job = self.job.clone();
        let progress = Arc::downgrade(&self.progress);
        self.builder.start(move || {
            let hologram = Hologram::compose_with_progress(&job, |stage, done| {
                let Some(progress) = progress.upgrade() else { return ControlFlow::Break(()) };
                _ = progress.lock().map(|mut progress| *progress = Some((stage, done)));
                ControlFlow::Continue(())
            })?;
            let engraving =
                Engraving::from_bytes("plate.nc", hologram.export(Format::Gcode).as_bytes())?;
            let meshes = layers::meshes(&hologram);
            Ok((Built { job, frame: engraving.frame(), engraving, hologram }, meshes))
        });
    }
}

pub fn rebuild(project: ResMut<Project>) {
    let project = project.into_inner();
    match project.loader.poll() {
        Some(Ok(loaded)) => project.take(loaded),
        Some(Err(error)) => project.notice = Some(Err(error)),
        None if project.job.subjects.is_empty() && !project.loader.is_busy() => {
            project.open_bundled(0)
        }
        None => {}
    }
    match project.builder.poll() {
        Some(Ok((built, meshes))) => {
            let places: Vec<_> =
                built.hologram.report().subjects.iter().map(|it| it.at.map(f64::round)).collect();
            info!("built {} cuts, with subjects at {places:?}", built.hologram.cuts().len());
            project.built = Some(Arc::new(built));
            project.new_meshes = meshes;
            project.build_error = None;
        }
        Some(Err(error)) => project.build_error = Some(error),
        None => {}
    }
    if project.needs_build() {
        project.start_build();
    }
}
