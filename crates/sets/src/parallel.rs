//! Spreads independent jobs over the host's threads, but only once they have proved slow:
//! most operations end sooner than a thread could wake.
//!
//! Results keep the order of the jobs, so the output never depends on the threads.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::budget;
use crate::error::Result;
use crate::host;

/// How long one thread works alone.
const ALONE: Duration = Duration::from_millis(10);

/// The result of `work` on each job.
pub fn map<J: Sync, T: Send>(jobs: &[J], work: impl Fn(&J) -> Result<T> + Sync) -> Result<Vec<T>> {
    let start = if jobs.len() > 2 && !budget::is_counted() { host::now() } else { None };
    budget::reserve(jobs.len() * size_of::<T>())?;
    let mut results = Vec::with_capacity(jobs.len());
    for (index, job) in jobs.iter().enumerate() {
        budget::check()?;
        // The clock is read ever more rarely, since a job may cost less than reading it.
        if index.count_ones() <= 2
            && index > 0
            && index + 1 < jobs.len()
            && start.is_some_and(|start| host::now() > Some(start + ALONE))
        {
            return share(&jobs[index..], &work, results);
        }
        results.push(work(job)?);
    }
    Ok(results)
}

fn share<J: Sync, T: Send>(jobs: &[J], work: &(dyn Fn(&J) -> Result<T> + Sync), mut results: Vec<T>) -> Result<Vec<T>> {
    let host = host::current();
    budget::reserve(jobs.len() * size_of::<Mutex<Option<Result<T>>>>())?;
    let outcomes: Vec<_> = jobs.iter().map(|_| Mutex::new(None)).collect();
    host.run_jobs(jobs.len(), &|index| {
        let job = || budget::check().and_then(|()| budget::catch(|| work(&jobs[index]))?);
        let outcome = host::run_on_this_stack(&host, job);
        *outcomes[index].lock().expect("a job has its place to itself") = Some(outcome);
    });
    for outcome in outcomes {
        results.push(outcome.into_inner().ok().flatten().expect("a host runs every job")?);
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
