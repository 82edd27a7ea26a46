//! Lets every warp read what a barrier has published, before any warp overwrites it.
//!
//! Many reductions end with all threads reading a result from shared memory, and have no barrier
//! before the next use of that array. On a GPU the warps leave a barrier together, so the reads come
//! first. Where warps take turns, that needs a further barrier.

use crate::analysis::lanes::Facts;
use crate::analysis::releases::changes_memory;
use crate::analysis::roots::Root;
use crate::analysis::spaces::Spaces;
use crate::analysis::uniformity::{Divergence, computed_from_thread};
use crate::ir::flow::{Dominators, reached};
use crate::ir::{BlockId, Instruction, IntOp, Intrinsic, Module, Op, Value};
use std::collections::{BTreeSet, HashSet};

/// Functions with barriers or shared accesses must have been inlined, and waiting loops marked.
pub(crate) fn run(module: &mut Module) {
    let kernel = module.kernel();
    let in_block = |block: BlockId| {
        let numbered = kernel[block].instructions.iter().enumerate();
        numbered.filter(|it| it.1.is_barrier()).map(move |it| (block, it.0))
    };
    let barriers: Vec<_> = kernel.block_ids().flat_map(in_block).collect();
    if barriers.is_empty() {
        return;
    }
    let spaces = Spaces::infer(module);
    // Threads at different barriers release each other, and one more would put them out of step.
    let divergence = Divergence::of_remaining_threads(module, &spaces);
    if barriers.iter().any(|it| divergence.is_divergent(it.0)) {
        return;
    }
    let facts = Facts::new(module, &spaces);
    let is_lane = |it: &Instruction| match it.op {
        Op::Int { op: IntOp::And, .. } => {
            it.operands[1].bits() == Some(u64::from(module.warp.lanes()) - 1)
        }
        _ => it.intrinsic() == Some(Intrinsic::Lane),
    };
    let search = Search {
        facts: &facts,
        meetings: Dominators::new(&facts.graph.reversed()),
        differ_by_warp: computed_from_thread(kernel, &spaces, is_lane),
    };
    let places: BTreeSet<_> = barriers
        .into_iter()
        .filter_map(|(block, index)| search.place_after(block, index))
        .collect();
    for (block, index) in places.into_iter().rev() {
        module.kernel_mut()[block].insert_barrier(index, Intrinsic::Barrier, &[]);
    }
}

struct Search<'a> {
    facts: &'a Facts<'a>,
    meetings: Dominators,
    differ_by_warp: HashSet<Value>,
}

impl Search<'_> {
    /// Follows the blocks that run exactly when a barrier does, to the last place in them that comes
    /// before a store to an array that all warps have read alike since then.
    fn place_after(&self, mut block: BlockId, barrier: usize) -> Option<(BlockId, usize)> {
        let (mut read, mut start) = (HashSet::new(), barrier + 1);
        loop {
            let instructions = &self.facts.module.kernel()[block].instructions;
            for (index, instruction) in instructions.iter().enumerate().skip(start) {
                if instruction.is_barrier() || matches!(instruction.op, Op::Spin(_)) {
                    return None;
                }
                if self.overwrites(instruction, &read) {
                    return Some((block, index));
                }
                read.extend(self.broadcast_array(instruction));
            }
            let next = self.next_with(block);
            let between = self.between(block, next);
            if between.iter().any(|it| self.overwrites(it, &read)) {
                return Some((block, instructions.len()));
            }
            // The loop may wait for what a thread would do only after the new barrier.
            if between.iter().any(|it| matches!(it.op, Op::Spin(_))) {
                return None;
            }
            read.extend(between.iter().filter_map(|it| self.broadcast_array(it)));
            (block, start) = (next?, 0);
        }
    }

    /// The next block that runs exactly when this one does.
    fn next_with(&self, block: BlockId) -> Option<BlockId> {
        let Facts { graph, dominators, loops, .. } = self.facts;
        std::iter::successors(self.meetings.immediate(block), |it| self.meetings.immediate(*it))
            .take_while(|it| it.index() < graph.successors.len())
            .find(|it| loops.depth(*it) <= loops.depth(block))
            .filter(|it| dominators.dominates(block, *it))
            .filter(|it| loops.innermost(*it) == loops.innermost(block))
    }

    /// What can run after `block`, before the next barrier or `end`.
    fn between(&self, block: BlockId, end: Option<BlockId>) -> Vec<&Instruction> {
        let (kernel, successors) = (self.facts.module.kernel(), &self.facts.graph.successors);
        let passes = |it: BlockId| !kernel[it].instructions.iter().any(Instruction::is_barrier);
        let starts = successors[block.index()].iter().copied().filter(|it| Some(*it) != end);
        let blocks = reached(successors, starts, |from, to| passes(from) && Some(to) != end);
        let ahead = |it: BlockId| kernel[it].instructions.iter().take_while(|it| !it.is_barrier());
        blocks.into_iter().flat_map(ahead).collect()
    }

    fn broadcast_array(&self, instruction: &Instruction) -> Option<Root> {
        let address = instruction.address().filter(|it| !self.differ_by_warp.contains(it))?;
        let root = self.facts.roots.of(address);
        matches!((&instruction.op, root), (Op::Load { .. }, Root::Shared(_))).then_some(root)
    }

    fn overwrites(&self, instruction: &Instruction, read: &HashSet<Root>) -> bool {
        changes_memory(instruction)
            && instruction.address().is_some_and(|it| read.contains(&self.facts.roots.of(it)))
    }
}
