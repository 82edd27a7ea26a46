//! Gives each maskless warp operation the lanes that the program's structure brings there.
//!
//! NVIDIA's lanes need not meet again where paths join, so the active mask may hold only some of
//! them. In divergent code lanes take turns instead. At each stop a lane offers the stop's rank to the whole
//! warp, which PTX allows from different places, and those with the lowest go on together.

mod votes;

use crate::analysis::uniformity::Divergence;
use crate::analysis::{flow::Graph, loops::Loops, spaces::Spaces, waits::Waits};
use crate::ir::{
    BlockId, Builder, Function, FunctionId, Instruction, Intrinsic, Module, Type, Value,
};
use crate::{Driver, Target};
use std::collections::BTreeSet;

pub(crate) fn run(module: &mut Module, target: &Target) {
    let spaces = Spaces::infer(module);
    let divergence = Divergence::of_remaining_threads(module, &spaces);
    let kernel = module.kernel_mut();
    // Every lane comes to these or exits.
    for block in kernel.block_ids().filter(|it| !divergence.is_divergent(*it)) {
        kernel[block].set_masks(u32::MAX.into());
    }
    // Taking turns needs `redux`, and a lane that holds a lock must not wait for those that want it.
    if matches!(target.driver, Driver::Nvidia { compute_capability: 80.. })
        && Waits::new(module, &spaces).waiting_loops(FunctionId(0)).is_empty()
    {
        add_stops(module.kernel_mut(), &divergence);
    } else {
        votes::add(module.kernel_mut(), &divergence);
    }
}

fn add_stops(kernel: &mut Function, divergence: &Divergence) {
    let divergent_with = |test: fn(&Instruction) -> bool| {
        let has = |block: &BlockId| {
            divergence.is_divergent(*block) && kernel[*block].instructions.iter().any(test)
        };
        kernel.block_ids().filter(has).collect::<BTreeSet<_>>()
    };
    if divergent_with(Instruction::is_maskless).is_empty() {
        return;
    }
    // Every collective is a stop, or its lanes would wait for some that wait for a turn.
    let mut stops = divergent_with(Instruction::is_collective);
    // The lanes that bypass those must stop too, where all meet again.
    let meetings = stops.iter().filter_map(|&stop| {
        std::iter::successors(Some(stop), |it| divergence.meeting(*it))
            .find(|it| !divergence.is_divergent(*it))
    });
    stops.extend(meetings.collect::<Vec<_>>());

    let loops = Loops::find(&Graph::of(kernel));
    let (mut ranks, mut ending) = (0.., loops.loops.iter().peekable());
    let mut places = Vec::new();
    for (position, block) in loops.order.iter().enumerate() {
        places.extend(stops.get(block).copied().zip(ranks.next()));
        while let Some(this) = ending.next_if(|it| it.span.end == position + 1) {
            let may_part = stops.contains(&this.header) || divergence.is_divergent(this.header);
            if may_part && loops.blocks(this).iter().any(|it| stops.contains(it)) {
                // The next round must wait for the lanes that are still in this one.
                let rank = ranks.next();
                places.extend(
                    this.latches
                        .iter()
                        .filter_map(|latch| Some((kernel.split_edge(*latch, this.header), rank?))),
                );
            }
        }
    }
    for (block, rank) in places {
        stop(kernel, block, rank);
    }
}

fn stop(kernel: &mut Function, block: BlockId, rank: u32) {
    let (lanes, rest) = kernel.prepend_to(block, |b| take_turn(b, rank));
    kernel[rest].set_masks(lanes);
}

/// Waits until no lane offers a lower rank, and gives the lanes that offer this one.
fn take_turn(b: &mut Builder, rank: u32) -> Value {
    let [lanes] = b.repeat([0u32.into()], |b, _| {
        let lowest =
            b.volatile_ptx("redux.sync.min.u32 %0, %1, -1;", &[rank.into()], Some(Type::I32));
        let is_turn = b.eq(lowest.expect("it has a result"), rank);
        let vote = b.select(is_turn, 1u32, 0u32);
        ([b.query(Intrinsic::Ballot, &[u32::MAX.into(), vote])], b.not(is_turn))
    });
    lanes
}
