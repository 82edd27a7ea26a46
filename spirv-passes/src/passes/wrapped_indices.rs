//! Reads an unsigned difference that indexes shared memory as signed.
//!
//! A GPU's shared pointers have 32 bits, so in thread 0 `row[threadIdx.x - 1]` is the element before
//! `row`. On a CPU it would be four billion elements after it. Wrapping every offset is not safe:
//! Intel's vectoriser then gives wrong values.

use crate::analysis::spaces::{Space, Spaces};
use crate::ir::{
    Builder, Conversion, Instruction, IntOp, Module, Op, Rewrite, Type, Value, ValueId,
};
use std::collections::HashMap;

type Definitions = HashMap<ValueId, Instruction>;

pub(crate) fn run(module: &mut Module) {
    let spaces = Spaces::infer(module);
    for id in module.function_ids().collect::<Vec<_>>() {
        let is_arithmetic = |it: &&Instruction| matches!(it.op, Op::Int { .. } | Op::Convert(_));
        let arithmetic = module[id].instructions().filter(is_arithmetic);
        let definitions = arithmetic.filter_map(|it| Some((it.result?, it.clone()))).collect();
        module[id].rewrite(|b, instruction| match (&instruction.op, &instruction.operands[..]) {
            (Op::Offset, &[pointer, bytes]) if spaces.of(id, pointer) == Space::Local => {
                let bytes = signed_offset(b, &definitions, bytes);
                bytes.map_or(Rewrite::Keep, |it| Rewrite::Replace(b.offset(pointer, it)))
            }
            _ => Rewrite::Keep,
        });
    }
}

/// Emits the offset again, if it is a widened difference or a constant multiple of one.
fn signed_offset(b: &mut Builder, definitions: &Definitions, bytes: Value) -> Option<Value> {
    let product = definitions.get(&bytes.local()?)?;
    match (&product.op, &product.operands[..]) {
        (Op::Int { op: IntOp::Mul | IntOp::Shl, .. }, &[index, size @ Value::Constant(..)]) => {
            let index = signed_index(b, definitions, index)?;
            Some(b.value(product.op.clone(), &[index, size], Type::I64))
        }
        _ => signed_index(b, definitions, bytes),
    }
}

fn signed_index(b: &mut Builder, definitions: &Definitions, index: Value) -> Option<Value> {
    let widening = definitions.get(&index.local()?)?;
    let narrow = widening.operands[0];
    let sum = definitions.get(&narrow.local()?)?;
    let is_difference = match (&sum.op, &sum.operands[..]) {
        (Op::Int { op: IntOp::Sub, .. }, _) => true,
        (Op::Int { op: IntOp::Add, .. }, &[_, Value::Constant(_, bits)]) => (bits as i32) < 0,
        _ => false,
    };
    let is_widened =
        widening.op == Op::Convert(Conversion::Resize) && b.type_of(narrow) == Type::I32;
    (is_difference && is_widened).then(|| b.convert(Conversion::SignExtend, narrow, Type::I64))
}
