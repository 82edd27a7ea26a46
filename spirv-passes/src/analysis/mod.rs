//! Read-only facts about a module.

pub(crate) mod calls;
pub(crate) mod flow;
pub(crate) mod liveness;
pub(crate) mod loops;
pub(crate) mod read_only;
pub(crate) mod shared_access;
pub(crate) mod spaces;
pub(crate) mod tier;
pub(crate) mod uniformity;
pub(crate) mod waits;
