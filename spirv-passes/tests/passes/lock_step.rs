//! Lock step costs a kernel a barrier only where two lanes may touch one byte, and always there.

use crate::harness::{NVIDIA, bundle, lower_with, target};
use crate::kernels::{kernel, parameter, shared, thread};
use spirv_passes::ir::*;
use spirv_passes::{BlockShapes, CodeObject, Driver::IntelCpu, Route};

/// How many warp barriers the kernel gets, and the blocks that it is then right for.
fn outcome(module: &Module) -> (usize, BlockShapes) {
    let (object, mut barriers) = (CodeObject::parse(&bundle(module)).unwrap(), 0);
    let lowered = lower_with(&object, &target(NVIDIA, Route::OpenClC), &mut |pass, module| {
        if pass == "lock_step" {
            barriers = module
                .instructions()
                .filter(|it| it.intrinsic() == Some(Intrinsic::WarpBarrier))
                .count();
        }
    });
    (barriers, lowered.unwrap().interface.blocks)
}

fn word(b: &mut Builder, array: Value, index: Value) -> Value {
    let index = b.resize(index, Type::I64);
    let bytes = b.mul(index, 4u64);
    b.offset(array, bytes)
}

/// Stores one word of shared memory, and then loads another.
fn store_and_load(warp: Warp, indices: impl FnOnce(&mut Builder) -> [Value; 2]) -> Module {
    kernel(|module, b, out| {
        module.warp = warp;
        let tile = shared(module);
        let [to, from] = indices(b).map(|it| word(b, tile, it));
        b.store(to, 1u32);
        let value = b.load(Type::I32, from);
        b.store(out, value);
    })
}

#[test]
fn the_width_decides_who_is_a_neighbour() {
    let distant = |b: &mut Builder| {
        let own = thread(b);
        [own, b.add(own, 32u32)]
    };
    assert_eq!(outcome(&store_and_load(Warp::Narrow, distant)).0, 0);
    assert_eq!(outcome(&store_and_load(Warp::Wide, distant)).0, 1);
}

#[test]
fn a_proof_holds_only_for_the_shapes_that_it_was_made_for() {
    let (barriers, blocks) = outcome(&store_and_load(Warp::Narrow, |b| [thread(b); 2]));
    assert!(barriers == 0 && blocks.contains([100, 1, 1]) && !blocks.contains([16, 16, 1]));

    let (barriers, blocks) = outcome(&store_and_load(Warp::Narrow, |b| {
        let (x, y) = (thread(b), b.query(Intrinsic::ThreadIndex, &[1u32.into()]));
        let row = b.mul(y, 8u32);
        [b.add(row, x); 2]
    }));
    assert!(barriers == 0 && blocks.contains([8, 8, 1]) && !blocks.contains([16, 16, 1]));
}

#[test]
fn only_an_update_that_neighbours_repeat_needs_a_build_for_wide_blocks() {
    for (axis, is_guarded, is_repeated) in
        [(0u32, false, false), (1, true, false), (1, false, true)]
    {
        let (barriers, blocks) = outcome(&kernel(|_, b, out| {
            let (own, index) = (thread(b), b.query(Intrinsic::ThreadIndex, &[axis.into()]));
            let takes_part = b.eq(if is_guarded { own } else { index }, 0u32);
            b.when(takes_part, |b| {
                let place = word(b, out, index);
                let value = b.load(Type::I32, place);
                let sum = b.add(value, 1u32);
                b.store(place, sum);
            });
        }));
        assert!(barriers == 0 && blocks.contains([1, 100, 1]));
        assert_eq!(blocks.contains([32, 4, 1]), !is_repeated);
    }
}

#[test]
fn plain_global_memory_needs_one_only_where_a_lane_gathers_its_warps_stores() {
    for (is_same_array, is_common, barriers) in
        [(true, true, 1), (true, false, 0), (false, true, 0)]
    {
        let module = kernel(|_, b, out| {
            let (other, own, chosen) =
                (parameter(b, Type::Ptr), thread(b), parameter(b, Type::I32));
            let (to, shifted) = (word(b, out, own), b.add(own, chosen));
            b.store(to, own);
            let array = if is_same_array { out } else { other };
            let from = word(b, array, if is_common { chosen } else { shifted });
            let (value, result) = (b.load(Type::I32, from), word(b, other, own));
            b.store(result, value);
        });
        assert_eq!(outcome(&module).0, barriers);
    }
}

#[test]
fn a_block_waits_for_a_broadcast_only_where_warps_take_turns_and_it_is_overwritten() {
    for (driver, is_broadcast, is_same_array, barriers) in [
        (IntelCpu, true, true, 2),
        (IntelCpu, false, true, 1),
        (IntelCpu, true, false, 1),
        (NVIDIA, true, true, 1),
    ] {
        let module = kernel(|module, b, _| {
            let (tile, other, own) = (shared(module), shared(module), thread(b));
            let [place, elsewhere] = [tile, other].map(|it| word(b, it, own));
            b.store(place, own);
            b.emit(Op::Intrinsic(Intrinsic::Barrier), &[], None);
            let value = b.load(Type::I32, if is_broadcast { tile } else { place });
            let sum = b.add(value, own);
            b.store(if is_same_array { place } else { elsewhere }, sum);
        });
        let (object, mut found) = (CodeObject::parse(&bundle(&module)).unwrap(), 0);
        let mut count = |pass: &str, module: &Module| {
            if ["waiting_loops", "broadcast_reads"].contains(&pass) {
                let kinds = module.instructions().map(Instruction::intrinsic);
                found = kinds.filter(|it| *it == Some(Intrinsic::Barrier)).count();
            }
        };
        lower_with(&object, &target(driver, Route::OpenClC), &mut count).unwrap();
        assert_eq!(found, barriers);
    }
}

