//! How deep two shapes overlap, and which way out is shortest.

use super::answers::{Contact, Gap, Separation};
use super::pair::Pair;
use super::parts::{self, Cost};
use super::piece::{Form, Piece};
use super::placed::Placed;
use super::scenery::Scenery;
use super::seam::{Patch, with_surface};
use crate::geometry::tree::BoxProbe;
use crate::geometry::{Pose, Shape, Unit, Vector};

impl<V: Vector> Placed<'_, V> {
    /// The depth, normal and point of overlap. A concave shape gives those of its deepest piece.
    /// Two half-spaces that no move can part have a depth of zero.
    pub fn contact(self, other: Placed<V>) -> Option<Contact<V>> {
        match parts::only_pair(self, other) {
            Some([a, b]) => Some(Pair::new(a, b).gap_if_touching()?.contact([0, 0])),
            None => contact_among(self, other, &self, &other),
        }
    }
}

/// The contact between two shapes, each of which makes one surface with its own scenery.
pub(crate) fn contact_among<V: Vector>(
    a: Placed<V>,
    b: Placed<V>,
    around_a: &impl Scenery<V>,
    around_b: &impl Scenery<V>,
) -> Option<Contact<V>> {
    let mut deepest: Option<Overlap<V>> = None;
    parts::split(a, b, Cost::Distance, 0.0, &mut |a, b| {
        if let Some(gap) = Pair::new(*a, *b).gap_if_touching()
            && deepest.as_ref().is_none_or(|deepest| gap.distance < deepest.gap.distance)
        {
            deepest = Some(Overlap::new([a, b], gap));
        }
        0.0
    });
    let deepest = deepest?;
    let out_of_b = || deepest.way_out_of_second(b, around_b);
    let out_of_a = || deepest.flipped().way_out_of_second(a, around_a).map(Contact::flipped);
    out_of_b().or_else(out_of_a).or(Some(deepest.contact(deepest.gap)))
}

/// Calls `visit` with the contact between each piece of `shape` and each of `scenery` that it
/// overlaps, and with the number of that shape.
pub(crate) fn for_each_contact<V: Vector>(
    shape: Placed<V>,
    scenery: &impl Scenery<V>,
    mut visit: impl FnMut(Contact<V>, u32),
) {
    scenery.search(&BoxProbe::near(shape.padded_bounds()), 0.0, |other, source| {
        parts::split(shape, other, Cost::Distance, 0.0, &mut |a, b| {
            if let Some(gap) = Pair::new(*a, *b).gap_if_touching() {
                let overlap = Overlap::new([a, b], gap);
                let mended = overlap.way_out_of_second(other, scenery);
                visit(mended.unwrap_or(overlap.contact(gap)), source);
            }
            0.0
        });
        0.0
    });
}

/// Two pieces that overlap.
struct Overlap<V: Vector> {
    patches: [Patch<V>; 2],
    gap: Gap<V>,
    /// For each, whether it has faces that a neighbour could cover.
    may_be_seam: [bool; 2],
}

impl<V: Vector> Overlap<V> {
    fn new(pieces: [&Piece<V>; 2], gap: Gap<V>) -> Self {
        let patches = pieces.map(|piece| Patch::new(piece, 0));
        Self { patches, gap, may_be_seam: pieces.map(may_be_seam) }
    }

    fn flipped(&self) -> Self {
        let [a, b] = self.patches.clone();
        let [seam_a, seam_b] = self.may_be_seam;
        Self { patches: [b, a], gap: self.gap.flipped(), may_be_seam: [seam_b, seam_a] }
    }

    fn contact(&self, gap: Gap<V>) -> Contact<V> {
        gap.contact([self.patches[0].part, self.patches[1].part])
    }

    /// The contact, where the pieces' own gap is not the way out of the second shape as a `whole`.
    fn way_out_of_second(&self, whole: Placed<V>, scenery: &impl Scenery<V>) -> Option<Contact<V>> {
        let [mover, patch] = &self.patches;
        if let Some(contact) = way_out_of_solid(mover, whole) {
            return Some(contact);
        }
        if !self.may_be_seam[1] {
            return None;
        }
        let size = mover.placed().size().min(patch.placed().reach());
        let magnitude = self.gap.on_a.taxicab_length();
        let gap = with_surface(scenery, size, magnitude, |it| it.mend_gap(mover, patch, self.gap))?;
        Some(self.contact(gap))
    }
}

/// Round shapes have no seams.
fn may_be_seam<V: Vector>(piece: &Piece<V>) -> bool {
    matches!(piece.form, Form::Convex(convex) if convex.core.has_flat_faces())
}

/// A piece whose middle is within a solid mesh leaves by the nearest point of the skin.
fn way_out_of_solid<V: Vector>(mover: &Patch<V>, solid: Placed<V>) -> Option<Contact<V>> {
    let composite = solid.shape.as_composite().filter(|composite| composite.has_inside())?;
    let middle = mover.middle();
    composite.encloses(solid.pose.local_point(middle))?;
    let point = Shape::POINT;
    let pose = Pose::from(middle);
    let Separation::Apart(exit) =
        point.at(&pose).separation_by(Cost::DistanceToSkin, solid, f32::MAX)
    else {
        return None;
    };
    let depth = exit.normal.dot(exit.on_b) - mover.placed().project(Unit(exit.normal)).min;
    let gap = Gap { distance: -depth, normal: -exit.normal, on_a: exit.on_b - exit.normal * depth };
    depth.is_finite().then(|| gap.contact([mover.part, exit.part_b]))
}
