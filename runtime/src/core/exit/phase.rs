//! How far the process has come towards its end. It only moves forwards.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

#[derive(Clone, Copy)]
pub enum Phase {
    /// `exit` has been called. Pending work finishes, and nothing is unloaded any more.
    Draining = 1,
    /// Launches that could crash a driver are refused. Those that were accepted meanwhile finish.
    Closing,
    /// No build begins.
    Closed,
    /// The same, and some work did not finish in time.
    Abandoned,
    /// This is the child of a `fork`. It has no driver, and other threads' locks stay locked in it.
    Forked,
}

static PHASE: AtomicU8 = AtomicU8::new(0);

impl Phase {
    #[inline]
    pub fn is_reached(self) -> bool {
        PHASE.load(Acquire) >= self as u8
    }

    pub(super) fn enter(self) {
        PHASE.fetch_max(self as u8, AcqRel);
    }
}