#[test]
fn a_step_of_a_tree_needs_a_barrier_only_without_its_guard() {
    for is_guarded in [true, false] {
        let module = kernel(|module, b, _| {
            let (tile, own, stride) = (shared(module), thread(b), parameter(b, Type::I32));
            let (takes_part, other) =
                (b.ult(own, if is_guarded { stride } else { 32u32.into() }), b.add(own, stride));
            b.when(takes_part, |b| {
                let [to, from] = [own, other].map(|it| word(b, tile, it));
                let value = b.load(Type::I32, from);
                b.store(to, value);
            });
        });
        assert_eq!(outcome(&module).0, usize::from(!is_guarded));
    }
}

#[test]
fn a_loop_that_strides_by_the_block_needs_none() {
    for (step, barriers) in [(None, 0), (Some(256u32), 0), (Some(8), 1)] {
        let module = kernel(|module, b, _| {
            let (tile, own, count) = (shared(module), thread(b), parameter(b, Type::I32));
            let step =
                step.map_or_else(|| b.query(Intrinsic::BlockSize, &[0u32.into()]), Value::from);
            b.repeat([own], |b, [index]| {
                let (place, next) = (word(b, tile, index), b.add(index, step));
                b.store(place, own);
                ([next], b.ult(next, count))
            });
        });
        assert_eq!(outcome(&module).0, barriers);
    }
}

#[test]
fn a_histogram_needs_none_but_a_count_that_is_read_does() {
    for is_read in [false, true] {
        let module = kernel(|_, b, out| {
            let (input, own) = (parameter(b, Type::Ptr), thread(b));
            let place = word(b, input, own);
            let bin = b.load(Type::I32, place);
            let counter = word(b, out, bin);
            b.atomic(AtomicOp::Add, Scope::Device, &[counter, 1u32.into()]);
            let count = b.atomic(AtomicOp::Add, Scope::Device, &[out, own]);
            is_read.then(|| b.store(place, count));
        });
        assert_eq!(outcome(&module).0, usize::from(is_read));
    }
}

/// `((x * a + y * b + c) ^ d) & e`, for threads whose `x` is below `f`.
#[derive(Clone, Copy, Debug)]
struct Access([u32; 6]);

impl Access {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let mut pick = |choices: &[u32]| choices[rng.usize(..choices.len())];
        Self([
            pick(&[0, 1, 1, 2]),
            pick(&[0, 8, 16, 17, 32]),
            pick(&[0, 0, 1, 32, 64]),
            pick(&[0, 0, 0, 1, 32]),
            pick(&[!0, !0, 31]),
            pick(&[1, 4, 1024, 1024]),
        ])
    }

    fn index(self, x: u32, y: u32) -> Option<u32> {
        let [a, b, c, d, e, f] = self.0;
        (x < f).then_some(((x * a + y * b + c) ^ d) & e)
    }

    fn store(self, builder: &mut Builder, tile: Value) {
        let [a, b, c, d, e, f] = self.0;
        let (x, y) = (thread(builder), builder.query(Intrinsic::ThreadIndex, &[1u32.into()]));
        let (along, down, takes_part) = (builder.mul(x, a), builder.mul(y, b), builder.ult(x, f));
        let sum = builder.add(along, down);
        let sum = builder.add(sum, c);
        let flipped = builder.xor(sum, d);
        let index = builder.and(flipped, e);
        builder.when(takes_part, |b| {
            let place = word(b, tile, index);
            b.store(place, x);
        });
    }
}

#[test]
fn no_two_lanes_collide_where_no_barrier_was_put() {
    let (mut rng, mut proofs) = (fastrand::Rng::with_seed(13), 0);
    for _ in 0..60 {
        let first = Access::random(&mut rng);
        let (second, warp) = (
            if rng.bool() { first } else { Access::random(&mut rng) },
            [Warp::Narrow, Warp::Wide][rng.usize(..2)],
        );
        let (barriers, blocks) = outcome(&kernel(|module, b, _| {
            module.warp = warp;
            let tile = shared(module);
            [first, second].iter().for_each(|it| it.store(b, tile));
        }));
        let shapes = [[100, 1], [8, 8], [16, 16], [32, 4], [64, 2], [2, 64], [12, 6]];
        for [width, height] in
            shapes.into_iter().filter(|it| barriers == 0 && blocks.contains([it[0], it[1], 1]))
        {
            let index = |access: Access, thread: u32| access.index(thread % width, thread / width);
            let pairs = (0..width * height)
                .flat_map(|one| (0..width * height).map(move |other| (one, other)));
            for (one, other) in
                pairs.filter(|it| it.0 != it.1 && it.0 / warp.lanes() == it.1 / warp.lanes())
            {
                let collide =
                    index(first, one).is_some() && index(first, one) == index(second, other);
                assert!(!collide, "{first:?} and {second:?} in {width} by {height}");
            }
            proofs += 1;
        }
    }
    assert!(proofs > 20, "{proofs}");
}
