//! From a code object to a kernel that a driver launches.

mod builders;
mod cache;
mod compile;
mod kernel;
mod launch;
mod module;
mod variables;

pub(super) use builders::Builders;
pub(super) use cache::Cache;
pub use kernel::{Program, SERIAL_UNIT_BLOCKS, SERIAL_UNIT_THREADS};
pub use launch::{ArgumentBlock, Launch};
pub use module::{Function, Module, SMALL_MODULE_KERNELS};
pub use variables::Variables;
