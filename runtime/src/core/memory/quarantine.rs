//! Keeps allocations apart, in space and in time, so that a bad address does not land in a good one.

use super::ALIGNMENT;
use super::free_list::Free;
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

/// `H` is the heap that a range goes back to.
pub struct Quarantine<H> {
    /// The starts of ranges whose leases have yet to be dropped.
    expected: BTreeSet<Address>,
    dropped: Vec<Address>,
    /// Oldest first.
    held: VecDeque<(H, Free)>,
    held_bytes: u64,
}

impl<H> Default for Quarantine<H> {
    fn default() -> Self {
        let (expected, dropped, held) = Default::default();
        Self { expected, dropped, held, held_bytes: 0 }
    }
}

impl<H> Quarantine<H> {
    pub fn expect(&mut self, start: Address) {
        self.expected.insert(start);
    }

    pub fn take_dropped(&mut self) -> Vec<Address> {
        std::mem::take(&mut self.dropped)
    }

    /// How many bytes stay unused after a lease.
    pub fn gap_after(&self, bytes: u64) -> u64 {
        let least = if self.expected.len() > MANY_ALLOCATIONS { PAGE_BYTES } else { MIN_GAP_BYTES };
        bytes.clamp(least, MAX_GAP_BYTES).next_multiple_of(ALIGNMENT)
    }

    /// Holds a dropped lease back if kernels could touch it. Gives what can go back now.
    pub fn admit(&mut self, heap: H, lease: Free, device_bytes: u64) -> Vec<(H, Free)> {
        let (known, range) = (self.dropped.len(), lease.address..lease.address + lease.bytes);
        self.dropped.extend(self.expected.extract_if(range, |_| true));
        if self.dropped.len() == known {
            return vec![(heap, lease)];
        }
        self.held_bytes += lease.bytes;
        self.held.push_back((heap, lease));
        self.release(MAX_HELD_BYTES.min(device_bytes / 8), 1)
    }

    pub fn release(&mut self, keep_bytes: u64, keep_count: usize) -> Vec<(H, Free)> {
        let oldest = || {
            let is_over = self.held_bytes > keep_bytes && self.held.len() > keep_count;
            self.held.pop_front_if(|_| is_over).inspect(|it| self.held_bytes -= it.1.bytes)
        };
        std::iter::from_fn(oldest).collect()
    }
}
