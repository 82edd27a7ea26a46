//! Which blocks of the kernel the threads of a thread block may reach apart.

use super::spaces::{Memories, Spaces};
use crate::ir::flow::{Dominators, Graph, reached};
use crate::ir::{
    BlockId, Function, FunctionId, Instruction, Intrinsic, Module, Op, Value, ValueId,
};
use std::collections::HashSet;

pub(crate) struct Divergence {
    blocks: Vec<bool>,
    values: Vec<bool>,
    /// For each block, whether threads may leave it by different ways.
    partings: Vec<bool>,
    meetings: Dominators,
}

impl Divergence {
    /// Among all the threads that started.
    pub fn of_all_threads(module: &Module, spaces: &Spaces) -> Self {
        Self::find(module, &Graph::of(module.kernel()), spaces, differs_by_itself, is_count)
    }

    /// The same, but threads may read different values from one address, as from a flag that
    /// another block sets.
    pub fn even_in_races(module: &Module, spaces: &Spaces) -> Self {
        Self::find(module, &Graph::of(module.kernel()), spaces, differs_in_races, is_count)
    }

    /// Among the threads that may still reach a collective operation. The others only finish.
    pub fn of_remaining_threads(module: &Module, spaces: &Spaces) -> Self {
        let kernel = module.kernel();
        let remains = reaches_collective(kernel);
        let mut successors = Graph::of(kernel).successors;
        successors.iter_mut().for_each(|targets| targets.retain(|it| remains[it.index()]));
        let graph = Graph::new(successors, BlockId::ENTRY);
        Self::find(module, &graph, spaces, differs_by_itself, is_count)
    }

    /// Among the lanes of one warp that follow this graph. Any further edge from the end of a
    /// waiting loop counts as a way to part. They are known to agree on the values in `agreed`.
    pub fn of_warps(
        module: &Module,
        spaces: &Spaces,
        graph: &Graph,
        in_races: bool,
        agreed: &HashSet<ValueId>,
    ) -> Self {
        let differs = if in_races { differs_in_races } else { differs_by_itself };
        let is_vote = |it: &Instruction| {
            let is_whole =
                || [module.warp.no_mask(), module.warp.all_lanes()].contains(&it.operands[0]);
            is_count(it) || it.intrinsic() == Some(Intrinsic::Ballot) && is_whole()
        };
        let agrees =
            |it: &Instruction| is_vote(it) || it.result.is_some_and(|id| agreed.contains(&id));
        Self::find(module, graph, spaces, differs, agrees)
    }

    /// Among threads that differ only in `threadIdx.x`, if they get one result from all that `agrees`.
    pub fn of_neighbours(
        module: &Module,
        spaces: &Spaces,
        agrees: impl Fn(&Instruction) -> bool,
    ) -> Self {
        let agrees = |it: &Instruction| is_count(it) || is_other_axis(it) || agrees(it);
        Self::find(module, &Graph::of(module.kernel()), spaces, differs_by_itself, agrees)
    }

    pub fn parts_at(&self, block: BlockId) -> bool {
        self.partings[block.index()]
    }

    pub fn is_divergent(&self, block: BlockId) -> bool {
        self.blocks[block.index()]
    }

    /// The first block that every path from `block` passes.
    pub fn meeting(&self, block: BlockId) -> Option<BlockId> {
        self.meetings.immediate(block).filter(|it| it.index() < self.blocks.len())
    }

    pub fn varies(&self, value: Value) -> bool {
        value.local().is_some_and(|id| self.values.get(id.0 as usize) != Some(&false))
    }

