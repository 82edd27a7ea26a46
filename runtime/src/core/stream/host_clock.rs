//! A clock for kernels on drivers that give them none: a thread stores the time in pinned memory,
//! for only as long as such a kernel is queued.

use crate::abi::ErrorCode;
use crate::core::lock::{Mutex, MutexGuard};
use crate::core::memory::Lease;
use crate::core::{Error, Mark, Result};
use crate::hal::Address;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_micros(20);

pub struct HostClock {
    lease: Lease,
    start: Instant,
    /// The last reader in each stream. The thread runs while there is one.
    readers: Mutex<Vec<Mark>>,
}

impl HostClock {
    pub(super) fn new(lease: Lease) -> Self {
        Self { lease, start: Instant::now(), readers: Mutex::default() }
    }

    /// Also sets the time, which may have stood still since the last reader.
    pub fn address(&self) -> Address {
        self.tick(&self.readers.lock());
        self.lease.address
    }

    /// The lock keeps the time from going back, and from being stored after [`Self::stop`].
    fn tick(&self, _readers: &MutexGuard<'_, Vec<Mark>>) {
        // SAFETY: the lease is pinned and aligned, and kernels only read it.
        let time = unsafe { AtomicU64::from_ptr(self.lease.address as *mut u64) };
        time.store(self.start.elapsed().as_nanos() as u64 + 1, Relaxed);
    }

    pub fn run_until(&'static self, mark: Mark) -> Result<()> {
        let mut readers = self.readers.lock();
        if readers.is_empty() {
            let thread = std::thread::Builder::new().name("rosehip-clock".into());
            thread
                .spawn(|| self.run())
                .map_err(|error| Error::new(ErrorCode::OperatingSystem, error))?;
        }
        readers.retain(|it| {
            it.token().stream_id() != mark.token().stream_id()
                || it.token().sequence > mark.token().sequence
        });
        readers.push(mark);
        Ok(())
    }

    /// For the process's exit, during which a driver may unmap its pinned memory.
    pub(super) fn stop(&self) {
        self.readers.lock().clear();
    }

    fn run(&self) {
        loop {
            std::thread::sleep(TICK);
            let mut readers = self.readers.lock();
            readers.retain(|mark| mark.is_complete() == Ok(false));
            if readers.is_empty() {
                return;
            }
            self.tick(&readers);
        }
    }
}
