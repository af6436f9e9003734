//! Telling the caller how far a build has come, and hearing when to stop.

use std::fmt;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::error::HologramError;
use crate::threads;

/// A stage of a build, in the order that they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Fitting the subjects to the plate and choosing their points.
    Sampling,
    /// Finding from where each point is seen.
    Occlusion,
    /// Shifting grooves past each other.
    Shifting,
    /// Trimming grooves to the clearance.
    Trimming,
    /// Planning the tool's route.
    Ordering,
    /// Simulating the machine, and scoring the picture.
    Measuring,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

pub(super) type Listener<'a> = &'a (dyn Fn(Stage, f32) -> ControlFlow<()> + Sync);

#[derive(Clone, Copy)]
pub(super) struct Progress<'a>(pub Listener<'a>, pub Stage);

impl Progress<'_> {
    pub fn report(self, done: usize, total: usize) -> Result<(), HologramError> {
        match self.0(self.1, done as f32 / total.max(1) as f32) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(HologramError::Cancelled),
        }
    }

    /// [`threads::map_ranges`], reporting before each range.
    pub fn map_ranges<R: Send>(
        self,
        count: usize,
        size: usize,
        map: impl Fn(Range<usize>) -> R + Sync,
    ) -> Result<Vec<R>, HologramError> {
        let done = AtomicUsize::new(0);
        let results = threads::map_ranges(count, size, |range| {
            self.report(done.fetch_add(range.len(), Ordering::Relaxed), count).map(|()| map(range))
        });
        results.into_iter().collect()
    }
}
