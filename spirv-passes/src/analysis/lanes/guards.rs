//! What the branches on the way to a block say about the position of a thread that gets there.

use super::polynomial::{Atom, Polynomial};
use super::values::Values;
use crate::ir::flow::{Dominators, Graph};
use crate::ir::{BlockId, IntOp, IntTest, Op, Terminator, Type, Value};

/// The nearest ones are kept.
const MAX_GUARDS: usize = 8;
const MAX_DEPTH: u32 = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Guard {
    pub condition: Value,
    pub is_true: bool,
    /// Each is zero or more.
    pub bounds: Vec<Polynomial>,
}

/// Indexed by block.
pub(super) fn find(values: &Values, graph: &Graph, dominators: &Dominators) -> Vec<Vec<Guard>> {
    let mut guards = vec![Vec::new(); graph.successors.len()];
    for &block in &graph.order {
        let Some(above) = dominators.immediate(block) else { continue };
        let mut found = Vec::new();
        let is_entry = |it: &&BlockId| !dominators.dominates(block, **it);
        if let Terminator::Branch { condition, if_true, if_false } = values.kernel[above].terminator
            && if_true != if_false
            && graph.predecessors[block.index()].iter().filter(is_entry).eq([&above])
        {
            add(values, &mut found, condition, block == if_true, MAX_DEPTH);
        }
        found.extend_from_slice(&guards[above.index()]);
        found.truncate(MAX_GUARDS);
        guards[block.index()] = found;
    }
    guards
}

fn add(values: &Values, guards: &mut Vec<Guard>, condition: Value, is_true: bool, depth: u32) {
    let Some((&id, (_, it))) =
        condition.local().and_then(|id| values.definitions.get_key_value(&id))
    else {
        return;
    };
    let parts = match (&it.op, &it.operands[..]) {
        (Op::Int { op: IntOp::And, .. }, &[a, b]) if is_true => vec![(a, true), (b, true)],
        (Op::Int { op: IntOp::Or, .. }, &[a, b]) if !is_true => vec![(a, false), (b, false)],
        (Op::Int { op: IntOp::Xor, .. }, &[a, Value::Constant(_, 1)]) => vec![(a, !is_true)],
        (Op::Select, &[a, b, Value::Constant(_, 0)]) if is_true => vec![(a, true), (b, true)],
        (Op::Select, &[a, Value::Constant(_, 1), b]) if !is_true => vec![(a, false), (b, false)],
        (op, operands) => {
            let bounds = match (op, operands) {
                (Op::IntCompare(test), &[left, right]) => {
                    bounds(values, *test, is_true, [left, right])
                }
                _ => None,
            };
            let is_positional = |atom| matches!(atom, Atom::Value(id) if values.is_positional(id));
            let bounds = bounds.filter(|it| it[0].atoms().any(is_positional));
            if bounds.is_some() || values.is_positional(id) {
                guards.push(Guard { condition, is_true, bounds: bounds.unwrap_or_default() });
            }
            return;
        }
    };
    for (part, is_true) in parts.into_iter().filter(|_| depth > 0) {
        add(values, guards, part, is_true, depth - 1);
    }
}

fn bounds(
    values: &Values,
    test: IntTest,
    is_true: bool,
    operands: [Value; 2],
) -> Option<Vec<Polynomial>> {
    let is_small = |value: &Value| match (values.kernel.type_of(*value), value.bits()) {
        (Type::I64, Some(bits)) => i32::try_from(bits as i64).is_ok(),
        (ty, _) => matches!(ty, Type::I32 | Type::I64),
    };
    let [mut lower, mut upper] =
        operands.iter().all(is_small).then(|| operands.map(|it| values.of(it)))?;
    if !is_true {
        std::mem::swap(&mut lower, &mut upper);
    }
    let gap = upper.plus(-1, &lower)?;
    let is_strict = match test {
        IntTest::Eq | IntTest::Ne if (test == IntTest::Eq) != is_true => return None,
        IntTest::Eq | IntTest::Ne => return Some(vec![gap, lower.plus(-1, &upper)?]),
        // A negative number would pass for a large one.
        IntTest::ULt | IntTest::ULe if upper.0.values().any(|it| *it < 0) => return None,
        IntTest::ULt | IntTest::SLt => is_true,
        IntTest::ULe | IntTest::SLe => !is_true,
    };
    Some(vec![gap.plus(-i32::from(is_strict), &1.into())?])
}
