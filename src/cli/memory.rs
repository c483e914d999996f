//! Decides when the process has taken too much memory.

use std::time::Instant;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// The allocator may keep the memory of a statement that was stopped. Later statements may use this much on top of it.
const SLACK: u64 = 4 << 20;
/// The default limit is half of the memory at hand, and is assumed to be at least this.
const LITTLE: u64 = 24 << 20;

#[derive(Default)]
pub struct MemoryLimit {
    /// `--max-memory`.
    chosen: Option<u64>,
    /// Asking the system takes longer than most runs do, so it waits for the first check.
    gauge: Option<Gauge>,
    /// When the statement began that was last stopped, until a later one has been checked.
    stopped: Option<Instant>,
    /// The usage after that statement, for as long as it stays above the limit.
    retained: u64,
    /// The usage when it was first found far above the limit, for as long as it stays there.
    /// That can happen through many statements that each end before their first check.
    exhausted_at: Option<u64>,
}

impl MemoryLimit {
    pub fn new(chosen: Option<u64>) -> MemoryLimit {
        MemoryLimit { chosen, ..MemoryLimit::default() }
    }

    /// Whether to stop the statement that began at `started`.
    pub fn is_exceeded(&mut self, started: Instant) -> bool {
        self.measure_unless_small().is_some_and(|(usage, limit)| self.judge(usage, limit, started))
    }

    /// Measuring reads several files. One system call spares that to the many runs that stay small.
    pub fn measure_unless_small(&mut self) -> Option<(u64, u64)> {
        let is_small = peak_usage().is_some_and(|peak| peak < self.chosen.unwrap_or(LITTLE));
        if is_small && address_space_limit().is_none() { None } else { self.measure() }
    }

    /// Whether the usage is far above the limit. This costs nothing while there is plenty of room.
    pub fn is_exhausted(&mut self) -> bool {
        self.exhausted_at.is_some() && self.measure().and(self.exhausted_at).is_some()
    }

    pub fn has_room_for(&mut self, bytes: u64) -> bool {
        let Some((usage, limit)) = self.measure() else { return true };
        // What the allocator kept of a stopped statement can be used again.
        usage.saturating_add(bytes) <= limit.max(self.exhausted_at.unwrap_or(0) + SLACK)
    }

    /// The usage and its limit.
    fn measure(&mut self) -> Option<(u64, u64)> {
        self.gauge = self.gauge.take().or_else(|| Gauge::new(self.chosen));
        let (usage, limit) = self.gauge.as_mut()?.read()?;
        let is_far_above = usage > limit.saturating_add(limit / 4 + 2 * SLACK);
        self.exhausted_at = is_far_above.then(|| self.exhausted_at.unwrap_or(usage));
        Some((usage, limit))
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

/// The bytes that the process uses now, and the limit that the program would set by default.
pub fn memory_usage() -> Option<(u64, u64)> {
    Gauge::new(None)?.read()
}

struct Gauge {
    system: System,
    process: Pid,
    limit: u64,
}

impl Gauge {
    fn new(chosen: Option<u64>) -> Option<Gauge> {
        let (system, process) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        let mut gauge = Gauge { system, process, limit: u64::MAX };
        gauge.limit = chosen.or_else(|| Some(gauge.available()? / 2)).unwrap_or(u64::MAX);
        Some(gauge)
    }

    fn refreshed(&mut self) -> Option<&sysinfo::Process> {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&[self.process]), false, wanted);
        self.system.process(self.process)
    }

    /// The machine's memory, or the share of it that the process's control group has.
    fn available(&mut self) -> Option<u64> {
        self.system.refresh_memory();
        let machine = self.system.total_memory();
        let share = self.refreshed()?.cgroup_limits().map(|limits| limits.total_memory);
        Some(share.unwrap_or(machine)).filter(|&bytes| bytes > 0)
    }

    /// The usage and its limit.
    fn read(&mut self) -> Option<(u64, u64)> {
        let (usage, mapped) = self.refreshed().map(|process| (process.memory(), process.virtual_memory()))?;
        // Stacks and idle heaps count against `ulimit -v` too. A failed allocation ends the process,
        // so a vector needs room for a copy of twice its size.
        let room = address_space_limit().map(|space| space.saturating_sub(mapped.saturating_sub(usage)) / 3);
        Some((usage, self.limit.min(room.unwrap_or(u64::MAX))))
    }
}

/// At least the most bytes that the process has used so far.
fn peak_usage() -> Option<u64> {
    cfg_select! {
        unix => {
            use nix::sys::resource::{UsageWho, getrusage};
            u64::try_from(getrusage(UsageWho::RUSAGE_SELF).ok()?.max_rss()).ok()?.checked_mul(1024)
        }
        _ => None,
    }
}

/// What `ulimit -v` allows.
pub fn address_space_limit() -> Option<u64> {
    cfg_select! {
        unix => {
            use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
            getrlimit(Resource::RLIMIT_AS).ok().map(|(soft, _)| soft).filter(|&soft| soft != RLIM_INFINITY)
        }
        _ => None,
    }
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
