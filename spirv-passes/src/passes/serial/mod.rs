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

use crate::interface::SERIAL_ALIGNMENT;
use crate::ir::{Builder, Layout, Module, Type, Value};
use crate::{Geometry, LowerError};

/// A lane's state is its pause's rank, shifted left by two, with a [`Kind`] in the low bits. Ranks
/// follow the program's order, so running the lowest first makes lanes meet where paths join.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Held while a lane is parked at or past the state in [`Column::Mask`].
    Plain,
    /// Held until the lanes in [`Column::Mask`] have paused with the same mask, anywhere.
    Masked,
    /// The end of a round of a waiting loop. As `Plain`, and parked after a few rounds.
    Spin,
    /// Held while any lane is parked, until that has gone on for long.
    LockStep,
}

const KIND_BITS: u32 = 3;
/// Set in the state of a lane that waits at a barrier.
const AT_BARRIER: u32 = 1 << 31;
const FINISHED: u32 = u32::MAX;

/// A warp's memory is these arrays of a word for each lane, then the lanes' frames.
#[derive(Clone, Copy)]
enum Column {
    State,
    /// What the lane brings to its pause. After a barrier, the count.
    Value,
    Mask,
    /// The values of the lanes that were released together, and 0 for the others.
    Exchange,
    /// `threadIdx`, in 10 bits for each axis.
    Thread,
    /// The first word counts the rounds in a row that ended with a lane parked.
    Starved,
}

const COLUMN_BYTES: u64 = 128;
const FRAMES_OFFSET: u64 = 6 * COLUMN_BYTES;

impl Column {
    fn address(self, b: &mut Builder, warp: Value, lane: Value) -> Value {
        let column = b.offset(warp, self as u64 * COLUMN_BYTES);
        b.element(column, lane, 4u64)
    }

    fn load(self, b: &mut Builder, warp: Value, lane: Value) -> Value {
        let address = self.address(b, warp, lane);
        b.load(Type::I32, address)
    }

    fn store(self, b: &mut Builder, warp: Value, lane: Value, value: impl Into<Value>) {
        let address = self.address(b, warp, lane);
        b.store(address, value);
    }
}

/// Only the kernel may still read ambient values or pause.
pub(crate) fn run(module: &mut Module) -> Result<Geometry, LowerError> {
    let plan = pauses::plan(module);
    let (step, mut description) = step::build(module.kernel().clone(), &plan);
    let shared = blocks::place_shared(module, &description.ambient);
    let Layout { size, align } = description.frame;
    if u64::from(align.max(shared.layout.align)) > SERIAL_ALIGNMENT {
        return Err(LowerError::Unsupported(format!(
            "a variable aligned to more than {SERIAL_ALIGNMENT} bytes"
        )));
    }
    description.frame.size = size.next_multiple_of(align.max(8).into());
    let step = module.add_function(step);
    *module.kernel_mut() =
        blocks::build(module.kernel(), step, &description, &shared, plan.schedules_warps);
    Ok(Geometry::Serial {
        // The warps start at the next boundary after the dynamic shared memory.
        block_bytes: shared.dynamic_offset + SERIAL_ALIGNMENT,
        thread_bytes: FRAMES_OFFSET / 32 + description.frame.size,
        waits: plan.waits,
    })
}
