//! Rosehip's runtime. As `libamdhip64.so` it serves HIP's C API, and as a crate it gives Rust a
//! small API over the same core. All of it is safe but [`Stream::launch`], which runs C++.
//!
//! Each asynchronous operation on a [`Stream`] takes [`Token`]s to wait for and gives a token.
//! [`wait`] joins tokens without blocking, and [`Token::synchronize`] blocks the host.
//!
//! ```no_run
//! use rosehip::{Argument, Buffer, Device, Module, Shape, Stream, wait};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! // extern "C" __global__ void add(float *sums, const float *terms), through `hipcc --genco`.
//! let code = std::fs::read("add.hipfb")?;
//! let add = Module::load(&code)?.kernel("add")?;
//!
//! let device = Device::best()?;
//! let (first, second) = (Stream::new(device)?, Stream::new(device)?);
//! let (sums, terms) = (Buffer::new(device, 64)?, Buffer::new(device, 64)?);
//! let uploaded = wait([
//!     &first.upload(&sums, &[1.0f32; 64], &[])?,
//!     &second.upload(&terms, &[2.0f32; 64], &[])?,
//! ]);
//! let arguments = [Argument::buffer(&sums), Argument::buffer(&terms)];
//! let shape = Shape::new([1, 1, 1], [64, 1, 1]);
//! // SAFETY: each of the 64 threads touches its own element of each buffer, and both have 64.
//! let added = unsafe { first.launch(&add, shape, &arguments, &[&uploaded]) }?;
//! assert_eq!(second.download(&sums, &[&added])?.into_vec()?, [3.0; 64]);
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

mod abi;
mod api;
mod core;
mod exports;
mod hal;
mod safe;

pub use abi::ErrorCode;
#[doc(hidden)]
pub use core::tooling;
pub use safe::{
    Argument, Buffer, Device, Download, Error, Kernel, Module, Result, Shape, Stream, Token, wait,
};
