//! Integers of any width.

use spirv_passes::ir::{Builder, Conversion, IntOp, IntTest, Type, Value};

/// One bit is a bool, and up to 64 take the smallest type that holds them. More take several
/// 64-bit limbs, the lowest first. Bits above the width are always zero.
#[derive(Clone, Debug)]
pub struct Int {
    pub bits: u32,
    pub limbs: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Unsigned,
    Signed,
}

impl Sign {
    pub fn less(self) -> IntTest {
        if self == Self::Signed { IntTest::SLt } else { IntTest::ULt }
    }
}

fn limb_type(bits: u32) -> Type {
    match bits {
        1 => Type::Bool,
        2..=8 => Type::I8,
        9..=16 => Type::I16,
        17..=32 => Type::I32,
        _ => Type::I64,
    }
}

/// An operation on limbs. Legalising leaves many zeros, which end here.
pub(super) fn fold(b: &mut Builder, op: IntOp, left: Value, right: Value) -> Value {
    use IntOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, URem, Xor};
    let ty = b.type_of(left);
    match (op, left.bits(), right.bits()) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) => left,
        (Add | Or | Xor, Some(0), _) | (And | Mul, _, Some(0)) => right,
        (And | Mul | Shl | LShr | AShr, Some(0), _) => left,
        (And, Some(left), Some(right)) => Value::constant(ty, left & right),
        (Or, Some(left), Some(right)) => Value::constant(ty, left | right),
        (Sub, Some(left), Some(right)) => Value::constant(ty, left.wrapping_sub(right)),
        (Shl, Some(left), Some(right @ ..64)) => Value::constant(ty, left << right),
        (LShr, Some(left), Some(right @ ..64)) => Value::constant(ty, left >> right),
        (URem, Some(left), Some(right @ 1..)) => Value::constant(ty, left % right),
        _ => b.int(op, left, right),
    }
}

/// Defines a method for each operation on two integers of one width.
macro_rules! operators {
    ($($name:ident = $op:ident),*) => {
        $(pub fn $name(&self, b: &mut Builder, right: &Self) -> Self {
            self.binary(b, IntOp::$op, right)
        })*
    };
}

impl Int {
    pub fn limb_types(bits: u32) -> Vec<Type> {
        vec![limb_type(bits); bits.div_ceil(64) as usize]
    }

    /// A value that fills its type.
    pub fn of(b: &Builder, value: Value) -> Self {
        Self { bits: b.type_of(value).bits(), limbs: vec![value] }
    }

    /// A constant, from the low bits of its words.
    pub fn from_words(bits: u32, word: impl Fn(u32) -> u64) -> Self {
        let limb = |index| {
            let unused = 64u32.saturating_sub(bits - index * 64);
            Value::Constant(limb_type(bits), word(index) & (u64::MAX >> unused))
        };
        Self { bits, limbs: (0..bits.div_ceil(64)).map(limb).collect() }
    }

    pub fn zero(bits: u32) -> Self {
        Self::from_words(bits, |_| 0)
    }

    /// A constant of the same width.
    pub fn like(&self, value: u64) -> Self {
        Self::from_words(self.bits, |index| if index == 0 { value } else { 0 })
    }

    pub fn minimum(bits: u32, sign: Sign) -> Self {
        let top = bits - 1;
        let is_set = |index| sign == Sign::Signed && index == top / 64;
        Self::from_words(bits, |index| u64::from(is_set(index)) << (top % 64))
    }

    pub fn maximum(bits: u32, sign: Sign) -> Self {
        let minimum = Self::minimum(bits, sign);
        Self::from_words(bits, |index| !minimum.limbs[index as usize].bits().unwrap_or(0))
    }

    /// The lowest limb, which is all of an integer of up to 64 bits.
    pub fn value(&self) -> Value {
        self.limbs[0]
    }

    pub(super) fn is_wide(&self) -> bool {
        self.limbs.len() > 1
    }

    /// How many bits of the top limb lie above the width.
    pub(super) fn spare_bits(&self) -> u32 {
        limb_type(self.bits).bits() * self.limbs.len() as u32 - self.bits
    }

    /// Makes an integer of limbs whose spare bits may be set.
    pub(super) fn masked(b: &mut Builder, bits: u32, limbs: Vec<Value>) -> Self {
        let mut result = Self { bits, limbs };
        if result.spare_bits() > 0 {
            let top = result.limbs.len() - 1;
            let mask = Self::maximum(bits, Sign::Unsigned).limbs[top];
            result.limbs[top] = fold(b, IntOp::And, result.limbs[top], mask);
        }
        result
    }

    /// The limbs, with copies of the sign in the spare bits.
    pub(super) fn signed_limbs(&self, b: &mut Builder) -> Vec<Value> {
        let (mut limbs, top) = (self.limbs.clone(), self.limbs.len() - 1);
        let spare = Value::constant(limb_type(self.bits), self.spare_bits().into());
        let raised = fold(b, IntOp::Shl, limbs[top], spare);
        limbs[top] = fold(b, IntOp::AShr, raised, spare);
        limbs
    }

    /// Truncates or zero-extends.
    pub fn resize(&self, b: &mut Builder, bits: u32) -> Self {
        let mut result = Self::zero(bits);
        if bits == self.bits {
            return self.clone();
        } else if self.bits == 1 {
            return Self::select(b, self.value(), &result.like(1), &result);
        } else if bits == 1 {
            let low = b.and(self.value(), self.like(1).value());
            return Self { bits, limbs: vec![b.ne(low, self.like(0).value())] };
        }
        for (limb, &source) in result.limbs.iter_mut().zip(&self.limbs) {
            *limb = b.resize(source, limb_type(bits));
        }
        if bits < self.bits { Self::masked(b, bits, result.limbs) } else { result }
    }

