//! The list of passes.

use crate::analysis::spaces::{Space, Spaces};
use crate::analysis::tier::{self, Tier};
use crate::ir::{Global, Layout, Module, Op, Type, Value, Warp};
use crate::passes::reconvergence::Crowd;
use crate::{
    BlockShapes, CodeObject, Driver, Geometry, Interface, Kernel, MathConfig, Route, Target, emit,
    passes,
};
use std::collections::BTreeSet;

/// Each thread's stack for recursive calls, until the program sets `hipLimitStackSize`.
pub const DEFAULT_STACK_BYTES: u32 = 8192;

/// Code for the driver's compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    Spirv(Vec<u32>),
    OpenClC(String),
}

/// One kernel, named [`crate::ENTRY_POINT`], ready to build.
#[derive(Clone, Debug)]
pub struct Lowered {
    pub code: Code,
    pub interface: Interface,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LowerError {
    /// Completes "the kernel uses …". The module's other kernels are not affected.
    #[error("it uses {0}")]
    Unsupported(String),
    #[error("its SPIR-V is malformed: {0}")]
    Malformed(String),
}

/// What to lower, and for which device.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub object: &'a CodeObject,
    /// An index into the record's kernels.
    pub kernel: usize,
    pub target: &'a Target,
    /// The kernel's own config, after any override.
    pub math: MathConfig,
    /// Each thread's stack for recursive calls.
    pub stack_bytes: u32,
    /// Blocks of this many threads must fit the device's registers.
    pub max_threads: Option<u32>,
    /// The runtime can supply the contents of constant variables with each launch.
    pub constants_by_value: bool,
    /// Dynamic shared memory becomes a static array that takes all that the device has left.
    pub fills_shared: bool,
    /// The code must be right for blocks of every shape.
    pub any_block: bool,
}

/// Receives each pass's name and the module after it.
pub type Observer<'a> = &'a mut dyn FnMut(&str, &Module);

/// Lowers one kernel and the functions that it reaches.
pub fn lower(request: Request<'_>, observe: Observer<'_>) -> Result<Lowered, LowerError> {
    let kernel = &request.object.record().kernels[request.kernel];
    if let Some(construct) = &kernel.refusal {
        return Err(LowerError::Unsupported(construct.clone()));
    }
    let mut module = request.object.slice(&kernel.name).map_err(LowerError::Malformed)?;
    let (interface, tier) = run_passes(&mut module, kernel, request, observe)?;
    check_support(&module, request.target)?;
    let code = match request.target.route {
        Route::Spirv => Code::Spirv(emit::spirv::for_driver(module, request.target, tier)),
        Route::OpenClC => Code::OpenClC(emit::opencl_c::write(&module, request.target, tier)),
    };
    Ok(Lowered { code, interface })
}

