//! Finds the reads of shared memory that barriers part from every write to it.

use super::common::routines::is_routine;
use super::common::sites::watched_action;
use crate::analysis::spaces::{Memories, Spaces};
use crate::analysis::uniformity::Divergence;
use crate::check::Action;
use crate::ir::flow::Graph;
use crate::ir::{FunctionId, Instruction, Module, Op};
use petgraph::unionfind::UnionFind;
use std::collections::HashSet;

/// Whether each of the kernel's instructions is one.
pub(super) fn find(module: &Module, spaces: &Spaces) -> Vec<bool> {
    let (kernel, divergence) = (module.kernel(), Divergence::of_remaining_threads(module, spaces));
    // A stretch of code has no barrier. Each block starts one, which has the block's number.
    let (mut stretches, graph) = (UnionFind::new(kernel.blocks.len()), Graph::of(kernel));
    let (mut places, mut may_meet_astray) = (Vec::new(), false);
    for block in kernel.block_ids() {
        let mut stretch = block.index();
        for instruction in &kernel[block].instructions {
            if instruction.is_barrier() {
                // Threads that wait at different barriers may still release each other.
                may_meet_astray |= divergence.is_divergent(block);
                stretch = stretches.new_set();
            }
            places.push((instruction, stretch));
        }
        for next in &graph.successors[block.index()] {
            stretches.union(stretch, next.index());
        }
    }
    let memories = |it: &Instruction| spaces.memories(FunctionId(0), it.operands[0]);
    let may_write = |it: &Instruction| match (&it.op, watched_action(it)) {
        (Op::Call(callee), _) => !is_routine(&module[*callee]),
        (_, None | Some(Action::Read)) => false,
        _ => memories(it).contains(Memories::SHARED),
    };
    let written: HashSet<_> =
        places.iter().filter(|it| may_write(it.0)).map(|it| stretches.find(it.1)).collect();
    let is_sheltered = |&(it, stretch): &(&Instruction, usize)| {
        watched_action(it) == Some(Action::Read)
            && memories(it) == Memories::SHARED
            && !may_meet_astray
            && !written.contains(&stretches.find(stretch))
    };
    places.iter().map(is_sheltered).collect()
}
