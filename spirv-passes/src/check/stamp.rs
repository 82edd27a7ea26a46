//! A *stamp* is one word that says which thread did what, and when.
//!
//! Each launch has a range of stamps, above those of all earlier launches. From the top, a stamp has
//! the block, the *epoch*, the thread, the *step*, the site and then the [access](Access). The epoch
//! counts the block's barriers, and the step the warp's own barriers and fences within an epoch.
//! Both stop at their highest value, and a stamp that has one of those counts as ordered.

use super::MAX_ACCESS_BYTES;
use serde::{Deserialize, Serialize};

/// The shadow of a word of 4 bytes: the stamp of its latest plain write or else its first atomic, and
/// those of two reads or atomics by threads that are far apart.
pub const CELL_BYTES: u64 = 24;
/// In shared memory a fourth word has the start of the block's stamps, and a bit for each byte that
/// the block has written.
pub const SHARED_CELL_BYTES: u64 = 32;
/// The cells of so many words are interleaved, part by part, so that a warp's accesses coalesce.
pub const INTERLEAVED_CELLS: u64 = 16;
const THREAD_BITS: u32 = 10;

/// How many cells shadow a range, and an access that starts at its end.
pub fn cells_for(bytes: u64) -> u64 {
    // The range may start in the middle of a word.
    ((bytes + MAX_ACCESS_BYTES).div_ceil(4) + 1).next_multiple_of(INTERLEAVED_CELLS)
}

/// The lowest bits of a stamp.
pub(crate) struct Access;

impl Access {
    /// A bit for each byte of the word.
    pub const BYTES: u64 = 0xf;
    pub const MANNER: u64 = 0x30;
    /// It does not conflict with an atomic.
    pub const VOLATILE: u64 = 0x10;
    pub const ATOMIC: u64 = 0x30;
    /// A write of the value that another thread has written, with nothing to order them.
    pub const AGREED: u64 = 0x20;
    /// 0 for a read. A plain write has a digest of its value, and any other all of the bits.
    pub const VALUE: u64 = 0x3f << Self::VALUE_SHIFT;
    pub const VALUE_SHIFT: u64 = 6;
    /// A prime, so that a change of one bit always shows.
    pub const DIGESTS: u64 = 61;
    /// A store that no loop repeats, so that the lanes which make it do so at once.
    pub const LONE: u64 = 0x1000;
    /// The same bit in a read of shared memory: it cannot race, since nothing writes there in its epoch.
    pub const SHELTERED: u64 = Self::LONE;
    /// A store of what was computed from the old value. Two threads that then write one value have
    /// lost an update, unless lock step makes them one.
    pub const UPDATE: u64 = 0x2000;
    pub const SITE_SHIFT: u32 = 14;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StampLayout {
    pub(crate) site_bits: u32,
    pub(crate) step_bits: u32,
    /// A launch with very many blocks gets fewer.
    pub epoch_bits: u32,
}

impl StampLayout {
    pub(crate) fn step_unit(self) -> u64 {
        1 << (Access::SITE_SHIFT + self.site_bits)
    }

    pub(crate) fn thread_unit(self) -> u64 {
        self.step_unit() << self.step_bits
    }

    pub fn epoch_unit(self) -> u64 {
        self.thread_unit() << THREAD_BITS
    }

    pub fn site(self, stamp: u64) -> usize {
        ((stamp % self.step_unit()) >> Access::SITE_SHIFT) as usize
    }

    /// The flat index in its block.
    pub fn thread(self, stamp: u64) -> u64 {
        stamp % self.epoch_unit() / self.thread_unit()
    }
}
