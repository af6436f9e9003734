//! The model, the settings, and the hologram that is kept up to date with both.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_overlap::hologram::{Engraving, Hologram, HologramError, Model, Settings, Stage};

use crate::layers::{self, Layer};
use crate::worker::Worker;

pub const BUNDLED: [(&str, &[u8]); 3] = [
    ("knot.obj", include_bytes!("../../assets/models/knot.obj")),
    ("gear.stl", include_bytes!("../../assets/models/gear.stl")),
    ("globe.obj", include_bytes!("../../assets/models/globe.obj")),
];

pub struct Built {
    pub hologram: Hologram,
    pub engraving: Engraving,
}

#[derive(Resource, Default)]
pub struct Project {
    pub model: Option<Arc<Model>>,
    /// The model's file, which no export may overwrite.
    pub source: Option<PathBuf>,
    pub settings: Settings,
    pub built: Option<Arc<Built>>,
    /// Made along with the hologram, and waiting to go to the GPU.
    pub new_meshes: Vec<(Layer, Mesh)>,
    /// What the last file operation had to say.
    pub notice: Option<Result<String, String>>,
    /// Why the present settings give no hologram.
    pub build_error: Option<String>,
    loader: Worker<Result<(Model, Option<PathBuf>), HologramError>>,
    builder: Worker<Result<(Built, Vec<(Layer, Mesh)>), HologramError>>,
    /// The settings that the newest build was started with.
    started_with: Option<Settings>,
    /// That build holds this weakly, so replacing it cancels the build.
    progress: Arc<Mutex<Option<(Stage, f32)>>>,
}

impl Project {
    pub fn new(path: Option<PathBuf>) -> Self {
        let mut project = Self::default();
        match path {
            Some(path) => project.open(path),
            None => project.open_bundled(0),
        }
        project
    }

    /// Opens a model or a settings file. If it is bad, the present work stays.
    pub fn open(&mut self, path: PathBuf) {
        self.notice = None;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            match Settings::load(&path)
                .and_then(|settings| Ok(settings.validate().map(|()| settings)?))
            {
                Ok(settings) => self.settings = settings,
                Err(error) => self.notice = Some(Err(error.to_string())),
            }
        } else {
            self.loader.start(move || Ok((Model::load(&path)?, path.canonicalize().ok())));
        }
    }

    pub fn open_bundled(&mut self, index: usize) {
        self.loader
            .start(move || Ok((Model::from_bytes(BUNDLED[index].0, BUNDLED[index].1)?, None)));
    }

    /// What is running, and how far it has come.
    pub fn progress(&self) -> Option<(String, f32)> {
        let stage = self
            .progress
            .lock()
            .ok()
            .and_then(|progress| *progress)
            .unwrap_or((Stage::Sampling, 0.0));
        self.loader
            .is_busy()
            .then(|| ("Reading".into(), 0.0))
            .or_else(|| self.builder.is_busy().then(|| (stage.0.to_string(), stage.1)))
    }

    /// The hologram, if it is of the model and settings that are on screen.
    pub fn current(&self) -> Option<&Arc<Built>> {
        let is_settled = self.progress().is_none() && self.build_error.is_none();
        self.built
            .as_ref()
            .filter(|built| is_settled && built.hologram.report().settings == self.settings)
    }

    fn start_build(&mut self, model: Arc<Model>) {
        self.progress = Arc::default();
        let (settings, progress) = (
            self.started_with.insert(self.settings.clone()).clone(),
            Arc::downgrade(&self.progress),
        );
        self.builder.start(move || {
            let hologram = Hologram::build_with_progress(&model, &settings, |stage, done| {
                let Some(progress) = progress.upgrade() else { return ControlFlow::Break(()) };
                _ = progress.lock().map(|mut progress| *progress = Some((stage, done)));
                ControlFlow::Continue(())
            })?;
            let meshes = layers::meshes(&model, &hologram);
            Ok((Built { engraving: Engraving::from(&hologram), hologram }, meshes))
        });
    }
}

pub fn rebuild(project: ResMut<Project>) {
    let project = project.into_inner();
    match project.loader.poll() {
        Some(Ok((model, source))) => {
            (project.model, project.source, project.started_with) =
                (Some(Arc::new(model)), source, None)
        }
        Some(Err(error)) => project.notice = Some(Err(error.to_string())),
        None if project.model.is_none() && !project.loader.is_busy() => project.open_bundled(0),
        None => {}
    }
    if let Some(model) =
        project.model.clone().filter(|_| project.started_with.as_ref() != Some(&project.settings))
    {
        project.start_build(model);
    }
    match project.builder.poll() {
        Some(Ok((built, meshes))) => {
            info!("built {} cuts", built.hologram.cuts().len());
            (project.built, project.new_meshes, project.build_error) =
                (Some(Arc::new(built)), meshes, None);
        }
        Some(Err(error)) => project.build_error = Some(error.to_string()),
        None => {}
    }
}
