//! What a thread last looked up, so that its next launch takes no lock and counts no reference.

use super::prelude::*;
use crate::core::program::Launch;
use crate::core::started_runtime;
use std::cell::RefCell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

const STREAM_SLOTS: usize = 16;
const KERNEL_SLOTS: usize = 64;

/// How many times a stream or a kernel has been removed.
static REMOVALS: AtomicU64 = AtomicU64::new(0);

thread_local!(static RECENT: RefCell<Recent> = const { RefCell::new(Recent::new(0)) });

pub struct Recent {
    removals: u64,
    pub streams: RecentStreams,
    pub launches: RecentLaunches,
}

pub struct RecentStreams(pub [Option<(hipStream_t, Arc<Stream>)>; STREAM_SLOTS]);

pub struct RecentLaunches(pub [Option<Box<Launch>>; KERNEL_SLOTS]);

/// Comes after a stream or a kernel has left its table. Other threads let go of it when they next
/// launch, or end.
pub fn forget_recent() {
    REMOVALS.fetch_add(1, Release);
    let _ = with_recent(|_| Ok(()));
}

#[inline]
pub fn with_recent(work: impl Fn(&mut Recent) -> Result<()>) -> Result<()> {
    let outcome = RECENT.try_with(|recent| {
        let (recent, removals) = (&mut *recent.try_borrow_mut().ok()?, REMOVALS.load(Acquire));
        if recent.removals != removals {
            *recent = Recent::new(removals);
        }
        Some(work(recent))
    });
    // In a static destructor the thread's own is gone.
    outcome.ok().flatten().unwrap_or_else(|| work(&mut Recent::new(0)))
}

impl Recent {
    const fn new(removals: u64) -> Self {
        Self {
            removals,
            streams: RecentStreams([const { None }; _]),
            launches: RecentLaunches([const { None }; _]),
        }
    }
}

impl Drop for Recent {
    fn drop(&mut self) {
        // In a forked child the driver's objects must not be touched.
        if started_runtime().is_none() {
            self.streams.0.iter_mut().for_each(|it| std::mem::forget(it.take()));
            self.launches.0.iter_mut().for_each(|it| std::mem::forget(it.take()));
        }
    }
}
