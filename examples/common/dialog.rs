//! A file dialog that remembers what it was opened for. It asks before overwriting.

use std::path::{Path, PathBuf};

use bevy_egui::egui;
use egui_file_dialog::{FileDialog, Filter};

pub struct Dialog<Purpose> {
    open: Option<(Purpose, FileDialog)>,
    folder: PathBuf,
}

impl<Purpose> Default for Dialog<Purpose> {
    fn default() -> Self {
        Self { open: None, folder: std::env::current_dir().unwrap_or_default() }
    }
}

impl<Purpose: Copy> Dialog<Purpose> {
    fn centered(&self) -> FileDialog {
        FileDialog::new()
            .initial_directory(self.folder.clone())
            .default_size([680.0, 400.0])
            .anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
    }

    pub fn pick(&mut self, purpose: Purpose, extensions: &'static [&'static str]) {
        let suits = |path: &Path| {
            path.extension()
                .is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
        };
        let label = extensions.join(", ");
        let dialog =
            self.centered().add_file_filter(&label, Filter::new(suits)).default_file_filter(&label);
        self.open.insert((purpose, dialog)).1.pick_file();
    }

    pub fn save(&mut self, purpose: Purpose, name: &str) {
        self.open.insert((purpose, self.centered().default_file_name(name))).1.save_file();
    }

    /// Draws it, and returns the file once one is chosen.
    pub fn show(&mut self, context: &egui::Context) -> Option<(Purpose, PathBuf)> {
        let (purpose, dialog) = self.open.as_mut()?;
        dialog.update(context);
        let path = dialog.take_picked()?;
        self.folder = path.parent().unwrap_or(&path).into();
        Some((*purpose, path))
    }
}
