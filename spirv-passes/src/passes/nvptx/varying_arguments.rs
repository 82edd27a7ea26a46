//! Makes the arguments of calls seem to differ between lanes, in code that polls memory.
//!
//! NVIDIA's assembler passes a value that all lanes share in a register of the whole warp, and uses
//! that register again after the call. But lanes that poll let the others run ahead, and those then
//! overwrite it.

use crate::ir::{Builder, FunctionId, Instruction, Module, Op, Ptx, Rewrite, Type, Value};
use std::collections::HashMap;

pub(crate) fn run(module: &mut Module) {
    if !module.instructions().any(may_poll) {
        return;
    }
    let changing = changing_arguments(module);
    let calls_one = |it: &Instruction| matches!(it.op, Op::Call(id) if changing.contains_key(&id));
    for function in module.functions.iter_mut().filter(|it| it.instructions().any(calls_one)) {
        let zero = function.prepend(|b| {
            // The last lane is below none.
            let lanes = b.ptx(Ptx::LowerLanes, &[], Type::I32);
            let zero = b.lshr(lanes, 31u32);
            b.join_words([zero, zero])
        });
        function.rewrite(|b, instruction| {
            let Op::Call(callee) = instruction.op else { return Rewrite::Keep };
            let Some(changes) = changing.get(&callee) else { return Rewrite::Keep };
            let mut call = instruction.clone();
            for (argument, _) in call.operands.iter_mut().zip(changes).filter(|it| *it.1) {
                *argument = vary(b, *argument, zero);
            }
            b.push(call);
            Rewrite::Remove
        });
    }
}

fn may_poll(instruction: &Instruction) -> bool {
    matches!(
        instruction.op,
        Op::Load { volatile: true, .. }
            | Op::Atomic { .. }
            | Op::Ptx(Ptx::Atomic(..) | Ptx::AcquireLoad(_))
    )
}

/// For each function that stays apart, whether each argument is more than one constant. The
/// compiler moves such a constant into the function.
fn changing_arguments(module: &Module) -> HashMap<FunctionId, Vec<bool>> {
    let (mut first_calls, mut changing) = (HashMap::new(), HashMap::new());
    for call in module.instructions() {
        if let Op::Call(callee) = call.op
            && module[callee].no_inline
        {
            let first: &Instruction = first_calls.entry(callee).or_insert(call);
            let changes =
                changing.entry(callee).or_insert_with(|| vec![false; call.operands.len()]);
            for (changes, (own, first)) in
                changes.iter_mut().zip(call.operands.iter().zip(&first.operands))
            {
                *changes |= own.bits().is_none() || own != first;
            }
        }
    }
    changing
}

fn vary(b: &mut Builder, value: Value, zero: Value) -> Value {
    match b.type_of(value) {
        Type::Ptr => b.offset(value, zero),
        Type::Bool => {
            let never = b.ne(zero, 0u64);
            b.or(value, never)
        }
        ty @ Type::Vector(..) => {
            let lanes: Vec<_> = b.scalars(value).into_iter().map(|it| vary(b, it, zero)).collect();
            b.value(Op::Construct, &lanes, ty)
        }
        ty => {
            let integer = Type::integer(ty.bits()).expect("a number has an integer of its size");
            let (bits, zero) = (b.bitcast(value, integer), b.resize(zero, integer));
            let bits = b.or(bits, zero);
            b.bitcast(bits, ty)
        }
    }
}
