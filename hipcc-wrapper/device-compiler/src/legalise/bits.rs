//! Counting and moving the bits of an integer.

use super::integer::{Int, Sign, fold};
use spirv_passes::ir::{Builder, IntOp, Intrinsic, MathOp, Value};

impl Int {
    /// Zero-extended to whole limbs of 32 or 64 bits, which every driver handles well.
    fn padded(&self, b: &mut Builder) -> Self {
        self.resize(b, if self.bits <= 32 { 32 } else { self.bits.next_multiple_of(64) })
    }

    fn count(&self, b: &mut Builder, count: Value) -> Self {
        Self::of(b, count).resize(b, self.bits)
    }

    pub fn count_ones(&self, b: &mut Builder) -> Self {
        let padded = self.padded(b);
        let total = padded.limbs.iter().fold(padded.like(0).value(), |total, &limb| {
            let ones = b.math(MathOp::popcount, &[limb]);
            fold(b, IntOp::Add, total, ones)
        });
        self.count(b, total)
    }

    pub fn leading_zeros(&self, b: &mut Builder) -> Self {
        let padded = self.padded(b);
        let mut total = b.math(MathOp::clz, &[padded.value()]);
        for &limb in &padded.limbs[1..] {
            let (own, is_empty) = (b.math(MathOp::clz, &[limb]), b.eq(limb, 0u64));
            let further = b.add(total, 64u64);
            total = b.select(is_empty, further, own);
        }
        let padding = padded.like((padded.bits - self.bits).into());
        let total = fold(b, IntOp::Sub, total, padding.value());
        self.count(b, total)
    }

    pub fn trailing_zeros(&self, b: &mut Builder) -> Self {
        let (less, inverse) = (self.sub(b, &self.like(1)), self.not(b));
        less.and(b, &inverse).count_ones(b)
    }

    pub fn swap_bytes(&self, b: &mut Builder) -> Self {
        (0..self.bits).step_by(8).fold(self.like(0), |result, start| {
            let byte = self.field(b, start, 8);
            result.with_field(b, self.bits - 8 - start, &byte)
        })
    }

    pub fn reverse_bits(&self, b: &mut Builder) -> Self {
        let padded = self.padded(b);
        let reversed = (0..padded.bits).step_by(32).fold(padded.like(0), |result, start| {
            let word = padded.field(b, start, 32).value();
            let word = b.query(Intrinsic::ReverseBits, &[word]);
            result.with_field(b, padded.bits - 32 - start, &Self::of(b, word))
        });
        reversed.field(b, padded.bits - self.bits, self.bits)
    }

    /// Shifts `self` above `low` as one number, by `count` modulo the width. A shift to the left
    /// gives the upper half, and one to the right the lower.
    pub fn funnel_shift(&self, b: &mut Builder, op: IntOp, low: &Self, count: &Self) -> Self {
        let (stays, enters, back) =
            if op == IntOp::Shl { (self, low, IntOp::LShr) } else { (low, self, IntOp::Shl) };
        let (width, top) = (self.like(self.bits.into()), self.like((self.bits - 1).into()));
        let count = match self.bits.is_power_of_two() {
            true => count.and(b, &top),
            false => count.binary(b, IntOp::URem, &width),
        };
        let entered = if count.value().bits().is_some_and(|count| count > 0) {
            let rest = width.sub(b, &count);
            enters.binary(b, back, &rest)
        } else {
            // In two steps, as a shift by the width is not defined.
            let rest = top.sub(b, &count);
            enters.binary(b, back, &self.like(1)).binary(b, back, &rest)
        };
        stays.binary(b, op, &count).or(b, &entered)
    }

    /// -1, 0 or 1 in `bits` bits, as `self` is below, at or above `other`.
    pub fn order(&self, b: &mut Builder, other: &Self, sign: Sign, bits: u32) -> Self {
        let below = self.compare(b, sign.less(), other);
        let above = other.compare(b, sign.less(), self);
        let [below, above] = [below, above].map(|it| Self::of(b, it).resize(b, bits));
        above.sub(b, &below)
    }
}
