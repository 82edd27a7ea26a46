//! Wraps each index into shared memory at 32 bits.
//!
//! A GPU's shared pointers have 32 bits, so in thread 0 `row[threadIdx.x - 1]` is the element before
//! `row`. With 64 it would be four billion elements after it. Each 32-bit part of an offset is read
//! as signed instead, which keeps the sum in a form that a vectoriser can follow.

use crate::analysis::spaces::{Space, Spaces};
use crate::ir::{
    Builder, Conversion, Instruction, IntOp, Module, Op, Rewrite, Type, Value, ValueId,
};
use std::collections::HashMap;

/// Of the sums and products that are followed. What lies below is wrapped whole.
const MAX_DEPTH: u32 = 4;

type Definitions = HashMap<ValueId, Instruction>;

pub(crate) fn run(module: &mut Module) {
    let spaces = Spaces::infer(module);
    for id in module.function_ids() {
        let is_arithmetic = |it: &&Instruction| matches!(it.op, Op::Int { .. } | Op::Convert(_));
        let arithmetic = module[id].instructions().filter(is_arithmetic);
        let definitions = arithmetic.filter_map(|it| Some((it.result?, it.clone()))).collect();
        module[id].rewrite(|b, instruction| match (&instruction.op, &instruction.operands[..]) {
            (Op::Offset, &[pointer, bytes]) if spaces.of(id, pointer) == Space::Local => {
                let wrapped = wrap(b, &definitions, bytes, MAX_DEPTH);
                if wrapped == bytes {
                    Rewrite::Keep
                } else {
                    Rewrite::Replace(b.offset(pointer, wrapped))
                }
            }
            _ => Rewrite::Keep,
        });
    }
}

/// Gives the 64-bit value itself if it needs no change.
fn wrap(b: &mut Builder, definitions: &Definitions, value: Value, depth: u32) -> Value {
    use IntOp::{Add, Mul, Or, Shl, Sub};
    if let Some(bits) = value.bits() {
        return (bits as i32 as u64).into();
    }
    let definition = value.local().and_then(|id| definitions.get(&id));
    let narrow = match definition.map(|it| (&it.op, &it.operands[..])) {
        Some((Op::Convert(Conversion::Resize), &[from])) if b.type_of(from) == Type::I32 => from,
        Some((Op::Convert(Conversion::Resize | Conversion::SignExtend), _)) => return value,
        Some((op @ Op::Int { op: kind @ (Add | Sub | Mul | Shl | Or), .. }, &[left, right]))
            if depth > 0 && (*kind != Shl || right.bits().is_some_and(|it| it < 32)) =>
        {
            let operands = [left, right].map(|it| wrap(b, definitions, it, depth - 1));
            return if operands == [left, right] {
                value
            } else {
                b.value(op.clone(), &operands, Type::I64)
            };
        }
        _ => b.resize(value, Type::I32),
    };
    b.convert(Conversion::SignExtend, narrow, Type::I64)
}
