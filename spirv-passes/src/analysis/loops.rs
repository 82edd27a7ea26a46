//! Loops as nested strongly connected components, which also covers those with several entries.

use super::flow::Graph;
use crate::ir::BlockId;
use petgraph::graphmap::DiGraphMap;
use std::ops::Range;

pub(crate) struct Loop {
    pub header: BlockId,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// The loop's part of [`Loops::order`].
    pub span: Range<usize>,
}

pub(crate) struct Loops {
    /// An order in which only latches jump backwards and each loop's blocks stand together.
    pub order: Vec<BlockId>,
    /// Inner loops before outer ones.
    pub loops: Vec<Loop>,
    positions: Vec<usize>,
}

impl Loops {
    pub fn find(graph: &Graph) -> Self {
        let mut ranks = vec![0; graph.successors.len()];
        graph.order.iter().enumerate().for_each(|(rank, block)| ranks[block.index()] = rank);
        let mut loops =
            Self { order: Vec::new(), loops: Vec::new(), positions: vec![usize::MAX; ranks.len()] };
        loops.place(graph, &ranks, &graph.order);
        loops
    }

    /// `blocks` is in reverse post-order. Edges back to its first block do not count.
    fn place(&mut self, graph: &Graph, ranks: &[usize], blocks: &[BlockId]) {
        let mut region = DiGraphMap::<BlockId, ()>::new();
        blocks.iter().for_each(|block| _ = region.add_node(*block));
        for &block in blocks {
            for &next in &graph.successors[block.index()] {
                if next != blocks[0] && region.contains_node(next) {
                    region.add_edge(block, next, ());
                }
            }
        }
        let mut components = petgraph::algo::kosaraju_scc(&region);
        components.iter_mut().for_each(|component| component.sort_by_key(|it| ranks[it.index()]));
        components.sort_by_key(|component| ranks[component[0].index()]);
        for component in components {
            let (header, start) = (component[0], self.order.len());
            if component.len() == 1 && !region.contains_edge(header, header) {
                self.positions[header.index()] = start;
                self.order.push(header);
                continue;
            }
            self.place(graph, ranks, &component);
            let span = start..self.order.len();
            let sources = graph.predecessors[header.index()].iter().copied();
            let latches = sources.filter(|it| span.contains(&self.positions[it.index()])).collect();
            self.loops.push(Loop { header, latches, span });
        }
    }

    pub fn blocks(&self, of: &Loop) -> &[BlockId] {
        &self.order[of.span.clone()]
    }

    pub fn contains(&self, of: &Loop, block: BlockId) -> bool {
        of.span.contains(&self.positions[block.index()])
    }
}
