//! The HIP runtime.

mod hal;
