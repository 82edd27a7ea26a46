//! What kernels note of a range: who last touched each word, and which bytes have been written.

use super::own_memory::{OwnMemory, Writer};
use crate::abi::ErrorCode;
use crate::core::{Device, Fill, Result, ensure};
use crate::hal::{Address, Pattern};
use spirv_passes::check::{CELL_BYTES, MAX_ACCESS_BYTES, cells_for};
use std::sync::Arc;

/// Which shadows a range is to have.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Wanted {
    pub cells: bool,
    pub written: bool,
}

impl Wanted {
    pub fn bytes(self, range_bytes: u64) -> [u64; 2] {
        let padded = (range_bytes + MAX_ACCESS_BYTES).next_multiple_of(8);
        [
            u64::from(self.cells) * cells_for(range_bytes) * CELL_BYTES,
            u64::from(self.written) * padded,
        ]
    }
}

pub(super) struct Shadows {
    device: &'static Device,
    memory: Arc<OwnMemory>,
    cell_bytes: u64,
}

/// Once it is dropped, its memory lasts for as long as the work that the device then has.
struct Lingering(&'static Device, Arc<OwnMemory>);

impl Shadows {
    pub fn new(device: &'static Device, range_bytes: u64, wanted: Wanted) -> Result<Self> {
        let [cell_bytes, written_bytes] = wanted.bytes(range_bytes);
        let (writer, bytes) = (Writer(device), cell_bytes + written_bytes);
        ensure(writer.may_have_room(bytes), ErrorCode::OutOfMemory)?;
        let memory = Arc::new(writer.zeros(bytes)?);
        Ok(Self { device, memory, cell_bytes })
    }

    pub fn cells(&self) -> Option<Address> {
        (self.cell_bytes > 0).then_some(self.memory.address)
    }

    pub fn written(&self) -> Option<Address> {
        (self.memory.bytes > self.cell_bytes).then_some(self.memory.address + self.cell_bytes)
    }

    pub fn clearing_cells(&self) -> Option<Fill> {
        self.cells().map(|it| Fill::linear(it, Pattern::byte(0), self.cell_bytes))
    }

    pub fn clearing_written(&self) -> Option<Fill> {
        let bytes = self.memory.bytes - self.cell_bytes;
        self.written().map(|it| Fill::linear(it, Pattern::byte(0), bytes))
    }
}

impl Drop for Shadows {
    /// A kernel that is launched before the range has closed in its stream may still find them.
    fn drop(&mut self) {
        for device in self.device.memory_sharers() {
            device.retire(Lingering(device, self.memory.clone()));
        }
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        self.0.retire(self.1.clone());
    }
}
