//! The checkers' instrumentation.

pub(crate) mod inline_borrowers;
pub(crate) mod memory_check;
