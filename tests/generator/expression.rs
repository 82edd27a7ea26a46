//! Integer expressions with a result that a GPU defines. Each gives 64 bits.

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
    Rotate,
    Less,
    Equal,
}

impl Operator {
    pub const ALL: [(Self, &str); 14] = [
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
        (Self::Rotate, ","),
        (Self::Less, "<"),
        (Self::Equal, "=="),
    ];
}

/// The length of each table. As in the prelude.
pub const TABLE_LENGTH: u32 = 256;

/// Elements of one width, which hold a function of their index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Table {
    pub bits: u32,
    pub is_shared: bool,
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self.is_shared {
            true => write!(out, "near<u{}>()", self.bits),
            false => write!(out, "tables->far{}", self.bits),
        }
    }
}

/// How a number becomes an index below a power of two.
#[derive(Clone, Copy)]
pub enum Fold {
    Mask,
    Reverse,
    Flip(u32),
    /// It counts from the table's middle, by an unsigned sum that may wrap.
    Around,
}

#[derive(Clone)]
pub enum Expression {
    Constant(u64),
    Argument,
    Block,
    Warp,
    Thread,
    /// `threadIdx`.
    Axis(usize),
    /// The fold keeps the index below the limit.
    Lookup(Table, Fold, u32, Box<Self>),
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
    pub axes: [u64; 3],
    pub lanes: u64,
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
            Self::Warp => thread.index / thread.lanes,
            Self::Thread => thread.index,
            Self::Axis(axis) => thread.axes[*axis],
            Self::Lookup(table, fold, limit, index) => {
                let index = index.evaluate(thread) as u32 % limit;
                let index = match fold {
                    Fold::Mask => index,
                    Fold::Reverse => limit - 1 - index,
                    Fold::Flip(bits) => index ^ bits,
                    Fold::Around => TABLE_LENGTH / 2 + index - limit / 2,
                };
                integer(table.bits, false)
                    .wrap(u64::from(index + 1).wrapping_mul(0x9e3779b97f4a7c15))
            }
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
        Operator::Rotate if ty.bits == 64 => left.rotate_left(right as u32 & 63),
        Operator::Rotate => (left as u32).rotate_left(right as u32 & 31).into(),
        Operator::Less => (number(left) < number(right)).into(),
        Operator::Equal => (left & 3 == right & 3).into(),
    }
}

impl Display for Expression {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        use Operator::{Divide, Equal, Less, Minimum, Remainder, Rotate, ShiftLeft, ShiftRight};
        match self {
            Self::Constant(value) => write!(out, "{value:#x}ull"),
            Self::Argument => out.write_str("argument"),
            Self::Block => out.write_str("blockIdx.x"),
            Self::Warp => out.write_str("(thread / lanes)"),
            Self::Thread => out.write_str("thread"),
            Self::Axis(axis) => write!(out, "threadIdx.{}", ['x', 'y', 'z'][*axis]),
            Self::Lookup(table, fold, limit, index) => match fold {
                Fold::Mask => write!(out, "{table}[u32({index}) & {}]", limit - 1),
                Fold::Reverse => write!(out, "{table}[{} - u32({index}) % {limit}]", limit - 1),
                Fold::Flip(bits) => write!(out, "{table}[u32({index}) % {limit} ^ {bits}]"),
                Fold::Around if table.is_shared => {
                    write!(
                        out,
                        "({table} + middle)[u32({index}) % {limit} + (middle - {})]",
                        (TABLE_LENGTH + limit) / 2
                    )
                }
                Fold::Around => {
                    write!(out, "({table} + middle)[i32(u32({index}) % {limit}) - {}]", limit / 2)
                }
            },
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
                    // A GPU takes the count modulo the width.
                    ShiftLeft if bits >= 32 => write!(out, "{ty}(shift_left<{word}>({x}, {y}))"),
                    ShiftRight if bits >= 32 => write!(out, "shift_right<{ty}>({x}, {y})"),
                    ShiftLeft => write!(out, "{ty}({word}({x}) << u32({y}) % {bits})"),
                    ShiftRight => write!(out, "{ty}({ty}({x}) >> u32({y}) % {bits})"),
                    Minimum => write!(out, "lesser<{ty}>({x}, {y})"),
                    Rotate => write!(out, "{ty}(rotate<{word}>({ty}({x}), {y}))"),
                    Less => write!(out, "({ty}({x}) < {ty}({y}))"),
                    Equal => write!(out, "(({x} & 3) == ({y} & 3))"),
                    _ => write!(out, "{ty}({word}({x}) {sign} {word}({y}))"),
                }
            }
        }
    }
}
