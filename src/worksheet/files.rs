//! A host whose files are in memory.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value as Json, json};
use zpoly_sets::error::Stop;
use zpoly_sets::host::Host;

/// Every file at one moment. Cheap to clone.
pub type Contents = Arc<BTreeMap<PathBuf, Arc<[u8]>>>;

pub struct Files {
    contents: Mutex<Contents>,
    limits: Arc<dyn Host>,
}

impl Files {
    pub fn new(limits: Arc<dyn Host>) -> Files {
        Files { contents: Mutex::default(), limits }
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
        Arc::make_mut(&mut self.locked()).insert(normalised(path), bytes.into());
    }

    /// The name and the text of each file that was written after `earlier`.
    pub fn written_since(&self, earlier: &Contents) -> Vec<Json> {
        let now = self.contents();
        let written = now.iter().filter(|(path, bytes)| earlier.get(*path).is_none_or(|old| !Arc::ptr_eq(old, bytes)));
        written
            .map(|(path, bytes)| json!({ "name": path.to_string_lossy(), "text": String::from_utf8_lossy(bytes) }))
            .collect()
    }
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
        let bytes = self.locked().get(&normalised(path)).cloned().ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        Some(normalised(path)).filter(|path| self.locked().contains_key(path))
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        if path.file_name().is_none() {
            return Err(io::Error::other("this is not the name of a file"));
        }
        self.add(path, contents);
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
