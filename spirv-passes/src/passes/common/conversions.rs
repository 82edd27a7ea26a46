//! Conversions that drivers lack or disagree on: 16-bit floats, bit reversal, and floats that
//! are out of an integer's range. PTX has an instruction for each; the rest get arithmetic.
//! That makes a kernel full of halves five times as long, so a driver that can converts those itself.

use crate::Target;
use crate::ir::{
    Builder, Conversion, FloatOp, FloatTest, Instruction, Intrinsic, Module, Op, Ptx, Rewrite,
    Type, Value,
};

pub(crate) fn run(module: &mut Module, target: &Target) {
    module.rewrite(|b, instruction| match (in_ptx(&instruction.op), instruction.result) {
        (Some(operation), Some(result)) if target.offers(operation) => {
            let (value, to) = (instruction.operands[0], b.type_of(result.into()));
            let result = b.ptx(operation, &[value], to);
            let is_narrow = (b.type_of(value), to) == (Type::F32, Type::I32);
            if is_narrow || !matches!(operation, Ptx::FloatToInteger { .. }) {
                return Rewrite::Replace(result);
            }
            let is_number = b.test(FloatTest::Ordered, value, value);
            Rewrite::Replace(b.select(is_number, result, Value::zero(to)))
        }
        (Some(Ptx::HalfToFloat | Ptx::FloatToHalf), _) if target.features.half_conversions => {
            Rewrite::Keep
        }
        // The headers have the software for these, and drop this result.
        (Some(Ptx::FloatToE4m3 | Ptx::FloatToE5m2 | Ptx::E4m3ToHalf), Some(result)) => {
            Rewrite::Replace(Value::zero(b.type_of(result.into())))
        }
        _ => as_arithmetic(b, instruction),
    });
}

fn in_ptx(op: &Op) -> Option<Ptx> {
    Some(match op {
        // A cast would become the same, unless the compiler knew the value to be out of range.
        Op::Convert(Conversion::FloatToSigned) => Ptx::FloatToInteger { signed: true },
        Op::Convert(Conversion::FloatToUnsigned) => Ptx::FloatToInteger { signed: false },
        Op::Intrinsic(Intrinsic::HalfToFloat) => Ptx::HalfToFloat,
        Op::Intrinsic(Intrinsic::FloatToHalf) => Ptx::FloatToHalf,
        Op::Intrinsic(Intrinsic::FloatToBrain) => Ptx::FloatToBrain,
        Op::Intrinsic(Intrinsic::FloatToE4m3) => Ptx::FloatToE4m3,
        Op::Intrinsic(Intrinsic::FloatToE5m2) => Ptx::FloatToE5m2,
        Op::Intrinsic(Intrinsic::E4m3ToHalf) => Ptx::E4m3ToHalf,
        Op::Intrinsic(Intrinsic::ReverseBits) => Ptx::ReverseBits,
        _ => return None,
    })
}

fn as_arithmetic(b: &mut Builder, instruction: &Instruction) -> Rewrite {
    Rewrite::Replace(match (&instruction.op, instruction.result) {
        (Op::Intrinsic(Intrinsic::HalfToFloat), _) => half_to_float(b, instruction.operands[0]),
        (Op::Intrinsic(Intrinsic::FloatToHalf), _) => float_to_half(b, instruction.operands[0]),
        (Op::Intrinsic(Intrinsic::FloatToBrain), _) => float_to_brain(b, instruction.operands[0]),
        (Op::Intrinsic(Intrinsic::ReverseBits), _) => reverse_bits(b, instruction.operands[0]),
        (
            Op::Convert(kind @ (Conversion::FloatToSigned | Conversion::FloatToUnsigned)),
            Some(result),
        ) => saturate(b, *kind, instruction.operands[0], b.type_of(result.into())),
        _ => return Rewrite::Keep,
    })
}

