//! For compilers that take inline PTX.

pub(crate) mod early_loads;
pub(crate) mod early_starts;
pub(crate) mod generic_access;
pub(crate) mod known_alignment;
pub(crate) mod large_shared;
pub(crate) mod varying_arguments;
pub(crate) mod warp_ptx;
