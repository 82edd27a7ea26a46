//! Finds the lanes of a maskless warp operation where they cannot take turns: a vote at each branch
//! on the way there says who comes.
//!
//! That works where branches nest as `if` and `while` do. It makes lanes wait only for those that
//! are on their way to the same place, so it suits kernels with waiting loops.

use crate::analysis::flow::{Dominators, Graph};
use crate::analysis::loops::{Loop, Loops};
use crate::analysis::uniformity::{Divergence, reaches_collective};
use crate::ir::{BlockId, Builder, Function, Intrinsic, Op, Terminator, Type, Value};
use std::collections::{BTreeMap, HashMap, HashSet};

pub(super) fn add(kernel: &mut Function, divergence: &Divergence) {
    let has_maskless =
        |block: &BlockId| kernel[*block].instructions.iter().any(|it| it.is_maskless());
    let wanted: Vec<_> = kernel.block_ids().filter(has_maskless).collect();
    if wanted.is_empty() {
        return;
    }
    let structure = Structure::of(kernel, divergence);
    let mut sources = BTreeMap::new();
    for &block in &wanted {
        sources.extend(structure.trace(block, &sources).into_iter().flatten());
    }
    for (block, mask) in structure.compute_masks(kernel, &sources) {
        kernel[block].set_masks(mask);
    }
}

/// Which lanes come to a block, other than round a loop that it heads.
#[derive(Clone, Copy)]
enum Arrival {
    All,
    /// All that were in this earlier block.
    Same(BlockId),
    /// Those that this block, the only way in, sends.
    Sent(BlockId),
}

#[derive(Clone, Copy)]
struct Source {
    arrival: Arrival,
    latch: Option<BlockId>,
}

struct Structure<'a> {
    /// Without the paths on which a thread only finishes.
    graph: Graph,
    dominators: Dominators,
    loops: Loops,
    divergence: &'a Divergence,
}

impl<'a> Structure<'a> {
    fn of(kernel: &Function, divergence: &'a Divergence) -> Self {
        let remains = reaches_collective(kernel);
        let mut successors = Graph::of(kernel).successors;
        successors.iter_mut().for_each(|targets| targets.retain(|it| remains[it.index()]));
        let graph = Graph::new(successors, BlockId::ENTRY);
        Self { dominators: Dominators::new(&graph), loops: Loops::find(&graph), graph, divergence }
    }

    /// The sources that `block`'s mask needs beyond the known ones, if every one can be found.
    fn trace(
        &self,
        block: BlockId,
        known: &BTreeMap<BlockId, Source>,
    ) -> Option<BTreeMap<BlockId, Source>> {
        let (mut found, mut pending) = (BTreeMap::new(), vec![block]);
        while let Some(block) = pending.pop() {
            if !known.contains_key(&block) && !found.contains_key(&block) {
                let source = self.source(block)?;
                if let Arrival::Same(earlier) | Arrival::Sent(earlier) = source.arrival {
                    pending.push(earlier);
                }
                pending.extend(source.latch);
                found.insert(block, source);
            }
        }
        Some(found)
    }

    /// The loops that hold a block, the innermost first.
    fn around(&self, block: BlockId) -> impl Iterator<Item = &Loop> {
        self.loops.loops.iter().filter(move |it| self.loops.contains(it, block))
    }

    fn source(&self, block: BlockId) -> Option<Source> {
        if !self.divergence.is_divergent(block) {
            return Some(Source { arrival: Arrival::All, latch: None });
        }
        if self.around(block).any(|it| !self.has_one_entry(it)) {
            return None;
        }
        let latch = match self.around(block).find(|it| it.header == block) {
            Some(headed) if headed.latches.len() == 1 => Some(headed.latches[0]),
            Some(_) => return None,
            None => None,
        };
        let level = self.around(block).find(|it| it.header != block);
        let header_of = |this: Option<&Loop>| this.map(|it| it.header);
        let is_level = |other: &BlockId| header_of(self.around(*other).next()) == header_of(level);
        let above = std::iter::successors(Some(block), |it| self.dominators.immediate(*it))
            .skip(1)
            .find(is_level)?;
        let mut entries = self.graph.predecessors[block.index()].iter();
        let arrival = if self.always_leads(above, block, level) {
            Arrival::Same(above)
        } else if entries.all(|it| *it == above || Some(*it) == latch) {
            Arrival::Sent(above)
        } else {
            return None;
        };
        Some(Source { arrival, latch })
    }

