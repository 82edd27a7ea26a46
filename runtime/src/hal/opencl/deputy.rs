//! A thread that waits inside Intel's CPU runtime for those that must not.
//!
//! That driver leaves one core to the thread that waits, and runs kernels on it. A program's thread
//! would lend its stack, and be kept for work beyond its own, so this one goes in its place.

use crate::hal::Drain;
use crossbeam::channel::{Receiver, Sender, bounded};
use parking_lot::Mutex;
use std::sync::{LazyLock, Weak};
use std::time::Duration;

const STACK_BYTES: usize = 64 << 20;
const EXIT_PATIENCE: Duration = Duration::from_millis(200);

pub type Queue = Weak<dyn Drain>;

static QUEUES: LazyLock<Sender<Queue>> = LazyLock::new(start);
/// Held while the thread is in the driver, and from the start of the driver's shutdown.
static IN_DRIVER: Mutex<()> = Mutex::new(());

/// Only speeds the work up, so nothing is lost if the thread is busy or missing.
pub fn help_with(queue: &Queue) {
    let _ = QUEUES.try_send(queue.clone());
}

fn start() -> Sender<Queue> {
    extern "C" fn stop() {
        std::mem::forget(IN_DRIVER.try_lock_for(EXIT_PATIENCE));
    }
    let (sender, receiver) = bounded(1);
    let thread = std::thread::Builder::new().name("rosehip-deputy".into()).stack_size(STACK_BYTES);
    if thread.spawn(move || serve(&receiver)).is_ok() {
        // SAFETY: this library is never unloaded.
        unsafe { libc::atexit(stop) };
    }
    sender
}

fn serve(queues: &Receiver<Queue>) {
    for queue in queues {
        let _inside = IN_DRIVER.lock();
        // The thread that asked reports any failure.
        let _ = queue.upgrade().map(|queue| queue.wait());
    }
}
