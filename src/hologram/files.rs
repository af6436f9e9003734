//! Reading within the size limit, and writing all or nothing.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::error::HologramError;
use super::limits;

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    match std::fs::metadata(path)? {
        metadata if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        metadata if metadata.len() > limits::FILE_BYTES => Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limits::FILE_BYTES >> 20
        ))),
        _ => std::fs::read(path),
    }
}

pub(super) fn read_text(path: &Path) -> Result<String, HologramError> {
    Ok(decode(&read(path).map_err(HologramError::io(path))?).into_owned())
}

/// UTF-8, or whatever a byte order mark says, with `\n` for every kind of line end.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

pub(super) fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// In lower case, and empty if there is none.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Writes each file under a temporary name, and renames them only when all are on the disk. So a
/// failure or an interrupt never leaves half a toolpath, nor harms a file that was there.
pub fn write_files(
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> Result<(), HologramError> {
    // Everything is made first, so that temporary files exist only while the disk is at work.
    let files: Vec<_> = files.into_iter().collect();
    let mut staged = Vec::new();
    for (path, contents) in files {
        let path = path.as_ref();
        let target = followed(path);
        staged.push((stage(&target, contents.as_ref()).map_err(HologramError::io(path))?, target));
    }
    staged.into_iter().try_for_each(|(file, path)| {
        file.persist(&path).map_err(|failure| HologramError::io(&path)(failure.error))
    })
}

/// Fails as [`write_files`] would for this path, without changing anything. Call it before a build.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), HologramError> {
    let path = path.as_ref();
    stage(&followed(path), &[]).map(drop).map_err(HologramError::io(path))
}

/// A link is followed, so that it stays a link.
fn followed(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn stage(path: &Path, contents: &[u8]) -> io::Result<tempfile::TempPath> {
    let existing = std::fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|existing| !existing.is_file() || existing.permissions().readonly())
    {
        return Err(io::Error::other("it is read-only, or not a regular file"));
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |temporary: &Path| std::fs::File::create_new(temporary);
    let (mut file, temporary) = tempfile::Builder::new()
        .prefix(path.file_name().unwrap_or_default())
        .suffix(".part")
        .make_in(folder, create)?
        .into_parts();
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_data()?;
    Ok(temporary)
}
