//! What an instruction does. Each variant's comment lists its operands.

use super::{BlockId, FunctionId, Intrinsic, Layout, MathOp, Type};
use crate::Hidden;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Two integers of one type; `And`, `Or` and `Xor` take bools too.
    Int { op: IntOp, no_signed_wrap: bool },
    /// Two floats. A multiply and an add may fuse when both have `contract`.
    Float { op: FloatOp, contract: bool },
    /// One float.
    Negate,
    /// Two integers, or two pointers with an unsigned test.
    IntCompare(IntTest),
    /// Two floats.
    FloatCompare(FloatTest),
    /// One scalar.
    Convert(Conversion),
    /// A bool, the scalar if true, the scalar if false.
    Select,
    /// One scalar for each listed predecessor, which appears once. Phis come first in a block.
    Phi(Vec<BlockId>),
    /// A pointer and a 64-bit count of bytes.
    Offset,
    /// No operands: the address of private memory. Only in the entry block.
    Allocate(Layout),
    /// The address.
    Load { align: u32, volatile: bool },
    /// The address, the value.
    Store { align: u32, volatile: bool },
    /// A vector; gives one lane.
    Extract(u8),
    /// A scalar for each lane.
    Construct,
    /// The address, then as [`AtomicOp`] says. All but `Store` give the old value.
    Atomic { op: AtomicOp, ordering: Ordering, scope: Scope },
    /// No operands. Orders global and shared memory.
    Fence { ordering: Ordering, scope: Scope },
    /// The function's scalar arguments.
    Math(MathOp),
    /// The arguments.
    Call(FunctionId),
    /// As [`Intrinsic::signature`] says.
    Intrinsic(Intrinsic),

    // Lowering makes the rest. They are never stored.
    /// No operands: a value that the runtime passes, as 64 bits or a pointer to global memory.
    /// No kernel writes through a `read_only` one.
    Hidden { value: Hidden, read_only: bool },
    /// A 64-bit address that is known to be in global memory.
    GlobalPointer,
    /// A pointer and a 64-bit count of elements of this type.
    Index(Type),
    /// A 32-bit value and the lane of the subgroup to take it from.
    SubgroupShuffle,
    /// A bool; gives a bit for each active lane of the subgroup.
    SubgroupBallot,
    /// No operands.
    SubgroupBarrier,
    /// No operands: the end of a round of a loop that may wait for another thread, with that
    /// loop's bit.
    Spin(u32),
    /// A [`Patience`](super::Patience)'s operand: the lane stays here while lanes of its warp are in
    /// the waiting loops that it names.
    Hold,
    /// Inline PTX, with `%0` for the result.
    Assembly { text: String, pure: bool },
}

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

impl Op {
    /// Whether an unused instruction can go.
    pub fn is_removable(&self) -> bool {
        match self {
            Self::Load { volatile, .. } => !volatile,
            Self::Store { .. } | Self::Atomic { .. } | Self::Fence { .. } | Self::Call(_) => false,
            Self::SubgroupBarrier | Self::Spin(_) | Self::Hold => false,
            Self::Intrinsic(intrinsic) => intrinsic.is_pure(),
            Self::Assembly { pure, .. } => *pure,
            _ => true,
        }
    }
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
