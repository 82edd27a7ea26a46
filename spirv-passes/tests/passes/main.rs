//! The crate's tests on hand-built modules. Real programs test it further in the HIP suite.

mod abilities;
mod checks;
mod format;
mod fusion;
mod harness;
mod kernels;
mod lock_step;
mod matrices;
mod reconvergence;
mod snapshots;
mod tiers;
mod validity;
