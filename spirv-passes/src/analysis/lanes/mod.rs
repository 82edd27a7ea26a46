//! Proves that two accesses by different lanes of one warp cannot touch the same byte.

mod distances;
mod guards;
mod polynomial;
mod sample;
mod values;

use super::{loops::Loops, roots::Roots, spaces::Spaces, uniformity::Divergence};
use crate::block_shapes::{BlockShape, BlockShapes};
use crate::ir::flow::{Dominators, Graph};
use crate::ir::{BlockId, Intrinsic, Module, Value, Warp};
use distances::Form;
use distances::{Progression, Side};
use guards::Guard;
use sample::Sample;
use std::collections::HashMap;
use values::Values;

/// The most pairs of lanes that are tried for one kernel. After that nothing more is proved.
const BUDGET: usize = 1 << 22;

#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    form: usize,
    offset: i32,
    bytes: u32,
}

/// Two forms, and the outermost loop that may have gone round between them.
type Pair = ([usize; 2], Option<usize>);

pub(crate) struct Lanes<'a> {
    values: Values<'a>,
    guards: Vec<Vec<Guard>>,
    warp: Warp,
    /// The shapes for which every proof so far holds.
    pub shapes: BlockShapes,
    /// A proof counts only if it leaves one of these, which the kernel is likely to be launched with.
    likely: BlockShapes,
    budget: usize,
    forms: Vec<Form>,
    form_numbers: HashMap<Form, usize>,
    samples: HashMap<BlockShape, Sample>,
    sides: HashMap<(usize, BlockShape), Side>,
    distances: HashMap<(Pair, BlockShape), Option<Vec<Progression>>>,
    answers: HashMap<(Pair, i64, i64), bool>,
}

/// The facts about the kernel that [`Lanes`] builds on.
pub(crate) struct Facts<'a> {
    pub module: &'a Module,
    pub spaces: &'a Spaces,
    pub roots: Roots<'a>,
    pub graph: Graph,
    pub dominators: Dominators,
    pub loops: Loops,
    pub divergence: Divergence,
}

impl<'a> Facts<'a> {
    pub fn new(module: &'a Module, spaces: &'a Spaces) -> Self {
        let graph = Graph::of(module.kernel());
        Self {
            module,
            spaces,
            roots: Roots::find(module, spaces),
            dominators: Dominators::new(&graph),
            loops: Loops::find(&graph),
            graph,
            divergence: Divergence::of_all_threads(module, spaces),
        }
    }
}

impl<'a> Lanes<'a> {
    /// With `any_block`, no proof may depend on the block's shape.
    pub fn new(facts: &'a Facts<'a>, any_block: bool) -> Self {
        let Facts { module, spaces, roots, graph, dominators, loops, divergence } = facts;
        let values = Values::new(module.kernel(), loops, divergence, roots, spaces);
        let indices =
            module.instructions().filter(|it| it.intrinsic() == Some(Intrinsic::ThreadIndex));
        let last_axis = indices.filter_map(|it| it.operands[0].bits()).max().unwrap_or(0);
        let shapes = BlockShapes::listed().filter(|shape| match shape {
            BlockShape::Unknown => true,
            BlockShape::Row => !any_block,
            BlockShape::Exact([_, _, z]) => !any_block && last_axis >= if z == 1 { 1 } else { 2 },
        });
        let likely = shapes.filter(|shape| match shape {
            BlockShape::Unknown => any_block,
            BlockShape::Row => last_axis == 0,
            BlockShape::Exact(sides) => {
                [[16, 16, 1], [32, 8, 1], [8, 8, 1], [8, 8, 4], [1, 256, 1]].contains(&sides)
            }
        });
        Self {
            guards: guards::find(&values, graph, dominators),
            values,
            warp: module.warp,
            shapes,
            likely,
            budget: BUDGET,
            forms: Vec::new(),
            form_numbers: HashMap::new(),
            samples: HashMap::new(),
            sides: HashMap::new(),
            distances: HashMap::new(),
            answers: HashMap::new(),
        }
    }

    /// Whether lanes that are together in `block` may disagree about the value.
    pub fn is_own(&self, value: Value, block: BlockId) -> bool {
        self.values.is_own(value, block)
    }

    pub fn footprint(&mut self, block: BlockId, address: Value, bytes: u32) -> Footprint {
        let mut address = self.values.of(address);
        let (offset, guards) = (address.take_constant(), self.guards[block.index()].clone());
        let form = Form { address, guards, inside: self.values.loops.innermost(block) };
        let form = *self.form_numbers.entry(form).or_insert_with_key(|form| {
            self.forms.push(form.clone());
            self.forms.len() - 1
        });
        Footprint { form, offset, bytes }
    }

    /// Whether no lane's `first` access overlaps another lane's `second`. `round` is the outermost
    /// loop that may have gone round between them. A proof may narrow [`Self::shapes`].
    pub fn are_apart(&mut self, first: Footprint, second: Footprint, round: Option<usize>) -> bool {
        let pair = ([first.form, second.form], round);
        let shift = i64::from(second.offset.wrapping_sub(first.offset));
        let overlap = shift - i64::from(first.bytes) + 1..=shift + i64::from(second.bytes) - 1;
        let question = (pair, *overlap.start(), *overlap.end());
        if let Some(answer) = self.answers.get(&question) {
            return *answer;
        }
        let (shapes, likely) = (self.shapes, self.likely);
        let mut holds = |shape| {
            self.distances(pair, shape).is_some_and(|it| !it.iter().any(|it| it.meets(&overlap)))
        };
        let answer = if holds(BlockShape::Unknown) {
            true
        } else if shapes.intersection(likely).iter().any(&mut holds) {
            self.shapes = shapes.filter(holds);
            true
        } else {
            false
        };
        self.answers.insert(question, answer);
        answer
    }

    /// `None` once the budget is spent.
    fn distances(&mut self, pair: Pair, shape: BlockShape) -> Option<&[Progression]> {
        let Self { values, forms, samples, sides, budget, warp, .. } = self;
        let (numbers, round) = pair;
        let find = || {
            let sample = samples.entry(shape).or_insert_with(|| Sample::new(shape, *warp));
            for number in numbers {
                sides
                    .entry((number, shape))
                    .or_insert_with(|| Side::new(values, sample, &forms[number]));
            }
            let is_common = |atom| {
                !round.is_some_and(|round| values.loops.encloses(round, values.home(atom)))
                    && !numbers.iter().any(|it| values.differs_in(atom, forms[*it].inside))
            };
            let sides = numbers.map(|number| &sides[&(number, shape)]);
            distances::between(sides, warp.lanes() as usize, is_common, budget)
        };
        self.distances.entry((pair, shape)).or_insert_with(find).as_deref()
    }
}
