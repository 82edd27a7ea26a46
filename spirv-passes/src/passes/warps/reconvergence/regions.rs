//! Finds the regions that need a schedule, and cuts them into pieces.
//!
//! A *piece* is a block, its head, with the blocks that only it leads to. A lane runs a piece with
//! the program's own branches, so code without warp operations stays as it is.

use crate::analysis::uniformity::{Divergence, reaching};
use crate::analysis::{loops::Loops, releases, spaces::Spaces};
use crate::ir::flow::Graph;
use crate::ir::{BlockId, Function, Instruction, Intrinsic, Module, Op, ValueId};
use petgraph::unionfind::UnionFind;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The threads that are kept together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Together {
    /// One of the device's own warps, whose operations leave out the lanes that have exited.
    Native,
    /// A warp that is made of two of the device's. No lane exits before the others.
    Paired,
    /// A whole block, whose warp operations are to become barriers. It has no waiting loop.
    Block,
}

#[derive(Default)]
pub(super) struct Region {
    /// In the order of [`Regions::loops`].
    pub blocks: Vec<BlockId>,
    /// The edges by which all lanes come, with those of the same branches that go straight to an exit.
    pub entries: Vec<(BlockId, BlockId)>,
    /// All lanes go on at one of these.
    pub exits: BTreeSet<BlockId>,
    pub has_waits: bool,
}

pub(super) struct Regions {
    pub all: Vec<Region>,
    pub divergence: Divergence,
    /// Of the divergent blocks alone.
    pub loops: Loops,
    /// For each loop, whether its rounds are kept in step.
    pub is_scheduled: Vec<bool>,
    /// The head of each block's piece.
    pub heads: BTreeMap<BlockId, BlockId>,
}

impl Regions {
    pub fn find(
        module: &Module,
        spaces: &Spaces,
        together: Together,
        agreed: &HashSet<ValueId>,
    ) -> Self {
        let kernel = module.kernel();
        let (graph, with_releases) = remaining(module, together);
        let divergence = match together {
            Together::Native => Divergence::of_warps(module, spaces, &with_releases, false, agreed),
            Together::Paired => Divergence::of_warps(module, spaces, &with_releases, true, agreed),
            Together::Block => Divergence::of_all_threads(module, spaces),
        };
        let is_divergent = |block: &BlockId| divergence.is_divergent(*block);
        let (mut parts, mut inner) =
            (UnionFind::new(kernel.blocks.len()), vec![Vec::new(); kernel.blocks.len()]);
        let mut entries = Vec::new();
        for &block in &graph.order {
            let successors = &graph.successors[block.index()];
            let targets: Vec<_> = successors.iter().copied().filter(is_divergent).collect();
            let Some(&first) = targets.first() else { continue };
            if is_divergent(&block) {
                targets.iter().for_each(|it| _ = parts.union(block.0, it.0));
                inner[block.index()] = targets;
            } else if divergence.parts_at(block) {
                targets.iter().for_each(|it| _ = parts.union(first.0, it.0));
                entries.extend(successors.iter().map(|it| (first, (block, *it))));
            } else {
                entries.extend(targets.iter().map(|it| (*it, (block, *it))));
            }
        }
        let start = BlockId(inner.len() as u32);
        inner.push(
            entries
                .iter()
                .map(|it| it.1.1)
                .filter(is_divergent)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
        );
        let loops = Loops::find(&Graph::new(inner, start));

        let mut all = BTreeMap::<u32, Region>::new();
        for &block in &loops.order[1..] {
            let region = all.entry(parts.find(block.0)).or_default();
            region.blocks.push(block);
            region
                .exits
                .extend(graph.successors[block.index()].iter().filter(|it| !is_divergent(it)));
            region.has_waits |=
                kernel[block].instructions.iter().any(|it| matches!(it.op, Op::Spin(_)));
        }
        for (member, edge) in entries {
            let region = all.entry(parts.find(member.0)).or_default();
            region.entries.push(edge);
            region.exits.extend(Some(edge.1).filter(|it| !is_divergent(it)));
        }
        let all =
            all.into_values().filter(|it| it.needs_schedule(kernel, &loops, together)).collect();
        let is_scheduled = (loops.loops.iter())
            .map(|it| !it.is_reducible || loops.blocks(it).iter().any(|it| has_stop(kernel, *it)))
            .collect();
        let mut regions = Self { all, divergence, loops, is_scheduled, heads: BTreeMap::new() };
        regions.find_heads(kernel, &graph);
        regions
    }

