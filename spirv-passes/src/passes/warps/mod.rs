//! Lock step, waits and warp operations.

pub(crate) mod broadcast_reads;
pub(crate) mod early_returns;
pub(crate) mod flatten;
pub(crate) mod lock_step;
pub(crate) mod named_barriers;
pub(crate) mod reconvergence;
pub(crate) mod waiting_loops;
pub(crate) mod warp_exchange;
pub(crate) mod warp_pairs;
pub(crate) mod warp_subgroups;
