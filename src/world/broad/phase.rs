//! One tree for the boxes that move, and a few for those at rest.
//!
//! The moving tree is packed anew whenever anything in it changes, and sorted only when it has
//! grown loose. Boxes that stop are built, with more care, into a new resting tree, which swallows
//! any of about its own size (Bentley and Saxe, 1980). So there are only a few resting trees, and a
//! large one is seldom touched.

use std::sync::OnceLock;

use crate::geometry::tree::{BoxProbe, BoxTree, Groups, HilbertSorter, Item, Order, Probe, Sweep};
use crate::geometry::{Aabb, Vector};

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

/// All that is known of one id.
#[derive(Clone, Copy)]
pub(crate) struct Entry<V> {
    item: Item<V>,
    place: Place,
    moved_at: u32,
    /// The step at which a mover comes to rest.
    rests_at: u32,
}

impl<V> Entry<V> {
    /// Moves a box that is already among the movers, and says whether it was. This touches nothing
    /// else, so threads can do it side by side.
    #[inline(always)]
    pub fn try_move(&mut self, item: Item<V>, step: Step) -> bool {
        let is_moving = matches!(self.place, Place::Moving { .. });
        if is_moving {
            self.record(item, step.0, true);
        }
        is_moving
    }

    #[inline(always)]
    fn record(&mut self, item: Item<V>, step: u32, was_present: bool) {
        let restless = was_present && step.wrapping_sub(self.moved_at) <= PATIENCE;
        self.item = item;
        self.moved_at = step;
        self.rests_at = step.wrapping_add(if restless { PATIENCE } else { 1 });
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Step(u32);

#[derive(Clone)]
struct Tier<V: Vector> {
    tree: BoxTree<V>,
    live: usize,
}

#[derive(Clone)]
pub(crate) struct BroadPhase<V: Vector> {
    /// By id.
    entries: Vec<Entry<V>>,
    movers: Vec<u32>,
    /// By id: whether it moved in this step. Unlike the entries, this fits in the cache.
    moved: Vec<bool>,
    moving: BoxTree<V>,
    /// Largest first.
    resting: Vec<Tier<V>>,
    step: u32,
    moving_is_stale: bool,
    /// Stands in for the moving tree, if that is searched while it is stale.
    interim: OnceLock<BoxTree<V>>,
    changed_this_step: bool,
    sorter: HilbertSorter,
    /// The moving tree's perimeter when it was sorted, unless the movers have changed since.
    fresh_perimeter: Option<f32>,
}

impl<V: Vector> Default for BroadPhase<V> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            movers: Vec::new(),
            moved: Vec::new(),
            moving: BoxTree::default(),
            resting: Vec::new(),
            step: 0,
            moving_is_stale: false,
            interim: OnceLock::new(),
            changed_this_step: false,
            sorter: HilbertSorter::default(),
            fresh_perimeter: None,
        }
    }
}

impl<V: Vector> BroadPhase<V> {
    /// Makes room for the ids below `count`. They start absent.
    pub fn grow(&mut self, count: usize) {
        self.moved.resize(self.moved.len().max(count), false);
        let item = Item { bounds: Aabb::empty(), groups: Groups::ALL };
        self.entries.resize(
            self.entries.len().max(count),
            Entry { item, place: Place::Absent, moved_at: 0, rests_at: 0 },
        );
    }

    /// The entries by id, for [`Entry::try_move`]. Follow any such move with [`Self::note_moves`].
    pub fn entries_mut(&mut self) -> (&mut [Entry<V>], Step) {
        (&mut self.entries, Step(self.step))
    }

    pub fn note_moves(&mut self) {
        self.moving_is_stale = true;
        self.changed_this_step = true;
        self.interim.take();
    }

