//! Orders the loads and stores of fragments in global memory with the warp's other accesses to that array.
//!
//! A program cannot know which lane moves which element, and AMD's own samples read what a warp has
//! stored with no barrier. In shared memory, lock step sees to this.

use crate::Target;
use crate::analysis::releases::changes_memory;
use crate::analysis::roots::{Root, Roots};
use crate::analysis::{calls, spaces::Memories, spaces::Spaces};
use crate::ir::flow::{Graph, reached};
use crate::ir::matrix::Matrix;
use crate::ir::{BlockId, Instruction, Intrinsic, Module, Op, Value};
use std::collections::BTreeSet;

struct Access<'a> {
    block: BlockId,
    index: usize,
    root: Root,
    writes: bool,
    /// With its start and its stride.
    fragment: Option<(&'a Matrix, &'a [Value])>,
}

/// They must all be in the kernel.
pub(crate) fn run(module: &mut Module, target: &Target) {
    if !module.instructions().any(|it| matches!(it.op, Op::Matrix(_))) {
        return;
    }
    let spaces = Spaces::infer(module);
    let (accesses, graph) =
        (find(module, &Roots::find(module, &spaces)), Graph::of(module.kernel()));
    let mut barriers = BTreeSet::new();
    for own in accesses.iter().filter(|it| it.fragment.is_some()) {
        let [later, earlier] = [&graph.successors, &graph.predecessors]
            .map(|edges| reached(edges, edges[own.block.index()].iter().copied(), |_, _| true));
        for other in accesses.iter().filter(|it| own.conflicts_with(it)) {
            let is_beside = other.block == own.block;
            if later.contains(&other.block) || is_beside && other.index > own.index {
                barriers.insert((own.block, own.index + 1));
            }
            let is_earlier = earlier.contains(&other.block) || is_beside && other.index < own.index;
            if is_earlier && other.fragment.is_none() {
                barriers.insert((own.block, own.index));
            }
        }
    }
    let mask = target.whole_warp(module.warp);
    for (block, index) in barriers.into_iter().rev() {
        module.kernel_mut()[block].insert_barrier(index, Intrinsic::WarpBarrier, &[mask]);
    }
}

fn find<'a>(module: &'a Module, roots: &Roots) -> Vec<Access<'a>> {
    let describe = |block, index, it: &'a Instruction| {
        let (address, writes, fragment) = match &it.op {
            Op::Matrix(matrix) if !matches!(**matrix, Matrix::Product(_)) => {
                (it.operands[0], it.result.is_none(), Some((&**matrix, &it.operands[..2])))
            }
            Op::Call(callee) if !calls::is_library(&module[*callee]) => {
                let root = Root::Unknown;
                return Some(Access { block, index, root, writes: true, fragment: None });
            }
            _ => (it.address()?, changes_memory(it), None),
        };
        let access = Access { block, index, root: roots.of(address), writes, fragment };
        roots.may_be_in(Memories::GLOBAL, address).then_some(access)
    };
    let kernel = module.kernel();
    let in_block = |block| {
        let numbered = kernel[block].instructions.iter().enumerate();
        numbered.filter_map(move |(index, it)| describe(block, index, it))
    };
    kernel.block_ids().flat_map(in_block).collect()
}

impl Access<'_> {
    fn conflicts_with(&self, other: &Self) -> bool {
        // In one layout, a tile has the same lanes each time. Stored tiles are the same or apart.
        let is_harmless = self.fragment.zip(other.fragment).is_some_and(|(own, its)| {
            own.0.fragments() == its.0.fragments()
                && (own.1 == its.1 || self.writes && other.writes)
        });
        (self.writes || other.writes) && self.root.may_be_meant_as(other.root) && !is_harmless
    }
}
