//! A thread that waits inside Intel's CPU runtime for those that must not.
//!
//! That driver leaves one core to the thread that waits, and runs kernels on it. A program's thread
//! would lend its stack, and be kept for work beyond its own, so this one goes in its place.
//!
//! Nothing can call it back, and it must be out before the driver [shuts down](crate::hal::shutdown). So
//! it takes no event that may lie behind a closed gate, whose host function may never return.

use super::event::{Event, RawQueue};
use crossbeam_channel::{Receiver, Sender, bounded};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock, Weak};

const STACK_BYTES: usize = 64 << 20;

static EVENTS: LazyLock<Sender<Weak<Event>>> = LazyLock::new(start);
static GATES_MADE: AtomicU64 = AtomicU64::new(0);
static CLOSED_GATES: Mutex<BTreeSet<GateCount>> = Mutex::new(BTreeSet::new());

/// How many gates were made before a gate or an event. Only those can hold an event up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GateCount(u64);

impl GateCount {
    fn now() -> Self {
        Self(GATES_MADE.load(SeqCst))
    }
}

pub fn note_closed_gate() -> GateCount {
    let gate = GateCount(GATES_MADE.fetch_add(1, SeqCst));
    CLOSED_GATES.lock().insert(gate);
    gate
}

pub fn note_open_gate(gate: GateCount) {
    CLOSED_GATES.lock().remove(&gate);
}

/// What a fence knows of how to get help.
pub struct WaitRequest {
    gates: GateCount,
    /// The queue of an event that is a launch's. The driver lends no core to a wait for a launch
    /// that is behind another queue, but does to one for a marker.
    launch_queue: Option<Weak<RawQueue>>,
}

impl WaitRequest {
    /// For an event that has just been queued.
    pub fn new(launch_queue: Option<Weak<RawQueue>>) -> Self {
        Self { gates: GateCount::now(), launch_queue }
    }

    /// Gives a function that asks for help, and says whether the gates allowed it. Help only speeds
    /// the work up, so nothing is lost if the thread is busy or missing.
    pub fn begin(&self, event: &Arc<Event>) -> impl Fn() -> bool {
        let marker = self.launch_queue.as_ref().and_then(|it| it.upgrade()?.marker().ok());
        let choices = [marker.map(|it| (it, GateCount::now())), Some((event.clone(), self.gates))];
        move || choices.iter().flatten().any(|(event, gates)| help_with(event, *gates))
    }
}

fn help_with(event: &Arc<Event>, gates: GateCount) -> bool {
    let is_free = CLOSED_GATES.lock().first().is_none_or(|oldest| *oldest >= gates);
    if is_free {
        let _ = EVENTS.try_send(Arc::downgrade(event));
    }
    is_free
}

fn start() -> Sender<Weak<Event>> {
    let (sender, receiver) = bounded(1);
    let thread = std::thread::Builder::new().name("rosehip-wait".into()).stack_size(STACK_BYTES);
    let _ = thread.spawn(move || serve(&receiver));
    sender
}

fn serve(events: &Receiver<Weak<Event>>) {
    for event in events.iter().filter_map(|event| event.upgrade()) {
        // The thread that asked reports any failure.
        let _ = event.wait_in_driver();
    }
}
