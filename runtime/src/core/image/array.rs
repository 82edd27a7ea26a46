//! An array: device memory with a shape, and no gaps between its rows.

use super::Shape;
use crate::abi::ErrorCode;
use crate::core::memory::{ALIGNMENT, Allocation};
use crate::core::{Device, Result};
use crate::hal::{Address, MemoryKind, Pitched};
use std::sync::Arc;

#[derive(Clone)]
pub struct Array {
    pub shape: Shape,
    /// The levels of a mipmap share it.
    pub memory: Arc<Allocation>,
    address: Address,
}

impl Array {
    /// Allocates the first `count` levels of `shape`, or all if it has fewer. There is at least one.
    pub fn with_levels(device: &'static Device, shape: Shape, count: u32) -> Result<Vec<Self>> {
        shape.check()?;
        let shapes = || shape.levels().take(count.max(1) as usize);
        let bytes = |shape: Shape| shape.extent().bytes().next_multiple_of(ALIGNMENT);
        let mut next = device.allocate(MemoryKind::Device, shapes().map(bytes).sum(), 0)?;
        let memory = device.runtime.allocations().find(next).ok_or(ErrorCode::InvalidValue)?;
        let level = |shape| {
            let address = next;
            next += bytes(shape);
            Self { shape, memory: memory.clone(), address }
        };
        Ok(shapes().map(level).collect())
    }

    pub fn at(&self) -> Pitched {
        Pitched::dense(self.address, self.shape.extent())
    }

    /// Frees every level, once queued work is done.
    pub fn free(&self) -> Result<()> {
        self.memory.device.runtime.free(self.memory.address, |_| true)
    }
}
