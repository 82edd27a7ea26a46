//! From a code object to a kernel that a driver launches.

mod builders;
mod cache;
mod compile;
mod constants;
mod fused;
mod kernel;
mod launch;
mod managed;
mod module;
mod variables;

pub(super) use builders::Builders;
pub(super) use cache::Cache;
pub use constants::Constants;
pub use fused::{Fused, FusedKernels, KernelKey};
pub use kernel::Program;
pub use launch::{ArgumentBlock, Launch};
pub use module::{Function, Module, Preferences, SMALL_MODULE_KERNELS};
pub use variables::Variables;

/// A kernel's name as its source spells it.
pub fn readable_name(mangled: &str) -> String {
    let symbol = cpp_demangle::Symbol::new(mangled).ok().filter(|_| mangled.starts_with("_Z"));
    symbol.and_then(|it| it.demangle().ok()).unwrap_or_else(|| mangled.into())
}
