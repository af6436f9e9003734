//! Shares jobs among Bevy's threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::tasks::{ComputeTaskPool, TaskPool};

pub(crate) fn compute_pool() -> &'static TaskPool {
    ComputeTaskPool::get_or_init(TaskPool::default)
}

/// Runs each of `jobs` once, on a thread for each worker. The calling thread is the first worker
/// and starts at once, so a slow waking of the others loses nothing.
pub(crate) fn share<W: Send>(
    pool: &TaskPool,
    workers: &mut [W],
    jobs: usize,
    run: impl Fn(&mut W, usize) + Sync,
) {
    let next = AtomicUsize::new(0);
    let work = |worker: &mut W| {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims.take_while(|&job| job < jobs).for_each(|job| run(worker, job));
    };
    let wanted = workers.len().min(jobs);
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
    let mut workers: Vec<Vec<(usize, R)>> = (0..=pool.thread_num()).map(|_| Vec::new()).collect();
    share(pool, &mut workers, count.div_ceil(size), |results, job| {
        results.push((job, map(job * size..count.min((job + 1) * size))))
    });
    let mut results: Vec<_> = workers.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(job, _)| job);
    results.into_iter().map(|(_, result)| result).collect()
}
