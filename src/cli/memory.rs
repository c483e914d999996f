//! Decides when the process has taken too much memory.

use std::cell::OnceCell;

use memory_stats::memory_stats;
use sysinfo::System;

/// What a statement may add after another was stopped and the allocator kept its memory.
const SLACK: u64 = 4 << 20;

pub struct MemoryLimit {
    /// `--max-memory`.
    chosen: Option<u64>,
    /// Asking the system takes longer than most runs do, so it waits for the first check.
    limit: OnceCell<u64>,
    /// The usage when a statement was last stopped, for as long as it stays above the limit.
    retained: u64,
}

impl MemoryLimit {
    pub fn new(chosen: Option<u64>) -> MemoryLimit {
        MemoryLimit { chosen, limit: OnceCell::new(), retained: 0 }
    }

    pub fn is_exceeded(&mut self) -> bool {
        let Some(usage) = memory_stats().map(|stats| stats.physical_mem as u64) else { return false };
        // A failed allocation ends the process, so under `ulimit -v` a vector needs room to double.
        let find_limit = || self.chosen.unwrap_or_else(|| machine_memory() / 2).min(address_space_limit() / 3);
        if usage <= *self.limit.get_or_init(find_limit) {
            self.retained = 0;
            return false;
        }
        let has_grown = self.retained == 0 || usage > self.retained + SLACK;
        if has_grown {
            self.retained = usage;
        }
        has_grown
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
