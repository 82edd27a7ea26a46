//! An open device and its memory.

use super::adapter::Adapter;
use super::calls::call;
use super::clock::Clock;
use super::event::EventPools;
use super::kernel::Kernel;
use super::list::SpareLists;
use super::object::{Kind, Object};
use super::queue::Queue;
use crate::hal::{self, Address, Build, MemoryKind, Result};
use level_zero_sys::*;
use parking_lot::Mutex;
use std::sync::Arc;

const BLOCK_ALIGNMENT: usize = 4096;

/// What every object of a device keeps alive.
pub struct Context {
    pub adapter: Adapter,
    pub clock: Clock,
    pub events: Mutex<EventPools>,
    /// Last, since it must outlive the events.
    pub object: Object,
}

impl Context {
    pub fn allocate(&self, kind: MemoryKind, bytes: u64) -> Result<Object> {
        let (context, device) = (self.object.raw(), self.adapter.device.raw());
        let limits = ze_relaxed_allocation_limits_exp_desc_t {
            flags: ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE,
            ..Structure::blank()
        };
        let is_large = self.adapter.relaxed_above_bytes.is_some_and(|limit| bytes > limit);
        let next = if is_large { (&raw const limits).cast() } else { std::ptr::null() };
        let on_device = ze_device_mem_alloc_desc_t { pNext: next, ..Structure::blank() };
        let on_host = ze_host_mem_alloc_desc_t::blank();
        let (size, align) = (bytes as usize, BLOCK_ALIGNMENT);
        // SAFETY: the handles are live, and the descriptors and their chain outlive the call.
        let memory = Object::create(Kind::Memory { context: self.object.handle }, |out| unsafe {
            match kind {
                MemoryKind::Device => {
                    call!(zeMemAllocDevice(context, &on_device, size, align, device, out))
                }
                MemoryKind::Shared if self.adapter.concurrent_sharing => {
                    call!(zeMemAllocShared(context, &on_device, &on_host, size, align, device, out))
                }
                // Without concurrent sharing a block migrates whole when the host touches it,
                // even from under a kernel that uses another part.
                MemoryKind::Shared | MemoryKind::Host => {
                    let on_host = ze_host_mem_alloc_desc_t { pNext: next, ..on_host };
                    call!(zeMemAllocHost(context, &on_host, size, align, out))
                }
            }
        })?;
        if kind == MemoryKind::Device {
            // The driver overcommits. This makes the allocation fail, and not some later launch.
            // SAFETY: the range is the new allocation.
            unsafe { call!(zeContextMakeMemoryResident(context, device, memory.raw(), size)) }?;
        }
        Ok(memory)
    }
}

pub struct Device {
    spare_lists: Arc<SpareLists>,
    context: Arc<Context>,
}

impl Device {
    pub fn open(adapter: Adapter) -> Result<Self> {
        // SAFETY: the driver is the loader's.
        let object = Object::create(Kind::Context, |out| unsafe {
            call!(zeContextCreate(adapter.driver.raw(), &Structure::blank(), out))
        })?;
        let clock = Clock::new(&adapter);
        let context = Arc::new(Context { adapter, clock, events: Mutex::default(), object });
        Ok(Self { spare_lists: Arc::default(), context })
    }
}

impl hal::Device for Device {
    fn allocate(&self, kind: MemoryKind, bytes: u64) -> Result<Box<dyn hal::Block>> {
        let memory = self.context.allocate(kind, bytes)?;
        Ok(Box::new(Block { memory, _context: self.context.clone() }))
    }

    fn create_queue(&self, priority: i32) -> Result<Box<dyn hal::Queue>> {
        Ok(self.create_profiled_queue(priority)?)
    }

    /// Any list can take timestamps.
    fn create_profiled_queue(&self, priority: i32) -> Result<Box<dyn hal::ProfiledQueue>> {
        let list = self.spare_lists.take_or_create(&self.context, priority)?;
        Ok(Box::new(Queue::new(list, self.spare_lists.clone())))
    }

    fn build(&self, build: Build<'_>) -> Result<Box<dyn hal::Kernel>> {
        Ok(Box::new(Kernel::build(&self.context, build)?))
    }
}

struct Block {
    memory: Object,
    _context: Arc<Context>,
}

impl hal::Block for Block {
    fn address(&self) -> Address {
        self.memory.handle.0 as Address
    }
}
