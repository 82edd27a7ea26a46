//! An in-order command queue.

use super::calls::{Handle, Owned, call};
use super::clock::Stamp;
use super::device::Context;
use super::event::{Event, Fence, Gate};
use super::kernel::Kernel;
use super::memory::Memory;
use crate::hal::{self, Address, Argument, Extent, NativeHandles, Pattern, Pitched, Result};
use spirv_passes::{Dispatch, Driver};
use std::any::Any;
use std::ptr::{null, null_mut};
use std::sync::Arc;

pub struct Queue {
    pub raw: Owned,
    /// The last event that the queue was made to wait for, until it is seen complete.
    awaited: Option<Arc<Event>>,
    memory: Arc<Memory>,
    context: Arc<Context>,
}

impl Queue {
    pub fn new(context: Arc<Context>, memory: Arc<Memory>, profiling: bool) -> Result<Self> {
        let raw = context.create_queue(profiling)?;
        Ok(Self { raw, awaited: None, memory, context })
    }

    pub fn flush(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { call!(clFlush(self.raw.handle)) }
    }

    /// NVIDIA starts a launch with no flush, which would add a quarter to its cost. That was
    /// measured only on queues that nothing holds.
    fn start_launch(&mut self) -> Result<()> {
        if self.context.adapter.is_nvidia() {
            let Some(awaited) = &self.awaited else { return Ok(()) };
            if awaited.is_complete()? {
                self.awaited = None;
            }
        }
        self.flush()
    }

    /// # Safety
    /// As [`hal::Queue::launch`]. `event` is null or receives the launch's event.
    #[inline]
    pub unsafe fn launch_kernel(
        &mut self,
        kernel: &dyn hal::Kernel,
        arguments: &[Argument<'_>],
        dispatch: &Dispatch,
        event: *mut Handle,
    ) -> Result<()> {
        let kernel: &Kernel = (kernel as &dyn Any).downcast_ref().expect("an OpenCL kernel");
        let sizes =
            [dispatch.groups.map(|it| it as usize), dispatch.group_size.map(|it| it as usize)];
        let mut entry = kernel.entry.lock();
        // A CPU reaches every address, and PoCL would walk the whole list at each launch.
        if !self.context.adapter.caps.pageable_access {
            self.memory.expose_to(&mut entry)?;
        }
        // SAFETY: the caller's contract.
        unsafe { entry.launch(self.raw.handle, arguments, sizes, event) }?;
        drop(entry);
        self.start_launch()
    }

    fn wait_for(&mut self, event: &Arc<Event>) -> Result<()> {
        // SAFETY: the list has one live event of this context.
        unsafe {
            call!(clEnqueueBarrierWithWaitList(self.raw.handle, 1, event.handle(), null_mut()))
        }?;
        self.awaited = Some(event.clone());
        Ok(())
    }
}

impl hal::Queue for Queue {
    unsafe fn launch(
        &mut self,
        kernel: &dyn hal::Kernel,
        arguments: &[Argument<'_>],
        dispatch: &Dispatch,
    ) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe { self.launch_kernel(kernel, arguments, dispatch, null_mut()) }
    }

    unsafe fn copy(&mut self, to: Address, from: Address, bytes: u64) -> Result<()> {
        let extent = Extent::linear(bytes);
        // SAFETY: the caller's contract.
        unsafe { self.copy_rows(Pitched::dense(to, extent), Pitched::dense(from, extent), extent) }
    }

    unsafe fn fill(&mut self, to: Address, pattern: Pattern, bytes: u64) -> Result<()> {
        let extent = Extent::linear(bytes);
        // SAFETY: the caller's contract.
        unsafe { self.fill_rows(Pitched::dense(to, extent), pattern, extent) }
    }

    unsafe fn copy_rows(&mut self, to: Pitched, from: Pitched, extent: Extent) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe { self.memory.copy(self.raw.handle, to, from, extent) }?;
        self.flush()
    }

    unsafe fn fill_rows(&mut self, to: Pitched, pattern: Pattern, extent: Extent) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe { self.memory.fill(self.raw.handle, to, pattern, extent) }?;
        self.start_launch()
    }

    fn signal(&mut self, timed: bool) -> Result<Arc<dyn hal::Fence>> {
        let (queue, adapter) = (self.raw.handle, &self.context.adapter);
        let stamp = match &*self.memory {
            Memory::Buffers(buffers, slots) if timed && adapter.is_nvidia() => {
                Some(Stamp::enqueue(slots, buffers, queue)?)
            }
            _ => None,
        };
        let event = match &stamp {
            Some(stamp) => stamp.event.clone(),
            // SAFETY: the call writes the marker's event.
            None => unsafe {
                Event::of(|event| call!(clEnqueueMarkerWithWaitList(queue, 0, null(), event)))
            }?,
        };
        // OpenCL requires this before another queue waits for the event.
        self.flush()?;
        let waits_by_callback = adapter.caps.target.driver == Driver::IntelCpu;
        Ok(Arc::new(Fence { event, stamp, waits_by_callback }))
    }

    fn wait(&mut self, fence: &Arc<dyn hal::Fence>) -> Result<()> {
        let fence: &Fence = (&**fence as &dyn Any).downcast_ref().expect("an OpenCL fence");
        self.wait_for(&fence.event)
    }

    fn hold(&mut self) -> Result<Box<dyn hal::Gate>> {
        let gate = Gate::new(&self.context.raw)?;
        self.wait_for(&gate.0)?;
        Ok(Box::new(gate))
    }

    fn native_handles(&self) -> NativeHandles {
        NativeHandles {
            platform: self.context.adapter.platform.0,
            device: self.context.adapter.device.0,
            context: self.context.raw.handle.0,
            queue: self.raw.handle.0,
        }
    }
}
