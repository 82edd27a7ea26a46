//! Runs a kernel whose threads wait in several launches, its slices.
//!
//! A CPU driver has a thread for each core, and a kernel that polls would keep those from the very
//! copy or kernel that it waits for. So it leaves now and then, and is launched again. The stream
//! holds its later commands on the host until the kernel has finished.

use super::sequence::{QueuedLaunch, Step};
use crate::core::{Device, Fill};
use crate::hal::Address;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Acquire;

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
    /// The step that follows a slice that has ended, if any.
    pub fn next(&self, device: &Device) -> Option<Step> {
        // SAFETY: the stream keeps this aligned word of pinned memory until it has finished.
        let is_unfinished = unsafe { AtomicU32::from_ptr(self.unfinished as _) }.load(Acquire) != 0;
        // The thread that failed may have been the one that the others wait for.
        is_unfinished.then(|| match device.peek_failure() {
            Ok(()) => Step::Launch(self.launch.clone()),
            Err(_) => Step::Fill(self.reset),
        })
    }
}
