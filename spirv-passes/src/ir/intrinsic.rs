//! The operations that the headers and hipcc name as `__rosehip_*` functions.
//!
//! Their names and signatures are part of the stored format: add to them, never change them.

use super::Type::{self, F32, I8, I16, I32, I64, Ptr};
use super::{Element, Warp};

const FOUR_WORDS: Type = Type::Vector(Element::I32, 4);

/// How a shuffle's operand picks the source lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Xor,
}

macro_rules! intrinsics {
    (@result) => { None };
    (@result $result:ident) => { Some($result) };
    ($($(#[$doc:meta])* $variant:ident = $name:literal ($($argument:ident),*) $(-> $result:ident)?;)*) => {
        /// In warp operations the first operand is a lane mask. The mask 0 stands for the lanes
        /// that reach the operation together, as in HIP's forms without `_sync`. Masks and ballots
        /// have 64 bits where a warp has 64 lanes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Intrinsic {
            $($(#[$doc])* $variant,)*
        }

        impl Intrinsic {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!("__rosehip_", $name),)*
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name.strip_prefix("__rosehip_")? {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            fn narrow_signature(self) -> (&'static [Type], Option<Type>) {
                match self {
                    $(Self::$variant => (&[$($argument),*], intrinsics!(@result $($result)?)),)*
                }
            }
        }
    };
}

intrinsics! {
    /// `threadIdx`. Here and in the next three, the operand is a constant axis, 0 to 2.
    ThreadIndex = "thread_index"(I32) -> I32;
    BlockIndex = "block_index"(I32) -> I32;
    BlockSize = "block_size"(I32) -> I32;
    GridSize = "grid_size"(I32) -> I32;
    /// The flattened thread index modulo the warp's lanes.
    Lane = "lane"() -> I32;
    /// As much as the launch asked for.
    DynamicSharedBytes = "dynamic_shared_bytes"() -> I32;

    /// `__syncthreads`.
    Barrier = "barrier"();
    /// A barrier that counts the threads whose operand is not 0.
    BarrierCount = "barrier_count"(I32) -> I32;
    /// PTX's barrier for some of the block's warps: its number, how many threads open it, and a
    /// constant 1 if this warp waits for that.
    NamedBarrier = "named_barrier"(I32, I32, I32);

    /// Mask, value, source lane, width; CUDA's rules for the width.
    ShuffleIndex = "shuffle_index"(I32, I32, I32, I32) -> I32;
    ShuffleUp = "shuffle_up"(I32, I32, I32, I32) -> I32;
    ShuffleDown = "shuffle_down"(I32, I32, I32, I32) -> I32;
    ShuffleXor = "shuffle_xor"(I32, I32, I32, I32) -> I32;
    /// Mask, predicate. `ballot(0, 1)` is the active mask.
    Ballot = "ballot"(I32, I32) -> I32;
    /// `__syncwarp`.
    WarpBarrier = "warp_barrier"(I32);

    /// Cycles at the device's reported clock rate.
    Clock = "clock"() -> I64;
    /// Nanoseconds.
    WallClock = "wall_clock"() -> I64;
    /// A hint that the thread may pause for this many nanoseconds.
    Sleep = "sleep"(I32);
    /// Waits for the end of the launch before this one, where this one was let start early.
    AwaitEarlierLaunch = "await_earlier_launch"();
    /// Once every block has come here or ended, the next launch may start early.
    AdmitNextLaunch = "admit_next_launch"();
    /// Stores a nonzero fault code in the message block and ends the thread.
    Trap = "trap"(I32);
    /// Ends the thread.
    Exit = "exit"();
    /// The device's message block, which the host reads.
    Messages = "messages"() -> Ptr;
    /// The device's heap: its size as 64 bits, then memory that starts as zeros.
    Heap = "heap"() -> Ptr;
    /// 64 bytes that are zero when a cooperative launch starts; null in other launches.
    GridWorkspace = "grid_workspace"() -> Ptr;
    /// 0 for private memory, 1 for global memory, 3 for shared memory.
    AddressSpace = "address_space"(Ptr) -> I32;
    /// The 32-bit address that PTX has for a pointer into shared memory.
    SharedAddress = "shared_address"(Ptr) -> I32;
    /// The inverse, also of an address that has been through arithmetic.
    SharedPointer = "shared_pointer"(I32) -> Ptr;

    /// Destination, source, bytes, constant alignment of both.
    Copy = "copy"(Ptr, Ptr, I64, I32);
    /// As `Copy`, but the ranges may overlap.
    Move = "move"(Ptr, Ptr, I64, I32);
    /// Destination, byte, bytes, constant alignment.
    Fill = "fill"(Ptr, I8, I64, I32);
    /// Address, bytes, and a constant 1 for a write. Only the race checker takes it for an access.
    Touch = "touch"(Ptr, I64, I32);

    /// PTX's `cp.async`: destination, source, and the bytes to read, after which come zeros. Then
    /// three constants: the bytes to write, 1 to pass the first cache by, and the bytes to prefetch.
    CopyAsync = "copy_async"(Ptr, Ptr, I32, I32, I32, I32);
    /// Makes a group of the thread's copies since the last.
    CommitCopies = "commit_copies"();
    /// Waits for all but a constant number of the newest groups.
    AwaitCopies = "await_copies"(I32);

    /// PTX's `ldmatrix`: the lane's row, a constant count of tiles, and a constant 1 to transpose them.
    LoadTiles = "load_tiles"(Ptr, I32, I32) -> FOUR_WORDS;
    /// `stmatrix`: the same, and then the words, of which that many count.
    StoreTiles = "store_tiles"(Ptr, I32, I32, I32, I32, I32, I32);
    /// `movmatrix`.
    TransposeTile = "transpose_tile"(I32) -> I32;

    /// `atomicInc`: relaxed, for the whole system.
    AtomicIncrement = "atomic_increment"(Ptr, I32) -> I32;
    /// `atomicDec`: relaxed, for the whole system.
    AtomicDecrement = "atomic_decrement"(Ptr, I32) -> I32;

    HalfToFloat = "half_to_float"(I16) -> F32;
    /// Rounds to nearest, ties to even.
    FloatToHalf = "float_to_half"(F32) -> I16;
    /// On two halves in each word, each rounded once to nearest.
    Half2Add = "half2_add"(I32, I32) -> I32;
    Half2Sub = "half2_sub"(I32, I32) -> I32;
    Half2Mul = "half2_mul"(I32, I32) -> I32;
    Half2Fma = "half2_fma"(I32, I32, I32) -> I32;
    /// As `FloatToHalf` and the rest, for bfloat16.
    FloatToBrain = "float_to_brain"(F32) -> I16;
    Brain2Add = "brain2_add"(I32, I32) -> I32;
    Brain2Sub = "brain2_sub"(I32, I32) -> I32;
    Brain2Mul = "brain2_mul"(I32, I32) -> I32;
    Brain2Fma = "brain2_fma"(I32, I32, I32) -> I32;
    /// The device's own conversions of OCP's 8-bit floats, which saturate. Without `HasByteFloats`
    /// they give 0.
    FloatToE4m3 = "float_to_e4m3"(F32) -> I32;
    FloatToE5m2 = "float_to_e5m2"(F32) -> I32;
    E4m3ToHalf = "e4m3_to_half"(I16) -> I16;
    ReverseBits = "reverse_bits"(I32) -> I32;
    /// PTX's `prmt`: two words, and four selectors of 4 bits.
    PermuteBytes = "permute_bytes"(I32, I32, I32) -> I32;
    /// `dp4a`: two words and a sum, then for each word a constant 1 if its bytes have signs.
    DotBytes = "dot_bytes"(I32, I32, I32, I32, I32) -> I32;
    /// A constant 1 if plain float division and square roots are correctly rounded, denormals too.
    DividesExactly = "divides_exactly"() -> I32;
    /// A constant 1 if the driver's double `sin`, `cos` and `tan` need no replacement.
    HasAccurateWaves = "has_accurate_waves"() -> I32;
    /// A constant 1 if the device converts 8-bit floats.
    HasByteFloats = "has_byte_floats"() -> I32;

    /// The sampler in a texture's descriptor, or a constant 0 where the device has none.
    Sampler = "sampler"(I32) -> I32;
    /// Sampler, index, constant channel. It gives the channel's bits.
    SampleRow = "sample_row"(I32, I32, I32) -> I32;
    /// Sampler, two coordinates, constant channel.
    SamplePlane = "sample_plane"(I32, F32, F32, I32) -> I32;
}

impl Intrinsic {
    /// The fault code of `__builtin_trap` and `abort`.
    pub const FAULT_TRAP: u32 = 1;
    /// The fault code of a failed `assert`.
    pub const FAULT_ASSERT: u32 = 2;
    /// The fault code of recursion that outgrew its stack.
    pub const FAULT_STACK_OVERFLOW: u32 = 3;
    /// The fault code of a call through a pointer that names no fitting function.
    pub const FAULT_BAD_CALL: u32 = 4;

    /// The operand types and the result type.
    pub fn signature(self, warp: Warp) -> (Vec<Type>, Option<Type>) {
        let (operands, result) = self.narrow_signature();
        let mut operands = operands.to_vec();
        if self.is_warp_operation() {
            operands[0] = warp.mask_type();
        }
        (operands, if self == Self::Ballot { Some(warp.mask_type()) } else { result })
    }

    /// Whether the result depends on nothing but the operands and the thread.
    pub fn is_pure(self) -> bool {
        matches!(
            self,
            Self::ThreadIndex
                | Self::BlockIndex
                | Self::BlockSize
                | Self::GridSize
                | Self::Lane
                | Self::DynamicSharedBytes
                | Self::Messages
                | Self::Heap
                | Self::GridWorkspace
                | Self::AddressSpace
                | Self::SharedAddress
                | Self::SharedPointer
                | Self::HalfToFloat
                | Self::FloatToHalf
                | Self::Half2Add
                | Self::Half2Sub
                | Self::Half2Mul
                | Self::Half2Fma
                | Self::FloatToBrain
                | Self::Brain2Add
                | Self::Brain2Sub
                | Self::Brain2Mul
                | Self::Brain2Fma
                | Self::FloatToE4m3
                | Self::FloatToE5m2
                | Self::E4m3ToHalf
                | Self::ReverseBits
                | Self::PermuteBytes
                | Self::DotBytes
                | Self::DividesExactly
                | Self::HasAccurateWaves
                | Self::HasByteFloats
                | Self::Sampler
                | Self::SampleRow
                | Self::SamplePlane
        )
    }

    /// Whether a pass replaces it that works on the kernel alone.
    pub(crate) fn belongs_in_kernel(self) -> bool {
        matches!(self, Self::SharedAddress | Self::SharedPointer)
            || matches!(self, Self::CopyAsync | Self::CommitCopies | Self::AwaitCopies)
            || self.needs_narrow_warp()
    }

    pub(crate) fn needs_narrow_warp(self) -> bool {
        matches!(
            self,
            Self::NamedBarrier | Self::LoadTiles | Self::StoreTiles | Self::TransposeTile
        )
    }

    pub(crate) fn ends_thread(self) -> bool {
        matches!(self, Self::Trap | Self::Exit)
    }

    pub fn takes_axis(self) -> bool {
        matches!(self, Self::ThreadIndex | Self::BlockIndex | Self::BlockSize | Self::GridSize)
    }

    pub fn shuffle(self) -> Option<Shuffle> {
        match self {
            Self::ShuffleIndex => Some(Shuffle::Index),
            Self::ShuffleUp => Some(Shuffle::Up),
            Self::ShuffleDown => Some(Shuffle::Down),
            Self::ShuffleXor => Some(Shuffle::Xor),
            _ => None,
        }
    }

    pub fn is_warp_operation(self) -> bool {
        self.shuffle().is_some() || matches!(self, Self::Ballot | Self::WarpBarrier)
    }

    pub fn is_barrier(self) -> bool {
        matches!(self, Self::Barrier | Self::BarrierCount)
    }

    /// Whether several threads take part, so that an optimiser must treat it as convergent.
    pub fn is_collective(self) -> bool {
        self.is_warp_operation() || self.is_barrier()
    }
}
