//! The HIP runtime.

mod abi;
mod api;
mod exports;
mod hal;
