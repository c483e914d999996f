//! What the fuzz targets share: a calculator whose files are in memory, and whose work is limited.
//!
//! A refusal is a good outcome. A find is a panic, an input that runs on without polling its host,
//! or a value that zpoly writes and cannot read back.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use zpoly::{Calculator, Format, Host, Map, Set, Stop};

/// The work that one input may take. Counting polls makes a find repeat on every machine.
const POLLS: u64 = 30_000;
const LARGEST_ALLOCATION: usize = 64 << 20;

#[derive(Default)]
struct Memory {
    files: Mutex<HashMap<PathBuf, Vec<u8>>>,
    polls: AtomicU64,
}

impl Memory {
    fn is_exhausted(&self) -> bool {
        self.polls.load(Ordering::Relaxed) > POLLS
    }
}

impl Host for Memory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let contents = self.files.lock().unwrap().get(path).cloned().ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(contents)))
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.files.lock().unwrap().insert(path.into(), contents.into());
        Ok(())
    }

    fn stop(&self) -> Option<Stop> {
        self.polls.fetch_add(1, Ordering::Relaxed);
        self.is_exhausted().then_some(Stop::Timeout)
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        bytes <= LARGEST_ALLOCATION
    }
}

/// The calculator for one input.
pub struct Trial {
    calculator: Calculator,
    host: Arc<Memory>,
}

impl Trial {
    /// A calculator that sees this one file.
    pub fn with_file(name: &str, contents: &[u8]) -> Trial {
        let host = Arc::new(Memory::default());
        host.files.lock().unwrap().insert(name.into(), contents.into());
        Trial { calculator: Calculator::with_host(host.clone()), host }
    }

    /// Whether the statements run without an error.
    pub fn accepts(&mut self, statements: &str) -> bool {
        self.calculator.run(statements).is_ok()
    }

    /// Panics if the statements fail for another reason than the limit on work.
    pub fn demand(&mut self, statements: &str) {
        if let Err(error) = self.calculator.run(statements) {
            assert!(self.host.is_exhausted(), "`{statements}` failed: {error}");
        }
    }

    /// If the variable `X` holds a set or a map that `format` can write, it has to read back as itself.
    pub fn check_relation(&mut self, format: Format, file: &str) {
        if self.calculator.get("X").is_some_and(|x| Set::try_from(x.clone()).is_ok() || Map::try_from(x).is_ok()) {
            self.calculator.set_format(format);
            if self.accepts(&format!(r#"write "{file}" X"#)) {
                self.demand(&format!(r#"assert (read "{file}") = X"#));
            }
        }
    }

    /// If the variable `X` holds a SCoP, its JSCoP has to read back with the same instances and accesses.
    pub fn check_scop(&mut self) {
        if self.accepts(r#"X; Before := (domain X, reads X, writes X); write "again.jscop" X"#) {
            self.demand(r#"Y := read "again.jscop"; assert (domain Y, reads Y, writes Y) = Before"#);
        }
    }
}

/// Reads a file that should hold a SCoP.
pub fn read_scop(name: &str, contents: &[u8]) -> Option<Trial> {
    let mut trial = Trial::with_file(name, contents);
    trial.accepts(&format!(r#"X := read "{name}""#)).then(|| {
        trial.check_scop();
        trial
    })
}
