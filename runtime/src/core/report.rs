//! What the host learns when it waits: what kernels printed, and whether work failed.

use super::lock::Mutex;
use super::memory::{Lease, PAGE_BYTES};
use super::messages::{Fault, Messages};
use super::side_table::SideTable;
use super::{Device, Error, Mark, Result, ensure};
use crate::abi::ErrorCode;
use crate::hal::{self, Address, MemoryKind};
use once_cell::sync::OnceCell;
use std::ptr::NonNull;
use std::time::{Duration, Instant};

#[derive(Default)]
struct Output {
    /// Made at the first launch that can print.
    messages: OnceCell<(Messages, Lease)>,
    /// `None` for the usual size.
    bytes: Mutex<Option<u64>>,
}

impl Device {
    fn output(&self) -> &'static Output {
        static OUTPUTS: SideTable<Output> = SideTable::new();
        OUTPUTS.of(&self.key)
    }

    pub(in crate::core) fn message_block(&'static self) -> Result<Address> {
        let block = self.output().messages.get_or_try_init(|| {
            let lease = self.lease(MemoryKind::Host, self.message_bytes().max(PAGE_BYTES))?;
            let start = NonNull::new(lease.address as *mut u8).expect("no lease is at 0");
            // SAFETY: the lease is pinned, aligned and ours, and is stored beside the result.
            Result::Ok((unsafe { Messages::new(start, lease.bytes as usize) }, lease))
        });
        Ok(block?.1.address)
    }

    pub fn message_bytes(&self) -> u64 {
        self.output().bytes.lock().unwrap_or(Messages::BLOCK_BYTES as u64)
    }

    /// As in CUDA, only before a kernel has used the buffer.
    pub fn set_message_bytes(&self, bytes: u64) -> Result<()> {
        let is_free = self.output().messages.get().is_none() || bytes == self.message_bytes();
        ensure(is_free && bytes <= u32::MAX.into(), ErrorCode::InvalidValue)?;
        *self.output().bytes.lock() = Some(bytes);
        Ok(())
    }

    /// The blocks are the driver's memory, which goes when that shuts down.
    pub(super) fn print_messages(&self) {
        let _ = hal::visit(|| self.print_blocks());
    }

    fn print_blocks(&self) {
        self.watcher().inspect(|it| it.print_findings(self));
        let Some((messages, _)) = self.output().messages.get() else { return };
        messages.drain();
        if let Some(fault) = messages.fault() {
            let code = if fault == Fault::Assertion {
                ErrorCode::Assert
            } else {
                ErrorCode::LaunchFailure
            };
            self.failure.note(Error::new(code, fault));
        }
    }

    /// Looks for a new failure too, for a caller that may not tell the program.
    pub(in crate::core) fn peek_failure(&self) -> Result<()> {
        self.print_messages();
        self.outcome().get()
    }

    /// Ends a synchronisation: prints what kernels printed, and gives their failure.
    pub fn report(&self) -> Result<()> {
        self.print_messages();
        self.check_failure().and_then(|()| self.failure.take_finding())
    }

    /// The device is idle, and its messages have been printed.
    pub(super) fn clear_failure(&self) {
        self.output().messages.get().inspect(|it| it.0.clear_fault());
        self.failure.clear();
    }

    /// A synchronisation: it also prints what kernels printed, and reports their failure.
    pub fn wait_for(&self, marks: impl IntoIterator<Item = Mark>) -> Result<()> {
        for mark in marks {
            mark.wait()?;
            mark.token().stream().inspect(|stream| stream.release_kept());
        }
        self.reclaim_at_synchronisation();
        self.report()
    }

    /// Says whether it did. A host function that calls this is not waited for.
    pub(super) fn finish_before(&self, deadline: Instant) -> bool {
        for mark in self
            .marks()
            .iter()
            .filter(|it| it.token().stream_id() != crate::core::worker::served_by_this_thread())
        {
            while mark.is_complete() == Ok(false) {
                if Instant::now() > deadline {
                    tracing::warn!(
                        "the process is exiting with work unfinished on device {}",
                        self.ordinal
                    );
                    self.print_messages();
                    return false;
                }
                std::thread::sleep(Duration::from_micros(100));
            }
        }
        // After the end of the process, no call can give it.
        if let (false, Err(error)) = (self.failure.is_reported(), self.report()) {
            tracing::error!("{error}");
        }
        true
    }
}
