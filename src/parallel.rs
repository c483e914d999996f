//! Spreads independent jobs over all cores, but only once they have proved slow:
//! most operations end sooner than a thread could wake.
//!
//! Results keep the order of the jobs, so the output never depends on the threads.

use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::budget;
use crate::error::Result;

/// How long one thread works alone.
const ALONE: Duration = Duration::from_millis(10);

/// How many threads the pool gets. Zero means one a core.
static THREADS: AtomicUsize = AtomicUsize::new(0);

/// Starts when the first job is shared. There is none if one thread is wanted, or no more can start.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().num_threads(THREADS.load(Relaxed)).stack_size(16 << 20);
    builder.build().ok().filter(|pool| pool.current_num_threads() > 1)
});

/// Sizes the pool, unless it has started.
#[cfg(feature = "cli")]
pub fn limit_threads(count: usize) {
    THREADS.store(count, Relaxed);
}

/// The result of `work` on each job.
pub fn map<J: Sync, T: Send>(jobs: &[J], work: impl Fn(&J) -> Result<T> + Sync) -> Result<Vec<T>> {
    let start = (jobs.len() > 2 && !budget::is_counted()).then(Instant::now);
    let mut results = Vec::with_capacity(jobs.len());
    for (index, job) in jobs.iter().enumerate() {
        budget::check()?;
        // The clock is read ever more rarely, since a job may cost less than reading it.
        if index.count_ones() <= 2
            && index > 0
            && index + 1 < jobs.len()
            && start.is_some_and(|start| start.elapsed() > ALONE)
            && let Some(pool) = &*POOL
        {
            return share(pool, &jobs[index..], &work, results);
        }
        results.push(work(job)?);
    }
    Ok(results)
}

fn share<J: Sync, T: Send>(
    pool: &ThreadPool,
    jobs: &[J],
    work: &(dyn Fn(&J) -> Result<T> + Sync),
    mut results: Vec<T>,
) -> Result<Vec<T>> {
    let budget = budget::current();
    let outcomes: Vec<_> =
        pool.install(|| jobs.par_iter().map(|job| budget.run(|| budget::check().and_then(|()| work(job)))).collect());
    for outcome in outcomes {
        results.push(outcome?);
    }
    Ok(results)
}

/// Whether `test` passes for every job. Stops soon after one fails.
pub fn all<J: Sync>(jobs: &[J], test: impl Fn(&J) -> Result<bool> + Sync) -> Result<bool> {
    let has_failed = AtomicBool::new(false);
    map(jobs, |job| {
        if !has_failed.load(Relaxed) && !test(job)? {
            has_failed.store(true, Relaxed);
        }
        Ok(())
    })?;
    Ok(!has_failed.into_inner())
}