    /// Truncates, or extends as `sign` says.
    pub fn convert(&self, b: &mut Builder, bits: u32, sign: Sign) -> Self {
        if sign == Sign::Unsigned || bits <= self.bits {
            return self.resize(b, bits);
        } else if self.bits == 1 {
            let ones = Self::maximum(bits, Sign::Unsigned);
            return Self::select(b, self.value(), &ones, &Self::zero(bits));
        }
        let mut limbs = self.signed_limbs(b);
        limbs[0] = b.convert(Conversion::SignExtend, limbs[0], limb_type(bits));
        let count = bits.div_ceil(64) as usize;
        if count > limbs.len() {
            let fill = fold(b, IntOp::AShr, limbs[limbs.len() - 1], 63u64.into());
            limbs.resize(count, fill);
        }
        Self::masked(b, bits, limbs)
    }

    pub fn select(b: &mut Builder, condition: Value, if_true: &Self, if_false: &Self) -> Self {
        let limbs = select(b, condition, &if_true.limbs, &if_false.limbs);
        Self { bits: if_true.bits, limbs }
    }

    operators!(add = Add, sub = Sub, and = And, or = Or, xor = Xor, shl = Shl, lshr = LShr);

    pub fn binary(&self, b: &mut Builder, op: IntOp, right: &Self) -> Self {
        use IntOp::{AShr, And, LShr, Or, SDiv, SRem, UDiv, URem, Xor};
        let bits = self.bits;
        let (mut left_value, mut right_value) = (self.value(), right.value());
        match op {
            And | Or | Xor => {
                let pairs = self.limbs.iter().zip(&right.limbs);
                return Self { bits, limbs: pairs.map(|it| fold(b, op, *it.0, *it.1)).collect() };
            }
            _ if self.is_wide() => return self.wide_binary(b, op, right),
            _ if bits == 1 => {
                let (left, right) = (self.resize(b, 8), right.resize(b, 8));
                return left.binary(b, op, &right).resize(b, 1);
            }
            UDiv | URem | LShr => {
                return Self { bits, limbs: vec![fold(b, op, left_value, right_value)] };
            }
            AShr => left_value = self.signed_limbs(b)[0],
            SDiv | SRem => {
                (left_value, right_value) = (self.signed_limbs(b)[0], right.signed_limbs(b)[0]);
            }
            _ => {}
        }
        let result = fold(b, op, left_value, right_value);
        Self::masked(b, bits, vec![result])
    }

    pub fn compare(&self, b: &mut Builder, test: IntTest, right: &Self) -> Value {
        use IntTest::{Eq, Ne, SLe, SLt, ULe, ULt};
        let sign = if matches!(test, SLt | SLe) { Sign::Signed } else { Sign::Unsigned };
        if self.bits == 1 {
            let (left, right) = (self.convert(b, 32, sign), right.convert(b, 32, sign));
            return left.compare(b, test, &right);
        }
        let [left, right] = [self, right]
            .map(|it| if sign == Sign::Signed { it.signed_limbs(b) } else { it.limbs.clone() });
        let top = left.len() - 1;
        let below_top = match test {
            SLt => ULt,
            SLe => ULe,
            _ => test,
        };
        let mut result = b.compare(if top == 0 { test } else { below_top }, left[0], right[0]);
        for index in 1..=top {
            let here =
                b.compare(if index == top { test } else { below_top }, left[index], right[index]);
            result = match test {
                Eq => b.and(result, here),
                Ne => b.or(result, here),
                _ => {
                    let same = b.eq(left[index], right[index]);
                    b.select(same, result, here)
                }
            };
        }
        result
    }

    pub fn is_negative(&self, b: &mut Builder) -> Value {
        self.compare(b, IntTest::SLt, &self.like(0))
    }

    pub fn not(&self, b: &mut Builder) -> Self {
        self.xor(b, &Self::maximum(self.bits, Sign::Unsigned))
    }

    pub fn negated_when(&self, b: &mut Builder, condition: Value) -> Self {
        let negated = self.like(0).sub(b, self);
        Self::select(b, condition, &negated, self)
    }

    pub fn abs(&self, b: &mut Builder) -> Self {
        let is_negative = self.is_negative(b);
        self.negated_when(b, is_negative)
    }

    pub fn min(&self, b: &mut Builder, other: &Self, sign: Sign) -> Self {
        let is_less = self.compare(b, sign.less(), other);
        Self::select(b, is_less, self, other)
    }

    pub fn max(&self, b: &mut Builder, other: &Self, sign: Sign) -> Self {
        let is_less = self.compare(b, sign.less(), other);
        Self::select(b, is_less, other, self)
    }

    /// `bits` bits, from bit `start` up.
    pub fn field(&self, b: &mut Builder, start: u32, bits: u32) -> Self {
        if start == 0 {
            return self.resize(b, bits);
        }
        self.lshr(b, &self.like(start.into())).resize(b, bits)
    }

    /// Puts `field` at bit `start`, where there are zeros.
    pub fn with_field(&self, b: &mut Builder, start: u32, field: &Self) -> Self {
        let mut field = field.resize(b, self.bits);
        if start > 0 {
            field = field.shl(b, &self.like(start.into()));
        }
        self.or(b, &field)
    }
}

pub fn select(
    b: &mut Builder,
    condition: Value,
    if_true: &[Value],
    if_false: &[Value],
) -> Vec<Value> {
    let choose = |(&if_true, &if_false): (&Value, &Value)| match condition.bits() {
        Some(0) => if_false,
        None if if_true != if_false => b.select(condition, if_true, if_false),
        _ => if_true,
    };
    if_true.iter().zip(if_false).map(choose).collect()
}