fn run_passes(
    module: &mut Module,
    kernel: &Kernel,
    request: Request<'_>,
    observe: Observer<'_>,
) -> Result<(Interface, Tier), LowerError> {
    let Request { object, target, math, .. } = request;
    // Each pass finds the module simplified, and debug builds check what it leaves.
    macro_rules! pass {
        ($name:ident $(, $argument:expr)*) => {{
            let result = passes::$name::run(module $(, $argument)*);
            passes::simplify::run(module);
            observe(stringify!($name), module);
            debug_assert_eq!(crate::ir::verify(module), Ok(()), "after {}", stringify!($name));
            result
        }};
    }
    pass!(simplify);
    pass!(array_alignment);
    let mut static_shared_bytes = shared_bytes(module);
    pass!(bool_params);
    pass!(argument_copies, target);
    pass!(recursion, request.stack_bytes);
    pass!(inline, target, !object.is_fused)?;
    pass!(address_queries);
    pass!(traps, target);
    pass!(memory_blocks);
    let blocks = match object.is_fused {
        true => BlockShapes::ANY,
        false => pass!(lock_step, request.any_block, target.is_cpu()),
    };
    pass!(restrict);
    let kernel = &mut kernel.clone();
    let constants = match request.constants_by_value && !object.is_checked() {
        true => pass!(constant_arguments, object, kernel, target),
        false => Vec::new(),
    };
    // The checker needs variables by name. It comes after the choice of a tier, so as not to sway it.
    if !object.is_checked() {
        pass!(device_variables, object)?;
    }
    let program_globals = module.globals.len();
    pass!(waiting_loops, target.is_nvidia());
    if !target.is_nvidia() {
        pass!(wrapped_indices);
    }
    let mut tier = tier::choose(module, target);
    // Predicates may bring the whole block to each barrier, which spares it the state machine.
    for (for_returns, for_warps) in [(true, false), (false, true), (true, true)] {
        if tier == Tier::Serial && !tier::waits(module.kernel()) {
            let original = module.clone();
            for_returns.then(|| pass!(early_returns));
            for_warps.then(|| pass!(reconvergence, Crowd::Block));
            tier = tier::choose(module, target);
            if tier == Tier::Serial {
                *module = original;
            }
        }
    }
    match tier {
        Tier::Ptx if module.warp == Warp::Wide => {
            pass!(reconvergence, Crowd::Paired);
            pass!(warp_pairs, kernel.max_threads);
            static_shared_bytes = shared_bytes(module);
            pass!(warp_ptx);
        }
        Tier::Ptx => {
            pass!(reconvergence, Crowd::Native);
            pass!(warp_ptx);
        }
        Tier::Subgroups => {
            pass!(warp_subgroups);
            pass!(warp_exchange, tier);
        }
        Tier::Exchange | Tier::Loops => pass!(warp_exchange, tier),
        Tier::Serial => {}
    }
    let mut sites = Vec::new();
    if object.is_checked() {
        pass!(inline_borrowers);
        sites = pass!(memory_check, object, target, program_globals);
        pass!(device_variables, object)?;
    }
    let dynamic_align = object.record().dynamic_shared_align.unwrap_or(1);
    let shared_padding = pass!(wide_alignment, target, static_shared_bytes, dynamic_align);
    if target.is_cpu() {
        pass!(loose_alignment);
    }
    pass!(flatten, tier == Tier::Subgroups);
    pass!(services, target);
    pass!(half_arithmetic, target);
    pass!(conversions, target);
    pass!(gpu_maths, math, target);
    pass!(intel_maths, target);
    pass!(compute_config, math, target);
    if target.is_nvidia() {
        pass!(early_loads);
    }
    pass!(atomics, math, target);
    pass!(ambient);
    let geometry = match tier {
        Tier::Ptx | Tier::Exchange => Geometry::Direct,
        Tier::Subgroups => Geometry::Flattened,
        Tier::Loops => pass!(thread_loops),
        Tier::Serial => pass!(serial)?,
    };
    let shared_used = static_shared_bytes.saturating_add(shared_padding.static_bytes);
    let shared_left = passes::dynamic_shared::all_that_is_left(target, shared_used, dynamic_align);
    pass!(dynamic_shared, request.fills_shared.then_some(shared_left));
    let passes::kernel_args::Arguments { slots, hidden, block_bytes } =
        pass!(kernel_args, kernel, target)?;
    if target.is_nvidia() {
        pass!(generic_access);
    } else if target.driver == Driver::IntelCpu {
        pass!(opaque_indices);
        if tier == Tier::Exchange {
            pass!(unit_strides);
        }
    } else if matches!(target.driver, Driver::Pocl { major_version: ..7 }) {
        pass!(opaque_shared);
    }
    let private_bytes = private_bytes(module);
    Ok((
        Interface {
            slots,
            hidden,
            constants,
            block_bytes,
            geometry,
            blocks,
            static_shared_bytes,
            shared_padding,
            private_bytes,
            sites,
        },
        tier,
    ))
}

fn shared_bytes(module: &Module) -> u32 {
    let used: BTreeSet<_> =
        module.functions.iter().flat_map(|it| it.operands()).filter_map(Value::global).collect();
    let mut total = Layout::EMPTY;
    for id in used {
        if let Global::Shared(layout) = module[id] {
            total.append(layout);
        }
    }
    total.size.try_into().unwrap_or(u32::MAX)
}

fn private_bytes(module: &Module) -> u64 {
    let size = |op: &Op| match op {
        Op::Allocate(layout) => layout.size + u64::from(layout.align),
        _ => 0,
    };
    module.instructions().map(|it| size(&it.op)).sum()
}

fn check_support(module: &Module, target: &Target) -> Result<(), LowerError> {
    let lacking =
        |what: &str| Err(LowerError::Unsupported(format!("{what}, which this device lacks")));
    if !target.double && module.functions.iter().any(|it| it.uses_type(Type::F64)) {
        return lacking("double precision");
    }
    if !target.generic_pointers && !target.is_cpu() {
        let spaces = Spaces::infer(module);
        if module
            .function_ids()
            .any(|id| module[id].definitions().any(|it| spaces.of(id, it) == Space::Generic))
        {
            return lacking("generic pointers");
        }
    }
    Ok(())
}
