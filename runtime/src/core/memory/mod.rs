//! Memory: driver blocks, the ranges leased from them, and the allocations that programs see.

mod advice;
mod allocation;
pub(super) mod check;
mod free_list;
mod graph_memory;
mod heap;
mod pool;

pub use advice::{Advice, Topic};
pub use allocation::{AddressMap, Allocation, Kind, Place, is_mapped};
pub use graph_memory::{GraphMemory, GraphUsage, Usage};
pub(super) use heap::Heap;
pub use heap::Lease;
pub use pool::Pool;

/// What HIP promises of every allocation.
pub const ALIGNMENT: u64 = 256;
/// An allocation takes a multiple of this. A pinned or managed one that fills it starts on one.
pub const PAGE_BYTES: u64 = 4096;
