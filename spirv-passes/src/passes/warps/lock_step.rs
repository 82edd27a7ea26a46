//! Makes each lane see its warp's earlier accesses, as where lanes run in lock step.
//!
//! It puts a warp barrier between any two accesses that lock step orders, unless no two lanes can
//! touch the same byte by them. A lane passes such a barrier only when every other lane has run all
//! that comes earlier in the order of [`Loops`](crate::analysis::loops::Loops), so that order decides
//! between the two sides of a branch too.

use crate::BlockShapes;
use crate::analysis::accesses::{self, Access};
use crate::analysis::lanes::{Facts, Footprint, Lanes};
use crate::analysis::{gathers, repeated_updates, spaces::Spaces};
use crate::ir::{BlockId, FunctionId, Instruction, Intrinsic, Module};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// What may have happened since an access.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Since {
    /// The outermost loop around it that has gone round.
    round: Option<usize>,
    fence: bool,
}

/// The accesses that some lane may still have to make, by their numbers.
type Pending = BTreeMap<usize, Since>;

fn include(pending: &mut Pending, access: usize, since: Since) {
    let known = pending.entry(access).or_default();
    *known = Since { round: known.round.max(since.round), fence: known.fence || since.fence };
}

/// Functions with shared, volatile or atomic accesses, or fences, must have been inlined. With
/// `shuffles_order`, each warp operation of a whole warp orders memory as a barrier does. Gives the
/// shapes of block that the result is right for, which with `any_block` is all.
pub(crate) fn run(module: &mut Module, any_block: bool, shuffles_order: bool) -> BlockShapes {
    let spaces = Spaces::infer(module);
    let mut repeated = repeated_updates::find(module, &spaces);
    // Such a kernel is most often meant for blocks that are one thread wide.
    let only_columns = !any_block && !repeated.is_empty();
    if only_columns {
        repeated.clear();
    }
    let is_covered = |it| accesses::is_covered(&spaces, FunctionId(0), it);
    let facts = Facts::new(module, &spaces);
    let gathers = gathers::find(&facts);
    if repeated.is_empty() && gathers.is_empty() && !module.kernel().instructions().any(is_covered)
    {
        return BlockShapes::ANY.columns_if(only_columns);
    }
    let accesses = accesses::find(&facts, &repeated, &gathers);
    let mut lanes = Lanes::new(&facts, any_block);
    let footprints = (accesses.iter())
        .map(|it| it.address.map(|(address, bytes)| lanes.footprint(it.block, address, bytes)))
        .collect();
    let mut search = Search {
        facts: &facts,
        lanes,
        accesses,
        footprints,
        shuffles_order,
        pending_after: vec![Pending::new(); module.kernel().blocks.len()],
        barriers: BTreeSet::new(),
    };
    while search.sweep() {}

    let (shapes, barriers, mask) = (search.lanes.shapes, search.barriers, module.warp.no_mask());
    for &(block, index) in barriers.iter().rev() {
        module.kernel_mut()[block].insert_barrier(index, Intrinsic::WarpBarrier, &[mask]);
    }
    shapes.columns_if(only_columns)
}

struct Search<'a> {
    facts: &'a Facts<'a>,
    lanes: Lanes<'a>,
    accesses: Vec<Access>,
    footprints: Vec<Option<Footprint>>,
    shuffles_order: bool,
    /// Indexed by block.
    pending_after: Vec<Pending>,
    /// Each goes before the instruction with that index, or at the end of the block.
    barriers: BTreeSet<(BlockId, usize)>,
}

