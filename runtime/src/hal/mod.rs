//! What the core needs from a driver. A back end validates nothing and knows no HIP rule.
//!
//! No method waits for queued work, but [`Fence::wait`], [`Drain::wait`] and, where
//! [`Caps::builds_wait_for_kernels`] says so, [`Device::build`]. The core never drops a queue,
//! block or kernel that unfinished work uses, and opens every gate. It may drop a fence at any
//! time, even one that a queue has yet to signal or to wait for.

mod caps;
pub mod host_memory;
pub mod level_zero;
mod nvml;
pub mod opencl;
mod options;
mod profile;
mod region;
mod shutdown;
#[cfg(test)]
pub mod simulated;

pub use caps::{Api, Caps, ComputeUnit, Identity, MemoryBus, PciAddress};
pub use options::standard_options;
pub use profile::{ProfiledQueue, Timer, Times, between_markers};
pub use region::{Extent, Pattern, Pitched};
pub use shutdown::close_drivers;

use spirv_passes::{Code, Dispatch, MathConfig};
use std::any::Any;
use std::sync::Arc;

/// An address as kernels see it. For host and shared memory it is also the host's pointer.
pub type Address = u64;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the driver is out of memory")]
    OutOfMemory,
    /// A launch needs more registers, local memory or stack than the device has.
    #[error("the device lacks the resources: {0}")]
    OutOfResources(String),
    /// Queued work failed, and later work will too.
    #[error("the device failed: {0}")]
    DeviceLost(String),
    /// Holds the compiler's log.
    #[error("the driver's compiler failed: {0}")]
    Build(String),
    #[error("the process is exiting, and the driver has shut down")]
    ShutDown,
    /// Any other failure, with the call and its status.
    #[error("{0}")]
    Driver(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// What a back end found. Each has a `pub fn discover() -> Discovery`.
#[derive(Default)]
pub struct Discovery {
    pub adapters: Vec<Box<dyn Adapter>>,
    /// Why a loader, driver or device was left out, and what to install.
    pub problems: Vec<String>,
}

/// A device that has not been opened. Its capabilities cost no context.
pub trait Adapter: Send + Sync {
    fn caps(&self) -> &Caps;
    fn open(&self) -> Result<Arc<dyn Device>>;
    /// For a kernel of which `warps` warps, if given, must fit a compute unit's registers together.
    fn build_options(&self, math: MathConfig, warps: Option<u32>) -> String;
    /// The device's memory that no process has, if the driver can tell.
    fn free_bytes(&self) -> Option<u64> {
        None
    }
    fn memory_bus(&self) -> MemoryBus {
        MemoryBus::default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryKind {
    /// Only the device need reach it.
    Device,
    /// Pinned. The host may read and write it while kernels run.
    Host,
    /// Both reach it, and the driver may migrate it.
    Shared,
}

/// What to build. The kernel is named [`spirv_passes::ENTRY_POINT`].
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Code(&'a Code),
    /// What [`Kernel::binary`] gave for the same [`Identity::driver_version`] and request.
    Binary(&'a [u8]),
}

#[derive(Clone, Copy)]
pub struct Build<'a> {
    pub source: Source<'a>,
    /// [`Adapter::build_options`], and then the user's.
    pub options: &'a str,
    /// Asks the compiler to use few enough registers for groups of this size. It is set only
    /// after a plain build reported a smaller [`KernelLimits::max_threads`].
    pub fit_threads: Option<u32>,
}

pub trait Device: Send + Sync {
    /// Every kernel can reach the block, through any pointer, until it is dropped. The core asks
    /// for large blocks, and aligns within them.
    fn allocate(&self, kind: MemoryKind, bytes: u64) -> Result<Box<dyn Block>>;
    /// An in-order queue that no other queue holds up. A lower `priority` is more urgent, 0 is
    /// normal, and a back end may ignore it.
    fn create_queue(&self, priority: i32) -> Result<Box<dyn Queue>>;
    /// As [`Self::create_queue`]. Its commands cost more.
    fn create_profiled_queue(&self, _priority: i32) -> Result<Box<dyn ProfiledQueue>> {
        Err(Error::Driver("the device cannot time its commands".into()))
    }
    /// Called from worker threads, several at once.
    fn build(&self, build: Build<'_>) -> Result<Box<dyn Kernel>>;
}

/// Memory that is freed on drop, with no wait.
pub trait Block: Send + Sync {
    fn address(&self) -> Address;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelLimits {
    /// The largest group that is sure to launch.
    pub max_threads: u32,
    /// An upper bound for one work-item, or 0 where registers limit nothing.
    pub registers: u32,
    /// Local memory that the kernel uses without its local argument.
    pub local_bytes: u32,
}

/// Back ends recover their own type by upcasting to [`Any`].
pub trait Kernel: Any + Send + Sync {
    fn limits(&self) -> KernelLimits;
    /// For the disk cache. `None` makes the core cache the lowered code instead.
    fn binary(&self) -> Option<Vec<u8>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    /// Plain bytes. Addresses travel this way too.
    Bytes(&'a [u8]),
    /// Local memory of this size.
    Local(u32),
}

/// The driver's own objects, for programs that call a vendor's libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NativeHandles {
    /// `cl_platform_id` or `ze_driver_handle_t`.
    pub platform: usize,
    pub device: usize,
    pub context: usize,
    /// `cl_command_queue` or an immediate `ze_command_list_handle_t`.
    pub queue: usize,
}

/// Commands run in order, each seeing the writes of those before it, and start with no further
/// call. Ranges are never empty, lie in one block, and do not overlap.
pub trait Queue: Send {
    /// Makes no event. Several queues may launch one kernel at the same time.
    ///
    /// # Safety
    /// `kernel` is this device's, the arguments fit it, and what it touches outlives the launch.
    unsafe fn launch(
        &mut self,
        kernel: &dyn Kernel,
        arguments: &[Argument<'_>],
        dispatch: &Dispatch,
    ) -> Result<()>;

    /// # Safety
    /// Both ranges outlive the copy. They lie in this device's blocks, at least one of the kind
    /// [`MemoryKind::Device`]; with [`Caps::pageable_access`], anywhere.
    unsafe fn copy(&mut self, to: Address, from: Address, bytes: u64) -> Result<()>;

    /// # Safety
    /// The range lies in a block of this device, of any kind, that outlives the fill. `to` and
    /// `bytes` are multiples of the pattern's size.
    unsafe fn fill(&mut self, to: Address, pattern: Pattern, bytes: u64) -> Result<()>;

    /// # Safety
    /// As [`Self::copy`], for each row.
    unsafe fn copy_rows(&mut self, to: Pitched, from: Pitched, extent: Extent) -> Result<()> {
        to.rows(extent).zip(from.rows(extent)).try_for_each(|(to, from)| {
            // SAFETY: the caller vouches for each row.
            unsafe { self.copy(to, from, extent.width) }
        })
    }

    /// # Safety
    /// As [`Self::fill`], for each row.
    unsafe fn fill_rows(&mut self, to: Pitched, pattern: Pattern, extent: Extent) -> Result<()> {
        // SAFETY: the caller vouches for each row.
        to.rows(extent).try_for_each(|to| unsafe { self.fill(to, pattern, extent.width) })
    }

    /// A fence that completes when all earlier commands have, with their writes visible to the
    /// host and to other queues. With `timed` it also takes [`Fence::nanoseconds`].
    fn signal(&mut self, timed: bool) -> Result<Arc<dyn Fence>>;

    /// Holds later commands until `fence`, from another queue of this device, completes.
    fn wait(&mut self, fence: &Arc<dyn Fence>) -> Result<()>;

    /// Holds later commands, and no other queue, until the host opens the gate.
    fn hold(&mut self) -> Result<Box<dyn Gate>>;

    /// A wait for all earlier commands that is cheaper than a fence, if the driver has one.
    fn drain(&self) -> Option<Arc<dyn Drain>> {
        None
    }

    /// From now on, the program may put commands of its own between ours.
    fn expose(&mut self) -> Result<()> {
        Ok(())
    }

    fn native_handles(&self) -> NativeHandles;
}

pub trait Fence: Any + Send + Sync {
    fn is_complete(&self) -> Result<bool>;
    /// Blocks until the fence completes, and not for any later command. Many threads may wait.
    fn wait(&self) -> Result<()>;
    /// When a timed, complete fence completed. All queues of a device share the clock, which
    /// never wraps.
    fn nanoseconds(&self) -> Result<u64>;
}

pub trait Drain: Send + Sync {
    /// As [`Fence::wait`], for what the queue has at the call. Other threads may go on using it.
    fn wait(&self) -> Result<()>;
}

pub trait Gate: Send {
    fn open(self: Box<Self>);
}
