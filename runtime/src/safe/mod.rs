//! The Rust API.

mod buffer;
mod device;
mod error;
mod module;
mod stream;
mod token;

pub use buffer::{Buffer, Download};
pub use device::Device;
pub use error::{Error, Result};
pub use module::{Argument, Kernel, Module, Shape};
pub use stream::Stream;
pub use token::{Token, wait};