impl Search<'_> {
    fn instructions(&self, block: BlockId) -> &[Instruction] {
        &self.facts.module.kernel()[block].instructions
    }

    /// The numbers of the accesses in the blocks at these positions.
    fn accesses_in(&self, positions: Range<usize>) -> Range<usize> {
        let first_at = |position| {
            self.accesses.partition_point(|it| self.facts.loops.position(it.block) < position)
        };
        first_at(positions.start)..first_at(positions.end)
    }

    /// Goes through the kernel once. Says whether another sweep may find more, round a loop.
    fn sweep(&mut self) -> bool {
        let (loops, mut position, mut changed) = (&self.facts.loops, 0, false);
        while let Some(&block) = loops.order.get(position) {
            position = match self.visit(block) {
                Ok(pending) => {
                    changed |= self.pending_after[block.index()] != pending;
                    self.pending_after[block.index()] = pending;
                    position + 1
                }
                Err(earlier) => loops.position(earlier),
            };
        }
        changed && !loops.loops.is_empty()
    }

    /// Gives what is pending at the end, or else an earlier block that has just got a barrier.
    fn visit(&mut self, block: BlockId) -> Result<Pending, BlockId> {
        let (mut pending, position) =
            (self.pending_before(block), self.facts.loops.position(block));
        let mut numbers = self.accesses_in(position..position + 1).peekable();
        let instructions = &self.facts.module.kernel()[block].instructions;
        for (index, instruction) in instructions.iter().enumerate() {
            if self.barriers.contains(&(block, index)) || self.is_meeting(instruction) {
                pending.clear();
            }
            if instruction.is_fence() {
                pending.values_mut().for_each(|it| it.fence = true);
            }
            let Some(number) = numbers.next_if(|it| self.accesses[*it].index == index) else {
                continue;
            };
            // The latest is enough to know how far up the barrier can go.
            let mut candidates = pending.iter().rev();
            if let Some((&latest, _)) = candidates.find(|it| self.conflict(*it.0, number, *it.1)) {
                if let Some(earlier) = self.cheaper_place(self.accesses[latest].block, block) {
                    self.barriers.insert((earlier, self.instructions(earlier).len()));
                    return Err(earlier);
                }
                self.barriers.insert((block, index));
                pending.clear();
            }
            include(&mut pending, number, Since { round: None, fence: instruction.is_fence() });
        }
        if self.barriers.contains(&(block, instructions.len())) {
            pending.clear();
        }
        Ok(pending)
    }

    fn is_meeting(&self, instruction: &Instruction) -> bool {
        let warp = self.facts.module.warp;
        instruction.intrinsic().is_some_and(|it| {
            let orders =
                it == Intrinsic::WarpBarrier || it.is_warp_operation() && self.shuffles_order;
            it.is_barrier()
                || orders && [warp.no_mask(), warp.all_lanes()].contains(&instruction.operands[0])
        })
    }

    fn conflict(&mut self, first: usize, second: usize, since: Since) -> bool {
        let (earlier, later) = (&self.accesses[first], &self.accesses[second]);
        // The rounds of a loop that is one atomic update have no order that could show.
        let is_retry =
            first == second && earlier.retried_by.is_some() && earlier.retried_by == since.round;
        !is_retry
            && earlier.is_ordered_with(later, since.fence)
            && !(self.footprints[first].zip(self.footprints[second]))
                .is_some_and(|(first, second)| self.lanes.are_apart(first, second, since.round))
    }

    fn pending_before(&self, block: BlockId) -> Pending {
        let Facts { graph, loops, .. } = self.facts;
        let mut pending = Pending::new();
        for &source in &graph.predecessors[block.index()] {
            let round =
                loops.innermost(block).filter(|_| loops.position(source) >= loops.position(block));
            for (&access, &since) in &self.pending_after[source.index()] {
                let home = loops.innermost(self.accesses[access].block);
                let round = since.round.max(round.filter(|it| loops.encloses(*it, home)));
                include(&mut pending, access, Since { round, ..since });
            }
        }
        let passed = self.passed_by(block);
        let fence = loops.order[passed.clone()]
            .iter()
            .flat_map(|it| self.instructions(*it))
            .any(Instruction::is_fence);
        for number in self.accesses_in(passed) {
            let access = &self.accesses[number];
            let rest = &self.instructions(access.block)[access.index..];
            if !rest.iter().any(Instruction::is_barrier) {
                let round = loops.outermost_without(access.block, block);
                include(&mut pending, number, Since { round, fence });
            }
        }
        pending
    }

    /// The positions of the earlier blocks that other lanes may be in when one gets to `block`.
    /// The warp barriers there do not hold that lane back.
    fn passed_by(&self, block: BlockId) -> Range<usize> {
        let Facts { module, dominators, loops, divergence, .. } = self.facts;
        let end = loops.position(block);
        let start = dominators.immediate(block).map_or(end, |it| loops.position(it));
        let first_parted = |&branch: &BlockId| {
            let meeting = divergence.meeting(branch);
            let parts = module.kernel()[branch]
                .terminator
                .operand()
                .is_some_and(|it| self.lanes.is_own(it, branch));
            let left = loops.outermost_without(branch, block).map(|it| &loops.loops[it]);
            let has_met = meeting
                .is_some_and(|it| (loops.position(branch) + 1..end).contains(&loops.position(it)));
            (parts && !has_met).then(|| left.map_or(loops.position(branch) + 1, |it| it.span.start))
        };
        loops.order[start..end].iter().filter_map(first_parted).min().unwrap_or(end)..end
    }

    /// A block between the two that can end with the barrier, and is in fewer loops than `later` or
    /// is reached by all threads together.
    fn cheaper_place(&self, earlier: BlockId, later: BlockId) -> Option<BlockId> {
        let Facts { dominators, loops, divergence, .. } = self.facts;
        let cost = |block: &BlockId| (loops.depth(*block), divergence.is_divergent(*block));
        let above =
            std::iter::successors(dominators.immediate(later), |it| dominators.immediate(*it));
        above
            .take_while(|it| loops.position(*it) >= loops.position(earlier))
            .filter(|it| loops.outermost_without(*it, later).is_none())
            .min_by_key(cost)
            .filter(|it| {
                cost(it) < cost(&later)
                    && !self.barriers.contains(&(*it, self.instructions(*it).len()))
            })
    }
}
