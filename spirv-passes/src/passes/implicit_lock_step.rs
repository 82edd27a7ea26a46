//! Puts a warp barrier where lanes seem to talk through shared memory without one.
//!
//! AMD's lanes run in lock step, so HIP code often stores, and then loads a neighbour's element
//! with no barrier and no `volatile`. A wrong guess here costs only time.

use crate::analysis::flow::Graph;
use crate::analysis::shared_access::{Access, Addresses};
use crate::analysis::{spaces::Spaces, uniformity::Divergence, waits::Waits};
use crate::ir::{BlockId, Builder, Function, FunctionId, Intrinsic, Module, Rewrite};
use std::collections::{BTreeMap, BTreeSet};

/// A block's index and an instruction's.
type Place = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hazard {
    LoadAfterStore,
    /// Every reduction has one, so it counts only in code that has the first kind too.
    StoreAfterLoad,
    /// One lane reuses an element that the others have just read.
    CommonStoreAfterLoad,
}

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
    separate(kernel, &accesses, &mut barriers, Hazard::LoadAfterStore);
    let mut before_branches = BTreeSet::new();
    if barriers.is_empty() {
        separate(kernel, &accesses, &mut barriers, Hazard::CommonStoreAfterLoad);
        before_branches = hoist(module, &spaces, &mut barriers);
    } else {
        separate(kernel, &accesses, &mut barriers, Hazard::StoreAfterLoad);
    }

    let places = kernel
        .blocks
        .iter()
        .enumerate()
        .flat_map(|(block, it)| (0..it.instructions.len()).map(move |index| (block, index)));
    let mut needs_barrier = places.map(|it| barriers.contains(&it)).collect::<Vec<_>>().into_iter();
    let add_barrier = |b: &mut Builder| _ = b.intrinsic(Intrinsic::WarpBarrier, &[0u32.into()]);
    module.kernel_mut().rewrite(|b, _| {
        if needs_barrier.next() == Some(true) {
            add_barrier(b);
        }
        Rewrite::Keep
    });
    for block in before_branches {
        add_barrier(&mut Builder::new(module.kernel_mut(), block));
    }
}

/// Takes barriers out of `if (lane == 0)`, where they would cost the kernel its tier. Gives the
/// blocks that are to end with one instead.
fn hoist(module: &Module, spaces: &Spaces, barriers: &mut BTreeSet<Place>) -> BTreeSet<BlockId> {
    if barriers.is_empty() {
        return BTreeSet::new();
    }
    let graph = Graph::of(module.kernel());
    let divergence = Divergence::of_all_threads(module, spaces);
    let mut branches = BTreeSet::new();
    barriers.retain(|&(block, _)| match graph.predecessors[block][..] {
        [only] if !divergence.is_divergent(only) => {
            branches.insert(only);
            false
        }
        _ => true,
    });
    branches
}

/// Adds each access that may follow another lane's in this way.
fn separate(
    kernel: &Function,
    accesses: &BTreeMap<Place, Access>,
    barriers: &mut BTreeSet<Place>,
    hazard: Hazard,
) {
    let stores_first = hazard == Hazard::LoadAfterStore;
    let is_hazard = |first: &Access, second: &Access| {
        first.may_cross_lanes(second)
            && (hazard != Hazard::CommonStoreAfterLoad || second.is_common_and_apart_from(first))
    };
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
                if second
                    .is_some_and(|it| pending.iter().any(|first| is_hazard(&accesses[first], it)))
                {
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
