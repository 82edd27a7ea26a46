//! The C entry points, one file per chapter of HIP.

#![allow(non_snake_case, non_upper_case_globals)]

#[macro_use]
pub mod boundary;

mod copy;
mod device;
mod error;
mod event;
mod handles;
mod launch;
mod memory;
mod occupancy;
mod pool;
mod properties;
mod registration;
mod stream;
mod symbol;

pub use copy::*;
pub use device::*;
pub use error::*;
pub use event::*;
pub use launch::*;
pub use memory::*;
pub use occupancy::*;
pub use pool::*;
pub use properties::*;
pub use registration::*;
pub use stream::*;
pub use symbol::*;

/// What nearly every chapter uses.
mod prelude {
    pub use super::boundary::{In, Out};
    pub use super::handles::Table;
    pub use super::{current_device, stream};
    pub use crate::abi::*;
    pub use crate::core::{Command, Device, Error, Result, Stream, ensure, runtime};
    pub use crate::hal::Address;
    pub use std::ffi::{c_char, c_int, c_void};
    pub use std::sync::Arc;
}
