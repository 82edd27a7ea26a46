//! Code that relies on how threads are scheduled: loops that wait for another thread, and
//! volatile shared memory, which old code uses in place of `__syncwarp`.

use super::calls;
use super::flow::{Dominators, Graph};
use super::loops::{Loop, Loops};
use super::spaces::{Memories, Space, Spaces};
use crate::check::ROUTINE_PREFIX;
use crate::ir::{
    AtomicOp, BlockId, Conversion, FunctionId, Instruction, Intrinsic, Module, Op, Value, ValueId,
};
use std::collections::HashSet;

pub(crate) struct Waits<'a> {
    module: &'a Module,
    spaces: &'a Spaces,
    /// For each function, whether it reads memory that another thread may be changing.
    polls: Vec<bool>,
}

impl<'a> Waits<'a> {
    pub fn new(module: &'a Module, spaces: &'a Spaces) -> Self {
        let polls = calls::reaching(module, |id| {
            !module[id].name.starts_with(ROUTINE_PREFIX)
                && module[id].instructions().any(|it| is_poll(spaces, id, it))
        });
        Self { module, spaces, polls }
    }

    pub fn is_lock_step(&self, function: FunctionId, instruction: &Instruction) -> bool {
        matches!(instruction.op, Op::Load { volatile: true, .. } | Op::Store { volatile: true, .. })
            && self.spaces.memories(function, instruction.operands[0]).contains(Memories::SHARED)
    }

    pub fn has_lock_step(&self, function: FunctionId) -> bool {
        self.module[function].instructions().any(|it| self.is_lock_step(function, it))
    }

    /// The headers of the loops that may go round until another thread acts, or time passes.
    pub fn waiting_loops(&self, function: FunctionId) -> HashSet<BlockId> {
        if !self.polls[function.0 as usize] {
            return HashSet::new();
        }
        let graph = Graph::of(&self.module[function]);
        let (loops, dominators) = (Loops::find(&graph), Dominators::new(&graph));
        loops
            .loops
            .iter()
            .filter(|it| self.waits(function, &loops, it, &dominators))
            .map(|it| it.header)
            .collect()
    }

    fn waits(&self, id: FunctionId, loops: &Loops, this: &Loop, dominators: &Dominators) -> bool {
        let function = &self.module[id];
        let body = || {
            loops
                .blocks(this)
                .iter()
                .flat_map(|&block| function[block].instructions.iter().map(move |it| (block, it)))
        };
        let runs_every_round =
            |block| this.latches.iter().all(|latch| dominators.dominates(block, *latch));
        let is_among = |set: &HashSet<ValueId>, value: Value| {
            value.local().is_some_and(|it| set.contains(&it))
        };
        // A compare-exchange that expects what it last saw fails only when another thread got on.
        // One that expects anything else, such as `seen & ~LOCKED`, may be a lock.
        let copies: HashSet<_> =
            body().filter(|(_, it)| is_copy(it)).filter_map(|(_, it)| it.result).collect();
        let is_retry = |it: &Instruction| {
            matches!(it.op, Op::Atomic { op: AtomicOp::CompareExchange, .. })
                && is_among(&copies, it.operands[1])
        };
        if body().any(|(block, it)| is_retry(it) && runs_every_round(block)) {
            return false;
        }
        let is_source = |it: &Instruction| match it.op {
            Op::Call(callee) => self.polls[callee.0 as usize],
            _ => is_poll(self.spaces, id, it),
        };
        let (mut polled, mut steers) = (HashSet::new(), false);
        loop {
            let known = (polled.len(), steers);
            for (block, it) in body() {
                let is_steered =
                    steers && it.is_phi() && (block != this.header || this.latches.len() > 1);
                if is_source(it)
                    || is_steered
                    || it.operands.iter().any(|operand| is_among(&polled, *operand))
                {
                    polled.extend(it.result);
                }
            }
            steers = loops.blocks(this).iter().any(|it| {
                function[*it].terminator.operand().is_some_and(|it| is_among(&polled, it))
            });
            if (polled.len(), steers) == known {
                break;
            }
        }
        let leaves_on_poll = |&block: &BlockId| {
            let terminator = &function[block].terminator;
            terminator.successors().iter().any(|next| !loops.contains(this, *next))
                && (terminator.operand().is_some_and(|it| is_among(&polled, it))
                    || !runs_every_round(block))
        };
        steers && loops.blocks(this).iter().any(leaves_on_poll)
    }
}

fn is_poll(spaces: &Spaces, function: FunctionId, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Atomic { op, .. } => op != AtomicOp::Store,
        Op::Load { volatile, .. } => {
            volatile && spaces.of(function, instruction.operands[0]) != Space::Private
        }
        // Threads that wait out a time one after the other would take that time each.
        _ => matches!(instruction.intrinsic(), Some(Intrinsic::Clock | Intrinsic::WallClock)),
    }
}

/// Whether the result can be, unchanged, something that was read from memory.
fn is_copy(instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Phi(_) => instruction.operands.iter().any(|it| it.local().is_some()),
        Op::Load { .. } | Op::Atomic { .. } => true,
        Op::Convert(conversion) => {
            matches!(conversion, Conversion::Bitcast | Conversion::PointerToInt)
        }
        _ => false,
    }
}
