//! A host whose files are in memory.
//!
//! A browser tells little of where a file came from. So a path that names no file may stand for one that the user has
//! opened: `config.h` for `project/include/config.h`, and `include/config.h` for a `config.h` that came alone.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value as Json, json};
use zpoly_scop::from_c;
use zpoly_sets::error::Stop;
use zpoly_sets::host::Host;

/// Every file at one moment. Cheap to clone.
pub type Contents = Arc<BTreeMap<PathBuf, Arc<[u8]>>>;

pub struct Files {
    contents: Mutex<Contents>,
    /// Those that the user has opened, and no statement has made.
    opened: Mutex<Vec<PathBuf>>,
    limits: Arc<dyn Host>,
}

impl Files {
    pub fn new(limits: Arc<dyn Host>) -> Files {
        Files { contents: Mutex::default(), opened: Mutex::default(), limits }
    }

    fn locked(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().expect("nothing panics under the lock")
    }

    pub fn contents(&self) -> Contents {
        self.locked().clone()
    }

    pub fn restore(&self, contents: Contents) {
        *self.locked() = contents;
    }

    pub fn add(&self, path: &Path, bytes: &[u8]) {
        self.opened.lock().expect("nothing panics under the lock").push(normalised(path));
        self.store(path, bytes);
    }

    fn store(&self, path: &Path, bytes: &[u8]) {
        Arc::make_mut(&mut self.locked()).insert(normalised(path), bytes.into());
    }

    /// The file that `path` stands for. It is an error if there are several.
    fn find(&self, path: &Path) -> io::Result<PathBuf> {
        let path = normalised(path);
        if self.locked().contains_key(&path) {
            return Ok(path);
        }
        let opened = self.opened.lock().expect("nothing panics under the lock");
        let namesakes: Vec<_> = opened.iter().filter(|file| file.file_name() == path.file_name()).collect();
        let deeper: Vec<_> = namesakes.iter().filter(|file| file.ends_with(&path)).collect();
        match (&deeper[..], &namesakes[..]) {
            ([file], _) => Ok(file.to_path_buf()),
            ([one, other, ..], _) => {
                Err(io::Error::other(format!("it could be `{}` or `{}`", one.display(), other.display())))
            }
            // `<sys/time.h>` is the system's, even beside a `time.h` of the user's.
            ([], [file]) if file.iter().count() == 1 && !path.starts_with("sys") => Ok(file.to_path_buf()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// The name and the bytes of each file that was written after `earlier`.
    pub fn written_since(&self, earlier: &Contents) -> Vec<Json> {
        let now = self.contents();
        let written = now.iter().filter(|(path, bytes)| earlier.get(*path).is_none_or(|old| !Arc::ptr_eq(old, bytes)));
        written.map(|(path, bytes)| json!({ "name": path.to_string_lossy(), "bytes": byte_string(bytes) })).collect()
    }
}

/// One character for each byte. JSON has no bytes, and a file keeps its encoding only if nobody decodes it.
pub fn byte_string(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).collect()
}

/// How C is read: the worksheet's files are headers, also for `#include <...>`.
pub fn c_options() -> from_c::Options {
    from_c::Options { include_folders: vec![PathBuf::new()], ..from_c::Options::default() }
}

/// The path without `.` and `..`.
fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => _ = plain.pop(),
            _ => {}
        }
    }
    plain
}

impl Host for Files {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let path = self.find(path)?;
        let bytes = self.locked().get(&path).cloned().ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.find(path).ok()
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        if path.file_name().is_none() {
            return Err(io::Error::other("this is not the name of a file"));
        }
        self.store(path, contents);
        Ok(())
    }

    fn stop(&self) -> Option<Stop> {
        self.limits.stop()
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        self.limits.has_room_for(bytes)
    }

    fn with_stack(&self, work: &mut dyn FnMut()) {
        self.limits.with_stack(work);
    }

    fn stack_left(&self) -> Option<usize> {
        self.limits.stack_left()
    }
}
