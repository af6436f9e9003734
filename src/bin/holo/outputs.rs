//! Checking outputs before the work, and writing them whole after it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy_overlap::hologram::{HologramError, check_writable, write_files};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::Failure;

/// Refuses, before any work is done, outputs that would fail or lose something.
pub fn check(outputs: &[impl AsRef<Path>], inputs: &[PathBuf]) -> Result<(), Failure> {
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let mut seen = Vec::new();
    for output in outputs.iter().map(AsRef::as_ref) {
        let folder = Path::new(".")
            .join(output.parent().unwrap_or(output))
            .canonicalize()
            .map_err(|_| Failure::NoFolder(output.into()))?;
        let target = output
            .canonicalize()
            .unwrap_or_else(|_| folder.join(output.file_name().unwrap_or_default()));
        if inputs.contains(&target) {
            return Err(Failure::OwnInput(output.into()));
        }
        if seen.contains(&target) {
            return Err(Failure::Twice(output.into()));
        }
        check_writable(output)?;
        seen.push(target);
    }
    Ok(())
}

/// Refuses an output whose name ends in none of `extensions`, which `expected` puts in words.
pub fn check_extension(
    output: &Path,
    extensions: &[&str],
    expected: &'static str,
) -> Result<(), Failure> {
    let own = output.extension().unwrap_or_default();
    if extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)) {
        return Ok(());
    }
    Err(HologramError::UnknownFormat { path: output.into(), expected }.into())
}

/// Temporary files exist only during this, so an interrupt waits for it to end and leaves none.
pub fn write(files: Vec<(PathBuf, impl AsRef<[u8]>)>) -> Result<(), Failure> {
    let caught = Arc::new(AtomicUsize::new(0));
    let hang_up = cfg_select! { unix => Some(signal_hook::consts::SIGHUP), _ => None };
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)
            .map_err(Failure::Signals)?;
    }
    let written = write_files(files);
    match caught.load(Ordering::SeqCst) {
        0 => Ok(written?),
        signal => {
            signal_hook::low_level::emulate_default_handler(signal as i32).map_err(Failure::Signals)
        }
    }
}
