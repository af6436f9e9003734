//! The moves that cut one groove: travel, approach, plunge, cut and lift.

use glam::{DVec2, DVec3};

use super::arcs::{self, Arc, fit_arcs};
use super::height_map::HeightMap;
use super::lattice::Lattice;
use crate::hologram::curve::Cut;
use crate::hologram::settings::MachineSettings;

/// The tool comes down rapidly to this height, in millimetres, and feeds from there.
const APPROACH_HEIGHT: f64 = 0.5;

/// In work coordinates.
#[derive(Clone, Copy, Debug)]
pub(in crate::hologram) struct Move {
    pub to: DVec3,
    pub motion: Motion,
    pub phase: Phase,
}

/// Feeds are in millimetres a minute.
#[derive(Clone, Copy, Debug)]
pub(in crate::hologram) enum Motion {
    Rapid,
    Line { feed: f64 },
    Arc { feed: f64, arc: Arc },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::hologram) enum Phase {
    /// Sideways, above the plate.
    Travel,
    /// Straight down or up.
    Vertical,
    Cutting,
}

/// How far the tool's path may be from a cut's curves, in millimetres.
pub(in crate::hologram) fn stray(machine: &MachineSettings) -> f64 {
    Lattice::new(machine).map_or(arcs::STRAY, |lattice| lattice.stray)
}

/// Makes the moves for one stroke after another. Each starts and ends at the safe height.
pub(in crate::hologram) struct Tool<'a> {
    pub machine: &'a MachineSettings,
    surface: Option<&'a HeightMap>,
    lattice: Option<Lattice>,
    moves: Vec<Move>,
    arcs: Vec<Arc>,
    corners: Vec<DVec2>,
}

impl<'a> Tool<'a> {
    pub fn new(machine: &'a MachineSettings, surface: Option<&'a HeightMap>) -> Self {
        let lattice = Lattice::new(machine);
        Self { machine, surface, lattice, moves: Vec::new(), arcs: Vec::new(), corners: Vec::new() }
    }

    /// The z that is `height` above the highest part of the plate.
    pub fn above_all(&self, height: f64) -> f64 {
        height + self.surface.map_or(0.0, |surface| surface.highest.max(0.0))
    }

    pub fn follows_surface(&self) -> bool {
        self.surface.is_some()
    }

    pub fn cut(&mut self, cut: &Cut) -> &[Move] {
        let mut corners = std::mem::take(&mut self.corners);
        let mut arcs = std::mem::take(&mut self.arcs);
        if let Some(lattice) = &self.lattice {
            lattice.follow(cut, &mut corners);
            self.enter(corners[0]);
            corners[1..].iter().for_each(|&corner| self.line_to(corner));
        } else {
            fit_arcs(cut, self.machine.tolerance, &mut arcs);
            self.enter(arcs[0].start);
            arcs.iter().for_each(|&arc| self.follow(arc));
        }
        self.corners = corners;
        self.arcs = arcs;
        self.leave()
    }

    /// Starts a stroke at a point of the plate.
    pub fn enter(&mut self, point: DVec2) {
        let MachineSettings { safe_height, plunge_feed, .. } = *self.machine;
        let bottom = self.in_groove(point);
        self.moves.clear();
        self.push(bottom.with_z(self.above_all(safe_height)), Motion::Rapid, Phase::Travel);
        if safe_height > APPROACH_HEIGHT {
            let approach = bottom + DVec3::Z * (self.machine.cut_depth + APPROACH_HEIGHT);
            self.push(approach, Motion::Rapid, Phase::Vertical);
        }
        self.push(bottom, Motion::Line { feed: plunge_feed }, Phase::Vertical);
    }

    pub fn line_to(&mut self, point: DVec2) {
        self.push(self.in_groove(point), Motion::Line { feed: self.machine.feed }, Phase::Cutting);
    }

    pub fn follow(&mut self, arc: Arc) {
        let origin = DVec2::from(self.machine.origin);
        let in_work =
            Arc { start: arc.start - origin, end: arc.end - origin, center: arc.center - origin };
        let motion = Motion::Arc { feed: self.machine.feed, arc: in_work };
        self.push(self.in_groove(arc.end), motion, Phase::Cutting);
    }

    /// Ends the stroke, and returns its moves. The tool is in the plate, so the lift is not rapid.
    pub fn leave(&mut self) -> &[Move] {
        if let Some(last) = self.moves.last() {
            let top = last.to.with_z(self.above_all(self.machine.safe_height));
            self.push(top, Motion::Line { feed: self.machine.feed }, Phase::Vertical);
        }
        &self.moves
    }

    fn in_groove(&self, point: DVec2) -> DVec3 {
        let in_work = point - DVec2::from(self.machine.origin);
        let surface = self.surface.map_or(0.0, |surface| surface.at(in_work));
        in_work.extend(surface - self.machine.cut_depth)
    }

    fn push(&mut self, to: DVec3, motion: Motion, phase: Phase) {
        self.moves.push(Move { to, motion, phase });
    }
}
