//! Reading which bodies overlapped at the last step, and how.

use super::bodies::CollisionWorld;
use super::body::{Key, Occupant};
use super::broad::PairKey;
use super::passage::{Meeting, Passage, last_trajectory};
use super::step::Pair;
use crate::geometry::searches::{contact_among, mend_impact};
use crate::geometry::{Contact, Scenery, Vector};

impl<V: Vector, K: Key> CollisionWorld<V, K> {
    /// Each pair once.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<K>> {
        self.pairs.iter().filter(|key| !self.refused.contains(key)).map(|key| self.pair(key))
    }

    /// The number of pairs.
    pub fn pair_count(&self) -> usize {
        self.pairs.len() - self.refused.len()
    }

    /// Whether the two are a pair, in either order.
    pub fn has_pair(&self, a: K, b: K) -> bool {
        self.paired_slots(a, b).is_some()
    }

    /// Every body that makes a pair with this one.
    pub fn colliding_with(&self, key: K) -> impl Iterator<Item = K> {
        self.slot(key).into_iter().flat_map(move |slot| {
            let is_kept = move |&other: &u32| !self.refused.contains(&PairKey::new([slot, other]));
            self.pairs.partners(slot).filter(is_kept).map(|other| self.body(other).key)
        })
    }

    /// The depth, point and normal, from `a` toward `b`, of a pair. It is computed on each call,
    /// from the present poses, so a pair that has parted since its step has none. A swept hit gives
    /// its contact at impact.
    pub fn contact(&self, a: K, b: K) -> Option<Contact<V>> {
        let [a, b] = self.paired_slots(a, b)?;
        // In the order that the step tested them, so that the two agree to the last bit.
        let contact = self.contact_between(self.body(a.min(b)), self.body(a.max(b)))?;
        Some(if a < b { contact } else { contact.flipped() })
    }

    fn paired_slots(&self, a: K, b: K) -> Option<[u32; 2]> {
        let slots = [self.slot(a)?, self.slot(b)?];
        let key = PairKey::new(slots);
        (self.pairs.contains(key) && !self.refused.contains(&key)).then_some(slots)
    }

    fn contact_between(&self, a: &Occupant<V, K>, b: &Occupant<V, K>) -> Option<Contact<V>> {
        let Passage { leaving, entering, afresh } = Passage::of(a, b);
        let now = || contact_among(a.placed(), b.placed(), &self.around(a, b), &self.around(b, a));
        let at_impact = |meeting| self.contact_at_impact(a, b, meeting);
        afresh.map(at_impact).or_else(now).or_else(|| entering.or(leaving).map(at_impact))
    }

    fn contact_at_impact(
        &self,
        a: &Occupant<V, K>,
        b: &Occupant<V, K>,
        meeting: Meeting<V>,
    ) -> Contact<V> {
        let Meeting { mut impact, own_part } = meeting;
        let [part_a, part_b] = [own_part, impact.part];
        let contact =
            Contact { normal: -impact.normal, depth: 0.0, point: impact.point, part_a, part_b };
        // Only a body that stood still is where its neighbours can be found.
        let (mover, still, toward_b) = match (a.trajectory(), b.trajectory()) {
            (Some(_), None) => (a, b, -1.0),
            (None, Some(_)) => (b, a, 1.0),
            _ => return contact,
        };
        impact.normal = contact.normal * toward_b;
        let trajectory = last_trajectory(mover);
        let pose = trajectory.pose_at(impact.fraction);
        let velocity = trajectory.velocity_at(impact.fraction, impact.point);
        let mended =
            mend_impact(mover.shape.at(&pose), velocity, impact, &self.around(still, mover));
        mended.map_or(contact, |(face, _)| Contact { normal: face.normal * toward_b, ..contact })
    }

    /// The bodies that `body` makes one surface with, as `visitor` meets it.
    fn around<'a>(
        &'a self,
        body: &'a Occupant<V, K>,
        visitor: &'a Occupant<V, K>,
    ) -> impl Scenery<V> {
        self.scenery(move |other| {
            std::ptr::eq(other, body) || other.is_sensor == body.is_sensor && other.accepts(visitor)
        })
    }
}
