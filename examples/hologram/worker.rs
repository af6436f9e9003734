//! One piece of work on a thread of its own, polled each frame.

use std::thread::JoinHandle;

use bevy_overlap::hologram::HologramError;

pub struct Worker<T>(Option<JoinHandle<Result<T, HologramError>>>);

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Worker<T> {
    /// Any work that was running goes on to its end, but its result is dropped.
    pub fn start(&mut self, work: impl FnOnce() -> Result<T, HologramError> + Send + 'static) {
        self.0 = Some(std::thread::spawn(work));
    }

    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// The result, once. If the work failed or panicked, it is the message to show.
    pub fn poll(&mut self) -> Option<Result<T, String>> {
        Some(match self.0.take_if(|thread| thread.is_finished())?.join() {
            Ok(result) => result.map_err(|error| error.to_string()),
            Err(panic) => {
                let words = panic.downcast_ref::<String>().map(String::as_str);
                let words =
                    words.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
                Err(format!("A fault in the studio stopped the work: {words}"))
            }
        })
    }
}

#[test]
fn a_panic_becomes_a_message() {
    let mut worker = Worker::<()>::default();
    worker.start(|| panic!("{} went wrong", "this"));
    let outcome = std::iter::repeat_with(|| worker.poll()).flatten().next();
    assert!(outcome.unwrap().unwrap_err().ends_with("this went wrong"));
}
