//! Integer expressions without undefined behaviour. Each gives 64 bits.

use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy)]
pub struct Type {
    pub bits: u32,
    pub signed: bool,
}

impl Type {
    /// What a value becomes when it is stored in this type, and read back.
    pub fn wrap(self, value: u64) -> u64 {
        let (spare, raised) = (64 - self.bits, value << (64 - self.bits));
        if self.signed { (raised as i64 >> spare) as u64 } else { raised >> spare }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.signed { 'i' } else { 'u' }, self.bits)
    }
}

const fn integer(bits: u32, signed: bool) -> Type {
    Type { bits, signed }
}

/// A thread's variables. The last three are bit-fields.
pub const VARIABLES: [(&str, Type); 9] = [
    ("a", integer(8, false)),
    ("b", integer(16, true)),
    ("c", integer(32, false)),
    ("d", integer(32, true)),
    ("e", integer(64, false)),
    ("f", integer(8, true)),
    ("fields.u5", integer(5, false)),
    ("fields.i19", integer(19, true)),
    ("fields.u40", integer(40, false)),
];
/// The length of a thread's private array of 32-bit words.
pub const ARRAY_LENGTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Minimum,
    Less,
    Equal,
}

impl Operator {
    pub const ALL: [(Self, &str); 13] = [
        (Self::Add, "+"),
        (Self::Subtract, "-"),
        (Self::Multiply, "*"),
        (Self::Divide, "/"),
        (Self::Remainder, "%"),
        (Self::And, "&"),
        (Self::Or, "|"),
        (Self::Xor, "^"),
        (Self::ShiftLeft, "<<"),
        (Self::ShiftRight, ">>"),
        (Self::Minimum, ","),
        (Self::Less, "<"),
        (Self::Equal, "=="),
    ];
}

#[derive(Clone)]
pub enum Expression {
    Constant(u64),
    Argument,
    Block,
    Warp,
    Thread,
    /// Of the loop at this depth.
    Counter(usize),
    Variable(usize),
    Element(Box<Self>),
    /// Both operands and the result pass through the type.
    Binary(Operator, Type, Box<[Self; 2]>),
    /// The second operand if the first is odd, else the third.
    Choice(Box<[Self; 3]>),
    /// The remainder of the low 32 bits.
    Below(Box<Self>, u32),
}

/// All that an expression can read.
#[derive(Clone, Default)]
pub struct Thread {
    pub argument: u64,
    pub block: u64,
    pub index: u64,
    pub counters: Vec<u64>,
    pub variables: [u64; VARIABLES.len()],
    pub array: [u32; ARRAY_LENGTH],
}

impl Expression {
    pub fn below(self, limit: usize) -> Self {
        Self::Below(Box::new(self), limit as u32)
    }

    pub fn evaluate(&self, thread: &Thread) -> u64 {
        match self {
            Self::Constant(value) => *value,
            Self::Argument => thread.argument,
            Self::Block => thread.block,
            Self::Warp => thread.index / 32,
            Self::Thread => thread.index,
            Self::Counter(depth) => thread.counters[*depth],
            Self::Variable(index) => thread.variables[*index],
            Self::Element(index) => thread.array[index.evaluate(thread) as usize].into(),
            Self::Binary(operator, ty, operands) => {
                let [left, right] = operands.each_ref().map(|it| ty.wrap(it.evaluate(thread)));
                ty.wrap(apply(*operator, *ty, left, right))
            }
            Self::Choice(operands) => {
                operands[2 - (operands[0].evaluate(thread) & 1) as usize].evaluate(thread)
            }
            Self::Below(value, limit) => (value.evaluate(thread) as u32 % limit).into(),
        }
    }
}

fn apply(operator: Operator, ty: Type, left: u64, right: u64) -> u64 {
    let number = |bits: u64| if ty.signed { i128::from(bits as i64) } else { bits.into() };
    let (divisor, shift) = (i128::from(right & 63) + 1, right % u64::from(ty.bits));
    match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide => (number(left) / divisor) as u64,
        Operator::Remainder => (number(left) % divisor) as u64,
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft => left << shift,
        Operator::ShiftRight => (number(left) >> shift) as u64,
        Operator::Minimum => number(left).min(number(right)) as u64,
        Operator::Less => (number(left) < number(right)).into(),
        Operator::Equal => (left & 3 == right & 3).into(),
    }
}

impl Display for Expression {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        use Operator::{Divide, Equal, Less, Minimum, Remainder, ShiftLeft, ShiftRight};
        match self {
            Self::Constant(value) => write!(out, "{value:#x}ull"),
            Self::Argument => out.write_str("argument"),
            Self::Block => out.write_str("blockIdx.x"),
            Self::Warp => out.write_str("(thread / 32)"),
            Self::Thread => out.write_str("thread"),
            Self::Counter(depth) => write!(out, "round{depth}"),
            Self::Variable(index) => out.write_str(VARIABLES[*index].0),
            Self::Element(index) => write!(out, "array[{index}]"),
            Self::Choice(operands) => {
                let [condition, odd, even] = &**operands;
                write!(out, "({condition} & 1 ? u64({odd}) : u64({even}))")
            }
            Self::Below(value, limit) => write!(out, "(u32({value}) % {limit})"),
            Self::Binary(operator, ty, operands) => {
                let ([x, y], sign) = (&**operands, Operator::ALL[*operator as usize].1);
                // Signed overflow is not defined, and small types are promoted to `int`.
                let (word, bits) = (integer(ty.bits.max(32), false), ty.bits);
                match operator {
                    Divide | Remainder => {
                        write!(out, "{ty}({ty}({x}) {sign} {ty}(({y} & 63) + 1))")
                    }
                    ShiftLeft => write!(out, "{ty}({word}({x}) << u32({y}) % {bits})"),
                    ShiftRight => write!(out, "{ty}({ty}({x}) >> u32({y}) % {bits})"),
                    Minimum => write!(out, "lesser<{ty}>({x}, {y})"),
                    Less => write!(out, "({ty}({x}) < {ty}({y}))"),
                    Equal => write!(out, "(({x} & 3) == ({y} & 3))"),
                    _ => write!(out, "{ty}({word}({x}) {sign} {word}({y}))"),
                }
            }
        }
    }
}
