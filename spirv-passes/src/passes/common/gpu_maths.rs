//! Single-precision `exp`, `log` and `pow`, in few instructions of PTX, and an
//! approximate `pow`, which OpenCL has only for positive bases.
//!
//! The polynomials are minimax fits over the reduced ranges, lowest power first.

use crate::ir::{
    Builder, Conversion, FloatOp, Function, MathOp, Module, Op, Ptx, Rewrite, Type, Value,
};
use crate::{MathConfig, Target};
use std::collections::{HashMap, HashSet};
use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// What [`LOG2_E`] lacks.
const LOG2_E_REST: f32 = 1.925_963e-8;
/// A sum with this is rounded to an integer, which its low bits hold.
const ROUNDER: f32 = (3 << 22) as f32;
const FRACTION_BITS: u32 = 23;

/// (log(1 + f) - f) / f², for f within a third of 0.
const LOG: [f32; 9] = [
    -0.5,
    0.333_332_15,
    -0.249_998,
    0.200_104_46,
    -0.166_803_76,
    0.140_053_06,
    -0.121_857_14,
    0.139_868_98,
    -0.128_856_57,
];
/// (log2((1 + u) / (1 - u)) - 2u / ln 2) / u³, in u².
const LOG2_RATIO: [f32; 4] = [0.961_796_7, 0.577_078_8, 0.411_927_25, 0.336_490_8];
/// exp2(g), for g within a half of 0.
const EXP2: [f32; 7] =
    [1.0, LN_2, 0.240_226_48, 0.055_503_58, 0.009_618_504, 0.001_339_189_1, 0.000_153_288_62];

pub(crate) fn run(module: &mut Module, math: MathConfig, target: &Target) {
    if math.approximate && !math.exact_divide_sqrt {
        module.functions.iter_mut().for_each(multiply_by_inverse_powers);
    }
    module.rewrite(|b, instruction| {
        let (Op::Math(op), operands) = (&instruction.op, &instruction.operands[..]) else {
            return Rewrite::Keep;
        };
        // The driver's compiler works out its own functions of constants.
        if b.type_of(operands[0]) != Type::F32 || operands.iter().all(|it| it.bits().is_some()) {
            return Rewrite::Keep;
        }
        Rewrite::Replace(match (op, operands) {
            (MathOp::pow, &[x, y]) if math.approximate => approximate_pow(b, x, y),
            _ if math.approximate || !target.workarounds.own_exp_log_pow => return Rewrite::Keep,
            (MathOp::pow, &[x, y]) => pow(b, x, y, accurate_power),
            (MathOp::exp, &[x]) => exp(b, x),
            (MathOp::log, &[x]) => log(b, x),
            _ => return Rewrite::Keep,
        })
    });
}

/// x / bʸ is x · b⁻ʸ, which spares the unit that computes both powers and reciprocals.
fn multiply_by_inverse_powers(function: &mut Function) {
    let is_power = |op| matches!(op, MathOp::pow | MathOp::exp | MathOp::exp2 | MathOp::exp10);
    let mut powers = HashMap::new();
    for instruction in function.instructions() {
        if let (&Op::Math(op), Some(result)) = (&instruction.op, instruction.result)
            && is_power(op)
            && function.type_of(result) == Type::F32
        {
            powers.insert(result, (op, instruction.operands.clone()));
        }
    }
    // A power with a second use would be computed twice.
    let mut used = HashSet::new();
    for id in function.operands().filter_map(Value::local).filter(|id| !used.insert(*id)) {
        powers.remove(&id);
    }
    function.rewrite(|b, instruction| {
        let Op::Float { op: FloatOp::Div, contract } = instruction.op else { return Rewrite::Keep };
        let power = instruction.operands[1].local().and_then(|id| powers.remove(&id));
        let Some((op, mut operands)) = power else { return Rewrite::Keep };
        let exponent = operands.last_mut().expect("a power has an exponent");
        *exponent = b.value(Op::Negate, &[*exponent], Type::F32);
        let factors = [instruction.operands[0], b.math(op, &operands)];
        Rewrite::Replace(b.value(Op::Float { op: FloatOp::Mul, contract }, &factors, Type::F32))
    });
}

