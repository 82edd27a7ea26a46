//! Keeping a warp's lanes together costs votes only where they may really be apart.

use crate::harness::{NVIDIA, bundle, lower_with, target};
use crate::kernels::{kernel, parameter, thread};
use spirv_passes::ir::*;
use spirv_passes::{BlockShapes, CodeObject, Route};

/// How many votes the lowered kernel has, and the blocks that it is right for.
fn outcome(module: &Module) -> (usize, BlockShapes) {
    let (object, mut votes) = (CodeObject::parse(&bundle(module)).unwrap(), 0);
    let lowered = lower_with(&object, &target(NVIDIA, Route::OpenClC), &mut |_, module| {
        votes = module.instructions().filter(|it| it.op == Op::Ptx(Ptx::Ballot)).count();
    });
    (votes, lowered.unwrap().interface.blocks)
}

fn store_vote(b: &mut Builder, out: Value, own: Value) {
    let votes = b.query(Intrinsic::Ballot, &[0u32.into(), own]);
    b.store(out, votes);
}

#[test]
fn a_branch_on_the_warps_number_parts_no_whole_warp() {
    let below = |bound: u32| {
        let (votes, blocks) = outcome(&kernel(|_, b, out| {
            let own = thread(b);
            let is_low = b.ult(own, bound);
            b.when(is_low, |b| store_vote(b, out, own));
            b.intrinsic(Intrinsic::Barrier, &[]);
        }));
        (votes, blocks.contains([96, 2, 1]), blocks.contains([48, 2, 1]))
    };
    assert_eq!(below(32), (1, true, false));
    assert_eq!(below(16), (2, true, true));
}

#[test]
fn lanes_meet_after_an_inner_loop_of_the_last_loop() {
    // The order of a branch's sides decides which latch comes last.
    for goes_on_if_true in [false, true] {
        let module = kernel(|_, b, out| {
            let (rounds, own) = (parameter(b, Type::I32), thread(b));
            let steps = b.allocate(Type::I32.layout());
            b.repeat([0u32.into()], |b, [round]| {
                b.store(steps, round);
                let [search, latch, found] = std::array::from_fn(|_| b.function.add_block());
                b.terminate(Terminator::Jump(search));
                b.block = search;
                let seen = b.load(Type::I32, steps);
                let condition = b.ult(seen, own);
                let (if_true, if_false) =
                    if goes_on_if_true { (latch, found) } else { (found, latch) };
                b.terminate(Terminator::Branch { condition, if_true, if_false });
                b.block = latch;
                let more = b.add(seen, 1u32);
                b.store(steps, more);
                b.terminate(Terminator::Jump(search));
                b.block = found;
                store_vote(b, out, own);
                let next = b.add(round, 1u32);
                ([next], b.ult(next, rounds))
            });
        });
        assert_eq!(outcome(&module).0, 1);
    }
}