    fn find_heads(&mut self, kernel: &Function, graph: &Graph) {
        for &block in self.all.iter().flat_map(|it| &it.blocks) {
            let position = self.loops.position(block);
            let scheduled = self
                .loops
                .around(block)
                .find(|it| self.is_scheduled[*it])
                .map(|it| &self.loops.loops[it]);
            let is_latch = |it: &BlockId| {
                self.divergence.is_divergent(*it) && self.loops.position(*it) >= position
            };
            let mut sources = graph.predecessors[block.index()].iter().filter(|it| !is_latch(it));
            let head_of = |source: &BlockId| {
                let enters = scheduled.is_some_and(|it| !self.loops.contains(it, *source));
                self.heads.get(source).copied().filter(|_| !enters)
            };
            let first = sources.next().and_then(head_of);
            let joins = !has_stop(kernel, block)
                && scheduled.is_none_or(|it| it.header != block)
                && sources.all(|it| head_of(it) == first);
            self.heads.insert(block, first.filter(|_| joins).unwrap_or(block));
        }
    }

    pub fn block_count(&self) -> usize {
        self.all.iter().map(|it| it.blocks.len()).sum()
    }

    pub fn is_head(&self, block: BlockId) -> bool {
        self.heads.get(&block) == Some(&block)
    }
}

fn has_stop(kernel: &Function, block: BlockId) -> bool {
    kernel[block].instructions.iter().any(Instruction::is_stop)
}

/// The graph without the paths on which a lane only finishes, where it may take those by itself.
/// Then the same with an edge from each waiting loop to the ends of its zone: a lane that is to
/// release the others must not wait for them first.
fn remaining(module: &Module, together: Together) -> (Graph, Graph) {
    let kernel = module.kernel();
    let whole = Graph::of(kernel);
    let mut shortcuts = Vec::new();
    if kernel.instructions().any(|it| matches!(it.op, Op::Spin(_))) {
        let loops = Loops::find(&whole);
        for zone in releases::zones(module) {
            let this = loops.headed_by(zone.header);
            let next = zone.blocks.iter().flat_map(|it| &whole.successors[it.index()]);
            let ends = next.filter(|it| !zone.blocks.contains(it) && !loops.contains(this, **it));
            shortcuts.extend(ends.map(|end| (this.latches[0], *end)));
        }
    }
    let ends: BTreeSet<_> = shortcuts.iter().map(|it| it.1).collect();
    let remains = reaching(&whole, |it| {
        together != Together::Native || has_stop(kernel, it) || ends.contains(&it)
    });
    let mut successors = whole.successors;
    successors.iter_mut().for_each(|targets| targets.retain(|it| remains[it.index()]));
    let graph = Graph::new(successors.clone(), BlockId::ENTRY);
    shortcuts.into_iter().for_each(|(latch, end)| successors[latch.index()].push(end));
    (graph, Graph::new(successors, BlockId::ENTRY))
}

impl Region {
    fn needs_schedule(&self, kernel: &Function, loops: &Loops, together: Together) -> bool {
        let collectives = || {
            self.blocks
                .iter()
                .flat_map(|it| &kernel[*it].instructions)
                .filter(|it| it.is_collective())
        };
        let is_warp_barrier = |it: &Instruction| it.intrinsic() == Some(Intrinsic::WarpBarrier);
        match together {
            // Lanes that meet from different places are CUDA's, and its hardware is left to it.
            Together::Native => {
                collectives().any(|it| it.is_maskless() && !is_warp_barrier(it))
                    || collectives().any(Instruction::is_maskless)
                        && !self.may_meet_across_branches(kernel, loops)
            }
            Together::Paired => collectives().any(|it| it.is_warp_operation()),
            // The state machine lets threads meet from different places.
            Together::Block => {
                collectives().next().is_some() && collectives().all(Instruction::is_maskless)
            }
        }
    }

    /// Whether both sides of a branch have one operation with one constant mask.
    fn may_meet_across_branches(&self, kernel: &Function, loops: &Loops) -> bool {
        let mut last_seen = BTreeMap::new();
        let leads = |from: BlockId, to: BlockId| {
            let mut reached = BTreeSet::from([from]);
            for block in &loops.order[loops.position(from)..loops.position(to)] {
                if reached.contains(block) {
                    reached.extend(kernel[*block].terminator.successors());
                }
            }
            reached.contains(&to)
        };
        self.blocks.iter().any(|&block| {
            kernel[block].instructions.iter().any(|it| {
                let kind = it.intrinsic().filter(|it| it.is_warp_operation());
                let mask = kind.and_then(|_| it.operands[0].bits()).filter(|it| *it != 0);
                mask.and_then(|_| last_seen.insert((kind, mask), block))
                    .is_some_and(|last| !leads(last, block))
            })
        })
    }
}
