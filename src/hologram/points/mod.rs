//! Chooses the points that the hologram shows.
//!
//! `picture` is the default: it draws `lines`, and fills between them with a `stipple` of the
//! `tone`, or follows the `ridges` of small letters. `even` spaces points evenly on vertices, edges or faces. `priority` then says which
//! points get their room on the plate first.

mod dot;
mod edges;
mod even;
mod faces;
mod lines;
mod picture;
mod priority;
mod ridges;
mod runs;
mod scatter;
mod stipple;
mod tone;

pub use dot::Point;
pub(super) use dot::{Dot, Role, Views};
use glam::Vec3;
pub(super) use priority::in_order_of_priority;

use super::error::HologramError;
use super::layout::Layout;
use super::optics::Optics;
use super::progress::Progress;
use super::settings::Sample;

/// `positions` are the model's, on the plate before any bending.
pub(super) fn sample(
    layout: &Layout,
    positions: &[Vec3],
    optics: &Optics,
    progress: Progress,
) -> Result<Vec<Dot>, HologramError> {
    let subject = &layout.settings.subject;
    let mut dots = even::sample(layout, positions, progress)?;
    if subject.sample.contains(&Sample::Auto) {
        dots.extend(picture::sample(layout, positions, optics));
    }
    let views = optics.views_between(subject.seen_from);
    for dot in &mut dots {
        dot.position = layout.bend(dot.position);
        dot.views.push(views);
    }
    Ok(dots)
}
