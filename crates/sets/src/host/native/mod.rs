//! The services of an operating system.

mod files;
mod patient;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Host;

/// The [`Host`] that a `Calculator` has by default: the real files,
/// a thread a core, and no limits. Other hosts may pass calls on to it.
#[derive(Debug)]
pub struct NativeHost {
    /// Zero means one a core.
    threads: usize,
    /// The size of each stack that this host makes.
    stack_bytes: usize,
    /// Starts when the first job is shared. There is none if one thread is wanted, or no more can start.
    pool: OnceLock<Option<ThreadPool>>,
    made: Instant,
}

impl Default for NativeHost {
    fn default() -> NativeHost {
        NativeHost::new(0, 16 << 20)
    }
}

impl NativeHost {
    #[doc(hidden)]
    pub fn new(threads: usize, stack_bytes: usize) -> NativeHost {
        NativeHost { threads, stack_bytes, pool: OnceLock::new(), made: Instant::now() }
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.threads).stack_size(self.stack_bytes);
            (self.threads != 1).then(|| builder.build().ok())?.filter(|pool| pool.current_num_threads() > 1)
        };
        self.pool.get_or_init(start).as_ref()
    }
}

impl Host for NativeHost {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(patient::open_to_read(path)?))
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        // A pipe behind `/dev/stdin` exists, but has no name.
        path.exists().then(|| path.canonicalize().unwrap_or_else(|_| path.into()))
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        files::replace(path, contents)
    }

    fn now(&self) -> Option<Duration> {
        (self.threads != 1).then(|| self.made.elapsed())
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        match self.pool() {
            Some(pool) => pool.install(|| (0..count).into_par_iter().for_each(job)),
            None => (0..count).for_each(job),
        }
    }

    fn with_stack(&self, work: &mut dyn FnMut()) {
        // An ordinary main thread has 8 MiB, and so has enough by default.
        stacker::maybe_grow(self.stack_bytes / 8 * 3, self.stack_bytes, work);
    }

    fn stack_left(&self) -> Option<usize> {
        stacker::remaining_stack()
    }
}
