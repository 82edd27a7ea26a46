//! Warps on NVIDIA: the device's own instructions.

use crate::ir::{Builder, Instruction, Intrinsic, MathOp, Module, Rewrite, Shuffle, Type, Value};

pub(crate) fn run(module: &mut Module) {
    module.rewrite(lower);
}

fn lower(b: &mut Builder, instruction: &Instruction) -> Rewrite {
    let Some(intrinsic) = instruction.intrinsic() else { return Rewrite::Keep };
    let mut operands = instruction.operands.clone();
    if intrinsic.is_warp_operation() {
        operands[0] = explicit_mask(b, operands[0]);
    }
    let text = match intrinsic {
        Intrinsic::Lane => return Rewrite::Replace(b.ptx("mov.u32 %0, %%laneid;", &[], Type::I32)),
        Intrinsic::WarpBarrier => "bar.warp.sync %0;".into(),
        Intrinsic::Ballot => {
            "{ .reg .pred p; setp.ne.u32 p, %2, 0; vote.sync.ballot.b32 %0, p, %1; }".into()
        }
        Intrinsic::BarrierCount => {
            "{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }".into()
        }
        _ if let Some(kind) = intrinsic.shuffle() => {
            // The lanes of a segment share the bits in the second byte; the first bounds the source.
            let width = b.math(MathOp::u_min, &[operands[3], 32u32.into()]);
            let segment = b.sub(32u32, width);
            let segment = b.shl(segment, 8u32);
            operands[3] = b.or(segment, if kind == Shuffle::Up { 0u32 } else { 31 });
            let mode = match kind {
                Shuffle::Index => "idx",
                Shuffle::Up => "up",
                Shuffle::Down => "down",
                Shuffle::Xor => "bfly",
            };
            format!("shfl.sync.{mode}.b32 %0, %2, %3, %4, %1;")
        }
        _ => return Rewrite::Keep,
    };
    b.volatile_ptx(text, &operands, instruction.result.map(|_| Type::I32)).into()
}

fn explicit_mask(b: &mut Builder, mask: Value) -> Value {
    if mask.bits().is_some_and(|bits| bits != 0) {
        return mask;
    }
    let active =
        b.volatile_ptx("activemask.b32 %0;", &[], Some(Type::I32)).expect("it has a result");
    let is_implicit = b.eq(mask, 0u32);
    b.select(is_implicit, active, mask)
}
