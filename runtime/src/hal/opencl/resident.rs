//! Bounds what Intel's CPU runtime keeps of kernels: 1.1 MB for each that it has compiled, and
//! half of that for each that it has loaded from a binary of a few kilobytes.
//!
//! So a kernel is loaded from its binary, and unloaded once enough others have had their first
//! launch. If it is launched after that, it is loaded again and stays, so a program that cycles
//! through many kernels pays a few milliseconds for each only once.

use super::context::Context;
use super::program::{Entry, Program};
use crate::hal::{Result, Source};
use parking_lot::Mutex;
use spirv_passes::ENTRY_POINT;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

const MAX_RECENT_KERNELS: usize = 256;

/// `None` while the kernel is unloaded. The driver's kernel keeps its program, and a launch that is
/// queued keeps its kernel.
pub type Slot = Mutex<Option<Entry>>;

/// The kernels that may be unloaded, in the order of their first launches.
#[derive(Default)]
pub struct RecentKernels(Mutex<VecDeque<Weak<Slot>>>);

impl RecentKernels {
    /// No kernel's lock may be held.
    pub fn add(&self, slot: &Arc<Slot>) {
        let mut recent = self.0.lock();
        recent.retain(|it| it.strong_count() > 0);
        recent.push_back(Arc::downgrade(slot));
        let oldest = (recent.len() > MAX_RECENT_KERNELS).then(|| recent.pop_front()).flatten();
        drop(recent);
        if let Some(slot) = oldest.and_then(|it| it.upgrade()) {
            slot.lock().take();
        }
    }
}

/// What loads a kernel again.
pub struct Image {
    pub binary: Vec<u8>,
    pub options: String,
}

impl Image {
    pub fn load(&self, context: &Context) -> Result<Entry> {
        Program::build(context, Source::Binary(&self.binary), &self.options)?.entry(ENTRY_POINT)
    }
}
