//! Warp operations as the device's own instructions.

use crate::ir::{
    Builder, Function, Instruction, Intrinsic, MathOp, Module, Op, Ptx, Rewrite, Shuffle, Type,
    Value,
};
use std::collections::HashMap;

pub(crate) fn run(module: &mut Module) {
    module.functions.iter_mut().for_each(share_counts_of_lanes);
    module.rewrite(lower);
}

/// A whole warp's vote for true gives the lanes that are still running, which within a block stay
/// the same. AMD's moves between lanes each take one.
fn share_counts_of_lanes(function: &mut Function) {
    let is_count = |it: &&Instruction| {
        it.intrinsic() == Some(Intrinsic::Ballot) && it.operands == [u32::MAX.into(), 1u32.into()]
    };
    let mut replacements = HashMap::new();
    for block in &mut function.blocks {
        let mut counts = block.instructions.iter().filter(is_count).filter_map(|it| it.result);
        let Some(first) = counts.next() else { continue };
        replacements.extend(counts.map(|it| (it, first.into())));
        block.instructions.retain(|it| !it.result.is_some_and(|it| replacements.contains_key(&it)));
    }
    function.replace_values(&replacements);
}

fn lower(b: &mut Builder, instruction: &Instruction) -> Rewrite {
    let Some(intrinsic) = instruction.intrinsic() else { return Rewrite::Keep };
    let mut operands = instruction.operands.clone();
    if intrinsic.is_warp_operation() {
        operands[0] = explicit_mask(b, operands[0]);
    }
    let operation = match intrinsic {
        Intrinsic::Lane => Ptx::Lane,
        Intrinsic::WarpBarrier => Ptx::WarpBarrier,
        Intrinsic::Ballot => Ptx::Ballot,
        Intrinsic::BarrierCount => Ptx::BarrierCount,
        _ if let Some(kind) = intrinsic.shuffle() => {
            // The lanes of a segment share the bits in the second byte; the first bounds the source.
            let width = b.math(MathOp::u_min, &[operands[3], 32u32.into()]);
            let segment = b.sub(32u32, width);
            let segment = b.shl(segment, 8u32);
            operands[3] = b.or(segment, if kind == Shuffle::Up { 0u32 } else { 31 });
            Ptx::Shuffle(kind)
        }
        _ => return Rewrite::Keep,
    };
    b.emit(Op::Ptx(operation), &operands, instruction.result.map(|_| Type::I32)).into()
}

fn explicit_mask(b: &mut Builder, mask: Value) -> Value {
    if mask.bits().is_some_and(|bits| bits != 0) {
        return mask;
    }
    let active = b.ptx(Ptx::ActiveMask, &[], Type::I32);
    let is_implicit = b.eq(mask, 0u32);
    b.select(is_implicit, active, mask)
}
