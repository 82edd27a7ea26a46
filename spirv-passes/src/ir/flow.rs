//! The control-flow graph and its dominators.

use crate::ir::{BlockId, Function, reverse_post_order};
use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};
use std::collections::BTreeSet;

/// The blocks that a start block reaches.
pub(crate) struct Graph {
    /// Reverse post-order, the start first.
    pub order: Vec<BlockId>,
    pub successors: Vec<Vec<BlockId>>,
    pub predecessors: Vec<Vec<BlockId>>,
}

impl Graph {
    pub fn of(function: &Function) -> Self {
        Self::new(
            function.blocks.iter().map(|it| it.terminator.successors()).collect(),
            BlockId::ENTRY,
        )
    }

    pub fn new(successors: Vec<Vec<BlockId>>, start: BlockId) -> Self {
        let order = reverse_post_order(&successors, start);
        let mut predecessors = vec![Vec::new(); successors.len()];
        for &block in &order {
            successors[block.index()]
                .iter()
                .for_each(|next| predecessors[next.index()].push(block));
        }
        Self { order, successors, predecessors }
    }

    /// The graph with its edges turned round, starting at a new last node that stands for the
    /// exit. Its dominators are this graph's post-dominators.
    pub fn reversed(&self) -> Self {
        let mut successors = self.predecessors.clone();
        successors.push(self.ends());
        Self::new(successors, BlockId(self.successors.len() as u32))
    }

    /// The blocks that lead nowhere. For a loop that nothing leaves, it is where each round ends.
    fn ends(&self) -> Vec<BlockId> {
        let (mut graph, mut ranks) = (DiGraphMap::<_, ()>::new(), vec![0; self.successors.len()]);
        for (rank, &block) in self.order.iter().enumerate() {
            ranks[block.index()] = rank;
            graph.add_node(block);
            graph.extend(self.successors[block.index()].iter().map(|next| (block, *next)));
        }
        let end = |component: Vec<BlockId>| {
            let blocks = BTreeSet::from_iter(component);
            let leaves =
                |it: &BlockId| self.successors[it.index()].iter().any(|it| !blocks.contains(it));
            let header = *blocks.iter().min_by_key(|it| ranks[it.index()])?;
            let latches: Vec<_> =
                self.predecessors[header.index()].iter().filter(|it| blocks.contains(it)).collect();
            (!blocks.iter().any(leaves)).then(|| match latches[..] {
                [&only] if self.successors[only.index()].len() == 1 => only,
                _ => header,
            })
        };
        let mut ends: Vec<_> = kosaraju_scc(&graph).into_iter().filter_map(end).collect();
        ends.sort_by_key(|it| ranks[it.index()]);
        ends
    }

    /// Where a path from one of these blocks meets another: their iterated dominance frontier.
    pub fn joins_after(&self, blocks: &[BlockId]) -> BTreeSet<BlockId> {
        let (dominators, mut frontiers) =
            (Dominators::new(self), vec![vec![]; self.successors.len()]);
        for &join in &self.order {
            for &source in &self.predecessors[join.index()] {
                let above = std::iter::successors(Some(source), |it| dominators.immediate(*it));
                for block in above.take_while(|it| Some(*it) != dominators.immediate(join)) {
                    frontiers[block.index()].push(join);
                }
            }
        }
        reached(&frontiers, blocks.iter().flat_map(|it| frontiers[it.index()].clone()), |_, _| true)
    }
}

/// The `starts`, and the blocks that they lead to by those `edges` that pass `follows`.
pub(crate) fn reached(
    edges: &[Vec<BlockId>],
    starts: impl IntoIterator<Item = BlockId>,
    follows: impl Fn(BlockId, BlockId) -> bool,
) -> BTreeSet<BlockId> {
    let (mut pending, mut seen) = (Vec::from_iter(starts), BTreeSet::new());
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            pending.extend(edges[block.index()].iter().filter(|it| follows(block, **it)));
        }
    }
    seen
}

/// Cooper, Harvey and Kennedy's iterative algorithm.
pub(crate) struct Dominators {
    immediate: Vec<Option<BlockId>>,
    /// Each block's span in a walk of the tree, which holds the spans of all that it dominates.
    spans: Vec<std::ops::Range<usize>>,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.successors.len();
        let mut rank = vec![0; count];
        graph.order.iter().enumerate().for_each(|(index, block)| rank[block.index()] = index);
        // Indexed by rank.
        let mut parents: Vec<Option<usize>> = vec![None; graph.order.len()];
        parents[0] = Some(0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, block) in graph.order.iter().enumerate().skip(1) {
                let sources = graph.predecessors[block.index()].iter().map(|it| rank[it.index()]);
                let parent = sources.filter(|it| parents[*it].is_some()).reduce(|mut a, mut b| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = parents[*later].unwrap_or(0);
                    }
                    a
                });
                changed |= std::mem::replace(&mut parents[index], parent) != parent;
            }
        }
        let parent_of = |index: usize| parents[index].unwrap_or(0);
        let mut sizes = vec![1; graph.order.len()];
        (1..sizes.len()).rev().for_each(|index| sizes[parent_of(index)] += sizes[index]);
        let mut tree = Self { immediate: vec![None; count], spans: vec![0..0; count] };
        let mut next_free = vec![1; sizes.len()];
        tree.spans[graph.order[0].index()] = 0..sizes[0];
        for (index, block) in graph.order.iter().enumerate().skip(1) {
            let start = next_free[parent_of(index)];
            next_free[parent_of(index)] += sizes[index];
            next_free[index] = start + 1;
            tree.spans[block.index()] = start..start + sizes[index];
            tree.immediate[block.index()] = Some(graph.order[parent_of(index)]);
        }
        tree
    }

    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.immediate[block.index()]
    }

    /// A block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let below = &self.spans[below.index()];
        !below.is_empty() && self.spans[above.index()].contains(&below.start)
    }
}
