//! The questions that passes ask about a device and its compiler.

use crate::ir::{Ptx, Value, Warp};
use serde::{Deserialize, Serialize};

/// The language that the driver is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Route {
    Spirv,
    OpenClC,
    CudaC,
}

impl Route {
    pub const ALL: [Self; 3] = [Self::Spirv, Self::OpenClC, Self::CudaC];

    /// As users write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spirv => "spirv",
            Self::OpenClC => "opencl-c",
            Self::CudaC => "cuda-c",
        }
    }
}

/// Steers lowering. Its hash is part of the cache key.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    pub route: Route,
    /// The compiler takes inline PTX for this architecture, which is 90 for `sm_90`.
    pub ptx: Option<u32>,
    pub features: Features,
    pub workarounds: Workarounds,
    /// Pointers of the generic address space work, whatever the driver reports.
    pub generic_pointers: bool,
    pub double: bool,
    /// `cl_ext_float_atomics` offers addition in global and local memory, for both sizes.
    pub float_atomics: bool,
    /// Atomics work on pinned memory.
    pub host_atomics: bool,
    pub atomics: Atomics,
    /// A build option makes float division and square roots correctly rounded, or they always are.
    pub exact_division: bool,
    /// A running kernel sees what the host writes to pinned memory, such as the time.
    pub sees_host_writes: bool,
    pub max_argument_bytes: u32,
    pub local_memory_bytes: u32,
    /// How much of that a kernel may declare as arrays, where that is less.
    pub max_declared_local_bytes: Option<u32>,
    /// The widest alignment that the driver gives a struct argument.
    pub argument_alignment: u32,
    /// The widest alignment that the driver gives a shared variable.
    pub shared_alignment: u32,
}

impl Target {
    /// The mask of an operation that every lane comes to. A full one spares the device's own warps
    /// the search for which lanes are here, and the other tiers do best with none.
    pub(crate) fn whole_warp(&self, warp: Warp) -> Value {
        let is_own = self.features.warps == Warps::Native && warp == Warp::Narrow;
        if is_own { warp.all_lanes() } else { warp.no_mask() }
    }

    pub(crate) fn offers(&self, operation: Ptx) -> bool {
        self.ptx.is_some_and(|it| it >= operation.first_architecture())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Features {
    pub warps: Warps,
    /// Private, shared and global memory are one address range, which the host shares.
    pub one_address_range: bool,
    /// An address in shared memory has 32 bits, and wraps there.
    pub narrow_shared_addresses: bool,
    /// The native functions are quicker than the full ones, and good enough for HIP's fast ones.
    pub approximations: bool,
    /// The compiler converts between halves and floats, with an instruction of the processor.
    pub half_conversions: bool,
    /// A waiting thread gives way to the others, and a thread can exit in any function.
    pub independent_threads: bool,
    /// A work-item has the stack for all threads of a block, and its loops are vectorised.
    pub thread_loops: bool,
    /// The runtime gives textures a sampler that PTX can read through.
    pub samplers: bool,
    /// An entry point can take any address as a pointer.
    pub pointer_arguments: bool,
    /// Its exact division keeps denormals, and its double `sin`, `cos` and `tan` meet HIP's limits.
    pub accurate_maths: bool,
}

/// What the driver has beyond relaxed atomics of 32 bits, for a block or the whole device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Atomics {
    pub system_scope: bool,
    /// Otherwise an atomic is relaxed, and stands between fences that acquire and release.
    pub all_orderings: bool,
    /// Those of 64 bits.
    pub wide: bool,
}

/// What the device has that behaves as a warp of 32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Warps {
    #[default]
    None,
    Subgroups,
    /// It has PTX's warps and barriers.
    Native,
}

/// Each profile says which driver needs one, and why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Workarounds {
    pub barriers: Barriers,
    pub few_barriers: bool,
    /// The most barriers, and joins of the paths from them, that a kernel with such a join may have.
    pub max_barrier_regions: Option<u32>,
    /// Warp operations in divergent code never become barriers of the whole block.
    pub no_block_reconvergence: bool,
    pub loose_alignment: bool,
    pub aligned_pieces: bool,
    pub own_float_atomics: bool,
    pub loose_maths: bool,
    pub whole_powers: bool,
    pub own_exp_log_pow: bool,
    pub mend_log2: bool,
    /// Doubles then fuse only where the program says so.
    pub own_fma: bool,
    pub own_flushing: bool,
    pub plain_library: bool,
    pub scalar_variables: bool,
    /// How deep conditions and loops may nest. A loop must also have one entry.
    pub max_nesting: Option<u32>,
    pub varying_loads: bool,
    /// Otherwise a pass fuses what may fuse, and the compiler is told to fuse nothing.
    pub forbid_fusing: bool,
    pub early_loads: bool,
    pub generic_access: bool,
    pub varying_arguments: bool,
    pub indirect_access: bool,
    pub static_dynamic_shared: bool,
    pub opaque_indices: bool,
    pub opaque_negations: bool,
    pub opaque_sums: bool,
    pub varying_addresses: bool,
    pub unit_strides: bool,
    pub opaque_shared: bool,
    pub quick_calls: bool,
    pub varying_entry: bool,
    /// The kernel declares that its groups may have this many work-items.
    pub declared_group_size: Option<u32>,
}

/// Which uniform barriers the driver's compiler is right about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Barriers {
    #[default]
    All,
    /// No pointer into a private array crosses one.
    NoPrivatePointers,
    /// Each is on every path, and in no loop.
    RunOnce,
    None,
}
