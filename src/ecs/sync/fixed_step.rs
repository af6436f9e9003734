//! Knows whether the fixed step needs a world of its own.
//!
//! Between fixed steps, a game may move its transforms only to draw them smoothly. If queries in the
//! fixed step saw those poses, their answers would depend on the frame rate. So each sync between
//! steps holds on to the poses that it replaces, and the next step begins by putting them back.

use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct FixedStep {
    pub is_running: bool,
    /// The plugin or a query has run in a fixed step. Until then, none of this costs anything.
    pub is_in_use: bool,
    /// The plugin has run in the present one.
    pub has_synced: bool,
}

impl FixedStep {
    /// Whether a sync at this moment must hold the poses that it replaces.
    pub fn holds_poses(&self) -> bool {
        self.is_in_use && !self.is_running
    }
}

/// A system's state is made just before its first run. So one that is made during a fixed step
/// belongs to a system of that step.
pub struct NoteFixedStepUse;

impl FromWorld for NoteFixedStepUse {
    fn from_world(world: &mut World) -> Self {
        if let Some(mut fixed) = world.get_resource_mut::<FixedStep>() {
            fixed.is_in_use |= fixed.is_running;
        }
        Self
    }
}
