//! Read-only facts about a module.

pub(crate) mod calls;
pub(crate) mod flow;
pub(crate) mod spaces;
