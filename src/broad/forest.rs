//! One tree for the boxes that move, and a few for those at rest.
//!
//! The moving tree is packed anew whenever anything in it changes, and sorted only when it has
//! grown loose. Boxes that stop are built into a new
//! resting tree, which swallows any of about its own size (Bentley and Saxe, 1980). So there are
//! only a few resting trees, and a large one is seldom touched.

use crate::geometry::Vector;
use crate::geometry::tree::{BoxTree, Groups, Item, Order, Probe};

/// A box that moved twice within this many steps counts as moving for as many more. Then a body
/// moved on a fixed timestep does not change trees between ticks.
const PATIENCE: u32 = 8;

/// The movers are sorted again when their leaves have grown by this factor.
const LOOSE: f32 = 1.08;

/// Each resting tree is at least this many times the size of the next.
const GROWTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Absent,
    Moving { index: u32 },
    Resting { tier: u8, position: u32 },
}

#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    New,
    Woken,
}

#[derive(Clone, Copy)]
struct Entry {
    place: Place,
    groups: Groups,
    moved_at: u32,
}

struct Tier<V: Vector> {
    tree: BoxTree<V>,
    live: usize,
}

pub(crate) struct Forest<V: Vector> {
    /// By id.
    entries: Vec<Entry>,
    movers: Vec<Item<V>>,
    /// For each mover, the step at which it comes to rest.
    rests_at: Vec<u32>,
    moving: BoxTree<V>,
    /// Largest first.
    resting: Vec<Tier<V>>,
    step: u32,
    moving_is_stale: bool,
    changed_this_step: bool,
    order: Order,
    /// The moving tree's girth when `order` was found, unless the movers have changed since.
    fresh_girth: Option<f32>,
}

impl<V: Vector> Default for Forest<V> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            movers: Vec::new(),
            rests_at: Vec::new(),
            moving: BoxTree::default(),
            resting: Vec::new(),
            step: 0,
            moving_is_stale: false,
            changed_this_step: false,
            order: Order::default(),
            fresh_girth: None,
        }
    }
}

impl<V: Vector> Forest<V> {
    /// Adds or moves a box, and says whether it had been at rest.
    #[inline(always)]
    pub fn set(&mut self, item: Item<V>) -> bool {
        let (index, arrival) = match self.entries.get(item.id as usize) {
            Some(&Entry { place: Place::Moving { index }, .. }) => (index, None),
            _ => self.add_mover(item),
        };
        let entry = &mut self.entries[item.id as usize];
        let restless =
            arrival != Some(Arrival::New) && self.step.wrapping_sub(entry.moved_at) <= PATIENCE;
        (entry.groups, entry.moved_at) = (item.groups, self.step);
        self.movers[index as usize] = item;
        self.rests_at[index as usize] = self.step.wrapping_add(if restless { PATIENCE } else { 1 });
        (self.moving_is_stale, self.changed_this_step) = (true, true);
        arrival == Some(Arrival::Woken)
    }

    fn add_mover(&mut self, item: Item<V>) -> (u32, Option<Arrival>) {
        let absent = Entry { place: Place::Absent, groups: item.groups, moved_at: 0 };
        self.entries.resize(self.entries.len().max(item.id as usize + 1), absent);
        let (index, woke) = (self.movers.len() as u32, self.remove(item.id));
        self.entries[item.id as usize].place = Place::Moving { index };
        self.movers.push(item);
        self.rests_at.push(self.step);
        self.fresh_girth = None;
        (index, Some(if woke { Arrival::Woken } else { Arrival::New }))
    }

    /// Takes a box out, if it is in, and says whether it had been at rest.
    pub fn remove(&mut self, id: u32) -> bool {
        let Some(entry) = self.entries.get_mut(id as usize) else { return false };
        let place = std::mem::replace(&mut entry.place, Place::Absent);
        self.changed_this_step |= place != Place::Absent;
        match place {
            Place::Absent => false,
            Place::Moving { index } => {
                self.take_mover(index);
                false
            }
            Place::Resting { tier, position } => {
                let tier = &mut self.resting[usize::from(tier)];
                tier.tree.remove(position as usize);
                tier.live -= 1;
                true
            }
        }
    }

    fn take_mover(&mut self, index: u32) -> Item<V> {
        (self.moving_is_stale, self.fresh_girth) = (true, None);
        self.rests_at.swap_remove(index as usize);
        let taken = self.movers.swap_remove(index as usize);
        if let Some(swapped) = self.movers.get(index as usize) {
            self.entries[swapped.id as usize].place = Place::Moving { index };
        }
        taken
    }

    /// Makes searches see every change so far.
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.moving_is_stale) {
            return;
        }
        if self
            .fresh_girth
            .is_none_or(|fresh| self.moving.rebuild(&self.movers, &self.order) > LOOSE * fresh)
        {
            self.order.sort(&self.movers);
            self.fresh_girth = Some(self.moving.rebuild(&self.movers, &self.order));
        }
    }

    /// Lets boxes that have stopped come to rest, and says whether this step has anything to do.
    pub fn begin_step(&mut self) -> bool {
        let mut settling = Vec::new();
        if self.rests_at.contains(&self.step) {
            for index in (0..self.movers.len() as u32).rev() {
                if self.rests_at[index as usize] == self.step {
                    settling.push(self.take_mover(index));
                }
            }
        }
        let has_work = self.changed_this_step || !settling.is_empty();
        if has_work {
            self.settle(settling);
            self.refresh();
        }
        has_work
    }

    pub fn end_step(&mut self) {
        (self.step, self.changed_this_step) = (self.step.wrapping_add(1), false);
    }

    /// Builds `items` into a resting tree, along with any trees that are small or mostly removed.
    fn settle(&mut self, mut items: Vec<Item<V>>) {
        let hollow = |tier: &Tier<V>| 2 * tier.live < tier.tree.ids().len();
        while self.resting.iter().any(hollow)
            || self.resting.last().is_some_and(|last| last.live < GROWTH * items.len())
        {
            let Some(Tier { tree, .. }) = self.resting.pop() else { break };
            items.extend(tree.ids().iter().enumerate().filter_map(|(position, &id)| {
                Some(Item {
                    bounds: tree.get(position)?,
                    groups: self.entries[id as usize].groups,
                    id,
                })
            }));
        }
        if items.is_empty() {
            return;
        }
        let (tree, tier) = (BoxTree::of_items(&items), self.resting.len() as u8);
        for (&id, position) in tree.ids().iter().zip(0..) {
            self.entries[id as usize].place = Place::Resting { tier, position };
        }
        self.resting.push(Tier { tree, live: items.len() });
    }

    pub fn is_resting(&self, id: u32) -> bool {
        matches!(self.entries[id as usize].place, Place::Resting { .. })
    }

    #[inline(always)]
    pub fn moved_this_step(&self, id: u32) -> bool {
        self.entries[id as usize].moved_at == self.step
    }

    pub fn mover_count(&self) -> usize {
        self.movers.len()
    }

    /// The moving tree is number 0.
    pub(super) fn tree(&self, number: usize) -> Option<&BoxTree<V>> {
        number
            .checked_sub(1)
            .map_or(Some(&self.moving), |tier| self.resting.get(tier).map(|tier| &tier.tree))
    }

    /// [`BoxTree::search`], over every tree.
    #[inline]
    pub fn search(&self, probe: &impl Probe<V>, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        let trees = self.resting.iter().map(|tier| &tier.tree).chain([&self.moving]);
        trees.fold(limit, |limit, tree| tree.search(probe, limit, visit));
    }
}
