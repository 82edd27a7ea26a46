//! What the core needs from a driver. A back end validates nothing and knows no HIP rule.
//!
//! No method waits for queued work, but [`Fence::wait`], [`Drain::wait`] and, where
//! [`Caps::builds_wait_for_kernels`] says so, [`Device::build`]. The core never drops a queue,
//! block or kernel that unfinished work uses, and opens every gate. It may drop a fence at any
//! time, even one that a queue has yet to signal or to wait for.

mod base;
mod caps;
pub mod cuda;
mod error;
mod graphs;
pub mod host_memory;
pub mod level_zero;
mod nvml;
mod objects;
pub mod opencl;
mod optional;
mod options;
mod profile;
mod region;
mod samplers;
mod sharing;
mod shutdown;
#[cfg(test)]
pub mod simulated;
mod virtual_memory;

pub use sharing::*;
pub use shutdown::{close_drivers, visit};
pub use virtual_memory::*;
pub use {base::*, caps::*, error::*, objects::*, optional::*, options::*, profile::*, region::*};
pub use {graphs::*, samplers::*};
