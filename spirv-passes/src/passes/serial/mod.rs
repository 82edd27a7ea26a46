//! Runs whole blocks in one work-item, for kernels whose threads meet in ways that the driver
//! gets wrong. It needs no barrier of the driver's, so it is sound everywhere.
//!
//! The kernel becomes a step function that runs one thread up to its next pause. A scheduler
//! picks which lanes step next, as a GPU's would. Each worker takes blocks from a shared counter
//! and keeps their shared memory and their threads' frames in scratch memory.

mod blocks;
mod frame;
mod pauses;
mod step;
mod warps;
mod worker;

use crate::interface::SERIAL_ALIGNMENT;
use crate::ir::{Builder, Layout, Module, Type, Value, Warp};
use crate::{Geometry, LowerError};

/// A lane's state is its pause's rank, shifted left by two, with a [`Kind`] in the low bits. Ranks
/// follow the program's order, so running the lowest first makes lanes meet where paths join.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Plain,
    /// Held until the lanes in [`Column::Operand`] have paused with the same mask, anywhere.
    Masked,
    /// The end of a round of the waiting loop in [`Column::Operand`]. Parked after a few rounds.
    Spin,
    /// Parked while lanes are parked in the loops that [`Column::Operand`] names.
    Hold,
}

const KIND_BITS: u32 = 3;
/// Set in the state of a lane that waits at a barrier.
const AT_BARRIER: u32 = 1 << 31;
const FINISHED: u32 = u32::MAX;

/// A worker keeps each of its blocks in a slot: a header, shared memory, and then the warps. The
/// header starts with one of these.
#[derive(Clone, Copy)]
enum Slot {
    Empty,
    Running,
    /// A thread has gone round a waiting loop.
    Waited,
}

/// Where the header has the block's flat index.
const SLOT_BLOCK: u64 = 8;
const SLOT_HEADER_BYTES: u64 = SERIAL_ALIGNMENT;

/// A warp's memory is these arrays with an element for each lane, then the lanes' frames.
#[derive(Clone, Copy, PartialEq)]
enum Column {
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
struct WarpMemory {
    start: Value,
    warp: Warp,
}

fn frames_offset(warp: Warp) -> u64 {
    ((Column::Operand as u64 + 2) * 4 * u64::from(warp.lanes())).next_multiple_of(SERIAL_ALIGNMENT)
}

impl WarpMemory {
    fn place(self, b: &mut Builder, column: Column, lane: Value) -> (Type, Value) {
        let ty = if column == Column::Operand { Type::I64 } else { Type::I32 };
        let array = b.offset(self.start, column as u64 * 4 * u64::from(self.warp.lanes()));
        (ty, b.element(array, lane, u64::from(ty.bytes())))
    }

    fn load(self, b: &mut Builder, column: Column, lane: Value) -> Value {
        let (ty, address) = self.place(b, column, lane);
        b.load(ty, address)
    }

    fn store(self, b: &mut Builder, column: Column, lane: Value, value: impl Into<Value>) {
        let (ty, address) = self.place(b, column, lane);
        let value = b.resize(value.into(), ty);
        b.store(address, value);
    }
}

/// Only the kernel may still read ambient values or pause.
pub(crate) fn run(module: &mut Module) -> Result<Geometry, LowerError> {
    let warp = module.warp;
    let plan = pauses::plan(module.kernel_mut(), warp);
    let (step, mut description) = step::build(module.kernel().clone(), &plan, warp);
    let shared = blocks::place_shared(module, &description.ambient);
    let Layout { size, align } = description.frame;
    if u64::from(align.max(shared.layout.align)) > SERIAL_ALIGNMENT {
        return Err(LowerError::Unsupported(format!(
            "a variable aligned to more than {SERIAL_ALIGNMENT} bytes"
        )));
    }
    description.frame.size = size.next_multiple_of(align.max(8).into());
    let step = module.add_function(step);
    *module.kernel_mut() = blocks::build(module.kernel(), step, &description, &shared, &plan);
    Ok(Geometry::Serial {
        // The warps start at the next boundary after the dynamic shared memory.
        block_bytes: shared.dynamic_offset + SERIAL_ALIGNMENT,
        warp,
        warp_bytes: description.warp_bytes(),
        waits: plan.waits,
    })
}