    /// Adds or moves a box, and says whether it had been at rest.
    pub fn set(&mut self, id: u32, item: Item<V>) -> bool {
        self.note_moves();
        if self.entries[id as usize].try_move(item, Step(self.step)) {
            return false;
        }
        let woke = self.remove(id);
        let entry = &mut self.entries[id as usize];
        entry.place = Place::Moving { index: self.movers.len() as u32 };
        entry.record(item, self.step, woke);
        self.movers.push(id);
        self.fresh_perimeter = None;
        woke
    }

    /// Takes a box out, if it is in, and says whether it had been at rest.
    pub fn remove(&mut self, id: u32) -> bool {
        let place = std::mem::replace(&mut self.entries[id as usize].place, Place::Absent);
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

    fn take_mover(&mut self, index: u32) -> u32 {
        self.moving_is_stale = true;
        self.fresh_perimeter = None;
        self.interim.take();
        let taken = self.movers.swap_remove(index as usize);
        if let Some(&swapped) = self.movers.get(index as usize) {
            self.entries[swapped as usize].place = Place::Moving { index };
        }
        taken
    }

    /// Brings the moving tree up to date, reusing its order and its memory.
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.moving_is_stale) {
            return;
        }
        let item = |id: u32| &self.entries[id as usize].item;
        if self.fresh_perimeter.is_none_or(|fresh| self.moving.refit(item) > LOOSE * fresh) {
            self.fresh_perimeter = Some(self.moving.rebuild(&self.movers, item, &mut self.sorter));
        }
    }

    /// Lets boxes that have stopped come to rest, and says whether this step has anything to do.
    pub fn begin_step(&mut self) -> bool {
        let mut settling = Vec::new();
        for index in (0..self.movers.len()).rev() {
            let id = self.movers[index] as usize;
            self.moved[id] = self.entries[id].moved_at == self.step;
            if self.entries[id].rests_at == self.step {
                settling.push(self.take_mover(index as u32));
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
        self.step = self.step.wrapping_add(1);
        self.changed_this_step = false;
    }

    /// Builds `ids` into a resting tree, along with any trees that are small or mostly removed.
    fn settle(&mut self, mut ids: Vec<u32>) {
        let hollow = |tier: &Tier<V>| 2 * tier.live < tier.tree.ids().len();
        while self.resting.iter().any(hollow)
            || self.resting.last().is_some_and(|last| last.live < GROWTH * ids.len())
        {
            ids.extend(self.resting.pop().iter().flat_map(|tier| tier.tree.live_ids()));
        }
        if ids.is_empty() {
            return;
        }
        let tree = BoxTree::of_items(ids, |id| &self.entries[id as usize].item, Order::Median);
        let tier = self.resting.len() as u8;
        for (&id, position) in tree.ids().iter().zip(0..) {
            self.entries[id as usize].place = Place::Resting { tier, position };
        }
        self.resting.push(Tier { live: tree.ids().len(), tree });
    }

    /// The number of the step that is under way, or else of the next.
    pub fn step(&self) -> u32 {
        self.step
    }

    pub fn is_resting(&self, id: u32) -> bool {
        matches!(self.entries[id as usize].place, Place::Resting { .. })
    }

    #[inline(always)]
    pub fn moved_this_step(&self, id: u32) -> bool {
        self.moved[id as usize]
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
        let trees = self.resting.iter().map(|tier| &tier.tree).chain([self.searchable_movers()]);
        trees.fold(limit, |limit, tree| tree.search(probe, limit, visit));
    }

    #[inline]
    pub fn search_box(&self, probe: &BoxProbe<V>, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        match *probe {
            BoxProbe::Near(near) => self.search(&near, limit, visit),
            BoxProbe::Sweep { start, velocity } => {
                self.search(&Sweep::new(start, velocity), limit, visit)
            }
        }
    }

    #[inline]
    fn searchable_movers(&self) -> &BoxTree<V> {
        if !self.moving_is_stale {
            return &self.moving;
        }
        let item = |id: u32| &self.entries[id as usize].item;
        self.interim.get_or_init(|| BoxTree::of_items(self.movers.clone(), item, Order::Hilbert))
    }
}
