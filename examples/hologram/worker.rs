//! One piece of work on a thread of its own, polled each frame.

use std::thread::JoinHandle;

pub struct Worker<T>(Option<JoinHandle<T>>);

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Worker<T> {
    /// Any work that was running goes on to its end, but its result is dropped.
    pub fn start(&mut self, work: impl FnOnce() -> T + Send + 'static) {
        self.0 = Some(std::thread::spawn(work));
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// The result, once.
    pub fn poll(&mut self) -> Option<T> {
        self.0.take_if(|thread| thread.is_finished())?.join().ok()
    }
}
