//! Decides where a thread pauses, and ranks those places.

use super::Kind;
use crate::analysis::{flow::Graph, loops::Loops, spaces::Spaces, waits::Waits};
use crate::ir::{BlockId, FunctionId, Instruction, Intrinsic, Module, Op};

/// A pause at the end of each round of a loop. Without it, lanes that skip part of the body would
/// be a round ahead, and yet rank lower than those still in it.
pub(super) struct Latch {
    pub header: BlockId,
    pub sources: Vec<BlockId>,
    pub kind: Kind,
    pub rank: u32,
    /// The lowest rank in the loop.
    pub first_rank: u32,
}

/// The ranks of the pauses around one instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct Around {
    /// For a collective operation, its own pause.
    pub before: Option<u32>,
    pub after: Option<u32>,
}

pub(super) struct Plan {
    /// For each block, for each instruction.
    pub instructions: Vec<Vec<Around>>,
    pub latches: Vec<Latch>,
    /// Whether it matters which lanes of a warp run when.
    pub schedules_warps: bool,
    pub waits: bool,
}

pub(super) fn plan(module: &Module) -> Plan {
    let (kernel, spaces) = (module.kernel(), Spaces::infer(module));
    let waits = Waits::new(module, &spaces);
    let (loops, waiting) = (Loops::find(&Graph::of(kernel)), waits.waiting_loops(FunctionId(0)));
    let is_lock_step = |it: &Instruction| waits.is_lock_step(FunctionId(0), it);
    let is_warp_operation =
        |it: &Instruction| it.intrinsic().is_some_and(Intrinsic::is_warp_operation);
    let schedules_warps = kernel.instructions().any(|it| is_lock_step(it) || is_warp_operation(it));

    let instructions =
        kernel.blocks.iter().map(|it| vec![Around::default(); it.instructions.len()]).collect();
    let mut plan =
        Plan { instructions, latches: Vec::new(), schedules_warps, waits: !waiting.is_empty() };
    // Rank 0 is the start.
    let mut last_rank = 0;
    let mut next_rank = || {
        last_rank += 1;
        last_rank
    };
    // For each position, the lowest rank from there on, and the last position with a warp's pause.
    let (mut first_ranks, mut last_warp_pause) = (Vec::new(), None);
    let mut ending = loops.loops.iter().peekable();
    for (position, &block) in loops.order.iter().enumerate() {
        first_ranks.push(next_rank());
        // Lanes that have just met need not meet again before they load.
        let mut have_met = false;
        for (instruction, around) in
            kernel[block].instructions.iter().zip(&mut plan.instructions[block.index()])
        {
            let is_store = matches!(instruction.op, Op::Store { .. });
            if instruction.is_collective() {
                (around.before, have_met) = (Some(next_rank()), true);
            } else if is_lock_step(instruction) {
                around.before = (is_store || !have_met).then(&mut next_rank);
                (around.after, have_met) = (is_store.then(&mut next_rank), true);
            } else {
                have_met &= instruction.op.is_removable();
            }
            if is_lock_step(instruction) || is_warp_operation(instruction) {
                last_warp_pause = Some(position);
            }
        }
        while let Some(this) = ending.next_if(|it| it.span.end == position + 1) {
            let is_waiting = waiting.contains(&this.header);
            if is_waiting || last_warp_pause >= Some(this.span.start) {
                plan.latches.push(Latch {
                    header: this.header,
                    sources: this.latches.clone(),
                    kind: if is_waiting { Kind::Spin } else { Kind::Plain },
                    rank: next_rank(),
                    first_rank: first_ranks[this.span.start],
                });
            }
        }
    }
    plan
}
