//! From a code object to a kernel that a driver launches.

mod compile;
mod fused;
mod kernel;
mod launch;
mod managed;
mod module;
mod variables;

pub use fused::{Fused, KernelKey};
pub use kernel::Program;
pub use launch::{ArgumentBlock, Launch};
pub use managed::ManagedVariables;
pub use module::{Function, Module, Preferences};
pub use variables::Variables;