/// 2ⁿ · exp2(x · log2(e) - n), where n is kept within the exponents of normal numbers.
fn exp(b: &mut Builder, x: Value) -> Value {
    const SPAN: f32 = 253.0;
    let operands = [x, (LOG2_E / SPAN).into(), (126.0 / SPAN).into()];
    let share = b.ptx(Ptx::SaturatedFma, &operands, Type::F32);
    let biased = b.fma(share, SPAN, ROUNDER + 1.0);
    let minus_n = b.minus(ROUNDER + 127.0, biased);
    let rest = b.fma(x, LOG2_E, minus_n);
    let rest = b.fma(x, LOG2_E_REST, rest);
    let (power, biased) =
        (b.ptx(Ptx::ApproximateExp2, &[rest], Type::F32), b.bitcast(biased, Type::I32));
    let scale = b.power_of_two(biased);
    b.times(power, scale)
}

fn log(b: &mut Builder, x: Value) -> Value {
    let Split { exponent, mantissa, normal } = split(b, x, 2.0 / 3.0);
    let f = b.minus(mantissa, 1.0);
    let tail = b.polynomial(f, &LOG);
    let tail = b.times(tail, f);
    let of_mantissa = b.fma(tail, f, f);
    let regular = b.fma(exponent, LN_2, of_mantissa);
    unless_special(b, normal, regular)
}

/// Gives `logarithm` if `x`, which is no denormal, is finite and positive. For the other numbers,
/// all logarithms are the same.
fn unless_special(b: &mut Builder, x: Value, logarithm: Value) -> Value {
    let (is_positive, is_finite) = (b.less(0.0, x), b.less(x, f32::INFINITY));
    let is_regular = b.and(is_positive, is_finite);
    let (is_zero, infinite_or_nan) = (b.equal(x, 0.0), b.fma(x, f32::INFINITY, f32::INFINITY));
    let result = b.select(is_regular, logarithm, infinite_or_nan);
    b.select(is_zero, f32::NEG_INFINITY, result)
}

struct Split {
    exponent: Value,
    mantissa: Value,
    /// The number, scaled up if it was a denormal.
    normal: Value,
}

/// Puts the mantissa of a positive `x` between `least` and twice that.
fn split(b: &mut Builder, x: Value, least: f32) -> Split {
    let shift = (1 << FRACTION_BITS) as f32;
    let (is_denormal, raised) = (b.less(x, f32::MIN_POSITIVE), b.times(x, shift));
    let normal = b.select(is_denormal, raised, x);
    let bits = b.bitcast(normal, Type::I32);
    let above = b.sub(bits, least.to_bits());
    let exponent = b.and(above, u32::MAX << FRACTION_BITS);
    let mantissa = b.sub(bits, exponent);
    let exponent = b.convert(Conversion::SignedToFloat, exponent, Type::F32);
    let lowered = b.select(is_denormal, -(FRACTION_BITS as f32), 0.0);
    let exponent = b.fma(exponent, shift.recip(), lowered);
    Split { exponent, mantissa: b.bitcast(mantissa, Type::F32), normal }
}

/// C's rules for signs and special values, around a `power` for bases that are not negative.
fn pow(
    b: &mut Builder,
    x: Value,
    y: Value,
    power: fn(&mut Builder, Value, Value) -> Value,
) -> Value {
    let base = b.math(MathOp::fabs, &[x]);
    let magnitude = power(b, base, y);
    let (has_no_exponent, has_unit_base) = (b.equal(y, 0.0), b.equal(base, 1.0));
    let is_one = b.or(has_no_exponent, has_unit_base);
    let magnitude = b.select(is_one, 1.0, magnitude);

    let half = b.times(y, 0.5);
    let pairs = b.math(MathOp::trunc, &[half]);
    let left_over = b.fma(pairs, -2.0, y);
    let left_over = b.math(MathOp::fabs, &[left_over]);
    let is_odd = b.equal(left_over, 1.0);
    let sign_bit = b.select(is_odd, 1u32 << 31, 0u32);
    let [x_bits, bits] = [x, magnitude].map(|it| b.bitcast(it, Type::I32));
    let sign = b.and(x_bits, sign_bit);
    let signed = b.or(bits, sign);
    let signed = b.bitcast(signed, Type::F32);

    let whole = b.math(MathOp::trunc, &[y]);
    let is_whole = b.equal(whole, y);
    let (is_negative, is_finite) = (b.less(x, 0.0), b.less(f32::NEG_INFINITY, x));
    let (needs_whole, is_fraction) = (b.and(is_negative, is_finite), b.not(is_whole));
    let is_complex = b.and(needs_whole, is_fraction);
    b.select(is_complex, f32::NAN, signed)
}

