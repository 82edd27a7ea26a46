//! Warp operations and counting barriers as an exchange through local memory, between barriers.
//!
//! The whole block must reach each one together.

use crate::analysis::tier::Tier;
use crate::ir::{
    AtomicOp, Builder, Global, Intrinsic, Layout, MathOp, Module, Rewrite, Scope, Type, Value,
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
    let slots = Value::Global(module.add_global(Global::Shared(SLOTS)));
    module.rewrite(|b, instruction| match (instruction.intrinsic(), &instruction.operands[..]) {
        (Some(Intrinsic::WarpBarrier), _) => b.intrinsic(Intrinsic::Barrier, &[]).into(),
        (Some(Intrinsic::BarrierCount), &[predicate]) if counts => {
            Rewrite::Replace(count(b, slots, predicate))
        }
        (Some(Intrinsic::Ballot), &[mask, predicate]) => {
            let (mask, votes) = (b.mask_or_all(mask), ballot(b, slots, predicate));
            Rewrite::Replace(b.and(votes, mask))
        }
        (Some(intrinsic), &[_, value, operand, width]) if let Some(kind) = intrinsic.shuffle() => {
            Rewrite::Replace(exchange(b, slots, value, |b, thread, threads| {
                let (lane, first) = (b.and(thread, 31u32), b.and(thread, !31u32));
                let source = b.shuffle_source(kind, lane, operand, width);
                let source = b.or(first, source);
                let slot = b.element(slots, source, 4u64);
                let (exists, taken) = (b.ult(source, threads), b.load(Type::I32, slot));
                b.select(exists, taken, 0u32)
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
    read: impl FnOnce(&mut Builder, Value, Value) -> Value,
) -> Value {
    let (thread, _) = b.flat_thread();
    let own = b.element(slots, thread, 4u64);
    b.store(own, value);
    b.intrinsic(Intrinsic::Barrier, &[]);
    // Found again, so that the driver need not keep them across the barrier.
    let (thread, threads) = b.flat_thread();
    let result = read(b, thread, threads);
    b.intrinsic(Intrinsic::Barrier, &[]);
    result
}

fn ballot(b: &mut Builder, slots: Value, predicate: Value) -> Value {
    let (lane, vote) =
        (b.query(Intrinsic::Lane, &[]), b.math(MathOp::u_min, &[predicate, 1u32.into()]));
    let vote = b.shl(vote, lane);
    exchange(b, slots, vote, |b, thread, threads| {
        let first = b.and(thread, !31u32);
        let end = b.add(first, 32u32);
        let end = b.math(MathOp::u_min, &[end, threads]);
        let [_, votes] = b.repeat([first, 0u32.into()], |b, [index, votes]| {
            let slot = b.element(slots, index, 4u64);
            let (vote, next) = (b.load(Type::I32, slot), b.add(index, 1u32));
            ([next, b.or(votes, vote)], b.ult(next, end))
        });
        votes
    })
}

fn count(b: &mut Builder, slots: Value, predicate: Value) -> Value {
    exchange(b, slots, 0u32.into(), |b, _, _| {
        let holds = b.ne(predicate, 0u32);
        b.when(holds, |b| _ = b.atomic(AtomicOp::Add, Scope::Block, &[slots, 1u32.into()]));
        b.intrinsic(Intrinsic::Barrier, &[]);
        b.load(Type::I32, slots)
    })
}
