//! Lets Intel's CPU compiler see that neighbouring threads access neighbouring elements. Where it
//! does not, each load is a gather, which takes several times as long.
//!
//! It follows a thread's index only through a sum that is sign-extended, and through an offset
//! that counts elements and not bytes.

use crate::ir::{
    Conversion, Element, Function, Instruction, IntOp, Intrinsic, Module, Op, Rewrite, Type, Value,
    ValueId,
};
use std::collections::HashMap;

const MAX_BLOCK_THREADS: u64 = 1024;
const MAX_GRID_ROWS: u64 = 65535;

/// The functions must be tidy.
pub(crate) fn run(module: &mut Module) {
    for function in &mut module.functions {
        undo_needless_phis(function);
        extend_with_sign(function, i32::MAX as u64);
        extend_once(function);
        hide_narrowing(function);
        count_elements(function);
    }
}

/// clang widens an index on each side of a branch, and the phi that joins the copies hides it.
fn undo_needless_phis(function: &mut Function) {
    let conversions = function.instructions().filter(|it| matches!(it.op, Op::Convert(_)));
    let conversions: HashMap<_, _> = conversions
        .filter_map(|it| Some((Value::Local(it.result?), (it.op.clone(), it.operands[0]))))
        .collect();
    for block in &mut function.blocks {
        let phis = block.phis().count();
        for phi in &mut block.instructions[..phis] {
            let mut inputs = phi.operands.iter().map(|it| conversions.get(it));
            if let Some(first) = inputs.next().flatten()
                && inputs.all(|it| it == Some(first))
            {
                (phi.op, phi.operands) = (first.0.clone(), vec![first.1]);
            }
        }
        block.instructions[..phis].sort_by_key(|it| !it.is_phi());
    }
}

/// The two extensions agree on a value that is known to be below 2^31.
fn extend_with_sign(function: &mut Function, most_blocks: u64) {
    let types = function.value_types.clone();
    let mut bounds = HashMap::<ValueId, u64>::new();
    for instruction in function.instructions_mut() {
        let Some(result) = instruction.result else { continue };
        let bound_of = |value: &Value| match *value {
            Value::Constant(Type::I32, bits) => Some(bits).filter(|it| *it <= i32::MAX as u64),
            value => bounds.get(&value.local()?).copied(),
        };
        let inputs: Vec<_> = instruction.operands.iter().map(bound_of).collect();
        match (&instruction.op, types[result.0 as usize], &inputs[..]) {
            (Op::Convert(Conversion::Resize), Type::I64, [Some(_)]) => {
                instruction.op = Op::Convert(Conversion::SignExtend);
            }
            (_, Type::I32, _) => {
                let bound = upper_bound(instruction, &inputs, most_blocks);
                bounds.extend(bound.filter(|it| *it <= i32::MAX as u64).map(|it| (result, it)));
            }
            _ => {}
        }
    }
}

/// With an extension on each side of a branch, the driver would make such a phi again. A value that
/// crosses a barrier is better computed afresh, since the driver forgets its stride there.
fn extend_once(function: &mut Function) {
    if function.instructions().any(Instruction::is_collective) {
        return;
    }
    let mut extensions = HashMap::<Value, Vec<Instruction>>::new();
    for it in function.instructions().filter(|it| it.op == Op::Convert(Conversion::SignExtend)) {
        if it.result.is_some_and(|id| function.type_of(id) == Type::I64) {
            extensions.entry(it.operands[0]).or_default().push(it.clone());
        }
    }
    let mut replacements = HashMap::new();
    for index in 0..function.blocks.len() {
        let mut instructions = Vec::new();
        for instruction in std::mem::take(&mut function.blocks[index].instructions) {
            let copies = instruction.result.and_then(|id| extensions.remove(&id.into()));
            instructions.push(instruction);
            if let Some(copies) = copies.filter(|it| it.len() > 1) {
                let wide = function.add_value(Type::I64);
                replacements.extend(copies.iter().filter_map(|it| Some((it.result?, wide.into()))));
                instructions.push(Instruction { result: Some(wide), ..copies[0].clone() });
            }
        }
        instructions.sort_by_key(|it| !it.is_phi());
        function.blocks[index].instructions = instructions;
    }
    function.replace_values(&replacements);
}

/// Of an unsigned result, from those of its operands that are below 2^31.
fn upper_bound(instruction: &Instruction, inputs: &[Option<u64>], most_blocks: u64) -> Option<u64> {
    match (&instruction.op, inputs) {
        (Op::Intrinsic(Intrinsic::ThreadIndex | Intrinsic::BlockSize), _) => {
            Some(MAX_BLOCK_THREADS)
        }
        (Op::Intrinsic(Intrinsic::BlockIndex | Intrinsic::GridSize), [axis]) => {
            Some(if *axis == Some(0) { most_blocks } else { MAX_GRID_ROWS })
        }
        (Op::Int { op, .. }, &[left, right]) => match op {
            IntOp::Add | IntOp::Or | IntOp::Xor => Some(left? + right?),
            IntOp::Mul => Some(left? * right?),
            IntOp::Shl => Some(left? << right.filter(|it| *it < 32)?),
            IntOp::And => left.into_iter().chain(right).min(),
            IntOp::LShr | IntOp::UDiv | IntOp::URem => left,
            _ => None,
        },
        (Op::Select, [_, choices @ ..]) | (Op::Phi(_), choices) => {
            choices.iter().try_fold(0, |most, it| Some(most.max((*it)?)))
        }
        _ => None,
    }
}

/// The driver's index has 64 bits. Narrowed and then widened, it would become shifts that the
/// compiler cannot follow, so a zero that it cannot foresee is added in between.
fn hide_narrowing(function: &mut Function) {
    let is_index = |it: &Instruction| {
        it.intrinsic() == Some(Intrinsic::ThreadIndex) && it.operands[0].bits() == Some(0)
    };
    function.rewrite(|b, instruction| {
        if !is_index(instruction) {
            return Rewrite::Keep;
        }
        let (index, planes) = (
            b.query(Intrinsic::ThreadIndex, &instruction.operands),
            b.query(Intrinsic::GridSize, &[2u32.into()]),
        );
        let zero = b.int(IntOp::AShr, planes, 16u32.into());
        let sum = Op::Int { op: IntOp::Add, no_signed_wrap: true };
        Rewrite::Replace(b.value(sum, &[index, zero], Type::I32))
    });
}

fn count_elements(function: &mut Function) {
    let scaled = |it: &Instruction| {
        let bytes = match (&it.op, &it.operands[..]) {
            (Op::Int { op: IntOp::Mul, .. }, [_, bytes]) => bytes.bits()?,
            (Op::Int { op: IntOp::Shl, .. }, [_, shift]) => 1 << shift.bits()?.min(63),
            _ => return None,
        };
        let element = match bytes {
            2 | 4 | 8 => Type::integer(bytes as u32 * 8)?,
            16 => Type::Vector(Element::I32, 4),
            _ => return None,
        };
        Some((Value::Local(it.result?), (element, it.operands[0])))
    };
    let products: HashMap<_, _> = function.instructions().filter_map(scaled).collect();
    for instruction in function.instructions_mut().filter(|it| it.op == Op::Offset) {
        if let Some(&(element, index)) = products.get(&instruction.operands[1]) {
            (instruction.op, instruction.operands[1]) = (Op::Index(element), index);
        }
    }
}
