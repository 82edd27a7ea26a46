//! Lowers one kernel for one device.

mod stages;

pub use stages::Observer;
pub(crate) use stages::Stages;

use crate::analysis::{tier::Tier, waits::waits_for_launches};
use crate::ir::{Function, Global, Layout, Module, Op, Type, Value};
use crate::passes::common::{host_atomics, kernel_args::Arguments};
use crate::{CodeObject, Hidden, Interface, Kernel, LowerError, MathConfig, Route, Target, emit};

/// Each thread's stack for recursive calls, until the program sets `hipLimitStackSize`.
pub const DEFAULT_STACK_BYTES: u32 = 8192;

/// Code for the driver's compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    Spirv(Vec<u32>),
    /// In the dialect of the target's route.
    C(String),
}

/// One kernel, named [`crate::ENTRY_POINT`], ready to build.
#[derive(Clone, Debug)]
pub struct Lowered {
    pub code: Code,
    pub interface: Interface,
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
    /// The runtime can supply the contents of constant variables with each launch.
    pub constants_by_value: bool,
    /// Dynamic shared memory becomes a static array that takes all that the device has left.
    pub fills_shared: bool,
    /// Lock step must hold in blocks of every shape.
    pub any_block: bool,
    /// The block's width need not be a multiple of the warp's.
    pub any_width: bool,
}

impl<'a> Request<'a> {
    /// The kernel as its record describes it, with no variant.
    pub fn new(object: &'a CodeObject, kernel: usize, target: &'a Target) -> Self {
        Self {
            object,
            kernel,
            target,
            math: object.record().kernels[kernel].math,
            stack_bytes: DEFAULT_STACK_BYTES,
            constants_by_value: false,
            fills_shared: false,
            any_block: false,
            any_width: false,
        }
    }
}

/// Lowers one kernel and the functions that it reaches.
pub fn lower(request: Request<'_>, observe: Observer<'_>) -> Result<Lowered, LowerError> {
    let kernel = &request.object.record().kernels[request.kernel];
    if let Some(construct) = &kernel.refusal {
        return Err(LowerError::Unsupported(construct.clone()));
    }
    let mut module = request.object.slice(&kernel.name).map_err(LowerError::Malformed)?;
    let (interface, tier) = run_passes(&mut module, kernel, request, observe)?;
    check_support(&module, &interface, request.target)?;
    let code = match request.target.route {
        Route::Spirv => Code::Spirv(emit::spirv::for_driver(module, request.target, tier)),
        Route::OpenClC | Route::CudaC => Code::C(emit::c::write(&module, request.target, tier)),
    };
    Ok(Lowered { code, interface })
}

fn run_passes(
    module: &mut Module,
    kernel: &Kernel,
    request: Request<'_>,
    observe: Observer<'_>,
) -> Result<(Interface, Tier), LowerError> {
    let Request { object, target, .. } = request;
    let (kernel, mut stages) = (&mut kernel.clone(), Stages::new(module, object, target, observe));
    let mut blocks = stages.prepare(request.stack_bytes, request.any_block)?;
    let spins = target.features.independent_threads && waits_for_launches(stages.module);
    let constants = stages.memory(request.constants_by_value.then_some(kernel))?;
    let atomic_arguments = match target.host_atomics {
        true => Vec::new(),
        false => host_atomics::changed_arguments(stages.module, kernel),
    };
    let program_globals = stages.module.globals.len();
    let program_bytes = shared_bytes(stages.module, program_globals);
    let matrix_bytes = stages.matrices(kernel.max_threads, program_bytes);
    let tier = stages.warps(kernel.max_threads, request.any_width, &mut blocks);
    // A device with real warps has no shared memory to spare for what pairs them.
    let static_shared_bytes = match tier {
        Tier::Native => shared_bytes(stages.module, usize::MAX).saturating_sub(matrix_bytes),
        _ => program_bytes,
    };
    let may_start_early = stages.overlaps();
    let checked = stages.instrument(program_globals)?;
    let mut shared_padding = stages.legalise(tier, request.math, static_shared_bytes)?;
    shared_padding.reserve(matrix_bytes);
    let shared_used = static_shared_bytes.saturating_add(shared_padding.static_bytes);
    let shared_used = request.fills_shared.then_some(shared_used);
    let (geometry, Arguments { slots, hidden, block_bytes }) =
        stages.interface(kernel, tier, shared_used, &mut shared_padding)?;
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
            spins,
            may_start_early,
            private_bytes,
            atomic_arguments,
            checked,
        },
        tier,
    ))
}

/// Of the first so many globals.
fn shared_bytes(module: &Module, globals: usize) -> u32 {
    let mut total = Layout::EMPTY;
    for id in module.used_globals().into_iter().filter(|it| (it.0 as usize) < globals) {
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

fn check_support(
    module: &Module,
    interface: &Interface,
    target: &Target,
) -> Result<(), LowerError> {
    let lacking =
        |what: &str| Err(LowerError::Unsupported(format!("{what}, which this device lacks")));
    if !target.double && module.functions.iter().any(|it| it.uses_type(Type::F64)) {
        return lacking("double precision");
    }
    if !target.sees_host_writes && interface.needs(Hidden::HostClock) {
        return lacking("a clock");
    }
    if !target.atomics.wide && module.functions.iter().any(has_wide_atomic) {
        return lacking("atomics of 64 bits, as in `printf`");
    }
    Ok(())
}

fn has_wide_atomic(function: &Function) -> bool {
    let mut atomics = function.instructions().filter(|it| matches!(it.op, Op::Atomic { .. }));
    atomics.any(|it| {
        function.type_of(it.result.map_or_else(|| it.operands[1], Value::Local)).bytes() == 8
    })
}