fn saturate(b: &mut Builder, kind: Conversion, value: Value, to: Type) -> Value {
    let (from, is_signed) = (b.type_of(value), kind == Conversion::FloatToSigned);
    let value_bits = to.bits() - u32::from(is_signed);
    let largest = u64::MAX >> (64 - value_bits);
    let upper = 2f64.powi(value_bits as i32);
    let (lower, smallest) = if is_signed { (-upper, !largest) } else { (0.0, 0) };
    let (is_high, is_low) = (
        b.test(FloatTest::Le, Value::float(from, upper), value),
        b.test(FloatTest::Lt, value, Value::float(from, lower)),
    );
    let is_number = b.test(FloatTest::Ordered, value, value);
    let exact = b.convert(kind, value, to);
    let result = b.select(is_high, Value::constant(to, largest), exact);
    let result = b.select(is_low, Value::constant(to, smallest), result);
    b.select(is_number, result, Value::zero(to))
}

/// The difference between the two exponent biases, in a float's exponent field.
const REBIAS: u32 = (127 - 15) << 23;

fn half_to_float(b: &mut Builder, half: Value) -> Value {
    let bits = b.resize(half, Type::I32);
    let (magnitude, sign) = (b.and(bits, 0x7fffu32), b.and(bits, 0x8000u32));
    let (shifted, sign) = (b.shl(magnitude, 13u32), b.shl(sign, 16u32));
    let (normal, special) = (b.add(shifted, REBIAS), b.or(shifted, 0x7f80_0000u32));
    let steps = b.convert(Conversion::SignedToFloat, magnitude, Type::F32);
    let denormal = b.float(FloatOp::Mul, steps, Value::float(Type::F32, 2f64.powi(-24)));
    let denormal = b.bitcast(denormal, Type::I32);
    let (is_denormal, is_finite) = (b.ult(magnitude, 0x400u32), b.ult(magnitude, 0x7c00u32));
    let result = b.select(is_finite, normal, special);
    let result = b.select(is_denormal, denormal, result);
    let result = b.or(result, sign);
    b.bitcast(result, Type::F32)
}

fn float_to_half(b: &mut Builder, value: Value) -> Value {
    let bits = b.bitcast(value, Type::I32);
    let (magnitude, sign) = (b.and(bits, 0x7fff_ffffu32), b.lshr(bits, 16u32));
    // Adding just under half a step, and the bit that stays, rounds ties to even.
    let kept = b.lshr(magnitude, 13u32);
    let odd = b.and(kept, 1u32);
    let normal = b.add(magnitude, 0xfffu32.wrapping_sub(REBIAS));
    let normal = b.add(normal, odd);
    let normal = b.lshr(normal, 13u32);
    // Next to 0.5, a float's step is a half's denormal step.
    let denormal = b.bitcast(magnitude, Type::F32);
    let denormal = b.float(FloatOp::Add, denormal, Value::float(Type::F32, 0.5));
    let denormal = b.bitcast(denormal, Type::I32);
    let denormal = b.sub(denormal, 0.5f32.to_bits());
    let (is_denormal, is_finite) =
        (b.ult(magnitude, 2f32.powi(-14).to_bits()), b.ult(magnitude, 65536f32.to_bits()));
    let is_nan = b.ult(f32::INFINITY.to_bits(), magnitude);
    let result = b.select(is_nan, 0x7e00u32, 0x7c00u32);
    let result = b.select(is_finite, normal, result);
    let result = b.select(is_denormal, denormal, result);
    let sign = b.and(sign, 0x8000u32);
    let result = b.or(result, sign);
    b.resize(result, Type::I16)
}

fn float_to_brain(b: &mut Builder, value: Value) -> Value {
    let bits = b.bitcast(value, Type::I32);
    let kept = b.lshr(bits, 16u32);
    let (odd, rounded) = (b.and(kept, 1u32), b.add(bits, 0x7fffu32));
    let (rounded, quiet) = (b.add(rounded, odd), b.or(bits, 0x40_0000u32));
    let is_number = b.test(FloatTest::Ordered, value, value);
    let result = b.select(is_number, rounded, quiet);
    let result = b.lshr(result, 16u32);
    b.resize(result, Type::I16)
}

fn reverse_bits(b: &mut Builder, value: Value) -> Value {
    [1u32, 2, 4, 8, 16].into_iter().fold(value, |value, width| {
        let low_halves = u32::MAX / ((1 << width) + 1);
        let (low, high) = (b.and(value, low_halves), b.lshr(value, width));
        let (raised, lowered) = (b.shl(low, width), b.and(high, low_halves));
        b.or(raised, lowered)
    })
}
