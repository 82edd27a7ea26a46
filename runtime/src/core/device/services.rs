//! What kernels ask of the host: messages, a heap, a clock. Each is made at its first use.

use super::Device;
use super::host_clock::HostClock;
use crate::abi::ErrorCode;
use crate::core::memory::{Allocation, Kind, Lease};
use crate::core::messages::{Fault, Messages};
use crate::core::program::Variables;
use crate::core::{Command, Error, Fill, Mark, Result, Stream, ensure};
use crate::hal::{Address, MemoryKind, Pattern};
use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

const DEFAULT_HEAP_BYTES: u64 = 8 << 20;
const MIN_BLOCK_BYTES: u64 = 4096;
/// As ROCm's.
const MAX_STACK_BYTES: u64 = 128 << 10;

pub(super) struct Services {
    messages: OnceCell<(Messages, Lease)>,
    message_bytes: AtomicU64,
    heap: Mutex<Option<(Lease, Mark)>>,
    heap_bytes: AtomicU64,
    stack_bytes: AtomicU64,
    clock: OnceCell<HostClock>,
    variables: Mutex<Vec<Weak<Variables>>>,
}

impl Default for Services {
    fn default() -> Self {
        Self {
            messages: OnceCell::new(),
            message_bytes: (Messages::BLOCK_BYTES as u64).into(),
            heap: Mutex::default(),
            heap_bytes: DEFAULT_HEAP_BYTES.into(),
            stack_bytes: u64::from(spirv_passes::DEFAULT_STACK_BYTES).into(),
            clock: OnceCell::new(),
            variables: Mutex::default(),
        }
    }
}

impl Device {
    pub(in crate::core) fn message_block(&'static self) -> Result<Address> {
        let block = self.services.messages.get_or_try_init(|| {
            let lease = self.lease(MemoryKind::Host, self.message_bytes().max(MIN_BLOCK_BYTES))?;
            let start = NonNull::new(lease.address as *mut u8).expect("no lease is at 0");
            // SAFETY: the lease is pinned, aligned and ours, and is stored beside the result.
            Result::Ok((unsafe { Messages::new(start, lease.bytes as usize) }, lease))
        });
        Ok(block?.1.address)
    }

    pub(in crate::core) fn heap_for(&'static self, stream: &Stream) -> Result<Address> {
        let mut heap = self.services.heap.lock();
        let (lease, ready) = match &mut *heap {
            Some(heap) => heap,
            none => {
                let lease =
                    self.lease(MemoryKind::Device, self.heap_bytes().max(MIN_BLOCK_BYTES))?;
                let Lease { address, bytes, .. } = lease;
                let (uploads, allocations) = (self.upload_stream()?, &self.runtime.allocations);
                allocations.insert(Allocation::new(self, Kind::Internal, address, bytes));
                let size = Pattern::new(bytes, 8).expect("8 is a pattern's size");
                let fill = |pattern, bytes| Command::Fill(Fill::linear(address, pattern, bytes));
                let fills = [fill(Pattern::byte(0), bytes), fill(size, 8)];
                if let Err(error) = fills.into_iter().try_for_each(|it| uploads.submit(it)) {
                    allocations.remove(address, |_| true);
                    self.retire(lease);
                    return Err(error);
                }
                none.insert((lease, uploads.mark()))
            }
        };
        stream.wait_for(ready).map(|()| lease.address)
    }

    pub(in crate::core) fn host_clock(&'static self) -> Result<&'static HostClock> {
        self.services.clock.get_or_try_init(|| self.lease(MemoryKind::Host, 8).map(HostClock::new))
    }

    pub(in crate::core) fn stop_host_clock(&self) {
        self.services.clock.get().into_iter().for_each(HostClock::stop);
    }

    pub fn message_bytes(&self) -> u64 {
        self.services.message_bytes.load(Relaxed)
    }

    /// As in CUDA, only before a kernel has used the buffer.
    pub fn set_message_bytes(&self, bytes: u64) -> Result<()> {
        let is_free = self.services.messages.get().is_none() || bytes == self.message_bytes();
        ensure(is_free && bytes <= u32::MAX.into(), ErrorCode::InvalidValue)?;
        self.services.message_bytes.store(bytes, Relaxed);
        Ok(())
    }

    pub fn heap_bytes(&self) -> u64 {
        self.services.heap_bytes.load(Relaxed)
    }

    /// As in CUDA, only before a kernel has used the heap.
    pub fn set_heap_bytes(&self, bytes: u64) -> Result<()> {
        let heap = self.services.heap.lock();
        let is_free = heap.is_none() || bytes == self.heap_bytes();
        ensure(is_free && bytes <= self.caps.memory_bytes, ErrorCode::InvalidValue)?;
        self.services.heap_bytes.store(bytes, Relaxed);
        Ok(())
    }

    #[inline]
    pub fn stack_bytes(&self) -> u32 {
        self.services.stack_bytes.load(Relaxed) as u32
    }

    pub fn set_stack_bytes(&self, bytes: u64) -> Result<()> {
        ensure(bytes <= MAX_STACK_BYTES, ErrorCode::InvalidValue)?;
        self.services.stack_bytes.store(bytes, Relaxed);
        Ok(())
    }

    pub(super) fn print_messages(&self) {
        self.checker().inspect(|checker| self.print_bad_accesses(*checker));
        let Some((messages, _)) = self.services.messages.get() else { return };
        messages.drain();
        if let Some(fault) = messages.fault() {
            let code = if fault == Fault::Assertion {
                ErrorCode::Assert
            } else {
                ErrorCode::LaunchFailure
            };
            self.note_failure(Error::new(code, fault));
        }
    }

    pub(in crate::core) fn adopt_variables(&self, variables: &Arc<Variables>) {
        let mut all = self.services.variables.lock();
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(variables));
    }

    /// The device is idle, and its messages have been printed.
    pub(super) fn reset_services(&self) -> Result<()> {
        self.services.messages.get().inspect(|it| it.0.clear_fault());
        self.clear_failure();
        if let Some((lease, _)) = self.services.heap.lock().take() {
            self.runtime.allocations.remove(lease.address, |_| true);
        }
        let variables: Vec<_> =
            self.services.variables.lock().iter().filter_map(Weak::upgrade).collect();
        variables.iter().try_for_each(|variables| variables.reset())
    }
}
