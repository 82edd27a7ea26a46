//! An open device: one context of its own.

use super::adapter::Adapter;
use super::calls::{Owned, calls, create};
use super::kernel::Program;
use super::memory::Memory;
use super::queue::Queue;
use super::resident::RecentKernels;
use crate::hal::host_memory::Mapping;
use crate::hal::{self, Block, Build, MemoryKind, Result};
use std::sync::Arc;

const CONTEXT_PLATFORM: isize = 0x1084;
const QUEUE_PROFILING_ENABLE: u64 = 1 << 1;

pub struct Context {
    pub adapter: Adapter,
    pub raw: Owned,
    pub recent_kernels: RecentKernels,
}

pub struct Device {
    context: Arc<Context>,
    memory: Arc<Memory>,
}

impl Context {
    pub fn open(adapter: Adapter) -> Result<Device> {
        let properties = [CONTEXT_PLATFORM, adapter.platform.0 as isize, 0];
        // SAFETY: the list ends with 0, and the device belongs to that platform.
        let raw = unsafe {
            let raw = create!(clCreateContext(properties.as_ptr(), 1, &adapter.device, 0, 0))?;
            Owned::new(raw, calls().clReleaseContext)
        };
        let context = Arc::new(Self { adapter, raw, recent_kernels: RecentKernels::default() });
        Ok(Device { memory: Arc::new(Memory::new(&context)?), context })
    }

    pub fn create_queue(&self, profiling: bool) -> Result<Owned> {
        let flags = if profiling { QUEUE_PROFILING_ENABLE } else { 0 };
        // SAFETY: the device is the context's.
        unsafe {
            let raw = create!(clCreateCommandQueue(self.raw.handle, self.adapter.device, flags))?;
            Ok(Owned::new(raw, calls().clReleaseCommandQueue))
        }
    }
}

impl hal::Device for Device {
    fn allocate(&self, kind: MemoryKind, bytes: u64) -> Result<Box<dyn Block>> {
        let adapter = &self.context.adapter;
        match self.memory.allocate(&self.context, kind, bytes) {
            // These drivers stop at half of their memory or less.
            Err(_) if adapter.fills_any_address() && bytes > adapter.max_allocation_bytes => {
                Ok(Box::new(Mapping::new(bytes as usize)?))
            }
            allocated => allocated,
        }
    }

    fn create_queue(&self, _priority: i32) -> Result<Box<dyn hal::Queue>> {
        // Event times need a profiling queue, but on NVIDIA, where it slows every launch.
        let profiling = !self.context.adapter.is_nvidia();
        Ok(Box::new(Queue::new(self.context.clone(), self.memory.clone(), profiling)?))
    }

    fn create_profiled_queue(&self, _priority: i32) -> Result<Box<dyn hal::ProfiledQueue>> {
        Ok(Box::new(Queue::new(self.context.clone(), self.memory.clone(), true)?))
    }

    fn build(&self, build: Build<'_>) -> Result<Box<dyn hal::Kernel>> {
        Ok(Box::new(Program::build_kernel(&self.context, build)?))
    }
}
