//! Shares jobs among Bevy's threads.

use std::sync::{Mutex, PoisonError};

use bevy::tasks::{ComputeTaskPool, TaskPool};

/// Waking threads pays once this many colliders have moved.
pub(crate) const MANY_MOVERS: usize = 2048;

pub(crate) fn compute_pool() -> &'static TaskPool {
    ComputeTaskPool::get_or_init(TaskPool::default)
}

/// Runs each of `jobs` once, on a thread for each worker. The calling thread is the first worker
/// and starts at once, so a slow waking of the others loses nothing.
pub(crate) fn share<W: Send, J>(
    pool: &TaskPool,
    workers: &mut [W],
    jobs: impl Iterator<Item = J> + Send,
    run: impl Fn(&mut W, J) + Sync,
) {
    let wanted = workers.len().min(jobs.size_hint().1.unwrap_or(usize::MAX));
    let jobs = Mutex::new(jobs);
    let claim = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = |worker: &mut W| std::iter::from_fn(claim).for_each(|job| run(worker, job));
    match &mut workers[..wanted] {
        [] => {}
        [only] => work(only),
        [first, helpers @ ..] => {
            pool.scope(|scope| {
                helpers.iter_mut().for_each(|helper| scope.spawn(async { work(helper) }));
                work(first);
            });
        }
    }
}

/// The result for each `size` of `0..count`, in order whatever the number of threads. It uses the
/// pool for long work, so that an app's frames go on meanwhile.
#[cfg(feature = "hologram")]
pub(crate) fn map_ranges<R: Send>(
    count: usize,
    size: usize,
    map: impl Fn(std::ops::Range<usize>) -> R + Sync,
) -> Vec<R> {
    let pool = bevy::tasks::AsyncComputeTaskPool::get_or_init(TaskPool::default);
    let mut results: Vec<Option<R>> = (0..count.div_ceil(size)).map(|_| None).collect();
    let jobs = results.iter_mut().zip((0..count).step_by(size));
    share(pool, &mut vec![(); pool.thread_num() + 1], jobs, |(), (result, start)| {
        *result = Some(map(start..count.min(start + size)))
    });
    results.into_iter().flatten().collect()
}
