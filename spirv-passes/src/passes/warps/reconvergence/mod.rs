//! Brings all lanes of a warp to each warp operation together, as a GPU that runs in lock step does.
//!
//! Such a GPU has one place in the program for the whole warp, and switches off the lanes that are
//! not to run it. This pass does the same for each *region*: the code between a branch that lanes
//! take differently and the block where their paths meet. Every lane goes through all of a region's
//! pieces in order, runs those that are its own, and attends the warp operations of the others.

mod regions;
mod schedule;
mod variables;

use crate::analysis::{releases::changes_memory, spaces::Spaces, whole_warps};
use crate::ir::{Function, Instruction, Module, Op, Rewrite, Terminator};
use regions::Regions;
pub(crate) use regions::Together;
use schedule::Scheduler;
use std::collections::HashSet;
use variables::Variables;

/// Gives whether the result is right only for blocks whose width is a multiple of the warp's, which
/// with `any_width` it is not.
pub(crate) fn run(module: &mut Module, together: Together, any_width: bool) -> bool {
    if !module.instructions().any(Instruction::is_warp_operation) {
        return false;
    }
    let kernel = module.kernel_mut();
    if together != Together::Native {
        join_exits(kernel);
    }
    if kernel.instructions().any(|it| matches!(it.op, Op::Spin(_))) {
        // A lane can be held back only at the start of a block.
        kernel.split_blocks(
            |it| it.is_stop() && !matches!(it.op, Op::Spin(_)),
            |it| it.is_collective() || changes_memory(it),
        );
    }
    let spaces = Spaces::infer(module);
    let general = Regions::find(module, &spaces, together, &HashSet::new());
    let fewer = (!any_width && !general.all.is_empty())
        .then(|| Regions::find(module, &spaces, together, &whole_warps::agreed_values(module)))
        .filter(|it| it.block_count() < general.block_count());
    let (needs_whole_warps, regions) = (fewer.is_some(), fewer.unwrap_or(general));
    let mut variables = Variables::new(module, &spaces, &regions);
    let (warp, kernel) = (module.warp, module.kernel_mut());
    for block in kernel.block_ids().filter(|it| !regions.divergence.is_divergent(*it)) {
        kernel[block].set_masks(warp.all_lanes());
    }
    variables.replace_phis(kernel, &regions);
    let mut scheduler = Scheduler::new(kernel, together, warp, &regions, &mut variables);
    regions.all.iter().for_each(|region| scheduler.schedule(kernel, region));
    kernel.rewrite(|_, it| {
        if matches!(it.op, Op::Spin(_) | Op::Hold) { Rewrite::Remove } else { Rewrite::Keep }
    });
    variables.restore_values(kernel);
    needs_whole_warps
}

fn join_exits(kernel: &mut Function) {
    let (blocks, exit) = (kernel.block_ids(), kernel.add_block());
    for block in blocks {
        if kernel[block].terminator.successors().is_empty() {
            kernel[block].terminator = Terminator::Jump(exit);
        }
    }
    kernel[exit].terminator = Terminator::Return(None);
}
