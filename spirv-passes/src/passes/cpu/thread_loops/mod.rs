//! Runs a block in one work-item, as loops over its threads from one barrier to the next.
//!
//! This is what a CPU driver does with barriers, for drivers that do it wrongly. The whole block
//! must reach each barrier. A *region* is the code from the start, or from a barrier, up to the
//! barriers that can come next. Each gets a copy of that code inside a loop, which the driver's
//! compiler can vectorise.

mod carried;
mod memory;
mod region;

use crate::Geometry;
use crate::analysis::{liveness::live_into, spaces::Spaces};
use crate::ir::{BlockId, Builder, Function, MathOp, Module, Op, Rewrite, Terminator, Type};
use carried::Carried;
use region::Regions;
use region::{Cut, Tally};

/// Warp operations must have become barriers, and only the kernel may still read ambient values.
pub(crate) fn run(module: &mut Module) -> Geometry {
    let mut carried = Carried::classify(module, &Spaces::infer(module));
    memory::drop_shared_atomics(module);
    let globals = module.globals.clone();
    let kernel = module.kernel_mut();
    // No promise about one thread's accesses holds across the threads.
    kernel.parameters.iter_mut().for_each(|it| it.no_alias = false);
    memory::give_each_thread_its_variables(kernel);
    memory::make_shared_private(kernel, &globals);
    let mut b = Builder::new(kernel, BlockId::ENTRY);
    let [votes, result] = [(); 2].map(|()| b.allocate(Type::I32.layout()));
    let tally = Tally { votes, result };
    let start = split_entry(kernel);
    let cuts = cut_at_barriers(kernel, tally);

    let starts: Vec<_> = [start].into_iter().chain(cuts.iter().map(|it| it.resume)).collect();
    let live = live_into(kernel, &starts);
    carried.demote(kernel, &live);
    Regions { starts, cuts, live, carried, tally }.build(kernel);
    Geometry::Looped
}

/// Leaves only the allocations in the entry block, and returns the block with the rest.
fn split_entry(kernel: &mut Function) -> BlockId {
    let start = kernel.add_block();
    let entry = std::mem::take(&mut kernel[BlockId::ENTRY]);
    let (allocations, rest) =
        entry.instructions.into_iter().partition(|it| matches!(it.op, Op::Allocate(_)));
    (kernel[BlockId::ENTRY].instructions, kernel[start].instructions) = (allocations, rest);
    kernel.move_terminator(entry.terminator, BlockId::ENTRY, start);
    kernel[BlockId::ENTRY].terminator = Terminator::Jump(start);
    start
}

fn cut_at_barriers(kernel: &mut Function, tally: Tally) -> Vec<Cut> {
    let mut cuts = Vec::new();
    kernel.rewrite(|b, instruction| {
        if !instruction.is_barrier() {
            return Rewrite::Keep;
        }
        if let Some(&predicate) = instruction.operands.first() {
            let vote = b.math(MathOp::u_min, &[predicate, 1u32.into()]);
            let votes = b.load(Type::I32, tally.votes);
            let votes = b.add(votes, vote);
            b.store(tally.votes, votes);
        }
        let (from, resume) = b.pause();
        cuts.push(Cut { from, resume });
        // The count keeps its name, under which it is known to be the same in every thread.
        let mut count = instruction.clone();
        (count.op, count.operands) = (Op::Load { align: 4, volatile: false }, vec![tally.result]);
        count.result.into_iter().for_each(|_| b.push(count.clone()));
        Rewrite::Remove
    });
    cuts
}
