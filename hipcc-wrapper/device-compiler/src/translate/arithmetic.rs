//! Arithmetic, comparisons and conversions, lane by lane.

use super::body::{Body, Parts};
use super::operands::Lane;
use super::types;
use crate::error::{Refusable, refuse};
use crate::legalise::{self, Float, Outcomes, Scalar, Sign};
use crate::llvm::{self, Opcode};
use spirv_passes::ir::{Builder, FloatOp, IntOp, IntTest, MathOp, Op, Type, Value};

impl<'m> Body<'_, 'm> {
    pub fn arithmetic(&mut self, source: llvm::Value<'m>, opcode: Opcode) -> Refusable<Parts> {
        let stored = types::scalar(source.ty())?;
        let result = stored.computed();
        let each = |b: &mut Builder, operands: &[Lane]| match operands {
            [operand] => unary(b, source, opcode, operand, result),
            [left, right] => binary(b, source, opcode, left, right),
            [condition, if_true, if_false] if opcode == Opcode::LLVMSelect => {
                Ok(legalise::select(b, condition.parts[0], &if_true.parts, &if_false.parts))
            }
            _ => unknown(source),
        };
        let parts = self.map_lanes(source.operands(), each)?.concat();
        Ok(self.stored_parts(stored, parts))
    }
}

fn unknown(source: llvm::Value<'_>) -> Refusable<Parts> {
    refuse(format!("the instruction `{source}`"))
}

fn unary(
    b: &mut Builder,
    source: llvm::Value<'_>,
    opcode: Opcode,
    operand: &Lane,
    result: Scalar,
) -> Refusable<Parts> {
    use Opcode::*;
    let bits = result.bits();
    // Both extensions suit an operand that is not negative. Only the signed one lets a driver
    // move a constant out of `int` arithmetic and into an address.
    let is_signed_index = source.extends_non_negative() && {
        let operand = source.operand(0);
        operand.has_no_signed_wrap() || operand.is_disjoint()
    };
    let is_signed = matches!(opcode, LLVMSExt | LLVMSIToFP | LLVMFPToSI) || is_signed_index;
    let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
    Ok(match opcode {
        LLVMFNeg => vec![operand.float().negated(b).value],
        LLVMTrunc | LLVMZExt | LLVMSExt => operand.int().convert(b, bits, sign).limbs,
        LLVMFPTrunc | LLVMFPExt => vec![operand.float().convert(b, result.format()).value],
        LLVMUIToFP | LLVMSIToFP => {
            vec![Float::from_integer(b, result.format(), &operand.int(), sign).value]
        }
        LLVMFPToUI | LLVMFPToSI => operand.float().to_integer(b, bits, sign).limbs,
        LLVMPtrToInt | LLVMPtrToAddr | LLVMIntToPtr => {
            let number = operand.scalar.to_bits(b, &operand.parts).resize(b, bits);
            result.parts_from_bits(b, number)
        }
        _ => return unknown(source),
    })
}

fn binary(
    b: &mut Builder,
    source: llvm::Value<'_>,
    opcode: Opcode,
    left: &Lane,
    right: &Lane,
) -> Refusable<Parts> {
    use Opcode::*;
    let mut float = |op| left.float().binary(b, op, right.float(), source.may_contract()).value;
    let value = match opcode {
        LLVMFAdd => float(FloatOp::Add),
        LLVMFSub => float(FloatOp::Sub),
        LLVMFMul => float(FloatOp::Mul),
        LLVMFDiv => float(FloatOp::Div),
        LLVMFRem => Float::math(b, MathOp::fmod, &[left.float(), right.float()]).value,
        LLVMFCmp => left.float().compare(b, Outcomes(source.float_outcomes()), right.float()),
        LLVMICmp => compare(b, source.integer_test(), left, right),
        _ => {
            let Some(op) = integer_op(opcode) else { return unknown(source) };
            let (is_sum, bits) = (source.is_disjoint(), left.scalar.bits());
            if !(matches!(bits, 32 | 64) && (is_sum || source.has_no_signed_wrap())) {
                return Ok(left.int().binary(b, op, &right.int()).limbs);
            }
            // The optimiser made this `or` from an addition, which is what fits in an address.
            let op = Op::Int { op: if is_sum { IntOp::Add } else { op }, no_signed_wrap: true };
            b.value(op, &[left.parts[0], right.parts[0]], b.type_of(left.parts[0]))
        }
    };
    Ok(vec![value])
}

fn integer_op(opcode: Opcode) -> Option<IntOp> {
    Some(match opcode {
        Opcode::LLVMAdd => IntOp::Add,
        Opcode::LLVMSub => IntOp::Sub,
        Opcode::LLVMMul => IntOp::Mul,
        Opcode::LLVMUDiv => IntOp::UDiv,
        Opcode::LLVMSDiv => IntOp::SDiv,
        Opcode::LLVMURem => IntOp::URem,
        Opcode::LLVMSRem => IntOp::SRem,
        Opcode::LLVMShl => IntOp::Shl,
        Opcode::LLVMLShr => IntOp::LShr,
        Opcode::LLVMAShr => IntOp::AShr,
        Opcode::LLVMAnd => IntOp::And,
        Opcode::LLVMOr => IntOp::Or,
        Opcode::LLVMXor => IntOp::Xor,
        _ => return None,
    })
}

fn compare(b: &mut Builder, test: llvm::IntTest, left: &Lane, right: &Lane) -> Value {
    use llvm::IntTest::*;
    let (test, left, right) = match test {
        LLVMIntEQ => (IntTest::Eq, left, right),
        LLVMIntNE => (IntTest::Ne, left, right),
        LLVMIntULT => (IntTest::ULt, left, right),
        LLVMIntULE => (IntTest::ULe, left, right),
        LLVMIntSLT => (IntTest::SLt, left, right),
        LLVMIntSLE => (IntTest::SLe, left, right),
        LLVMIntUGT => (IntTest::ULt, right, left),
        LLVMIntUGE => (IntTest::ULe, right, left),
        LLVMIntSGT => (IntTest::SLt, right, left),
        LLVMIntSGE => (IntTest::SLe, right, left),
    };
    if b.type_of(left.parts[0]) == Type::Ptr && !matches!(test, IntTest::SLt | IntTest::SLe) {
        return b.compare(test, left.parts[0], right.parts[0]);
    }
    let [left, right] = [left, right].map(|it| it.scalar.to_bits(b, &it.parts));
    left.compare(b, test, &right)
}
