//! Marks the loops in which a thread may wait for another, and says how long the lanes that are
//! ahead of such a thread hold back for it.
//!
//! In lock step they would hold back for good. That is right unless they are the ones that will end
//! the wait, as when lanes of one warp take turns at a lock, which CUDA allows. So a lane that may
//! be on its way to a release goes on after a time: see [`Patience`].

use crate::analysis::releases::{self, Zone, changes_memory};
use crate::analysis::{loops::Loops, spaces::Spaces, waits::Waits};
use crate::ir::flow::Graph;
use crate::ir::{
    BlockId, Builder, Function, FunctionId, Instruction, IntOp, Module, Op, Patience, Type, Value,
};

/// Every waiting loop that matters must have been inlined into the kernel. With `only_for_warps`,
/// the device lets waiting threads give way by itself, and marks only serve warp operations.
pub(crate) fn run(module: &mut Module, only_for_warps: bool) {
    if only_for_warps && !module.instructions().any(Instruction::is_warp_operation) {
        return;
    }
    let spaces = Spaces::infer(module);
    if Waits::new(module, &spaces).of(FunctionId(0)).is_empty() {
        return;
    }
    let kernel = module.kernel_mut();
    for this in Loops::find(&Graph::of(kernel)).loops {
        kernel.join_back_edges(this.header, &this.latches);
    }
    // A block is then wholly before or after each release, and each barrier.
    kernel.split_blocks(|_| false, |it| changes_memory(it) || it.is_collective());
    let zones = releases::zones(module);
    mark(module.kernel_mut(), &zones);
}

fn mark(kernel: &mut Function, zones: &[Zone]) {
    let loops = Loops::find(&Graph::of(kernel));
    let has_maskless =
        |block: &BlockId| kernel[*block].instructions.iter().any(Instruction::is_maskless);
    let operations = kernel.block_ids().filter(has_maskless);
    // A lane that went round would meet lanes that are a round behind.
    let with_operations = loops.loops.iter().filter(|it| loops.blocks(it).iter().any(has_maskless));
    let holds: Vec<_> = operations.chain(with_operations.map(|it| it.latches[0])).collect();

    // A bit for each loop that the lane has been through, and not released since.
    let passed = kernel.prepend(|b| {
        let passed = b.allocate(Type::I32.layout());
        b.store(passed, 0u32);
        passed
    });
    for block in holds {
        let upstream = zones.iter().enumerate().filter(|it| it.1.downstream.contains(&block));
        let upstream: Vec<_> =
            upstream.map(|(number, zone)| (Patience::bit(number), zone)).collect();
        if !upstream.is_empty() {
            kernel.prepend_to(block, |b| hold(b, block, &upstream, passed));
        }
    }
    for (number, zone) in zones.iter().enumerate() {
        let bit = Patience::bit(number);
        let note = |b: &mut Builder, op, bits: u32| {
            let before = b.load(Type::I32, passed);
            let now = b.int(op, before, bits.into());
            b.store(passed, now);
        };
        kernel.prepend_to(zone.header, |b| note(b, IntOp::Or, bit));
        zone.give_back.iter().for_each(|it| note(&mut Builder::new(kernel, *it), IntOp::And, !bit));
        Builder::new(kernel, loops.headed_by(zone.header).latches[0]).emit(
            Op::Spin(bit),
            &[],
            None,
        );
    }
    kernel.promote(&[(passed, 0u32.into())]);
}

fn hold(b: &mut Builder, block: BlockId, upstream: &[(u32, &Zone)], passed: Value) {
    let bits = |test: &dyn Fn(&Zone) -> bool| {
        upstream.iter().filter(|it| test(it.1)).fold(0, |all, it| all | it.0)
    };
    let releasable = bits(&|it| it.blocks.contains(&block));
    let strict = bits(&|_| true) & !releasable;
    let mut operand = Patience::Long.operand(strict, releasable).into();
    for patience in [Patience::Short, Patience::None] {
        let loops = bits(&|it| it.blocks.contains(&block) && it.patience == patience);
        if loops != 0 {
            let passed = b.load(Type::I32, passed);
            let passed = b.and(passed, loops);
            let has_passed = b.ne(passed, 0u32);
            operand = b.select(has_passed, patience.operand(strict, releasable), operand);
        }
    }
    b.emit(Op::Hold, &[operand], None);
}
