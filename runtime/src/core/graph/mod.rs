//! Graphs: commands with dependencies.

mod structure;

pub use structure::{Graph, NodeId};
