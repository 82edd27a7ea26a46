//! Read-only facts about a module.

pub(crate) mod accesses;
pub(crate) mod alignment;
pub(crate) mod calls;
pub(crate) mod gathers;
pub(crate) mod lanes;
pub(crate) mod liveness;
pub(crate) mod loops;
pub(crate) mod read_only;
pub(crate) mod releases;
pub(crate) mod repeated_updates;
pub(crate) mod retries;
pub(crate) mod roots;
pub(crate) mod spaces;
pub(crate) mod tier;
pub(crate) mod uniformity;
pub(crate) mod uses;
pub(crate) mod waits;
pub(crate) mod whole_warps;
