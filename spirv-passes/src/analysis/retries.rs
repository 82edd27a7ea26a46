//! Compare-exchange loops that are one atomic update: each round expects what it last saw there, and
//! success ends the loop. A round then fails only because another thread got on, so none waits.

use super::loops::{Loop, Loops};
use crate::ir::flow::Dominators;
use crate::ir::{
    AtomicOp, BlockId, Conversion, FloatTest, Function, Instruction, IntOp, IntTest, Op,
    Terminator, Value, ValueId,
};
use std::collections::{BTreeSet, HashMap};

pub(crate) struct Retry {
    /// The result of the compare-exchange.
    pub exchange: ValueId,
    /// The results of the loads that give it a value to expect.
    pub guesses: Vec<ValueId>,
}

pub(crate) struct Retries<'a> {
    function: &'a Function,
    loops: &'a Loops,
    dominators: &'a Dominators,
    definitions: HashMap<ValueId, (BlockId, &'a Instruction)>,
}

impl<'a> Retries<'a> {
    pub fn new(function: &'a Function, loops: &'a Loops, dominators: &'a Dominators) -> Self {
        Self { function, loops, dominators, definitions: function.definitions_by_value() }
    }

    pub fn of(&self, this: &Loop) -> Option<Retry> {
        let is_always_run = |block: &&BlockId| {
            this.latches.iter().all(|it| self.dominators.dominates(**block, *it))
        };
        let always_run = || self.loops.blocks(this).iter().filter(is_always_run);
        always_run().flat_map(|it| &self.function[*it].instructions).find_map(|instruction| {
            let (Op::Atomic { op: AtomicOp::CompareExchange, .. }, &[address, expected, _]) =
                (&instruction.op, &instruction.operands[..])
            else {
                return None;
            };
            let exchange = instruction.result?;
            let same = [exchange.into(), self.unconverted(expected)];
            let leaves = |block: &BlockId| match self.function[*block].terminator {
                Terminator::Branch { condition, if_true, if_false } => {
                    self.on_success(condition, same, 8).is_some_and(|it| {
                        !self.loops.contains(this, if it { if_true } else { if_false })
                    })
                }
                _ => false,
            };
            let guesses = self.guesses(this, address, exchange, expected)?;
            always_run().any(leaves).then_some(Retry { exchange, guesses })
        })
    }

    fn definition(&self, value: Value) -> Option<(BlockId, &'a Instruction)> {
        self.definitions.get(&value.local()?).copied()
    }

    fn unconverted(&self, mut value: Value) -> Value {
        use Conversion::{Bitcast, IntToPointer, PointerToInt};
        while let Some((_, it)) = self.definition(value)
            && matches!(it.op, Op::Convert(Bitcast | PointerToInt | IntToPointer))
        {
            value = it.operands[0];
        }
        value
    }

    /// `None` unless every round after the first expects a value that it has seen at the address.
    fn guesses(
        &self,
        this: &Loop,
        address: Value,
        exchange: ValueId,
        expected: Value,
    ) -> Option<Vec<ValueId>> {
        let (mut pending, mut seen) = (vec![(expected, true)], BTreeSet::new());
        let (mut guesses, mut is_renewed) = (Vec::new(), false);
        while let Some((value, is_retried)) = pending.pop() {
            let Some((block, it)) = self.definition(self.unconverted(value)) else {
                if is_retried {
                    return None;
                }
                continue;
            };
            let (id, is_inside) = (it.result?, self.loops.contains(this, block));
            match &it.op {
                _ if is_retried && !is_inside => return None,
                _ if !seen.insert(id) => {}
                _ if id == exchange => is_renewed = true,
                Op::Load { .. } | Op::Atomic { op: AtomicOp::Load, .. }
                    if it.operands[0] == address =>
                {
                    is_renewed |= is_inside;
                    guesses.push(id);
                }
                _ if !is_inside => {}
                Op::Phi(sources) => {
                    let are_inside = sources.iter().map(|it| self.loops.contains(this, *it));
                    pending.extend(it.operands.iter().copied().zip(are_inside));
                }
                Op::Select => pending.extend(it.operands[1..].iter().map(|it| (*it, true))),
                _ => return None,
            }
        }
        is_renewed.then_some(guesses)
    }

    /// A condition's value, if the equality of the two values decides it.
    fn on_success(&self, condition: Value, same: [Value; 2], depth: u32) -> Option<bool> {
        if let Some(bit) = condition.bits() {
            return Some(bit == 1);
        }
        let (_, it) = self.definition(condition).filter(|_| depth > 0)?;
        let operand = |index: usize| self.on_success(it.operands[index], same, depth - 1);
        let compares = || {
            let [left, right] = [0, 1].map(|index| self.unconverted(it.operands[index]));
            same == [left, right] || same == [right, left]
        };
        match it.op {
            Op::IntCompare(IntTest::Eq) | Op::FloatCompare(FloatTest::Eq) if compares() => {
                Some(true)
            }
            Op::IntCompare(IntTest::Ne) | Op::FloatCompare(FloatTest::Ne) if compares() => {
                Some(false)
            }
            Op::Int { op: IntOp::Xor, .. } => Some(operand(0)? ^ operand(1)?),
            Op::Int { op: op @ (IntOp::And | IntOp::Or), .. } => {
                let (decisive, operands) = (Some(op == IntOp::Or), [operand(0), operand(1)]);
                if operands.contains(&decisive) { decisive } else { operands[0].and(operands[1]) }
            }
            Op::Select => match operand(0) {
                Some(is_true) => operand(if is_true { 1 } else { 2 }),
                None => operand(1).filter(|it| Some(*it) == operand(2)),
            },
            _ => None,
        }
    }
}
