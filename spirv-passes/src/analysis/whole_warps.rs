//! What the lanes of a warp agree on if the block's width is a multiple of the warp's, such as
//! `threadIdx.x / warpSize`. Each warp then has consecutive values of `threadIdx.x`, from a multiple
//! of its width, and one value of the other two indices.

use crate::ir::{
    BlockId, Conversion, Function, Instruction, IntOp, IntTest, Intrinsic, Module, Op, Value,
    ValueId,
};
use std::collections::{HashMap, HashSet};

/// How many operations are followed back from a value.
const MAX_DEPTH: u32 = 8;

/// A number that is computed from the launch's sizes and indices alone. It may have wrapped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Shared,
    /// Shared, and a multiple of the warp's width.
    Multiple,
    /// Such a multiple, plus the lane.
    Counting,
}

struct Forms<'a> {
    kernel: &'a Function,
    definitions: HashMap<ValueId, (BlockId, &'a Instruction)>,
    lanes: u64,
}

/// The kernel's values that depend on the thread's index, but not on its lane.
pub(crate) fn agreed_values(module: &Module) -> HashSet<ValueId> {
    let kernel = module.kernel();
    let forms = Forms {
        kernel,
        definitions: kernel.definitions_by_value(),
        lanes: module.warp.lanes().into(),
    };
    kernel.instructions().filter(|it| forms.is_agreed(it)).filter_map(|it| it.result).collect()
}

impl Forms<'_> {
    fn of(&self, value: Value, depth: u32) -> Option<Form> {
        use Form::{Counting, Multiple, Shared};
        if let Some(bits) = value.bits() {
            return Some(if bits.is_multiple_of(self.lanes) { Multiple } else { Shared });
        }
        let (_, instruction) = self.definitions.get(&value.local()?)?;
        let operand = |index: usize| self.of(instruction.operands[index], depth.checked_sub(1)?);
        let is_x = || instruction.operands[0].bits().map(|axis| axis == 0);
        Some(match instruction.op {
            Op::Intrinsic(Intrinsic::ThreadIndex) => {
                if is_x()? {
                    Counting
                } else {
                    Shared
                }
            }
            Op::Intrinsic(Intrinsic::BlockSize) => {
                if is_x()? {
                    Multiple
                } else {
                    Shared
                }
            }
            Op::Intrinsic(Intrinsic::BlockIndex | Intrinsic::GridSize) => Shared,
            Op::Convert(Conversion::Resize | Conversion::SignExtend)
                if self.kernel.type_of(value).bits() >= 32 =>
            {
                operand(0)?
            }
            Op::Int { op, .. } => match (op, operand(0)?, operand(1)?) {
                (IntOp::Add | IntOp::Or, Counting, Multiple)
                | (IntOp::Add | IntOp::Or, Multiple, Counting) => Counting,
                (_, Counting, _) | (_, _, Counting) => return None,
                (IntOp::Add | IntOp::Or, Multiple, Multiple)
                | (IntOp::Mul | IntOp::Shl, Multiple, _)
                | (IntOp::Mul, _, Multiple) => Multiple,
                (IntOp::Shl, _, _) if self.passes_lane(instruction.operands[1]) => Multiple,
                (IntOp::Add | IntOp::Or | IntOp::Mul | IntOp::Shl, _, _) => Shared,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn passes_lane(&self, shift: Value) -> bool {
        shift.bits().is_some_and(|it| it >= self.lanes.ilog2().into())
    }

    fn is_agreed(&self, instruction: &Instruction) -> bool {
        let is = |form, value| self.of(value, MAX_DEPTH) == Some(form);
        let ends_warp = |it: Value| it.bits().is_some_and(|it| it % self.lanes == self.lanes - 1);
        match (&instruction.op, &instruction.operands[..]) {
            (Op::Intrinsic(Intrinsic::ThreadIndex), [axis]) => matches!(axis.bits(), Some(1 | 2)),
            (Op::Int { op, .. }, &[first, second]) => {
                let drops_lane = match op {
                    IntOp::LShr | IntOp::AShr => self.passes_lane(second),
                    // A signed quotient rounds up below zero, and so parts lane 0 from the rest.
                    IntOp::UDiv => is(Form::Multiple, second),
                    IntOp::And => second.bits().is_some_and(|it| it.is_multiple_of(self.lanes)),
                    _ => false,
                };
                drops_lane && is(Form::Counting, first)
            }
            (Op::IntCompare(IntTest::ULt | IntTest::SLt), &[low, high])
            | (Op::IntCompare(IntTest::ULe | IntTest::SLe), &[high, low]) => {
                is(Form::Multiple, high) && is(Form::Counting, low)
                    || ends_warp(low) && is(Form::Counting, high)
            }
            _ => false,
        }
    }
}
