//! Graphs: commands with dependencies.

mod chain;
mod dot;
mod executable;
mod plan;
mod schedule;
mod structure;

pub use executable::Executable;
pub use plan::{Refusal, RefusalReason};
pub use structure::{Graph, Node, NodeId};
