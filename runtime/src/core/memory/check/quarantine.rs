//! Keeps allocations apart, in space and in time, so that a bad address does not land in a good one.

use super::Checker;
use crate::core::memory::free_list::Free;
use crate::core::memory::{ALIGNMENT, Heap};
use crate::hal::Address;
use spirv_passes::check::PAGE_BYTES;
use std::collections::{BTreeSet, VecDeque};

/// A gap is as large as the lease before it, within these limits.
const MIN_GAP_BYTES: u64 = 64 << 10;
const MAX_GAP_BYTES: u64 = 16 << 20;
/// Past this many allocations, the smallest gap is one page.
const MANY_ALLOCATIONS: usize = 1024;
/// Freed memory is held back up to this, or to an eighth of the device's.
const MAX_HELD_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub(super) struct Quarantine {
    /// The starts of ranges whose leases have yet to be dropped.
    expected: BTreeSet<Address>,
    dropped: Vec<Address>,
    /// Oldest first.
    held: VecDeque<(&'static Heap, Free)>,
    held_bytes: u64,
}

impl Quarantine {
    pub fn expect(&mut self, start: Address) {
        self.expected.insert(start);
    }

    pub fn take_dropped(&mut self) -> Vec<Address> {
        std::mem::take(&mut self.dropped)
    }

    fn take_oldest(&mut self, keep_bytes: u64, keep_count: usize) -> Option<(&'static Heap, Free)> {
        let is_over = self.held_bytes > keep_bytes && self.held.len() > keep_count;
        self.held.pop_front_if(|_| is_over).inspect(|it| self.held_bytes -= it.1.bytes)
    }
}

impl Checker {
    /// How many bytes stay unused after a lease.
    pub(in crate::core::memory) fn gap_after(self, bytes: u64) -> u64 {
        let are_many = self.0.check.quarantine.lock().expected.len() > MANY_ALLOCATIONS;
        let least = if are_many { PAGE_BYTES } else { MIN_GAP_BYTES };
        bytes.clamp(least, MAX_GAP_BYTES).next_multiple_of(ALIGNMENT)
    }

    /// Gives a dropped lease back to its heap: late, if kernels could touch it.
    pub(in crate::core::memory) fn take_back(self, heap: &'static Heap, lease: Free) {
        let mut guard = self.0.check.quarantine.lock();
        let Quarantine { expected, dropped, held, held_bytes } = &mut *guard;
        let known = dropped.len();
        dropped.extend(expected.extract_if(lease.address..lease.address + lease.bytes, |_| true));
        if dropped.len() == known {
            drop(guard);
            return heap.take_back(lease);
        }
        *held_bytes += lease.bytes;
        held.push_back((heap, lease));
        drop(guard);
        self.release_held(MAX_HELD_BYTES.min(self.0.caps().memory_bytes / 8), 1);
    }

    /// For when memory runs out.
    pub(in crate::core) fn end_quarantine(self) {
        self.release_held(0, 0);
    }

    fn release_held(self, keep_bytes: u64, keep_count: usize) {
        let take = || self.0.check.quarantine.lock().take_oldest(keep_bytes, keep_count);
        std::iter::from_fn(take).for_each(|(heap, range)| heap.take_back(range));
    }
}
