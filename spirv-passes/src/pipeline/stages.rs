//! The list of passes, in stages.

use crate::analysis::tier::{self, Tier};
use crate::ir::{Module, Ptx, Warp};
use crate::passes::common::kernel_args::Arguments;
use crate::passes::warps::reconvergence::Together;
use crate::passes::{checks::*, common::*, cpu::*, masked::*, matrices::*, nvptx::*, warps::*};
use crate::{
    BlockShapes, CodeObject, ConstantRange, Geometry, Kernel, LowerError, MathConfig, Route,
    SharedPadding, Target, Warps, check::Checked,
};

/// Receives each pass's name and the module after it.
pub type Observer<'a> = &'a mut dyn FnMut(&str, &Module);

/// A kernel on its way through the stages, which are in the order of their methods.
pub(crate) struct Stages<'a> {
    pub module: &'a mut Module,
    pub object: &'a CodeObject,
    pub target: &'a Target,
    pub observe: Observer<'a>,
    /// What the checkers have learnt of the kernel as the program wrote it.
    timing: Option<thread_clocks::Timing>,
}

/// Each pass finds the module simplified, and debug builds check what it leaves.
macro_rules! pass {
    ($stages:ident, $name:ident $(, $argument:expr)*) => {{
        let result = $name::run($stages.module $(, $argument)*);
        simplify::run($stages.module);
        ($stages.observe)(stringify!($name), $stages.module);
        debug_assert_eq!(crate::ir::verify($stages.module), Ok(()), "after {}", stringify!($name));
        result
    }};
}

impl<'a> Stages<'a> {
    pub fn new(
        module: &'a mut Module,
        object: &'a CodeObject,
        target: &'a Target,
        observe: Observer<'a>,
    ) -> Self {
        Self { module, object, target, observe, timing: None }
    }

    /// Brings all that threads do together into the kernel, and orders it as lock step would.
    pub fn prepare(
        &mut self,
        stack_bytes: u32,
        any_block: bool,
    ) -> Result<BlockShapes, LowerError> {
        // The members of a fused kernel have been through this stage.
        let needs_lock_step = !self.object.is_fused;
        pass!(self, simplify);
        pass!(self, array_alignment);
        pass!(self, bool_params);
        pass!(self, argument_copies, self.target);
        pass!(self, recursion, stack_bytes);
        pass!(self, inline, self.target, needs_lock_step)?;
        let dynamic_align = self.object.record().dynamic_align();
        pass!(self, shared_addresses, dynamic_align)?;
        pass!(self, address_queries);
        pass!(self, traps, self.target);
        pass!(self, async_copies, self.target, self.object.is_checked());
        pass!(self, named_barriers);
        pass!(self, memory_blocks);
        pass!(self, matrix_order, self.target);
        pass!(self, matrix_accesses, self.target, self.object.is_checked());
        // That pass has made addresses of its own.
        pass!(self, shared_addresses, dynamic_align)?;
        self.follow_threads();
        Ok(match needs_lock_step {
            true => pass!(self, lock_step, any_block, self.target.features.one_address_range),
            false => BlockShapes::ANY,
        })
    }

    /// For the checkers, while every barrier is still the program's own.
    fn follow_threads(&mut self) {
        let checks = self.object.checks();
        if checks.need_stamps() {
            let mut timing = pass!(self, thread_clocks, checks);
            checks.sync.then(|| pass!(self, meeting_checks, &mut timing, self.target));
            checks.races.then(|| pass!(self, orderings, &timing));
            (checks.races || checks.init).then(|| pass!(self, watches, &mut timing, checks));
            self.timing = Some(timing);
        }
    }

    /// Gives variables their places. With a `kernel`, constants become further arguments of it.
    pub fn memory(
        &mut self,
        kernel: Option<&mut Kernel>,
    ) -> Result<Vec<ConstantRange>, LowerError> {
        pass!(self, restrict);
        let mut constants = Vec::new();
        // The checker needs variables by name.
        if !self.object.is_checked() {
            if let Some(kernel) = kernel {
                constants = pass!(self, constant_arguments, self.object, kernel, self.target);
            }
            pass!(self, device_variables, self.object)?;
        }
        Ok(constants)
    }

