//! Warps on Intel GPUs: subgroups of 32, whose lanes run in lock step.

use crate::ir::{Intrinsic, Module, Op, Rewrite, Type, Warp};

pub(crate) fn run(module: &mut Module) {
    module.rewrite(|b, instruction| match (instruction.intrinsic(), &instruction.operands[..]) {
        (Some(Intrinsic::WarpBarrier), _) => b.emit(Op::SubgroupBarrier, &[], None).into(),
        (Some(Intrinsic::Ballot), &[mask, predicate]) => {
            let (mask, predicate) = (b.mask_or_all(mask), b.ne(predicate, 0u32));
            let votes = b.value(Op::SubgroupBallot, &[predicate], Type::I32);
            Rewrite::Replace(b.and(votes, mask))
        }
        (Some(intrinsic), &[_, value, operand, width]) if let Some(kind) = intrinsic.shuffle() => {
            let lane = b.query(Intrinsic::Lane, &[]);
            let source = b.shuffle_source(Warp::Narrow, kind, lane, operand, width);
            let taken = b.value(Op::SubgroupShuffle, &[value, source], Type::I32);
            // A lane that is not here gives 0, as on AMD's hardware.
            let active = b.value(Op::SubgroupBallot, &[true.into()], Type::I32);
            let active = b.lshr(active, source);
            let active = b.and(active, 1u32);
            Rewrite::Replace(b.mul(taken, active))
        }
        _ => Rewrite::Keep,
    });
}