    /// Everything between a branch that threads take differently and the block where its paths
    /// must meet is divergent, and so is every value made there or chosen at the meeting.
    fn find(
        module: &Module,
        graph: &Graph,
        spaces: &Spaces,
        differs: fn(&Instruction, &Spaces) -> bool,
        agrees: impl Fn(&Instruction) -> bool,
    ) -> Self {
        let (kernel, meetings) = (module.kernel(), Dominators::new(&graph.reversed()));
        let mut found = Self {
            blocks: vec![false; kernel.blocks.len()],
            values: vec![false; kernel.value_types.len()],
            partings: vec![false; kernel.blocks.len()],
            meetings,
        };
        let mut is_meeting = vec![false; kernel.blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &graph.order {
                for instruction in &kernel[block].instructions {
                    let varies = found.is_divergent(block)
                        || instruction.is_phi() && is_meeting[block.index()]
                        || !agrees(instruction)
                            && (differs(instruction, spaces)
                                || instruction.operands.iter().any(|it| found.varies(*it)));
                    if let Some(result) = instruction.result.filter(|_| varies) {
                        changed |= !std::mem::replace(&mut found.values[result.0 as usize], true);
                    }
                }
                let successors = &graph.successors[block.index()];
                let parts = kernel[block].terminator.operand().is_some_and(|it| found.varies(it))
                    || kernel[block].instructions.iter().any(|it| matches!(it.op, Op::Spin(_)));
                if successors.len() < 2
                    || !parts
                    || std::mem::replace(&mut found.partings[block.index()], true)
                {
                    continue;
                }
                let meeting = found.meeting(block);
                meeting.iter().for_each(|it| {
                    changed |= !std::mem::replace(&mut is_meeting[it.index()], true)
                });
                let is_apart = |it: &BlockId| Some(*it) != meeting;
                let starts = successors.iter().copied().filter(is_apart);
                for next in reached(&graph.successors, starts, |_, to| is_apart(&to)) {
                    changed |= !std::mem::replace(&mut found.blocks[next.index()], true);
                }
            }
        }
        found
    }
}

/// The values that are computed from the thread's index or its own state, other than through what
/// `agrees`. Unlike in a [`Divergence`], it does not matter which threads come to compute them.
pub(crate) fn computed_from_thread(
    kernel: &Function,
    spaces: &Spaces,
    agrees: impl Fn(&Instruction) -> bool,
) -> HashSet<Value> {
    let (mut found, mut known) = (HashSet::new(), None);
    while known.replace(found.len()) != Some(found.len()) {
        for it in kernel.instructions().filter(|it| !agrees(it)) {
            if differs_by_itself(it, spaces) || it.operands.iter().any(|it| found.contains(it)) {
                found.extend(it.result.map(Value::Local));
            }
        }
    }
    found
}

pub(crate) fn is_other_axis(instruction: &Instruction) -> bool {
    instruction.intrinsic() == Some(Intrinsic::ThreadIndex)
        && instruction.operands[0].bits() != Some(0)
}

fn is_count(instruction: &Instruction) -> bool {
    instruction.intrinsic() == Some(Intrinsic::BarrierCount)
}

fn differs_in_races(instruction: &Instruction, spaces: &Spaces) -> bool {
    differs_by_itself(instruction, spaces)
        || matches!(instruction.op, Op::Load { .. }) && !reads_argument(instruction, spaces)
}

/// Whether it loads from a by-value argument, which nothing writes.
pub(crate) fn reads_argument(instruction: &Instruction, spaces: &Spaces) -> bool {
    matches!(instruction.op, Op::Load { volatile: false, .. })
        && spaces.memories(FunctionId(0), instruction.operands[0]) == Memories::ARGUMENT
}

pub(super) fn differs_by_itself(instruction: &Instruction, spaces: &Spaces) -> bool {
    use Intrinsic::{
        BarrierCount, BlockIndex, BlockSize, FloatToBrain, FloatToHalf, GridSize, HalfToFloat,
    };
    match instruction.op {
        // Threads that read different values from one address would be in a race.
        Op::Load { volatile, .. } => {
            volatile
                || spaces
                    .memories(FunctionId(0), instruction.operands[0])
                    .contains(Memories::PRIVATE)
        }
        Op::Intrinsic(intrinsic) => !matches!(
            intrinsic,
            BlockIndex
                | BlockSize
                | GridSize
                | BarrierCount
                | HalfToFloat
                | FloatToHalf
                | FloatToBrain
        ),
        Op::Allocate(_) | Op::Atomic { .. } | Op::Call(_) | Op::Matrix(_) | Op::Ptx(_) => true,
        _ => false,
    }
}

/// For each block, whether a barrier or warp operation is in it or can follow it.
pub(crate) fn reaches_collective(kernel: &Function) -> Vec<bool> {
    reaching(&Graph::of(kernel), |it| {
        kernel[it].instructions.iter().any(Instruction::is_collective)
    })
}

/// For each block, whether it or one that can follow it passes `test`.
pub(crate) fn reaching(graph: &Graph, test: impl Fn(BlockId) -> bool) -> Vec<bool> {
    let mut reaches = vec![false; graph.successors.len()];
    let mut pending: Vec<_> = graph.order.iter().copied().filter(|it| test(*it)).collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut reaches[block.index()], true) {
            pending.extend(&graph.predecessors[block.index()]);
        }
    }
    reaches
}
