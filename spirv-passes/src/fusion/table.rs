//! What a fused kernel reads: two counters, then a record for each launch.
//!
//! The blocks of all the launches are numbered in one sequence.

use super::member::{ALIGNMENT, Member};
use crate::Shape;

/// How many blocks have been taken. Both counters start as zero, and the kernel leaves them so.
pub(super) const TAKEN: u64 = 0;
/// How many blocks have finished. It has a cache line of its own, since it is polled.
pub(super) const FINISHED: u64 = 128;
const COUNTER_BYTES: usize = 256;

/// Where a record's fields are. All but the last two have 32 bits.
pub(super) mod field {
    pub const RECORD_BYTES: u64 = 0;
    pub const MEMBER: u64 = 4;
    pub const FIRST_BLOCK: u64 = 8;
    pub const END_BLOCK: u64 = 12;
    pub const GRID_SIZE: u64 = 16;
    pub const BLOCK_SIZE: u64 = 28;
    pub const VARIABLES: u64 = 40;
    pub const ARGUMENTS: u64 = 48;
}

pub struct Table {
    bytes: Vec<u8>,
    blocks: u32,
}

impl Default for Table {
    fn default() -> Self {
        Self { bytes: vec![0; COUNTER_BYTES], blocks: 0 }
    }
}

impl Table {
    /// Adds a launch of the kernel's member `index`. `variables` is the address of its module's
    /// variable block, and `arguments` starts with the host's.
    pub fn push(
        &mut self,
        (index, member): (usize, &Member),
        shape: &Shape,
        variables: u64,
        arguments: &[u8],
    ) {
        let size =
            field::ARGUMENTS as usize + member.argument_bytes.next_multiple_of(ALIGNMENT as usize);
        let (end, first) = (self.bytes.len() + size, self.blocks);
        self.blocks += shape.grid.iter().product::<u32>();
        let words = [size as u32, index as u32, first, self.blocks];
        let words = words.into_iter().chain(shape.grid).chain(shape.block);
        self.bytes.extend(words.flat_map(u32::to_le_bytes));
        self.bytes.extend(variables.to_le_bytes());
        self.bytes.extend(&arguments[..member.argument_bytes]);
        self.bytes.resize(end, 0);
    }

    /// To be put in device memory, which only one launch at a time may use.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The fused kernel's arguments, packed, for a copy of the table at `address`.
    pub fn arguments(&self, address: u64) -> Vec<u8> {
        let records = address + COUNTER_BYTES as u64;
        [&records.to_le_bytes()[..], &address.to_le_bytes(), &self.blocks.to_le_bytes()].concat()
    }
}
