//! Heap bytes and allocations, counted only while asked for.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

use crate::Options;
use crate::apps::SceneApp;
use crate::scene::{Scene, Twist};
use crate::table::{Table, median};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static ON: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);
static CALLS: AtomicIsize = AtomicIsize::new(0);

fn count(bytes: isize) {
    if ON.load(Relaxed) {
        PEAK.fetch_max(HELD.fetch_add(bytes, Relaxed) + bytes, Relaxed);
        CALLS.fetch_add((bytes > 0).into(), Relaxed);
    }
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub struct Usage {
    /// While the work's result is still alive.
    pub held: f64,
    pub peak: f64,
    pub calls: f64,
}

pub fn usage<R>(work: impl FnOnce() -> R) -> Usage {
    [&HELD, &PEAK, &CALLS].iter().for_each(|counter| counter.store(0, Relaxed));
    ON.store(true, Relaxed);
    let _result = work();
    ON.store(false, Relaxed);
    Usage {
        held: HELD.load(Relaxed) as f64,
        peak: PEAK.load(Relaxed) as f64,
        calls: CALLS.load(Relaxed) as f64,
    }
}

type Maker = fn(&Arc<Scene>) -> SceneApp;

/// The bytes that a running app holds beyond the empty one's.
pub fn held_by(make: Maker, scene: &Arc<Scene>) -> f64 {
    let running = |make: Maker| {
        let mut app = make(scene);
        (0..4).for_each(|frame| app.update(frame));
        app
    };
    usage(|| running(make)).held - usage(|| running(SceneApp::empty)).held
}

pub fn run(options: &Options) -> Vec<Table> {
    let mut table = Table::new("Memory", &["Beyond the empty app", "Ours", "Avian", "bevy_rapier"]);
    let scene = |count| Arc::new(Scene::new(3, [count, 0], true, Twist::None, options.seed));
    let makers: [Maker; 3] = [SceneApp::ours, SceneApp::avian, SceneApp::rapier];
    let [ours, avian, rapier] =
        makers.map(|make| format!("{:.0} MB", held_by(make, &scene(100_000)) / 1e6));
    table.row(["Heap for 100,000 mixed colliders".into(), ours, avian, rapier]);
    for count in [200, 10_000] {
        let calls = |make: Maker| {
            let mut app = make(&scene(count));
            median((0..40).map(|frame| usage(|| app.update(frame)).calls).skip(20).collect())
        };
        let [ours, avian, rapier] =
            makers.map(|make| (calls(make) - calls(SceneApp::empty)).to_string());
        table.row([format!("Allocations in a frame of {count}"), ours, avian, rapier]);
    }
    vec![table]
}
