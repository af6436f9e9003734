//! Reading within the size limit, and writing all or nothing.

use std::io::{self, Write};
use std::path::Path;

use super::{HologramError, limits};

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
    let mut staged = Vec::new();
    for (path, contents) in files {
        let path = path.as_ref();
        // A link is followed, so that it stays a link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        staged.push((stage(&target, contents.as_ref()).map_err(HologramError::io(path))?, target));
    }
    staged.into_iter().try_for_each(|(file, path)| {
        file.persist(&path).map_err(|failure| HologramError::io(&path)(failure.error))
    })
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
