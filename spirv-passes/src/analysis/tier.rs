//! Picks the fastest sound way to give a kernel CUDA's warps and barriers on a driver.

use super::flow::{Dominators, Graph};
use super::loops::Loops;
use super::spaces::Spaces;
use super::uniformity::Divergence;
use super::waits::Waits;
use crate::ir::{BlockId, Function, FunctionId, Intrinsic, Module};
use crate::{Driver, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    /// NVIDIA's own instructions.
    Ptx,
    /// Subgroups of 32, in a flattened group.
    Subgroups,
    /// The driver's barriers, with any warp operations exchanged through local memory.
    Exchange,
    /// A state machine that runs a whole block in one work-item.
    Serial,
}

/// Each exchange is two barriers, and CPU drivers take long to build many.
const MAX_EXCHANGES: usize = 24;

/// Everything collective must have been inlined into the kernel.
pub(crate) fn choose(module: &Module, target: &Target) -> Tier {
    if target.is_nvidia() {
        return Tier::Ptx;
    }
    let (kernel, spaces) = (module.kernel(), Spaces::infer(module));
    let waits = Waits::new(module, &spaces);
    let divergence = Divergence::of_all_threads(module, &spaces);
    let diverge = |blocks: &[BlockId]| blocks.iter().any(|it| divergence.is_divergent(*it));
    let (barriers, warp_operations) =
        (sites(kernel, Intrinsic::is_barrier), sites(kernel, Intrinsic::is_warp_operation));
    let lock_step = waits.has_lock_step(FunctionId(0));

    if diverge(&barriers) || !waits.waiting_loops(FunctionId(0)).is_empty() {
        Tier::Serial
    } else if target.driver == Driver::IntelGpu {
        if lock_step || !warp_operations.is_empty() { Tier::Subgroups } else { Tier::Exchange }
    } else if lock_step
        || diverge(&warp_operations)
        || warp_operations.len() > MAX_EXCHANGES
        || !keeps_barriers(target.driver, kernel, &[barriers, warp_operations].concat())
    {
        Tier::Serial
    } else {
        Tier::Exchange
    }
}

/// Whether the driver's compiler is right about uniform barriers in these blocks.
fn keeps_barriers(driver: Driver, kernel: &Function, blocks: &[BlockId]) -> bool {
    match driver {
        // PoCL 3.1 miscompiles some loops with barriers.
        Driver::Pocl { major_version: ..7 } => run_once(kernel, blocks),
        // PoCL 7.1 miscompiles some under a condition, and recomputes values wrongly after others.
        Driver::Pocl { .. } => blocks.is_empty(),
        _ => true,
    }
}

/// The block of each such operation.
fn sites(kernel: &Function, test: fn(Intrinsic) -> bool) -> Vec<BlockId> {
    let in_block = |block: BlockId| {
        kernel[block]
            .instructions
            .iter()
            .filter(move |it| it.intrinsic().is_some_and(test))
            .map(move |_| block)
    };
    kernel.block_ids().flat_map(in_block).collect()
}

/// Whether each block is on every path, and in no loop.
fn run_once(kernel: &Function, blocks: &[BlockId]) -> bool {
    let graph = Graph::of(kernel);
    let (after, loops) = (Dominators::new(&graph.reversed()), Loops::find(&graph));
    blocks.iter().all(|&block| {
        after.dominates(block, BlockId::ENTRY)
            && !loops.loops.iter().any(|it| loops.contains(it, block))
    })
}
