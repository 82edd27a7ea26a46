//! Decides what a thread stores when it pauses, what it loads when it goes on, and where.
//!
//! A value keeps one place for as long as it lives. So a step stores only what it may have
//! computed, and loads only what it may need, however much else is live.

use crate::analysis::liveness::live_into;
use crate::ir::flow::Graph;
use crate::ir::{BlockId, Function, Layout, Value, ValueId};
use std::collections::{BTreeMap, BTreeSet};

type Values = BTreeSet<ValueId>;

/// A jump that is to become a return from the step function, and a way back in.
pub(super) struct Pause {
    pub rank: u32,
    pub from: BlockId,
    pub resume: BlockId,
}

pub(super) struct Frame {
    pub layout: Layout,
    /// Of each value that is live at some pause.
    pub offsets: BTreeMap<ValueId, u64>,
    /// For each pause.
    pub stored: Vec<Values>,
    pub loaded: Vec<Values>,
}

/// The values follow `variables` in the frame.
pub(super) fn plan(function: &Function, pauses: &[Pause], variables: Layout) -> Frame {
    let live = live_into(function, &pauses.iter().map(|it| it.resume).collect::<Vec<_>>());
    let Graph { mut successors, mut predecessors, .. } = Graph::of(function);
    for pause in pauses {
        successors[pause.from.index()].clear();
        predecessors[pause.resume.index()].clear();
    }

    let stored_at = |(pause, live): (&Pause, &Values)| {
        let blocks = reached(&predecessors, pause.from).into_iter();
        let results = blocks.flat_map(|it| &function[it].instructions).filter_map(|it| it.result);
        results.filter(|it| live.contains(it)).collect()
    };
    let stored: Vec<Values> = pauses.iter().zip(&live).map(stored_at).collect();

    let used_in = |block: BlockId| {
        let operands = function[block].instructions.iter().flat_map(|it| &it.operands).copied();
        operands.chain(function[block].terminator.operand()).filter_map(Value::local).collect()
    };
    let mut needed: Vec<Values> = function.block_ids().map(used_in).collect();
    // A step may reach the store by a path that does not compute the value.
    for (pause, stored) in pauses.iter().zip(&stored) {
        needed[pause.from.index()].extend(stored);
    }
    let loaded_at = |(pause, live): (&Pause, &Values)| {
        let blocks = reached(&successors, pause.resume).into_iter();
        blocks.flat_map(|it| needed[it.index()].intersection(live)).copied().collect()
    };
    let loaded = pauses.iter().zip(&live).map(loaded_at).collect();

    let mut layout = variables;
    let offsets = place(function, &live, &mut layout);
    Frame { layout, offsets, stored, loaded }
}

fn reached(edges: &[Vec<BlockId>], start: BlockId) -> BTreeSet<BlockId> {
    let (mut pending, mut seen) = (vec![start], BTreeSet::new());
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            pending.extend(&edges[block.index()]);
        }
    }
    seen
}

/// Values of one size share a place if no pause has both.
fn place(function: &Function, live: &[Values], frame: &mut Layout) -> BTreeMap<ValueId, u64> {
    let mut lives: BTreeMap<ValueId, BTreeSet<usize>> = BTreeMap::new();
    for (pause, values) in live.iter().enumerate() {
        values.iter().for_each(|it| _ = lives.entry(*it).or_default().insert(pause));
    }
    let mut lives: Vec<_> = lives.into_iter().collect();
    lives.sort_by_key(|(id, pauses)| {
        (std::cmp::Reverse(function.type_of(*id).bytes()), pauses.first().copied())
    });

    let mut places: Vec<(Layout, u64, BTreeSet<usize>)> = Vec::new();
    let mut offsets = BTreeMap::new();
    for (id, pauses) in lives {
        let layout = function.type_of(id).layout();
        let free = places.iter().position(|it| it.0 == layout && it.2.is_disjoint(&pauses));
        let index = free.unwrap_or_else(|| {
            places.push((layout, frame.append(layout), BTreeSet::new()));
            places.len() - 1
        });
        let (_, offset, taken) = &mut places[index];
        taken.extend(pauses);
        offsets.insert(id, *offset);
    }
    offsets
}
