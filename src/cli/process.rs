//! The program as the core's host: the operating system's services, under the watchdog's limits.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use zpoly_sets::error::Stop;
use zpoly_sets::host::{Host, NativeHost};

use super::memory::address_space_limit;
use super::watchdog::Watchdog;

/// The address space that justifies one more thread, which maps a stack and a heap of its own.
const SPACE_PER_THREAD: u64 = 1 << 30;

pub struct Process {
    native: NativeHost,
    watchdog: Arc<Watchdog>,
}

impl Process {
    pub fn new(threads: Option<NonZeroUsize>, watchdog: Arc<Watchdog>) -> Process {
        let (mut threads, mut stack_bytes) = (threads, 128 << 20);
        // Under `ulimit -v`, stacks and idle heaps would take the room of the data.
        if let Some(space) = address_space_limit() {
            let wanted = threads.or_else(|| std::thread::available_parallelism().ok());
            let affordable = NonZeroUsize::new((space / SPACE_PER_THREAD) as usize).unwrap_or(NonZeroUsize::MIN);
            threads = wanted.map(|wanted| wanted.min(affordable));
            stack_bytes = (space / 16).clamp(16 << 20, stack_bytes);
        }
        Process { native: NativeHost::new(threads.map_or(0, NonZeroUsize::get), stack_bytes as usize), watchdog }
    }
}

impl Host for Process {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.native.open(path)
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.native.locate(path)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        // The file may be `/dev/stdout`. If this fails, so does the next result, which reports it.
        let _ = self.watchdog.flush();
        self.native.write(path, contents)
    }

    fn stop(&self) -> Option<Stop> {
        self.watchdog.verdict()
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        self.watchdog.has_room_for(bytes as u64)
    }

    fn now(&self) -> Option<Duration> {
        self.native.now()
    }

    fn run_jobs(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.native.run_jobs(count, job);
    }

    fn with_stack(&self, work: &mut dyn FnMut()) {
        self.native.with_stack(work);
    }

    fn stack_left(&self) -> Option<usize> {
        self.native.stack_left()
    }
}
