//! Starts a kernel's loads before its exact divisions and square roots.
//!
//! Each of those has a branch to a slow path, and the assembler moves no load across one. The
//! compiler before it puts a load just ahead of its first use, so the thread would wait for memory
//! once on each side. Assembly that seems to read the loaded values holds them in front.

use crate::ir::{FloatOp, Function, Instruction, MathOp, Module, Op, Ptx, Rewrite, Type, Value};
use std::collections::HashMap;

/// More would cost registers.
const MAX_HELD: usize = 8;

pub(crate) fn run(module: &mut Module) {
    module.functions.iter_mut().for_each(hold_loads);
}

fn hold_loads(function: &mut Function) {
    let mut held = HashMap::new();
    for block in &function.blocks {
        let mut loaded = Vec::new();
        for instruction in &block.instructions {
            let Some(result) = instruction.result else { continue };
            let is_number =
                matches!(function.type_of(result), Type::I32 | Type::I64 | Type::F32 | Type::F64);
            if is_number && matches!(instruction.op, Op::Load { .. }) && loaded.len() < MAX_HELD {
                loaded.push(Value::from(result));
            } else if is_number && has_slow_path(instruction) {
                loaded.retain(|it| !instruction.operands.contains(it));
                if !loaded.is_empty() {
                    held.insert(result, std::mem::take(&mut loaded));
                }
            }
        }
    }
    function.rewrite(|b, instruction| {
        let loaded = instruction.result.and_then(|it| held.get(&it));
        let variable = instruction.operands.iter().position(|it| it.local().is_some());
        let (Some(loaded), Some(variable)) = (loaded, variable) else { return Rewrite::Keep };
        let mut operands = instruction.operands.clone();
        let (ty, inputs) = (b.type_of(operands[variable]), [&[operands[variable]], &loaded[..]]);
        operands[variable] = b.ptx(Ptx::After, &inputs.concat(), ty);
        Rewrite::Replace(b.value(instruction.op.clone(), &operands, ty))
    });
}

fn has_slow_path(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Float { op: FloatOp::Div, .. } | Op::Math(MathOp::sqrt))
}
