//! Instructions of PTX. The emitter spells them, and takes their sizes from the operands' types.

use super::matrix::Number;
use super::{AtomicOp, FloatOp, Scope, Shuffle};

/// A form of `mma.sync`. It has 8 columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mma {
    pub factors: [Number; 2],
    pub sum: Number,
    /// It has 16 rows, and not 8.
    pub is_tall: bool,
    /// The depth is eight words, and not four words or doubles.
    pub is_deep: bool,
}

/// Each variant's comment lists its operands, if it has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ptx {
    Clock,
    GlobalTimer,
    /// Nanoseconds.
    Sleep,
    AwaitEarlierLaunch,
    AdmitNextLaunch,
    Exit,
    Lane,
    /// A bit for each lane below the thread's own.
    LowerLanes,
    ActiveMask,
    /// The mask.
    WarpBarrier,
    /// The mask, and a word that is not zero for true.
    Ballot,
    /// A word that is not zero for true.
    BarrierCount,
    /// The mask, the value, the lane or the distance, and the word that describes the segments.
    Shuffle(Shuffle),
    /// A word of every lane, and the lane to take it from.
    ShuffleAll,
    /// The words or the doubles of each factor, and then of the sums.
    Mma(Mma),
    /// The shared address of a line of 16 bytes. Each eight lanes name a tile, of which all get a word.
    LoadTiles {
        offset: i32,
        transposed: bool,
    },
    /// A word of a tile of 8 × 8 halves.
    TransposeTile,
    /// The shared address, the global one, and unless it is whole the bytes to read.
    CopyAsync {
        bytes: u32,
        is_whole: bool,
        skips_l1: bool,
        prefetch: u32,
    },
    CommitCopies,
    AwaitCopies(u32),
    /// Two words and the selectors.
    PermuteBytes,
    /// Two words and a sum.
    DotBytes {
        signed: [bool; 2],
    },
    /// Two words, each of two halves.
    HalfPairs(FloatOp),
    /// Three words, each of two halves.
    HalfPairsFma,
    /// Three words, each of two bfloat16s.
    BrainPairsFma,
    /// These seven take one scalar.
    HalfToFloat,
    FloatToHalf,
    FloatToBrain,
    FloatToE4m3,
    FloatToE5m2,
    E4m3ToHalf,
    ReverseBits,
    /// A float. It saturates, but gives 0 for a NaN only between 32-bit types.
    FloatToInteger {
        signed: bool,
    },
    /// Two floats. It names its rounding, so it never fuses.
    Unfused {
        op: FloatOp,
        flush: bool,
    },
    /// Three floats. The result is clamped between 0 and 1.
    SaturatedFma,
    /// A float.
    ApproximateExp2,
    /// A float.
    ApproximateReciprocal,
    /// A float.
    ApproximateRoot,
    /// A float.
    ApproximateInverseRoot,
    /// A 64-bit sampler and an index. It gives the bits of four channels.
    SampleRow,
    /// A 64-bit sampler and two floats. It gives the bits of four channels.
    SamplePlane,
    /// Gives its first operand, once all the others are there.
    After,
    Fence(Scope),
    /// The address.
    AcquireLoad(Scope),
    /// As [`AtomicOp`] says. It is relaxed.
    Atomic(AtomicOp, Scope),
    /// The address, and the value at which it wraps.
    Increment,
    /// As `Increment`.
    Decrement,
    /// A generic address.
    Load {
        bytes: u32,
        offset: u32,
        volatile: bool,
    },
    /// A generic address, and the value.
    Store {
        bytes: u32,
        offset: u32,
        volatile: bool,
    },
}

impl Ptx {
    /// Whether its result depends on its operands alone. Any other stays where it is.
    pub(crate) fn is_pure(self) -> bool {
        use Ptx::*;
        matches!(self, Lane | After | SaturatedFma | ApproximateExp2 | ApproximateReciprocal)
            || matches!(self, LowerLanes | ApproximateRoot | ApproximateInverseRoot)
            || matches!(self, HalfPairs(_) | HalfPairsFma | BrainPairsFma | Unfused { .. })
            || matches!(self, HalfToFloat | FloatToHalf | FloatToBrain | ReverseBits)
            || matches!(self, FloatToInteger { .. } | SampleRow | SamplePlane)
            || matches!(self, PermuteBytes | DotBytes { .. })
            || matches!(self, FloatToE4m3 | FloatToE5m2 | E4m3ToHalf)
    }

    /// Whether its result depends on nothing but the operands of all lanes. It stays where they all
    /// run it, and goes if it is not used.
    pub(crate) fn is_warp_arithmetic(self) -> bool {
        matches!(self, Self::ShuffleAll | Self::Mma(_) | Self::TransposeTile)
    }

    pub(crate) fn first_architecture(self) -> u32 {
        match self {
            Self::HalfPairs(_) | Self::HalfPairsFma => 53,
            Self::DotBytes { .. } => 61,
            Self::Sleep | Self::AcquireLoad(_) => 70,
            Self::Mma(Mma { factors: [Number::F16, _], is_deep: false, .. }) => 75,
            Self::Mma(Mma { sum: Number::S32 | Number::Clamped, is_tall: false, .. }) => 75,
            Self::LoadTiles { .. } | Self::TransposeTile => 75,
            Self::BrainPairsFma | Self::FloatToBrain | Self::Mma(_) => 80,
            Self::CopyAsync { .. } | Self::CommitCopies | Self::AwaitCopies(_) => 80,
            Self::FloatToE4m3 | Self::FloatToE5m2 | Self::E4m3ToHalf => 89,
            Self::AwaitEarlierLaunch | Self::AdmitNextLaunch => 90,
            _ => 0,
        }
    }
}
