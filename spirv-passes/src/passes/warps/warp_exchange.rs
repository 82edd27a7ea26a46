//! Warp operations and counting barriers as an exchange through local memory, between barriers.
//!
//! The whole block must reach each one together.

use crate::analysis::tier::Tier;
use crate::ir::{
    AtomicOp, Builder, Global, Intrinsic, Layout, MathOp, Module, Rewrite, Scope, Type, Value, Warp,
};

/// A word for each thread of the largest block.
const SLOTS: Layout = Layout { size: 4 * 1024, align: 128 };

pub(crate) fn run(module: &mut Module, tier: Tier) {
    // A loop over the threads counts by itself.
    let counts = tier != Tier::Loops;
    let is_exchange =
        |it: Intrinsic| it.is_warp_operation() || counts && it == Intrinsic::BarrierCount;
    if !module.instructions().any(|it| it.intrinsic().is_some_and(is_exchange)) {
        return;
    }
    let (warp, slots) = (module.warp, Value::Global(module.add_global(Global::Shared(SLOTS))));
    module.rewrite(|b, instruction| match (instruction.intrinsic(), &instruction.operands[..]) {
        (Some(Intrinsic::WarpBarrier), _) => b.intrinsic(Intrinsic::Barrier, &[]).into(),
        (Some(Intrinsic::BarrierCount), &[predicate]) if counts => {
            Rewrite::Replace(count(b, slots, predicate))
        }
        (Some(Intrinsic::Ballot), &[mask, predicate]) => {
            let (mask, votes) = (b.mask_or_all(mask), ballot(b, warp, slots, predicate));
            Rewrite::Replace(b.and(votes, mask))
        }
        (Some(intrinsic), &[_, value, operand, width]) if let Some(kind) = intrinsic.shuffle() => {
            Rewrite::Replace(exchange(b, slots, value, |b, position| {
                let lane = b.and(position.0, warp.lanes() - 1);
                let source = b.shuffle_source(warp, kind, lane, operand, width);
                b.slot_of_lane(warp, slots, position, source)
            }))
        }
        _ => Rewrite::Keep,
    });
}

/// Publishes `value`, then lets `read` look at the slots with the thread's index and the count.
fn exchange(
    b: &mut Builder,
    slots: Value,
    value: Value,
    read: impl FnOnce(&mut Builder, (Value, Value)) -> Value,
) -> Value {
    let (thread, _) = b.flat_thread();
    let own = b.element(slots, thread, 4u64);
    b.store(own, value);
    b.intrinsic(Intrinsic::Barrier, &[]);
    // Found again, so that the driver need not keep them across the barrier.
    let position = b.flat_thread();
    let result = read(b, position);
    b.intrinsic(Intrinsic::Barrier, &[]);
    result
}

fn ballot(b: &mut Builder, warp: Warp, slots: Value, predicate: Value) -> Value {
    let (vote, ty) = (b.math(MathOp::u_min, &[predicate, 1u32.into()]), warp.mask_type());
    exchange(b, slots, vote, |b, (thread, threads)| {
        let first = b.and(thread, !(warp.lanes() - 1));
        let left = b.sub(threads, first);
        let lanes = b.math(MathOp::u_min, &[left, warp.lanes().into()]);
        let [_, votes] = b.repeat([0u32.into(), Value::zero(ty)], |b, [lane, votes]| {
            let source = b.add(first, lane);
            let slot = b.element(slots, source, 4u64);
            let (vote, next) = (b.load(Type::I32, slot), b.add(lane, 1u32));
            let [vote, place] = [vote, lane].map(|it| b.resize(it, ty));
            let vote = b.shl(vote, place);
            ([next, b.or(votes, vote)], b.ult(next, lanes))
        });
        votes
    })
}

fn count(b: &mut Builder, slots: Value, predicate: Value) -> Value {
    exchange(b, slots, 0u32.into(), |b, _| {
        let holds = b.ne(predicate, 0u32);
        b.when(holds, |b| _ = b.atomic(AtomicOp::Add, Scope::Block, &[slots, 1u32.into()]));
        b.intrinsic(Intrinsic::Barrier, &[]);
        b.load(Type::I32, slots)
    })
}
