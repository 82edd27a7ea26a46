//! Memory made of `cl_mem` buffers.
//!
//! On NVIDIA a buffer has a stable device address that any kernel may use, and kernels reach a
//! mapped `CL_MEM_ALLOC_HOST_PTR` buffer through its host pointer. OpenCL promises neither, so both
//! are checked as the device opens.

use super::calls::{Handle, Owned, call, calls, create, enqueue};
use super::context::Context;
use super::utilities::Utilities;
use crate::hal::{Address, Block, Error, Extent, Pattern, Pitched, Result};
use opencl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};
use parking_lot::{Mutex, RwLock};
use std::collections::BTreeMap;
use std::ptr::{null, null_mut};
use std::sync::Arc;

pub struct Buffers {
    pub utilities: Utilities,
    /// Receives the address that a kernel reads. Its lock also guards the queue for that.
    address_slot: Mutex<Pinned>,
    /// Each device buffer and its end, by its start.
    by_address: RwLock<BTreeMap<Address, (Handle, Address)>>,
    queue: Arc<Owned>,
    context: Arc<Context>,
}

struct Pinned {
    buffer: Owned,
    address: Address,
    queue: Arc<Owned>,
}

struct DeviceBuffer {
    _buffer: Owned,
    address: Address,
    owner: Arc<Buffers>,
}

fn create_buffer(context: &Context, flags: u64, bytes: u64) -> Result<Owned> {
    let flags = flags | CL_MEM_READ_WRITE;
    // SAFETY: no host pointer is given.
    unsafe {
        let buffer = create!(clCreateBuffer(context.raw.handle, flags, bytes as usize, 0))?;
        Ok(Owned::new(buffer, calls().clReleaseMemObject))
    }
}

impl Buffers {
    pub fn new(context: &Arc<Context>) -> Result<Arc<Self>> {
        let queue = Arc::new(context.create_queue(false)?);
        let buffers = Arc::new(Self {
            utilities: Utilities::build(context)?,
            address_slot: Mutex::new(Pinned::new(context, &queue, 4096)?),
            by_address: RwLock::default(),
            queue,
            context: context.clone(),
        });
        buffers.check_addresses()?;
        Ok(buffers)
    }

    fn check_addresses(self: &Arc<Self>) -> Result<()> {
        let block = self.allocate_device(4096)?;
        let (queue, extent, mut seen) = (self.queue.handle, Extent::linear(8), 0u64);
        let pattern = Pattern::byte(0xa5);
        // SAFETY: the block and `seen` have 8 bytes, and outlive the wait.
        unsafe {
            self.utilities.fill(queue, Pitched::dense(block.address(), extent), pattern, extent)?;
            self.copy(queue, &raw mut seen as Address, block.address(), 8)?;
            call!(clFinish(queue))?;
        }
        let is_stable = seen == pattern.repeated();
        is_stable.then_some(()).ok_or(Error::Driver("its buffers have no stable address".into()))
    }

    pub fn allocate_pinned(&self, bytes: u64) -> Result<Box<dyn Block>> {
        Ok(Box::new(Pinned::new(&self.context, &self.queue, bytes)?))
    }

    pub fn allocate_device(self: &Arc<Self>, bytes: u64) -> Result<Box<dyn Block>> {
        let buffer = create_buffer(&self.context, 0, bytes)?;
        let address_slot = self.address_slot.lock();
        let slot = address_slot.address as *mut Address;
        // SAFETY: the address_slot is pinned, and ours until the kernel has finished.
        let address = unsafe {
            slot.write_volatile(0);
            // The driver finds the memory only now, at the buffer's first use.
            self.utilities.address_of(self.queue.handle, buffer.handle, address_slot.address)?;
            call!(clFinish(self.queue.handle))?;
            slot.read_volatile()
        };
        if address == 0 {
            return Err(Error::Driver("its kernels cannot reach pinned memory".into()));
        }
        self.by_address.write().insert(address, (buffer.handle, address + bytes));
        Ok(Box::new(DeviceBuffer { _buffer: buffer, address, owner: self.clone() }))
    }

    fn locate(&self, address: Address) -> Option<(Handle, usize)> {
        let by_address = self.by_address.read();
        let (start, &(buffer, end)) = by_address.range(..=address).next_back()?;
        (address < end).then_some((buffer, (address - start) as usize))
    }

    /// # Safety
    /// As [`crate::hal::Queue::copy`].
    pub unsafe fn copy(&self, queue: Handle, to: Address, from: Address, bytes: u64) -> Result<()> {
        let size = bytes as usize;
        // SAFETY: the caller's contract; what is not in a device buffer is the host's.
        unsafe {
            match (self.locate(to), self.locate(from)) {
                (Some((to, to_offset)), Some((from, from_offset))) => {
                    enqueue!(clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size))
                }
                (Some((to, offset)), None) => {
                    enqueue!(clEnqueueWriteBuffer(queue, to, 0, offset, size, from))
                }
                (None, Some((from, offset))) => {
                    enqueue!(clEnqueueReadBuffer(queue, from, 0, offset, size, to))
                }
                (None, None) => {
                    let extent = Extent::linear(bytes);
                    let [to, from] = [to, from].map(|address| Pitched::dense(address, extent));
                    self.utilities.copy(queue, to, from, extent)
                }
            }
        }
    }
}

impl Pinned {
    fn new(context: &Context, queue: &Arc<Owned>, bytes: u64) -> Result<Self> {
        let buffer = create_buffer(context, CL_MEM_ALLOC_HOST_PTR, bytes)?;
        let (access, size) = (CL_MAP_READ | CL_MAP_WRITE, bytes as usize);
        let (on, whole) = (queue.handle, buffer.handle);
        // SAFETY: the whole buffer is mapped, and the call blocks until it is.
        let address = unsafe {
            create!(clEnqueueMapBuffer(on, whole, 1, access, 0, size, 0, null(), null_mut()))
        }?;
        Ok(Self { buffer, address, queue: queue.clone() })
    }
}

impl Block for Pinned {
    fn address(&self) -> Address {
        self.address
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let queue = self.queue.handle;
        // SAFETY: this is the buffer's one mapping, and nothing uses it any more.
        let _ = unsafe {
            enqueue!(clEnqueueUnmapMemObject(queue, self.buffer.handle, self.address))
                .and_then(|()| call!(clFlush(queue)))
        };
    }
}

impl Block for DeviceBuffer {
    fn address(&self) -> Address {
        self.address
    }
}

impl Drop for DeviceBuffer {
    fn drop(&mut self) {
        self.owner.by_address.write().remove(&self.address);
    }
}
