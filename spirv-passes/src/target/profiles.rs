//! The abilities and the faults of each family of drivers. Only this file names one.

use super::abilities::{Atomics, Barriers, Features, Route, Target, Warps, Workarounds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// NVIDIA's OpenCL. `compute_capability` is 90 for 9.0.
    Nvidia {
        compute_capability: u32,
    },
    /// NVIDIA's CUDA driver, with NVRTC.
    Cuda {
        compute_capability: u32,
    },
    IntelCpu,
    IntelGpu,
    /// PoCL on a CPU.
    Pocl {
        major_version: u32,
    },
    /// ROCm's OpenCL.
    AmdGpu,
    /// Mesa's rusticl on a CPU.
    Llvmpipe,
    /// Only what the OpenCL specification promises.
    Other,
}

impl Driver {
    /// An adapter replaces the route and the limits by what its device reports.
    pub fn profile(self) -> Target {
        let mut target = Target {
            route: Route::OpenClC,
            ptx: None,
            features: Features { approximations: true, ..Features::default() },
            // The AVX-512 form of Intel's library misses HIP's limits, and OpenCL allows that.
            workarounds: Workarounds {
                loose_maths: true,
                whole_powers: true,
                ..Workarounds::default()
            },
            generic_pointers: true,
            double: true,
            float_atomics: false,
            host_atomics: true,
            atomics: Atomics { system_scope: true, all_orderings: true, wide: true },
            exact_division: true,
            sees_host_writes: true,
            max_argument_bytes: 1024,
            local_memory_bytes: 64 << 10,
            max_declared_local_bytes: None,
            argument_alignment: 8,
            // What OpenCL's widest type needs.
            shared_alignment: 128,
        };
        match self {
            Self::Nvidia { compute_capability } => nvidia_opencl(&mut target, compute_capability),
            Self::Cuda { compute_capability } => cuda(&mut target, compute_capability),
            Self::IntelCpu => intel_cpu(&mut target),
            Self::IntelGpu => intel_gpu(&mut target),
            Self::Pocl { major_version } => pocl(&mut target, major_version),
            Self::AmdGpu => amd_gpu(&mut target),
            Self::Llvmpipe => llvmpipe(&mut target),
            Self::Other => {}
        }
        target
    }
}

fn nvidia(target: &mut Target, compute_capability: u32) {
    target.ptx = Some(compute_capability);
    (target.argument_alignment, target.shared_alignment) = (16, 1024);
    target.features.warps = Warps::Native;
    target.features.narrow_shared_addresses = true;
    target.features.independent_threads = true;
    target.features.accurate_maths = true;
    // Seen with driver 580 and NVRTC 13.0.
    target.workarounds = Workarounds {
        // Its double `log2` falls just short for some powers of two.
        mend_log2: true,
        // It fuses across statements.
        forbid_fusing: true,
        // It puts a load just ahead of its first use, behind a division's branch.
        early_loads: true,
        // It takes a pointer that it loaded for a global one.
        generic_access: true,
        // Lanes that run ahead overwrite the arguments that a whole warp shares.
        varying_arguments: true,
        ..Workarounds::default()
    };
}

fn nvidia_opencl(target: &mut Target, compute_capability: u32) {
    nvidia(target, compute_capability);
    // Its library takes more instructions for these than CUDA's.
    target.workarounds.own_exp_log_pow = true;
    target.workarounds.whole_powers = true;
    // It withholds the last bytes of shared memory from an argument, but not from an array.
    target.workarounds.static_dynamic_shared = true;
}

fn cuda(target: &mut Target, compute_capability: u32) {
    nvidia(target, compute_capability);
    target.route = Route::CudaC;
    target.max_argument_bytes = 4096;
    target.max_declared_local_bytes = Some(48 << 10);
    target.features.samplers = true;
    target.features.pointer_arguments = true;
}

