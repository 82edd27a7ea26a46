//! Arithmetic on pairs of halves: one instruction on NVIDIA, and single precision elsewhere,
//! which has enough digits for the second rounding to change nothing.

use crate::ir::{Builder, FloatOp, FloatTest, Intrinsic, Module, Op, Rewrite, Type, Value};
use crate::{Driver, Target};

pub(crate) fn run(module: &mut Module, target: &Target) {
    let is_native = matches!(target.driver, Driver::Nvidia { compute_capability: 53.. });
    module.rewrite(|b, instruction| {
        let (ptx, op) = match instruction.intrinsic() {
            Some(Intrinsic::Half2Add) => ("add.rn.f16x2 %0, %1, %2;", Some(FloatOp::Add)),
            Some(Intrinsic::Half2Sub) => ("sub.rn.f16x2 %0, %1, %2;", Some(FloatOp::Sub)),
            Some(Intrinsic::Half2Mul) => ("mul.rn.f16x2 %0, %1, %2;", Some(FloatOp::Mul)),
            Some(Intrinsic::Half2Fma) => ("fma.rn.f16x2 %0, %1, %2, %3;", None),
            _ => return Rewrite::Keep,
        };
        if is_native {
            return Rewrite::Replace(b.ptx(ptx, &instruction.operands, Type::I32));
        }
        let [low, high] = [0u32, 16].map(|shift| {
            let floats: Vec<_> =
                instruction.operands.iter().map(|pair| widen(b, *pair, shift)).collect();
            let result = match op {
                Some(op) => b.float(op, floats[0], floats[1]),
                None => fused_to_odd(b, floats[0], floats[1], floats[2]),
            };
            let half = b.query(Intrinsic::FloatToHalf, &[result]);
            let word = b.resize(half, Type::I32);
            b.shl(word, shift)
        });
        Rewrite::Replace(b.or(low, high))
    });
}

fn widen(b: &mut Builder, pair: Value, shift: u32) -> Value {
    let word = b.lshr(pair, shift);
    let half = b.resize(word, Type::I16);
    b.query(Intrinsic::HalfToFloat, &[half])
}

/// The product is exact. An inexact sum is cut toward zero and made odd, so that it is no tie.
fn fused_to_odd(b: &mut Builder, x: Value, y: Value, z: Value) -> Value {
    let product = b.float(FloatOp::Mul, x, y);
    let sum = b.float(FloatOp::Add, product, z);
    // Knuth's two-sum. The error is a NaN when the sum is not finite.
    let z_part = b.float(FloatOp::Sub, sum, product);
    let product_part = b.float(FloatOp::Sub, sum, z_part);
    let errors = [b.float(FloatOp::Sub, product, product_part), b.float(FloatOp::Sub, z, z_part)];
    let error = b.float(FloatOp::Add, errors[0], errors[1]);
    let is_inexact =
        b.value(Op::FloatCompare(FloatTest::Ne), &[error, Value::zero(Type::F32)], Type::Bool);

    let (bits, error) = (b.bitcast(sum, Type::I32), b.bitcast(error, Type::I32));
    let signs = b.xor(bits, error);
    let overshot = b.lshr(signs, 31u32);
    let cut = b.sub(bits, overshot);
    let odd = b.or(cut, 1u32);
    let bits = b.select(is_inexact, odd, bits);
    b.bitcast(bits, Type::F32)
}
