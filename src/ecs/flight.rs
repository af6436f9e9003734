//! What swept bodies meet along their paths.

use super::Dimension;
use super::body::Body;
use crate::geometry::{Contact, Hit, Unit, Vector};

/// Two bodies were apart before an impact if they were at this share of the way to it.
const JUST_BEFORE: f32 = 0.99;

pub(super) struct Flight<V> {
    /// How far it has come since the last step.
    pub untested: V,
    /// How far it came in the last step, which ended where the untested part begins.
    pub path: V,
    /// The number of the first step since it was launched.
    pub first_step: u32,
    /// It is on the space's list of flights.
    pub is_listed: bool,
}

impl<V: Vector> Flight<V> {
    pub fn new(first_step: u32) -> Self {
        Self { untested: V::ZERO, path: V::ZERO, first_step, is_listed: false }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Impact<V> {
    /// How far through the step, from 0 to 1.
    pub time: f32,
    pub contact: Contact<V>,
}

/// What happened between two bodies in the last step.
pub(super) struct Passage<V> {
    /// An overlap at the start of the paths.
    pub leaving: Option<Impact<V>>,
    /// The first piece that they entered on the way.
    pub entering: Option<Impact<V>>,
    /// They were apart just before that.
    pub entered_from_outside: bool,
}

impl<V: Dimension> Passage<V> {
    #[inline(never)]
    pub fn of(a: &Body<V>, b: &Body<V>) -> Self {
        let mut passage = Self { leaving: None, entering: None, entered_from_outside: false };
        let [(start, path), (b_start, b_path)] = [a, b].map(|body| match &body.flight {
            Some(flight) => (body.pose.shifted(-flight.untested - flight.path), flight.path),
            None => (body.pose, V::ZERO),
        });
        let (motion, target) = (path - b_path, b.shape.at(&b_start));
        let Some(direction) = Unit::new(motion) else { return passage };
        let (length, mut limit) = (motion.length(), motion.length());
        let note = |Hit { distance, point, normal }: Hit<V>| {
            let time = if distance > 0.0 { distance / length } else { 0.0 };
            let contact = Contact { normal: -normal, depth: 0.0, point: point + b_path * time };
            if distance > 0.0 {
                (passage.entering, limit) = (Some(Impact { time, contact }), distance);
            } else {
                passage.leaving = Some(Impact { time, contact });
            }
            limit
        };
        a.shape.at(&start).for_each_hit((*direction, 0.0), length, target, note);
        passage.entered_from_outside = passage.entering.is_some_and(|Impact { time, .. }| {
            passage.leaving.is_none()
                || !a.shape.at(&start.shifted(motion * (time * JUST_BEFORE))).overlaps(target)
        });
        passage
    }
}
