//! The OpenCL back end.

mod adapter;
mod buffers;
mod calls;
mod clock;
mod deputy;
mod device;
mod event;
mod host_process;
mod kernel;
mod memory;
mod profile;
mod queue;
mod resident;
#[cfg(test)]
mod tests;
mod utilities;

pub use adapter::{common_target, discover};
