//! Puts a warp barrier where lanes seem to talk through shared memory without one.
//!
//! AMD's lanes run in lock step, so HIP code often stores, and then loads a neighbour's element
//! with no barrier and no `volatile`. A wrong guess here costs only time.

use crate::analysis::flow::Graph;
use crate::analysis::shared_access::{Access, Addresses};
use crate::analysis::{spaces::Spaces, waits::Waits};
use crate::ir::{Function, FunctionId, Intrinsic, Module, Rewrite};
use std::collections::{BTreeMap, BTreeSet};

/// A block's index and an instruction's.
type Place = (usize, usize);

pub(crate) fn run(module: &mut Module) {
    let (kernel, spaces) = (module.kernel(), Spaces::infer(module));
    // A lane that holds a lock must not wait for those that want it.
    if !Waits::new(module, &spaces).waiting_loops(FunctionId(0)).is_empty() {
        return;
    }
    let addresses = Addresses::new(kernel, &spaces);
    let instructions = kernel
        .block_ids()
        .flat_map(|id| kernel[id].instructions.iter().enumerate().map(move |it| (id, it)));
    let accesses = instructions
        .filter_map(|(id, (index, it))| Some(((id.index(), index), addresses.access(id, it)?)))
        .collect();

    let mut barriers = BTreeSet::new();
    separate(kernel, &accesses, &mut barriers, true);
    // A store after a load is in every reduction, so it counts only in code that is in lock step.
    if barriers.is_empty() {
        return;
    }
    separate(kernel, &accesses, &mut barriers, false);

    let places = kernel
        .blocks
        .iter()
        .enumerate()
        .flat_map(|(block, it)| (0..it.instructions.len()).map(move |index| (block, index)));
    let mut needs_barrier = places.map(|it| barriers.contains(&it)).collect::<Vec<_>>().into_iter();
    module.kernel_mut().rewrite(|b, _| {
        if needs_barrier.next() == Some(true) {
            b.intrinsic(Intrinsic::WarpBarrier, &[0u32.into()]);
        }
        Rewrite::Keep
    });
}

/// Adds the loads that may follow another lane's store or, without `stores_first`, the reverse.
fn separate(
    kernel: &Function,
    accesses: &BTreeMap<Place, Access>,
    barriers: &mut BTreeSet<Place>,
    stores_first: bool,
) {
    let graph = Graph::of(kernel);
    let mut pending_at = vec![BTreeSet::new(); kernel.blocks.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &graph.order {
            let mut pending = pending_at[block.index()].clone();
            for (index, instruction) in kernel[block].instructions.iter().enumerate() {
                let (place, access) =
                    ((block.index(), index), accesses.get(&(block.index(), index)));
                let second = access.filter(|it| it.is_store != stores_first);
                if second.is_some_and(|it| {
                    pending.iter().any(|first| accesses[first].may_cross_lanes(it))
                }) {
                    barriers.insert(place);
                }
                if instruction.is_collective() || barriers.contains(&place) {
                    pending.clear();
                }
                pending.extend(access.filter(|it| it.is_store == stores_first).map(|_| place));
            }
            for next in &graph.successors[block.index()] {
                pending.iter().for_each(|it| changed |= pending_at[next.index()].insert(*it));
            }
        }
    }
}
