//! Decides when the process has taken too much memory.

use std::cell::OnceCell;
use std::time::Instant;

use memory_stats::memory_stats;
use sysinfo::System;

/// What a statement may add after another was stopped and the allocator kept its memory.
const SLACK: u64 = 4 << 20;

pub struct MemoryLimit {
    /// `--max-memory`.
    chosen: Option<u64>,
    /// Asking the system takes longer than most runs do, so it waits for the first check.
    limit: OnceCell<u64>,
    /// When the statement began that was last stopped, until a later one has been checked.
    stopped: Option<Instant>,
    /// The usage after that statement, for as long as it stays above the limit.
    retained: u64,
}

impl MemoryLimit {
    pub fn new(chosen: Option<u64>) -> MemoryLimit {
        MemoryLimit { chosen, limit: OnceCell::new(), stopped: None, retained: 0 }
    }

    /// Whether to stop the statement that began at `started`.
    pub fn is_exceeded(&mut self, started: Instant) -> bool {
        // A failed allocation ends the process, so under `ulimit -v` a vector needs room to double.
        let find_limit = || self.chosen.unwrap_or_else(|| machine_memory() / 2).min(address_space_limit() / 3);
        let limit = *self.limit.get_or_init(find_limit);
        memory_stats().is_some_and(|stats| self.judge(stats.physical_mem as u64, limit, started))
    }

    fn judge(&mut self, usage: u64, limit: u64, started: Instant) -> bool {
        if self.stopped.take_if(|stopped| *stopped != started).is_some() {
            self.retained = usage;
        }
        if usage <= limit {
            self.retained = 0;
        } else if self.retained == 0 || usage > self.retained + SLACK {
            self.stopped = Some(started);
        }
        self.stopped.is_some()
    }
}

/// The machine's memory, or the container's share of it.
fn machine_memory() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if total == 0 { u64::MAX } else { total }
}

/// What `ulimit -v` allows.
fn address_space_limit() -> u64 {
    #[cfg(unix)]
    if let Ok(limit) = rlimit::Resource::AS.get_soft() {
        return limit;
    }
    u64::MAX
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_statement_is_not_blamed_for_what_a_stopped_one_left_behind() {
        let (mut memory, first) = (MemoryLimit::new(None), Instant::now());
        let mut is_stopped = |megabytes: u64, statement| {
            memory.judge(megabytes << 20, 100 << 20, first + Duration::from_secs(statement))
        };
        let verdicts =
            [(90, 0), (101, 0), (130, 1), (131, 1), (140, 1), (50, 2), (101, 2)].map(|(a, b)| is_stopped(a, b));
        assert_eq!(verdicts, [false, true, false, false, true, false, true]);
    }
}
