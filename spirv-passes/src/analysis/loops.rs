//! Loops as nested strongly connected components, which also covers those with several entries.

use crate::ir::BlockId;
use crate::ir::flow::Graph;
use petgraph::graphmap::DiGraphMap;
use std::ops::Range;

pub(crate) struct Loop {
    pub header: BlockId,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// The loop's part of [`Loops::order`].
    pub span: Range<usize>,
    /// Whether the header is the only way in.
    pub is_reducible: bool,
    parent: Option<usize>,
}

pub(crate) struct Loops {
    /// An order in which only latches jump backwards and each loop's blocks stand together.
    pub order: Vec<BlockId>,
    /// Inner loops before outer ones.
    pub loops: Vec<Loop>,
    positions: Vec<usize>,
    /// For each position, the innermost loop there.
    innermost: Vec<Option<usize>>,
}

impl Loops {
    pub fn find(graph: &Graph) -> Self {
        let mut ranks = vec![0; graph.successors.len()];
        graph.order.iter().enumerate().for_each(|(rank, block)| ranks[block.index()] = rank);
        let positions = vec![usize::MAX; ranks.len()];
        let mut loops = Self {
            order: Vec::new(),
            loops: Vec::new(),
            positions,
            innermost: vec![None; graph.order.len()],
        };
        loops.place(graph, &ranks, &graph.order);
        for (index, this) in loops.loops.iter_mut().enumerate().rev() {
            this.parent = loops.innermost[this.span.start];
            loops.innermost[this.span.clone()].fill(Some(index));
        }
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
            let is_inside = |block: &BlockId| span.contains(&self.positions[block.index()]);
            let latches =
                graph.predecessors[header.index()].iter().copied().filter(is_inside).collect();
            let is_reducible =
                component[1..].iter().flat_map(|it| &graph.predecessors[it.index()]).all(is_inside);
            self.loops.push(Loop { header, latches, span, is_reducible, parent: None });
        }
    }

    pub fn blocks(&self, of: &Loop) -> &[BlockId] {
        &self.order[of.span.clone()]
    }

    pub fn position(&self, block: BlockId) -> usize {
        self.positions[block.index()]
    }

    /// Here and below, a loop is its index in [`Self::loops`].
    pub fn innermost(&self, block: BlockId) -> Option<usize> {
        *self.innermost.get(self.position(block))?
    }

    /// The loops that hold a block, the innermost first.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost(block), |it| self.loops[*it].parent)
    }

    pub fn depth(&self, block: BlockId) -> usize {
        self.around(block).count()
    }

    /// A loop encloses itself.
    pub fn encloses(&self, outer: usize, inner: Option<usize>) -> bool {
        inner.is_some_and(|it| {
            it <= outer && self.loops[outer].span.contains(&self.loops[it].span.start)
        })
    }

    /// The outermost loop that holds one block and not the other.
    pub fn outermost_without(&self, block: BlockId, other: BlockId) -> Option<usize> {
        self.around(block).take_while(|it| !self.contains(&self.loops[*it], other)).last()
    }

    pub fn headed_by(&self, header: BlockId) -> &Loop {
        &self.loops[self.innermost(header).expect("a header is in its loop")]
    }

    pub fn contains(&self, of: &Loop, block: BlockId) -> bool {
        of.span.contains(&self.positions[block.index()])
    }
}
