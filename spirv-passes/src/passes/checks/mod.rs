//! The checkers' instrumentation.

pub(crate) mod access_checks;
mod common;
pub(crate) mod inline_borrowers;
pub(crate) mod meeting_checks;
pub(crate) mod orderings;
mod sheltered_reads;
pub(crate) mod thread_clocks;
pub(crate) mod watches;