/// An exponent with a fraction needs none of C's rules, but for a base of -∞. It seldom changes in
/// a loop, so the driver can take the branch out.
fn approximate_pow(b: &mut Builder, x: Value, y: Value) -> Value {
    let whole = b.math(MathOp::floor, &[y]);
    let has_fraction = b.less(whole, y);
    b.choose(has_fraction, |b| approximate_power(b, x, y), |b| pow(b, x, y, approximate_power))
}

fn approximate_power(b: &mut Builder, base: Value, y: Value) -> Value {
    let logarithm = b.math(MathOp::native_log2, &[base]);
    let product = b.times(logarithm, y);
    b.math(MathOp::native_exp2, &[product])
}

/// exp2(y · log2(base)), with the logarithm and the product each held as a sum of two floats.
fn accurate_power(b: &mut Builder, base: Value, y: Value) -> Value {
    let (high, low) = long_log2(b, base);
    let product = b.times(high, y);
    let error = b.excess(high, y, product);
    let error = b.fma(low, y, error);

    let rounded = b.plus(product, ROUNDER);
    let n = b.minus(rounded, ROUNDER);
    let rest = b.minus(product, n);
    let rest = b.plus(rest, error);
    let power = b.polynomial(rest, &EXP2);
    // 2ⁿ may be no float, but both of its halves are.
    let bits = b.bitcast(rounded, Type::I32);
    let twice_biased = b.add(bits, 2 * 127u32);
    let first = b.lshr(twice_biased, 1u32);
    let second = b.sub(twice_biased, first);
    let scaled = [first, second].into_iter().fold(power, |power, exponent| {
        let scale = b.power_of_two(exponent);
        b.times(power, scale)
    });
    let size = b.math(MathOp::fabs, &[product]);
    let (is_in_range, extreme) =
        (b.less(size, 152.0), b.ptx(Ptx::ApproximateExp2, &[product], Type::F32));
    b.select(is_in_range, scaled, extreme)
}

/// The series in u = (m - 1) / (m + 1), for the mantissa m.
fn long_log2(b: &mut Builder, x: Value) -> (Value, Value) {
    const SLOPE: f32 = 2.0 * LOG2_E;
    let Split { exponent, mantissa, normal } = split(b, x, FRAC_1_SQRT_2);
    let (f, divisor) = (b.minus(mantissa, 1.0), b.plus(mantissa, 1.0));
    let reciprocal = b.ptx(Ptx::ApproximateReciprocal, &[divisor], Type::F32);
    let u = b.times(f, reciprocal);
    let (remainder, minus_u) = (b.fma(u, -2.0, f), b.value(Op::Negate, &[u], Type::F32));
    let remainder = b.fma(minus_u, f, remainder);
    let u_low = b.times(remainder, reciprocal);

    let square = b.times(u, u);
    let curve = b.polynomial(square, &LOG2_RATIO);
    let curve = b.times(curve, square);
    let head = b.fma(u, SLOPE, exponent);
    let added = b.minus(head, exponent);
    let (tail, derivative) = (b.excess(u, SLOPE.into(), added), b.fma(curve, 3.0, SLOPE));
    let tail = b.fma(u_low, derivative, tail);
    let tail = b.fma(u, 2.0 * LOG2_E_REST, tail);
    let tail = b.fma(u, curve, tail);

    let high = b.plus(head, tail);
    let taken = b.minus(high, head);
    (unless_special(b, normal, high), b.minus(tail, taken))
}

impl Builder<'_> {
    /// The float whose exponent field is the low byte of `biased`.
    fn power_of_two(&mut self, biased: Value) -> Value {
        let bits = self.shl(biased, FRACTION_BITS);
        self.bitcast(bits, Type::F32)
    }
}
