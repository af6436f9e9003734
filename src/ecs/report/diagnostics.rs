//! Counts and times for Bevy's diagnostics.

use std::time::Duration;

use bevy::diagnostic::{
    Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore, RegisterDiagnostic,
};
use bevy::platform::time::Instant;
use bevy::prelude::*;

/// Records each step in Bevy's `DiagnosticsStore`, summed over the dimensions.
#[derive(Default)]
pub struct OverlapDiagnosticsPlugin;

impl OverlapDiagnosticsPlugin {
    /// The number of colliders.
    pub const COLLIDERS: DiagnosticPath = DiagnosticPath::const_new("overlap/colliders");
    /// The pairs with a moving member whose layers matched and whose bounds overlapped.
    pub const CANDIDATE_PAIRS: DiagnosticPath =
        DiagnosticPath::const_new("overlap/candidate_pairs");
    /// The pairs that overlap.
    pub const OVERLAPPING_PAIRS: DiagnosticPath =
        DiagnosticPath::const_new("overlap/overlapping_pairs");
    /// The milliseconds that a step took, before its observers ran.
    pub const STEP_TIME: DiagnosticPath = DiagnosticPath::const_new("overlap/step_time");
}

impl Plugin for OverlapDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        for path in [Self::COLLIDERS, Self::CANDIDATE_PAIRS, Self::OVERLAPPING_PAIRS] {
            app.register_diagnostic(Diagnostic::new(path));
        }
        app.register_diagnostic(Diagnostic::new(Self::STEP_TIME).with_suffix("ms"));
    }
}

#[derive(Default)]
pub struct Counts {
    pub colliders: usize,
    pub tested: usize,
    pub overlapping: usize,
}

impl Counts {
    pub fn record(self, world: &mut World, took: Duration) {
        let Some(mut store) = world.get_resource_mut::<DiagnosticsStore>() else { return };
        for (path, value) in [
            (OverlapDiagnosticsPlugin::COLLIDERS, self.colliders as f64),
            (OverlapDiagnosticsPlugin::CANDIDATE_PAIRS, self.tested as f64),
            (OverlapDiagnosticsPlugin::OVERLAPPING_PAIRS, self.overlapping as f64),
            (OverlapDiagnosticsPlugin::STEP_TIME, took.as_secs_f64() * 1e3),
        ] {
            if let Some(diagnostic) =
                store.get_mut(&path).filter(|diagnostic| diagnostic.is_enabled)
            {
                diagnostic.add_measurement(DiagnosticMeasurement { time: Instant::now(), value });
            }
        }
    }
}
