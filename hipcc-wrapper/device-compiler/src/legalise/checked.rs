//! Arithmetic that reports or clamps an overflow.

use super::integer::{Int, Sign};
use spirv_passes::ir::{Builder, IntOp, IntTest, Value};

impl Int {
    /// The wrapped result of an addition, subtraction, multiplication or left shift, and whether
    /// it differs from the true one.
    pub fn overflowing(
        &self,
        b: &mut Builder,
        op: IntOp,
        right: &Self,
        sign: Sign,
    ) -> (Self, Value) {
        let result = self.binary(b, op, right);
        let overflowed = match (op, sign) {
            (IntOp::Add, Sign::Unsigned) => result.compare(b, IntTest::ULt, self),
            (IntOp::Sub, Sign::Unsigned) => self.compare(b, IntTest::ULt, right),
            (IntOp::Add | IntOp::Sub, Sign::Signed) => {
                let changed = result.xor(b, self);
                let other = if op == IntOp::Add { &result } else { self };
                other.xor(b, right).and(b, &changed).is_negative(b)
            }
            (IntOp::Shl, _) => {
                let back = if sign == Sign::Signed { IntOp::AShr } else { IntOp::LShr };
                result.binary(b, back, right).compare(b, IntTest::Ne, self)
            }
            _ => {
                let [left, right, wrapped] =
                    [self, right, &result].map(|it| it.convert(b, 2 * self.bits, sign));
                left.binary(b, op, &right).compare(b, IntTest::Ne, &wrapped)
            }
        };
        (result, overflowed)
    }

    /// An addition, subtraction or left shift that stops at the ends of the range.
    pub fn saturating(&self, b: &mut Builder, op: IntOp, right: &Self, sign: Sign) -> Self {
        let (result, overflowed) = self.overflowing(b, op, right, sign);
        let too_low = match sign {
            Sign::Signed => self.is_negative(b),
            Sign::Unsigned => (op == IntOp::Sub).into(),
        };
        let (minimum, maximum) = (Self::minimum(self.bits, sign), Self::maximum(self.bits, sign));
        let limit = Self::select(b, too_low, &minimum, &maximum);
        Self::select(b, overflowed, &limit, &result)
    }
}
