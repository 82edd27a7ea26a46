//! The kinds of arithmetic, comparison, conversion and atomic that an [`Op`](super::Op) names.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntTest {
    Eq,
    Ne,
    ULt,
    ULe,
    SLt,
    SLe,
}

/// Ordered tests, false for a NaN. Swap the operands or negate the result for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatTest {
    Eq,
    Ne,
    Lt,
    Le,
    /// Neither operand is a NaN.
    Ordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    /// Truncates or zero-extends to another width.
    Resize,
    SignExtend,
    /// To 32 or 64 bits, toward zero. Saturates, and a NaN gives 0, as on a GPU.
    FloatToUnsigned,
    /// As `FloatToUnsigned`.
    FloatToSigned,
    UnsignedToFloat,
    SignedToFloat,
    FloatResize,
    /// Between an integer and a float of one size.
    Bitcast,
    /// To 64 bits.
    PointerToInt,
    /// As `PointerToInt`, for a number that never becomes a pointer again. It is not stored.
    AddressBits,
    /// From 64 bits.
    IntToPointer,
}

/// On 32-bit and 64-bit integers, or floats for the `F` forms. One more operand, unless stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// No more operands.
    Load,
    Store,
    Exchange,
    /// The expected value, then the new one. Never fails spuriously.
    CompareExchange,
    Add,
    Sub,
    And,
    Or,
    Xor,
    UMin,
    UMax,
    SMin,
    SMax,
    FAdd,
    FMin,
    FMax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Block,
    Device,
    System,
}

impl Ordering {
    /// The ordering of a compare-exchange that fails.
    pub(crate) fn without_release(self) -> Self {
        match self {
            Self::Relaxed | Self::Release => Self::Relaxed,
            Self::Acquire | Self::AcquireRelease | Self::Sequential => Self::Acquire,
        }
    }
}
