//! A thread that waits inside Intel's CPU runtime for those that must not.
//!
//! That driver leaves one core to the thread that waits, and runs kernels on it. A program's thread
//! would lend its stack, and be kept for work beyond its own, so this one goes in its place.
//!
//! Nothing can call it back, and it must be out before the driver [shuts down](crate::hal::shutdown). So
//! it takes no event that may lie behind a closed gate, whose host function may never return.

use super::event::Event;
use super::queue::Raw;
use crossbeam::channel::{Receiver, Sender, bounded};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock, Weak};

const STACK_BYTES: usize = 64 << 20;

static EVENTS: LazyLock<Sender<Weak<Event>>> = LazyLock::new(start);
static GATES_MADE: AtomicU64 = AtomicU64::new(0);
static CLOSED_GATES: Mutex<BTreeSet<Age>> = Mutex::new(BTreeSet::new());

/// How many gates were made before a gate or an event. Only those can hold an event up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Age(u64);

impl Age {
    fn now() -> Self {
        Self(GATES_MADE.load(SeqCst))
    }
}

pub fn note_closed_gate() -> Age {
    let gate = Age(GATES_MADE.fetch_add(1, SeqCst));
    CLOSED_GATES.lock().insert(gate);
    gate
}

pub fn note_open_gate(gate: Age) {
    CLOSED_GATES.lock().remove(&gate);
}

/// What a fence knows of how to get help.
pub struct Errand {
    age: Age,
    /// The queue of an event that is a launch's. The driver lends no core to a wait for a launch
    /// that is behind another queue, but does to one for a marker.
    launch_queue: Option<Weak<Raw>>,
}

impl Errand {
    /// For an event that has just been queued.
    pub fn new(launch_queue: Option<Weak<Raw>>) -> Self {
        Self { age: Age::now(), launch_queue }
    }

    /// Gives a function that asks for help, and says whether the gates allowed it. Help only speeds
    /// the work up, so nothing is lost if the thread is busy or missing.
    pub fn begin(&self, event: &Arc<Event>) -> impl Fn() -> bool {
        let marker = self.launch_queue.as_ref().and_then(|it| it.upgrade()?.marker().ok());
        let choices = [marker.map(|it| (it, Age::now())), Some((event.clone(), self.age))];
        move || choices.iter().flatten().any(|(event, age)| help_with(event, *age))
    }
}

fn help_with(event: &Arc<Event>, age: Age) -> bool {
    let is_free = CLOSED_GATES.lock().first().is_none_or(|oldest| *oldest >= age);
    if is_free {
        let _ = EVENTS.try_send(Arc::downgrade(event));
    }
    is_free
}

fn start() -> Sender<Weak<Event>> {
    let (sender, receiver) = bounded(1);
    let thread = std::thread::Builder::new().name("rosehip-deputy".into()).stack_size(STACK_BYTES);
    let _ = thread.spawn(move || serve(&receiver));
    sender
}

fn serve(events: &Receiver<Weak<Event>>) {
    for event in events.iter().filter_map(|event| event.upgrade()) {
        // The thread that asked reports any failure.
        let _ = event.wait_in_driver();
    }
}
