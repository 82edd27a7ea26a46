//! The memory of a graph's allocation node. Its address is fixed when the node is made, and is
//! reserved for as long as a graph names it or a launch has left it allocated.

use super::{Allocation, Kind, Lease};
use crate::abi::ErrorCode;
use crate::core::{Device, Result};
use crate::hal::{Address, MemoryKind};
use parking_lot::Mutex;
use std::sync::Arc;

/// Bytes now, and the most since the program last reset that.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub current: u64,
    pub high: u64,
}

impl Usage {
    pub fn grow(&mut self, bytes: u64) {
        self.current += bytes;
        self.high = self.high.max(self.current);
    }
}

pub struct GraphMemory {
    pub device: &'static Device,
    pub address: Address,
    pub bytes: u64,
    lease: Option<Lease>,
    /// Holds itself from a launch's allocation to the free.
    in_use: Mutex<Option<Arc<Self>>>,
}

impl GraphMemory {
    pub fn new(device: &'static Device, bytes: u64) -> Result<Arc<Self>> {
        let lease = device.lease(MemoryKind::Device, bytes)?;
        let address = lease.address;
        let memory =
            Arc::new(Self { device, address, bytes, lease: Some(lease), in_use: Mutex::new(None) });
        let kind = Kind::Graph(Arc::downgrade(&memory));
        device.runtime.allocations.insert(Allocation::new(device, kind, address, bytes));
        device.graph_memory.lock().grow(bytes);
        Ok(memory)
    }

    pub fn is_in_use(&self) -> bool {
        self.in_use.lock().is_some()
    }

    pub fn begin_use(self: &Arc<Self>) {
        *self.in_use.lock() = Some(self.clone());
    }

    pub fn end_use(&self) -> Result<()> {
        let held = self.in_use.lock().take();
        held.map(drop).ok_or(ErrorCode::InvalidValue.into())
    }
}

impl Drop for GraphMemory {
    fn drop(&mut self) {
        self.device.runtime.allocations.remove(self.address, |_| true);
        self.device.graph_memory.lock().current -= self.bytes;
        self.device.retire(self.lease.take());
    }
}