fn intel_gpu(target: &mut Target) {
    target.features.warps = Warps::Subgroups;
    // It ignores a request for indirect access unless its compiler finds one in the kernel.
    target.workarounds.indirect_access = true;
}

fn cpu(target: &mut Target) {
    // Intel's native functions have only 12 bits.
    target.features = Features { one_address_range: true, ..Features::default() };
    // The device is the system here.
    target.atomics.system_scope = false;
    // The time to build a kernel grows with the square of its barriers.
    target.workarounds.few_barriers = true;
    // A vector access faults if it is less aligned than it says.
    target.workarounds.loose_alignment = true;
    // There is no such instruction, so the driver's would be a loop too.
    target.workarounds.own_float_atomics = true;
}

fn intel_cpu(target: &mut Target) {
    cpu(target);
    target.features.half_conversions = true;
    // It gives every thread the last one's pointer.
    target.workarounds.barriers = Barriers::NoPrivatePointers;
    // It gets some values wrong that it carries across the barriers of such code.
    target.workarounds.no_block_reconvergence = true;
    // A table of them grows at 48, with a reference into it still held. It adds a few itself.
    target.workarounds.max_barrier_regions = Some(40);
    // Without a quick gather it makes wild addresses of indices that it knows to be small.
    target.workarounds.opaque_indices = true;
    // It gives all threads the last ones' negated floats after a barrier.
    target.workarounds.opaque_negations = true;
    // It gives all threads the same vector of private addresses.
    target.workarounds.varying_addresses = true;
    // Its search for counters takes seconds in a loop of long arithmetic.
    target.workarounds.opaque_sums = true;
    // It gathers neighbouring elements unless the index has one form.
    target.workarounds.unit_strides = true;
    // It masks each operand of its own `fma`, and SPIR-V's shared atomics take a bus lock.
    target.workarounds.quick_calls = true;
}

fn pocl(target: &mut Target, major_version: u32) {
    cpu(target);
    target.features.thread_loops = true;
    // It reports no arithmetic on halves, but its LLVM converts them.
    target.features.half_conversions = true;
    (target.workarounds.loose_maths, target.workarounds.whole_powers) = (false, false);
    // 3.1 miscompiles some loops with barriers. 7.1 miscompiles some under a condition, and
    // recomputes values wrongly after others.
    target.workarounds.barriers =
        if major_version < 7 { Barriers::RunOnce } else { Barriers::None };
    // 3.1 gives each group its own copy of a shared variable only after optimising.
    target.workarounds.opaque_shared = major_version < 7;
    // 7.1 adds barriers to the loops of a kernel that has none.
    target.workarounds.varying_entry = major_version >= 7;
}

fn amd_gpu(target: &mut Target) {
    // Its compiler otherwise plans for groups of 256, and the driver refuses larger ones.
    target.workarounds.declared_group_size = Some(1024);
    // LLVM 19 crashes as it infers the address spaces of some that go round a loop.
    target.generic_pointers = false;
}

/// Seen with Mesa 26.1.
fn llvmpipe(target: &mut Target) {
    // Shared and private addresses are offsets, and its native functions are as rough as a shader's.
    target.features = Features::default();
    // Its double `fma` rounds twice, and its float one flushes denormals.
    target.workarounds.own_fma = true;
    // It ignores the option that flushes denormals.
    target.workarounds.own_flushing = true;
    // Its library flushes denormal floats, and counts on an `fma` that rounds once. Its double
    // `trunc` leaves the fraction of a large number.
    target.workarounds.plain_library = true;
    // Each access to private memory is slow to run, and the time to build grows with their square.
    target.workarounds.scalar_variables = true;
    // It ignores the low bits of an unaligned offset into shared or private memory.
    target.workarounds.aligned_pieces = true;
    // The limit is 80, and its library and its way out of loops take some.
    target.workarounds.max_nesting = Some(56);
    // It runs a load that all threads agree on even where none of them goes.
    target.workarounds.varying_loads = true;
    target.atomics.system_scope = false;
}
