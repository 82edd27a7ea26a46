//! The HIP runtime.

mod abi;
mod api;
mod core;
mod exports;
mod hal;
