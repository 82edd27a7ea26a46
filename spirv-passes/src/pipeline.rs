//! The list of passes.

use crate::{CodeObject, Interface, MathConfig, Target};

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
    /// For the driver's compiler: the language version and the compute config.
    pub build_options: String,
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
}

/// Receives each pass's name and the module after it.
pub type Observer<'a> = &'a mut dyn FnMut(&str, &crate::ir::Module);

/// Lowers one kernel and the functions that it reaches.
pub fn lower(request: Request<'_>, _observe: Observer<'_>) -> Result<Lowered, LowerError> {
    let _ = (request.target.is_nvidia(), request.target.is_cpu());
    Err(LowerError::Unsupported("a construct that has no lowering".into()))
}