    /// Gives the bytes of shared memory that it adds to the program's `shared_bytes`.
    pub fn matrices(&mut self, max_threads: Option<u32>, shared_bytes: u32) -> u32 {
        pass!(self, matrix_products, self.target, max_threads, shared_bytes)
    }

    /// What the choice of a tier rests on.
    fn begin_warps(&mut self) {
        let features = self.target.features;
        pass!(self, waiting_loops, features.independent_threads);
        (features.warps != Warps::Native).then(|| pass!(self, broadcast_reads));
        (!features.narrow_shared_addresses).then(|| pass!(self, wrapped_indices));
    }

    /// In place of the next stage, for a member of a fused kernel, whose threads cannot exit.
    pub fn keep_together(&mut self) {
        self.begin_warps();
        if !tier::stays_together(self.module) && !tier::waits(self.module.kernel()) {
            pass!(self, early_returns);
        }
    }

    /// Unless the code is for `any_width`, it may narrow `blocks`.
    pub fn warps(
        &mut self,
        max_threads: Option<u32>,
        any_width: bool,
        blocks: &mut BlockShapes,
    ) -> Tier {
        self.begin_warps();
        let mut tier = tier::choose(self.module, self.target);
        // Predicates may bring the whole block to each barrier, which spares it the state machine.
        for (for_returns, for_warps) in [(true, false), (false, true), (true, true)] {
            let is_allowed = !(for_warps && self.target.workarounds.no_block_reconvergence);
            if is_allowed && tier == Tier::Serial && !tier::waits(self.module.kernel()) {
                let original = self.module.clone();
                for_returns.then(|| pass!(self, early_returns));
                for_warps.then(|| pass!(self, reconvergence, Together::Block, true));
                tier = tier::choose(self.module, self.target);
                if tier == Tier::Serial {
                    *self.module = original;
                }
            }
        }
        match tier {
            Tier::Native => {
                let is_paired = self.module.warp == Warp::Wide;
                let together = if is_paired { Together::Paired } else { Together::Native };
                if pass!(self, reconvergence, together, any_width || self.object.is_fused) {
                    *blocks = blocks.of_whole_warps(self.module.warp);
                }
                is_paired.then(|| pass!(self, warp_pairs, max_threads));
                pass!(self, warp_ptx);
            }
            Tier::Subgroups => {
                pass!(self, warp_subgroups);
                pass!(self, warp_exchange, tier);
            }
            Tier::Exchange | Tier::Loops => pass!(self, warp_exchange, tier),
            Tier::Serial => {}
        }
        tier
    }

    /// Gives whether a launch may start before the one ahead of it has ended. A fused kernel stands
    /// for several launches, and a checked one needs what the runtime writes just before it.
    pub fn overlaps(&mut self) -> bool {
        let is_plain = !self.object.is_fused && !self.object.is_checked();
        let is_offered =
            self.target.route == Route::CudaC && self.target.offers(Ptx::AwaitEarlierLaunch);
        pass!(self, early_starts, is_plain && is_offered)
    }

    /// Comes after the choice of a tier, so as not to sway it.
    pub fn instrument(&mut self, program_globals: usize) -> Result<Checked, LowerError> {
        if !self.object.is_checked() {
            return Ok(Checked::default());
        }
        pass!(self, inline_borrowers);
        let timing = self.timing.take();
        let checked = pass!(self, access_checks, self.object, self.target, program_globals, timing);
        pass!(self, device_variables, self.object)?;
        Ok(checked)
    }

