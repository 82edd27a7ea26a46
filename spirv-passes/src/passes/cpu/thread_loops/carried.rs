//! How each value that is live at a barrier gets to the next region.

use super::memory::MAX_THREADS;
use crate::analysis::spaces::Spaces;
use crate::analysis::uniformity::{Divergence, reads_argument};
use crate::ir::{BlockId, Builder, Function, Instruction, Layout, Module, Op, Value, ValueId};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// The most instructions that are repeated for one value.
const MAX_RECOMPUTED: usize = 32;

/// How a value that cannot be recomputed is kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    /// All threads have the same, so the last one's is kept.
    Once,
    /// In this array, which has an element for each thread.
    PerThread(Value),
}

pub(super) struct Carried {
    divergence: Divergence,
    argument_loads: HashSet<ValueId>,
    /// What comes from the thread's index and the arguments alone. It is computed again, so that
    /// the compiler sees how addresses step.
    recipes: HashMap<ValueId, Instruction>,
    /// With the private variable that stands for the value in a region.
    pub ways: BTreeMap<ValueId, (Way, Value)>,
}

impl Carried {
    /// Comes before any edit. Values that are made later count as differing between threads.
    pub fn classify(module: &Module, spaces: &Spaces) -> Self {
        let loads = module.kernel().instructions().filter(|it| reads_argument(it, spaces));
        Self {
            divergence: Divergence::even_in_races(module, spaces),
            argument_loads: loads.filter_map(|it| it.result).collect(),
            recipes: HashMap::new(),
            ways: BTreeMap::new(),
        }
    }

    pub fn demote(&mut self, kernel: &mut Function, live: &[BTreeSet<ValueId>]) {
        self.find_recipes(kernel);
        let kept = live.iter().flatten().copied().filter(|id| !self.recipes.contains_key(id));
        for (id, variable) in kernel.demote(&kept.collect()) {
            let way = if self.divergence.varies(id.into()) {
                let Layout { size, align } = kernel.type_of(id).layout();
                let array = Layout { size: size * MAX_THREADS, align: align.max(64) };
                Way::PerThread(Builder::new(kernel, BlockId::ENTRY).allocate(array))
            } else {
                Way::Once
            };
            self.ways.insert(id, (way, variable));
        }
    }

    fn find_recipes(&mut self, kernel: &Function) {
        let at_hand = kernel[BlockId::ENTRY].instructions.iter().filter_map(|it| it.result);
        let at_hand = at_hand.chain(kernel.parameters.iter().map(|it| it.id));
        let mut costs: HashMap<_, _> = at_hand.map(|id| (id, 0)).collect();
        let order = crate::ir::flow::Graph::of(kernel).order;
        for instruction in order.iter().flat_map(|it| &kernel[*it].instructions) {
            let Some(id) = instruction.result else { continue };
            let can_repeat = match instruction.op {
                Op::Int { .. } | Op::IntCompare(_) | Op::Convert(_) | Op::Select | Op::Offset => {
                    true
                }
                Op::Hidden { .. } => true,
                Op::Intrinsic(intrinsic) => intrinsic.takes_axis(),
                _ => self.argument_loads.contains(&id),
            };
            let inputs = instruction.operands.iter().filter_map(|it| it.local());
            let cost = inputs.map(|it| costs.get(&it)).sum::<Option<usize>>();
            if let Some(cost) = cost.filter(|cost| can_repeat && *cost < MAX_RECOMPUTED) {
                costs.insert(id, cost + 1);
                self.recipes.insert(id, instruction.clone());
            }
        }
    }

    /// `made` has the values that this region has recomputed so far.
    pub fn recompute(
        &self,
        b: &mut Builder,
        value: Value,
        made: &mut HashMap<ValueId, Value>,
    ) -> Value {
        let Some((id, recipe)) = value.local().and_then(|id| self.recipes.get_key_value(&id))
        else {
            return value;
        };
        if !made.contains_key(id) {
            let operands: Vec<_> =
                recipe.operands.iter().map(|it| self.recompute(b, *it, made)).collect();
            made.insert(*id, b.value(recipe.op.clone(), &operands, b.type_of(value)));
        }
        made[id]
    }
}
