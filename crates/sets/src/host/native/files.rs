//! Writes files so that a failure loses nothing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::patient;

/// Replaces a file's contents at one stroke, so that a failure leaves the old ones.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    if path == Path::new("/dev/stdout") {
        return io::stdout().write_all(contents);
    }
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || path == Path::new("/dev/stderr")) {
        // A device or a pipe must not be renamed over, nor the file that a stream goes to.
        return patient::open_to_append(path)?.write_all(contents);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let target = behind_links(path)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().prefix(".zpoly").make_in(folder, |path| File::create_new(path))?;
    draft.write_all(contents)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}

/// The file that `path` leads to, which need not exist yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Err(error), Ok(target)) if error.kind() == io::ErrorKind::NotFound => {
            behind_links(&path.parent().unwrap_or(path).join(target))
        }
        (Err(error), _) if error.kind() == io::ErrorKind::NotFound => Ok(path.into()),
        (found, _) => found,
    }
}
