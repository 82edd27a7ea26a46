//! Runs a kernel whose threads wait in several launches, its slices.
//!
//! A CPU driver has a thread for each core, and a kernel that polls would keep those from the very
//! copy or kernel that it waits for. So it leaves now and then, and is launched again. The stream
//! holds its later commands on the host until the kernel has finished.

use crate::core::Fill;
use crate::core::program::{ArgumentBlock, Program};
use crate::hal::Address;
use spirv_passes::Dispatch;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Acquire;

pub(super) type QueuedLaunch = Box<(Arc<Program>, ArgumentBlock, Dispatch)>;

pub(super) struct Slices {
    pub launch: QueuedLaunch,
    /// As [`spirv_passes::Hidden::Unfinished`].
    pub unfinished: Address,
    /// Makes the stream's scratch memory forget a kernel that is given up.
    pub reset: Fill,
    /// Whether the last slice that the driver was given has ended.
    pub has_ended: bool,
}

impl Slices {
    /// For a slice that has ended.
    pub fn is_unfinished(&self) -> bool {
        // SAFETY: the stream keeps this aligned word of pinned memory until it has finished.
        unsafe { AtomicU32::from_ptr(self.unfinished as _) }.load(Acquire) != 0
    }
}
