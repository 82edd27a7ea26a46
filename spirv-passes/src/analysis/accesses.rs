//! The kernel's accesses that lock step covers, and which of them can conflict.

use super::calls;
use super::lanes::Facts;
use super::releases::changes_memory;
use super::retries::Retries;
use super::roots::Root;
use super::spaces::{Memories, Spaces};
use crate::ir::{
    AtomicOp, BlockId, FunctionId, Instruction, Intrinsic, Module, Op, Value, ValueId,
};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    Plain,
    /// A plain load that [gathers](super::gathers) what the lanes have stored.
    Gather,
    Volatile,
    Atomic,
    /// An atomic update whose result is not used. Two of one kind commute.
    Blind(Option<AtomicOp>),
}

pub(crate) struct Access {
    pub block: BlockId,
    pub index: usize,
    /// With the size. A call has none, nor has a load of tiles.
    pub address: Option<(Value, u32)>,
    /// The loop that repeats this compare-exchange until it succeeds.
    pub retried_by: Option<usize>,
    writes: bool,
    manner: Manner,
    root: Root,
    may_be_shared: bool,
    may_be_global: bool,
}

impl Access {
    /// Whether lock step orders the two, should they overlap. A fence may lie between them.
    pub fn is_ordered_with(&self, other: &Self, is_fenced: bool) -> bool {
        let manners = [self.manner, other.manner];
        let is_any = |test: fn(&Manner) -> bool| manners.iter().any(test);
        let commute = matches!(self.manner, Manner::Blind(_)) && self.manner == other.manner;
        if !(self.writes || other.writes)
            || commute && !is_fenced
            || !self.root.may_overlap(other.root)
        {
            return false;
        }
        let in_global = match manners {
            _ if is_fenced || is_any(|it| *it == Manner::Volatile) => true,
            [Manner::Plain, Manner::Gather] => self.root == other.root,
            [Manner::Plain | Manner::Gather, Manner::Plain] => false,
            [Manner::Atomic, Manner::Atomic | Manner::Blind(_)]
            | [Manner::Blind(_), Manner::Atomic] => true,
            // Only an array that is itself used atomically counts, or every histogram would.
            _ => self.root.may_be_meant_as(other.root),
        };
        self.may_be_shared && other.may_be_shared
            || self.may_be_global && other.may_be_global && in_global
    }
}

/// Whether lock step may order it with another access. Functions that have such a one are inlined.
pub(crate) fn is_covered(spaces: &Spaces, function: FunctionId, instruction: &Instruction) -> bool {
    let memories =
        instruction.address().map(|it| spaces.memories(function, it)).unwrap_or_default();
    let is_plain = matches!(
        instruction.op,
        Op::Load { volatile: false, .. } | Op::Store { volatile: false, .. }
    );
    instruction.is_fence()
        || memories.contains(Memories::SHARED)
        || memories.contains(Memories::GLOBAL) && !is_plain
}

/// In the order of [`super::loops::Loops::order`]. Plain accesses by the addresses in `repeated` are
/// ordered as volatile ones are.
pub(crate) fn find(
    facts: &Facts,
    repeated: &HashSet<Value>,
    gathers: &HashSet<Value>,
) -> Vec<Access> {
    let Facts { module, roots, loops, .. } = facts;
    let kernel = module.kernel();
    let (updates, guesses) = retries(facts);
    let used: HashSet<_> = kernel.operands().filter_map(Value::local).collect();
    let [reads, writes] = [false, true].map(|it| reaching_global(module, facts.spaces, it));
    let describe = |block: BlockId, index: usize, it: &Instruction| {
        let update = it.result.and_then(|id| updates.get(&id));
        let mut access = Access {
            block,
            index,
            address: None,
            retried_by: update.map(|it| it.0),
            writes: changes_memory(it),
            manner: Manner::Plain,
            root: Root::Unknown,
            may_be_shared: false,
            may_be_global: true,
        };
        if let Op::Call(callee) = it.op {
            access.writes = writes[callee.0 as usize];
            return (access.writes || reads[callee.0 as usize]).then_some(access);
        }
        let address =
            it.address().filter(|_| !it.result.is_some_and(|id| guesses.contains(&id)))?;
        let is_blind = update.map_or(it.result.is_some_and(|id| !used.contains(&id)), |it| it.1);
        access.manner = match it.op {
            Op::Load { volatile: true, .. } | Op::Store { volatile: true, .. } => Manner::Volatile,
            Op::Load { .. } | Op::Store { .. } if repeated.contains(&address) => Manner::Volatile,
            Op::Load { .. } if gathers.contains(&address) => Manner::Gather,
            Op::Load { .. } | Op::Store { .. } | Op::Ptx(_) => Manner::Plain,
            Op::Atomic { op: AtomicOp::Exchange, .. } => Manner::Atomic,
            Op::Atomic { op: AtomicOp::CompareExchange, .. } if update.is_none() => Manner::Atomic,
            Op::Atomic { op: AtomicOp::Sub, .. } if is_blind => Manner::Blind(Some(AtomicOp::Add)),
            Op::Atomic { op, .. } if is_blind => Manner::Blind(Some(op)),
            Op::Intrinsic(Intrinsic::AtomicIncrement) if is_blind => Manner::Blind(None),
            _ => Manner::Atomic,
        };
        let value = it.result.map_or_else(|| it.operands[1], Value::Local);
        // Other lanes get what one reads for a tile.
        let is_own = !matches!(it.op, Op::Ptx(_));
        access.address = is_own.then(|| (address, kernel.type_of(value).bytes()));
        access.root = roots.of(address);
        access.may_be_shared = roots.may_be_in(Memories::SHARED, address);
        access.may_be_global = roots.may_be_in(Memories::GLOBAL, address);
        (access.may_be_shared || access.may_be_global).then_some(access)
    };
    let in_block = |&block: &BlockId| {
        kernel[block]
            .instructions
            .iter()
            .enumerate()
            .filter_map(move |(index, it)| describe(block, index, it))
    };
    loops.order.iter().flat_map(in_block).collect()
}

/// The compare-exchange of each loop that is one update, with that loop and whether its results go
/// unused, and the loads that only guess for those.
pub(crate) fn retries(facts: &Facts) -> (HashMap<ValueId, (usize, bool)>, HashSet<ValueId>) {
    let (kernel, loops) = (facts.module.kernel(), &facts.loops);
    let (retries, definitions) =
        (Retries::new(kernel, loops, &facts.dominators), kernel.definitions_by_value());
    let mut have_results = HashSet::new();
    for block in kernel.block_ids() {
        let homes = kernel[block].operands().filter_map(|it| definitions.get(&it.local()?));
        let homes = homes.filter_map(|it| loops.innermost(it.0));
        have_results.extend(homes.filter(|it| !loops.encloses(*it, loops.innermost(block))));
    }
    let (mut updates, mut guesses) = (HashMap::new(), HashSet::new());
    for (index, this) in loops.loops.iter().enumerate() {
        if let Some(retry) = retries.of(this) {
            updates.insert(retry.exchange, (index, !have_results.contains(&index)));
            guesses.extend(retry.guesses);
        }
    }
    (updates, guesses)
}

/// For each function, whether the program's own code there loads, or stores, global memory.
fn reaching_global(module: &Module, spaces: &Spaces, stores: bool) -> Vec<bool> {
    calls::reaching(module, |id| {
        let is_global = |it: Value| spaces.memories(id, it).contains(Memories::GLOBAL);
        !calls::is_library(&module[id])
            && module[id]
                .instructions()
                .any(|it| changes_memory(it) == stores && it.address().is_some_and(is_global))
    })
}
