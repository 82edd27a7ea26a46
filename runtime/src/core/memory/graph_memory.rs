//! The memory of a graph's allocation node. Its address is fixed when the node is made, and is
//! reserved for as long as a graph names it or a launch has left it allocated.

use super::{Allocation, Kind, Lease};
use crate::abi::ErrorCode;
use crate::core::{Device, Result, Stream};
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

/// Of all graphs on a device.
#[derive(Clone, Copy, Default)]
pub struct GraphUsage {
    /// What a launch has allocated, and nothing has freed.
    pub used: Usage,
    pub reserved: Usage,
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
        device.graph_memory.lock().reserved.grow(bytes);
        Ok(memory)
    }

    pub fn is_in_use(&self) -> bool {
        self.in_use.lock().is_some()
    }

    pub fn begin_use(self: &Arc<Self>, stream: &Stream) {
        let mut in_use = self.in_use.lock();
        if in_use.replace(self.clone()).is_none() {
            self.device.graph_memory.lock().used.grow(self.bytes);
        }
        drop(in_use);
        self.device.checker().inspect(|it| it.reopen(self.address, stream));
    }

    /// At this point of the stream, or at once if no queued work uses the memory.
    pub fn end_use(&self, stream: Option<&Stream>) -> Result<()> {
        let _held = self.in_use.lock().take().ok_or(ErrorCode::InvalidValue)?;
        self.device.graph_memory.lock().used.current -= self.bytes;
        self.device.checker().inspect(|it| it.close(self.address, stream));
        Ok(())
    }
}

impl Drop for GraphMemory {
    fn drop(&mut self) {
        self.device.runtime.allocations.remove(self.address, |_| true);
        self.device.graph_memory.lock().reserved.current -= self.bytes;
        self.device.retire(self.lease.take());
    }
}
