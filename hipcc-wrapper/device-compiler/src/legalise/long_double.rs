//! `long double` keeps the host's bits, so that it crosses to and from the host unchanged. Each
//! operation on it computes in `double`.

use super::{Float, Format, Int};
use spirv_passes::ir::{Builder, IntTest, MathOp, Value};

/// x86's format has 80 bits and stores its leading digit. The other one, IEEE's, has 128.
const X86_BITS: u32 = 80;
/// How much more the exponent's bias is than a `double`'s.
const EXTRA_BIAS: u64 = 16383 - 1023;
const INFINITY: u64 = 0x7ff << 52;

/// The lower and the upper limb.
pub fn from_double(b: &mut Builder, bits: u32, number: Value) -> Vec<Value> {
    let word = Float::of(b, number).to_bits(b).value();
    let (upper, fraction) = (b.lshr(word, 52u64), b.and(word, (1u64 << 52) - 1));
    let field = b.and(upper, 0x7ffu64);
    let (is_normal, is_special) = (b.ne(field, 0u64), b.eq(field, 0x7ffu64));
    let leading = b.select(is_normal, 1u64 << 52, 0u64);
    let digits = b.or(fraction, leading);
    let nonzero = b.or(digits, 1u64);
    let zeros = b.math(MathOp::clz, &[nonzero]);
    let digits = b.shl(digits, zeros);

    let exponent = b.select(is_normal, field, 1u64);
    let exponent = b.add(exponent, EXTRA_BIAS + 11);
    let exponent = b.sub(exponent, zeros);
    let is_zero = b.eq(digits, 0u64);
    let exponent = b.select(is_zero, 0u64, exponent);
    let exponent = b.select(is_special, 0x7fffu64, exponent);
    let sign = b.and(upper, 0x800u64);
    let sign = b.shl(sign, 4u64);
    let head = b.or(sign, exponent);
    if bits == X86_BITS {
        return vec![digits, head];
    }
    let (fraction, head) = (b.shl(digits, 1u64), b.shl(head, 48u64));
    let first_digits = b.lshr(fraction, 16u64);
    vec![b.shl(fraction, 48u64), b.or(head, first_digits)]
}

/// Rounds to nearest, ties to even.
pub fn to_double(b: &mut Builder, bits: u32, limbs: &[Value]) -> Value {
    let (head, digits) = match bits {
        X86_BITS => (limbs[1], limbs[0]),
        _ => {
            // A denormal of this format is far too small for its leading digit to matter.
            let whole = Int { bits, limbs: limbs.to_vec() };
            let first_digits = whole.field(b, 49, 64).value();
            let (first_digits, rest) = (b.or(first_digits, 1u64 << 63), b.shl(limbs[0], 15u64));
            (b.lshr(limbs[1], 48u64), with_sticky_bit(b, first_digits, rest))
        }
    };
    let field = b.and(head, 0x7fffu64);
    let exponent = b.sub(field, EXTRA_BIAS + 1);
    let is_denormal = b.compare(IntTest::SLt, exponent, 0u64.into());

    // Two spare bits at the top leave room for the rounding's sum.
    let (upper, lower) = (b.lshr(digits, 2u64), b.and(digits, 3u64));
    let short = with_sticky_bit(b, upper, lower);
    let dropped = b.sub(9u64, exponent);
    let dropped = b.select(is_denormal, dropped, 9u64);
    let fits = b.ult(dropped, 63u64);
    let dropped = b.select(fits, dropped, 63u64);
    let (unit, truncated) = (b.shl(1u64, dropped), b.lshr(short, dropped));
    let (half, parity) = (b.lshr(unit, 1u64), b.and(truncated, 1u64));
    let (nudged, below_half) = (b.add(short, parity), b.sub(half, 1u64));
    let raised = b.add(nudged, below_half);
    let kept = b.lshr(raised, dropped);

    // The leading digit adds the last 1 to the exponent.
    let placed = b.shl(exponent, 52u64);
    let placed = b.select(is_denormal, 0u64, placed);
    let size = b.add(placed, kept);
    let is_finite = b.ult(field, EXTRA_BIAS + 0x7ff);
    let size = b.select(is_finite, size, INFINITY);
    let payload = b.shl(digits, 1u64);
    let (is_special, has_payload) = (b.eq(field, 0x7fffu64), b.ne(payload, 0u64));
    let is_nan = b.and(is_special, has_payload);
    let size = b.select(is_nan, INFINITY | 1 << 51, size);
    let sign = b.lshr(head, 15u64);
    let sign = b.shl(sign, 63u64);
    let word = b.or(sign, size);
    Float::from_bits(b, Format::Double, &Int::of(b, word)).value
}

/// Sets the lowest bit of `digits` if `rest` is not 0.
fn with_sticky_bit(b: &mut Builder, digits: Value, rest: Value) -> Value {
    let is_inexact = b.ne(rest, 0u64);
    let sticky = b.select(is_inexact, 1u64, 0u64);
    b.or(digits, sticky)
}
