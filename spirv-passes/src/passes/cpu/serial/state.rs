//! How a worker keeps its blocks, their warps and their lanes in scratch memory.

use crate::interface::SERIAL_ALIGNMENT;
use crate::ir::{Builder, Type, Value, Warp};

/// A lane's state is its pause's rank, shifted left by two, with a [`Kind`] in the low bits. Ranks
/// follow the program's order, so running the lowest first makes lanes meet where paths join.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// Held until the lanes in [`Column::Operand`] have paused with the same mask, anywhere.
    Masked,
    /// The end of a round of the waiting loop in [`Column::Operand`]. Parked after a few rounds.
    Spin,
    /// Parked while lanes are parked in the loops that [`Column::Operand`] names.
    Hold,
}

pub(super) const KIND_BITS: u32 = 3;

/// Set in the state of a lane that waits at a barrier.
pub(super) const AT_BARRIER: u32 = 1 << 31;

pub(super) const FINISHED: u32 = u32::MAX;

/// A worker keeps each of its blocks in a slot: a header, shared memory, and then the warps. The
/// header starts with one of these.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Empty,
    Running,
    /// A thread has gone round a waiting loop.
    Waited,
}

/// Where the header has the block's flat index.
pub(super) const SLOT_BLOCK: u64 = 8;

pub(super) const SLOT_HEADER_BYTES: u64 = SERIAL_ALIGNMENT;

/// A warp's memory is these arrays with an element for each lane, then the lanes' frames.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    State,
    /// What the lane brings to its pause. After a barrier, the count.
    Value,
    /// The values of the lanes that were released together, and 0 for the others.
    Exchange,
    /// `threadIdx`, in 10 bits for each axis.
    Thread,
    /// The first word says whether the last turn ended with a patient lane.
    Patient,
    /// As the [`Kind`] says. It alone has 64 bits.
    Operand,
}

#[derive(Clone, Copy)]
pub(super) struct WarpMemory {
    pub start: Value,
    pub warp: Warp,
}

pub(super) fn frames_offset(warp: Warp) -> u64 {
    ((Column::Operand as u64 + 2) * 4 * u64::from(warp.lanes())).next_multiple_of(SERIAL_ALIGNMENT)
}

impl WarpMemory {
    pub fn place(self, b: &mut Builder, column: Column, lane: Value) -> (Type, Value) {
        let ty = if column == Column::Operand { Type::I64 } else { Type::I32 };
        let array = b.offset(self.start, column as u64 * 4 * u64::from(self.warp.lanes()));
        (ty, b.element(array, lane, u64::from(ty.bytes())))
    }

    pub fn load(self, b: &mut Builder, column: Column, lane: Value) -> Value {
        let (ty, address) = self.place(b, column, lane);
        b.load(ty, address)
    }

    pub fn store(self, b: &mut Builder, column: Column, lane: Value, value: impl Into<Value>) {
        let (ty, address) = self.place(b, column, lane);
        let value = b.resize(value.into(), ty);
        b.store(address, value);
    }
}
