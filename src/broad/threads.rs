//! Shares jobs among Bevy's compute threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::tasks::{ComputeTaskPool, TaskPool};

fn pool() -> &'static TaskPool {
    ComputeTaskPool::get_or_init(TaskPool::default)
}

/// The pool's threads and the caller's.
pub(crate) fn count() -> usize {
    pool().thread_num() + 1
}

/// Runs each of `jobs` once, on a thread for each worker. The calling thread is the first worker
/// and starts at once, so a slow waking of the others loses nothing.
pub(crate) fn share<W: Send>(workers: &mut [W], jobs: usize, run: impl Fn(&mut W, usize) + Sync) {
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
            pool().scope(|scope| {
                helpers.iter_mut().for_each(|helper| scope.spawn(async { work(helper) }));
                work(first);
            });
        }
    }
}

/// The result for each chunk of `items`, in order whatever the number of threads.
#[cfg(feature = "hologram")]
pub(crate) fn map_chunks<T: Sync, R: Send>(
    items: &[T],
    size: usize,
    map: impl Fn(&[T]) -> R + Sync,
) -> Vec<R> {
    let chunks: Vec<&[T]> = items.chunks(size).collect();
    let mut workers: Vec<Vec<(usize, R)>> = (0..count()).map(|_| Vec::new()).collect();
    share(&mut workers, chunks.len(), |results, job| results.push((job, map(chunks[job]))));
    let mut results: Vec<_> = workers.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(job, _)| job);
    results.into_iter().map(|(_, result)| result).collect()
}