    /// Leaves only operations that the driver has.
    pub fn legalise(
        &mut self,
        tier: Tier,
        math: MathConfig,
        shared_bytes: u32,
    ) -> Result<SharedPadding, LowerError> {
        let (target, workarounds) = (self.target, self.target.workarounds);
        let padding =
            pass!(self, wide_alignment, target, shared_bytes, self.object.record().dynamic_align());
        workarounds.loose_alignment.then(|| pass!(self, loose_alignment));
        workarounds.aligned_pieces.then(|| pass!(self, aligned_pieces));
        target.ptx.is_some().then(|| pass!(self, known_alignment));
        pass!(self, flatten, tier == Tier::Subgroups);
        (!target.host_atomics).then(|| pass!(self, host_atomics));
        pass!(self, services, target);
        pass!(self, samplers, target.features.samplers);
        pass!(self, maths_queries, math, target);
        pass!(self, half_arithmetic, target);
        pass!(self, byte_arithmetic, target);
        pass!(self, conversions, target);
        workarounds.whole_powers.then(|| pass!(self, whole_powers));
        target.features.approximations.then(|| pass!(self, gpu_maths, math, target));
        workarounds.loose_maths.then(|| pass!(self, loose_maths));
        pass!(self, compute_config, math, target);
        workarounds.plain_library.then(|| pass!(self, plain_library));
        if !target.exact_division || workarounds.own_fma {
            pass!(self, exact_floats, math, target)?;
        }
        workarounds.early_loads.then(|| pass!(self, early_loads));
        pass!(self, atomics, math, target);
        Ok(padding)
    }

    /// Leaves no function but the kernel that asks for its place or names a global.
    pub fn pass_ambient(&mut self) {
        pass!(self, ambient);
    }

    /// Gives the kernel the form in which the runtime launches it. With `shared_used`, dynamic
    /// shared memory takes all but so many bytes.
    pub fn interface(
        &mut self,
        kernel: &Kernel,
        tier: Tier,
        shared_used: Option<u32>,
        padding: &mut SharedPadding,
    ) -> Result<(Geometry, Arguments), LowerError> {
        let (target, workarounds, align) =
            (self.target, self.target.workarounds, self.object.record().dynamic_align());
        self.pass_ambient();
        let geometry = match tier {
            Tier::Native | Tier::Exchange => Geometry::Direct,
            Tier::Subgroups => Geometry::Flattened,
            Tier::Loops => pass!(self, thread_loops),
            Tier::Serial => pass!(self, serial, tier.width(target))?,
        };
        if let Some(limit) = target.max_declared_local_bytes {
            padding.moved_bytes = pass!(self, large_shared, limit);
        }
        let left = shared_used.map(|it| dynamic_shared::all_that_is_left(target, it, align));
        pass!(self, dynamic_shared, left);
        let arguments = pass!(self, kernel_args, kernel, target)?;
        workarounds.indirect_access.then(|| pass!(self, indirect_access));
        workarounds.scalar_variables.then(|| pass!(self, scalar_variables));
        if !target.generic_pointers && !target.features.one_address_range {
            pass!(self, tagged_pointers);
        }
        if let Some(depth) = workarounds.max_nesting {
            pass!(self, guarded_blocks, depth)?;
        }
        workarounds.varying_loads.then(|| pass!(self, varying_loads));
        workarounds.varying_arguments.then(|| pass!(self, varying_arguments));
        workarounds.generic_access.then(|| pass!(self, generic_access));
        (workarounds.varying_addresses && tier == Tier::Exchange)
            .then(|| pass!(self, varying_addresses));
        workarounds.opaque_indices.then(|| pass!(self, opaque_indices));
        workarounds.opaque_negations.then(|| pass!(self, opaque_negations));
        workarounds.opaque_sums.then(|| pass!(self, opaque_sums));
        (workarounds.unit_strides && tier == Tier::Exchange).then(|| pass!(self, unit_strides));
        workarounds.opaque_shared.then(|| pass!(self, opaque_shared));
        workarounds.varying_entry.then(|| pass!(self, varying_entry));
        Ok((geometry, arguments))
    }
}