    fn has_one_entry(&self, this: &Loop) -> bool {
        self.loops.blocks(this).iter().all(|it| self.dominators.dominates(this.header, *it))
    }

    /// Whether every path from `from` gets to `to` within this round of `level`.
    fn always_leads(&self, from: BlockId, to: BlockId, level: Option<&Loop>) -> bool {
        let ends_round = |next: &BlockId| {
            level.is_some_and(|it| *next == it.header || !self.loops.contains(it, *next))
        };
        // A path that stays in an inner loop for good does not get there either.
        let leads = |this: &Loop| {
            let mut successors =
                self.loops.blocks(this).iter().flat_map(|it| &self.graph.successors[it.index()]);
            successors.any(|next| !self.loops.contains(this, *next))
        };
        let (mut seen, mut pending) = (HashSet::from([to]), vec![from]);
        while let Some(block) = pending.pop() {
            let successors = &self.graph.successors[block.index()];
            let inner = self.around(block).next().filter(|it| it.header == block && block != from);
            if successors.is_empty()
                || successors.iter().any(ends_round)
                || !inner.is_none_or(leads)
            {
                return false;
            }
            pending.extend(successors.iter().filter(|it| seen.insert(**it)));
        }
        true
    }

    fn compute_masks(
        &self,
        kernel: &mut Function,
        sources: &BTreeMap<BlockId, Source>,
    ) -> HashMap<BlockId, Value> {
        let (mut masks, mut headers) = (HashMap::new(), Vec::new());
        for (&block, source) in self.graph.order.iter().filter_map(|it| sources.get_key_value(it)) {
            let mut mask = match source.arrival {
                Arrival::All => u32::MAX.into(),
                Arrival::Same(earlier) => masks[&earlier],
                Arrival::Sent(earlier) => self.sent(kernel, masks[&earlier], earlier, block),
            };
            if let Some(latch) = source.latch {
                let entries = self.graph.predecessors[block.index()].clone();
                let operands = vec![mask; entries.len()];
                let place = entries.iter().position(|it| *it == latch).expect("it is one of them");
                mask = Builder::new(kernel, block).value(Op::Phi(entries), &operands, Type::I32);
                kernel[block].instructions.rotate_right(1);
                headers.push((block, latch, place));
            }
            masks.insert(block, mask);
        }
        for (header, latch, place) in headers {
            let again = self.sent(kernel, masks[&latch], latch, header);
            kernel[header].instructions[0].operands[place] = again;
        }
        masks
    }

    /// Which of the `lanes` in `from` go on to `to`.
    fn sent(&self, kernel: &mut Function, lanes: Value, from: BlockId, to: BlockId) -> Value {
        if self.graph.successors[from.index()].len() == 1 {
            return lanes;
        }
        let terminator = kernel[from].terminator.clone();
        let b = &mut Builder::new(kernel, from);
        let goes = |target: BlockId| Value::from(u32::from(target == to));
        let vote = match terminator {
            Terminator::Branch { condition, if_true, if_false } => {
                b.select(condition, goes(if_true), goes(if_false))
            }
            Terminator::Switch { selector, cases, default } => {
                let selector = b.resize(selector, Type::I64);
                cases.iter().fold(goes(default), |otherwise, &(key, target)| {
                    let matches = b.eq(selector, key);
                    b.select(matches, goes(target), otherwise)
                })
            }
            _ => unreachable!("it has several successors"),
        };
        b.query(Intrinsic::Ballot, &[lanes, vote])
    }
}
