//! One file, one `run`. The pipeline calls them; they never call each other.

pub(crate) mod address_queries;
pub(crate) mod ambient;
pub(crate) mod argument_copies;
pub(crate) mod array_alignment;
pub(crate) mod atomics;
pub(crate) mod bool_params;
pub(crate) mod compute_config;
pub(crate) mod constant_arguments;
pub(crate) mod conversions;
pub(crate) mod device_variables;
pub(crate) mod dynamic_shared;
pub(crate) mod early_returns;
pub(crate) mod flatten;
pub(crate) mod half_arithmetic;
pub(crate) mod inline;
pub(crate) mod kernel_args;
pub(crate) mod memory_blocks;
pub(crate) mod recursion;
pub(crate) mod restrict;
pub(crate) mod serial;
pub(crate) mod services;
pub(crate) mod simplify;
pub(crate) mod traps;
pub(crate) mod warp_exchange;
pub(crate) mod warp_ptx;
pub(crate) mod warp_subgroups;
