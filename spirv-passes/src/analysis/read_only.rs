//! Whether a function does nothing with a pointer but load through it.

use crate::ir::{FunctionId, Intrinsic, Module, Op, Value, ValueId};
use std::collections::HashSet;

pub(crate) fn is_only_read(module: &Module, function: FunctionId, pointer: ValueId) -> bool {
    let mut derived = HashSet::from([(function, pointer)]);
    let mut functions = vec![function];
    loop {
        let known = derived.len();
        for id in functions.clone() {
            for instruction in module[id].instructions() {
                for (position, operand) in instruction.operands.iter().enumerate() {
                    if !operand.local().is_some_and(|it| derived.contains(&(id, it))) {
                        continue;
                    }
                    match instruction.op {
                        Op::Load { .. } | Op::IntCompare(_) => {}
                        Op::Intrinsic(Intrinsic::Copy | Intrinsic::Move) if position == 1 => {}
                        Op::Offset | Op::Select | Op::Phi(_) => {
                            derived.extend(instruction.result.map(|it| (id, it)))
                        }
                        Op::Call(callee) => {
                            derived.insert((callee, module[callee].parameters[position].id));
                            functions.extend((!functions.contains(&callee)).then_some(callee));
                        }
                        _ => return false,
                    }
                }
            }
            let mut returned = module[id]
                .blocks
                .iter()
                .filter_map(|it| it.terminator.operand().and_then(Value::local));
            if returned.any(|it| derived.contains(&(id, it))) {
                return false;
            }
        }
        if derived.len() == known {
            return true;
        }
    }
}
