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
    limits: OnceCell<Usage>,
    /// The usage when a statement was last stopped, for as long as it stays above the limits.
    retained: Usage,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    resident: u64,
    address_space: u64,
}

impl Usage {
    fn exceeds(self, other: Usage) -> bool {
        self.resident > other.resident || self.address_space > other.address_space
    }
}

impl MemoryLimit {
    pub fn new(chosen: Option<u64>) -> MemoryLimit {
        MemoryLimit { chosen, limits: OnceCell::new(), retained: Usage::default() }
    }

    pub fn is_exceeded(&mut self) -> bool {
        let Some(stats) = memory_stats() else { return false };
        let usage = Usage { resident: stats.physical_mem as u64, address_space: stats.virtual_mem as u64 };
        let limits = *self.limits.get_or_init(|| Usage {
            resident: self.chosen.unwrap_or_else(|| machine_memory() / 2),
            // Half is left for a growing vector, since a failed allocation ends the process.
            address_space: address_space_limit() / 2,
        });
        if !usage.exceeds(limits) {
            self.retained = Usage::default();
            return false;
        }
        let allowed = Usage {
            resident: limits.resident.max(self.retained.resident + SLACK),
            address_space: limits.address_space.max(self.retained.address_space + SLACK),
        };
        if usage.exceeds(allowed) {
            self.retained = usage;
        }
        usage.exceeds(allowed)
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
