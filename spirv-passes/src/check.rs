//! What checked kernels and the runtime agree on: the table of ranges, and the reports.
//!
//! The table is a page table whose entries lead to [`Range`] records. Each entry is a distance
//! from the table's address, where an empty node lies. So a lookup has no branch, and any address
//! leads to some record, which the access is then compared with.

use serde::{Deserialize, Serialize};

/// Ranges that are this far apart never share an entry.
pub const PAGE_BYTES: u64 = 1 << PAGE_BITS;
const PAGE_BITS: u32 = 12;
pub const LEVELS: u32 = 4;
pub const NODE_ENTRIES: u64 = 1 << ((u64::BITS - PAGE_BITS) / LEVELS);
pub const NODE_BYTES: u64 = 8 * NODE_ENTRIES;
/// The top node follows the empty one.
pub const TOP_NODE: u64 = NODE_BYTES;

/// The lowest bit of the address that indexes a node. Level 0 is the top.
pub const fn level_shift(level: u32) -> u32 {
    PAGE_BITS + (LEVELS - 1 - level) * NODE_ENTRIES.ilog2()
}

/// The offsets of a record's 64-bit fields.
#[derive(Clone, Copy)]
pub enum Range {
    Start = 0,
    /// 0 while the memory is not allocated.
    Bytes = 8,
    /// The size of the device heap's granules, which follow. Those in use may be touched.
    GranuleBytes = 16,
}

pub const RANGE_BYTES: u64 = 32;

/// As `hip/detail/heap.h` lays out the device heap.
pub(crate) const HEAP_BITS_OFFSET: u64 = 64;
pub(crate) const HEAP_GRANULE_BYTES: u64 = 16;

/// The bytes of a device heap's header, and those of its granules.
pub fn heap_parts(bytes: u64) -> (u64, u64) {
    let word_stands_for = 64 * HEAP_GRANULE_BYTES;
    let words = bytes.saturating_sub(HEAP_BITS_OFFSET + 8) / (word_stands_for + 8);
    (HEAP_BITS_OFFSET + 8 * words.next_multiple_of(2), words * word_stands_for)
}

/// The indices of a report's 64-bit words. A kernel's block has a report for each [`Site`], after
/// one in which only [`Report::IsReady`] is used, to say that some other is ready.
#[derive(Clone, Copy)]
pub enum Report {
    /// The thread that raises it from 0 writes the rest.
    Claims,
    IsReady,
    Address,
    /// Not 0 if the access would have been allowed but for its alignment.
    IsMisaligned,
    /// The [`Memory`], start and size of the nearest object that the kernel knows of. If it
    /// knows none, the start is that of the range that the pointer came from, or 0.
    Memory,
    Start,
    Bytes,
    /// Each has three words.
    Block,
    Thread = Self::Block as isize + 3,
}

pub const REPORT_WORDS: usize = 16;

/// Where an object lies. Only the host can tell more of one that is `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Unknown,
    Variable,
    Shared,
    DynamicShared,
    Private,
}

impl Memory {
    pub fn from_word(word: u64) -> Self {
        let known = [Self::Variable, Self::Shared, Self::DynamicShared, Self::Private];
        known.into_iter().find(|it| *it as u64 == word).unwrap_or(Self::Unknown)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    Read,
    Write,
    Atomic,
}

/// The accesses of a kernel that a report could not tell apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    pub action: Action,
    pub bytes: u32,
    pub align: u32,
    /// The file and the line.
    pub source: Option<(String, u32)>,
}

/// Starts the names of the functions that the checker adds, and no symbol's.
pub(crate) const ROUTINE_PREFIX: &str = "memory check: ";
